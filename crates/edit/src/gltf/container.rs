//! The GLB container. The `gltf` crate's reader refuses unknown chunks, and can panic on a length.

use super::item::{fault, invalid};
use crate::Result;

/// A GLB of a document that has no buffers.
pub fn glb(mut text: Vec<u8>) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, chunk] =
        [2, text.len() + 20, text.len()].map(|it| (it as u32).to_le_bytes());
    text.splice(..0, [*b"glTF", version, whole, chunk, *b"JSON"].into_iter().flatten());
    text
}

/// The JSON chunk, and the binary chunk if there is one.
pub fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let span = |at: usize, length: usize| {
        bytes.get(at..at.saturating_add(length)).ok_or_else(|| {
            let (has, needs) = (bytes.len(), at.saturating_add(length));
            invalid("GLB", format!("it is cut short: it has {has} bytes and needs {needs}"))
        })
    };
    let word = |at| span(at, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let version = word(4)?;
    if version != 2 {
        return Err(fault("GLB", format!("it is version {version}; export it as glTF 2.0")));
    }
    let end = span(0, word(8)?)?.len();
    let text = span(20, word(12)?)?;
    let next = 20 + text.len();
    let has_chunk = next + 8 <= end && span(next + 4, 4)? == b"BIN\0";
    Ok((text, has_chunk.then(|| span(next + 8, word(next)?)).transpose()?))
}

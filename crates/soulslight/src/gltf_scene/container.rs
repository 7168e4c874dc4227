//! From the file's bytes to a document that we can read.

use serde_json::Value;

use super::{Error, Object, Result};

/// Parts of the names of extensions that we honour, or that leave geometry and images readable.
#[rustfmt::skip]
const HARMLESS_EXTENSIONS: [&str; 12] = [
    "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_texture_transform",
    "_material", "_light", "_technique", "_animation", "_audio", "_physics", "_xmp", "KHR_node_",
];

/// The document, and a GLB's binary chunk.
pub(crate) fn parse(bytes: &[u8]) -> Result<(Value, Option<&[u8]>)> {
    let (text, chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let mut document = serde_json::from_slice(text).map_err(|error| {
        Error::new("not glTF", format!("{error} of its JSON; export it as glTF 2.0"))
    })?;
    make_integers(&mut document);
    Ok((document, chunk))
}

/// glTF lets an integer be written as `3.0`. What wants a float takes an integer too.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        Value::Number(number) => {
            if let Some(float) =
                number.as_f64().filter(|&it| f64::from(it as u32).to_bits() == it.to_bits())
            {
                *number = (float as u32).into();
            }
        }
        _ => {}
    }
}

/// A GLB of a document that has no buffers.
pub(crate) fn glb(mut text: Vec<u8>) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, chunk] =
        [2, text.len() + 20, text.len()].map(|it| (it as u32).to_le_bytes());
    text.splice(..0, [*b"glTF", version, whole, chunk, *b"JSON"].into_iter().flatten());
    text
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let span = |at: usize, length: usize| {
        bytes.get(at..at.saturating_add(length)).ok_or_else(|| {
            let (has, needs) = (bytes.len(), at.saturating_add(length));
            Error::invalid("GLB", format!("it is cut short: it has {has} bytes and needs {needs}"))
        })
    };
    let word = |at| span(at, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let version = word(4)?;
    if version != 2 {
        return Err(Error::new("GLB", format!("it is version {version}; export it as glTF 2.0")));
    }
    let end = span(0, word(8)?)?.len();
    let text = span(20, word(12)?)?;
    let next = 20 + text.len();
    let has_chunk = next + 8 <= end && span(next + 4, 4)? == b"BIN\0";
    Ok((text, has_chunk.then(|| span(next + 8, word(next)?)).transpose()?))
}

/// Refuses other versions, and required extensions that hide data from us.
pub(crate) fn check_support(root: &Object) -> Result<()> {
    let version: &str = root.need("asset.version")?;
    if !version.starts_with("2.") {
        return Err(Error::new(root, format!("it is version {version:?}; export it as glTF 2.0")));
    }
    for name in root.or("extensionsRequired", Vec::<&str>::new())? {
        if !HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part)) {
            let problem = "it is required but not supported; export the file without it";
            return Err(Error::new(format!("extension {}", name.escape_debug()), problem));
        }
    }
    Ok(())
}

//! TPF, a package of textures.

use crate::{Result, Text, bytes::Bytes};

const MAGIC: &[u8] = b"TPF\0";

/// A texture package: each texture's name and the bytes of its [DDS](crate::dds) file.
#[derive(Debug, Clone, PartialEq)]
pub struct Tpf<'a>(pub Vec<(Text<'a>, &'a [u8])>);

impl<'a> Tpf<'a> {
    /// Whether `bytes` begin as a TPF does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads the unpacked TPF of a PC game.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "TPF" };
        let header = file.header(MAGIC, 16)?;
        if header.bytes[12] != 0 {
            return Err(
                file.fault(12, format!("it is for platform {}, not the PC", header.bytes[12]))
            );
        }
        let mut at = 16;
        let texture = |_| {
            let entry = file.record(at, 20)?;
            at += 20;
            if entry.word(16) != 0 {
                at += 8 + file.record(at, 8)?.word(4);
            }
            let name = if header.bytes[14] == 1 {
                file.utf16(entry.word(12))
            } else {
                file.shift_jis(entry.word(12))
            };
            Ok((name?, file.record(entry.word(0), entry.word(4))?.bytes))
        };
        (0..header.word(8)).map(texture).collect::<Result<_>>().map(Self)
    }
}

//! The 76-byte, big-endian header that all three codecs share.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};

use crate::{Error, Result};

pub(super) const HEADER_SIZE: usize = 0x4C;
pub(super) const UNPACKED_SIZE_AT: usize = 0x1C;
const PAYLOAD_SIZE_AT: usize = 0x20;
const CODEC_AT: usize = 0x28;
const SECTION_TAGS: [(usize, &str); 4] =
    [(0x00, "DCX\0"), (0x18, "DCS\0"), (0x24, "DCP\0"), (0x44, "DCA\0")];

/// How a DCX payload is compressed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    /// A zlib stream: the one codec that is also written.
    Deflate,
    /// Oodle blocks: Kraken, LZB16 or stored.
    Oodle,
    /// One Zstandard frame.
    Zstandard,
}

impl Codec {
    /// The four letters that name the codec in a header.
    pub const fn tag(self) -> &'static str {
        match self {
            Self::Deflate => "DFLT",
            Self::Oodle => "KRAK",
            Self::Zstandard => "ZSTD",
        }
    }
}

/// A DCX header, kept whole so that a file is saved in the variant it came in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    bytes: [u8; HEADER_SIZE],
    codec: Codec,
}

impl Header {
    /// The variant that modding tools call `DCX_DFLT_11000_44_9`, which both games load.
    pub const DEFLATE: Self = Self {
        bytes: *b"DCX\0\0\x01\x10\0\0\0\0\x18\0\0\0\x24\0\0\0\x44\0\0\0\x4C\
                  DCS\0\0\0\0\0\0\0\0\0\
                  DCP\0DFLT\0\0\0\x20\x09\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\x01\0\
                  DCA\0\0\0\0\x08",
        codec: Codec::Deflate,
    };

    pub(super) fn parse(file: &[u8]) -> Result<Self> {
        let refuse =
            |offset: usize, problem: String| Err(Error::new("DCX header", offset, problem));
        if file.starts_with(b"DCP\0") {
            return refuse(0, "this is the DCP wrapper of PS3-era games, which is not read".into());
        }
        let Some(&bytes) = file.first_chunk::<HEADER_SIZE>() else {
            return Err(Error::cut_short("DCX header", file.len(), HEADER_SIZE as u64));
        };
        for (at, tag) in SECTION_TAGS {
            let found = &bytes[at..at + 4];
            if found != tag.as_bytes() {
                let found = found.escape_ascii();
                return refuse(at, format!("found \"{found}\", expected {tag:?}"));
            }
        }
        let tag = &bytes[CODEC_AT..CODEC_AT + 4];
        let known = [Codec::Deflate, Codec::Oodle, Codec::Zstandard];
        match known.into_iter().find(|codec| codec.tag().as_bytes() == tag) {
            Some(codec) => Ok(Self { bytes, codec }),
            None => refuse(
                CODEC_AT,
                format!("the codec is \"{}\", expected DFLT, KRAK or ZSTD", tag.escape_ascii()),
            ),
        }
    }

    /// How the payload is compressed.
    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// How many bytes the payload is declared to unpack to.
    pub fn unpacked_size(&self) -> usize {
        self.word(UNPACKED_SIZE_AT)
    }

    pub(super) fn payload_size(&self) -> usize {
        self.word(PAYLOAD_SIZE_AT)
    }

    fn word(&self, at: usize) -> usize {
        u32::from_be_bytes(self.bytes.as_chunks().0[at / 4]) as usize
    }

    /// A whole `DFLT` file that holds `contents`: under this header if it is a `DFLT` one, and
    /// otherwise under [`Header::DEFLATE`].
    pub fn pack(&self, contents: &[u8]) -> Result<Vec<u8>> {
        let header = if self.codec == Codec::Deflate { self } else { &Self::DEFLATE };
        let mut encoder = ZlibEncoder::new(header.bytes.to_vec(), Compression::best());
        let mut file = (encoder.write_all(contents))
            .and_then(|()| encoder.finish())
            .map_err(|error| Error::new("DCX payload", HEADER_SIZE, error.to_string()))?;
        let payload_size = file.len() - HEADER_SIZE;
        for (at, size) in [(UNPACKED_SIZE_AT, contents.len()), (PAYLOAD_SIZE_AT, payload_size)] {
            let size = u32::try_from(size)
                .map_err(|_| Error::new("DCX header", at, "a DCX holds less than 4 GiB"))?;
            file[at..at + 4].copy_from_slice(&size.to_be_bytes());
        }
        Ok(file)
    }
}

//! DCX, the compressed wrapper round nearly every game file.
//!
//! ```
//! use soulslight_formats::dcx::{Dcx, Header};
//!
//! let file = Header::DEFLATE.pack(b"any bytes")?;
//! assert_eq!(Dcx::parse(&file)?.unpack(1 << 20)?, b"any bytes");
//! # Ok::<(), soulslight_formats::Error>(())
//! ```

mod header;
mod oodle;

use std::io::Read;

use crate::{Error, Result};
use header::HEADER_SIZE;
pub use header::{Codec, Header};

/// The games pad a file with zeros to a multiple of 16 bytes.
const MAX_PADDING: usize = 15;

/// A checked view of a DCX file, not yet unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Dcx<'a> {
    header: Header,
    payload: &'a [u8],
}

impl<'a> Dcx<'a> {
    /// Whether `bytes` begin as a DCX file does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(b"DCX\0") || bytes.starts_with(b"DCP\0")
    }

    /// Checks the header, and that only padding follows the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let header = Header::parse(bytes)?;
        let rest = &bytes[HEADER_SIZE..];
        // A stock Sekiro file overstates its payload, so a short one is the decoder's to judge.
        let (payload, padding) = rest.split_at(header.payload_size().min(rest.len()));
        if padding.len() > MAX_PADDING || padding.iter().any(|&byte| byte != 0) {
            let problem = format!("{} stray bytes follow the payload", padding.len());
            return Err(Error::new("DCX", HEADER_SIZE + payload.len(), problem));
        }
        Ok(Self { header, payload })
    }

    /// The file's header, which can pack other contents the same way.
    pub fn header(&self) -> Header {
        self.header
    }

    /// The contents. A file that declares more than `limit` bytes is refused unread.
    ///
    /// The Oodle decoder panics on some corrupt input, so it runs inside [`contain`](crate::contain).
    pub fn unpack(&self, limit: usize) -> Result<Vec<u8>> {
        let size = self.header.unpacked_size();
        if size > limit {
            let problem = format!("it declares {size} unpacked bytes; the limit is {limit}");
            return Err(Error::new("DCX header", header::UNPACKED_SIZE_AT, problem));
        }
        let unpacked = match self.header.codec() {
            Codec::Deflate => self.drain(flate2::bufread::ZlibDecoder::new(self.payload)),
            Codec::Oodle => oodle::unpack(self.payload, size),
            Codec::Zstandard => ruzstd::decoding::StreamingDecoder::new(self.payload)
                .map_err(|error| self.corrupt(error))
                .and_then(|decoder| self.drain(decoder)),
        };
        unpacked.map_err(|error| {
            let declared = self.header.payload_size();
            if self.payload.len() < declared {
                let length = HEADER_SIZE + self.payload.len();
                Error::cut_short("DCX payload", length, HEADER_SIZE as u64 + declared as u64)
            } else {
                error
            }
        })
    }

    /// Memory grows with what the stream really holds, not with what the header claims.
    fn drain(&self, decoder: impl Read) -> Result<Vec<u8>> {
        let size = self.header.unpacked_size();
        let mut unpacked = Vec::with_capacity(size.min(self.payload.len() * 16) + 1);
        let read = decoder.take(size as u64 + 1).read_to_end(&mut unpacked);
        let problem = match read.map_err(|error| self.corrupt(error))? {
            length if length == size => return Ok(unpacked),
            length if length > size => format!("it unpacks to more than the declared {size} bytes"),
            length => format!("it unpacks to {length} bytes, not the declared {size}"),
        };
        Err(Error::new("DCX payload", HEADER_SIZE, problem))
    }

    fn corrupt(&self, cause: impl std::fmt::Display) -> Error {
        let problem = format!("the {} stream is corrupt ({cause})", self.header.codec().tag());
        Error::new("DCX payload", HEADER_SIZE, problem)
    }
}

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
#[cfg(feature = "kraken")]
mod oodle;

use std::{io::Read, ops::Range};

use crate::{Error, Result, Source};
use header::HEADER_SIZE;
pub use header::{Codec, Header};

/// The games pad a file with zeros to a multiple of 16 bytes.
const MAX_PADDING: usize = 15;

/// The contents of `source` if it is a DCX, and otherwise `source` itself. Either is refused if it
/// has more than `limit` bytes.
///
/// A `KRAK` file is not unpacked now, but block by block as it is read.
pub fn unwrap(source: Box<dyn Source>, limit: usize) -> Result<Box<dyn Source>> {
    if source.size() > limit {
        return Err(Error::new(
            "the file",
            limit,
            format!("it is larger than the limit of {limit} bytes"),
        ));
    }
    if !Dcx::matches(&source.start(4)?) {
        return Ok(source);
    }
    #[cfg(feature = "kraken")]
    if let frame = Frame::of(&*source)?
        && frame.header.codec() == Codec::Oodle
    {
        let stream = oodle::Stream::new(source, frame.payload.clone(), frame.size_within(limit)?);
        return Ok(Box::new(stream.map_err(|error| frame.explain(error))?));
    }
    Ok(Box::new(Dcx::parse(source.read_within(0..source.size(), &mut Vec::new())?)?.unpack(limit)?))
}

/// The size of a DCX's header and payload together, in bytes, read from the `start` of its file.
pub fn declared_size(start: &[u8]) -> Result<usize> {
    Ok(HEADER_SIZE + Header::parse(start)?.payload_size())
}

/// A file's header, and where its payload is.
#[derive(Debug, Clone)]
struct Frame {
    header: Header,
    payload: Range<usize>,
}

impl Frame {
    fn of(source: &dyn Source) -> Result<Self> {
        let header = Header::parse(&source.start(HEADER_SIZE)?)?;
        // A stock Sekiro file overstates its payload, so a short one is the decoder's to judge.
        let payload = HEADER_SIZE..source.size().min(HEADER_SIZE + header.payload_size());
        let padding = payload.end..source.size();
        if padding.len() > MAX_PADDING
            || source.read_within(padding.clone(), &mut Vec::new())?.iter().any(|&byte| byte != 0)
        {
            return Err(Error::new(
                "DCX",
                payload.end,
                format!("{} stray bytes follow the payload", padding.len()),
            ));
        }
        Ok(Self { header, payload })
    }

    fn size_within(&self, limit: usize) -> Result<usize> {
        let size = self.header.unpacked_size();
        if size > limit {
            let problem = format!("it declares {size} unpacked bytes; the limit is {limit}");
            return Err(Error::new("DCX header", header::UNPACKED_SIZE_AT, problem));
        }
        Ok(size)
    }

    /// Whatever a decoder made of it, a payload that fails and is shorter than declared was cut.
    fn explain(&self, error: Error) -> Error {
        let declared = HEADER_SIZE + self.header.payload_size();
        if self.payload.end < declared {
            Error::cut_short("DCX payload", self.payload.end, declared as u64)
        } else {
            error
        }
    }
}

/// A checked view of a DCX file, not yet unpacked.
#[derive(Debug, Clone)]
pub struct Dcx<'a> {
    frame: Frame,
    bytes: &'a [u8],
}

impl<'a> Dcx<'a> {
    /// Whether `bytes` begin as a DCX file does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(b"DCX\0") || bytes.starts_with(b"DCP\0")
    }

    /// Checks a DCX file's header, and that only padding follows its payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { frame: Frame::of(&bytes)?, bytes })
    }

    /// The file's header, which can pack other contents the same way.
    pub fn header(&self) -> Header {
        self.frame.header
    }

    /// The file's unpacked contents. One that declares more than `limit` bytes is refused unread,
    /// as is one whose codec needs a feature that is off: `kraken` or `zstd`.
    ///
    /// The Oodle decoder panics on some corrupt input, so it runs inside
    /// [`contain`](crate::contain).
    pub fn unpack(&self, limit: usize) -> Result<Vec<u8>> {
        let size = self.frame.size_within(limit)?;
        let payload = &self.bytes[self.frame.payload.clone()];
        let unpacked = match self.header().codec() {
            Codec::Deflate => self.drain(flate2::bufread::ZlibDecoder::new(payload), size),
            #[cfg(feature = "kraken")]
            Codec::Oodle => oodle::Stream::new(&self.bytes, self.frame.payload.clone(), size)
                .and_then(|stream| {
                    let mut unpacked = Vec::new();
                    stream.read_within(0..size, &mut unpacked)?;
                    Ok(unpacked)
                }),
            #[cfg(feature = "zstd")]
            Codec::Zstandard => ruzstd::decoding::StreamingDecoder::new(payload)
                .map_err(|error| self.corrupt(error))
                .and_then(|mut decoder| {
                    let unpacked = self.drain(&mut decoder, size)?;
                    let frame = decoder.into_frame_decoder();
                    // The decoder works the checksum out, but does not compare it.
                    match frame.get_checksum_from_data() {
                        stored @ Some(_) if stored != frame.get_calculated_checksum() => {
                            Err(self.corrupt("its checksum is wrong"))
                        }
                        _ => Ok(unpacked),
                    }
                }),
            #[cfg(not(feature = "kraken"))]
            Codec::Oodle => return Err(Error::needs_feature("DCX payload", HEADER_SIZE, "kraken")),
            #[cfg(not(feature = "zstd"))]
            Codec::Zstandard => {
                return Err(Error::needs_feature("DCX payload", HEADER_SIZE, "zstd"));
            }
        };
        unpacked.map_err(|error| self.frame.explain(error))
    }

    /// Memory grows with what the stream really holds, not with what the header claims.
    fn drain(&self, decoder: impl Read, size: usize) -> Result<Vec<u8>> {
        let mut unpacked = Vec::with_capacity(size.min(self.bytes.len() * 16) + 1);
        let read = decoder.take(size as u64 + 1).read_to_end(&mut unpacked);
        let problem = match read.map_err(|error| self.corrupt(error))? {
            length if length == size => return Ok(unpacked),
            length if length > size => format!("it unpacks to more than the declared {size} bytes"),
            length => format!("it unpacks to {length} bytes, not the declared {size}"),
        };
        Err(Error::new("DCX payload", HEADER_SIZE, problem))
    }

    fn corrupt(&self, cause: impl std::fmt::Display) -> Error {
        let problem = format!("the {} stream is corrupt ({cause})", self.header().codec().tag());
        Error::new("DCX payload", HEADER_SIZE, problem)
    }
}

use std::ops::Range;

use crate::{Error, Result};

/// Bytes that can be read a part at a time, so that a large file need never be whole in memory.
pub trait Source: Send + Sync {
    /// How many bytes it has.
    fn size(&self) -> usize;

    /// The bytes of `range`, which is inside it. They may be put in `scratch`.
    fn read_within<'a>(&'a self, range: Range<usize>, scratch: &'a mut Vec<u8>)
    -> Result<&'a [u8]>;

    /// The same, but only the bytes in one of the `wanted` ranges of the source need be right.
    fn read_parts<'a>(
        &'a self,
        range: Range<usize>,
        _wanted: &[Range<usize>],
        scratch: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        self.read_within(range, scratch)
    }

    /// The bytes of `range`, which errors will call `part`. They may be put in `scratch`.
    fn read<'a>(
        &'a self,
        part: &str,
        range: Range<usize>,
        scratch: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        if range.end > self.size() {
            return Err(Error::cut_short(part, self.size(), range.end as u64));
        }
        self.read_within(range, scratch)
    }

    /// Its first bytes, by which its format is known: `count` of them, or all that it has.
    fn start(&self, count: usize) -> Result<Vec<u8>> {
        Ok(self.read_within(0..count.min(self.size()), &mut Vec::new())?.to_vec())
    }
}

impl<T: AsRef<[u8]> + Send + Sync> Source for T {
    fn size(&self) -> usize {
        self.as_ref().len()
    }

    fn read_within<'a>(&'a self, range: Range<usize>, _: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        Ok(&self.as_ref()[range])
    }
}

use std::ops::Range;

use crate::{Error, Result};

/// Bytes that can be read a part at a time, so that a large file need never be whole in memory.
pub trait Source: Send + Sync {
    /// The source's length, in bytes.
    fn size(&self) -> usize;

    /// The bytes of `range`, which must lie inside the source. They may be put in `scratch`.
    fn read_within<'a>(&'a self, range: Range<usize>, scratch: &'a mut Vec<u8>)
    -> Result<&'a [u8]>;

    /// The bytes of `range`, which may be put in `scratch`. A range past the end is an error that
    /// names `part`.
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

    /// The source's first `count` bytes, or all of them if it has fewer.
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

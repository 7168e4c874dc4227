//! Checked reads at offsets, for the little-endian formats.

use bytemuck::AnyBitPattern;

use crate::{Error, Result, Text};

/// The longest string that is found by its terminator. Many records may point to one.
const MAX_STRING_LENGTH: usize = 4096;

const _: () = assert!(cfg!(target_endian = "little"));

/// A file, and what its errors call it.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a> {
    pub all: &'a [u8],
    pub format: &'static str,
}

/// Bytes that are known to be in the file, so that reading its fields cannot fail.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// Its offset in the file.
    pub at: usize,
    pub bytes: &'a [u8],
}

impl Record<'_> {
    #[inline]
    pub fn get<T: AnyBitPattern>(&self, offset: usize) -> T {
        bytemuck::pod_read_unaligned(&self.bytes[offset..][..size_of::<T>()])
    }

    /// A `u32` count or offset.
    #[inline]
    pub fn word(&self, offset: usize) -> usize {
        self.get::<u32>(offset) as usize
    }

    /// A `u64` count or offset.
    #[inline]
    pub fn long(&self, offset: usize) -> usize {
        usize::try_from(self.get::<u64>(offset)).unwrap_or(usize::MAX)
    }
}

impl<'a> Bytes<'a> {
    /// The file's first `size` bytes, which must begin with `magic`.
    pub fn header(self, magic: &[u8], size: usize) -> Result<Record<'a>> {
        let found = &self.all[..magic.len().min(self.all.len())];
        if !magic.starts_with(found) {
            return Err(self.fault(
                0,
                format!(
                    "it begins with \"{}\", expected \"{}\"",
                    found.escape_ascii(),
                    magic.escape_ascii()
                ),
            ));
        }
        self.record(0, size)
    }

    pub fn fault(self, at: usize, problem: impl Into<String>) -> Error {
        Error::new(self.format, at, problem)
    }

    #[inline]
    pub fn record(self, at: usize, size: usize) -> Result<Record<'a>> {
        match self.all.get(at..).and_then(|rest| rest.get(..size)) {
            Some(bytes) => Ok(Record { at, bytes }),
            None => Err(self.cut_short(at.saturating_add(size))),
        }
    }

    #[cold]
    fn cut_short(self, needed: usize) -> Error {
        Error::cut_short(self.format, self.all.len(), needed as u64)
    }

    /// `count` records of `size` bytes, which is not 0.
    #[inline]
    pub fn table(
        self,
        at: usize,
        count: usize,
        size: usize,
    ) -> Result<impl ExactSizeIterator<Item = Record<'a>> + Clone + use<'a>> {
        let table =
            if count == 0 { &[] } else { self.record(at, count.saturating_mul(size))?.bytes };
        Ok(table
            .chunks_exact(size)
            .enumerate()
            .map(move |(index, bytes)| Record { at: at + index * size, bytes }))
    }

    /// A zero-terminated UTF-16 string, at any alignment.
    #[inline]
    pub fn utf16(self, at: usize) -> Result<Text<'a>> {
        let units = self.all.get(at..).unwrap_or_default().as_chunks::<2>().0;
        // Whole groups are tested without a branch for each unit.
        let groups = units.as_chunks::<16>().0.iter().take(MAX_STRING_LENGTH / 16);
        let clear = 16
            * groups
                .take_while(|group| {
                    !group
                        .iter()
                        .fold(false, |found, &unit| found | (u16::from_ne_bytes(unit) == 0))
                })
                .count();
        match units[clear..].iter().take(16).position(|&unit| unit == [0, 0]) {
            Some(rest) => Ok(Text::Utf16(&units[..clear + rest])),
            None => Err(self.unterminated(at, units.len(), 2)),
        }
    }

    /// A zero-terminated string of single bytes.
    pub fn shift_jis(self, at: usize) -> Result<Text<'a>> {
        let rest = self.all.get(at..).unwrap_or_default();
        let length = rest.iter().take(MAX_STRING_LENGTH).position(|&byte| byte == 0);
        length
            .map(|length| Text::ShiftJis(&rest[..length]))
            .ok_or_else(|| self.unterminated(at, rest.len(), 1))
    }

    #[cold]
    fn unterminated(self, at: usize, units: usize, unit_size: usize) -> Error {
        if units > MAX_STRING_LENGTH {
            self.fault(
                at,
                format!("a string is longer than the limit of {MAX_STRING_LENGTH} characters"),
            )
        } else {
            self.cut_short(at.saturating_add((units + 1) * unit_size))
        }
    }
}

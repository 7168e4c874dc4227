//! Bank versions, and the four record sizes as views of the widest.

use super::light::{NAME_AT, TEXTURE_NAME_AT};

/// A record in the widest layout, which every other is read through.
pub(super) type Record = [u8; 0xF0];

/// A known version of the light bank format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u32);

impl Version {
    /// The version of Sekiro's banks.
    pub const SEKIRO: Self = Self(16);
    /// The version of Elden Ring's and Armored Core VI's banks.
    pub const ELDEN_RING: Self = Self(18);

    /// The version with this `number`, or `None` unless it is 1, 2, 5, 6, 15, 16, 18 or 19.
    pub fn new(number: u32) -> Option<Self> {
        matches!(number, 1 | 2 | 5 | 6 | 15 | 16 | 18 | 19).then_some(Self(number))
    }

    /// The version's number, as a bank's header holds it.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The games whose banks have this version.
    pub fn games(self) -> &'static str {
        match self.0 {
            15 => "Elden Ring",
            16 => "Sekiro",
            18 => "Elden Ring or Armored Core VI",
            19 => "Nightreign",
            _ => "Dark Souls II, Bloodborne or Dark Souls III",
        }
    }

    pub(super) fn usual_layout(self) -> Layout {
        match self.0 {
            ..15 => Layout::Short,
            15 => Layout::Extended,
            _ => Layout::Standard,
        }
    }
}

/// The form of a bank's records. Its header gives this apart from its version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// 192 bytes: the fields up to the view distance, with 32-bit name offsets.
    Narrow = 0xC0,
    /// 200 bytes: the fields up to the view distance.
    Short = 0xC8,
    /// 232 bytes: every field that Sekiro and Elden Ring read.
    Standard = 0xE8,
    /// 240 bytes: every field, with two last words that no game reads.
    Extended = 0xF0,
}

impl Layout {
    /// Bytes in one record.
    pub fn record_size(self) -> usize {
        self as usize
    }

    /// Whether records of this layout are long enough for `field`.
    pub fn holds(self, field: &super::Field) -> bool {
        self.offset_of(field.offset) < self.record_size()
    }

    /// The layout whose records have `size` bytes, or `None` if there is none.
    pub fn with_record_size(size: usize) -> Option<Self> {
        let all = [Self::Narrow, Self::Short, Self::Standard, Self::Extended];
        all.into_iter().find(|layout| layout.record_size() == size)
    }

    /// Where the field at [`Field::offset`](super::Field::offset) lies in a record of this layout.
    pub fn offset_of(self, offset: usize) -> usize {
        let narrowed = usize::from(offset > NAME_AT) + usize::from(offset > TEXTURE_NAME_AT);
        offset - if self == Self::Narrow { 4 * narrowed } else { 0 }
    }

    /// The parts of the widest record that a narrow one holds: all but its offsets' high halves.
    const NARROW_PARTS: [std::ops::Range<usize>; 3] = [
        0..NAME_AT + 4,
        NAME_AT + 8..TEXTURE_NAME_AT + 4,
        TEXTURE_NAME_AT + 8..Self::Short as usize,
    ];

    #[inline]
    pub(super) fn widen(self, stored: &[u8]) -> Record {
        let mut record: Record = [0; _];
        // The usual size is spelt out, so that its copy needs no call.
        if let Ok(usual) = <&[u8; Self::Standard as usize]>::try_from(stored) {
            *record.first_chunk_mut().expect("no record is wider") = *usual;
        } else if self == Self::Narrow {
            for part in Self::NARROW_PARTS {
                let source = &stored[self.offset_of(part.start)..][..part.len()];
                record[part].copy_from_slice(source);
            }
        } else {
            record[..stored.len()].copy_from_slice(stored);
        }
        record
    }

    pub(super) fn append(self, record: &Record, file: &mut Vec<u8>) {
        if self == Self::Narrow {
            file.extend(Self::NARROW_PARTS.into_iter().flat_map(|part| &record[part]));
        } else {
            file.extend_from_slice(&record[..self.record_size()]);
        }
    }
}

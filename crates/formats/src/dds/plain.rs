//! Texels that are not compressed.

use crate::bytes::Record;

/// The flags of a header's pixel format.
const HAS_ALPHA: u32 = 0x1 | 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_GREY: u32 = 0x2_0000;

/// Uncompressed texels of one to four bytes, whose channels are unsigned fields of bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlainFormat {
    size: usize,
    /// The bits of red, green, blue and alpha. A channel that is absent has none.
    masks: [u32; 4],
}

impl PlainFormat {
    /// From the masks of an older `header`, unless that names a format by four letters.
    pub(super) fn from_header(header: Record<'_>) -> Option<Self> {
        let [flags, _, bits, red, green, blue, alpha] = header.get::<[u32; 7]>(80);
        let is_known = flags & HAS_FOUR_CC == 0 && flags & (IS_RGB | IS_GREY | HAS_ALPHA) != 0;
        let [green, blue] = if flags & IS_GREY != 0 { [red; 2] } else { [green, blue] };
        let masks = [red, green, blue, if flags & HAS_ALPHA != 0 { alpha } else { 0 }];
        (is_known && matches!(bits, 8 | 16 | 24 | 32))
            .then_some(Self { size: bits as usize / 8, masks })
    }

    /// The format of a `DXGI_FORMAT` number, and whether it is marked as sRGB.
    pub(super) fn from_dxgi(number: u32) -> Option<(Self, bool)> {
        let (size, masks) = match number {
            27..=29 => (4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]), // R8G8B8A8
            48 | 49 => (2, [0xFF, 0xFF00, 0, 0]),                   // R8G8
            60 | 61 => (1, [0xFF, 0, 0, 0]),                        // R8
            65 => (1, [0, 0, 0, 0xFF]),                             // A8
            85 => (2, [0xF800, 0x07E0, 0x1F, 0]),                   // B5G6R5
            86 => (2, [0x7C00, 0x03E0, 0x1F, 0x8000]),              // B5G5R5A1
            87 | 90 | 91 => (4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]), // B8G8R8A8
            88 | 92 | 93 => (4, [0xFF_0000, 0xFF00, 0xFF, 0]),      // B8G8R8X8
            _ => return None,
        };
        Some((Self { size, masks }, matches!(number, 29 | 91 | 93)))
    }

    /// Bytes in one texel.
    pub fn texel_size(self) -> usize {
        self.size
    }

    /// The RGBA texels of `bytes`. As on a GPU, missing colours are 0 and a missing alpha is 255.
    pub fn decode(self, bytes: &[u8]) -> impl Iterator<Item = [u8; 4]> {
        bytes.chunks_exact(self.size).map(move |texel| {
            let word = texel.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let channel = |at: usize| {
                let mask = u64::from(self.masks[at]);
                let scaled = (255 * (word & mask) + mask / 2).checked_div(mask);
                scaled.map_or([0, 0, 0, 255][at], |value| value as u8)
            };
            [0, 1, 2, 3].map(channel)
        })
    }
}

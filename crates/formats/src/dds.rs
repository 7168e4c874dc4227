//! DDS, the texture file inside a TPF.

use crate::{Result, bytes::Bytes};

/// The most texels along either edge: Direct3D's own limit.
pub const MAX_SIZE: u32 = 16384;

/// A block compression. Each block is 4 × 4 texels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockFormat {
    /// Colour with one bit of alpha.
    Bc1,
    /// Colour with four bits of alpha.
    Bc2,
    /// Colour with smooth alpha.
    Bc3,
    /// Red alone.
    Bc4,
    /// Red and green.
    Bc5,
    /// Unsigned half floats.
    Bc6,
    /// Colour and alpha, finely.
    Bc7,
}

impl BlockFormat {
    /// Bytes in one block.
    pub fn block_size(self) -> usize {
        if matches!(self, Self::Bc1 | Self::Bc4) { 8 } else { 16 }
    }

    /// Bytes in a level of `size` texels.
    fn level_size(self, size: [u32; 2]) -> usize {
        size[0].div_ceil(4) as usize * size[1].div_ceil(4) as usize * self.block_size()
    }

    /// True only if every texel of `blocks` has full alpha. It decodes nothing, so it is false of
    /// the formats that have more than one bit of that.
    pub fn is_opaque(self, blocks: &[u8]) -> bool {
        // Where the first colour is not the greater, index 3 is a hole.
        let has_a_hole = |block: &[u8; 8]| {
            let bits = u64::from_le_bytes(*block);
            (bits as u16 <= (bits >> 16) as u16) & (bits >> 32 & bits >> 33 & 0x5555_5555 != 0)
        };
        match self {
            Self::Bc1 => !blocks.as_chunks().0.iter().any(has_a_hole),
            Self::Bc4 | Self::Bc5 | Self::Bc6 => true,
            Self::Bc2 | Self::Bc3 | Self::Bc7 => false,
        }
    }

    /// One block's RGBA texels, row by row. As on a card, missing colours are 0 and a missing alpha
    /// is 255. BC6's values are clamped to 1.
    pub fn decode(self, block: &[u8]) -> [[u8; 4]; 16] {
        let mut texels = [[0, 0, 0, 255]; 16];
        let (mut narrow, mut floats) = ([0; 32], [0.0; 48]);
        match self {
            Self::Bc1 => bcdec_rs::bc1(block, texels.as_flattened_mut(), 16),
            Self::Bc2 => bcdec_rs::bc2(block, texels.as_flattened_mut(), 16),
            Self::Bc3 => bcdec_rs::bc3(block, texels.as_flattened_mut(), 16),
            Self::Bc7 => bcdec_rs::bc7(block, texels.as_flattened_mut(), 16),
            Self::Bc4 => {
                bcdec_rs::bc4(block, &mut narrow, 4, false);
                texels.iter_mut().zip(narrow).for_each(|(texel, red)| texel[0] = red);
            }
            Self::Bc5 => {
                bcdec_rs::bc5(block, &mut narrow, 8, false);
                texels
                    .iter_mut()
                    .zip(narrow.chunks(2))
                    .for_each(|(texel, pair)| texel[..2].copy_from_slice(pair));
            }
            Self::Bc6 => {
                bcdec_rs::bc6h_float(block, &mut floats, 12, false);
                let channels = texels.iter_mut().flat_map(|texel| &mut texel[..3]);
                channels.zip(floats).for_each(|(byte, value)| *byte = (value * 255.0 + 0.5) as u8);
            }
        }
        texels
    }
}

/// A block-compressed picture: the first, if the file is a cube or an array.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dds<'a> {
    /// Its compression.
    pub format: BlockFormat,
    /// Whether its format is marked as sRGB. Older headers cannot say so.
    pub srgb: bool,
    /// Each mip level's width and height in texels, and its blocks; largest first, and at least one.
    pub levels: Vec<([u32; 2], &'a [u8])>,
}

impl<'a> Dds<'a> {
    /// Whether `bytes` begin as a DDS does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(b"DDS ")
    }

    /// Reads the header, and checks that every level is there.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "DDS" };
        let header = file.header(b"DDS ", 128)?;
        let size: [u32; 2] = [header.get(16), header.get(12)];
        if !size.iter().all(|edge| (1..=MAX_SIZE).contains(edge)) {
            return Err(file.fault(
                12,
                format!(
                    "it is {} x {} texels; each edge must be from 1 to {MAX_SIZE}",
                    size[0], size[1]
                ),
            ));
        }
        let (dxgi, mut at) = match &header.get::<[u8; 4]>(84) {
            b"DX10" => (file.record(128, 20)?.word(0), 148),
            b"DXT1" => (71, 128),
            b"DXT2" | b"DXT3" => (74, 128),
            b"DXT4" | b"DXT5" => (77, 128),
            b"ATI1" | b"BC4U" => (80, 128),
            b"ATI2" | b"BC5U" => (83, 128),
            code => {
                return Err(file.fault(
                    84,
                    format!("its format is \"{}\", expected BC1 to BC7", code.escape_ascii()),
                ));
            }
        };
        let format = match dxgi {
            70..=72 => BlockFormat::Bc1,
            73..=75 => BlockFormat::Bc2,
            76..=78 => BlockFormat::Bc3,
            79 | 80 => BlockFormat::Bc4,
            82 | 83 => BlockFormat::Bc5,
            94 | 95 => BlockFormat::Bc6,
            97..=99 => BlockFormat::Bc7,
            _ => {
                return Err(file.fault(
                    128,
                    format!("its DXGI format is {dxgi}, expected an unsigned BC1 to BC7"),
                ));
            }
        };
        let level = |level: u32| {
            let size = size.map(|edge| (edge >> level).max(1));
            let blocks = file.record(at, format.level_size(size))?.bytes;
            at += blocks.len();
            Ok((size, blocks))
        };
        let count = header.get::<u32>(28).clamp(1, size[0].max(size[1]).ilog2() + 1);
        Ok(Self {
            format,
            srgb: matches!(dxgi, 72 | 75 | 78 | 99),
            levels: (0..count).map(level).collect::<Result<_>>()?,
        })
    }
}

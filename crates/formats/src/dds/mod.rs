//! DDS, the texture file inside a TPF.

mod plain;

use std::fmt;

use crate::{Error, Result, bytes::Bytes};
pub use plain::PlainFormat;

/// The most texels along either edge of a texture: Direct3D's own limit.
pub const MAX_SIZE: u32 = 16384;
const HEADER_SIZE: usize = 128;
const DX10_HEADER_SIZE: usize = 20;
const KNOWN: &str = "an unsigned BC1 to BC7, or uncompressed colours of up to 32 bits";

/// The values of Direct3D's `DXGI_FORMAT` that are read.
mod dxgi {
    pub const BC1_TYPELESS: u32 = 70;
    pub const BC1_UNORM: u32 = 71;
    pub const BC1_UNORM_SRGB: u32 = 72;
    pub const BC2_TYPELESS: u32 = 73;
    pub const BC2_UNORM: u32 = 74;
    pub const BC2_UNORM_SRGB: u32 = 75;
    pub const BC3_TYPELESS: u32 = 76;
    pub const BC3_UNORM: u32 = 77;
    pub const BC3_UNORM_SRGB: u32 = 78;
    pub const BC4_TYPELESS: u32 = 79;
    pub const BC4_UNORM: u32 = 80;
    pub const BC5_TYPELESS: u32 = 82;
    pub const BC5_UNORM: u32 = 83;
    pub const BC6H_TYPELESS: u32 = 94;
    pub const BC6H_UF16: u32 = 95;
    pub const BC7_TYPELESS: u32 = 97;
    pub const BC7_UNORM: u32 = 98;
    pub const BC7_UNORM_SRGB: u32 = 99;
}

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
    fn from_four_cc(code: &[u8; 4]) -> Option<Self> {
        match code {
            b"DXT1" => Some(Self::Bc1),
            b"DXT2" | b"DXT3" => Some(Self::Bc2),
            b"DXT4" | b"DXT5" => Some(Self::Bc3),
            b"ATI1" | b"BC4U" => Some(Self::Bc4),
            b"ATI2" | b"BC5U" => Some(Self::Bc5),
            _ => None,
        }
    }

    /// The format, and whether it is marked as sRGB.
    fn from_dxgi(number: u32) -> Option<(Self, bool)> {
        use dxgi::*;
        let format = match number {
            BC1_TYPELESS | BC1_UNORM | BC1_UNORM_SRGB => Self::Bc1,
            BC2_TYPELESS | BC2_UNORM | BC2_UNORM_SRGB => Self::Bc2,
            BC3_TYPELESS | BC3_UNORM | BC3_UNORM_SRGB => Self::Bc3,
            BC4_TYPELESS | BC4_UNORM => Self::Bc4,
            BC5_TYPELESS | BC5_UNORM => Self::Bc5,
            BC6H_TYPELESS | BC6H_UF16 => Self::Bc6,
            BC7_TYPELESS | BC7_UNORM | BC7_UNORM_SRGB => Self::Bc7,
            _ => return None,
        };
        let srgb = [BC1_UNORM_SRGB, BC2_UNORM_SRGB, BC3_UNORM_SRGB, BC7_UNORM_SRGB];
        Some((format, srgb.contains(&number)))
    }

    /// Bytes in one block.
    pub fn block_size(self) -> usize {
        if matches!(self, Self::Bc1 | Self::Bc4) { 8 } else { 16 }
    }

    /// Whether every texel of `blocks` is known to have full alpha. No block is decoded, so it is
    /// always false for BC2, BC3 and BC7.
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

    /// One block's RGBA texels, row by row. As on a GPU, missing colours are 0 and a missing alpha
    /// is 255. BC6's values are clamped to 1.
    ///
    /// Panics if `block` is shorter than [`BlockFormat::block_size`].
    #[cfg(feature = "textures")]
    pub fn decode(self, block: &[u8]) -> [[u8; 4]; 16] {
        let mut texels = [[0, 0, 0, 255]; 16];
        let mut narrow = [0; 32];
        let mut floats = [0.0; 48];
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

/// How a picture's texels are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// In compressed blocks, as nearly all of the games' own are.
    Blocks(BlockFormat),
    /// One by one.
    Plain(PlainFormat),
}

impl Format {
    /// Bytes in a level of `size` texels.
    fn level_size(self, size: [u32; 2]) -> usize {
        let (edge, bytes) = match self {
            Self::Blocks(format) => (4, format.block_size()),
            Self::Plain(format) => (1, format.texel_size()),
        };
        size[0].div_ceil(edge) as usize * size[1].div_ceil(edge) as usize * bytes
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocks(format) => out.write_str(&format!("{format:?}").to_uppercase()),
            Self::Plain(format) => write!(out, "uncompressed, {} bits", 8 * format.texel_size()),
        }
    }
}

/// A picture: the first, if the file is a cube or an array.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dds<'a> {
    /// How the picture's texels are stored.
    pub format: Format,
    /// Whether the format is marked as sRGB. Only a DX10 header can mark it.
    pub srgb: bool,
    /// Each mip level's width and height in texels, and its bytes. The largest is first, and there
    /// is at least one.
    pub levels: Vec<([u32; 2], &'a [u8])>,
}

impl<'a> Dds<'a> {
    /// Whether `bytes` begin as a DDS does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(b"DDS ")
    }

    /// Reads a DDS file's header, and checks that every mip level is there. Without the `textures`
    /// feature, every file is refused.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "DDS" };
        let header = file.header(b"DDS ", HEADER_SIZE)?;
        if cfg!(not(feature = "textures")) {
            return Err(Error::needs_feature("DDS", 0, "textures"));
        }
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
        let code = header.get::<[u8; 4]>(84);
        let mut at = HEADER_SIZE;
        let (format, srgb) = if &code == b"DX10" {
            let extension = file.record(at, DX10_HEADER_SIZE)?;
            at += DX10_HEADER_SIZE;
            let dxgi = extension.get(0);
            let blocks = BlockFormat::from_dxgi(dxgi).map(|(it, srgb)| (Format::Blocks(it), srgb));
            let plain = PlainFormat::from_dxgi(dxgi).map(|(it, srgb)| (Format::Plain(it), srgb));
            blocks.or(plain).ok_or_else(|| {
                file.fault(extension.at, format!("its DXGI format is {dxgi}, expected {KNOWN}"))
            })?
        } else {
            let blocks = BlockFormat::from_four_cc(&code).map(Format::Blocks);
            let format = blocks.or(PlainFormat::from_header(header).map(Format::Plain));
            let code = code.escape_ascii();
            let unknown = || file.fault(84, format!("its format is \"{code}\", expected {KNOWN}"));
            (format.ok_or_else(unknown)?, false)
        };
        let level = |level: u32| {
            let size = size.map(|edge| (edge >> level).max(1));
            let blocks = file.record(at, format.level_size(size))?.bytes;
            at += blocks.len();
            Ok((size, blocks))
        };
        let count = header.get::<u32>(28).clamp(1, size[0].max(size[1]).ilog2() + 1);
        Ok(Self { format, srgb, levels: (0..count).map(level).collect::<Result<_>>()? })
    }
}

use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;

use soulslight_formats::dds::{self, BlockFormat, Dds, Format};

use crate::{Invalid, Pages};

/// The most texels along either edge of a texture: Direct3D's own limit.
pub const MAX_TEXTURE_SIZE: u32 = dds::MAX_SIZE;

/// How a texture's red, green and blue are stored. Alpha is always linear.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Through the sRGB curve, as colours are.
    Srgb,
    /// As they are, as normals and gloss are.
    Linear,
}

/// One mip level's place in [`Texture::texels`].
#[derive(Debug, Clone, Copy)]
pub struct Level {
    /// The index of the level's top left texel.
    pub start: u32,
    /// The level's width and height, in texels.
    pub size: [u32; 2],
}

/// An 8-bit RGBA picture with all its mip levels.
#[derive(Clone)]
pub struct Texture {
    encoding: Encoding,
    levels: Vec<Level>,
    /// Of a texture that came as blocks, these are decoded only if they are asked for.
    texels: OnceLock<Vec<u32>>,
    pages: Option<Pages>,
    is_opaque: bool,
}

impl Texture {
    /// From `rgba`, row by row from the top. The smaller levels are averaged in linear light.
    pub fn new(size: [u32; 2], rgba: &[[u8; 4]], encoding: Encoding) -> Result<Self, Invalid> {
        let [width, height] = size;
        if size.iter().any(|edge| !(1..=MAX_TEXTURE_SIZE).contains(edge)) {
            return Err(Invalid::TextureSize { width, height, limit: MAX_TEXTURE_SIZE });
        }
        if rgba.len() != (width * height) as usize {
            return Err(Invalid::TexelCount { width, height, texels: rgba.len() });
        }
        let levels: Vec<Level> = std::iter::successors(Some(Level { start: 0, size }), |above| {
            let start = above.range().end as u32;
            let size = above.size.map(|edge| (edge / 2).max(1));
            (above.size != [1, 1]).then_some(Level { start, size })
        })
        .collect();
        let length = levels[levels.len() - 1].range().end;
        let mut texels = Vec::with_capacity(length);
        texels.extend(rgba.iter().copied().map(u32::from_le_bytes));
        texels.resize(length, 0);
        for [above, level] in levels.array_windows() {
            let (done, rest) = texels.split_at_mut(level.start as usize);
            let rows = rest[..level.range().len()].par_chunks_mut(level.size[0] as usize);
            rows.enumerate().with_min_len(32).for_each(|(y, row)| {
                halve_row(&done[above.range()], above.size, y, row, encoding);
            });
        }
        let is_opaque = rgba.iter().all(|texel| texel[3] == u8::MAX);
        Ok(Self { encoding, levels, texels: texels.into(), pages: None, is_opaque })
    }

    /// From the levels of `dds` that are at most `max_edge` texels each way, or else its last.
    pub fn from_dds(dds: &Dds<'_>, max_edge: u32, encoding: Encoding) -> Self {
        let fits = |(size, _): &([u32; 2], &[u8])| size[0].max(size[1]) <= max_edge;
        let kept = &dds.levels[dds.levels.iter().position(fits).unwrap_or(dds.levels.len() - 1)..];
        let place = |start: &mut u32, &(size, _): &([u32; 2], &[u8])| {
            Some(Level { start: std::mem::replace(start, *start + size[0] * size[1]), size })
        };
        let (texels, pages, is_opaque) = match dds.format {
            Format::Blocks(format) => {
                let is_opaque = kept.iter().all(|level| format.is_opaque(level.1));
                (OnceLock::new(), Some(Pages::new(format, kept)), is_opaque)
            }
            Format::Plain(format) => {
                let texels = kept.iter().flat_map(|level| format.decode(level.1));
                let texels = Vec::from_iter(texels.map(u32::from_le_bytes));
                let is_opaque = texels.iter().all(|texel| texel >> 24 == 0xFF);
                (texels.into(), None, is_opaque)
            }
        };
        Self { encoding, levels: kept.iter().scan(0, place).collect(), texels, pages, is_opaque }
    }

    /// Every level's compressed blocks, or `None` if the texture was made from plain texels.
    pub fn blocks(&self) -> Option<(BlockFormat, &[u8])> {
        self.pages.as_ref().map(|pages| (pages.format, &pages.blocks[..]))
    }

    /// The pages that are decoded on demand, or `None` if the texture was made from plain texels.
    #[inline]
    pub fn pages(&self) -> Option<&Pages> {
        self.pages.as_ref()
    }

    #[cold]
    fn decode(&self) -> Vec<u32> {
        let Some(pages) = &self.pages else { return Vec::new() };
        self.levels.iter().enumerate().flat_map(|(at, level)| pages.rows(at, level.size)).collect()
    }

    /// How the texture's colours are stored.
    #[inline]
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The mip levels from the largest down, each half the size of the last.
    #[inline]
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// Every level, row by row. Red is each word's lowest byte.
    #[inline]
    pub fn texels(&self) -> &[u32] {
        self.texels.get_or_init(|| self.decode())
    }

    /// True only if every texel has full alpha.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Texture({:?}, {:?})", self.levels[0].size, self.encoding)
    }
}

impl Level {
    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.size[0] * self.size[1]) as usize
    }
}

/// Linear light in 14 bits, which is fine enough to tell every sRGB byte from the next.
struct SrgbTables {
    to_linear: [u16; 256],
    to_byte: Vec<u8>,
}

static SRGB: LazyLock<SrgbTables> = LazyLock::new(|| {
    const TOP: u16 = (1 << 14) - 1;
    let decode = |v: f32| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    let linear = |byte: f32| (decode(byte / 255.0) * f32::from(TOP)).round() as u16;
    let mut to_byte = Vec::new();
    for byte in 0..=255 {
        to_byte.resize(usize::from(linear(f32::from(byte) + 0.5)), byte);
    }
    SrgbTables { to_linear: std::array::from_fn(|byte| linear(byte as f32)), to_byte }
});

fn halve_row(above: &[u32], size: [u32; 2], y: usize, row: &mut [u32], encoding: Encoding) {
    let [width, height] = size.map(|edge| edge as usize);
    let [upper, lower] = [2 * y, 2 * y + 1].map(|y| &above[y.min(height - 1) * width..][..width]);
    let srgb = &*SRGB;
    for (x, texel) in row.iter_mut().enumerate() {
        let left = 2 * x;
        let right = (2 * x + 1).min(width - 1);
        let four = [upper[left], upper[right], lower[left], lower[right]].map(u32::to_le_bytes);
        *texel = u32::from_le_bytes(std::array::from_fn(|channel| {
            let bytes = four.map(|texel| usize::from(texel[channel]));
            if encoding == Encoding::Srgb && channel < 3 {
                let sum: usize = bytes.iter().map(|&byte| usize::from(srgb.to_linear[byte])).sum();
                srgb.to_byte[(sum + 2) / 4]
            } else {
                ((bytes.iter().sum::<usize>() + 2) / 4) as u8
            }
        }));
    }
}

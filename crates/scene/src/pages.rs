//! A block-compressed texture, decoded a small square at a time as it is read.
//!
//! A picture reads a few million texels however many its textures have.

use std::sync::OnceLock;

use soulslight_formats::dds::BlockFormat;

/// A page is 2 to this power texels each way.
pub const PAGE_BITS: usize = 5;
const EDGE: usize = 1 << PAGE_BITS;

type Page = [u32; EDGE * EDGE];

/// Where one level starts.
#[derive(Clone, Copy)]
struct Start {
    page: usize,
    block: usize,
    /// Blocks across and down.
    grid: [usize; 2],
}

/// Every level's blocks, and the pages that have been decoded from them.
#[derive(Clone)]
pub struct Pages {
    pub(crate) format: BlockFormat,
    pub(crate) blocks: Vec<u8>,
    starts: Vec<Start>,
    pages: Vec<OnceLock<Box<Page>>>,
}

impl Pages {
    /// From each level's size in texels and its blocks.
    pub(crate) fn new(format: BlockFormat, levels: &[([u32; 2], &[u8])]) -> Self {
        let mut starts = Vec::new();
        let mut page = 0;
        let mut block = 0;
        for (size, _) in levels {
            let grid = size.map(|texels| (texels as usize).div_ceil(4));
            starts.push(Start { page, block, grid });
            page += grid[0].div_ceil(EDGE / 4) * grid[1].div_ceil(EDGE / 4);
            block += grid[0] * grid[1];
        }
        let blocks = Vec::from_iter(levels.iter().map(|level| level.1)).concat();
        Self { format, blocks, starts, pages: vec![OnceLock::new(); page] }
    }

    /// The address of the top left texel of `level`. Its pages follow row by row, and so do the
    /// texels of each page.
    #[inline]
    pub fn start_of(&self, level: usize) -> u32 {
        (self.starts[level].page * EDGE * EDGE) as u32
    }

    /// The texel at `address`, with red in its lowest byte; or some texel, if that is past the end.
    #[inline(always)]
    pub fn texel(&self, address: u32) -> u32 {
        let page = (address as usize / (EDGE * EDGE)).min(self.pages.len() - 1);
        self.pages[page].get_or_init(|| self.decode(page))[address as usize % (EDGE * EDGE)]
    }

    /// Every texel of `level`, row by row. Nothing that it decodes is kept.
    pub(crate) fn rows(&self, level: usize, [width, height]: [u32; 2]) -> Vec<u32> {
        let (width, mut texels) = (width as usize, vec![0; (width * height) as usize]);
        for (number, top) in texels.chunks_mut(width * EDGE).enumerate() {
            for (column, left) in (0..width).step_by(EDGE).enumerate() {
                let page =
                    self.decode(self.starts[level].page + number * width.div_ceil(EDGE) + column);
                for (row, part) in top.chunks_mut(width).zip(page.chunks(EDGE)) {
                    row[left..].iter_mut().zip(part).for_each(|(texel, &word)| *texel = word);
                }
            }
        }
        texels
    }

    #[cold]
    fn decode(&self, page: usize) -> Box<Page> {
        let start = self.starts[self.starts.partition_point(|start| start.page <= page) - 1];
        let [columns, rows] = start.grid;
        let size = self.format.block_size();
        let pages_across = columns.div_ceil(EDGE / 4);
        let [left, top] = [(page - start.page) % pages_across, (page - start.page) / pages_across]
            .map(|at| at * EDGE / 4);
        let mut texels = Box::new([0; EDGE * EDGE]);
        for (row, strip) in (top..rows).zip(texels.chunks_exact_mut(4 * EDGE)) {
            for (column, x) in (left..columns).zip((0..EDGE).step_by(4)) {
                let block = &self.blocks[(start.block + row * columns + column) * size..][..size];
                let words = self.format.decode(block).map(u32::from_le_bytes);
                for (line, part) in strip.chunks_exact_mut(EDGE).zip(words.chunks_exact(4)) {
                    line[x..x + 4].copy_from_slice(part);
                }
            }
        }
        texels
    }
}

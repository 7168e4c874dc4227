use crate::{Light, Shape};

/// Cells along each edge of the atlas.
const GRID: u32 = 32;
/// The game's cell, in texels. A smaller region still takes a whole one.
const CELL_SIZE: u32 = 128;
/// Texels round a point light's field of view, for the filter's taps.
const BORDER: u32 = 3;
/// Larger regions get fewer cells, so that all of them together stay within 512 MiB.
const MAX_TEXELS: u32 = 1 << 28;
/// A light has no shadow if its range is more than this many of its diameters away.
const MAX_REMOTENESS: f32 = 15.0;

/// The layout of the shadow atlas: a quad-tree over a grid of cells, which are counted in Morton
/// order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Atlas {
    region_size: Option<u32>,
}

/// A square of the atlas that holds one shadow face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Region {
    /// The top left texel. Each coordinate is a multiple of `size`.
    pub corner: [u32; 2],
    /// The edge in texels, a power of two.
    pub size: u32,
}

impl Region {
    /// The width and height of the atlas's top left part that `regions` take, in texels.
    pub fn extent(regions: &[Self]) -> [u32; 2] {
        [0, 1].map(|axis| regions.iter().map(|it| it.corner[axis] + it.size).max().unwrap_or(0))
    }

    /// The texels on each side of the region that lie outside the field of view of `light`.
    pub(crate) fn border(light: &Light) -> u32 {
        if light.shape == Shape::Point { BORDER } else { 0 }
    }
}

impl Atlas {
    /// The game's atlas: 4096 texels, with regions that shrink as their light gets further away.
    pub const GAME: Self = Self { region_size: None };
    /// The largest region, in texels.
    pub const MAX_REGION_SIZE: u32 = 2048;
    /// The most lights that have a shadow in one frame.
    pub const MAX_LIGHTS: usize = 48;
    /// How many cells the atlas has.
    pub const CELLS: usize = (GRID * GRID) as usize;

    /// An atlas that grows to hold regions that all have an edge of `texels`, or `None` if that is
    /// not a power of two from 64 to 2,048.
    pub fn with_region_size(texels: u32) -> Option<Self> {
        (texels.is_power_of_two() && (64..=Self::MAX_REGION_SIZE).contains(&texels))
            .then_some(Self { region_size: Some(texels) })
    }

    /// Every region's edge in texels, or `None` if that depends on the light's distance.
    pub fn region_size(self) -> Option<u32> {
        self.region_size
    }

    /// The edge in texels of each region of `light` at a view `depth` in metres, or `None` if it
    /// is too far away to have a shadow.
    pub fn region_size_for(self, light: &Light, depth: f32) -> Option<u32> {
        let remoteness = (depth - light.radius).max(0.1) / (2.0 * light.radius);
        let (largest, halved_at) = match light.shape {
            Shape::Point => (256, [0.1, 0.4, 2.0]),
            _ => (512, [0.08, 0.3, 2.0]),
        };
        let halvings = halved_at.iter().filter(|&&limit| remoteness >= limit).count();
        (remoteness <= MAX_REMOTENESS).then(|| self.region_size.unwrap_or(largest >> halvings))
    }

    /// A cell's edge, in texels.
    #[inline]
    pub fn cell_size(self) -> u32 {
        self.region_size.unwrap_or(0).max(CELL_SIZE)
    }

    /// The atlas's edge, in texels.
    #[inline]
    pub fn size(self) -> u32 {
        GRID * self.cell_size()
    }

    /// The number of the cell that holds `texel`, which is inside the atlas.
    #[inline(always)]
    pub fn cell_at(self, texel: [u32; 2]) -> usize {
        let spread = |texel: u32| {
            let cell = texel >> self.cell_size().trailing_zeros();
            let cell = (cell | cell << 4) & 0x0F0F;
            let cell = (cell | cell << 2) & 0x3333;
            (cell | cell << 1) & 0x5555
        };
        (spread(texel[0]) | spread(texel[1]) << 1) as usize
    }

    /// The numbers of the cells that `region` takes.
    pub fn cells_of(self, region: Region) -> std::ops::RangeInclusive<usize> {
        self.cell_at(region.corner)..=self.cell_at(region.corner.map(|at| at + region.size - 1))
    }

    /// The `ViewportScaleOffset` of a `region` of `light`: from -1..1 across its field of view,
    /// +Y up, to the atlas's 0..1.
    pub(crate) fn scale_and_offset(self, region: Region, light: &Light) -> [f32; 4] {
        let (half, size) = (region.size / 2, self.size() as f32);
        let scale = (half - Region::border(light)) as f32 / size;
        let [x, y] = region.corner.map(|corner| (corner + half) as f32 / size);
        [scale, -scale, x, y]
    }
}

/// Hands out one frame's regions, each in the first free square of its size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allocator {
    atlas: Atlas,
    /// The next free cell for squares of 1, 4 and 16 cells. No region takes more.
    next: [u32; 3],
}

impl Allocator {
    pub fn new(atlas: Atlas) -> Self {
        Self { atlas, next: [0; 3] }
    }

    /// A region with an edge of `size` texels, or `None` if there is no room.
    pub fn take(&mut self, size: u32) -> Option<Region> {
        let cell_size = self.atlas.cell_size();
        let cell = self.take_cells(size.div_ceil(cell_size).ilog2() as usize)?;
        let even_bits =
            |bits: u32| (0..GRID.ilog2()).map(|bit| (bits >> bit) & (1 << bit)).sum::<u32>();
        Some(Region { corner: [cell, cell >> 1].map(|bits| even_bits(bits) * cell_size), size })
    }

    /// The first of 4^`level` free cells.
    fn take_cells(&mut self, level: usize) -> Option<u32> {
        let count = 1 << (2 * level);
        if level + 1 == self.next.len() {
            if self.next[level] == (GRID * GRID).min(MAX_TEXELS / self.atlas.cell_size().pow(2)) {
                return None;
            }
        } else if self.next[level].is_multiple_of(4 * count) {
            // The square that this level was dividing is used up.
            self.next[level] = self.take_cells(level + 1)?;
        }
        self.next[level] += count;
        Some(self.next[level] - count)
    }
}

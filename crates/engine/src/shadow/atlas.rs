/// Cells along each edge of the atlas.
const GRID: u32 = 32;
/// Texels round a region's field of view, for the filter's taps.
const BORDER: u32 = 3;
/// Larger regions get fewer cells, so that all of them together stay within 512 MiB.
const MAX_TEXELS: u32 = 1 << 28;

/// The layout of the shadow atlas: square regions in the corners of a grid's cells, which are
/// handed out in Morton order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Atlas {
    region_size: u32,
}

impl Atlas {
    /// The game's atlas: 4096 texels, with 64-texel regions on a 128-texel grid.
    pub const GAME: Self = Self { region_size: 64 };
    /// The largest region, in texels.
    pub const MAX_REGION_SIZE: u32 = 2048;

    /// An atlas that grows to hold regions with an edge of `texels`, or `None` if that is not a
    /// power of two from 64 to 2,048.
    pub fn with_region_size(texels: u32) -> Option<Self> {
        let sizes = Self::GAME.region_size..=Self::MAX_REGION_SIZE;
        (texels.is_power_of_two() && sizes.contains(&texels))
            .then_some(Self { region_size: texels })
    }

    /// A region's edge, in texels.
    #[inline]
    pub fn region_size(self) -> u32 {
        self.region_size
    }

    /// A cell's edge, in texels.
    #[inline]
    pub fn cell_size(self) -> u32 {
        self.region_size.max(128)
    }

    /// The atlas's edge, in texels.
    #[inline]
    pub fn size(self) -> u32 {
        GRID * self.cell_size()
    }

    /// How many regions the atlas has room for.
    pub fn capacity(self) -> usize {
        (GRID * GRID).min(MAX_TEXELS / self.region_size.pow(2)) as usize
    }

    /// The top left texel of region `index`.
    pub fn corner(self, index: usize) -> [u32; 2] {
        let even_bits =
            |bits: u32| (0..GRID.ilog2()).map(|bit| (bits >> bit) & (1 << bit)).sum::<u32>();
        [index as u32, index as u32 >> 1].map(|bits| even_bits(bits) * self.cell_size())
    }

    /// The width and height of the top left part that the first `count` regions take, in texels.
    pub fn extent(self, count: usize) -> [u32; 2] {
        let far_corners =
            (0..count).map(|index| self.corner(index).map(|texel| texel + self.region_size));
        far_corners.fold([0; 2], |extent, [x, y]| [extent[0].max(x), extent[1].max(y)])
    }

    /// The region whose cell holds `texel`, which is inside the atlas.
    #[inline(always)]
    pub fn region_at(self, texel: [u32; 2]) -> usize {
        let spread = |texel: u32| {
            let cell = texel >> self.cell_size().trailing_zeros();
            let cell = (cell | cell << 4) & 0x0F0F;
            let cell = (cell | cell << 2) & 0x3333;
            (cell | cell << 1) & 0x5555
        };
        (spread(texel[0]) | spread(texel[1]) << 1) as usize
    }

    /// The share of a region's edge that its light's own field of view takes: 58 of 64.
    pub(crate) fn inner_share(self) -> f32 {
        (self.region_size - 2 * BORDER) as f32 / self.region_size as f32
    }

    /// Region `index`'s `ViewportScaleOffset`: from -1..1 across that field, +Y up, to the atlas's
    /// 0..1.
    pub(crate) fn scale_and_offset(self, index: usize) -> [f32; 4] {
        let (half, size) = (self.region_size / 2, self.size() as f32);
        let scale = (half - BORDER) as f32 / size;
        let [x, y] = self.corner(index).map(|corner| (corner + half) as f32 / size);
        [scale, -scale, x, y]
    }
}

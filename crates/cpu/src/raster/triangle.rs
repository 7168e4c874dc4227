use super::{SUBPIXEL_BITS, SUBPIXELS};

/// Past this, an edge's sign is the same all over a tile.
const FAR_FROM_EDGE: i64 = 1 << 30;
const LOW_BITS: i32 = (1 << SUBPIXEL_BITS) - 1;

/// A triangle on the screen, turned so that its edge functions are positive inside.
#[derive(Debug, Clone, Copy)]
pub struct Triangle {
    /// Subpixels from the origin of the top left pixel, which is its sample if it has only one.
    pub(super) x: [i32; 3],
    pub(super) y: [i32; 3],
    /// Reversed depth.
    pub(super) depth: [f32; 3],
    pub instance: u32,
    /// Its index in the instance's mesh. The pieces of a clipped triangle share one.
    pub index: u32,
}

impl Triangle {
    /// Grows with the mean of its corners' reversed depths.
    pub fn middle_depth(&self) -> f32 {
        self.depth.iter().sum()
    }

    /// The greatest of its corners' reversed depths.
    #[inline(always)]
    pub fn nearest_depth(&self) -> f32 {
        self.depth[0].max(self.depth[1]).max(self.depth[2])
    }

    /// As the sample sees it that lies these subpixels from each pixel's origin.
    #[inline(always)]
    pub fn shifted(&self, [x, y]: [i32; 2]) -> Self {
        Self { x: self.x.map(|at| at - x), y: self.y.map(|at| at - y), ..*self }
    }

    /// In square subpixels; positive when clockwise on the screen.
    #[inline(always)]
    pub(super) fn doubled_area(&self) -> i64 {
        let (x, y) = (self.x.map(i64::from), self.y.map(i64::from));
        (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])
    }

    /// The first and last column, then row, whose samples its box holds, from `low` to `high`.
    /// Samples lie up to `spread` subpixels from their pixel's origin.
    #[inline(always)]
    pub(super) fn pixel_bounds(
        &self,
        [low, high]: [[i32; 2]; 2],
        spread: [i32; 2],
    ) -> [[i32; 2]; 2] {
        let along = |[a, b, c]: [i32; 3], axis: usize| {
            let first =
                (a.min(b).min(c) - spread[axis] + (1 << SUBPIXEL_BITS) - 1) >> SUBPIXEL_BITS;
            [first.max(low[axis]), (a.max(b).max(c) >> SUBPIXEL_BITS).min(high[axis])]
        };
        [along(self.x, 0), along(self.y, 1)]
    }

    /// Reversed depth: its steps for a pixel rightwards and downwards, and its value at `pixel`.
    #[inline(always)]
    pub(super) fn depth_plane(&self, pixel: [i32; 2]) -> [f32; 3] {
        // In 64 bits: a floor that runs from the near plane to the horizon needs them.
        let Self { x, y, depth, .. } = self;
        let rise = [1, 2].map(|corner| f64::from(depth[corner]) - f64::from(depth[0]));
        let per_area = 1.0 / self.doubled_area() as f64;
        let x_slope =
            (rise[0] * f64::from(y[2] - y[0]) + rise[1] * f64::from(y[0] - y[1])) * per_area;
        let y_slope =
            (rise[0] * f64::from(x[0] - x[2]) + rise[1] * f64::from(x[1] - x[0])) * per_area;
        let at_pixel = f64::from(depth[0])
            + x_slope * f64::from((pixel[0] << SUBPIXEL_BITS) - x[0])
            + y_slope * f64::from((pixel[1] << SUBPIXEL_BITS) - y[0]);
        [x_slope as f32 * SUBPIXELS, y_slope as f32 * SUBPIXELS, at_pixel as f32]
    }

    /// Each edge's function: its steps for a pixel rightwards and downwards, and its value at
    /// `pixel`. A sample is covered where none is negative.
    #[inline(always)]
    pub(super) fn edges(&self, pixel: [i32; 2]) -> [Edge; 3] {
        let edge = |from: usize, to: usize| {
            let (x_step, y_step) = (self.y[from] - self.y[to], self.x[to] - self.x[from]);
            let owns_its_samples = (x_step > 0) | ((x_step == 0) & (y_step > 0));
            let fine = i64::from(x_step) * i64::from((pixel[0] << SUBPIXEL_BITS) - self.x[from])
                + i64::from(y_step) * i64::from((pixel[1] << SUBPIXEL_BITS) - self.y[from])
                - i64::from(!owns_its_samples);
            // Samples are whole pixels apart, so the low bits can never change the sign.
            Edge { x_step, y_step, value: fine >> SUBPIXEL_BITS, low_bits: fine as i32 & LOW_BITS }
        };
        [edge(0, 1), edge(1, 2), edge(2, 0)]
    }
}

/// A function of the pixel that is not negative on a triangle's side of one edge.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub x_step: i32,
    pub y_step: i32,
    pub value: i64,
    low_bits: i32,
}

impl Edge {
    /// Its steps and a value that gives the right signs within a tile.
    #[inline(always)]
    pub fn narrow(&self) -> [i32; 3] {
        [self.x_step, self.y_step, self.value.clamp(-FAR_FROM_EDGE, FAR_FROM_EDGE) as i32]
    }

    /// What its value gains at a sample that is less than a pixel further, in subpixels.
    #[inline(always)]
    pub fn gain(&self, [x, y]: [i32; 2]) -> i32 {
        // In two parts, so that no product leaves 32 bits.
        let low = (self.x_step & LOW_BITS) * x + (self.y_step & LOW_BITS) * y + self.low_bits;
        (self.x_step >> SUBPIXEL_BITS) * x
            + (self.y_step >> SUBPIXEL_BITS) * y
            + (low >> SUBPIXEL_BITS)
    }
}

use super::SUBPIXEL_BITS;

/// A triangle on the screen, turned so that its edge functions are positive inside.
#[derive(Debug, Clone, Copy)]
pub struct Triangle {
    /// Subpixels from the sample of the top left pixel.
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

    /// In square subpixels; positive when clockwise on the screen.
    #[inline(always)]
    pub(super) fn doubled_area(&self) -> i64 {
        let (x, y) = (self.x.map(i64::from), self.y.map(i64::from));
        (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])
    }

    /// The first and last column, then row, whose samples its box holds, from `low` to `high`.
    #[inline(always)]
    pub(super) fn pixel_bounds(&self, low: [i32; 2], high: [i32; 2]) -> [[i32; 2]; 2] {
        let along = |[a, b, c]: [i32; 3], axis: usize| {
            let first = (a.min(b).min(c) + (1 << SUBPIXEL_BITS) - 1) >> SUBPIXEL_BITS;
            [first.max(low[axis]), (a.max(b).max(c) >> SUBPIXEL_BITS).min(high[axis])]
        };
        [along(self.x, 0), along(self.y, 1)]
    }

    /// Each edge's function: its steps for a pixel rightwards and downwards, and its value at
    /// `pixel`. A sample is covered where none is negative.
    #[inline(always)]
    pub(super) fn edges(&self, pixel: [i32; 2]) -> [(i32, i32, i64); 3] {
        let edge = |from: usize, to: usize| {
            let (x_step, y_step) = (self.y[from] - self.y[to], self.x[to] - self.x[from]);
            let value = i64::from(x_step) * i64::from((pixel[0] << SUBPIXEL_BITS) - self.x[from])
                + i64::from(y_step) * i64::from((pixel[1] << SUBPIXEL_BITS) - self.y[from]);
            let owns_its_samples = (x_step > 0) | ((x_step == 0) & (y_step > 0));
            // Samples are whole pixels apart, so the low bits can never change the sign.
            (x_step, y_step, (value - i64::from(!owns_its_samples)) >> SUBPIXEL_BITS)
        };
        [edge(0, 1), edge(1, 2), edge(2, 0)]
    }
}

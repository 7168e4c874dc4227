//! Which pixels of one tile a triangle covers, and at what depth. Lanes are pixels.

use soulslight_engine::lanes::{Ints, Lanes};

use super::Triangle;
use crate::tile::{BLOCK_EDGE, BLOCK_PIXELS, PIXELS, Place, coordinates, index_of};

/// A triangle made ready for one tile.
pub struct Cover {
    /// The column and row in the tile of the first block that it touches.
    first: [usize; 2],
    /// Blocks across and down.
    blocks: [usize; 2],
    /// Steps rightwards and downwards, and the value at the first block's corner.
    edges: [[i32; 3]; 3],
    /// The same for reversed depth.
    depth: [f32; 3],
}

impl Cover {
    #[inline(always)]
    pub fn new(triangle: &Triangle, place: &Place) -> Self {
        let [low, high] = place.pixels();
        let [[left, right], [top, bottom]] = triangle.pixel_bounds([low, high], [0; 2]);
        let start = [left & -(BLOCK_EDGE as i32), top & -(BLOCK_EDGE as i32)];
        let [a, b, c] = triangle.edges(start);
        Self {
            first: [(start[0] - low[0]) as usize, (start[1] - low[1]) as usize],
            blocks: [right - start[0], bottom - start[1]]
                .map(|span| span as usize / BLOCK_EDGE + 1),
            edges: [a.narrow(), b.narrow(), c.narrow()],
            depth: triangle.depth_plane(start),
        }
    }

    /// With a depth bias: `constant`, and `slope` times its greatest change over one pixel.
    #[inline(always)]
    pub fn pushed_back(mut self, constant: f32, slope: f32) -> Self {
        self.depth[2] -= constant + slope * self.depth[0].abs().max(self.depth[1].abs());
        self
    }

    /// Calls `visit` for each vector near the triangle, with where it starts in the tile, its lanes
    /// that are covered and their reversed depths. Lanes just off the screen may be among them.
    #[inline(always)]
    pub fn for_each<F: Lanes>(&self, zero: F, mut visit: impl FnMut(usize, F::Mask, F)) {
        let edge = BLOCK_EDGE as i32;
        for part in (0..BLOCK_PIXELS).step_by(F::WIDTH) {
            let [lane_x, mut y] = coordinates(zero, part);
            let mut row_start = [zero.splat_int(0); 3];
            for (value, &[x_step, y_step, start]) in row_start.iter_mut().zip(&self.edges) {
                *value = lane_x.truncate() * value.splat(x_step)
                    + y.truncate() * value.splat(y_step)
                    + value.splat(start);
            }
            for down in 0..self.blocks[1] {
                let first = index_of(self.first[0], self.first[1] + down * BLOCK_EDGE) + part;
                let row_depth = y * self.depth[1] + self.depth[2];
                let mut values = row_start;
                let mut x = lane_x;
                for across in 0..self.blocks[0] {
                    let covered = zero.splat_int(-1).less(values[0] | values[1] | values[2]);
                    // The mask shows the compiler that no slice of a plane is out of bounds.
                    let at = (first + across * BLOCK_PIXELS) & (PIXELS - F::WIDTH);
                    visit(at, covered, x * self.depth[0] + row_depth);
                    for (value, steps) in values.iter_mut().zip(&self.edges) {
                        *value = *value + value.splat(steps[0] * edge);
                    }
                    x = x + edge as f32;
                }
                for (value, steps) in row_start.iter_mut().zip(&self.edges) {
                    *value = *value + value.splat(steps[1] * edge);
                }
                y = y + edge as f32;
            }
        }
    }
}

//! Which pixels of one tile a triangle covers at each of several samples. Lanes are pixels.
//!
//! A small triangle costs far more to set up than to test, so the samples share the setting up.

use soulslight_engine::lanes::{Ints, Lanes, set_bits};

use super::{SUBPIXELS, Triangle, Viewport};
use crate::tile::{BLOCK_EDGE, BLOCK_PIXELS, BLOCKS_ACROSS, PIXELS, Place, coordinates};

const _: () = assert!(BLOCKS_ACROSS * BLOCKS_ACROSS == u64::BITS as usize);

/// A triangle made ready for `N` samples of one tile.
pub struct MultisampleCoverage<const N: usize> {
    /// Each edge's steps rightwards and downwards.
    steps: [[i32; 2]; 3],
    /// Its value at the tile's corner, for each sample.
    values: [[i32; N]; 3],
    /// Reversed depth's steps rightwards and downwards.
    slopes: [f32; 2],
    /// Its value at the corner, for each sample.
    depths: [f32; N],
}

impl<const N: usize> MultisampleCoverage<N> {
    /// A bit for each block of the tile that the triangle's box touches.
    #[inline(always)]
    pub fn blocks(triangle: &Triangle, viewport: &Viewport, place: &Place) -> u64 {
        let [x, y] = triangle.pixel_bounds(place.pixels(), viewport.spread);
        let block = |pixel: i32| pixel as usize / BLOCK_EDGE % BLOCKS_ACROSS;
        let (left, right, top, bottom) = (block(x[0]), block(x[1]), block(y[0]), block(y[1]));
        let from_to = |first: usize, last: usize| u64::MAX << first & u64::MAX >> (63 - last);
        (from_to(left, right) * (u64::MAX / 0xFF))
            & from_to(top * BLOCKS_ACROSS, bottom * BLOCKS_ACROSS + 7)
    }

    #[inline(always)]
    pub fn new(triangle: &Triangle, viewport: &Viewport, place: &Place) -> Self {
        let corner = place.pixels()[0];
        let [x_slope, y_slope, depth] = triangle.depth_plane(corner);
        let mut covers = Self {
            steps: [[0; 2]; 3],
            values: [[0; N]; 3],
            slopes: [x_slope, y_slope],
            depths: [depth; N],
        };
        for (at, edge) in triangle.edges(corner).iter().enumerate() {
            let [x_step, y_step, value] = edge.narrow();
            covers.steps[at] = [x_step, y_step];
            for (at_sample, &shift) in covers.values[at].iter_mut().zip(&viewport.shifts) {
                *at_sample = value + if N == 1 { 0 } else { edge.gain(shift) };
            }
        }
        for (depth, [x, y]) in covers.depths.iter_mut().zip(viewport.shifts) {
            *depth += (x_slope * x as f32 + y_slope * y as f32) * (1.0 / SUBPIXELS);
        }
        covers
    }

    /// Calls `visit` for each sample of each vector of `blocks`, with the sample's number, where
    /// the vector starts in the tile, its lanes that are covered and their reversed depths.
    #[inline(always)]
    pub fn for_each<F: Lanes>(
        &self,
        zero: F,
        blocks: u64,
        mut visit: impl FnMut(usize, usize, F::Mask, F),
    ) {
        for block in set_bits(blocks) {
            for part in (0..BLOCK_PIXELS).step_by(F::WIDTH) {
                let at = (block * BLOCK_PIXELS + part) & (PIXELS - F::WIDTH);
                let [x, y] = coordinates(zero, at);
                let rise = x * self.slopes[0] + y * self.slopes[1];
                let (x, y) = (x.truncate(), y.truncate());
                let mut steps = [x; 3];
                for (step, &[x_step, y_step]) in steps.iter_mut().zip(&self.steps) {
                    *step = x * x.splat(x_step) + y * y.splat(y_step);
                }
                for sample in 0..N {
                    let [a, b, c] = &self.values;
                    let signs = (steps[0] + x.splat(a[sample]))
                        | (steps[1] + x.splat(b[sample]))
                        | (steps[2] + x.splat(c[sample]));
                    visit(sample, at, x.splat(-1).less(signs), rise + self.depths[sample]);
                }
            }
        }
    }
}

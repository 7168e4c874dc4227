//! A hierarchical depth (Hi-Z) buffer, to tell what is wholly hidden in a perspective view.

use glam::{Affine3A, Vec2, Vec3Swizzles};
use soulslight_engine::lanes::{Ints, Lanes};
use soulslight_scene::Bounds;

use super::{SUBPIXELS, Viewport};
use crate::tile::BLOCK_EDGE;

/// A thing must be this many times as far as what hides it, since depths are rounded.
const MARGIN: f32 = 1.001;
/// The widest window is 2 to one less than this many blocks.
const LEVELS: usize = 4;

/// The least reversed depth in each square window of 1, 2, 4 or 8 blocks of pixels.
#[derive(Debug, Default)]
pub struct HiZBuffer {
    columns: usize,
    /// For each size of window, rows of them by their top left blocks. Empty if nothing is hidden.
    windows: Vec<f32>,
}

impl HiZBuffer {
    /// Starts again from the rows of `columns` blocks that `fill` appends.
    pub fn set(&mut self, columns: usize, fill: impl FnOnce(&mut Vec<f32>)) {
        self.columns = columns;
        self.windows.clear();
        fill(&mut self.windows);
        let blocks = self.windows.len();
        for half in (0..LEVELS - 1).map(|level| 1 << level) {
            let start = self.windows.len();
            self.windows.extend_from_within(start - blocks..);
            let (halves, wholes) = self.windows[start - blocks..].split_at_mut(blocks);
            for (row, wholes) in wholes.chunks_mut(columns).enumerate() {
                for [right, down] in [[half, 0], [0, half], [half, half]] {
                    let others =
                        halves.chunks(columns).nth(row + down).and_then(|it| it.get(right..));
                    for (least, &other) in wholes.iter_mut().zip(others.unwrap_or_default()) {
                        *least = if other < *least { other } else { *least };
                    }
                }
            }
        }
    }

    /// True only if no part of the box can show. `view_from_model` takes its frame to view space.
    #[inline(always)]
    pub fn is_occluded(
        &self,
        viewport: &Viewport,
        view_from_model: &Affine3A,
        bounds: &Bounds,
    ) -> bool {
        if self.windows.is_empty() {
            return false;
        }
        let Bounds { min, max } = bounds.transformed(view_from_model);
        if !(min.z > viewport.view.near && (max - min).is_finite()) {
            return false;
        }
        let ends =
            [(min.xy() / min.z).min(min.xy() / max.z), (max.xy() / min.z).max(max.xy() / max.z)]
                .map(|slopes| (slopes * viewport.scale + viewport.middle) / SUBPIXELS);
        let last = Vec2::from(viewport.view.size.map(|pixels| pixels as f32 - 1.0));
        let [first, last] = [ends[0].min(ends[1]), ends[0].max(ends[1]) + 1.0].map(|pixel| {
            pixel.clamp(Vec2::ZERO, last).to_array().map(|at| at as usize / BLOCK_EDGE)
        });

        // The widest windows that fit in it, of which the last in each row and column overlap.
        let span = (last[0] - first[0]).min(last[1] - first[1]) + 1;
        let level = (span.ilog2() as usize).min(LEVELS - 1);
        let windows = &self.windows[level * (self.windows.len() / LEVELS)..];
        let starts = |axis: usize| {
            let steps = 0..((last[axis] - first[axis]) >> level) + 1;
            steps
                .map(move |step| (first[axis] + (step << level)).min(last[axis] + 1 - (1 << level)))
        };
        let [a, b] = viewport.view.depth_terms();
        let nearest = MARGIN * a / min.z - b;
        starts(1).all(|row| starts(0).all(|column| windows[row * self.columns + column] > nearest))
    }

    /// The lanes whose triangles cannot show, from their least and greatest subpixels along each
    /// axis and their `nearest` reversed depths. A wide one is never among them.
    #[inline(always)]
    pub fn occluded_triangles<F: Lanes>(&self, [x, y]: [[F; 2]; 2], nearest: F) -> F::Mask {
        if self.windows.is_empty() {
            return nearest.mask_from_bits(0);
        }
        let mut blocks = [x[0], x[1], y[0], y[1]];
        for at in &mut blocks {
            *at = (at.max_scalar(0.0) * (1.0 / (SUBPIXELS * BLOCK_EDGE as f32))).floor();
        }
        let [left, right, top, bottom] = blocks;
        let span = (right - left).max(bottom - top);
        // The bits in `span`, from its exponent.
        let level = ((span + span).max_scalar(1.0).bits() >> 23) - span.splat_int(127);
        let at = level * level.splat((self.windows.len() / LEVELS) as i32)
            + top.truncate() * level.splat(self.columns as i32)
            + left.truncate();
        let least = F::with_bits(at.gather(bytemuck::cast_slice(&self.windows)));
        level.less(level.splat(LEVELS as i32)) & (nearest * MARGIN).less(least)
    }
}

//! How far one can see in each part of the screen, to tell which boxes are wholly hidden.

use glam::{Affine3A, Vec2, Vec3Swizzles};
use soulslight_scene::Bounds;

use super::{Projection, SUBPIXELS};
use crate::tile::BLOCK_EDGE;

/// A box must be this many times as far as what hides it, since depths are rounded.
const MARGIN: f32 = 1.001;

/// The least reversed depth of each block of pixels, then of each two by two of those, and so on.
#[derive(Debug, Default)]
pub struct Horizon {
    /// Each level's columns, and its rows of depths.
    levels: Vec<(usize, Vec<f32>)>,
}

impl Horizon {
    /// From rows of `columns` blocks.
    pub fn new(columns: usize, blocks: Vec<f32>) -> Self {
        let halved = |(columns, depths): &(usize, Vec<f32>)| {
            let least = |rows: &[f32]| {
                let (upper, lower) = (&rows[..*columns], &rows[rows.len() - columns..]);
                let pairs = upper.chunks(2).zip(lower.chunks(2));
                Vec::from_iter(
                    pairs.map(|(a, b)| a.iter().chain(b).fold(f32::MAX, |x, &y| x.min(y))),
                )
            };
            (depths.len() > 1).then(|| {
                (columns.div_ceil(2), depths.chunks(2 * columns).flat_map(least).collect())
            })
        };
        Self { levels: std::iter::successors(Some((columns, blocks)), halved).collect() }
    }

    /// True only if no part of the box can show. `placing` takes its frame to view space.
    #[inline(always)]
    pub fn hides(&self, projection: &Projection, placing: &Affine3A, bounds: &Bounds) -> bool {
        if self.levels.is_empty() {
            return false;
        }
        let Bounds { min, max } = bounds.transformed(placing);
        if !(min.z > projection.view.near && (max - min).is_finite()) {
            return false;
        }
        let ends =
            [(min.xy() / min.z).min(min.xy() / max.z), (max.xy() / min.z).max(max.xy() / max.z)]
                .map(|slopes| (slopes * projection.scale + projection.middle) / SUBPIXELS);
        let last = Vec2::from(projection.view.size.map(|pixels| pixels as f32 - 1.0));
        let [first, last] = [ends[0].min(ends[1]), ends[0].max(ends[1]) + 1.0].map(|pixel| {
            pixel.clamp(Vec2::ZERO, last).to_array().map(|at| at as usize / BLOCK_EDGE)
        });

        // The level at which it spans no more than five cells each way.
        let span = (last[0] - first[0]).max(last[1] - first[1]);
        let level = (usize::BITS - (span / 4).leading_zeros()) as usize;
        let (columns, depths) = &self.levels[level];
        let [a, b] = projection.view.depth_terms();
        let nearest = MARGIN * a / min.z - b;
        (first[1] >> level..=last[1] >> level).all(|row| {
            let cells = &depths[row * columns..][first[0] >> level..=last[0] >> level];
            cells.iter().all(|&depth| depth > nearest)
        })
    }
}

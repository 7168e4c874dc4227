//! Triangles to pixels: cull and project clusters, bin what is left by tile, then cover each tile.
//!
//! Vertices snap to 1/256 pixel and edges are integers with Direct3D's top-left rule, so triangles
//! that share an edge leave no gap and cover no pixel twice, on every processor alike.

mod bins;
mod chunk;
mod clip;
mod cover;
mod hi_z;
mod multisample;
mod project;
mod triangle;

pub use bins::Bins;
pub use cover::Cover;
use glam::Vec2;
pub use hi_z::HiZBuffer;
pub use multisample::MultisampleCoverage;
use soulslight_engine::{View, lanes::Lanes};
use soulslight_scene::MAX_FRAME_EDGE;
pub use triangle::Triangle;

const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;
/// Vertices further than this from the screen's middle are clipped, in pixels. It keeps an edge's
/// steps under 2^23, and so its values within a tile inside an `i32`.
const GUARD_BAND: f32 = 16000.0;
const _: () = assert!(GUARD_BAND > MAX_FRAME_EDGE as f32 / 2.0);

/// The most samples of a pixel that share one projection.
pub const MAX_SAMPLES: usize = 4;

/// From view space to the screen.
#[derive(Debug, Clone, Copy)]
pub struct Viewport {
    pub view: View,
    /// Subpixels for each unit of x / w and y / w.
    scale: Vec2,
    /// Where the view's axis meets the screen, in whole subpixels.
    middle: Vec2,
    /// The subpixels from each pixel's origin to its samples. The last may be repeated.
    pub shifts: [[i32; 2]; MAX_SAMPLES],
    /// The greatest of those along each axis: none, if there is one sample.
    spread: [i32; 2],
    /// The greatest x / w and y / w that need no clipping.
    guard_extent: Vec2,
    /// Whether back faces are drawn whatever their material says.
    both_sides: bool,
}

impl Viewport {
    /// `offset` is the sample's place in each pixel.
    pub fn new(view: &View, offset: Vec2) -> Self {
        Self::with_samples(view, &[offset])
    }

    /// For one to [`MAX_SAMPLES`] places in each pixel at once. A triangle that is
    /// [shifted](Triangle::shifted) to one of them is just what projecting for that alone gives.
    pub fn with_samples(view: &View, offsets: &[Vec2]) -> Self {
        let snapped: [Vec2; MAX_SAMPLES] =
            std::array::from_fn(|at| (offsets[at.min(offsets.len() - 1)] * SUBPIXELS).round());
        let origin = snapped.into_iter().fold(Vec2::INFINITY, Vec2::min);
        let shifts = snapped.map(|offset| (offset - origin).to_array().map(|shift| shift as i32));

        let half_size = Vec2::from(view.size.map(|pixels| pixels as f32 / 2.0));
        Self {
            view: *view,
            scale: SUBPIXELS / view.pixel_step(),
            middle: half_size * SUBPIXELS - origin,
            shifts,
            spread: [0, 1].map(|axis| shifts.iter().fold(0, |most, shift| shift[axis].max(most))),
            guard_extent: view.pixel_step().abs() * GUARD_BAND,
            both_sides: false,
        }
    }

    pub fn with_both_sides(self) -> Self {
        Self { both_sides: true, ..self }
    }

    /// Snapped x and y, and reversed depth. No fused steps: a vertex must land on the same
    /// subpixel whether a vector or the clipper projects it.
    #[inline(always)]
    fn project<F: Lanes>(&self, [x, y, z]: [F; 3]) -> [F; 3] {
        let (inverse_w, depth) = self.view.project_depth(z);
        [
            (x * inverse_w * self.scale.x + 0.5).floor() + self.middle.x,
            (y * inverse_w * self.scale.y + 0.5).floor() + self.middle.y,
            depth,
        ]
    }
}

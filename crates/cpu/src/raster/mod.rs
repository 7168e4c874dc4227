//! Triangles to pixels: cull and project clusters, bin what is left by tile, then cover each tile.
//!
//! Vertices snap to 1/256 pixel and edges are integers with Direct3D's top-left rule, so triangles
//! that share an edge leave no gap and cover no pixel twice, on every processor alike.

mod batch;
mod bins;
mod clip;
mod cover;
mod horizon;
mod project;
mod triangle;

pub use bins::Bins;
pub use cover::Cover;
use glam::Vec2;
pub use horizon::Horizon;
use soulslight_engine::{View, lanes::Lanes};
use soulslight_scene::MAX_FRAME_EDGE;
pub use triangle::Triangle;

const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;
/// Vertices further than this from the screen's middle are clipped, in pixels. It keeps an edge's
/// steps under 2^23, and so its values within a tile inside an `i32`.
const GUARD_BAND: f32 = 16000.0;
const _: () = assert!(GUARD_BAND > MAX_FRAME_EDGE as f32 / 2.0);

/// From view space to the screen.
#[derive(Debug, Clone, Copy)]
pub struct Projection {
    pub view: View,
    /// Subpixels for each unit of x / z and y / z.
    scale: Vec2,
    /// Where the view's axis meets the screen, in subpixels.
    middle: Vec2,
    /// The greatest x / z and y / z that need no clipping.
    guard_slopes: Vec2,
    /// Whether back faces are drawn whatever their material says.
    both_sides: bool,
}

impl Projection {
    /// `offset` is the sample's place in each pixel.
    pub fn new(view: &View, offset: Vec2) -> Self {
        assert!(view.size.iter().all(|edge| (1..=MAX_FRAME_EDGE).contains(edge)));
        let half_size = Vec2::from(view.size.map(|pixels| pixels as f32 / 2.0));
        Self {
            view: *view,
            scale: SUBPIXELS / view.slope_per_pixel(),
            middle: (half_size - offset) * SUBPIXELS,
            guard_slopes: view.slope_per_pixel().abs() * GUARD_BAND,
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
        let inverse_z = z.inverse();
        let [a, b] = self.view.depth_terms();
        [
            (x * inverse_z * self.scale.x + (self.middle.x + 0.5)).floor(),
            (y * inverse_z * self.scale.y + (self.middle.y + 0.5)).floor(),
            inverse_z * a - b,
        ]
    }
}

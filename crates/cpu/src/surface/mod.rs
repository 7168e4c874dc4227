//! From the triangle at a pixel to what the surface is there.

mod context;
mod facet;
mod material;

mod texture;

pub use context::Context;
pub use facet::{Attributes, Facet, Placed};
use soulslight_engine::{
    lanes::{Lanes, Vector},
    shading::SurfacePoint,
};

/// A surface at one pixel, or at one in each lane.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Surface<F = f32> {
    /// The normal in view space, of length 1.
    pub normal: Vector<F>,
    /// The linear base colour, from 0 to 1.
    pub albedo: Vector<F>,
    /// Gloss, from 0 (matte) to 1 (polished).
    pub gloss: F,
    /// How metallic the surface is, from 0 to 1.
    pub metal: F,
    /// The translucency τ, from 0 to 10.
    pub translucency: F,
    /// The linear colour of emitted light, in scene units.
    pub emission: Vector<F>,
}

impl<F: Lanes> Surface<F> {
    /// What shading reads of this surface at a view-space `position`.
    #[inline(always)]
    pub(crate) fn at(&self, position: Vector<F>) -> SurfacePoint<F> {
        SurfacePoint::new(position, self.normal, self.gloss, self.translucency)
    }
}

//! From the triangle at a pixel to what the surface is there.

mod context;
mod facet;
mod material;
mod resolve;
mod texture;

pub use context::Context;
pub use resolve::{Resolve, Scratch};
use soulslight_engine::lanes::Vector;

/// A surface at one pixel, or at one in each lane.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Surface<F = f32> {
    /// In view space, of length 1.
    pub normal: Vector<F>,
    /// Linear, from 0 to 1.
    pub albedo: Vector<F>,
    /// From 0 to 1.
    pub gloss: F,
    /// From 0 to 1.
    pub metal: F,
    /// τ, from 0 to 10.
    pub translucency: F,
    /// Linear, in scene units.
    pub emission: Vector<F>,
}

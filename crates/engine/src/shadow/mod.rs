//! Local-light shadows: where each lies in the atlas, the camera that draws it, and how it is read.

mod atlas;
mod face;
mod lookup;

pub use atlas::Atlas;
pub use face::Face;
pub use lookup::{AtlasPoint, ShadowSource, filter, visibility};

/// How a light casts its shadow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shadow {
    /// From 0, which darkens nothing, to 1.
    pub strength: f32,
    /// How far casters are pushed from the light, in steps of the atlas's 16-bit depth.
    pub depth_bias: i8,
}

/// Casters are also pushed away by this many times their depth's greatest change over one texel.
pub const SLOPE_BIAS: f32 = 3.0;
/// The atlas holds reversed depth times this, rounded.
pub const DEPTH_STEPS: f32 = u16::MAX as f32;

//! Local-light shadows: where each lies in the atlas, the camera that draws it, and how it is read.

mod atlas;
mod face;
mod lookup;

pub use crate::light::Shadow;
pub(crate) use atlas::Allocator;
pub use atlas::{Atlas, Region};
pub use face::Face;
pub use lookup::{AtlasPoint, ShadowRecord, filter, visibility};

/// Casters are pushed away by this many times their depth's greatest change over one texel.
pub const SLOPE_BIAS: f32 = 3.0;
/// The atlas holds reversed depth times this, rounded.
pub const DEPTH_STEPS: f32 = u16::MAX as f32;

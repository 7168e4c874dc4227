//! The game's own maps and models as scenes. `docs/maps.md` gives the rules.

mod dummies;
mod effect_library;
mod effects;
mod layout;
mod levels;
mod loader;
mod lod;
mod missing;
mod model;
mod packages;
mod parts;
mod surfaces;
mod textures;
mod texturing;

pub use effects::EffectLight;
pub use layout::{Map, Placement, PlayerStart};
pub(crate) use loader::Loader;
pub(crate) use lod::LodContext;
pub use model::Model;
pub(crate) use parts::Parts;

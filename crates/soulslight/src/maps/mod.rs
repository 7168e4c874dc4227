//! The game's own maps and models as scenes. `docs/maps.md` gives the rules.

mod effects;
mod layout;
mod loader;
mod missing;
mod model;
mod name;
mod surfaces;
mod textures;

pub use effects::EffectLight;
pub use layout::{Map, Placement};
pub use loader::{Loader, Progress, Reach};
pub use missing::Missing;
pub use model::{Model, ModelMaterial};
pub use name::MapName;

//! The game's own maps and models as scenes. `docs/maps.md` gives the rules.

mod dress;
mod effects;
mod layout;
mod levels;
mod loader;
mod missing;
mod model;
mod name;
mod parts;
mod progress;
mod reach;
mod surfaces;
mod survey;
mod textures;

pub use effects::EffectLight;
pub use layout::{Map, Placement};
pub use loader::Loader;
pub use missing::Missing;
pub use model::{Model, ModelMaterial};
pub use name::MapName;
pub use parts::Parts;
pub use progress::Progress;
pub use reach::Reach;

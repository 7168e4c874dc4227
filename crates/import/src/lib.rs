//! Makes worlds to draw: from the games' maps and models, glTF scenes, the demo and the stage.
//!
//! [`Subject::open`] reads the lights of an [`Input`], and [`Subject::load`] makes its world.
//! Everything is in the games' world frame: left-handed, +Y up, metres.

pub mod demo;
pub mod gltf;
mod input;
mod lighting;
pub mod maps;
mod progress;
mod rig;
mod shapes;
mod stage;
mod subject;

pub use input::{BankChoice, Geometry, Input, OpenOptions};
pub use lighting::Lighting;
pub use progress::Progress;
pub use stage::Stage;
pub use subject::{Backdrop, Extent, Subject};

//! glTF 2.0 documents, as the types of `gltf-json`, and banks as their lights.

mod container;
mod document;
mod hierarchy;
mod item;
pub mod lights;
mod repair;

pub use document::Document;
pub use hierarchy::{Hierarchy, compose, mirrored};
pub use item::{Item, List};

/// The scale from glTF's right-handed frame to the games' left-handed one, and back.
pub const MIRROR: glam::Vec3 = glam::Vec3::new(1.0, 1.0, -1.0);

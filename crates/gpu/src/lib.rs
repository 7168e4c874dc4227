//! The renderer on a graphics card, through [`wgpu`].
//!
//! [`Renderer`] draws whole frames, from the same plan as the CPU's. [`Lighting`] is its
//! organize and shading passes alone, for a device and a G-buffer of the caller's own.
//!
//! Nothing is read back from the card unless an image, a list or a timing is asked for.

mod clock;
mod constants;
mod device;
mod draws;
mod error;
mod lighting;
mod materials;
mod meshes;
mod pipelines;
mod readback;
mod renderer;
#[cfg(test)]
mod shader_tests;
mod shaders;
mod shadows;
mod targets;

pub use device::{Adapters, Gpu};
pub use error::{Error, Result};
pub use lighting::{GBufferViews, LightTargets, Lighting, Method};
pub use renderer::Renderer;
pub use wgpu;

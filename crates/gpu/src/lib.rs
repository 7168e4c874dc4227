//! The renderer on a graphics card, through [`wgpu`].
//!
//! [`Renderer`] draws whole frames, in the same three steps as the CPU's. [`Lighting`] is its
//! organize and shading passes alone, for a device and a G-buffer of the caller's own.
//!
//! Nothing is read back from the card unless an image, a list or a timing is asked for.

mod clock;
mod constants;
mod device;
mod draws;
mod lighting;
mod materials;
mod meshes;
mod pipelines;
mod programs;
mod readback;
mod renderer;
mod shadows;
mod targets;

pub use device::{Adapters, Error, Gpu, Result};
pub use lighting::{GBufferViews, LightTargets, Lighting, Method};
pub use renderer::Renderer;
pub use wgpu;

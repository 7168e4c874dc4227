//! What is drawn, a [`World`], and the [`FramePlan`] that each [`RenderBackend`] runs to draw it.
//!
//! Everything is in the games' world frame: left-handed, +Y up, metres.

mod backend;
mod bounds;
mod camera;
mod error;
mod frame;
mod frustum;
mod image;
mod instance;
mod material;
mod mesh;
mod pages;
mod plan;
mod simplify;
mod texture;
mod world;

pub use backend::{BackendKind, RenderBackend, RenderError, Timings};
pub use bounds::Bounds;
pub use camera::Camera;
pub use error::{FrameError, Invalid};
pub use frame::{Frame, MAX_FRAME_EDGE, Sample, Target, check_camera, check_size};
pub use frustum::Frustum;
pub use image::Image;
pub use instance::{Instance, Scene};
pub use material::{Alpha, Channel, Material, MaterialSource, Packing, TextureMap, Wrap};
pub use mesh::{CLUSTER_SIZE, GROUP_SIZE, Mesh, Vertices};
pub use pages::{PAGE_BITS, Pages};
pub use plan::{FramePlan, Stale};
pub use simplify::simplify;
pub use texture::{Encoding, Level, MAX_TEXTURE_SIZE, Texture};
pub use world::World;

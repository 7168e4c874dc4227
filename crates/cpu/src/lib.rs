//! The renderer on the processor: a binned rasterizer, then the game's passes, tile by tile.
//!
//! Work is spread over the current [`rayon`] pool. The result never depends on its size.
//!
//! ```
//! use glam::Vec3;
//! use soulslight_cpu::Renderer;
//! use soulslight_engine::{Light, Profile, View};
//! use soulslight_scene::{Frame, Image, Scene, Target, World};
//!
//! let view = View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [320, 180]);
//! let world = World::new(Scene::default(), vec![Light::point(Vec3::Z, 8.0, Vec3::ONE)]);
//! let mut renderer = Renderer::default();
//! renderer.draw(&world, Frame::new(&Profile::ELDEN_RING, view))?;
//! let mut picture = Image::default();
//! renderer.display(Target::Lit, &mut picture);
//! assert_eq!(picture.size, [320, 180]);
//! # Ok::<(), soulslight_scene::FrameError>(())
//! ```

mod gbuffer;
mod light;
mod occlusion;
mod pick;
mod raster;
mod renderer;
mod shadows;
mod surface;
mod tile;

pub use gbuffer::GBuffer;
pub use light::{Contribution, RecordKind};
pub use renderer::{Renderer, StageTimes};
pub use shadows::ShadowAtlas;
pub use surface::Surface;

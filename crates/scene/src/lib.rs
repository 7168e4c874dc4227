//! What is drawn: meshes, their instances, materials and textures, and the camera.
//!
//! Everything is in the games' world frame: left-handed, +Y up, metres.

mod bounds;
mod camera;
pub mod demo;
mod frame;
mod image;
mod material;
mod mesh;
mod rig;
mod shapes;
mod stage;
mod texture;

use std::sync::Arc;

use glam::Affine3A;

pub use bounds::Bounds;
pub use camera::Camera;
pub use frame::{Frame, MAX_FRAME_EDGE, Sample};
pub use image::Image;
pub use material::{Alpha, Map, Material, Wrap};
pub use mesh::{CLUSTER_SIZE, GROUP_SIZE, Mesh, Vertices};
pub use rig::rig;
pub use stage::Stage;
pub use texture::{Encoding, Level, MAX_TEXTURE_SIZE, Texture};

/// Geometry with its surfaces. Lights are kept apart, since they change far more often.
#[derive(Debug, Clone, Default)]
pub struct Scene {
    /// Where two surfaces lie at the same depth, the later is seen.
    pub instances: Vec<Instance>,
}

/// One placing of a mesh.
#[derive(Debug, Clone)]
pub struct Instance {
    /// Its shape.
    pub mesh: Arc<Mesh>,
    /// Its surface.
    pub material: Arc<Material>,
    /// From the mesh's frame to the world. A mirroring one keeps front faces in front.
    pub transform: Affine3A,
}

impl Scene {
    /// Places `mesh` in the world.
    pub fn add(&mut self, mesh: &Arc<Mesh>, material: &Arc<Material>, transform: Affine3A) {
        self.instances.push(Instance { mesh: mesh.clone(), material: material.clone(), transform });
    }

    /// Triangles over all instances.
    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|instance| instance.mesh.triangles().len()).sum()
    }

    /// A world box round everything.
    pub fn bounds(&self) -> Bounds {
        let placed = |instance: &Instance| instance.mesh.bounds().transformed(&instance.transform);
        self.instances.iter().map(placed).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Why a mesh or a texture cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

//! What is drawn: meshes, their instances, materials and textures, and the camera.
//!
//! Everything is in the games' world frame: left-handed, +Y up, metres.

mod bounds;
mod camera;
pub mod demo;
mod frame;
mod frustum;
mod image;
mod material;
mod mesh;
mod pages;
mod rig;
mod shapes;
mod simplify;
mod stage;
mod texture;

use std::sync::Arc;

use glam::Affine3A;
use soulslight_engine::View;

pub use bounds::Bounds;
pub use camera::Camera;
pub use frame::{Frame, MAX_FRAME_EDGE, Sample, Target};
pub use frustum::Frustum;
pub use image::Image;
pub use material::{Alpha, Map, Material, Packing, Wrap};
pub use mesh::{CLUSTER_SIZE, GROUP_SIZE, Mesh, Vertices};
pub use pages::{PAGE_BITS, Pages};
pub use rig::rig;
pub use simplify::simplify;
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

impl Instance {
    /// A world box round it.
    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.transform)
    }

    /// From its mesh's frame to view space.
    #[inline(always)]
    pub fn placing(&self, view: &View) -> Affine3A {
        view.placing(&self.transform)
    }

    /// Whether its transform turns a left hand into a right.
    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }

    /// False only if it casts no shadow on the shadow face that has this `view`.
    pub fn casts_into(&self, view: &View) -> bool {
        !self.is_blended() && Frustum::new(view, &self.placing(view)).touches(&self.mesh.bounds())
    }

    /// The cutoff of its alpha test, unless it has none or nothing in it can fail that.
    #[inline]
    pub fn cutoff(&self) -> Option<f32> {
        let Material { alpha: Alpha::Test(cutoff), albedo, albedo_map, .. } = &*self.material
        else {
            return None;
        };
        let is_whole = albedo.w >= *cutoff
            && albedo_map.as_ref().is_none_or(|map| map.texture.is_opaque())
            && self.mesh.vertices().colors.is_empty();
        (!is_whole).then_some(*cutoff)
    }

    /// Whether the forward pass draws it, rather than the G-buffer.
    pub fn is_blended(&self) -> bool {
        self.material.alpha == Alpha::Blend
    }
}

/// Instances are equal if they share their mesh and material, and stand alike.
impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh)
            && Arc::ptr_eq(&self.material, &other.material)
            && self.transform == other.transform
    }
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
        self.instances.iter().map(Instance::bounds).collect()
    }

    /// Makes this scene equal to `new`. Returns the instances that went and those that came.
    pub fn update(&mut self, new: &Self) -> Vec<Instance> {
        let (old, new) = (&mut self.instances, &new.instances[..]);
        let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(a, b)| a == b).count();
        let came = &new[same_start..new.len() - same_end];
        let went: Vec<Instance> =
            old.splice(same_start..old.len() - same_end, came.iter().cloned()).collect();
        let differs = |at: &usize| went.get(*at) != came.get(*at);
        let changed = (0..went.len().max(came.len())).filter(differs);
        changed.flat_map(|at| [went.get(at), came.get(at)]).flatten().cloned().collect()
    }
}

/// Why a mesh or a texture cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

//! Meshes placed in the world.

use std::sync::Arc;

use glam::Affine3A;
use soulslight_engine::View;

use crate::{Alpha, Bounds, Frustum, Material, Mesh};

/// Geometry with its surfaces. Lights are kept apart, since they change far more often.
#[derive(Debug, Clone, Default)]
pub struct Scene {
    /// The placed meshes. Where two surfaces lie at the same depth, the later is seen.
    pub instances: Vec<Instance>,
}

/// A mesh with a material, placed in the world.
#[derive(Debug, Clone)]
pub struct Instance {
    /// The instance's shape.
    pub mesh: Arc<Mesh>,
    /// What the instance's surface is made of.
    pub material: Arc<Material>,
    /// From the mesh's frame to the world. A mirroring one keeps front faces in front.
    pub transform: Affine3A,
}

impl Instance {
    /// A box round the instance, in the world.
    pub fn bounds(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.transform)
    }

    /// The transform from the mesh's frame to view space.
    #[inline(always)]
    pub fn view_from_model(&self, view: &View) -> Affine3A {
        view.view_from_model(&self.transform)
    }

    /// Whether the instance's transform turns a left hand into a right.
    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }

    /// False only if the instance casts no shadow on the shadow face that has this `view`.
    pub fn casts_into(&self, view: &View) -> bool {
        !self.is_blended() && self.may_show_in(view)
    }

    /// False only if the instance lies wholly outside `view`.
    pub fn may_show_in(&self, view: &View) -> bool {
        Frustum::new(view, &self.view_from_model(view)).touches(&self.mesh.bounds())
    }

    /// The cutoff of the instance's alpha test, or `None` if it has none or no pixel can fail it.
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

    /// Whether the instance is drawn by the forward pass, rather than into the G-buffer.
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
    pub(crate) fn update(&mut self, new: &Self) -> Vec<Instance> {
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

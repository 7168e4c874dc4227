//! Boxes against the view, in a mesh's own frame.

use glam::{Affine3A, Vec3A};
use soulslight_engine::View;

use crate::Bounds;

/// The view's six planes as one mesh sees them: a normal that points inwards, and an offset.
#[derive(Debug, Clone, Copy)]
pub struct Frustum([(Vec3A, f32); 6]);

impl Frustum {
    /// The planes of `view`, for a mesh that `view_from_model` takes to view space.
    #[inline(always)]
    pub fn new(view: &View, view_from_model: &Affine3A) -> Self {
        let to_mesh = view_from_model.matrix3.transpose();
        Self(view.planes().map(|(normal, offset)| {
            let normal = normal.to_vec3a();
            (to_mesh * normal, normal.dot(view_from_model.translation) + offset)
        }))
    }

    /// False only if the box lies wholly outside one plane.
    #[inline(always)]
    pub fn touches(&self, bounds: &Bounds) -> bool {
        let (center, half_size) = (bounds.center().to_vec3a(), bounds.half_size().to_vec3a());
        (self.0.iter()).all(|(normal, offset)| {
            normal.dot(center) + normal.abs().dot(half_size) + offset >= 0.0
        })
    }
}

//! Boxes against the view, in a mesh's own frame.

use glam::{Affine3A, Vec3, Vec3A};
use soulslight_engine::View;

use crate::Bounds;

/// The view's six planes as one mesh sees them: a normal that points inwards, and an offset.
#[derive(Debug, Clone, Copy)]
pub struct Frustum([(Vec3A, f32); 6]);

impl Frustum {
    /// `placing` takes the mesh's frame to view space.
    #[inline(always)]
    pub fn new(view: &View, placing: &Affine3A) -> Self {
        let [x, y] = view.half_slopes.to_array();
        let planes = [
            (Vec3::new(1.0, 0.0, x), 0.0),
            (Vec3::new(-1.0, 0.0, x), 0.0),
            (Vec3::new(0.0, 1.0, y), 0.0),
            (Vec3::new(0.0, -1.0, y), 0.0),
            (Vec3::Z, -view.near),
            (Vec3::NEG_Z, view.far),
        ];
        let to_mesh = placing.matrix3.transpose();
        Self(planes.map(|(normal, offset)| {
            let normal = normal.to_vec3a();
            (to_mesh * normal, normal.dot(placing.translation) + offset)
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

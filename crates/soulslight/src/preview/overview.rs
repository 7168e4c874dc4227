//! Cameras that show the whole of something.

use glam::Vec3;
use soulslight_engine::View;
use soulslight_scene::{Bounds, Camera, Instance, Scene};

/// Parts that reach further than this from a map's middle are strays or its far scenery, in metres.
/// The open world's largest tile is 1,448 m from corner to corner.
const MAP_REACH: f32 = 1500.0;
/// A larger scene is fitted by its meshes' boxes, which is looser but takes no time.
const MOST_FITTED_TRIANGLES: usize = 1_000_000;

/// A camera whose screen of `size` pixels `scene` fills, from a side that has some of its fronts.
pub(super) fn of_scene(scene: &Scene, size: [u32; 2]) -> Camera {
    let mut camera = Camera::framing(scene.bounds());
    let back = camera.eye - camera.target;
    if !scene.instances.iter().any(|instance| may_face(instance, back)) {
        camera.eye = camera.target - back;
    }
    let is_exact = scene.triangle_count() <= MOST_FITTED_TRIANGLES;
    let instances = scene.instances.iter().filter(|it| !it.mesh.bounds().is_empty());
    let points = instances.flat_map(|Instance { mesh, transform, .. }| {
        let vertices = if is_exact { mesh.triangles().as_flattened() } else { &[] };
        let vertices = vertices.iter().map(|&at| mesh.vertices().positions[at as usize]);
        let corners = (!is_exact).then(|| mesh.bounds().corners()).into_iter().flatten();
        vertices.chain(corners).map(|point| transform.transform_point3(point))
    });
    camera.filled_by(points, size)
}

/// False only if all that can be seen of `instance` from the direction `back` is culled.
fn may_face(instance: &Instance, back: Vec3) -> bool {
    let back = instance.transform.inverse().transform_vector3(back);
    let normals = &instance.mesh.vertices().normals;
    instance.material.two_sided || normals.is_empty() || normals.iter().any(|it| it.dot(back) > 0.0)
}

/// A camera whose screen of `size` pixels is filled by the boxes of a map's `parts`.
pub(super) fn of_parts(parts: &[Bounds], size: [u32; 2]) -> Camera {
    let mut parts = Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty()));
    let median = |axis: usize| {
        let mut places = Vec::from_iter(parts.iter().map(|part| part.center()[axis]));
        places.sort_by(f32::total_cmp);
        places.get(places.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
    };
    let middle = Vec3::from([0, 1, 2].map(median));
    let is_near = |part: &Bounds| part.corners().iter().all(|it| it.distance(middle) < MAP_REACH);
    if parts.iter().any(is_near) {
        parts.retain(is_near);
    }
    Camera::framing(parts.iter().copied().collect())
        .filled_by(parts.iter().flat_map(Bounds::corners), size)
}

/// `view`, with its near and far planes moved apart if they would cut a tiny or a huge `scene`.
pub(super) fn deep_enough_for(scene: &Scene, view: View) -> View {
    let (center, radius) = scene.bounds().sphere();
    let far = center.distance(view.eye) + 2.0 * radius;
    let far = if far.is_finite() { view.far.max(far) } else { view.far };
    View { near: view.near.min(0.1 * radius), far, ..view }
}

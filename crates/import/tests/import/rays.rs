use glam::Vec3;
use soulslight_scene::{Instance, Scene};

/// How far along the unit `way` from `start` the first surface lies that reflects light.
pub fn first_hit(scene: &Scene, start: Vec3, way: Vec3) -> Option<f32> {
    let glows = |instance: &&Instance| instance.material.albedo.truncate() == Vec3::ZERO;
    let hit = |[a, b, c]: [Vec3; 3]| {
        let normal = (c - a).cross(b - a);
        let distance = -normal.dot(start - a) / normal.dot(way);
        let point = start + way * distance;
        let slack = -1e-5 * normal.length_squared();
        let within = |from: Vec3, to: Vec3| (point - from).cross(to - from).dot(normal) >= slack;
        (distance > 0.0 && within(a, b) && within(b, c) && within(c, a)).then_some(distance)
    };
    let solid = scene.instances.iter().filter(|instance| !glows(instance));
    solid.flat_map(triangles).filter_map(hit).reduce(f32::min)
}

fn triangles(instance: &Instance) -> impl Iterator<Item = [Vec3; 3]> {
    let positions = &instance.mesh.vertices().positions;
    let placed = |index: u32| instance.transform.transform_point3(positions[index as usize]);
    instance.mesh.triangles().iter().map(move |corners| corners.map(placed))
}

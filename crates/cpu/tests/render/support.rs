use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Mat3, Vec2, Vec3};
use soulslight_cpu::Renderer;
use soulslight_engine::{Light, Profile, View};
use soulslight_scene::{Frame, Image, Material, Mesh, Scene, Target, Vertices, World};

/// From the origin along +Z with a 90° field, so that view space is the world.
pub fn straight_ahead(size: [u32; 2]) -> Frame {
    Frame::new(&Profile::ELDEN_RING, View::look_at(Vec3::ZERO, Vec3::Z, 90_f32.to_radians(), size))
}

pub fn mesh(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Arc<Mesh> {
    Arc::new(Mesh::new(Vertices { positions, ..Vertices::default() }, triangles).unwrap())
}

/// A square from -1 to 1 that faces -Z, with its picture upright.
pub fn square() -> Vertices {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    Vertices {
        positions: corners.map(|corner| corner.extend(0.0)).into(),
        uvs: corners.map(|corner| corner * Vec2::new(0.5, -0.5) + 0.5).into(),
        ..Vertices::default()
    }
}

pub fn add_square(scene: &mut Scene, vertices: Vertices, material: Material, transform: Affine3A) {
    let mesh = Mesh::new(vertices, vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    scene.add(&Arc::new(mesh), &Arc::new(material), transform);
}

/// Makes the square fill a square screen of [`straight_ahead`], at `depth`.
pub fn filling(depth: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::Z * depth) * Affine3A::from_scale(Vec3::splat(depth))
}

pub fn random_vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn random_axes(rng: &mut Rng) -> Mat3 {
    Mat3::from_euler(EulerRot::YXZ, rng.f32() * 7.0, rng.f32() * 7.0, rng.f32() * 7.0)
}

/// Triangles of every size all round the origin, in instances that are turned, stretched and
/// mirrored, each with its own material.
pub fn clutter(rng: &mut Rng) -> Scene {
    let mut scene = Scene::default();
    for instance in 0..12 {
        let (count, size) = [(2, 40.0), (10, 4.0), (70, 0.7)][instance % 3];
        let mut positions = Vec::new();
        for _ in 0..count {
            let center = random_vector(rng) * 8.0;
            positions.extend([(); 3].map(|()| center + random_vector(rng) * size));
        }
        let material = Material {
            albedo: (random_vector(rng) * 0.5 + 0.5).extend(1.0),
            gloss: rng.f32(),
            metal: [0.0, rng.f32()][instance % 2],
            translucency: if instance % 5 == 0 { rng.f32() * 2.0 } else { 0.0 },
            two_sided: rng.bool(),
            ..Material::default()
        };
        let stretch = Vec3::new(if rng.bool() { -1.0 } else { 1.0 }, 0.5 + rng.f32(), 1.0);
        let placing = random_axes(rng) * Mat3::from_diagonal(stretch);
        let triangles = (0..count).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        let transform = Affine3A::from_mat3_translation(placing, random_vector(rng) * 2.0);
        scene.add(&mesh(positions, triangles), &Arc::new(material), transform);
    }
    scene
}

pub fn random_frame(rng: &mut Rng, profile: &'static Profile) -> Frame {
    let size = [rng.u32(60..130), rng.u32(40..100)];
    Frame::new(
        profile,
        View::look_at(random_vector(rng) * 3.0, random_vector(rng) * 8.0, 0.6 + rng.f32(), size),
    )
}

/// Points and round spots.
pub fn random_lights(rng: &mut Rng, count: usize) -> Vec<Light> {
    let light = |index: usize| {
        let point = Light {
            specular: (random_vector(rng) + 1.0) * f32::from(!index.is_multiple_of(5)),
            source_radius: 0.2 + rng.f32() * 3.0,
            translucency_strength: rng.f32() * 2.0,
            translucency_exponent: rng.f32() * 0.3,
            ..Light::point(
                random_vector(rng) * 9.0,
                1.0 + rng.f32() * 9.0,
                random_vector(rng) + 1.0,
            )
        };
        let angles = [0.3 + rng.f32() * 2.2; 2];
        if index.is_multiple_of(2) {
            point
        } else {
            point.into_spot(random_axes(rng), angles, rng.f32() - 0.3)
        }
    };
    (0..count).map(light).collect()
}

pub fn drawn(frame: Frame, scene: &Scene, lights: &[Light]) -> Renderer {
    let mut renderer = Renderer::default();
    draw(&mut renderer, frame, scene, lights);
    renderer
}

pub fn draw(renderer: &mut Renderer, frame: Frame, scene: &Scene, lights: &[Light]) {
    renderer.draw(&World::new(scene.clone(), lights.into()), frame).unwrap();
}

pub fn linear(renderer: &mut Renderer, target: Target) -> Image<[f32; 3]> {
    let mut image = Image::default();
    renderer.linear(target, &mut image);
    image
}

pub fn pixels(frame: &Frame) -> impl Iterator<Item = (u32, u32)> + use<> {
    let [width, height] = frame.view.size;
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

/// Equal but for the order in which lights were summed.
pub fn alike(a: &Image<[f32; 3]>, b: &Image<[f32; 3]>) -> bool {
    a.pixels
        .as_flattened()
        .iter()
        .zip(b.pixels.as_flattened())
        .all(|(a, b)| (a - b).abs() <= 1e-6 + 1e-5 * b)
}

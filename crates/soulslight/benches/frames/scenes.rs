//! The scenes that frames are timed on, all at 1080p.

use std::sync::Arc;

use soulslight::{
    engine::{Light, Profile},
    game::demo_bank,
    glam::{Affine3A, Mat3, Vec2, Vec3},
    import::demo,
    scene::{Camera, Encoding, Frame, Material, Mesh, Scene, Texture, Vertices, World},
};

pub struct Case {
    pub name: &'static str,
    pub world: World,
    pub frame: Frame,
}

impl Case {
    fn new(name: &'static str, scene: Scene, lights: Vec<Light>, camera: Camera) -> Self {
        let frame =
            Frame::new(&Profile::ELDEN_RING, camera.view([1920, 1080], &Profile::ELDEN_RING));
        Self { name, world: World::new(scene, lights), frame }
    }

    pub fn demo() -> Self {
        let lights = demo_bank().lights.iter().map(Light::from).collect();
        Self::new("demo", demo::scene(), lights, demo::camera())
    }

    /// Textured hills of 2 × `cells`² triangles, nearly all in view, under `count` lights.
    pub fn hills(name: &'static str, cells: u32, count: usize) -> Self {
        let camera = Camera { eye: Vec3::new(0.0, 32.0, -28.0), target: Vec3::Z * 24.0, fov: 46.0 };
        Self::new(name, hills(cells), scattered_lights(count), camera)
    }
}

fn hills(cells: u32) -> Scene {
    let height =
        |at: Vec2| (at.x * 0.3).sin() * (at.y * 0.23).cos() * 2.0 + (at.x * 1.7 + at.y).sin() * 0.2;
    let mut vertices = Vertices::default();
    for index in 0..(cells + 1).pow(2) {
        let share =
            Vec2::new((index % (cells + 1)) as f32, (index / (cells + 1)) as f32) / cells as f32;
        let at = Vec2::new((share.x - 0.5) * (70.0 + share.y * 110.0), share.y * 100.0 - 5.0);
        let slope =
            Vec2::new(height(at + Vec2::X * 0.01), height(at + Vec2::Y * 0.01)) - height(at);
        vertices.positions.push(Vec3::new(at.x, height(at), at.y));
        vertices.normals.push(Vec3::new(-slope.x, 0.01, -slope.y).normalize());
        vertices.uvs.push(at / 8.0);
    }
    let quad = |cell: u32| {
        let (near, far) = (cell + cell / cells, cell + cell / cells + cells + 1);
        [[near, near + 1, far + 1], [near, far + 1, far]]
    };
    let mesh =
        Mesh::new(vertices, (0..cells * cells).flat_map(quad).collect()).expect("a valid grid");

    let mut rng = fastrand::Rng::with_seed(1);
    let mut noise = |encoding: Encoding| {
        let texels: Vec<[u8; 4]> =
            (0..1 << 20).map(|_| [(); 4].map(|()| rng.u8(80..176))).collect();
        Some(Arc::new(Texture::new([1024; 2], &texels, encoding).expect("a valid size")).into())
    };
    let (albedo_map, normal_map) = (noise(Encoding::Srgb), noise(Encoding::Linear));
    let material = Material { albedo_map, normal_map, gloss: 0.5, ..Material::default() };
    let mut scene = Scene::default();
    scene.add(&Arc::new(mesh), &Arc::new(material), Affine3A::IDENTITY);
    scene
}

/// Radius 3 to 12 m; every other one is a downward spot.
fn scattered_lights(count: usize) -> Vec<Light> {
    let mut rng = fastrand::Rng::with_seed(2);
    let light = |index: usize| {
        let position = Vec3::new(rng.f32() * 70.0 - 35.0, 2.0 + rng.f32() * 4.0, rng.f32() * 70.0);
        let point = Light::point(position, 3.0 + rng.f32() * 9.0, Vec3::splat(0.2));
        // No light fades out, so that all of them are timed.
        let point = Light { view_distance: f32::INFINITY, ..point };
        let (down, angle) =
            (Mat3::from_rotation_x(90_f32.to_radians()), (30.0 + rng.f32() * 60.0).to_radians());
        if index.is_multiple_of(2) { point } else { point.into_spot(down, [angle; 2], 0.0) }
    };
    (0..count).map(light).collect()
}

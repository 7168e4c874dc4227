//! Orthographic shadow faces. The view is 16 m square at 4 texels a metre, and runs from 2 m behind
//! its eye to 18 m in front, so the reversed depth at z is (18 - z) / 20.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use soulslight_engine::{Projection, View, shadow::Face};
use soulslight_gpu::Method;
use soulslight_scene::{
    Alpha, Encoding, Material, Mesh, RenderBackend, Scene, Texture, Vertices, World,
};

use crate::{cases::frame, on_gpu};

/// Draws a quad of `corners`, given from the eye with U along its first edge, and checks each texel
/// against `depth` of the x and y at its centre.
fn check(
    renderer: &mut dyn RenderBackend,
    corners: [[f32; 3]; 4],
    material: Material,
    depth: impl Fn(f32, f32) -> Option<f32>,
) {
    let eye = Vec3::new(100.0, 20.0, -7.0);
    let lens = View::look_at(eye, eye + Vec3::X, 1.0, [64, 64]);
    let half_extent = Vec2::splat(8.0);
    let view =
        View { projection: Projection::Orthographic, half_extent, near: -2.0, far: 18.0, ..lens };
    let vertices = Vertices {
        positions: corners.map(|corner| view.to_world(corner.into())).into(),
        uvs: vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
        ..Vertices::default()
    };
    let mesh = Mesh::new(vertices, vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    let mut scene = Scene::default();
    scene.add(&Arc::new(mesh), &Arc::new(material), Affine3A::IDENTITY);
    renderer.draw(&World::new(scene, Vec::new()), frame([1, 1])).unwrap();
    let texels = renderer.draw_face(&Face { view, depth_bias: 5 }).unwrap();
    assert_eq!(texels.size, [64, 64]);
    for (at, &found) in texels.pixels.iter().enumerate() {
        let [x, y] = [at % 64, 63 - at / 64].map(|texel| (texel as f32 + 0.5) / 4.0 - 8.0);
        let expected = depth(x, y).map_or(0.0, |depth| depth * 65535.0 - 5.0);
        assert!((f32::from(found) - expected).abs() <= 2.0, "{found}, not {expected}, at {x},{y}");
    }
}

fn check_all(renderer: &mut dyn RenderBackend) {
    // A rectangle keeps its size and place at every depth, even behind the eye.
    for (z, depth) in
        [(-2.5, None), (-1.0, Some(0.95)), (0.0, Some(0.9)), (17.0, Some(0.05)), (18.5, None)]
    {
        let corners = [[1.0, -2.0, z], [7.0, -2.0, z], [7.0, 5.0, z], [1.0, 5.0, z]];
        check(renderer, corners, Material::default(), |x, y| {
            depth.filter(|_| (1.0..7.0).contains(&x) && (-2.0..5.0).contains(&y))
        });
    }

    // The ramp z = 8 + 2x crosses both planes, and its top is far past the guard band. Its depth
    // changes by 0.025 a texel, and the slope bias is three times that.
    let ramp =
        [[-10.0, -9.0, -12.0], [10.0, -9.0, 28.0], [10.0, 5000.0, 28.0], [-10.0, 5000.0, -12.0]];
    check(renderer, ramp, Material::default(), |x, _| {
        Some(0.5 - x / 10.0 - 0.075).filter(|&depth| x > -5.0 && depth > 0.0)
    });

    // The first quarter of the texture is a hole. On the ramp z = 8 + x from -4 to 4, that ends at
    // x = -2, where a perspective divide would move it.
    let rgba = Vec::from_iter((0..16).map(|x| [255, 255, 255, if x < 4 { 0 } else { 255 }]));
    let texture = Texture::new([16, 1], &rgba, Encoding::Linear).unwrap();
    let albedo_map = Some(Arc::new(texture).into());
    let holed = Material { alpha: Alpha::Test(0.5), albedo_map, ..Material::default() };
    let ramp = [[-4.0, -9.0, 4.0], [4.0, -9.0, 12.0], [4.0, 9.0, 12.0], [-4.0, 9.0, 4.0]];
    check(renderer, ramp, holed, |x, _| {
        (-2.0..4.0).contains(&x).then_some(0.5 - x / 20.0 - 0.0375)
    });
}

#[test]
fn the_cpu_draws_orthographic_faces() {
    for simd in soulslight_engine::lanes::SimdLevel::available() {
        check_all(&mut soulslight_cpu::Renderer::new(simd));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_draws_orthographic_faces() {
    check_all(&mut on_gpu(Method::Tuned));
}

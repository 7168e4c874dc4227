//! What is skipped for being hidden never shows.

use fastrand::Rng;
use glam::{Affine3A, Vec3};
use soulslight_cpu::{Occluders, Renderer};
use soulslight_engine::Profile;
use soulslight_scene::{Bounds, Frame, Instance, Material, Sample, Scene};

use crate::support::*;

#[test]
fn a_box_is_hidden_only_if_every_pixel_of_it_has_something_nearer() {
    let (mut rng, mut hidden) = (Rng::with_seed(5), 0);
    for _ in 0..6 {
        let (scene, frame) = (clutter(&mut rng), random_frame(&mut rng, &Profile::SEKIRO));
        let (renderer, view) = (drawn(frame, &scene, &[]), frame.view);
        let mut occluders = Occluders::new(&view);
        occluders.add(&scene);
        for _ in 0..400 {
            let (x, y) = (rng.u32(..view.size[0]), rng.u32(..view.size[1]));
            let point = view.slopes_at(glam::Vec2::new(x as f32, y as f32) + 0.5).extend(1.0)
                * (1.0 + 40.0 * rng.f32());
            let reach = random_vector(&mut rng).abs() * rng.f32().powi(2) * 3.0;
            let bounds = Bounds { min: -reach * rng.f32(), max: reach * rng.f32() };
            let transform =
                Affine3A::from_mat3_translation(random_axes(&mut rng), view.to_world(point));
            if occluders.hide(&bounds, &transform) {
                assert!(renderer.gbuffer().pixel(x, y).is_some_and(|(at, _)| at.z < point.z));
                hidden += 1;
            }
        }
    }
    assert!(hidden > 100, "{hidden}");
}

#[test]
fn a_wall_hides_what_is_behind_it_up_to_the_edges_of_an_odd_screen() {
    let (mut scene, view) = (Scene::default(), straight_ahead([101, 37]).view);
    add_square(
        &mut scene,
        square(),
        Material::default(),
        filling(10.0) * Affine3A::from_scale(Vec3::splat(9.0)),
    );
    let mut occluders = Occluders::new(&view);
    let hide = |occluders: &Occluders, z: f32| {
        let slab = Bounds { min: Vec3::new(-99.0, -99.0, z), max: Vec3::new(99.0, 99.0, 50.0) };
        occluders.hide(&slab, &Affine3A::IDENTITY)
    };
    assert!(!hide(&occluders, 10.1));
    occluders.add(&scene);
    assert!(hide(&occluders, 10.1) && !hide(&occluders, 10.0) && !hide(&occluders, -1.0));
}

#[test]
fn expecting_samples_changes_no_picture_of_a_crowd() {
    let mut rng = Rng::with_seed(9);
    let frame = straight_ahead([70, 50]);
    let mut specks = |count: u32| {
        let corners = (0..count).flat_map(|_| {
            let middle = random_vector(&mut rng) * 4.0;
            [(); 3].map(|()| middle + random_vector(&mut rng) * 0.3)
        });
        mesh(corners.collect(), (0..count).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect())
    };
    let (mesh, material) = (specks(6000), std::sync::Arc::new(Material::default()));
    let cloud = |at: u8| Instance {
        mesh: mesh.clone(),
        material: material.clone(),
        transform: Affine3A::from_translation(Vec3::Z * (8.0 + f32::from(at) * 0.37)),
    };
    // Enough for waves at four samples and too few at one.
    let mut scene = Scene { instances: (0..220).map(cloud).collect() };
    let samples = Vec::from_iter(Sample::pattern(6));
    let mut shared = Renderer::new(frame);
    shared.expect_samples(&samples);
    for (at, &sample) in samples.iter().enumerate() {
        if at == 2 {
            scene.instances.remove(0);
        }
        shared.frame.sample = sample;
        shared.rasterize(&scene);
        let alone = drawn(Frame { sample, ..frame }, &scene, &[]);
        assert!(shared.gbuffer().depths().pixels == alone.gbuffer().depths().pixels, "{at}");
    }
}

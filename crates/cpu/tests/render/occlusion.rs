//! What is skipped for being hidden never shows.

use fastrand::Rng;
use glam::{Affine3A, Vec3};
use soulslight_cpu::Renderer;
use soulslight_scene::{Frame, Instance, Material, Sample, Scene};

use crate::support::*;

#[test]
fn sharing_work_between_samples_changes_no_picture_of_a_crowd() {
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
    // Enough for occlusion culling at four samples and too few at one.
    let mut scene = Scene { instances: (0..220).map(cloud).collect() };
    let samples = Vec::from_iter(Sample::pattern(6));
    let mut shared = Renderer::default();
    for (at, &sample) in samples.iter().enumerate() {
        if at == 2 {
            scene.instances.remove(0);
        }
        draw(&mut shared, Frame { sample, ..frame }, &scene, &[]);
        let alone = drawn(Frame { sample: Sample { count: 1, ..sample }, ..frame }, &scene, &[]);
        assert!(shared.gbuffer().depths().pixels == alone.gbuffer().depths().pixels, "{at}");
    }
}

use fastrand::Rng;
use glam::{Affine3A, Vec3, Vec4};
use soulslight_engine::{Light, LightSet, Profile, shadow::Shadow};
use soulslight_scene::{Alpha, Frame, Material, Scene, Target};

use crate::support::*;

fn glass(emission: Vec3, alpha: f32) -> Material {
    Material {
        albedo: Vec4::W * alpha,
        emission,
        alpha: Alpha::Blend,
        two_sided: true,
        ..Material::default()
    }
}

#[test]
fn wholly_opaque_blending_is_lit_as_the_deferred_passes_light_it() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..4 {
        let (scene, frame) = (clutter(&mut rng), random_frame(&mut rng, &Profile::ELDEN_RING));
        let (mut blended, lights) = (scene.clone(), random_lights(&mut rng, 30));
        for instance in blended.instances.iter_mut().skip(1) {
            instance.material =
                Material { alpha: Alpha::Blend, ..(*instance.material).clone() }.into();
        }
        let [expected, found] =
            [&scene, &blended].map(|scene| linear(&mut drawn(frame, scene, &lights), Target::Lit));
        // The G-buffer rounds its values to 16 bits, and the forward pass does not.
        let near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 + 0.01 * b;
        assert!(found.pixels.as_flattened().iter().zip(expected.pixels.as_flattened()).all(near));
    }
}

#[test]
fn crossing_panes_are_sorted_at_each_pixel_and_hidden_by_walls() {
    let (mut scene, frame) = (Scene::default(), Frame { ambient: 0.0, ..straight_ahead([41, 41]) });
    add_square(
        &mut scene,
        square(),
        glass(Vec3::X, 0.5),
        filling(5.0) * Affine3A::from_rotation_y(0.5),
    );
    add_square(&mut scene, square(), glass(Vec3::ONE, 1.0), filling(20.0));
    add_square(
        &mut scene,
        square(),
        glass(Vec3::Y, 0.25),
        filling(5.0) * Affine3A::from_rotation_y(-0.5),
    );
    add_square(
        &mut scene,
        square(),
        Material { alpha: Alpha::Opaque, ..glass(Vec3::Z, 0.0) },
        filling(10.0),
    );
    let image = linear(&mut drawn(frame, &scene, &[]), Target::Lit);
    // Red is in front on the right, and green on the left; the diagonal is drawn once.
    assert_eq!(
        [image.at(25, 20), image.at(25, 15), image.at(15, 20)],
        [[0.5, 0.125, 0.375], [0.5, 0.125, 0.375], [0.375, 0.25, 0.375]]
    );
}

#[test]
fn a_pane_is_lit_by_entries_without_bit_31_and_is_never_shadowed() {
    let (mut scene, frame) = (Scene::default(), Frame { ambient: 0.0, ..straight_ahead([41, 41]) });
    add_square(
        &mut scene,
        square(),
        Material { albedo: Vec4::ONE, ..glass(Vec3::ZERO, 1.0) },
        filling(5.0),
    );
    add_square(&mut scene, square(), Material::default(), filling(30.0));
    // A caster between the light and the pane, which the camera sees from behind and so not at all.
    add_square(
        &mut scene,
        square(),
        Material::default(),
        filling(4.0) * Affine3A::from_rotation_y(std::f32::consts::PI),
    );
    let bare = Light {
        source_radius: 2.0,
        specular: Vec3::ZERO,
        ..Light::point(Vec3::Z * 3.0, 8.0, Vec3::ONE)
    };
    for light in [bare, Light { shadow: Some(Shadow { strength: 1.0, depth_bias: 2 }), ..bare }] {
        let mut renderer = drawn(frame, &scene, &[light]);
        assert!(
            !renderer.lists(LightSet::Listed).entries().iter().any(|entry| entry.reaches_opaque())
        );
        assert!((linear(&mut renderer, Target::Lit).at(20, 20)[0] - 0.551471).abs() < 1e-5);
        assert_eq!(linear(&mut renderer, Target::Diffuse).at(20, 20), [0.0; 3]);
    }
}

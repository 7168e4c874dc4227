use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DVec3, Mat3, Quat, Vec3};
use soulslight_cpu::Renderer;
use soulslight_engine::{
    Light, Passes, Profile, Shape, View,
    shadow::{Atlas, Shadow},
};
use soulslight_scene::{Alpha, Encoding, Frame, Material, Scene, Target, Texture};

use crate::{reference::Triangles, support::*};

fn casting(light: Light) -> Light {
    Light { shadow: Some(Shadow { strength: 1.0, depth_bias: 2 }), ..light }
}

/// It wraps all round, so it lights every face that no shadow hides.
fn lamp(position: Vec3, radius: f32) -> Light {
    casting(Light { source_radius: 1000.0, ..Light::point(position, radius, Vec3::ONE) })
}

const AXES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A square at `center` that faces back along `away`.
fn panel(center: Vec3, away: Vec3, half_size: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(half_size),
        Quat::from_rotation_arc(Vec3::Z, away),
        center,
    )
}

/// The inside of a cube of 8 m round the origin.
fn room() -> Scene {
    let mut scene = Scene::default();
    AXES.into_iter().for_each(|axis| {
        add_square(&mut scene, square(), Material::default(), panel(axis * 4.0, axis, 4.0))
    });
    scene
}

/// The world position of each pixel that the light reaches, and its share that the shadow leaves.
fn visibilities(frame: Frame, scene: &Scene, light: Light) -> Vec<(Vec3, f32)> {
    let mut renderer = drawn(frame, scene, &[light]);
    let shadowed = linear(&mut renderer, Target::Diffuse);
    draw(&mut renderer, frame, scene, &[Light { shadow: None, ..light }]);
    let bare = linear(&mut renderer, Target::Diffuse);
    let share = |(x, y)| {
        let position = frame.view.to_world(renderer.gbuffer().pixel(x, y)?.0);
        (bare.at(x, y)[0] > 1e-3).then(|| (position, shadowed.at(x, y)[0] / bare.at(x, y)[0]))
    };
    pixels(&frame).filter_map(share).collect()
}

fn from(eye: Vec3, target: Vec3) -> Frame {
    Frame::new(&Profile::ELDEN_RING, View::look_at(eye, target, 1.9, [90, 90]))
}

/// Checks the walls' pixels whose light is all blocked or all clear for three texels around, and
/// counts both kinds.
fn against_rays(frame: Frame, scene: &Scene, light: Light) -> [usize; 2] {
    let (triangles, mut counts) = (Triangles::of(scene), [0; 2]);
    let slope = if let Shape::Spot(cone) = light.shape {
        cone.half_slopes[0].max(cone.half_slopes[1])
    } else {
        1.0
    };
    let margin = f64::from(
        3.0 * slope * 2.0 / (frame.atlas.unwrap().region_size().unwrap_or(64) - 6) as f32,
    );
    for (position, found) in visibilities(frame, scene, light) {
        let ray = (position - light.position).as_dvec3();
        let (across, up) = ray.normalize().any_orthonormal_pair();
        let blocked = |step: usize| {
            let aside = (across * ((step % 5) as f64 - 2.0) + up * ((step / 5) as f64 - 2.0))
                * margin
                / 2.0;
            let direction: DVec3 = ray.normalize() + aside;
            triangles
                .cast(light.position.as_dvec3(), direction, 0.0, true)
                .is_some_and(|hit| hit.instance >= 6)
        };
        if position.abs().max_element() > 3.99 && (0..25).all(|step| blocked(step) == blocked(12)) {
            assert!((found - f32::from(!blocked(12))).abs() < 1e-3, "{found} at {position}");
            counts[usize::from(blocked(12))] += 1;
        }
    }
    counts
}

#[test]
fn all_six_faces_agree_with_rays() {
    let (mut rng, mut scene) = (Rng::with_seed(1), room());
    for axis in AXES {
        // Off its axis, so that a face that was turned or mirrored would show; facing either way.
        let center =
            axis * 1.6 + axis.any_orthonormal_vector() * 0.45 + random_vector(&mut rng) * 0.1;
        add_square(
            &mut scene,
            square(),
            Material::default(),
            panel(center, axis * axis.element_sum(), 0.45),
        );
    }
    for size in [64, 256] {
        for axis in AXES {
            let frame =
                Frame { atlas: Atlas::with_region_size(size), ..from(axis * 2.2, axis * 4.0) };
            let counts = against_rays(frame, &scene, lamp(Vec3::new(0.05, 0.1, -0.07), 12.0));
            assert!(counts.iter().all(|&count| count > 100), "{counts:?} towards {axis}");
        }
    }
}

#[test]
fn wide_narrow_and_oval_spots_agree_with_rays() {
    for degrees in [[120.0, 120.0], [12.0, 12.0], [30.0, 70.0_f32]] {
        let (mut scene, slope) = (room(), (degrees[0].to_radians() / 2.0).tan());
        add_square(
            &mut scene,
            square(),
            Material::default(),
            panel(Vec3::new(0.5, 0.5, 0.0) * slope + Vec3::Z, Vec3::Z, 0.5 * slope),
        );
        let spot = lamp(Vec3::ZERO, 12.0).into_spot(
            Mat3::from_rotation_z(0.4),
            degrees.map(f32::to_radians),
            0.0,
        );
        let counts = against_rays(
            from(Vec3::Z * (4.0 - (3.0 * slope).min(2.5)), Vec3::Z * 4.0),
            &scene,
            spot,
        );
        assert!(counts.iter().all(|&count| count > 100), "{counts:?} at {degrees:?}");
    }
}

#[test]
fn a_floor_has_no_acne_and_no_seam_however_low_the_light() {
    let mut floor = Scene::default();
    add_square(&mut floor, square(), Material::default(), panel(Vec3::ZERO, Vec3::NEG_Y, 50.0));
    let sideways = Mat3::from_rotation_y(0.7) * Mat3::from_rotation_x(0.1);
    for (height, radius) in [(3.0, 8.0), (0.5, 8.0), (0.1, 8.0), (0.3, 30.0)] {
        let point = lamp(Vec3::Y * height, radius);
        for light in [point, point.into_spot(sideways, [1.5; 2], 0.0)] {
            let seen =
                visibilities(from(Vec3::new(0.3, radius * 0.6, -0.2), Vec3::ZERO), &floor, light);
            assert!(seen.len() > 100);
            assert_eq!(
                seen.into_iter().find(|(_, share)| (share - 1.0).abs() > 1e-4),
                None,
                "{height} m up"
            );
        }
    }
}

#[test]
fn a_shadow_has_no_seam_between_faces() {
    let mut scene = room();
    AXES.into_iter().for_each(|axis| {
        add_square(&mut scene, square(), Material::default(), panel(axis * 0.5, axis, 0.5))
    });
    for corner in [Vec3::ONE, Vec3::NEG_ONE, Vec3::new(1.0, -1.0, 1.0), Vec3::new(-1.0, 1.0, 1.0)] {
        let seen = visibilities(from(corner * 1.5, corner * 4.0), &scene, lamp(Vec3::ZERO, 12.0));
        assert!(seen.len() == 8100 && seen.iter().all(|(_, share)| *share == 0.0));
    }
}

#[test]
fn holes_and_blended_surfaces_let_light_through() {
    let texels: Vec<[u8; 4]> =
        (0..64).map(|x| [255, 255, 255, if x < 32 { 0 } else { 255 }]).collect();
    let albedo_map = Some(Arc::new(Texture::new([64, 1], &texels, Encoding::Srgb).unwrap()).into());
    for (alpha, left, right) in
        [(Alpha::Opaque, 0.0, 0.0), (Alpha::Test(0.5), 1.0, 0.0), (Alpha::Blend, 1.0, 1.0)]
    {
        let mut scene = room();
        add_square(
            &mut scene,
            square(),
            Material { alpha, albedo_map: albedo_map.clone(), ..Material::default() },
            filling(1.0),
        );
        for (position, share) in
            visibilities(from(Vec3::Z * 2.0, Vec3::Z * 4.0), &scene, lamp(Vec3::ZERO, 12.0))
        {
            let expected = if position.x < 0.0 { left } else { right };
            assert!(
                position.x.abs() < 0.4 || (share - expected).abs() < 1e-4,
                "{alpha:?} at {position}"
            );
        }
    }
}

#[test]
fn the_three_ways_agree_and_count_no_light_twice() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..4 {
        let (scene, frame) = (clutter(&mut rng), random_frame(&mut rng, &Profile::ELDEN_RING));
        let bare = random_lights(&mut rng, 40);
        let with = |strength| -> Vec<Light> {
            let shadow = |index: usize| {
                index.is_multiple_of(3).then_some(Shadow { strength, depth_bias: 2 })
            };
            bare.iter()
                .enumerate()
                .map(|(index, light)| Light { shadow: shadow(index), ..*light })
                .collect()
        };
        let picture = |passes, lights: &[Light]| {
            linear(&mut drawn(Frame { passes, ..frame }, &scene, lights), Target::Lit)
        };
        let (shadowed, unshadowed) =
            (picture(Passes::Tiled, &with(0.8)), picture(Passes::Tiled, &bare));
        assert!(!alike(&shadowed, &unshadowed));
        for (name, passes) in Passes::ALL {
            assert!(alike(&picture(passes, &with(0.8)), &shadowed), "{name}");
            assert!(alike(&picture(passes, &with(0.0)), &unshadowed), "{name}");
        }
    }
}

#[test]
fn a_face_is_redrawn_only_when_its_light_or_casters_change() {
    let mut scene = room();
    add_square(&mut scene, square(), Material::default(), panel(Vec3::Z * 2.0, Vec3::Z, 0.2));
    let mut lights = vec![lamp(Vec3::ZERO, 12.0), lamp(Vec3::NEG_Z * 3.0, 3.5)];
    let mut renderer = Renderer::default();
    let mut frame = from(Vec3::NEG_Z * 3.0, Vec3::Z);
    let mut redrawn = |scene: &Scene, lights: &[Light], eye: f32| {
        frame.view.eye.x = eye;
        draw(&mut renderer, frame, scene, lights);
        assert!(
            linear(&mut renderer, Target::Lit)
                == linear(&mut drawn(frame, scene, lights), Target::Lit)
        );
        renderer.atlas().redrawn()
    };
    assert_eq!(redrawn(&scene, &lights, 0.0), 12);
    lights[0].diffuse *= 2.0;
    lights.swap(0, 1);
    assert_eq!(redrawn(&scene, &lights, 0.5), 0, "colour, order and camera");
    lights[0].position.y += 0.1;
    assert_eq!(redrawn(&scene, &lights, 0.5), 6);
    scene.instances[6].transform.translation.x += 0.3;
    assert_eq!(redrawn(&scene, &lights, 0.5), 1);
    scene.instances.pop();
    assert_eq!(redrawn(&scene, &lights, 0.5), 1);
}

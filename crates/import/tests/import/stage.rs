//! The stage shows the lights that it is built for, whatever they hold.

use glam::{Mat3, Vec3, vec3};
use soulslight_engine::{Light, PackSettings, Profile};
use soulslight_import::Stage;
use soulslight_scene::Camera;

use crate::rays::first_hit;

const PLACE: Vec3 = vec3(-230.0, 81.0, 177.0);

fn lamp(position: Vec3, radius: f32) -> Light {
    Light::point(position, radius, Vec3::ONE)
}

fn on_screen(camera: &Camera, point: Vec3) -> bool {
    let view = camera.view([1920, 1080], &Profile::ELDEN_RING);
    !view.misses(view.to_view(point), 0.0)
}

/// Where a ray from `light` lands, having checked that it is in range and that the camera sees it.
fn seen_landing(stage: &Stage, light: &Light, way: Vec3) -> f32 {
    let throw = first_hit(&stage.scene, light.position, way).expect("the ray lands");
    assert!(throw < light.radius, "it lands {throw} m from {light:?}");
    let point = light.position + way * throw;
    let (sight, distance) = (point - stage.camera.eye).normalize_and_length();
    let clear =
        first_hit(&stage.scene, stage.camera.eye, sight).expect("the camera sees something");
    assert!(clear > 0.99 * distance, "the pool of {light:?} is hidden");
    assert!(on_screen(&stage.camera, point) && on_screen(&stage.camera, light.position));
    assert!(stage.camera.eye.distance(light.position) > 0.2 * throw, "the eye is at {light:?}");
    throw
}

#[test]
fn a_point_of_any_size_has_its_pool_in_view() {
    for radius in [0.5, 2.5, 8.0, 30.0, 150.0] {
        let lights = [lamp(Vec3::ZERO, 5.0), lamp(PLACE, radius)];
        seen_landing(&Stage::around(&lights, Some(1)), &lights[1], Vec3::NEG_Y);
    }
}

#[test]
fn a_spot_aimed_anywhere_lands_in_view_past_its_near_plane() {
    for pitch in (-6..=6).map(|step| (15.0 * step as f32).to_radians()) {
        for (yaw, angle, near) in [(0.0, 8.0, 0.2), (2.0, 45.0, 10.0), (4.0, 150.0, 18.0)] {
            let axes = Mat3::from_rotation_y(yaw) * Mat3::from_rotation_x(pitch);
            let spot = lamp(PLACE, 20.0).into_spot(axes, [f32::to_radians(angle); 2], near);
            assert!(seen_landing(&Stage::around(&[spot], Some(0)), &spot, axes.z_axis) > near);
        }
    }
}

#[test]
fn the_camera_stays_within_a_view_distance() {
    let light = Light { view_distance: 5.0, ..lamp(PLACE, 60.0) };
    let view = Stage::around(&[light], Some(0)).camera.view([1920, 1080], &Profile::SEKIRO);
    assert!(PackSettings::new(&Profile::SEKIRO, view).fade(&light) > 0.999);
}

#[test]
fn the_busiest_storey_is_framed() {
    let row =
        |start: Vec3, count| (0..count).map(move |i| lamp(start + Vec3::X * 2.0 * i as f32, 6.0));
    let dark =
        row(Vec3::splat(500.0), 9).map(|light| Light::point(light.position, 6.0, Vec3::ZERO));
    let lights: Vec<Light> =
        row(PLACE - Vec3::Y * 20.0, 3).chain(row(PLACE, 5)).chain(dark).collect();
    let stage = Stage::around(&lights, None);
    for light in &lights[3..8] {
        assert!(on_screen(&stage.camera, light.position));
        assert!(first_hit(&stage.scene, light.position, Vec3::NEG_Y).unwrap() < 3.0);
    }
    assert_eq!(Stage::around(&lights, Some(99)).camera, stage.camera);
}

#[test]
fn a_target_gets_a_floor_under_it() {
    let lights = [lamp(PLACE, 8.0), lamp(Vec3::ZERO, 8.0), lamp(Vec3::X, 8.0)];
    for target in [PLACE + Vec3::X, PLACE - Vec3::Y * 3.0, Vec3::splat(900.0)] {
        let floor = Stage::at(&lights, target).scene.bounds().min.y;
        assert!((-0.01..3.0).contains(&(target.y - floor)), "floor {floor} for {target}");
    }
}

#[test]
fn wild_numbers_give_a_finite_stage() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 9e4, 1e-40, 0.0, -3.0, 1.0];
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let mut number =
            || if rng.u8(..4) == 0 { rng.choice(wild).unwrap() } else { 4.0 * rng.f32() };
        let mut light = |index| {
            let position = vec3(number(), number(), number());
            let point = Light::point(position, number(), Vec3::splat(number()));
            let point = Light { source_radius: number(), view_distance: number(), ..point };
            let spot =
                point.into_spot(Mat3::from_rotation_x(number()), [number(), number()], number());
            if index % 2 == 0 { spot } else { point }
        };
        let lights: Vec<Light> = (0..round % 5).map(&mut light).collect();
        let aimed = Stage::at(&lights, Vec3::splat(number()));
        for Stage { scene, camera } in
            [Stage::around(&lights, None), Stage::around(&lights, Some(round % 2)), aimed]
        {
            assert!(
                scene.instances.iter().all(|instance| instance.transform.is_finite()),
                "{lights:?}"
            );
            let distance = camera.eye.distance(camera.target);
            assert!(distance.is_finite() && distance > 0.0, "{camera:?} for {lights:?}");
            assert!((1.0..=100.0).contains(&camera.fov), "{camera:?} for {lights:?}");
        }
    }
}

#[test]
fn a_huge_bank_gives_a_small_stage_and_the_same_each_time() {
    let at = |i: u32| vec3((i % 50) as f32, (i / 50 % 50) as f32, (i / 2500) as f32);
    let lights: Vec<Light> = (0..125_000).map(|i| lamp(at(i), 4.0)).collect();
    let [first, second] = [(); 2].map(|()| Stage::around(&lights, None));
    assert!(first.scene.triangle_count() < 200_000);
    assert_eq!((first.camera, first.scene.bounds()), (second.camera, second.scene.bounds()));
}

//! The demo's bank is a sound one, and fits its geometry.

use std::collections::HashSet;

use glam::Vec3;
use soulslight_formats::btl::{Bank, LightKind};
use soulslight_game::demo_bank;
use soulslight_import::demo;
use soulslight_scene::Scene;

use crate::rays::first_hit;

#[test]
fn the_bank_survives_a_file_and_tells_its_lights_apart() {
    let lights = demo_bank().lights;
    let read = Bank::parse(&demo_bank().to_bytes().unwrap()).unwrap();
    assert_eq!((read.version.number(), &read.lights), (18, &lights));
    assert_eq!(lights.iter().map(|light| light.id).collect::<HashSet<_>>().len(), lights.len());
    assert_eq!(lights.iter().map(|light| &light.name).collect::<HashSet<_>>().len(), lights.len());
    assert!(lights.iter().any(|light| light.baked.is_set()));
}

#[test]
fn its_shadows_fit_in_48_views() {
    let casters = demo_bank().lights.into_iter().filter(|light| light.cast_shadows.is_set());
    let views: u32 = casters.map(|light| if light.kind == LightKind::Spot { 1 } else { 6 }).sum();
    assert!((7..=48).contains(&views), "{views} views");
}

#[test]
fn no_light_is_buried_in_its_fixture() {
    let scene = demo::scene();
    for light in demo_bank().lights {
        for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let room = first_hit(&scene, light.position.into(), way).unwrap_or(f32::INFINITY);
            assert!(room > 0.2, "{} has {room} m along {way}", light.name);
        }
    }
}

#[test]
fn the_scene_is_the_same_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(demo::scene)
    });
    let positions = |scene: &Scene| -> Vec<Vec3> {
        scene.instances.iter().flat_map(|placed| placed.mesh.vertices().positions.clone()).collect()
    };
    assert!(positions(&one) == positions(&three));
    assert!((150_000..=400_000).contains(&one.triangle_count()), "{}", one.triangle_count());
}

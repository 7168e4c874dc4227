use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DVec2, Vec2, Vec3};
use soulslight_cpu::Renderer;
use soulslight_engine::{DepthRange, Profile, View, lanes::SimdLevel};
use soulslight_scene::{Frame, Material, Sample, Scene};

use crate::{reference::*, support::*};

#[test]
fn each_pixel_shows_what_its_ray_hits() {
    let mut rng = Rng::with_seed(1);
    let (mut hits, mut skipped, mut total) = (0, 0, 0);
    for sample in Sample::pattern(6) {
        let (scene, frame) =
            (clutter(&mut rng), Frame { sample, ..random_frame(&mut rng, &Profile::ELDEN_RING) });
        let (renderer, triangles, view) =
            (drawn(frame, &scene, &[]), Triangles::of(&scene), frame.view);
        let mut ranges = vec![DepthRange::EMPTY; view.tile_count()];
        for (x, y) in pixels(&frame) {
            let found = renderer.gbuffer().pixel(x, y);
            if let Some((position, _)) = found {
                let range = &mut ranges[y as usize / 32 * view.tile_grid()[0] + x as usize / 32];
                *range =
                    DepthRange { near: range.near.min(position.z), far: range.far.max(position.z) };
            }
            let center = DVec2::new(x.into(), y.into()) + sample.offset.as_dvec2();
            let cast = |by: [f64; 2]| {
                triangles.cast(
                    view.eye.as_dvec3(),
                    ray(&view, center + DVec2::from(by)),
                    view.near.into(),
                    false,
                )
            };
            let around = [[-0.01, -0.01], [0.01, -0.01], [0.01, 0.01], [-0.01, 0.01]].map(cast);
            let name = |hit: Option<Hit>| hit.map(|hit| (hit.instance, hit.triangle));
            total += 1;
            // Snapping may move an edge by 1/512 pixel.
            if around.iter().any(|&hit| name(hit) != name(around[0])) {
                skipped += 1;
                continue;
            }
            assert_eq!(found.is_some(), around[0].is_some(), "pixel {x},{y}");
            if let (Some((position, surface)), Some(hit)) = (found, around[0]) {
                let depths = around.map(|hit| hit.unwrap().distance as f32);
                assert!(depths.iter().any(|depth| depth * 0.9999 <= position.z), "pixel {x},{y}");
                assert!(depths.iter().any(|depth| depth * 1.0001 >= position.z), "pixel {x},{y}");
                assert!(
                    (view.rotation * hit.normal.as_vec3())
                        .abs_diff_eq(surface.normal.0.into(), 1e-3)
                );
                let albedo = scene.instances[hit.instance].material.albedo.truncate();
                assert!(albedo.abs_diff_eq(surface.albedo.0.into(), 1e-4), "pixel {x},{y}");
                hits += 1;
            }
        }
        assert_eq!(renderer.gbuffer().depth_ranges(), ranges);
    }
    assert!(hits > total / 3 && skipped < total / 50, "{hits} hits, {skipped} skipped of {total}");
}

/// The inside of a lumpy ball of 2 × `rings`² triangles, whose seam shares its vertices.
fn cave(rng: &mut Rng, rings: u32, radius: f32) -> Scene {
    let mut positions = Vec::new();
    for (ring, step) in (0..=rings).flat_map(|ring| (0..rings).map(move |step| (ring, step))) {
        let [down, round] = [ring, 2 * step]
            .map(|part| Vec2::from_angle(part as f32 / rings as f32 * std::f32::consts::PI));
        let pole = ring == 0 || ring == rings;
        let lumpy = Vec3::new(round.x * down.y, down.x, round.y * down.y)
            * (1.0 + rng.f32() * 0.3 / rings as f32);
        positions.push(if pole { Vec3::Y * down.x } else { lumpy } * radius);
    }
    let quad = |at: u32| {
        let next = at - at % rings + (at + 1) % rings;
        [[at, next, at + rings], [next, next + rings, at + rings]]
    };
    let mut scene = Scene::default();
    let mesh = mesh(positions, (0..rings * rings).flat_map(quad).collect());
    scene.add(
        &mesh,
        &Arc::new(Material { two_sided: true, ..Material::default() }),
        Affine3A::IDENTITY,
    );
    scene
}

#[test]
fn a_closed_mesh_lets_no_sky_through() {
    let mut rng = Rng::with_seed(2);
    // From triangles that need every kind of clipping, to ones far smaller than a pixel.
    for (rings, radius, fov) in
        [(3, 5.0, 2.5), (4, 3000.0, 0.01), (9, 1.0, 2.8), (40, 5.0, 1.0), (400, 5.0, 2.0)]
    {
        let scene = cave(&mut rng, rings, radius);
        for _ in 0..12 {
            let eye = random_vector(&mut rng) * radius * 0.15;
            let view = View::look_at(eye, eye + random_vector(&mut rng), fov, [203, 151]);
            let depths =
                drawn(Frame::new(&Profile::ELDEN_RING, view), &scene, &[]).gbuffer().depths();
            assert_eq!(depths.pixels.iter().position(|&depth| depth <= 0.0), None, "{rings} rings");
        }
    }
}

#[test]
fn samples_on_an_edge_go_to_the_top_and_left() {
    // The square's sides and diagonal all run through pixel centres, from 8.5 to 24.5.
    let transform = Affine3A::from_translation(Vec3::new(0.5, -0.5, 16.0))
        * Affine3A::from_scale(Vec3::splat(8.0));
    let frame = straight_ahead([32, 32]);
    let mut covers = vec![0; 32 * 32];
    for triangle in [[0, 1, 2], [0, 2, 3]] {
        let mut scene = Scene::default();
        scene.add(&mesh(square().positions, vec![triangle]), &Arc::default(), transform);
        let depths = drawn(frame, &scene, &[]).gbuffer().depths().pixels;
        covers.iter_mut().zip(depths).for_each(|(count, depth)| *count += u8::from(depth > 0.0));
    }
    let expected =
        pixels(&frame).map(|(x, y)| u8::from((8..24).contains(&x) && (8..24).contains(&y)));
    assert_eq!(covers, expected.collect::<Vec<_>>());
}

#[test]
fn depth_is_reversed_and_ends_at_both_planes() {
    for (z, expected) in [(0.04, 0.0), (0.1, 0.499_997_5), (5000.0, 5e-6), (10_100.0, 0.0)] {
        let mut scene = Scene::default();
        add_square(&mut scene, square(), Material::default(), filling(z));
        let depth = drawn(straight_ahead([8, 8]), &scene, &[]).gbuffer().depths().at(3, 3);
        assert!((depth - expected).abs() <= expected * 1e-4, "{depth} at {z} m");
    }
}

#[test]
fn of_two_surfaces_at_one_depth_the_later_is_seen() {
    let mut scene = Scene::default();
    for gloss in [0.0, 1.0] {
        add_square(&mut scene, square(), Material { gloss, ..Material::default() }, filling(3.0));
    }
    assert_eq!(
        drawn(straight_ahead([8, 8]), &scene, &[]).gbuffer().pixel(2, 5).unwrap().1.gloss,
        1.0
    );
}

#[test]
fn instances_that_are_not_finite_or_are_flat_draw_nothing() {
    let mut scene = Scene::default();
    for scale in [f32::NAN, f32::INFINITY, 0.0] {
        add_square(
            &mut scene,
            square(),
            Material::default(),
            filling(3.0) * Affine3A::from_scale(Vec3::splat(scale)),
        );
    }
    for level in SimdLevel::available() {
        let mut renderer = Renderer::new(level);
        draw(&mut renderer, straight_ahead([40, 40]), &scene, &[]);
        assert!(renderer.gbuffer().depths().pixels.iter().all(|&depth| depth == 0.0));
    }
}

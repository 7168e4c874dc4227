//! The night sky, the moon, and the far towers in its haze.

use std::{f32::consts::PI, sync::Arc};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3, vec4};
use soulslight_scene::{Encoding, Material, Scene};

use super::{
    masonry::{Opening, spire},
    noise::{Dice, Noise, paint, ramp},
    palette::Palette,
};
use crate::shapes::{Form, Put, glowing};

/// The way to the moon.
const MOON: Vec3 = vec3(0.335, 0.425, 0.841);
/// To the sky, in metres.
const DISTANCE: f32 = 400.0;
/// The sky's map spends half its radius on this angle round the moon, in radians.
const SHARP_ANGLE: f32 = 0.6;

pub fn scene(palette: &Palette) -> Scene {
    let mut scene = Scene::default();
    let (noise, to_moon) = (&palette.noise, Quat::from_rotation_arc(Vec3::Z, MOON.normalize()));
    let glowing = |brightness: f32, emission_map| {
        Arc::new(Material { emission_map, ..glowing(Vec3::splat(brightness)) })
    };
    let direction = |uv: Vec2| {
        let (outward, radius) = (2.0 * uv - 1.0).normalize_and_length();
        let (sin, cos) =
            (SHARP_ANGLE * radius / (1.0 + SHARP_ANGLE / PI - radius.min(1.0))).sin_cos();
        to_moon * (outward * sin).extend(cos)
    };
    let polar = |uv: Vec2| 0.5 + Vec2::from_angle(2.0 * PI * uv.x.fract()) * 0.5 * uv.y;
    let dome = Form::sheet([48, 48], |uv| direction(polar(uv)) * DISTANCE)
        .edited(|vertex| vertex.uv = polar(vertex.uv));
    let clouds = paint(512, Encoding::Srgb, |uv| night(noise, direction(uv)).extend(1.0));
    scene.put(dome, &glowing(0.06, clouds));

    let seas = |uv: Vec2| {
        (vec3(0.82, 0.91, 1.0) * (0.62 + 0.38 * ramp(0.25, 0.65, noise.at(uv * 0.4)))).extend(1.0)
    };
    let moon = Form::ring(0.0, 14.0, 48)
        .edited(|vertex| vertex.uv = vertex.position.truncate() / 28.0 + 0.5);
    // Square to the picture, whose wide angle would otherwise stretch it.
    let Vec3 { x, y, z } = MOON * 0.95 * DISTANCE;
    let moon = moon.placed(Affine3A::from_rotation_x(-0.15)).at(x, y, z);
    scene.put(moon, &glowing(0.3, paint(128, Encoding::Srgb, seas)));
    scene.put(stars(noise), &glowing(0.05, None));
    add_far_towers(&mut scene, palette);
    scene
}

/// How thick the cloud is along `direction`, from 0 to 1.
fn cloud(noise: &Noise, direction: Vec3) -> f32 {
    let overhead = vec2(direction.x * 0.35, direction.z * 0.5) / (direction.y.abs() + 0.25);
    ramp(0.36, 0.66, noise.at(overhead + vec2(0.45, 0.1)))
}

/// The sky's colour along `direction`, as sRGB.
fn night(noise: &Noise, direction: Vec3) -> Vec3 {
    let from_moon = direction.distance(MOON);
    let halo = 1.0 / (1.0 + 40.0 * from_moon * from_moon);
    let haze = ramp(0.6, 0.0, direction.y);
    let clear =
        vec3(0.1, 0.15, 0.24) + vec3(0.1, 0.15, 0.18) * haze + vec3(0.42, 0.48, 0.52) * halo;
    let cloud = cloud(noise, direction);
    // Thin cloud catches the moonlight, and thick cloud shuts it out.
    let lining = 4.0 * cloud * (1.0 - cloud);
    clear * (1.0 - 0.4 * cloud) + vec3(0.9, 0.95, 1.0) * lining * (0.04 + 0.3 * halo)
}

fn stars(noise: &Noise) -> Form {
    let mut dice = Dice::new(6);
    let star = |_| {
        let (direction, size) = (dice.offset(1.0).normalize(), dice.between(0.5, 0.9).powi(2));
        let turn = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Z, direction));
        (direction.y > 0.25 && cloud(noise, direction) < 0.05 && direction.distance(MOON) > 0.15)
            .then(|| Form::card(Vec2::splat(size)).at(0.0, 0.0, 0.97 * DISTANCE).placed(turn))
    };
    (0..5000).filter_map(star).collect()
}

fn add_far_towers(scene: &mut Scene, palette: &Palette) {
    let turret = |radius: f32, height: f32| {
        let crown = [
            [1.25 * radius, height],
            [1.25 * radius, height - 0.7 * radius],
            [radius, height - 1.2 * radius],
            [radius, -16.0],
        ];
        Form::from_iter([
            Form::lathe(&crown, 12),
            spire(1.35 * radius, 4.0 * radius).at(0.0, height, 0.0),
        ])
    };
    let mut tower = turret(1.0, 0.0);
    tower.add(turret(0.3, 0.0).at(1.25, -0.4, 0.0).fanned(3, Vec3::Y, 2.0 * PI / 3.0));
    let slits = [(-0.3, -1.9), (0.2, -3.4)]
        .map(|(x, y)| Opening::arch(x, y, 0.06, 0.25).pane().at(0.0, 0.0, -1.05));
    let (tower, slits) = (tower.mesh(), Form::from_iter(slits).mesh());
    let sites = [
        (21.5, 52.0, 21.0, 1.6),
        (37.0, 66.0, 27.5, 2.0),
        (36.5, 88.0, 27.0, 2.2),
        (50.0, 78.0, 24.0, 2.0),
        (50.0, 110.0, 27.0, 2.4),
        (-23.0, 42.0, 23.0, 1.7),
    ];
    for (x, z, height, radius) in sites {
        let emission = vec3(0.0006, 0.0012, 0.0024) * f32::powf(z / 50.0, 1.5);
        let hazy = Material { albedo: vec4(0.1, 0.1, 0.1, 1.0), emission, ..Material::default() };
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::splat(radius),
            Quat::from_rotation_y(x / z),
            vec3(x, height, z),
        );
        scene.add(&tower, &Arc::new(hazy), place);
        scene.add(&slits, &palette.lit_window, place);
    }
}

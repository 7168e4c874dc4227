//! Torches and braziers: where they stand, their ironwork and their flames.

use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    sync::Arc,
};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3, vec4};
use soulslight_scene::{Alpha, Encoding, Material, Mesh, Scene};

use super::{
    cloister::{self, bay},
    keep,
    noise::{Dice, paint, ramp},
    palette::Palette,
    yard::SWORD,
};
use crate::shapes::{Form, Put, glowing};

/// From a wall to the flame of a torch on it, in metres.
const BRACKET: f32 = 0.6;

/// What holds a fire.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    /// A bowl on a foot, 1.3 m below the light.
    Brazier,
    /// On a wall that faces -Z, turned by this many radians about Y.
    Torch(f32),
}

const FACING_GATE: Holder = Holder::Torch(0.0);
const FACING_YARD: Holder = Holder::Torch(-FRAC_PI_2);
const WALK: f32 = cloister::FRONT - cloister::DEPTH + BRACKET;
const KEEP: f32 = keep::FRONT - BRACKET;

/// The middle of each flame, where the demo's bank has a light, and what holds it.
const FIRES: [(Vec3, Holder); 9] = [
    (vec3(-4.1, 2.73, 7.2), Holder::Brazier),
    (vec3(4.1, 2.73, 7.2), Holder::Brazier),
    (vec3(-3.4, 4.6, KEEP), FACING_GATE),
    (vec3(3.4, 4.6, KEEP), FACING_GATE),
    (vec3(WALK, 2.6, bay(-0.2)), FACING_YARD),
    (vec3(-8.1, 1.44, bay(1.6)), Holder::Brazier),
    (vec3(cloister::FRONT + BRACKET, 3.5, bay(1.5)), FACING_YARD),
    (vec3(14.5, 3.1, KEEP), FACING_GATE),
    (vec3(-0.5, keep::TERRACE + 1.3, 15.6), Holder::Brazier),
];

pub fn scene(palette: &Palette) -> Scene {
    let (brazier, torch) = (brazier().mesh(), torch().mesh());
    // Cards that cross at the light are edge-on to it, and so cannot shade it.
    let flame = Form::card(vec2(0.9, 1.3)).at(0.0, 0.2, 0.0).fanned(3, Vec3::Y, PI / 3.0).mesh();
    let burning = Arc::new(burning(palette));
    let mut scene = Scene::default();
    for (position, holder) in FIRES {
        let (ironwork, yaw, size) = match holder {
            Holder::Brazier => (&brazier, 0.0, 1.0),
            Holder::Torch(yaw) => (&torch, yaw, 0.55),
        };
        let place = |size: f32, yaw: f32| {
            Affine3A::from_scale_rotation_translation(
                Vec3::splat(size),
                Quat::from_rotation_y(yaw),
                position,
            )
        };
        scene.add(ironwork, &palette.iron, place(1.0, yaw));
        scene.add(&flame, &burning, place(size, position.element_sum()));
    }
    add_candles(&mut scene, &flame, &burning);
    scene.put(sparks(), &Arc::new(glowing(vec3(0.4, 0.09, 0.01))));
    scene
}

/// Rising from each brazier, and leaning with the wind.
fn sparks() -> Form {
    let mut dice = Dice::new(8);
    let spark = |position: Vec3| {
        let rise = 0.5 + 1.8 * dice.between(0.0, 1.0).powi(2);
        let at = position + vec3(-0.12 * rise * rise, rise, 0.0) + dice.offset(0.15 + 0.15 * rise);
        let turn = Quat::from_rotation_z(dice.between(-0.3, 0.8));
        Form::card(vec2(0.012, 0.05)).placed(Affine3A::from_rotation_translation(turn, at))
    };
    let braziers = FIRES.iter().filter(|(_, holder)| *holder == Holder::Brazier);
    braziers.flat_map(|&(position, _)| [position; 24]).map(spark).collect()
}

/// Offerings on the steps round the sword.
fn add_candles(scene: &mut Scene, flame: &Arc<Mesh>, burning: &Arc<Material>) {
    let mut dice = Dice::new(7);
    let mut candles = Form::default();
    for index in 0..22 {
        let (ring, step) = if index % 3 == 0 { (1.25, SWORD.y / 2.0) } else { (0.65, SWORD.y) };
        let round = Vec2::from_angle(dice.between(3.3, 5.2)) * (ring + dice.between(-0.15, 0.25));
        let (x, z, top) = (SWORD.x + round.x, SWORD.z + round.y, step + dice.between(0.05, 0.24));
        candles.add(Form::lathe(&[[0.0, top], [0.022, top], [0.028, step]], 8).at(x, 0.0, z));
        let wick = Affine3A::from_translation(vec3(x, top + 0.035, z));
        scene.add(flame, burning, wick * Affine3A::from_scale(vec3(0.055, 0.085, 0.055)));
    }
    let wax = Material {
        albedo: vec4(0.5, 0.42, 0.3, 1.0),
        translucency: 1.0,
        emission: vec3(0.012, 0.005, 0.001),
        ..Material::default()
    };
    scene.put(candles, &Arc::new(wax));
}

/// A basket of `count` bars that curve up and out from `foot` to a rim of `radius` at `top`.
fn basket(count: u32, radius: f32, foot: f32, top: f32) -> Form {
    let thickness = 0.008 + 0.035 * radius;
    let bar = Form::tube([4, 6], Vec3::Z, |t| {
        (
            vec3(radius * (t * 1.7).sin(), foot + (top - foot) * 1.3 * t * t, 0.0),
            thickness * (1.3 - t),
        )
    });
    let mut basket = bar.fanned(count, Vec3::Y, TAU / count as f32);
    basket.add(Form::tube([4, 16], Vec3::Y, |t| {
        let (sin, cos) = (t * TAU).sin_cos();
        (vec3(radius * cos, top, radius * sin), thickness)
    }));
    basket
}

fn brazier() -> Form {
    let foot = [[0.0, -0.5], [0.26, -0.55], [0.06, -0.72], [0.1, -0.9], [0.05, -1.1], [0.3, -1.3]];
    [Form::lathe(&foot, 12), basket(12, 0.4, -0.68, -0.32)].into_iter().collect()
}

fn torch() -> Form {
    let stave = Form::lathe(&[[0.0, -0.26], [0.05, -0.28], [0.015, -0.85]], 8);
    let arm = Form::tube([5, 8], Vec3::X, |t| (vec3(0.0, -0.5 - 0.4 * t * t, BRACKET * t), 0.02));
    let plate = Form::block(vec3(0.14, 0.45, 0.2), 0.02).at(0.0, -0.85, BRACKET);
    [stave, arm, plate, basket(6, 0.12, -0.38, -0.18)].into_iter().collect()
}

fn burning(palette: &Palette) -> Material {
    let heat = |uv: Vec2| {
        let height = 1.0 - uv.y;
        let lick = palette.noise.at(uv * vec2(0.3, 0.22)) - 0.5;
        let across = (uv.x - 0.5 + 0.6 * lick * height).abs();
        let tongues = palette.noise.at(vec2(uv.x * 0.55 + 0.15 * lick, uv.y * 0.1) + 0.3) - 0.5;
        let body =
            0.8 - height - 4.5 * across * across - 0.5 * across + 1.6 * tongues * height.sqrt();
        body * ramp(0.0, 0.12, height) - ramp(0.3, 0.5, (uv.x - 0.5).abs()) - 0.02
    };
    let texel = |uv: Vec2| {
        let heat = heat(uv);
        let color = vec3(0.42, 0.13, 0.02).lerp(vec3(1.0, 0.68, 0.3), ramp(-0.1, 0.65, heat));
        color.extend(ramp(-0.03, 0.03, heat))
    };
    let map = paint(128, Encoding::Srgb, texel);
    Material {
        albedo_map: map.clone(),
        emission_map: map,
        alpha: Alpha::Test(0.5),
        ..glowing(Vec3::ONE)
    }
}

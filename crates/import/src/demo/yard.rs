//! The open courtyard: its flagstones, its outer walls and the sword in the moonlight.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, vec3, vec4};
use soulslight_scene::{Alpha, Material, Scene};

use super::{
    keep,
    masonry::{Mason, Opening, weathered},
    noise::{Dice, ramp},
    palette::Palette,
};
use crate::shapes::{Form, Put};

/// Where the sword is driven into its dais.
pub const SWORD: Vec3 = vec3(5.7, 0.3, -2.2);
/// The guardroom's window, in the wall whose face is at [`keep::FRONT`].
pub const WINDOW: Opening = Opening::arch(9.6, 1.5, 0.8, 1.5);
const WALL_HEIGHT: f32 = 5.25;

pub fn scene(palette: &Palette) -> Scene {
    let mut scene = Scene::default();
    let mason = &mut Mason(Dice::new(4));
    scene.put(flagstones(mason, palette), &palette.wet_stone);
    let dais = dais(mason).edited(|vertex| vertex.tint *= 0.5);
    scene.put(dais.at(SWORD.x, 0.0, SWORD.z), &palette.stone);
    scene.put(outer_wall(mason).at(0.0, 0.0, keep::FRONT), &palette.stone);

    let glass = Material {
        albedo: vec4(0.1, 0.55, 0.42, 0.45),
        gloss: 0.95,
        translucency: 0.6,
        alpha: Alpha::Blend,
        two_sided: true,
        ..Material::default()
    };
    scene.put(WINDOW.pane().at(0.0, 0.0, keep::FRONT + 0.1), &glass.into());

    let steel = Material {
        albedo: vec4(0.5, 0.62, 0.8, 1.0),
        gloss: 0.35,
        metal: 0.5,
        ..Material::default()
    };
    let lean = Quat::from_euler(EulerRot::YXZ, 0.5, 0.05, -0.1);
    scene.add(&sword().mesh(), &Arc::new(steel), Affine3A::from_rotation_translation(lean, SWORD));
    scene
}

/// Cloth of `size` that hangs in folds from the origin. `phase` makes each hang its own way.
pub fn banner(size: Vec2, phase: f32) -> Form {
    Form::sheet([32, 24], |uv| {
        let folds =
            (uv.x * 15.0 + 2.5 * uv.y + phase).sin() + 0.5 * (uv.x * 26.0 - 4.0 * uv.y).sin();
        let sway = (uv.y * 4.0 + phase).sin() * uv.y;
        let x = (uv.x - 0.5) * size.x * (1.0 - 0.1 * uv.y) + 0.09 * sway;
        vec3(x, -uv.y * size.y, folds * (0.015 + 0.06 * uv.y) + 0.06 * sway)
    })
}

fn flagstones(mason: &mut Mason, palette: &Palette) -> Form {
    let mut paving = Form::default();
    for (y, width) in mason.cut(-13.0..keep::FRONT + 4.0, 0.62) {
        for (x, length) in mason.cut(-8.0..24.0, 0.9) {
            paving.add(mason.ashlar(vec3(length, width, 0.2), vec3(x, y, 0.1)));
        }
    }
    paving.placed(Affine3A::from_rotation_x(FRAC_PI_2)).edited(|vertex| {
        let moss = ramp(0.5, 0.7, palette.noise.at(vertex.position.xz() / 24.0));
        vertex.tint *= Vec3::ONE.lerp(vec3(0.55, 0.65, 0.45), moss);
    })
}

fn outer_wall(mason: &mut Mason) -> Form {
    let mut wall = mason.wall(WALL_HEIGHT, |_| 7.0..24.0, &[WINDOW]);
    wall.add(mason.battlement(7.4..24.0, WALL_HEIGHT));
    wall.add(mason.ledge(8.4..10.8, [1.55, -0.2], [0.2, 0.8]));
    for side in [-0.4, 0.4] {
        let light = Opening::arch(WINDOW.center.x + side, 1.5, 0.4, 1.4);
        wall.add(light.moulding(0.055).at(0.0, 0.0, 0.1));
    }
    wall.add(
        Opening::circle(WINDOW.center + Vec2::Y * 0.75, 0.27).moulding(0.05).at(0.0, 0.0, 0.1),
    );
    wall.add(mason.wall(WALL_HEIGHT, |_| 8.0..14.0, &[]).at(0.0, 0.0, 3.0));
    for x in [12.6, 16.4, 20.2] {
        for course in (0..9).map(|course| course as f32) {
            let depth = 1.3 - 0.35 * (course / 3.0).floor();
            wall.add(
                mason.block(vec3(0.7, 0.5, depth), vec3(x, 0.25 + 0.5 * course, -depth / 2.0)),
            );
        }
    }
    wall
}

/// Two round steps of wedges.
fn dais(mason: &mut Mason) -> Form {
    let mut dais =
        weathered(Form::lathe(&[[0.0, SWORD.y], [0.6, SWORD.y], [0.6, 0.0]], 16), Vec3::ONE);
    for (radius, top) in [(0.8, SWORD.y), (1.3, SWORD.y / 2.0)] {
        for (along, length) in mason.cut(0.0..TAU * radius, 0.5) {
            let wedge = mason.block(vec3(length, 0.3, 0.55), vec3(0.0, top - 0.15, radius));
            let wedge = wedge.edited(|vertex| vertex.position.x *= vertex.position.z / radius);
            dais.add(wedge.placed(Affine3A::from_rotation_y(along / radius)));
        }
    }
    dais
}

/// Point down, with the tip just under height 0.
fn sword() -> Form {
    let blade = Form::lathe(&[[0.085, 1.45], [0.07, 0.2], [0.0, -0.2]], 4);
    let guard = Form::tube([8, 12], Vec3::Z, |t| {
        let x = 2.0 * t - 1.0;
        (vec3(0.33 * x, 1.47 - 0.08 * x * x, 0.0), 0.036 - 0.024 * x.abs())
    });
    let hilt =
        [[0.0, 1.97], [0.048, 1.91], [0.018, 1.85], [0.027, 1.68], [0.022, 1.52], [0.05, 1.47]];
    let flattened = Affine3A::from_scale(vec3(1.0, 1.0, 0.25));
    [blade.placed(flattened), guard, Form::lathe(&hilt, 10)].into_iter().collect()
}

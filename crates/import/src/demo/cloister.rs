//! The arcade along the courtyard's left side, and the gallery over it.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, vec2, vec3};
use soulslight_scene::Scene;

use super::{
    masonry::{Mason, Opening, column, spire},
    noise::Dice,
    palette::Palette,
    yard::banner,
};
use crate::shapes::{Form, Put};

/// The X of its face.
pub const FRONT: f32 = -7.0;
/// From its face to the wall behind the walk.
pub const DEPTH: f32 = 3.0;
const BAY: f32 = 3.4;
const HEIGHT: f32 = 8.25;

/// The Z of the middle of a bay, counted from the keep.
pub const fn bay(index: f32) -> f32 {
    8.9 - BAY * index
}

pub fn scene(palette: &Palette) -> Scene {
    let mason = &mut Mason(Dice::new(3));
    let half = BAY / 2.0;
    let arch = Opening::arch(0.0, 0.0, 1.25, 2.6);
    let windows = [-0.6, 0.6].map(|x| Opening::arch(x, 5.625, 0.24, 1.1));

    let mut stone = mason.wall(HEIGHT, |_| -half..half, &[arch, windows[0], windows[1]]);
    stone.add(mason.wall(5.25, |_| -half..half, &[]).at(0.0, 0.0, DEPTH));
    stone.add(mason.ledge(-half..half, [5.5, -0.18], [0.25, DEPTH + 0.5]));
    stone.add(mason.ledge(-half..half, [0.14, -0.5], [0.2, DEPTH + 0.5]));
    stone.add(mason.battlement(-half..half + 0.11, HEIGHT));
    stone.add(arch.moulding(0.08).at(0.0, 0.0, -0.08));
    stone.add(arch.grown(0.42).moulding(0.06).at(0.0, 0.0, -0.08));
    stone.add(windows.iter().map(|window| window.moulding(0.05).at(0.0, 0.0, -0.06)).collect());
    for x in [-1.25, 1.25] {
        stone.add(column(0.16, 2.6).at(x, 0.1, -0.1));
    }
    stone.add(column(0.13, 3.0).at(half, 5.5, -0.15));
    stone.add(spire(0.26, 1.7).at(half, 8.5, -0.3));
    let (stone, panes) = (
        stone.mesh(),
        windows.iter().map(Opening::pane).collect::<Form>().at(0.0, 0.0, 0.03).mesh(),
    );

    let mut scene = Scene::default();
    let place = |index: f32| {
        Affine3A::from_translation(vec3(FRONT, 0.0, bay(index)))
            * Affine3A::from_rotation_y(-FRAC_PI_2)
    };
    for index in -1..6 {
        scene.add(&stone, &palette.stone, place(index as f32));
        let behind = if index % 2 == 1 { &palette.lit_window } else { &palette.iron };
        scene.add(&panes, behind, place(index as f32));
    }
    let end_wall = mason.wall(5.25, |_| FRONT - DEPTH..FRONT, &[]);
    scene.put(end_wall.at(0.0, 0.0, bay(-0.9)), &palette.stone);
    let curtain = banner(vec2(1.7, 3.1), 1.0).at(0.0, 3.8, 0.1);
    scene.add(&curtain.mesh(), &palette.banner, place(2.0));
    let rail = Form::block(vec3(2.0, 0.06, 0.08), 0.02).at(0.0, 3.8, 0.1);
    scene.add(&rail.mesh(), &palette.iron, place(2.0));
    scene
}

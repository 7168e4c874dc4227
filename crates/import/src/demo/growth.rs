//! The golden tree, its fallen leaves, and ivy.

use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    sync::Arc,
};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3, vec4};
use soulslight_scene::{Alpha, Encoding, Material, Scene};

use super::{
    cloister, keep,
    noise::{Dice, paint, ramp},
    palette::Palette,
};
use crate::shapes::{Form, Put};

/// The foot of the tree.
const TREE: Vec3 = vec3(12.9, -0.2, 3.4);
const GOLD: Vec3 = vec3(0.8, 0.31, 0.045);
const GREEN: Vec3 = vec3(0.07, 0.15, 0.045);

struct Garden {
    dice: Dice,
    wood: Form,
    leaves: Form,
}

pub fn scene(palette: &Palette) -> Scene {
    let mut garden = Garden { dice: Dice::new(5), wood: Form::default(), leaves: Form::default() };
    garden.branch(TREE, vec3(-0.3, 2.7, 0.0), 0.42, 6);
    for _ in 0..2200 {
        let drift = (garden.dice.offset(7.0) + garden.dice.offset(5.0)).with_y(0.24);
        garden.leaf(
            TREE + drift - vec3(2.0, 0.0, 2.0),
            Quat::from_rotation_x(FRAC_PI_2),
            0.13,
            GOLD * 0.6,
        );
    }
    for pier in [0.5, 2.5] {
        let top = vec3(cloister::FRONT + 0.25, 8.2, cloister::bay(pier));
        garden.ivy(top, Quat::from_rotation_y(-FRAC_PI_2), 6.0);
    }
    for x in [7.9, 12.0, 17.5] {
        garden.ivy(vec3(x, 5.6, keep::FRONT - 0.35), Quat::IDENTITY, 4.0);
    }

    let mut scene = Scene::default();
    let bark = Material {
        albedo: vec4(0.1, 0.085, 0.07, 1.0),
        normal_scale: 3.0,
        gloss: 0.0,
        ..Material::clone(&palette.stone)
    };
    scene.put(garden.wood, &Arc::new(bark));
    scene.put(garden.leaves, &Arc::new(foliage()));
    scene
}

impl Garden {
    /// Grows a limb from `start`, and `forks` more generations from its end.
    fn branch(&mut self, start: Vec3, reach: Vec3, radius: f32, forks: u32) {
        let bend = self.dice.offset(0.5 * reach.length());
        let path = |t: f32| (start + reach * t + bend * t * (1.0 - t), radius * (1.0 - 0.36 * t));
        let across = reach.normalize().any_orthonormal_vector();
        // It starts a little early, to close the joint.
        let limb = Form::tube([3 + 2 * forks, 2 + forks], across, |t| path(1.08 * t - 0.08));
        let mut bark = Dice::new(forks.into());
        self.wood.add(limb.edited(|vertex| {
            let furrow = bark.between(0.0, 1.0);
            vertex.position -=
                vertex.normal * 0.2 * radius * furrow * (PI * vertex.uv.x).sin().abs().sqrt();
            vertex.tint *= 1.2 - 0.9 * furrow;
            vertex.uv *= vec2(1.0, 0.1 * reach.length());
        }));
        if forks == 0 {
            for _ in 0..34 {
                let at = path(self.dice.between(0.0, 1.1)).0 + self.dice.offset(0.3);
                let turn = Quat::from_scaled_axis(self.dice.offset(2.0));
                self.leaf(at, turn, 0.17, GOLD);
            }
            return;
        }
        let count = 2 + forks % 2;
        let first = self.dice.between(0.0, 6.0);
        for index in 0..count {
            let round = first + TAU * index as f32 / count as f32;
            let axis = Quat::from_axis_angle(reach.normalize(), round) * across;
            let fork = Quat::from_axis_angle(axis, self.dice.between(0.35, 0.8)) * reach;
            let fork = fork * self.dice.between(0.62, 0.86);
            self.branch(start + reach, fork, 0.62 * radius, forks - 1);
        }
    }

    /// Strands that hang up to `length` from round `top`, on a wall turned by `facing`.
    fn ivy(&mut self, top: Vec3, facing: Quat, length: f32) {
        for _ in 0..14 {
            let mut along = self.dice.between(-1.0, 1.0);
            let drop = length * (1.1 - along.abs()) * self.dice.between(0.4, 1.0);
            for step in 0..(drop / 0.08) as u32 {
                along += self.dice.between(-0.04, 0.04);
                let at = facing * vec3(along, -0.08 * step as f32, 0.0) + self.dice.offset(0.08);
                self.leaf(top + at, facing, 0.2, GREEN);
            }
        }
    }

    fn leaf(&mut self, at: Vec3, facing: Quat, size: f32, color: Vec3) {
        let tilt = Quat::from_scaled_axis(self.dice.offset(0.4));
        let turn = facing * tilt * Quat::from_rotation_z(self.dice.between(-2.0, 2.0));
        let tint =
            color * self.dice.between(0.5, 1.2) * vec3(1.0, self.dice.between(0.6, 1.2), 1.0);
        let leaf = Form::card(Vec2::splat(size)).edited(|vertex| vertex.tint = tint);
        self.leaves.add(leaf.placed(Affine3A::from_rotation_translation(turn, at)));
    }
}

/// A white leaf of five lobes, for the vertices to colour.
fn foliage() -> Material {
    let leaf = |uv: Vec2| {
        let from_stalk = uv - vec2(0.5, 0.4);
        let angle = from_stalk.x.atan2(from_stalk.y);
        let lobe = (2.5 * angle).sin().abs();
        let edge = (0.46 + 0.12 * angle.cos()) * (1.0 - 0.35 * lobe);
        Vec3::splat(1.0 - 0.2 * lobe).extend(ramp(0.03, -0.03, from_stalk.length() - edge))
    };
    Material {
        albedo_map: paint(64, Encoding::Srgb, leaf),
        gloss: 0.05,
        translucency: 0.5,
        alpha: Alpha::Test(0.5),
        two_sided: true,
        ..Material::default()
    }
}

//! What stands on the stage.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use soulslight_engine::{Light, Shape};
use soulslight_scene::{Camera, Encoding, Material, Scene, Texture};

use super::{
    crowd,
    site::{Pool, Site},
};
use crate::shapes::{Form, Put, glowing, grid};

/// Dark enough not to burn out at Elden Ring's exposure, and light enough to see at Sekiro's.
const GREY: f32 = 0.3;
/// The spheres' gloss, from left to right.
const GLOSSES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
const MAX_BEADS: usize = 128;
/// The emission of the lines that show reach and cone, which must show at both exposures.
const GUIDE: Vec3 = Vec3::splat(0.08);

/// A ball of space, as its centre and radius.
type Ball = (Vec3, f32);

pub fn scene(site: &Site, camera: &Camera, lights: &[Light]) -> Scene {
    let mut scene = Scene::default();
    let Pool { center, normal, radius, .. } = site.pool;
    let distance = camera.eye.distance(center);
    let ruled = ruled();
    let mut floor = center;
    if !site.pool.is_on_floor() {
        let screen = 1.3 * radius;
        add_plane(&mut scene, &ruled, center, normal, screen);
        let lowest = site.cast.iter().fold(camera.eye.y, |y, light| y.min(light.position.y));
        floor.y = (lowest - 0.1 * distance).min(center.y - screen);
    }
    add_plane(&mut scene, &ruled, floor, Vec3::Y, (40.0 * distance).clamp(50.0, 4000.0));

    let on_stage = crowd::shining(lights).filter(|light| {
        light.position.y > floor.y && light.position.distance(center) < 1.5 * distance
    });
    let beads = crowd::nearest(on_stage, center, MAX_BEADS);
    add_beads(&mut scene, &beads, camera);

    let mut taken: Vec<Ball> = beads.iter().map(|light| (light.position, 0.0)).collect();
    let pools: Vec<Pool> = match site.cast[..] {
        [] | [_] => vec![site.pool],
        _ => site.cast.iter().filter_map(|light| Pool::on_floor(light, floor.y)).collect(),
    };
    add_spheres(&mut scene, &pools, site.gaze, &mut taken);
    if site.pool.is_on_floor() {
        add_pillars(&mut scene, site, &taken);
    }
    if let [light] = &site.cast[..] {
        scene.put(guide(light, &site.pool, camera), &Arc::new(glowing(GUIDE)));
    }
    scene
}

/// Lines along the four edges of a spot's cone, or round the end of a point light's reach.
fn guide(light: &Light, pool: &Pool, camera: &Camera) -> Form {
    let width = 0.0024 * camera.eye.distance(pool.center);
    let Shape::Spot(cone) = light.shape else {
        let lifted = facing(pool.center + pool.normal * width / 3.0, pool.normal);
        return Form::ring(pool.radius - width, pool.radius, 128).placed(lifted);
    };
    let edge = |side: Vec2| {
        let way = (cone.axes * (side * Vec2::from(cone.half_slopes)).extend(1.0)).normalize();
        let throw = (pool.center - light.position).dot(pool.normal) / way.dot(pool.normal);
        let length = if throw > 0.0 { throw.min(light.radius) } else { light.radius };
        let across = way.cross(light.position - camera.eye).normalize_or_zero() * width;
        Form::sheet([1, 1], |uv| light.position + (way * length + across * uv.x) * uv.y)
    };
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().map(edge).collect()
}

fn grey(albedo: f32, gloss: f32) -> Material {
    Material { albedo: Vec3::splat(albedo).extend(1.0), gloss, ..Material::default() }
}

/// Squares of a metre, alternately dull and glossy so that any highlight finds one to show on.
fn ruled() -> Arc<Material> {
    const METRE: u32 = 64;
    let map = |line: u8, squares: [u8; 2]| {
        let texel = |[x, y]: [u32; 2]| {
            let on_line = [x, y].iter().any(|along| (along + 1) % METRE < 2);
            if on_line { line } else { squares[((x / METRE + y / METRE) % 2) as usize] }
        };
        let texels: Vec<_> = grid(2 * METRE, 2 * METRE).map(|at| [texel(at); 4]).collect();
        let texture = Texture::new([2 * METRE; 2], &texels, Encoding::Linear);
        Some(Arc::new(texture.expect("it has a texel for each place")).into())
    };
    Arc::new(Material {
        albedo_map: map(130, [255, 220]),
        finish_map: map(40, [80, 130]),
        ..grey(GREY, 1.0)
    })
}

/// Stands a form that faces -Z at `center`, facing along `normal`.
fn facing(center: Vec3, normal: Vec3) -> Affine3A {
    let right = normal.cross(Vec3::Y).normalize_or(Vec3::X);
    Affine3A::from_mat3_translation(Mat3::from_cols(right, right.cross(normal), -normal), center)
}

fn add_plane(scene: &mut Scene, ruled: &Arc<Material>, center: Vec3, normal: Vec3, half_size: f32) {
    let frame = facing(center, normal);
    // The pattern spans two metres, and its lines fall on the world's whole metres.
    let phase = (frame.matrix3.transpose() * center).xy().rem_euclid(Vec2::splat(2.0));
    let plane = Form::sheet([16, 16], |uv| {
        (Vec2::new(uv.x - 0.5, 0.5 - uv.y) * 2.0 * half_size).extend(0.0)
    })
    .edited(|vertex| vertex.uv = (vertex.position.xy() + phase) / 2.0);
    scene.add(&plane.mesh(), ruled, frame);
}

fn add_beads(scene: &mut Scene, lights: &[Light], camera: &Camera) {
    // Crossed discs look like a ball, but are edge-on to their light and so cannot shade it.
    let disc = Form::ring(0.0, 1.0, 16);
    let mut bead = disc.fanned(4, Vec3::Y, FRAC_PI_2 / 2.0);
    bead.add(disc.placed(Affine3A::from_rotation_x(FRAC_PI_2)));
    let bead = bead.mesh();
    for light in lights {
        let color = (light.diffuse + light.specular).abs();
        let material = Arc::new(glowing(0.25 * color / color.max_element()));
        let size = Vec3::splat(0.005 * camera.eye.distance(light.position).max(0.1));
        let place = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, light.position);
        scene.add(&bead, &material, place);
    }
}

/// `distance` from the centre of `pool`, and `angle` clockwise from its far side or top.
fn beyond(pool: &Pool, gaze: Vec3, angle: f32, distance: f32) -> Vec3 {
    let is_wall = pool.normal.y == 0.0;
    let ahead = if is_wall { -pool.normal } else { gaze.with_y(0.0).normalize() };
    let (far, right) = (if is_wall { Vec3::Y } else { ahead }, Vec3::Y.cross(ahead));
    pool.center + (far * angle.cos() + right * angle.sin()) * distance
}

/// An arc in each pool, on the far side, where they hide little and turn lit faces to the camera.
fn add_spheres(scene: &mut Scene, pools: &[Pool], gaze: Vec3, taken: &mut Vec<Ball>) {
    let sphere = Form::sphere(48).mesh();
    let materials = GLOSSES.map(|gloss| Arc::new(grey(1.6 * GREY, gloss)));
    let stride = if pools.len() > 1 { 2 } else { 1 };
    for pool in pools {
        let radius = 0.075 * pool.breadth;
        for (index, material) in materials.iter().enumerate().step_by(stride) {
            let center = beyond(pool, gaze, 0.7 * (index as f32 - 2.0), 0.36 * pool.breadth)
                + pool.normal * radius;
            if taken.iter().all(|(other, size)| other.distance(center) > 1.5 * (size + radius)) {
                taken.push((center, radius));
                let scaled = Affine3A::from_scale(Vec3::splat(radius));
                scene.add(&sphere, material, Affine3A::from_translation(center) * scaled);
            }
        }
    }
}

fn add_pillars(scene: &mut Scene, site: &Site, taken: &[Ball]) {
    let profile = [[0.0, 9.0], [1.0, 9.0], [1.0, 0.5], [1.4, 0.5], [1.4, 0.0]];
    let (pillar, material) = (Form::lathe(&profile, 32).mesh(), Arc::new(grey(GREY, 0.4)));
    let radius = 0.04 * site.pool.radius;
    // Behind a spot's pool, where they cannot stand in its beam.
    let share = if let [Light { shape: Shape::Spot(_), .. }] = site.cast[..] { 1.15 } else { 0.7 };
    for angle in [-1.25, -0.75, -0.25, 0.25, 0.75, 1.25] {
        let foot = beyond(&site.pool, site.gaze, angle, share * site.pool.radius);
        if taken.iter().all(|(other, size)| other.xz().distance(foot.xz()) > size + 2.0 * radius) {
            let scaled = Affine3A::from_scale(Vec3::splat(radius));
            scene.add(&pillar, &material, Affine3A::from_translation(foot) * scaled);
        }
    }
}

//! Where the camera stands.

use glam::{Quat, Vec3};
use soulslight_cpu::Renderer;
use soulslight_engine::{Light, Profile, Shape, View};
use soulslight_scene::{Camera, Frame, Scene};

use super::Options;
use crate::{Error, Result, maps::Map};

/// How far from a light a camera stands to fill the picture with its pool, in metres.
pub(super) fn viewing_distance(light: &Light) -> f32 {
    1.25 * light.radius.clamp(1.0, 100.0)
}

/// `camera`, moved straight towards `light` until its pool fills the picture.
pub fn facing(light: &Light, camera: Camera) -> Camera {
    let distance = viewing_distance(light);
    let target = match light.shape {
        Shape::Spot(cone) => light.position + cone.axes.z_axis * distance * 0.4,
        _ => light.position,
    };
    let eye = target + (camera.eye - target).clamp_length(1.0, distance);
    if eye.is_finite() { Camera { eye, target, ..camera } } else { camera }
}

/// A camera that looks at `light` from the side on which `walls` leave it the most room.
pub(super) fn in_the_open(light: &Light, walls: &Scene) -> Camera {
    let (target, distance) = (light.position, viewing_distance(light));
    let room = |step: u8| {
        let way = Quat::from_rotation_y(f32::from(step) * std::f32::consts::FRAC_PI_6)
            * Vec3::new(0.0, 0.25, -1.0).normalize();
        // Past the light's own fixture, which may well be all round it.
        let view = View { near: 0.6, ..View::look_at(target, target + way, 0.3, [8, 8]) };
        let mut renderer = Renderer::new(Frame::new(&Profile::ELDEN_RING, view));
        renderer.rasterize(walls);
        way * (0.85 * renderer.gbuffer().depth_ranges()[0].near).min(distance)
    };
    let back = (0..12)
        .rev()
        .map(room)
        .max_by(|a, b| a.length().total_cmp(&(b.length() - 1e-3)))
        .unwrap_or(Vec3::NEG_Z);
    Camera { eye: target + back, target, fov: Camera::DEFAULT_FOV }
}

/// At eye height on the player start that has the most lights ahead of it.
pub(super) fn at_a_start(map: &Map, lights: &[Light]) -> Option<Camera> {
    const EYE_HEIGHT: f32 = 1.7;
    const AHEAD: f32 = 15.0;
    let lights_ahead = |(place, way): &&(Vec3, Vec3)| {
        lights
            .iter()
            .filter(|light| light.position.distance(place + way * AHEAD) < AHEAD + light.radius)
            .count()
    };
    let (place, way) = map.starts.iter().rev().max_by_key(lights_ahead)?;
    let eye = place + Vec3::Y * EYE_HEIGHT;
    Some(Camera { eye, target: eye + way * AHEAD, fov: Camera::DEFAULT_FOV })
}

/// `camera`, but for what `options` say.
pub(super) fn as_asked(camera: Camera, options: &Options) -> Result<Camera> {
    let ahead = camera.target - camera.eye;
    let (eye, target): (Vec3, Vec3) = match (options.eye, options.target) {
        (Some(eye), Some(target)) => (eye, target),
        (None, Some(target)) => (target - ahead, target),
        (Some(eye), None) if eye == camera.target => (eye, eye + ahead),
        (eye, None) => (eye.unwrap_or(camera.eye), camera.target),
    };
    if eye == target {
        return Err(Error::Request(format!("the eye and the target are both at {eye}; move one")));
    }
    Ok(Camera { eye, target, fov: options.fov.unwrap_or(camera.fov) })
}

//! Where the camera stands.

use glam::{Quat, Vec3};
use soulslight_cpu as cpu;
use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::{Light, Profile, Shape, View};
use soulslight_import::{
    Stage, Subject,
    maps::{Map, PlayerStart},
};
use soulslight_scene::{Bounds, Camera, Frame, Scene, World};

use super::{Options, overview};

#[derive(Debug, Clone, Copy)]
pub(super) struct Cameras {
    /// The one that the picture is taken with.
    pub framed: Camera,
    /// The one that there would be if no light had been asked for.
    pub unframed: Camera,
}

/// Chooses the cameras, and builds the stage or the rig of `subject` to suit them.
pub(super) fn choose(subject: &mut Subject, options: &Options) -> Result<Cameras> {
    if let Some(backdrop) = subject.backdrop.as_mut().filter(|it| it.lacks_camera) {
        backdrop.camera = overview::of_scene(&backdrop.scene, options.size);
    }
    if let Some(backdrop) = &subject.backdrop {
        subject.aim_rig(as_asked(backdrop.camera, options)?);
    }
    let lights = subject.lighting.lights();
    let focus = options.light.map(|index| nth_light(&lights, index, subject)).transpose()?;
    let busiest = || Stage::around(&lights, None).camera;
    let (usual, framed) = match &mut subject.backdrop {
        Some(stage) if stage.is_stage => {
            if let Some(place) = options.target.or(options.eye) {
                *stage = Stage::at(&lights, place).into();
            }
            let usual = stage.camera;
            if focus.is_some() {
                *stage = Stage::around(&lights, options.light).into();
            }
            (usual, Some(stage.camera))
        }
        Some(backdrop) => (backdrop.camera, focus.map(|light| facing(&light, backdrop.camera))),
        None => {
            let parts = subject.part_bounds();
            let start = subject.map.as_ref().and_then(|map| at_a_start(map, &lights, &parts));
            let at_lights = || {
                let camera = (!lights.is_empty()).then(busiest);
                camera.filter(|camera| is_among(&parts, camera.target))
            };
            let framed =
                focus.map(|light| match light.position.is_finite() && options.eye.is_none() {
                    true => in_the_open(
                        &light,
                        subject.shapes_near(light.position, 1.2 * viewing_distance(&light)),
                    ),
                    false => facing(&light, busiest()),
                });
            let usual = start.or_else(at_lights);
            (usual.unwrap_or_else(|| overview::of_parts(&parts, options.size)), framed)
        }
    };
    Ok(Cameras {
        framed: as_asked(framed.unwrap_or(usual), options)?,
        unframed: as_asked(usual, options)?,
    })
}

pub(super) fn nth_light(lights: &[Light], index: usize, subject: &Subject) -> Result<Light> {
    lights
        .get(index)
        .copied()
        .ok_or_else(|| Error::no_light(index, lights.len()).in_file(&subject.lighting.path))
}

/// How far from a light a camera stands to fill the picture with its pool, in metres.
fn viewing_distance(light: &Light) -> f32 {
    1.25 * light.radius.clamp(1.0, 100.0)
}

/// `camera`, moved straight towards `light` until its pool fills the picture.
fn facing(light: &Light, camera: Camera) -> Camera {
    let distance = viewing_distance(light);
    let target = match light.shape {
        Shape::Spot(cone) => light.position + cone.axes.z_axis * distance * 0.4,
        _ => light.position,
    };
    let eye = target + (camera.eye - target).clamp_length(1.0, distance);
    if eye.is_finite() { Camera { eye, target, ..camera } } else { camera }
}

/// A camera that looks at `light` from the side on which `walls` leave it the most room.
pub(super) fn in_the_open(light: &Light, walls: Scene) -> Camera {
    let walls = World::new(walls, Vec::new());
    let mut renderer = cpu::Renderer::default();
    let (target, distance) = (light.position, viewing_distance(light));
    let room = |step: u8| {
        let way = Quat::from_rotation_y(f32::from(step) * std::f32::consts::FRAC_PI_6)
            * Vec3::new(0.0, 0.25, -1.0).normalize();
        // Past the light's own fixture, which may well be all round it.
        let view = View { near: 0.6, ..View::look_at(target, target + way, 0.3, [8, 8]) };
        let drawn = renderer.draw(&walls, Frame::new(&Profile::ELDEN_RING, view));
        let nearest = drawn.map_or(distance, |()| renderer.gbuffer().depth_ranges()[0].near);
        way * (0.85 * nearest).min(distance)
    };
    let back = (0..12)
        .rev()
        .map(room)
        .max_by(|a, b| a.length().total_cmp(&(b.length() - 1e-3)))
        .unwrap_or(Vec3::NEG_Z);
    Camera { eye: target + back, target, fov: Camera::DEFAULT_FOV }
}

/// Whether any of the boxes of `parts` is near `point`.
fn is_among(parts: &[Bounds], point: Vec3) -> bool {
    /// In metres.
    const NEAR: f32 = 30.0;
    parts.iter().any(|part| part.distance_squared(point) < NEAR * NEAR)
}

/// At eye height on the player start that has the most lights ahead of it. A start that is far from
/// all `parts` would show nothing: it is a stray, or its ground is missing.
fn at_a_start(map: &Map, lights: &[Light], parts: &[Bounds]) -> Option<Camera> {
    const EYE_HEIGHT: f32 = 1.7;
    const AHEAD: f32 = 15.0;
    let lights_ahead = |start: &&PlayerStart| {
        lights
            .iter()
            .filter(|light| {
                light.position.distance(start.position + start.facing * AHEAD)
                    < AHEAD + light.radius
            })
            .count()
    };
    let starts = map.starts.iter().filter(|start| is_among(parts, start.position));
    let start = starts.rev().max_by_key(lights_ahead)?;
    let eye = start.position + Vec3::Y * EYE_HEIGHT;
    Some(Camera { eye, target: eye + start.facing * AHEAD, fov: Camera::DEFAULT_FOV })
}

/// `camera`, but for what `options` say.
fn as_asked(camera: Camera, options: &Options) -> Result<Camera> {
    let ahead = camera.target - camera.eye;
    let (eye, target): (Vec3, Vec3) = match (options.eye, options.target) {
        (Some(eye), Some(target)) => (eye, target),
        (None, Some(target)) => (target - ahead, target),
        (Some(eye), None) if eye == camera.target => (eye, eye + ahead),
        (eye, None) => (eye.unwrap_or(camera.eye), camera.target),
    };
    if eye == target {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("the eye and the target are both at {eye}; move one"),
        ));
    }
    Ok(Camera { eye, target, fov: options.fov.unwrap_or(camera.fov) })
}

//! Choosing the geometry and the camera.

use glam::Vec3;
use soulslight_engine::{Light, Shape};
use soulslight_scene::{Camera, Scene, Stage, demo};

use super::{Geometry, Options};
use crate::{Error, Result, error::InFile, gltf_scene};

/// A scene, its camera, and what its reader had to say.
pub(super) struct Set {
    pub scene: Scene,
    pub camera: Camera,
    pub notes: Vec<String>,
}

impl Set {
    pub fn build(geometry: &Geometry, lights: &[Light], options: &Options) -> Result<Self> {
        let mut notes = Vec::new();
        let turned_to_light =
            |camera| options.light.map_or(camera, |index| facing(&lights[index], camera));
        let (scene, camera) = match geometry {
            Geometry::Demo => (demo::scene(), turned_to_light(demo::camera())),
            Geometry::Stage => {
                let Stage { scene, camera } = match (options.light, options.target.or(options.eye))
                {
                    (None, Some(place)) => Stage::at(lights, place),
                    (light, _) => Stage::around(lights, light),
                };
                (scene, camera)
            }
            Geometry::Gltf(path) => {
                let import = gltf_scene::load(path).in_file(path)?;
                notes.extend(
                    import.warnings.iter().map(|warning| format!("{}: {warning}", path.display())),
                );
                let camera =
                    import.camera.unwrap_or_else(|| Camera::framing(import.scene.bounds()));
                (import.scene, turned_to_light(camera))
            }
        };
        Ok(Self { scene, camera: as_asked(camera, options)?, notes })
    }
}

/// `camera`, moved straight towards `light` until its pool fills the picture.
fn facing(light: &Light, camera: Camera) -> Camera {
    let radius = light.radius.clamp(1.0, 100.0);
    let target = match light.shape {
        Shape::Spot(cone) => light.position + cone.axes.z_axis * radius / 2.0,
        _ => light.position,
    };
    let eye = target + (camera.eye - target).clamp_length(1.0, 1.25 * radius);
    if eye.is_finite() { Camera { eye, target, ..camera } } else { camera }
}

fn as_asked(camera: Camera, options: &Options) -> Result<Camera> {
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

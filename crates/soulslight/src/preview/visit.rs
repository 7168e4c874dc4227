//! Taking the camera to a light.

use soulslight_scene::{Camera, Stage};

use super::{Preview, backend::Stale, framing, nth_light};
use crate::{Error, Result};

/// Further from the origin than this, in metres, numbers are too coarse to steer a camera by.
const FURTHEST: f32 = 1e5;

impl Preview {
    /// A camera that frames light `index` from where no wall hides it, with the field of view of
    /// `camera`. If the lights fall on the stage, that is built again round this light.
    pub fn visit(&mut self, index: usize, camera: Camera) -> Result<Camera> {
        let set = &mut self.set;
        let light = nth_light(&set.lights, index, &set.path)?;
        if !light.position.is_finite() || light.position.length() > FURTHEST {
            return Err(Error::Request(format!(
                "light {index} is not within 100 km of the origin, so it cannot be framed"
            )));
        }
        let Some(props) = set.stage_props else {
            return Ok(Camera { fov: camera.fov, ..framing::in_the_open(light, &set.scene) });
        };
        let stage = Stage::around(&set.lights, Some(index));
        set.stage_props = Some(stage.scene.instances.len());
        set.scene.instances.splice(..props, stage.scene.instances);
        self.backends.mark(Stale::Surfaces);
        Ok(Camera { fov: camera.fov, ..stage.camera })
    }
}

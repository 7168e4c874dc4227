//! Taking the camera to a light.

use soulslight_scene::{Camera, Stage};

use super::{Preview, backend::Stale, framing, nth_light};
use crate::Result;

impl Preview {
    /// A camera that frames light `index`, coming from `camera`. If the lights fall on the stage,
    /// that is built again round this light.
    pub fn visit(&mut self, index: usize, camera: Camera) -> Result<Camera> {
        let set = &mut self.set;
        let light = nth_light(&set.lights, index, &set.path)?;
        let Some(props) = set.stage_props else { return Ok(framing::facing(light, camera)) };
        let stage = Stage::around(&set.lights, Some(index));
        set.stage_props = Some(stage.scene.instances.len());
        set.scene.instances.splice(..props, stage.scene.instances);
        self.backends.mark(Stale::Surfaces);
        Ok(Camera { fov: camera.fov, ..stage.camera })
    }
}

use soulslight_engine::Light;

use crate::Scene;

/// Everything that is drawn, in the world frame: left-handed, +Y up, metres.
#[derive(Debug, Clone, Default)]
pub struct World {
    /// The geometry and its materials.
    pub scene: Scene,
    /// The local lights.
    pub lights: Vec<Light>,
    /// The lights whose baked ones are drawn, or `None` to take those from `lights`. The games
    /// keep their baked light as it was shipped, whatever is later done to the lights.
    pub baked: Option<Vec<Light>>,
}

impl World {
    /// A world whose baked light comes from `lights` too.
    pub fn new(scene: Scene, lights: Vec<Light>) -> Self {
        Self { scene, lights, baked: None }
    }

    /// The lights that the baked set is packed from: `baked`, or else `lights`.
    pub fn baked_lights(&self) -> &[Light] {
        self.baked.as_ref().unwrap_or(&self.lights)
    }
}

//! The lights and the camera that every side is given, in no peer's types.
//!
//! The frame is left-handed, in metres: +X is right, +Y is up and the eye looks along +Z.

pub const SCREEN: [u32; 2] = [1920, 1080];
/// The full vertical field of view, in radians.
pub const FOV_Y: f32 = 60f32.to_radians();
pub const NEAR: f32 = 0.1;
pub const FAR: f32 = 1000.0;

/// Outside the lights, with all of them ahead.
pub const EYE_AT_EDGE: [f32; 3] = [0.0, 2.0, 0.0];
/// Among the lights, with half of them behind.
pub const EYE_IN_MIDDLE: [f32; 3] = [0.0, 2.0, 60.0];

pub struct Light {
    pub position: [f32; 3],
    pub radius: f32,
    /// In radians, for a spot that points straight down; `None` for a point light.
    pub spot_half_angle: Option<f32>,
}

pub struct Scene {
    pub eye: [f32; 3],
    pub lights: Vec<Light>,
}

impl Scene {
    /// The seed is fixed, so every run times the same lights.
    pub fn new(eye: [f32; 3], light_count: usize) -> Self {
        let mut random = Random(1);
        let lights = (0..light_count)
            .map(|index| Light {
                position: [
                    random.between(-60.0, 60.0),
                    random.between(0.0, 12.0),
                    random.between(0.0, 120.0),
                ],
                radius: random.between(3.0, 12.0),
                spot_half_angle: (index % 2 == 1).then(|| random.between(15.0, 45.0).to_radians()),
            })
            .collect();
        Self { eye, lights }
    }
}

/// A linear congruential generator, written out so that no dependency can change the scene.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        // Only the high bits of such a generator are good.
        let unit = (self.0 >> 40) as f32 / (1 << 24) as f32;
        low + (high - low) * unit
    }
}

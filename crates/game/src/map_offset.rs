//! From a bank's frame to its map's.

use glam::{Affine3A, Quat};
use soulslight_engine::Light;
use soulslight_formats::btl::Bank;

/// Sekiro's `MapOffset`: X, Y and Z in metres, which are added after a turn about Y by the last, in
/// degrees. The default moves nothing, as in Elden Ring.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct MapOffset(pub [f32; 4]);

impl MapOffset {
    /// The transform from the bank's frame to the world.
    pub fn to_world(self) -> Affine3A {
        let [x, y, z, yaw] = self.0;
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(yaw.to_radians()),
            [x, y, z].into(),
        )
    }

    /// The lights of `bank` in the world, in the bank's order.
    pub fn place(self, bank: &Bank) -> Vec<Light> {
        // Multiplying by the identity would turn an infinite position into NaN.
        let transform = (self != Self::default()).then(|| self.to_world());
        let placed = |light: Light| transform.map_or(light, |it| light.moved(&it));
        bank.lights.iter().map(Light::from).map(placed).collect()
    }
}

//! Turning a spot.

use glam::Vec3;

/// The stored rotation, in radians, that shines along `beam` in the bank's frame and is rolled
/// about it as `rotation` is. A beam with no direction leaves `rotation` as it is.
pub fn aimed(rotation: [f32; 3], beam: Vec3) -> [f32; 3] {
    beam.try_normalize().map_or(rotation, |beam| {
        [(-beam.y).atan2(beam.x.hypot(beam.z)), beam.x.atan2(beam.z), rotation[2]]
    })
}

//! Lights for geometry that comes with none.

use glam::Vec3;
use soulslight_engine::Profile;
use soulslight_formats::btl::{Bank, Light, Version};
use soulslight_scene::{Bounds, Camera};

/// In metres. A huge model is seen from far away, where the rig would otherwise fade.
const VIEW_DISTANCE: f32 = 1e9;

/// A warm key, a cool fill and a rim light round `bounds`, placed for `camera` and as bright as
/// suits the game's usual exposure.
pub fn rig(bounds: Bounds, camera: Camera, profile: &Profile) -> Bank {
    let (center, size) = bounds.sphere();
    let to_world = camera.view([1, 1], profile).rotation.transpose();
    // The direction from the middle in view space, the colour, and the power once exposed.
    let lamps = [
        ("Key", Vec3::new(-0.6, 0.55, -0.8), [255, 240, 220], 5.0),
        ("Fill", Vec3::new(0.9, 0.0, -0.6), [200, 220, 255], 1.5),
        ("Rim", Vec3::new(0.4, 0.7, 0.8), [255, 255, 255], 3.0),
    ];
    let light = |(name, direction, color, power): (&str, Vec3, [u8; 3], f32)| Light {
        name: name.into(),
        position: (center + to_world * direction.normalize() * 2.0 * size).into(),
        radius: 6.0 * size,
        source_radius: size,
        view_distance: VIEW_DISTANCE,
        diffuse_color: color,
        diffuse_power: power / profile.exposure,
        specular_color: color,
        specular_power: power / profile.exposure,
        ..Light::default()
    };
    Bank::new(Version::ELDEN_RING, lamps.map(light).into())
}

//! The courtyard's bank, with values in the ranges of Stormveil's.

use glam::{Vec3, vec3};
use soulslight_formats::btl::{Flag, Light, LightKind};

use super::{
    fire::{FIRES, Fire, Holder},
    growth::TREE,
    keep,
    yard::{SWORD, WINDOW},
};

const FLAME: [u8; 3] = [240, 160, 90];
const CANDLE: [u8; 3] = [240, 180, 120];
const MOONLIGHT: [u8; 3] = [140, 180, 225];
const NIGHT: [u8; 3] = [120, 170, 230];
/// The creation time that each id begins with, in Unix seconds.
const CREATED: u32 = 1_700_000_000;

pub fn all() -> Vec<Light> {
    let guardroom = WINDOW.center.extend(keep::FRONT + 1.8);
    let others = [
        point("Guardroom candles", guardroom, CANDLE, 0.5, [3.5, 1.0]),
        point("Offering candles", SWORD + vec3(-0.6, 0.3, -1.2), FLAME, 0.55, [4.5, 0.45]),
        baked(point("Portal bounce", vec3(0.0, 4.0, keep::FRONT - 0.9), FLAME, 0.09, [6.0, 1.2])),
        baked(point("Moon fill, towers", vec3(11.0, 18.0, 6.0), NIGHT, 0.26, [27.0, 8.0])),
        baked(point("Moon fill, cloister", vec3(-2.0, 13.0, 1.0), NIGHT, 0.13, [12.0, 5.0])),
        baked(point("Moon fill, yard", vec3(4.0, 5.0, -7.0), NIGHT, 0.02, [22.0, 8.0])),
        baked(point("Tree glow", TREE + vec3(-1.8, 3.8, -1.8), CANDLE, 0.16, [7.0, 1.8])),
        glint(point("Moon glint", vec3(9.0, 5.5, 6.0), MOONLIGHT, 0.12, [20.0, 6.0])),
        glint(point("Stair brazier glint, left", FIRES[0].position, FLAME, 0.3, [24.0, 3.0])),
        glint(point("Stair brazier glint, right", FIRES[1].position, FLAME, 0.3, [24.0, 3.0])),
    ];
    let lights = [moon()].into_iter().chain(FIRES.iter().map(fire)).chain(others);
    let id = |index: u32| (u128::from(CREATED + index) << 96 | u128::from(index)).to_be_bytes();
    lights.zip(0..).map(|(light, index)| Light { id: id(index), ..light }).collect()
}

fn point(
    name: &str,
    position: Vec3,
    color: [u8; 3],
    power: f32,
    [radius, source_radius]: [f32; 2],
) -> Light {
    Light {
        name: name.into(),
        position: position.into(),
        diffuse_color: color,
        specular_color: color,
        diffuse_power: power,
        specular_power: power,
        radius,
        source_radius,
        view_distance: 40.0,
        ..Light::default()
    }
}

fn baked(light: Light) -> Light {
    Light { baked: Flag::ON, specular_power: 0.0, ..light }
}

/// Highlights alone, as the game adds beside its fires. These streak the wet flagstones.
fn glint(light: Light) -> Light {
    Light { diffuse_power: 0.0, ..light }
}

fn fire(fire: &Fire) -> Light {
    let (power, reach) = match fire.holder {
        Holder::Brazier => (1.2, [13.0, 0.7]),
        Holder::Torch(_) => (1.0, [8.0, 0.5]),
    };
    Light {
        cast_shadows: Flag(fire.casts_shadows.into()),
        flicker_interval_min: 0.08,
        flicker_interval_max: 0.3,
        flicker_brightness: 0.7,
        ..point(fire.name, fire.position, FLAME, power, reach)
    }
}

fn moon() -> Light {
    let position = vec3(9.0, 17.0, 3.0);
    let beam = (SWORD - position).normalize();
    Light {
        kind: LightKind::Spot,
        rotation: [-beam.y.asin(), beam.x.atan2(beam.z), 0.0],
        horizontal_angle: 42.0,
        vertical_angle: 42.0,
        near_plane: 4.0,
        cast_shadows: Flag::ON,
        view_distance: 0.0,
        ..point("Moonlight", position, MOONLIGHT, 1.1, [40.0, 8.0])
    }
}

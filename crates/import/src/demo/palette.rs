//! The materials that several parts of the courtyard share.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use soulslight_engine::{
    Profile,
    binding::{Binding, Inputs, bind},
};
use soulslight_formats::material::{Definition, Format, Parameter, TextureSlot, Value};
use soulslight_scene::{Encoding, Material, TextureMap};

use super::noise::{Noise, emboss, paint, ramp};
use crate::shapes::glowing;

pub struct Palette {
    pub noise: Noise,
    pub stone: Arc<Material>,
    pub wet_stone: Arc<Material>,
    pub slate: Arc<Material>,
    pub iron: Arc<Material>,
    pub banner: Arc<Material>,
    pub lit_window: Arc<Material>,
}

impl Palette {
    pub fn new() -> Self {
        let noise = Noise::new();
        let (stone, banner) = rayon::join(|| stone(&noise), || banner(&noise));
        let damp = |uv| Vec4::splat(0.35 + 0.65 * ramp(0.3, 0.6, noise.at(uv + 0.4)));
        let wet_stone = Material {
            albedo: vec4(0.14, 0.14, 0.145, 1.0),
            normal_scale: 0.55,
            gloss: 0.85,
            finish_map: paint(256, Encoding::Linear, damp),
            ..stone.clone()
        };
        let slate = slate(&stone);
        let lit_window = leaded(&noise).into();
        let iron = Material {
            albedo: vec4(0.05, 0.047, 0.045, 1.0),
            gloss: 0.35,
            metal: 0.8,
            ..Material::default()
        };
        Self {
            noise,
            stone: stone.into(),
            wet_stone: wet_stone.into(),
            slate: slate.into(),
            iron: iron.into(),
            banner: banner.into(),
            lit_window,
        }
    }
}

fn stone(noise: &Noise) -> Material {
    let color = |uv: Vec2| {
        let mottle = 0.55 + 0.35 * noise.at(uv) + 0.2 * noise.at(uv * 3.0);
        let lichen = ramp(0.58, 0.75, noise.at(uv + vec2(0.3, 0.6)));
        (Vec3::ONE.lerp(vec3(0.74, 0.8, 0.68), lichen) * mottle).extend(1.0)
    };
    let pitted = |uv: Vec2| 0.02 * noise.at(uv).min(0.58) + 0.004 * noise.at(uv * 2.0);
    Material {
        albedo: vec4(0.36, 0.34, 0.31, 1.0),
        albedo_map: paint(256, Encoding::Srgb, color),
        normal_map: emboss(256, pitted),
        gloss: 0.2,
        ..Material::default()
    }
}

fn bound(definition: &Definition<'_>) -> Binding {
    bind(&Inputs::new(&Profile::ELDEN_RING, definition)).expect("only shader files can mismatch")
}

/// The stone's own textures, darker and tiled more finely, as a game material would ask.
fn slate(stone: &Material) -> Material {
    const SLOT: &str = "Texture2D_0";
    let textures =
        vec![TextureSlot { name: SLOT.into(), path: "".into(), scale: Some([3.0, 2.0]) }];
    let row = bound(&Definition { textures, ..Definition::new(Format::Matbin, Vec::new()) })
        .tiling_of(SLOT);
    let tiled = |map: &Option<TextureMap>| map.clone().map(|map| map.tiled(row));
    let (albedo_map, normal_map) = (tiled(&stone.albedo_map), tiled(&stone.normal_map));
    Material {
        albedo: vec4(0.09, 0.11, 0.14, 1.0),
        albedo_map,
        normal_map,
        gloss: 0.4,
        ..Material::default()
    }
}

/// Diamond panes with firelight behind them, for UVs in metres.
fn leaded(noise: &Noise) -> Material {
    let color = |uv: Vec2| {
        let lattice = vec2(6.0 * uv.x + 4.0 * uv.y, 6.0 * uv.x - 4.0 * uv.y);
        let glass = ramp(0.46, 0.36, (lattice.fract_gl() - 0.5).abs().max_element());
        (vec3(1.0, 0.6, 0.26) * glass * (0.35 + noise.at(lattice.floor() * 0.3))).extend(1.0)
    };
    Material { emission_map: paint(128, Encoding::Srgb, color), ..glowing(Vec3::splat(0.09)) }
}

/// Crimson, with gold rings on a staff, and a hem worn to rags.
fn banner(noise: &Noise) -> Material {
    let color = |uv: Vec2| {
        let at = vec2((uv.x - 0.5).abs(), (uv.y - 0.36) * 3.0);
        let ring = |x: f32, y: f32, radius: f32| (at.distance(vec2(x, y)) - radius).abs();
        let staff = at.x.max(at.y.abs() - 0.55);
        let lines = [ring(0.0, -0.14, 0.19), ring(0.11, 0.06, 0.19), staff, (at.x - 0.42).abs()];
        let gold = ramp(0.022, 0.012, lines.into_iter().fold(1.0, f32::min));
        let dye = vec3(0.58, 0.15, 0.12).lerp(vec3(0.85, 0.68, 0.3), gold);
        let hem = 1.02 - 0.3 * at.x - 0.45 * (noise.at(uv * vec2(0.9, 0.12)) - 0.35).max(0.0);
        let holes = noise.at(uv * vec2(0.6, 1.0) + 0.5) - 0.5 * ramp(0.6, 1.1, uv.y);
        let whole = ramp(0.01, -0.01, uv.y - hem) * ramp(0.08, 0.12, holes);
        (dye * (0.7 + 0.5 * noise.at(uv))).extend(whole)
    };
    Material {
        albedo_map: paint(256, Encoding::Srgb, color),
        translucency: 0.5,
        two_sided: true,
        ..Material::default()
    }
    .bound(&bound(&Definition::new(
        Format::Matbin,
        vec![Parameter::new("g_AlphaRef", Value::ints(&[128, 0]))],
    )))
}

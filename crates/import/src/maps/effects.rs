//! The lights of the effects that a layout places.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use soulslight_edit::{InFile, Result};
use soulslight_engine::{Flicker, Light};
use soulslight_formats::fxr::{self, Content, Effect, Step};
use soulslight_game::LazyBinder;

use super::{Loader, Map, layout::matrix};

/// The most lights that are taken from one effect and those that it stands for.
const MAX_LIGHTS: usize = 256;

/// A light that an effect adds to a map.
#[derive(Debug, Clone)]
pub struct EffectLight {
    /// The light, in the world.
    pub light: Light,
    /// The id of the effect that is placed.
    pub effect: i32,
    /// The name of the region that places it.
    pub region: String,
}

impl Loader {
    /// The lights of `map`'s effects.
    pub fn effect_lights(&self, map: &Map) -> Vec<EffectLight> {
        let names = [map.name.area(), "commoneffects_dlc02".into(), "commoneffects".into()];
        let binders = names
            .iter()
            .filter_map(|name| self.folder.find(&format!("sfx/sfxbnd_{name}.ffxbnd")))
            .map(LazyBinder::new)
            .collect();
        let mut library = Library { loader: self, binders, read: HashMap::new() };
        let mut lights = Vec::new();
        for placed in &map.effects {
            let transform = matrix(placed.position, placed.rotation.map(f32::to_radians), [1.0; 3]);
            let in_world = |light: Light| EffectLight {
                light: light.moved(&transform),
                effect: placed.id,
                region: placed.name.clone(),
            };
            lights.extend(library.lights(placed.id, 0).into_iter().map(in_world));
        }
        lights
    }
}

struct Library<'a> {
    loader: &'a Loader,
    binders: Vec<LazyBinder>,
    read: HashMap<i32, Vec<Light>>,
}

impl Library<'_> {
    /// In the effect's own frame.
    fn lights(&mut self, id: i32, depth: usize) -> Vec<Light> {
        if let Some(lights) = self.read.get(&id) {
            return lights.clone();
        }
        // An effect that stands for itself meets this and adds nothing more.
        self.read.insert(id, Vec::new());
        let name = format!("f{id:09}");
        let effect = self.loader.missing.load(
            "effect",
            &name,
            self.binders.iter().find_map(|binder| open(binder, &name).transpose()),
        );
        let mut lights = Vec::new();
        for (steps, content) in effect.into_iter().flat_map(|effect| effect.contents) {
            let inner = match content {
                Content::Light(light) => vec![light_of(&light)],
                Content::Effect(id) if depth < 16 => self.lights(id, depth + 1),
                Content::Effect(_) => Vec::new(),
            };
            let transform: Affine3A =
                steps.iter().fold(Affine3A::IDENTITY, |outer, &step| outer * step_matrix(step));
            lights.extend(
                inner.iter().map(|light| light.moved(&transform)).take(MAX_LIGHTS - lights.len()),
            );
        }
        self.read.insert(id, lights.clone());
        lights
    }
}

fn open(binder: &LazyBinder, name: &str) -> Result<Option<Effect>> {
    let member = binder.members(name)?.into_iter().find(|member| member.has_extension(".fxr"));
    member
        .map(|member| {
            binder.read(member).and_then(|(bytes, source)| Effect::parse(&bytes).in_file(&source))
        })
        .transpose()
}

fn step_matrix([x, y, z, pitch, yaw, roll]: Step) -> Affine3A {
    let rotation =
        Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), -pitch.to_radians(), roll.to_radians());
    Affine3A::from_rotation_translation(rotation, Vec3::new(x, y, z))
}

fn light_of(stored: &fxr::Light) -> Light {
    let color = |([red, green, blue, alpha], multiplier): ([f32; 4], f32)| {
        Vec3::new(red * red, green * green, blue * blue) * (alpha * multiplier)
    };
    let point = Light {
        specular: color(stored.specular),
        source_radius: stored.source_radius,
        translucency_strength: stored.translucency[0],
        translucency_exponent: stored.translucency[1],
        view_distance: stored.view_distance,
        exposure_weight: stored.exposure_weight,
        shadow: stored
            .shadow
            .map(|strength| soulslight_engine::shadow::Shadow { strength, depth_bias: 2 }),
        flicker: stored.flicker.map(|[shortest, longest, brightness]| Flicker {
            interval: [shortest, longest],
            brightness,
        }),
        ..Light::point(Vec3::ZERO, stored.radius, color(stored.diffuse))
    };
    let angle = |size: f32| 2.0 * (size / (2.0 * stored.radius)).atan();
    stored.spot.map_or(point, |[near, width, height]| {
        point.into_spot(glam::Mat3::IDENTITY, [angle(width), angle(height)], near)
    })
}

//! The lights of each effect, from the binders that a map uses.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use soulslight_edit::{InFile, Result};
use soulslight_engine::{Flicker, Light};
use soulslight_formats::fxr::{self, Content, Effect, Step};
use soulslight_game::{LazyBinder, MapName};

use super::Loader;

/// The most lights that are taken from one effect and those that it stands for.
const MAX_LIGHTS: usize = 256;

/// Reads each effect once.
pub(super) struct EffectLibrary<'a> {
    loader: &'a Loader,
    binders: Vec<LazyBinder>,
    read: HashMap<i32, Vec<Light>>,
}

impl<'a> EffectLibrary<'a> {
    /// Looks in the binders that are nearest to `map` first.
    pub fn new(loader: &'a Loader, map: MapName) -> Self {
        let own = [map].into_iter().chain(map.parents()).map(|map| map.to_string());
        let common = ["_dlc02", "_dlc01", ""].map(|ending| format!("commoneffects{ending}"));
        let binders = (own.chain([map.area()]).chain(common))
            .filter_map(|name| loader.folder.find(&format!("sfx/sfxbnd_{name}.ffxbnd")))
            .map(LazyBinder::new);
        Self { loader, binders: binders.collect(), read: HashMap::new() }
    }

    /// The lights of the effect `id`, in its own frame.
    pub fn lights(&mut self, id: i32) -> &[Light] {
        self.lights_within(id, 0)
    }

    fn lights_within(&mut self, id: i32, depth: usize) -> &[Light] {
        if self.read.contains_key(&id) {
            return &self.read[&id];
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
                Content::Effect(id) if depth < 16 => self.lights_within(id, depth + 1).to_vec(),
                Content::Effect(_) => Vec::new(),
            };
            let transform: Affine3A =
                steps.iter().fold(Affine3A::IDENTITY, |outer, &step| outer * step_matrix(step));
            lights.extend(
                inner.iter().map(|light| light.moved(&transform)).take(MAX_LIGHTS - lights.len()),
            );
        }
        self.read.entry(id).insert_entry(lights).into_mut()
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

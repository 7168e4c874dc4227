//! Why a light will not look as its author meant.

use std::collections::{BTreeMap, HashMap};

use soulslight_engine::{Light, Profile, Shape};
use soulslight_formats::btl::{self, Bank, Value};

use super::{Diff, Matching, overlap::crowded};

/// A kind of finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    /// A value is infinite or not a number.
    NotFinite,
    /// The radius is not above 0.
    NoRadius,
    /// The source radius is not above 0.
    NoSourceRadius,
    /// A spot's near plane is not inside its range.
    NearPlanePastRange,
    /// A spot has no angle.
    SpotOff,
    /// A baked light is not as the game's own bank has it.
    BakedChanged,
    /// One of the game's baked lights has been removed. Its index is in the game's bank.
    BakedRemoved,
    /// A spot is cut off by its cull sphere.
    SpotClipped,
    /// A shadow has no strength.
    NoShadowStrength,
    /// A light has the id of an earlier one.
    RepeatedId,
    /// A light stands where too many overlap.
    Crowded,
}

impl Problem {
    /// A short name for programs, what is wrong, and what to do.
    pub fn describe(self) -> [&'static str; 3] {
        match self {
            Self::NotFinite => [
                "not-finite",
                "a value is infinite or not a number; a record that holds one is not drawn",
                "give the field a number; `show --light N` lists them",
            ],
            Self::NoRadius => [
                "no-radius",
                "the radius is not above 0, and the game divides by it",
                "set `radius`",
            ],
            Self::NoSourceRadius => [
                "no-source-radius",
                "the source radius (0xA4) is not above 0, and the game divides by it",
                "set `source_radius`, usually from 0.5 to 8",
            ],
            Self::NearPlanePastRange => [
                "near-plane-past-range",
                "the near plane is not inside the radius, which turns the game's near test round",
                "lower `near_plane`, or raise `radius`",
            ],
            Self::SpotOff => [
                "spot-off",
                "a spot with both angles 0 is switched off",
                "set `vertical_angle_degrees`",
            ],
            Self::BakedChanged => [
                "baked-changed",
                "it is baked and differs from the game's own, but baked light cannot be changed, so the game will not show this",
                "set `baked=false`, which draws it live on top of any baked light",
            ],
            Self::BakedRemoved => [
                "baked-removed",
                "this baked light of the game's own bank is gone, but its light stays in the map's ambient volumes",
                "none is possible in the bank",
            ],
            Self::SpotClipped => [
                "spot-clipped",
                "it is much wider than tall, and the game's cull sphere fits only the vertical angle, so its sides are cut off",
                "swap its two angles and turn it 90° about its beam",
            ],
            Self::NoShadowStrength => [
                "no-shadow-strength",
                "it casts a shadow of strength 0, which costs time and darkens nothing",
                "set `shadow_strength=1`, or `cast_shadows=false`",
            ],
            Self::RepeatedId => [
                "repeated-id",
                "it has the id of an earlier light, as an editor's copy does; no harm in the game is known, but tools may confuse the two",
                "give it another `id`",
            ],
            Self::Crowded => [
                "crowded",
                "more lights overlap here than the game's pool allows a tile on average",
                "shrink or merge the lights round it",
            ],
        }
    }

    /// The value, if any, on which the game's arithmetic breaks down.
    pub(crate) fn breaking(light: &Light) -> Option<Self> {
        let cone = if let Shape::Spot(cone) = light.shape { Some(cone) } else { None };
        let strength = light.shadow.map_or(0.0, |shadow| shadow.strength);
        let numbers = [
            light.radius,
            light.source_radius,
            light.translucency_strength,
            light.translucency_exponent,
            light.view_distance,
            light.exposure_weight,
            strength,
        ];
        let finite = numbers.iter().all(|number| number.is_finite())
            && [light.position, light.diffuse, light.specular]
                .iter()
                .all(|vector| vector.is_finite())
            && cone.is_none_or(|cone| {
                cone.axes.is_finite()
                    && cone.half_slopes.iter().chain([&cone.near]).all(|x| x.is_finite())
            });
        [
            (!finite, Self::NotFinite),
            (light.radius <= 0.0, Self::NoRadius),
            (light.source_radius <= 0.0, Self::NoSourceRadius),
            (cone.is_some_and(|cone| cone.near >= light.radius), Self::NearPlanePastRange),
        ]
        .into_iter()
        .find_map(|(holds, problem)| holds.then_some(problem))
    }
}

/// One problem, and the lights that have it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// What is wrong.
    pub problem: Problem,
    /// Indices, in order.
    pub lights: Vec<usize>,
}

/// Checks `bank`. Given the game's `own` bank, it also checks baked lights against that, and leaves
/// out whatever the game's own light has too.
pub fn lint(bank: &Bank, own: Option<&Bank>) -> Vec<Finding> {
    let mut found = problems(bank);
    if let Some(own) = own {
        let (shipped, matching) = (problems(own), Matching::new(&own.lights, &bank.lights));
        found.retain(|&(problem, index)| {
            matching.old_of_new[index]
                .is_none_or(|was| shipped.binary_search(&(problem, was)).is_err())
        });
        for change in Diff::new(own, bank).changes.iter().filter(|change| change.is_unseen()) {
            let only_its_name = change.old.is_some()
                && change.keys().all(|key| ["name", "id"].contains(&key.field.name));
            match &change.new {
                None => found.push((Problem::BakedRemoved, change.light().0)),
                Some((index, _)) if !only_its_name => found.push((Problem::BakedChanged, *index)),
                Some(_) => {}
            }
        }
    }
    let mut grouped: BTreeMap<Problem, Vec<usize>> = BTreeMap::new();
    found.into_iter().for_each(|(problem, index)| grouped.entry(problem).or_default().push(index));
    grouped.into_iter().map(|(problem, lights)| Finding { problem, lights }).collect()
}

/// Sorted.
fn problems(bank: &Bank) -> Vec<(Problem, usize)> {
    let profile = Profile::for_bank(bank.version);
    let lights: Vec<Light> = bank.lights.iter().map(Light::from).collect();
    let (mut found, mut ids) = (Vec::new(), HashMap::new());
    for (index, (stored, light)) in bank.lights.iter().zip(&lights).enumerate() {
        let mut note =
            |holds: bool, problem: Problem| found.extend(holds.then_some((problem, index)));
        note(!is_finite(stored), Problem::NotFinite);
        note(
            stored.id != [0; 16] && *ids.entry(stored.id).or_insert(index) != index,
            Problem::RepeatedId,
        );
        // The other rules are those of these games' lists, which a baked light never enters.
        if profile.is_none() || light.baked || light.shape == Shape::Directional {
            continue;
        }
        note(light.shape == Shape::ClosedSpot, Problem::SpotOff);
        note(light.shadow.is_some_and(|shadow| shadow.strength == 0.0), Problem::NoShadowStrength);
        note(light.shadow.is_none() && is_clipped(light), Problem::SpotClipped);
        found.extend(
            Problem::breaking(light)
                .filter(|&problem| problem != Problem::NotFinite)
                .map(|problem| (problem, index)),
        );
    }
    found.extend(
        profile
            .into_iter()
            .flat_map(|profile| crowded(&lights, profile.entries_per_tile))
            .map(|index| (Problem::Crowded, index)),
    );
    found.sort_unstable();
    found
}

fn is_finite(light: &btl::Light) -> bool {
    btl::Light::FIELDS.iter().all(|field| match field.get(light) {
        Value::Float(number) => number.is_finite(),
        Value::Vector(numbers) => numbers.iter().all(|number| number.is_finite()),
        _ => true,
    })
}

/// Whether a spot's side leaves its cull sphere with over a tenth of its range still to go.
pub(crate) fn is_clipped(light: &Light) -> bool {
    let Shape::Spot(cone) = light.shape else { return false };
    let [cos_h, cos_v] = cone.half_slopes.map(|slope| 1.0 / slope.hypot(1.0));
    cos_h < 0.9 * cos_v * cos_v
}

//! Why a light will not look as its author meant.

mod overlap;

use std::collections::HashMap;

use glam::Vec3;
use soulslight_engine::{Light, Profile, Shape};
use soulslight_formats::btl::{self, Bank, LightKind, Value};

use crate::{Diff, Finding, Matching, Problem, merge::THEIRS};
use overlap::crowded;

/// The largest radius that can be meant, in metres: that of the games' far plane.
const LARGEST_RADIUS: f32 = 10_000.0;

/// The problem, if `light` has one, on which the game's arithmetic breaks down.
pub fn breaking_problem(light: &Light) -> Option<Problem> {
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
        && [light.position, light.diffuse, light.specular].iter().all(|vector| vector.is_finite())
        && cone.is_none_or(|cone| {
            cone.axes.is_finite()
                && cone.half_slopes.iter().chain([&cone.near]).all(|x| x.is_finite())
        });
    [
        (!finite, Problem::NotFinite),
        (light.radius <= 0.0, Problem::NoRadius),
        (light.source_radius <= 0.0, Problem::NoSourceRadius),
        (cone.is_some_and(|cone| cone.near >= light.radius), Problem::NearPlanePastRange),
    ]
    .into_iter()
    .find_map(|(holds, problem)| holds.then_some(problem))
}

/// Checks `bank`. Given the game's `own` bank, it also checks baked lights against that, and leaves
/// out whatever the game's own light has too.
pub fn lint(bank: &Bank, own: Option<&Bank>) -> Vec<Finding> {
    let mut found = problems(bank);
    let Some(own) = own else { return Finding::grouped(found) };
    let (shipped, matching) = (problems(own), Matching::new(&own.lights, &bank.lights));
    found.retain(|&(problem, index)| {
        matching.old_of_new[index].is_none_or(|was| shipped.binary_search(&(problem, was)).is_err())
    });
    let mut findings = Finding::grouped(found);
    findings.extend(Diff::paired(own, bank, &matching).baking_findings());
    findings.sort_by_key(|finding| finding.problem);
    findings
}

/// Each problem with the index of a light that has it, sorted.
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
        note(stored.name.ends_with(THEIRS), Problem::UnresolvedConflict);
        note(stored.radius.is_finite() && stored.radius > LARGEST_RADIUS, Problem::HugeRadius);
        // The other rules are those of these games' lists, which a baked light never enters.
        if profile.is_none() || light.baked {
            continue;
        }
        if light.shape == Shape::Directional {
            note(true, Problem::Directional);
            continue;
        }
        let halves = [
            (stored.diffuse_color, stored.diffuse_power),
            (stored.specular_color, stored.specular_power),
        ];
        let is_nearly_black =
            |(color, power): ([u8; 3], f32)| power > 0.0 && color.into_iter().max() == Some(1);
        let widest = stored.vertical_angle.max(stored.horizontal_angle);
        // The loader raises a spot's radius, so it is the stored one that tells.
        note(stored.radius <= 0.0, Problem::NoRadius);
        note(light.diffuse == Vec3::ZERO && light.specular == Vec3::ZERO, Problem::NoPower);
        note(halves.iter().any(|&(_, power)| power < 0.0), Problem::NegativePower);
        note(halves.into_iter().any(is_nearly_black), Problem::NearlyBlack);
        note(stored.kind == LightKind::Spot && widest >= 180.0, Problem::SpotTooWide);
        note(light.shape == Shape::ClosedSpot, Problem::SpotOff);
        note(light.shadow.is_some_and(|shadow| shadow.strength == 0.0), Problem::NoShadowStrength);
        note(light.shadow.is_none() && widest < 180.0 && is_clipped(light), Problem::SpotClipped);
        found.extend(
            breaking_problem(light)
                .filter(|problem| ![Problem::NotFinite, Problem::NoRadius].contains(problem))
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
pub fn is_clipped(light: &Light) -> bool {
    let Shape::Spot(cone) = light.shape else { return false };
    let [cos_h, cos_v] = cone.half_slopes.map(|slope| 1.0 / slope.hypot(1.0));
    cos_h < 0.9 * cos_v * cos_v
}

//! What the user should know about a frame.

use soulslight_engine::{Light, LightSet, MAX_RECORDS, Shape};

use super::Preview;
use crate::Result;

/// Past this many lights with one fault, the rest are only counted.
const MOST_NAMED: usize = 8;

impl Preview {
    /// Whatever makes this frame differ from what the user may expect, a sentence each.
    pub fn notes(&mut self) -> Result<Vec<String>> {
        let sets = [LightSet::Listed, LightSet::Baked];
        let (sets, entries) = self.drawn_anyhow(|drawer| {
            Ok((sets.map(|set| drawer.records(set).clone()), drawer.lists()?.entries().len()))
        })?;
        let (frame, mut notes) = (self.frame(), self.scene_notes.clone());
        let mut drawn = Vec::new();
        notes.extend(self.backends.fell_back.clone());
        for (records, kind) in sets.iter().zip(["lights", "baked lights"]) {
            drawn.extend(
                records.point_lights.iter().chain(&records.spot_lights).map(|&i| i as usize),
            );
            if records.crowded_out > 0 {
                notes.push(format!(
                    "{} {kind} in view are left out: the buffers hold the nearest {MAX_RECORDS} \
                     points and {MAX_RECORDS} spots",
                    records.crowded_out
                ));
            }
        }
        if drawn.is_empty() {
            notes.push("no light reaches this view; `explain --light N` tells why".into());
        }

        let capacity = frame.profile.pool_capacity(frame.view.tile_count());
        if entries > capacity {
            notes.push(format!(
                "the tile lists hold {entries} entries, which would overflow {}'s pool of \
                 {capacity}; the picture has them all",
                frame.profile.name
            ));
        }

        let records = &sets[0];
        if !records.unshadowed.is_empty() {
            let lights: Vec<usize> =
                records.unshadowed.iter().map(|&index| index as usize).collect();
            let regions = records.faces.len();
            notes.push(format!("{}: drawn with no shadow, since nearer lights have filled the atlas's {regions} regions", name_lights(&lights)));
        }

        drawn.sort_unstable();
        for fault in Fault::ALL {
            let faulty = |&&index: &&usize| Fault::of(&self.lights[index]) == Some(fault);
            let found: Vec<usize> = drawn.iter().filter(faulty).copied().collect();
            if !found.is_empty() {
                notes.push(format!("{}: {}", name_lights(&found), fault.effect()));
            }
        }
        Ok(notes)
    }
}

/// Such as `light 3`, or `lights 1, 2 and 40 more`.
pub(crate) fn name_lights(indices: &[usize]) -> String {
    let named: Vec<String> = indices.iter().take(MOST_NAMED).map(usize::to_string).collect();
    match (indices.len(), named.join(", ")) {
        (1, named) => format!("light {named}"),
        (..=MOST_NAMED, named) => format!("lights {named}"),
        (count, named) => format!("lights {named} and {} more", count - MOST_NAMED),
    }
}

/// A value on which the game's arithmetic breaks down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    NotFinite,
    NoRadius,
    NoSourceRadius,
    NearPlanePastRange,
}

impl Fault {
    const ALL: [Self; 4] =
        [Self::NotFinite, Self::NoRadius, Self::NoSourceRadius, Self::NearPlanePastRange];

    pub fn of(light: &Light) -> Option<Self> {
        let cone = if let Shape::Spot(cone) = light.shape { Some(cone) } else { None };
        let numbers = [
            light.radius,
            light.source_radius,
            light.translucency_strength,
            light.translucency_exponent,
            light.view_distance,
            light.exposure_weight,
            light.shadow.map_or(0.0, |shadow| shadow.strength),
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
        .find_map(|(holds, fault)| holds.then_some(fault))
    }

    pub fn effect(self) -> &'static str {
        match self {
            Self::NotFinite => {
                "a value is infinite or not a number; a record that holds one is not drawn"
            }
            Self::NoRadius => "the radius is not above 0, and the game divides by it",
            Self::NoSourceRadius => {
                "the source radius (0xA4) is not above 0, and the game divides by it"
            }
            Self::NearPlanePastRange => {
                "the near plane is not inside the radius, which turns the game's near test round"
            }
        }
    }
}

//! What the user should know about a frame.

use std::collections::BTreeMap;

use soulslight_engine::{LightSet, MAX_RECORDS};

use super::Preview;
use crate::{Result, edit::Problem, report::name_lights};

impl Preview {
    /// Whatever makes this frame differ from what the user may expect, a sentence each.
    pub fn notes(&mut self) -> Result<Vec<String>> {
        let sets = [LightSet::Listed, LightSet::Baked];
        let (sets, entries) = self.drawn_anyhow(|drawer| {
            Ok((sets.map(|set| drawer.records(set).clone()), drawer.lists()?.entries().len()))
        })?;
        let (frame, mut notes) = (self.frame(), self.set.notes.clone());
        notes.extend(self.baking_notes());
        notes.extend(self.backends.fell_back.clone());
        for (records, kind) in sets.iter().zip(["lights", "baked lights"]) {
            if records.crowded_out > 0 {
                notes.push(format!(
                    "{} {kind} in view are left out: the buffers hold the nearest {MAX_RECORDS} \
                     points and {MAX_RECORDS} spots",
                    records.crowded_out
                ));
            }
        }
        if sets.iter().all(|records| records.points.is_empty() && records.spots.is_empty()) {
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

        let listed = records.point_lights.iter().chain(&records.spot_lights);
        let mut drawn = Vec::from_iter(listed.map(|&index| index as usize));
        drawn.sort_unstable();
        let mut broken: BTreeMap<Problem, Vec<usize>> = BTreeMap::new();
        for (problem, index) in drawn
            .into_iter()
            .filter_map(|index| Some((Problem::breaking(&self.set.lights[index])?, index)))
        {
            broken.entry(problem).or_default().push(index);
        }
        notes.extend(
            broken
                .iter()
                .map(|(problem, lights)| format!("{}: {}", name_lights(lights), problem.cause())),
        );
        Ok(notes)
    }
}

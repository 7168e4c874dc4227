//! Which records get a shadow, and their shadow fields.

use super::{PackSettings, Rank, Records};
use crate::{
    Light,
    records::SHADOWED,
    shadow::{Allocator, Atlas, Face},
};

impl Records {
    /// Gives atlas regions to the lights that cast, from the one that appears largest.
    pub(super) fn place_shadows(&mut self, lights: &[Light], settings: &PackSettings) {
        self.faces.clear();
        self.regions.clear();
        self.unshadowed.clear();
        let Some(atlas) = settings.atlas else { return };
        // Here a rank's index counts the point records and then the spot records.
        let listed = (0..).zip(self.point_lights.iter().chain(&self.spot_lights));
        self.ranks.clear();
        self.ranks.extend(listed.filter_map(|(at, &index)| {
            let light = &lights[index as usize];
            light.shadow.map(|_| Rank::new(light, &settings.view, at))
        }));
        self.ranks.sort_unstable();

        let (mut allocator, mut placed) = (Allocator::new(atlas), 0);
        for at in self.ranks.iter().map(|rank| rank.index() as usize) {
            let spot = at.checked_sub(self.points.len());
            let index = spot.map_or_else(|| self.point_lights[at], |at| self.spot_lights[at]);
            let light = &lights[index as usize];
            let size = atlas.region_size_for(light, settings.view.to_view(light.position).z);
            let (Some(shadow), Some(size)) = (light.shadow, size) else { continue };
            let (faces, first) = (Face::all_of(light, size), self.faces.len());
            // A light gets all of its regions or none.
            let mut trial = allocator;
            if placed < Atlas::MAX_LIGHTS {
                self.regions.extend((0..faces.len()).map_while(|_| trial.take(size)));
            }
            if self.regions.len() < first + faces.len() {
                self.regions.truncate(first);
                self.unshadowed.push(index);
                continue;
            }
            (allocator, placed) = (trial, placed + 1);
            self.faces.extend(faces);

            let region = |face: usize| atlas.scale_and_offset(self.regions[first + face], light);
            if let Some(at) = spot {
                let record = &mut self.spots[at];
                record.light_type = SHADOWED;
                record.shadow = [shadow.strength, 0.0, 0.0, 0.0];
                record.region = region(0);
            } else {
                let (record, view) = (&mut self.points[at], &self.faces[first].view);
                let (near, far) = (view.near, view.far);
                record.light_type = SHADOWED;
                record.projection =
                    [far / (far - near), -near * far / (far - near), 0.0, shadow.strength];
                record.shadow_center = (light.position - settings.origin).extend(1.0).into();
                record.regions = std::array::from_fn(region);
            }
        }
        self.unshadowed.sort_unstable();
    }
}

//! Which records get a shadow, and their shadow fields.

use super::{PackSettings, Rank, Records};
use crate::{Light, records::SHADOWED, shadow::Face};

impl Records {
    /// Gives atlas regions to the lights that cast, in record order. If there are too few, the
    /// lights that appear largest get them.
    pub(super) fn place_shadows(&mut self, lights: &[Light], settings: &PackSettings) {
        self.faces.clear();
        self.unshadowed.clear();
        let Some(atlas) = settings.atlas else { return };
        let faces_of = |index: u32| Face::all_of(&lights[index as usize], atlas);
        let listed = || self.point_lights.iter().chain(&self.spot_lights).copied();
        match listed().map(|index| faces_of(index).len()).sum() {
            0 => return,
            wanted if wanted <= atlas.capacity() => {}
            _ => {
                let mut room = atlas.capacity();
                self.unshadowed.extend(listed());
                self.unshadowed.sort_unstable_by_key(|&index| {
                    Rank::new(&lights[index as usize], &settings.view, index)
                });
                self.unshadowed.retain(|&index| {
                    room.checked_sub(faces_of(index).len()).map(|left| room = left).is_none()
                });
                self.unshadowed.sort_unstable();
            }
        }

        // The light, its shadow's strength, and its first region.
        let mut place = |index: u32| {
            let light = &lights[index as usize];
            let first = self.faces.len();
            let shadow = light.shadow.filter(|_| self.unshadowed.binary_search(&index).is_err())?;
            self.faces.extend(faces_of(index));
            Some((light, shadow.strength, first, self.faces[first].view))
        };
        for (record, &index) in self.points.iter_mut().zip(&self.point_lights) {
            if let Some((light, strength, first, view)) = place(index) {
                let (near, far) = (view.near, view.far);
                record.light_type = SHADOWED;
                record.projection = [far / (far - near), -near * far / (far - near), 0.0, strength];
                record.shadow_center = (light.position - settings.origin).extend(1.0).into();
                record.regions = std::array::from_fn(|face| atlas.scale_and_offset(first + face));
            }
        }
        for (record, &index) in self.spots.iter_mut().zip(&self.spot_lights) {
            if let Some((_, strength, first, _)) = place(index) {
                record.light_type = SHADOWED;
                record.shadow = [strength, 0.0, 0.0, 0.0];
                record.region = atlas.scale_and_offset(first);
            }
        }
    }
}

//! The lighting passes replayed at one pixel, a light at a time.

use glam::Vec3;
use soulslight_engine::{
    Entry, LightPass, LightSet, TILE_SIZE,
    lanes::Vector,
    shading::{LightSum, ShadingLight, Terms, reflectance},
};
use soulslight_scene::FramePlan;

use super::{Inputs, selection::pass_in_tile};
use crate::Surface;

/// Which of the game's two buffers a record is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordKind {
    /// The buffer of point lights.
    Point,
    /// The buffer of spot lights.
    Spot,
}

/// What one light adds to the opaque surface at one pixel.
#[derive(Debug, Clone, Copy)]
pub struct Contribution {
    /// The light's index in the world's `lights`, or for the baked set in its `baked_lights()`.
    pub light: usize,
    /// Whether the light is a point or a spot.
    pub kind: RecordKind,
    /// The set that the light's record is in.
    pub set: LightSet,
    /// The index of the light's record among those of its kind and set.
    pub record: usize,
    /// The light's entry in the list of the pixel's tile, or `None` if it has none.
    pub entry: Option<Entry>,
    /// The pass that draws the light on the tile's opaque surfaces, or `None` if none does.
    pub pass: Option<LightPass>,
    /// The factor that the light's shadow puts on all but the back light, from 0 to 1.
    pub visibility: f32,
    /// The light's terms, or `None` if there is no surface or the record is not finite.
    pub terms: Option<Terms<f32>>,
    /// What the light adds to the diffuse target, in scene units.
    pub diffuse: Vec3,
    /// What the light adds to the specular target, in scene units.
    pub specular: Vec3,
}

/// The lights that the tile of a pixel on the screen lists, or that light the pixel.
pub fn contributions(inputs: &Inputs<'_>, plan: &FramePlan, x: u32, y: u32) -> Vec<Contribution> {
    let tile = y as usize / TILE_SIZE * inputs.frame.view.tile_grid()[0] + x as usize / TILE_SIZE;
    let pixel = inputs.gbuffer.pixel(x, y);
    let mut all = Vec::new();
    for (set, shading) in [LightSet::Listed, LightSet::Baked].into_iter().zip(inputs.sets) {
        let records = plan.records(set);
        let mut shadowed = records.shadowed();
        for (kind, indices, lights, entries) in [
            (RecordKind::Point, &records.point_lights, &shading.points, shading.lists.points(tile)),
            (RecordKind::Spot, &records.spot_lights, &shading.spots, shading.lists.spots(tile)),
        ] {
            for (record, (light, is_shadowed)) in lights.iter().zip(&mut shadowed).enumerate() {
                let entry = entries.iter().copied().find(|entry| entry.record() == record);
                let mut found = Contribution {
                    light: indices[record] as usize,
                    kind,
                    set,
                    record,
                    entry,
                    pass: pass_in_tile(inputs.frame.passes, is_shadowed, entry),
                    visibility: 1.0,
                    terms: None,
                    diffuse: Vec3::ZERO,
                    specular: Vec3::ZERO,
                };
                if let (Some(light), Some((position, surface))) = (light, &pixel) {
                    found.shade(inputs, light, *position, surface);
                }
                if entry.is_some() || found.diffuse != Vec3::ZERO || found.specular != Vec3::ZERO {
                    all.push(found);
                }
            }
        }
    }
    all
}

impl Contribution {
    fn shade(
        &mut self,
        inputs: &Inputs<'_>,
        light: &ShadingLight<'_>,
        position: Vec3,
        surface: &Surface,
    ) {
        let Inputs { frame, atlas, .. } = inputs;
        let position = Vector(position.into());
        let point = surface.at(position);
        self.terms = Some(Terms::of::<true, true>(light, &point, light.range_and_cone(position)));
        let mut sum = LightSum::new(0.0);
        sum.add_light(light, &point, true, |shadow, lanes| {
            self.visibility =
                atlas.visibility(shadow, &frame.view.rotation, position, lanes.into());
            self.visibility
        });
        if self.pass.is_some() {
            let reflectance = reflectance(frame.profile, surface.albedo, surface.metal);
            self.diffuse = sum.diffuse.0.into();
            self.specular = (sum.specular * reflectance).0.into();
        }
    }
}

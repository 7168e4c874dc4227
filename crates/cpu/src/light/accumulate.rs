//! Summing lights into the two light targets.

use soulslight_engine::{
    lanes::{Lanes, Mask},
    shading::LightSum,
};

use super::{Inputs, selection::TileLights};
use crate::tile::{ColorPlanes, vectors};

/// One tile's summed light. The specular light does not yet have the surface's reflectance.
#[derive(Default)]
pub(super) struct LightTargets {
    pub diffuse: ColorPlanes,
    pub specular: ColorPlanes,
}

impl LightTargets {
    #[inline(always)]
    pub fn accumulate<F: Lanes>(
        &mut self,
        zero: F,
        lights: &TileLights<'_>,
        inputs: &Inputs<'_>,
        index: usize,
    ) {
        let (tile, summary, place) = inputs.gbuffer.tile(index);
        let view = &inputs.frame.view;
        for at in vectors::<F>() {
            let mut sum = LightSum::new(zero);
            let depth = zero.load(&tile.depths[at..]);
            if !lights.0.is_empty() && depth.positive().any() {
                let surface = tile.load(zero, at, summary.has_extras);
                let position = place.position(at, view.view_depth(depth));
                let point = surface.at(position);
                for light in &lights.0 {
                    sum.add_light(
                        light,
                        &point,
                        depth.positive(),
                        #[inline(always)]
                        |shadow, lanes| {
                            inputs.atlas.visibility(
                                shadow,
                                &view.rotation,
                                position,
                                lanes.to_bits(),
                            )
                        },
                    );
                }
            }
            self.diffuse.store(at, sum.diffuse);
            self.specular.store(at, sum.specular);
        }
    }
}

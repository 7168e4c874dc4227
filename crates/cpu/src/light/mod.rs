//! The lighting passes and the composition, one tile at a time. Lanes are pixels.

mod accumulate;
mod compose;
mod explain;
mod forward;
mod selection;

use rayon::prelude::*;
use soulslight_engine::lanes::{Kernel, Lanes, SimdLevel};
use soulslight_scene::{Frame, Image, Target};

use crate::{
    GBuffer, ShadowAtlas,
    surface::Context,
    tile::{ColorPlanes, windows},
};
use accumulate::LightTargets;
pub use compose::Pixel;
pub use explain::{Contribution, RecordKind, contributions};
use forward::Forward;
pub use selection::ShadingLights;
use selection::TileLights;

/// Everything that the passes read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub frame: &'a Frame,
    pub gbuffer: &'a GBuffer,
    pub atlas: &'a ShadowAtlas,
    /// The blended surfaces.
    pub blended: &'a Context<'a>,
    /// The listed lights, then the baked.
    pub sets: &'a [ShadingLights<'a>; 2],
}

pub fn shade<P: Pixel>(simd: SimdLevel, inputs: &Inputs<'_>, target: Target, image: &mut Image<P>) {
    image.reshape(inputs.frame.view.size);
    windows(image).for_each_init(Box::<Scratch<'_>>::default, |scratch, (index, mut window)| {
        simd.run(ShadeTile { inputs, target, index, scratch });
        if target == Target::Lit && inputs.blended.bins.in_tile(index).next().is_some() {
            simd.run(BlendTile(ShadeTile { inputs, target, index, scratch }));
        }
        P::write(simd, inputs.frame, &scratch.color, &mut window);
    });
}

#[derive(Default)]
struct Scratch<'a> {
    lights: TileLights<'a>,
    targets: LightTargets,
    color: ColorPlanes,
    forward: Forward<'a>,
}

struct ShadeTile<'a, 'tile> {
    inputs: &'a Inputs<'a>,
    target: Target,
    index: usize,
    scratch: &'tile mut Scratch<'a>,
}

impl Kernel for ShadeTile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Scratch { lights, targets, color, .. } = self.scratch;
        let (tile, summary, place) = self.inputs.gbuffer.tile(self.index);
        lights.choose(self.inputs.sets, &place, summary.range);
        targets.accumulate(zero, lights, self.inputs, self.index);
        compose::compose(
            zero,
            targets,
            (tile, summary, &place),
            self.inputs.frame,
            self.target,
            color,
        );
    }
}

struct BlendTile<'a, 'tile>(ShadeTile<'a, 'tile>);

impl Kernel for BlendTile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let ShadeTile { inputs, index, scratch, .. } = self.0;
        scratch.forward.draw(zero, inputs, index, &mut scratch.color);
    }
}

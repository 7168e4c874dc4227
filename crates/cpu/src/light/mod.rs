//! The lighting passes and the composition, one tile at a time. Lanes are pixels.

mod accumulate;
mod compose;
mod forward;
mod sources;

use rayon::prelude::*;
use soulslight_engine::lanes::{Kernel, Lanes, SimdLevel};
use soulslight_scene::{Frame, Image, Target};

use crate::{
    GBuffer, ShadowAtlas, SortedLights,
    surface::Context,
    tile::{ColorPlanes, windows},
};
use accumulate::LightTargets;
pub use compose::Pixel;
use forward::Forward;
use sources::{Sources, TileLights};

/// Everything that the passes read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub frame: &'a Frame,
    pub gbuffer: &'a GBuffer,
    pub atlas: &'a ShadowAtlas,
    /// The blended surfaces.
    pub blended: &'a Context<'a>,
}

/// Lights the frame with each of `sets` in turn, into `image`.
pub fn shade<P: Pixel>(
    simd: SimdLevel,
    inputs: Inputs<'_>,
    sets: &[&SortedLights],
    target: Target,
    image: &mut Image<P>,
) {
    let sets: Vec<Sources<'_>> =
        sets.iter().map(|set| Sources::new(set, inputs.frame.passes)).collect();
    let pass = &Pass { inputs, sets: &sets, target };
    image.reshape(inputs.frame.view.size);
    windows(image).for_each_init(Box::<Scratch<'_>>::default, |scratch, (index, mut window)| {
        simd.run(ShadeTile { pass, index, scratch });
        if target == Target::Lit && inputs.blended.bins.in_tile(index).next().is_some() {
            simd.run(BlendTile(ShadeTile { pass, index, scratch }));
        }
        P::write(simd, inputs.frame, &scratch.color, &mut window);
    });
}

struct Pass<'a> {
    inputs: Inputs<'a>,
    sets: &'a [Sources<'a>],
    target: Target,
}

#[derive(Default)]
struct Scratch<'a> {
    lights: TileLights<'a>,
    targets: LightTargets,
    color: ColorPlanes,
    forward: Forward<'a>,
}

struct ShadeTile<'a, 'tile> {
    pass: &'a Pass<'a>,
    index: usize,
    scratch: &'tile mut Scratch<'a>,
}

impl Kernel for ShadeTile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Scratch { lights, targets, color, .. } = self.scratch;
        let Pass { inputs: Inputs { frame, gbuffer, atlas, .. }, sets, target } = *self.pass;
        let (tile, summary, place) = gbuffer.tile(self.index);
        lights.choose(sets, &place, summary.range);
        targets.accumulate(zero, lights, (tile, summary, &place), (&frame.view, atlas));
        compose::compose(zero, targets, (tile, summary), frame, target, color);
    }
}

struct BlendTile<'a, 'tile>(ShadeTile<'a, 'tile>);

impl Kernel for BlendTile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let ShadeTile { pass: Pass { inputs, sets, .. }, index, scratch } = self.0;
        let (tile, _, place) = inputs.gbuffer.tile(index);
        scratch.forward.draw(
            zero,
            (inputs.blended, sets, inputs.frame),
            (tile, &place),
            &mut scratch.color,
        );
    }
}

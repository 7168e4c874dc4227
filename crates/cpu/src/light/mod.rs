//! The lighting passes and the composition, one tile at a time. Lanes are pixels.

mod accumulate;
mod compose;
mod sources;

use rayon::prelude::*;
use soulslight_engine::lanes::{Kernel, Lanes, SimdLevel};
use soulslight_scene::{Frame, Image};

use crate::{
    GBuffer, SortedLights,
    tile::{ColorPlanes, windows},
};
use accumulate::LightTargets;
pub use compose::Pixel;
use sources::{Sources, TileLights};

/// What an image shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Surfaces under all their light.
    Lit,
    /// The diffuse light target: local lights only, before albedo.
    Diffuse,
    /// The specular light target: local lights only.
    Specular,
}

/// Lights `gbuffer` with each of `sets` in turn, into `image`.
pub fn shade<P: Pixel>(
    simd: SimdLevel,
    gbuffer: &GBuffer,
    frame: &Frame,
    sets: &[&SortedLights],
    target: Target,
    image: &mut Image<P>,
) {
    let sets: Vec<Sources<'_>> = sets.iter().map(|set| Sources::new(set)).collect();
    let pass = &Pass { gbuffer, frame, sets: &sets, target };
    image.reshape(frame.view.size);
    windows(image).for_each_init(Box::<Scratch<'_>>::default, |scratch, (index, mut window)| {
        simd.run(ShadeTile { pass, index, scratch });
        P::write(simd, frame, &scratch.color, &mut window);
    });
}

struct Pass<'a> {
    gbuffer: &'a GBuffer,
    frame: &'a Frame,
    sets: &'a [Sources<'a>],
    target: Target,
}

#[derive(Default)]
struct Scratch<'a> {
    lights: TileLights<'a>,
    targets: LightTargets,
    color: ColorPlanes,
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
        let Scratch { lights, targets, color } = self.scratch;
        let Pass { gbuffer, frame, sets, target } = *self.pass;
        let (tile, summary, place) = gbuffer.tile(self.index);
        lights.choose(sets, &place, summary.range);
        targets.accumulate(zero, lights, (tile, summary, &place), &frame.view);
        compose::compose(zero, targets, (tile, summary), frame, target, color);
    }
}

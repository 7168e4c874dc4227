//! The forward pass: blended surfaces, lit from the tile lists by their own depth slice, never
//! shadowed, and laid over the picture from back to front at each pixel.

use soulslight_engine::{
    Slices,
    lanes::{Ints, Lanes, Mask},
    shading::LightSum,
};

use super::{
    Inputs,
    compose::{finite, lit},
};
use crate::{
    raster::{Cover, Triangle},
    tile::{ColorPlanes, PIXELS, Plane, vectors},
};

/// Reversed depth, then red, green, blue and alpha.
type Fragment<F> = [F; 5];
/// The depth of a lane that holds no fragment. It sorts last.
const NOTHING: f32 = f32::MAX;

#[derive(Default)]
pub(super) struct Forward<'a> {
    triangles: Vec<&'a Triangle>,
    /// Each pixel's fragments, furthest first.
    layers: Vec<[Plane<f32>; 5]>,
    /// For each vector, at its first pixel, how many layers it uses.
    counts: Vec<usize>,
}

impl<'a> Forward<'a> {
    #[inline(always)]
    pub fn draw<F: Lanes>(
        &mut self,
        zero: F,
        inputs: &Inputs<'a>,
        index: usize,
        color: &mut ColorPlanes,
    ) {
        let Inputs { frame, gbuffer, blended: context, sets, .. } = *inputs;
        let (tile, _, ref place) = gbuffer.tile(index);
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.clear();
        triangles.extend(context.bins.in_tile(place.index));
        // Nearly in order already, each fragment seldom has to sink past another.
        triangles.sort_by(|a, b| a.middle_depth().total_cmp(&b.middle_depth()));
        self.counts.clear();
        self.counts.resize(PIXELS, 0);
        let slices = Slices::new(&frame.view);
        for triangle in &triangles {
            let facet = context.facet(triangle, place);
            Cover::new(triangle, place).for_each(
                zero,
                #[inline(always)]
                |at, covered, depth| {
                    let seen = covered & zero.load(&tile.depths[at..]).at_most(depth);
                    if !seen.any() {
                        return;
                    }
                    let (attributes, footprint) = context.interpolate(zero, &facet, at, seen);
                    let (surface, alpha) = facet.recipe.surface(&attributes, &footprint);
                    let z = frame.view.view_depth(depth);
                    let point = surface.at(place.position(at, z));
                    let slice = slices.bit(z);
                    let mut sum = LightSum::new(zero);
                    for set in sets {
                        for (entry, light) in set.entries(place.index) {
                            let outside =
                                (slice & slice.splat(entry.slices().into())).equals(slice.splat(0));
                            sum.add_light(
                                light,
                                &point,
                                seen & !outside,
                                #[inline(always)]
                                |_, _| zero.splat(1.0),
                            );
                        }
                    }
                    let [red, green, blue] =
                        finite(lit(frame, &surface, point.facing, sum.diffuse, sum.specular)).0;
                    let alpha = alpha.only(seen & alpha.positive()).min_scalar(1.0);
                    self.insert(
                        at,
                        [F::select(seen, depth, zero.splat(NOTHING)), red, green, blue, alpha],
                    );
                },
            );
        }
        self.blend(zero, color);
        self.triangles = triangles;
    }

    /// One step of an insertion sort in every lane. Of two at one depth, the later stays in front.
    #[inline(always)]
    fn insert<F: Lanes>(&mut self, at: usize, mut fragment: Fragment<F>) {
        let like = fragment[0];
        let count = self.counts[at];
        if self.layers.len() == count {
            self.layers.push(Default::default());
        }
        let mut slot = count;
        while slot > 0 {
            let sinks = fragment[0].less(like.load(&self.layers[slot - 1][0][at..]));
            if !sinks.any() {
                break;
            }
            for (part, value) in fragment.iter_mut().enumerate() {
                let below = like.load(&self.layers[slot - 1][part][at..]);
                F::select(sinks, below, *value).store(&mut self.layers[slot][part][at..]);
                *value = F::select(sinks, *value, below);
            }
            slot -= 1;
        }
        for (plane, value) in self.layers[slot].iter_mut().zip(fragment) {
            value.store(&mut plane[at..]);
        }
        let top_is_used = like.load(&self.layers[count][0][at..]).less(like.splat(NOTHING)).any();
        self.counts[at] += usize::from(top_is_used);
    }

    #[inline(always)]
    fn blend<F: Lanes>(&self, zero: F, color: &mut ColorPlanes) {
        for at in vectors::<F>() {
            let mut value = color.load(zero, at);
            for [_, channels @ .., alpha] in &self.layers[..self.counts[at]] {
                for (behind, plane) in value.0.iter_mut().zip(channels) {
                    *behind = behind.mix(zero.load(&plane[at..]), zero.load(&alpha[at..]));
                }
            }
            color.store(at, value);
        }
    }
}

use soulslight_engine::lanes::{Lanes, Mask};
use soulslight_scene::Scene;

use super::{
    facet::{Attributes, Facet, Placed},
    texture::{Footprint, mip_scale},
};
use crate::{
    raster::{Bins, Cover, Triangle, Viewport},
    tile::{Place, Plane, coordinates},
};

/// A scene that has been binned for one view: what all of its tiles share.
pub struct Context<'a> {
    pub scene: &'a Scene,
    pub bins: &'a Bins,
    pub viewport: &'a Viewport,
    pub mip_scale: f32,
}

impl<'a> Context<'a> {
    pub fn new(scene: &'a Scene, bins: &'a Bins, viewport: &'a Viewport, mip_bias: f32) -> Self {
        Self { scene, bins, viewport, mip_scale: mip_scale(mip_bias) }
    }

    #[inline(always)]
    pub fn facet(&self, triangle: &Triangle, place: &Place) -> Facet<'a> {
        let instance = &self.scene.instances[triangle.instance as usize];
        Facet::new(&Placed::new(instance, self.viewport), triangle.index, place)
    }

    /// One triangle's attributes in the `lanes` of the vector at `at`.
    #[inline(always)]
    pub fn interpolate<F: Lanes>(
        &self,
        zero: F,
        facet: &Facet<'_>,
        at: usize,
        lanes: F::Mask,
    ) -> (Attributes<F>, Footprint<F>) {
        let mut attributes = Attributes::new(zero);
        facet.blend_into(&mut attributes, lanes, coordinates(zero, at));
        let footprint = attributes.footprint(lanes.to_bits(), self.mip_scale);
        (attributes, footprint)
    }

    /// Draws a triangle into `depths`, greater or equal winning, but for the holes of its alpha
    /// test. Tells `written` which lanes of which vectors it took.
    #[inline(always)]
    pub fn test_depth<F: Lanes>(
        &self,
        zero: F,
        triangle: &Triangle,
        cover: &Cover,
        place: &Place,
        depths: &mut Plane<f32>,
        mut written: impl FnMut(usize, F::Mask),
    ) {
        let instance = &self.scene.instances[triangle.instance as usize];
        // The plain loop is kept apart so that it holds everything in registers.
        if let Some(cutoff) = instance.cutoff() {
            let mut facet = None;
            cover.for_each(
                zero,
                #[inline(always)]
                |at, covered, depth| {
                    let nearer = covered & zero.load(&depths[at..]).at_most(depth);
                    if nearer.any() {
                        let facet = match &mut facet {
                            Some(facet) => facet,
                            none => none.insert(self.facet(triangle, place)),
                        };
                        let (attributes, footprint) = self.interpolate(zero, facet, at, nearer);
                        let (_, alpha) = facet.recipe.albedo(&attributes, &footprint);
                        let solid = nearer & zero.splat(cutoff).at_most(alpha);
                        written(at, keep_nearer(&mut depths[at..], solid, depth));
                    }
                },
            );
        } else {
            cover.for_each(
                zero,
                #[inline(always)]
                |at, covered, depth| written(at, keep_nearer(&mut depths[at..], covered, depth)),
            );
        }
    }
}

#[inline(always)]
fn keep_nearer<F: Lanes>(depths: &mut [f32], covered: F::Mask, depth: F) -> F::Mask {
    let before = depth.load(depths);
    let passes = covered & before.at_most(depth);
    F::select(passes, depth, before).store(depths);
    passes
}

//! One tile of the G-buffer: find the nearest triangle at each pixel, then work out the surface of
//! that one alone while the tile is still in cache.

use soulslight_engine::lanes::{Ints, Kernel, Lanes, Mask};

use super::{Summary, Tile};
use crate::{
    raster::{Cover, Triangle},
    surface::{Attributes, Context, Facet, Placed},
    tile::{Place, Plane, coordinates, for_each_distinct, vectors},
};

/// What one thread reuses from tile to tile.
#[derive(Default)]
pub struct Scratch<'a> {
    /// The triangles that passed the depth test somewhere.
    drawn: Vec<&'a Triangle>,
    /// For each of those, its index in `facets` if it is still seen.
    slots: Vec<u32>,
    facets: Vec<Facet<'a>>,
}

pub struct Resolve<'a, 'tile> {
    pub context: &'a Context<'a>,
    pub place: Place,
    pub scratch: &'tile mut Scratch<'a>,
    pub tile: &'tile mut Tile,
}

impl Kernel for Resolve<'_, '_> {
    type Output = Summary;

    #[inline(always)]
    fn run<F: Lanes>(mut self, zero: F) -> Summary {
        let (mut depths, mut nearest) = (Plane::<f32>::default(), Plane::<u32>::default());
        self.draw(zero, &mut depths, &mut nearest);
        let mut summary =
            self.tile.set_depths(zero, &depths, &self.place, &self.context.viewport.view);
        if !summary.is_empty() {
            self.build_facets(&nearest);
            self.fill(zero, &nearest, &mut summary);
        }
        summary
    }
}

impl Resolve<'_, '_> {
    /// `nearest` counts the drawn triangles from 1, and is 0 where there is none.
    #[inline(always)]
    fn draw<F: Lanes>(&mut self, zero: F, depths: &mut Plane<f32>, nearest: &mut Plane<u32>) {
        let drawn = &mut self.scratch.drawn;
        drawn.clear();
        for triangle in self.context.bins.in_tile(self.place.index) {
            let id = zero.splat_int(drawn.len() as i32 + 1);
            let mut seen = zero.mask_from_bits(0);
            self.context.test_depth(
                zero,
                triangle,
                &Cover::new(triangle, &self.place),
                &self.place,
                depths,
                #[inline(always)]
                |at, passes| {
                    let before = zero.load_ints(&nearest[at..]);
                    F::Ints::select(passes, id, before).store(&mut nearest[at..]);
                    seen = seen | passes;
                },
            );
            drawn.push(triangle);
            drawn.truncate(drawn.len() - usize::from(!seen.any()));
        }
    }

    #[inline(always)]
    fn build_facets(&mut self, nearest: &Plane<u32>) {
        let Scratch { drawn, slots, facets } = &mut *self.scratch;
        let Context { scene, viewport, .. } = self.context;
        slots.clear();
        slots.resize(drawn.len() + 1, 0);
        nearest.iter().for_each(|&id| slots[id as usize] = 1);
        facets.clear();
        let mut slots = slots[1..].iter_mut();
        for run in drawn.chunk_by(|a, b| a.instance == b.instance) {
            let placed = Placed::new(&scene.instances[run[0].instance as usize], viewport);
            for (triangle, slot) in run.iter().zip(&mut slots) {
                if *slot != 0 {
                    *slot = facets.len() as u32;
                    facets.push(Facet::new(&placed, triangle.index, &self.place));
                }
            }
        }
    }

    #[inline(always)]
    fn fill<F: Lanes>(&mut self, zero: F, nearest: &Plane<u32>, summary: &mut Summary) {
        let Scratch { slots, facets, .. } = &*self.scratch;
        summary.has_extras = facets.iter().any(|facet| {
            let material = facet.recipe.material;
            material.translucency > 0.0 || material.emission.max_element() > 0.0
        });
        for at in vectors::<F>() {
            let ids = zero.load_ints(&nearest[at..]);
            let mut left = (!ids.equals(ids.splat(0))).to_bits();
            let mut written = 0;
            while left != 0 {
                let first = nearest[at + left.trailing_zeros() as usize];
                let recipe = facets[slots[first as usize] as usize].recipe;
                let mut attributes = Attributes::new(zero);
                let mut lanes = 0;
                for_each_distinct(
                    ids,
                    left,
                    #[inline(always)]
                    |id, same| {
                        let facet = &facets[slots[id] as usize];
                        if facet.recipe == recipe {
                            facet.blend_into(&mut attributes, same, coordinates(zero, at));
                            lanes |= same.to_bits();
                        }
                    },
                );
                let footprint = attributes.footprint(lanes, self.context.mip_scale);
                let (surface, _) = recipe.surface(&attributes, &footprint);
                let keep = (written != 0).then_some(zero.mask_from_bits(written));
                self.tile.store(at, &surface, keep, summary.has_extras);
                (left, written) = (left & !lanes, written | lanes);
            }
        }
    }
}

//! Summing lights into the two light targets.

use soulslight_engine::{
    View,
    lanes::{Lanes, Mask, Vector},
    shading::{Source, SurfacePoint, Terms},
};

use super::sources::TileLights;
use crate::{
    gbuffer::{Summary, Tile, view_depth},
    tile::{ColorPlanes, Place, vectors},
};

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
        (tile, summary, place): (&Tile, Summary, &Place),
        view: &View,
    ) {
        for at in vectors::<F>() {
            let mut sum = Sum::new(zero);
            let depth = zero.load(&tile.depths[at..]);
            if !lights.0.is_empty() && depth.positive().any() {
                let surface = tile.load(zero, at, summary.has_extras);
                let position = place.position(at, view_depth(view, depth));
                let point = SurfacePoint::new(
                    position,
                    surface.normal,
                    surface.gloss,
                    surface.translucency,
                );
                sum.add_all(&lights.0, &point, depth.positive());
            }
            self.diffuse.store(at, sum.diffuse);
            self.specular.store(at, sum.specular);
        }
    }
}

struct Sum<F> {
    diffuse: Vector<F>,
    specular: Vector<F>,
}

impl<F: Lanes> Sum<F> {
    #[inline(always)]
    fn new(zero: F) -> Self {
        Self { diffuse: Vector([zero; 3]), specular: Vector([zero; 3]) }
    }

    #[inline(always)]
    fn add_all(&mut self, lights: &[&Source<'_>], point: &SurfacePoint<F>, lanes: F::Mask) {
        let translucent = (point.translucency.positive() & lanes).any();
        for light in lights {
            let reach = light.reach(point.position);
            if !(reach.factor().positive() & lanes).any() {
                continue;
            }
            if translucent {
                let terms = Terms::of::<true, true>(light, point, reach);
                self.add(light, terms.diffuse() + terms.transmitted(), Some(terms.specular()));
            } else if light.has_specular() {
                let terms = Terms::of::<true, false>(light, point, reach);
                self.add(light, terms.diffuse(), Some(terms.specular()));
            } else {
                self.add(light, Terms::of::<false, false>(light, point, reach).diffuse(), None);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, light: &Source<'_>, diffuse: F, specular: Option<F>) {
        self.diffuse = Vector::splat(diffuse, &light.diffuse).mul_add(diffuse, self.diffuse);
        if let Some(specular) = specular {
            self.specular =
                Vector::splat(specular, &light.specular).mul_add(specular, self.specular);
        }
    }
}

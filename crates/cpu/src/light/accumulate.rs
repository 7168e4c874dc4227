//! Summing lights into the two light targets.

use glam::Mat3;
use soulslight_engine::{
    View,
    lanes::{Lanes, Mask, Vector},
    shading::{Source, SurfacePoint, Terms},
};

use super::sources::TileLights;
use crate::{
    ShadowAtlas,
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
        (view, atlas): (&View, &ShadowAtlas),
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
                for light in &lights.0 {
                    sum.add(light, &point, depth.positive(), Some((atlas, &view.rotation)));
                }
            }
            self.diffuse.store(at, sum.diffuse);
            self.specular.store(at, sum.specular);
        }
    }
}

/// The light on one vector of pixels. Every pass adds its lights through this.
pub(super) struct Sum<F> {
    pub diffuse: Vector<F>,
    pub specular: Vector<F>,
}

impl<F: Lanes> Sum<F> {
    #[inline(always)]
    pub fn new(zero: F) -> Self {
        Self { diffuse: Vector([zero; 3]), specular: Vector([zero; 3]) }
    }

    /// Adds `light` in `lanes`, shadowed if it has a shadow and the pass has the atlas and the
    /// view's rotation.
    #[inline(always)]
    pub fn add(
        &mut self,
        light: &Source<'_>,
        point: &SurfacePoint<F>,
        lanes: F::Mask,
        shadows: Option<(&ShadowAtlas, &Mat3)>,
    ) {
        let reach = light.reach(point.position);
        let lanes = lanes & reach.factor().positive();
        if !lanes.any() {
            return;
        }
        let whole = point.facing.splat(1.0).only(lanes);
        let seen = match light.shadow.as_ref().zip(shadows) {
            Some((shadow, (atlas, rotation))) => {
                whole * atlas.visibility(shadow, rotation, point.position, lanes.to_bits())
            }
            None => whole,
        };
        if (point.translucency.positive() & lanes).any() {
            let terms = Terms::of::<true, true>(light, point, reach);
            let diffuse = terms.diffuse().mul_add(seen, terms.transmitted() * whole);
            self.add_factors(light, diffuse, Some(terms.specular() * seen));
            return;
        }
        if !seen.abs().positive().any() {
            return;
        }
        if light.has_specular() {
            let terms = Terms::of::<true, false>(light, point, reach);
            self.add_factors(light, terms.diffuse() * seen, Some(terms.specular() * seen));
        } else {
            self.add_factors(
                light,
                Terms::of::<false, false>(light, point, reach).diffuse() * seen,
                None,
            );
        }
    }

    #[inline(always)]
    fn add_factors(&mut self, light: &Source<'_>, diffuse: F, specular: Option<F>) {
        self.diffuse = Vector::splat(diffuse, &light.diffuse).mul_add(diffuse, self.diffuse);
        if let Some(specular) = specular {
            self.specular =
                Vector::splat(specular, &light.specular).mul_add(specular, self.specular);
        }
    }
}

//! A crowded view is drawn in waves, nearest first, so that what is hidden is never projected.
//!
//! The triangles that are left give the same picture as all of them would.

mod canvas;
mod tile;

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_engine::{View, lanes::SimdLevel};
use soulslight_scene::{Bounds, Sample, Scene};

use crate::raster::{Bins, MAX_SAMPLES, Triangle};
use canvas::Canvas;

/// With fewer triangles in view than this, the waves cost more than they save.
pub const CROWD: usize = 2_000_000;
/// The same where several samples share them.
pub const SHARED_CROWD: usize = 1_200_000;
/// The triangles in the first wave.
pub const FIRST_WAVE: usize = 1 << 16;

/// The triangles that may show at some samples of one view.
#[derive(Debug)]
pub struct Visible {
    view: View,
    /// Each sample that is still to be taken, with its shift.
    samples: Vec<Option<(Sample, [i32; 2])>>,
    /// Each tile's triangles in scene order, with a bit for each sample that they may show at.
    tiles: Vec<Vec<(Triangle, u8)>>,
}

impl Visible {
    /// Of the triangles that `bins` has chosen, for the first [`MAX_SAMPLES`] of `samples`.
    pub fn find(
        bins: &mut Bins,
        simd: SimdLevel,
        (scene, view): (&Scene, &View),
        samples: &[Sample],
        first_wave: usize,
    ) -> Self {
        let samples = &samples[..samples.len().min(MAX_SAMPLES)];
        let mut canvas = Canvas::new(simd, view, samples);
        canvas.draw(bins, scene, first_wave);
        let in_order = canvas.tiles.into_par_iter().with_max_len(16).map(|mut tile| {
            // Scene order decides between surfaces at one depth.
            tile.kept.sort_by_key(|(it, _)| (it.instance, it.index));
            tile.kept
        });
        let samples = samples.iter().copied().zip(canvas.projection.shifts).map(Some).collect();
        Self { view: *view, samples, tiles: in_order.collect() }
    }

    /// Fills `bins` with the triangles of `sample`. False if it is not among those still to be taken.
    pub fn take(&mut self, view: &View, sample: Sample, bins: &mut Bins) -> bool {
        let mut waiting = self.samples.iter_mut().enumerate().filter(|_| self.view == *view);
        let Some((bit, (_, shift))) =
            waiting.find_map(|(bit, it)| Some((bit, it.take_if(|it| it.0 == sample)?)))
        else {
            return false;
        };
        bins.set(self.tiles.len(), |tile, triangles| {
            let showing = self.tiles[tile].iter().filter(|(_, samples)| samples >> bit & 1 != 0);
            triangles.extend(showing.map(|(triangle, _)| triangle.shifted(shift)));
        });
        true
    }
}

/// Surfaces that hide what is behind them, so that a caller need not even load that.
pub struct Occluders {
    canvas: Canvas,
    bins: Bins,
}

impl Occluders {
    /// None yet, in `view`.
    pub fn new(view: &View) -> Self {
        Self {
            canvas: Canvas::new(SimdLevel::default(), view, &[Sample::CENTER]),
            bins: Bins::default(),
        }
    }

    /// Adds the surfaces of `scene` that are not blended.
    pub fn add(&mut self, scene: &Scene) {
        self.bins.choose(scene, &self.canvas.projection.view, |_, instance| !instance.is_blended());
        self.canvas.draw(&mut self.bins, scene, FIRST_WAVE);
        self.canvas.tiles.iter_mut().for_each(|tile| tile.kept.clear());
    }

    /// True only if, at the centre of every pixel on or beside the box, a surface is nearer than
    /// all of it. `transform` takes the box's frame to the world.
    pub fn hide(&self, bounds: &Bounds, transform: &Affine3A) -> bool {
        let Canvas { projection, horizon, .. } = &self.canvas;
        horizon.hides(projection, &projection.view.placing(transform), bounds)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use soulslight_engine::Profile;
    use soulslight_scene::{Camera, demo};

    use super::*;
    use crate::{GBuffer, raster::Projection};

    #[test]
    fn waves_leave_fewer_triangles_and_the_same_surfaces_at_every_sample() {
        let scene = demo::scene();
        let eyes = [demo::camera().eye, Vec3::new(7.0, 0.6, 9.0), Vec3::new(-30.0, 9.0, 4.0)];
        let simds = SimdLevel::available().collect::<Vec<_>>().into_iter().cycle();
        for (((eye, count), simd), size) in eyes
            .into_iter()
            .cycle()
            .zip([1, 4, 3, 2, 4])
            .zip(simds)
            .zip([[333, 187], [130, 97]].into_iter().cycle())
        {
            let view = Camera { eye, ..demo::camera() }.view(size, &Profile::SEKIRO);
            let (samples, mut bins) = (Vec::from_iter(Sample::pattern(count)), Bins::default());
            let surfaces = |bins: &Bins, sample| {
                let mut gbuffer = GBuffer::empty(&view);
                gbuffer.resolve(simd, &scene, bins, &view, sample);
                let pixel = |at| format!("{:?}", gbuffer.pixel(at % size[0], at / size[0]));
                let count: usize =
                    (0..view.tile_count()).map(|tile| bins.in_tile(tile).count()).sum();
                (count, Vec::from_iter((0..size[0] * size[1]).map(pixel)))
            };
            bins.choose(&scene, &view, |_, instance| !instance.is_blended());
            let mut visible = Visible::find(&mut bins, simd, (&scene, &view), &samples, 200);
            for sample in samples {
                assert!(visible.take(&view, sample, &mut bins));
                let few = surfaces(&bins, sample);
                assert!(!visible.take(&view, sample, &mut bins));
                let projection = Projection::new(&view, sample.offset);
                bins.fill(simd, &scene, &projection, |_, instance| !instance.is_blended());
                let all = surfaces(&bins, sample);
                assert!(few.0 < all.0 && few.1 == all.1, "from {eye} at {sample:?}");
            }
        }
    }
}

//! Hi-Z occlusion culling. A crowded view is drawn in depth-sorted batches, nearest first, so that
//! what is hidden is never projected.
//!
//! The triangles that are left give the same picture as all of them would.

mod prepass;
mod tile;

use rayon::prelude::*;
use soulslight_engine::{View, lanes::SimdLevel};
use soulslight_scene::{Frame, Sample, Scene};

use crate::raster::{Bins, HiZBuffer, MAX_SAMPLES, Triangle, Viewport};
use prepass::DepthPrepass;

/// With fewer triangles in view than this, occlusion culling costs more than it saves.
const OCCLUSION_MIN_TRIANGLES: usize = 2_000_000;
/// The least triangles in view for which it pays where several samples share it.
const MULTISAMPLE_MIN_TRIANGLES: usize = 1_200_000;
/// The triangles in the first batch.
const FIRST_BATCH: usize = 1 << 16;

/// Bins the opaque surfaces of `scene`. `visible` holds what an earlier sample of the same scene
/// has found for later ones.
pub fn bin_opaque(
    bins: &mut Bins,
    visible: &mut Option<Visible>,
    simd: SimdLevel,
    scene: &Scene,
    frame: &Frame,
) {
    let Frame { view, sample, .. } = frame;
    if visible.as_ref().is_some_and(|visible| visible.bin(view, *sample, bins)) {
        return;
    }
    *visible = None;
    let later = Sample::pattern(sample.count).skip_while(|other| other != sample).skip(1);
    let samples = Vec::from_iter([*sample].into_iter().chain(later).take(MAX_SAMPLES));
    let least = if samples.len() > 1 { MULTISAMPLE_MIN_TRIANGLES } else { OCCLUSION_MIN_TRIANGLES };
    if bins.choose(scene, view, |_, instance| !instance.is_blended()) < least {
        bins.project(simd, scene, &Viewport::new(view, sample.offset), &HiZBuffer::default());
    } else {
        let found = Visible::find(bins, simd, scene, view, &samples, FIRST_BATCH);
        visible.insert(found).bin(view, *sample, bins);
    }
}

/// The triangles that may show at some samples of one view.
#[derive(Debug)]
pub struct Visible {
    view: View,
    /// Each sample, with its shift.
    samples: Vec<(Sample, [i32; 2])>,
    /// Each tile's triangles in scene order, with a bit for each sample that they may show at.
    tiles: Vec<Vec<(Triangle, u8)>>,
}

impl Visible {
    /// Of the triangles that `bins` has chosen, for one to [`MAX_SAMPLES`] samples.
    fn find(
        bins: &mut Bins,
        simd: SimdLevel,
        scene: &Scene,
        view: &View,
        samples: &[Sample],
        first_batch: usize,
    ) -> Self {
        let mut prepass = DepthPrepass::new(simd, view, samples);
        prepass.draw(bins, scene, first_batch);
        let in_order = prepass.tiles.into_par_iter().with_max_len(16).map(|mut tile| {
            // Scene order decides between surfaces at one depth.
            tile.kept.sort_by_key(|(it, _)| (it.instance, it.index));
            tile.kept
        });
        let samples = samples.iter().copied().zip(prepass.viewport.shifts).collect();
        Self { view: *view, samples, tiles: in_order.collect() }
    }

    /// Fills `bins` with the triangles of `sample`. False if it was not found for that and `view`.
    fn bin(&self, view: &View, sample: Sample, bins: &mut Bins) -> bool {
        let bit = self.samples.iter().position(|(other, _)| *other == sample);
        let Some(bit) = bit.filter(|_| self.view == *view) else { return false };
        let shift = self.samples[bit].1;
        bins.set(self.tiles.len(), |tile, triangles| {
            let showing = self.tiles[tile].iter().filter(|(_, samples)| samples >> bit & 1 != 0);
            triangles.extend(showing.map(|(triangle, _)| triangle.shifted(shift)));
        });
        true
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use soulslight_engine::Profile;
    use soulslight_import::demo;
    use soulslight_scene::Camera;

    use super::*;
    use crate::GBuffer;

    #[test]
    fn batches_leave_fewer_triangles_and_the_same_surfaces_at_every_sample() {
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
            let samples = Vec::from_iter(Sample::pattern(count));
            let mut bins = Bins::default();
            let surfaces = |bins: &Bins, sample| {
                let mut gbuffer = GBuffer::empty(&view);
                gbuffer.resolve(simd, &scene, bins, &view, sample);
                let pixel = |at| format!("{:?}", gbuffer.pixel(at % size[0], at / size[0]));
                let count: usize =
                    (0..view.tile_count()).map(|tile| bins.in_tile(tile).count()).sum();
                (count, Vec::from_iter((0..size[0] * size[1]).map(pixel)))
            };
            bins.choose(&scene, &view, |_, instance| !instance.is_blended());
            let visible = Visible::find(&mut bins, simd, &scene, &view, &samples, 200);
            for sample in samples {
                assert!(visible.bin(&view, sample, &mut bins));
                let few = surfaces(&bins, sample);
                assert!(!visible.bin(&View { near: 1.0, ..view }, sample, &mut bins));
                let viewport = Viewport::new(&view, sample.offset);
                bins.fill(simd, &scene, &viewport, |_, instance| !instance.is_blended());
                let all = surfaces(&bins, sample);
                assert!(few.0 < all.0 && few.1 == all.1, "from {eye} at {sample:?}");
            }
        }
    }
}

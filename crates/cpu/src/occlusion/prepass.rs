//! The depths of the batches that have been drawn so far, and the Hi-Z buffer that they make.

use rayon::prelude::*;
use soulslight_engine::{View, lanes::SimdLevel};
use soulslight_scene::{Sample, Scene};

use super::tile::{DrawBatch, Tile};
use crate::{
    raster::{Bins, HiZBuffer, MAX_SAMPLES, Viewport},
    surface::Context,
    tile::{BLOCK_EDGE, BLOCKS_ACROSS, Place},
};

/// Each batch has twice the triangles of the last, up to this many times the first.
const MAX_GROWTH: usize = 8;

pub struct DepthPrepass {
    simd: SimdLevel,
    samples: Vec<Sample>,
    pub viewport: Viewport,
    pub tiles: Vec<Tile>,
    pub hi_z: HiZBuffer,
}

impl DepthPrepass {
    /// For one to [`MAX_SAMPLES`] samples.
    pub fn new(simd: SimdLevel, view: &View, samples: &[Sample]) -> Self {
        let offsets = Vec::from_iter(samples.iter().map(|sample| sample.offset));
        Self {
            simd,
            samples: samples.to_vec(),
            viewport: Viewport::with_samples(view, &offsets),
            tiles: vec![Tile::EMPTY; view.tile_count()],
            hi_z: HiZBuffer::default(),
        }
    }

    /// Draws the triangles that `bins` has chosen, nearest first.
    pub fn draw(&mut self, bins: &mut Bins, scene: &Scene, first_batch: usize) {
        let mut waiting = bins.take_nearest_first(scene, &self.viewport.view);
        let mut size = first_batch;
        while bins.project_batch(self.simd, scene, &self.viewport, &self.hi_z, &mut waiting, size) {
            match self.samples.len() {
                1 => self.draw_batch::<1>(bins, scene),
                _ => self.draw_batch::<MAX_SAMPLES>(bins, scene),
            }
            self.rebuild_hi_z();
            size = (2 * size).min(MAX_GROWTH * first_batch);
        }
    }

    fn draw_batch<const N: usize>(&mut self, bins: &Bins, scene: &Scene) {
        let Self { simd, samples, viewport, tiles, .. } = self;
        let samples: [Sample; N] = std::array::from_fn(|at| samples[at.min(samples.len() - 1)]);
        let contexts = samples.map(|sample| Context::new(scene, bins, viewport, sample.mip_bias));
        tiles.par_iter_mut().enumerate().with_max_len(4).for_each(|(index, tile)| {
            let samples = std::array::from_fn(|at| {
                (&contexts[at], Place::new(&viewport.view, samples[at].offset, index))
            });
            simd.run(DrawBatch::<N> { viewport, samples, tile });
        });
    }

    fn rebuild_hi_z(&mut self) {
        let view = &self.viewport.view;
        let [columns, rows] = view.size.map(|pixels| (pixels as usize).div_ceil(BLOCK_EDGE));
        let strips = self.tiles.chunks(view.tile_grid()[0]);
        let lines = strips.flat_map(|strip| (0..BLOCKS_ACROSS).map(move |line| (strip, line)));
        self.hi_z.set(columns, |blocks| {
            for (row, (strip, line)) in lines.take(rows).enumerate() {
                for tile in strip {
                    blocks.extend_from_slice(&tile.least[line * BLOCKS_ACROSS..][..BLOCKS_ACROSS]);
                }
                blocks.truncate((row + 1) * columns);
            }
        });
    }
}

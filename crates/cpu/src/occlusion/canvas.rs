//! The depths of the waves that have been drawn so far, and the horizon that they make.

use rayon::prelude::*;
use soulslight_engine::{View, lanes::SimdLevel};
use soulslight_scene::{Sample, Scene};

use super::tile::{DrawWave, Tile};
use crate::{
    raster::{Bins, Horizon, MAX_SAMPLES, Projection},
    surface::Context,
    tile::{BLOCK_EDGE, BLOCKS_ACROSS, Place},
};

/// Each wave has twice the triangles of the last, up to this many times the first.
const MAX_GROWTH: usize = 8;

pub struct Canvas {
    simd: SimdLevel,
    samples: Vec<Sample>,
    pub projection: Projection,
    pub tiles: Vec<Tile>,
    pub horizon: Horizon,
}

impl Canvas {
    /// For one to [`MAX_SAMPLES`] samples.
    pub fn new(simd: SimdLevel, view: &View, samples: &[Sample]) -> Self {
        let offsets = Vec::from_iter(samples.iter().map(|sample| sample.offset));
        Self {
            simd,
            samples: samples.to_vec(),
            projection: Projection::of_several(view, &offsets),
            tiles: vec![Tile::EMPTY; view.tile_count()],
            horizon: Horizon::default(),
        }
    }

    /// Draws the triangles that `bins` has chosen, nearest first.
    pub fn draw(&mut self, bins: &mut Bins, scene: &Scene, first_wave: usize) {
        let (mut waiting, mut size) =
            (bins.take_nearest_first(scene, &self.projection.view), first_wave);
        while bins.project_wave(
            self.simd,
            scene,
            &self.projection,
            &self.horizon,
            &mut waiting,
            size,
        ) {
            match self.samples.len() {
                1 => self.draw_wave::<1>(bins, scene),
                _ => self.draw_wave::<MAX_SAMPLES>(bins, scene),
            }
            self.raise_horizon();
            size = (2 * size).min(MAX_GROWTH * first_wave);
        }
    }

    fn draw_wave<const N: usize>(&mut self, bins: &Bins, scene: &Scene) {
        let Self { simd, samples, projection, tiles, .. } = self;
        let samples: [Sample; N] = std::array::from_fn(|at| samples[at.min(samples.len() - 1)]);
        let contexts = samples.map(|sample| Context::new(scene, bins, projection, sample.mip_bias));
        tiles.par_iter_mut().enumerate().with_max_len(4).for_each(|(index, tile)| {
            let samples = std::array::from_fn(|at| {
                (&contexts[at], Place::new(&projection.view, samples[at].offset, index))
            });
            simd.run(DrawWave::<N> { projection, samples, tile });
        });
    }

    fn raise_horizon(&mut self) {
        let view = &self.projection.view;
        let [columns, rows] = view.size.map(|pixels| (pixels as usize).div_ceil(BLOCK_EDGE));
        let strips = self.tiles.chunks(view.tile_grid()[0]);
        let lines = strips.flat_map(|strip| (0..BLOCKS_ACROSS).map(move |line| (strip, line)));
        self.horizon.set(columns, |blocks| {
            for (row, (strip, line)) in lines.take(rows).enumerate() {
                for tile in strip {
                    blocks.extend_from_slice(&tile.least[line * BLOCKS_ACROSS..][..BLOCKS_ACROSS]);
                }
                blocks.truncate((row + 1) * columns);
            }
        });
    }
}

//! A crowded view is drawn in waves, nearest first, so that what is hidden is never projected.
//!
//! What is left in the bins gives the same picture as all of it would.

use rayon::prelude::*;
use soulslight_engine::{
    TILE_SIZE,
    lanes::{Kernel, Lanes, Mask, SimdLevel},
};
use soulslight_scene::{Sample, Scene};

use crate::{
    raster::{Bins, Cover, Horizon, Projection, Triangle},
    surface::Context,
    tile::{BLOCK_EDGE, BLOCK_PIXELS, Place, Plane},
};

/// With fewer triangles in view than this, the waves cost more than they save.
pub const CROWD: usize = 1 << 21;
/// Each wave has twice the triangles of the last, up to this many times the first.
const MAX_GROWTH: usize = 32;
const BLOCKS_ACROSS: usize = TILE_SIZE / BLOCK_EDGE;

#[derive(Clone, Default)]
struct Tile {
    depths: Plane<f32>,
    /// Those that were the nearest somewhere when they were drawn.
    kept: Vec<Triangle>,
    /// Each block's least depth.
    least: [[f32; BLOCKS_ACROSS]; BLOCKS_ACROSS],
}

/// Fills `bins` with those of its chosen triangles that may show.
pub fn fill_with_visible(
    bins: &mut Bins,
    simd: SimdLevel,
    (scene, projection, sample): (&Scene, &Projection, Sample),
    first_wave: usize,
) {
    let (view, mut horizon) = (&projection.view, Horizon::default());
    let (columns, mut tiles) = (view.tile_grid()[0], vec![Tile::default(); view.tile_count()]);
    let (mut waiting, mut size) = (bins.take_nearest_first(scene, view), first_wave);
    while bins.project_wave(simd, scene, projection, &horizon, &mut waiting, size) {
        let context = &Context::new(scene, bins, projection, sample.mip_bias);
        tiles.par_iter_mut().enumerate().with_max_len(4).for_each(|(index, tile)| {
            simd.run(DrawWave { context, place: Place::new(view, sample.offset, index), tile });
        });
        let rows = tiles.chunks(columns).flat_map(|strip| {
            (0..BLOCKS_ACROSS)
                .flat_map(move |row| strip.iter().flat_map(move |tile| tile.least[row]))
        });
        horizon = Horizon::new(columns * BLOCKS_ACROSS, rows.collect());
        size = (2 * size).min(MAX_GROWTH * first_wave);
    }
    // Scene order decides between surfaces at one depth.
    tiles.par_iter_mut().for_each(|tile| tile.kept.sort_by_key(|it| (it.instance, it.index)));
    bins.set(tiles.iter().map(|tile| &tile.kept[..]));
}

struct DrawWave<'a> {
    context: &'a Context<'a>,
    place: Place,
    tile: &'a mut Tile,
}

impl Kernel for DrawWave<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { context, place, tile: Tile { depths, kept, least } } = self;
        let before = kept.len();
        for triangle in context.bins.in_tile(place.index) {
            let (cover, mut seen) = (Cover::new(triangle, &place), zero.mask_from_bits(0));
            context.test_depth(
                zero,
                (triangle, &cover),
                &place,
                depths,
                #[inline(always)]
                |_, passes| seen = seen | passes,
            );
            kept.extend(seen.any().then_some(triangle));
        }
        if kept.len() > before {
            let blocks = depths.as_chunks::<BLOCK_PIXELS>().0;
            for (least, block) in least.as_flattened_mut().iter_mut().zip(blocks) {
                // Depths are not negative, so their bits are in the same order.
                *least = f32::from_bits(block.iter().fold(u32::MAX, |x, y| x.min(y.to_bits())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use soulslight_engine::Profile;
    use soulslight_scene::{Camera, demo};

    use super::*;
    use crate::GBuffer;

    #[test]
    fn waves_leave_fewer_triangles_and_the_same_surfaces() {
        let (scene, simd, sample) = (demo::scene(), SimdLevel::default(), Sample::CENTER);
        for eye in [demo::camera().eye, Vec3::new(7.0, 0.6, 9.0), Vec3::new(-30.0, 9.0, 4.0)] {
            let view = Camera { eye, ..demo::camera() }.view([333, 187], &Profile::SEKIRO);
            let projection = Projection::new(&view, sample.offset);
            let [all, visible] = [false, true].map(|in_waves| {
                let (mut bins, mut gbuffer) = (Bins::default(), GBuffer::empty(&view));
                bins.choose(&scene, &view, |_, instance| !instance.is_blended());
                match in_waves {
                    true => fill_with_visible(&mut bins, simd, (&scene, &projection, sample), 200),
                    false => bins.project(simd, &scene, &projection, &Horizon::default()),
                }
                gbuffer.resolve(simd, &scene, &bins, &view, sample);
                let pixels =
                    (0..333 * 187).map(|at| format!("{:?}", gbuffer.pixel(at % 333, at / 333)));
                let count: usize =
                    (0..view.tile_count()).map(|tile| bins.in_tile(tile).count()).sum();
                (count, Vec::from_iter(pixels))
            });
            assert!(visible.0 < all.0 && visible.1 == all.1, "from {eye}");
        }
    }
}

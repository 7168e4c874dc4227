//! One tile's depths at each sample, and the triangles that have shown in it.

use soulslight_engine::{
    TILE_SIZE,
    lanes::{Kernel, Lanes, Mask, set_bits},
};

use crate::{
    raster::{Cover, MultisampleCoverage, Triangle, Viewport},
    surface::Context,
    tile::{BLOCK_PIXELS, BLOCKS_ACROSS, Place, Plane, index_of},
};

/// Depths here are rounded otherwise than the G-buffer's, so any within this share count as equal.
const MARGIN: f32 = 2e-5;
const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

#[derive(Clone)]
pub struct Tile {
    /// One for each sample, or none while nothing has come to the tile.
    depths: Vec<Plane<f32>>,
    /// Each block's least depth over all samples.
    pub least: [f32; BLOCKS],
    /// Those that were the nearest somewhere when they were drawn, with a bit for each such sample.
    pub kept: Vec<(Triangle, u8)>,
}

impl Tile {
    pub const EMPTY: Self = Self { depths: Vec::new(), least: [0.0; BLOCKS], kept: Vec::new() };
}

/// Draws a tile's share of a batch.
pub struct DrawBatch<'a, const N: usize> {
    /// What the batch was binned with.
    pub viewport: &'a Viewport,
    /// The batch and the tile as each sample alone has them.
    pub samples: [(&'a Context<'a>, Place); N],
    pub tile: &'a mut Tile,
}

impl<const N: usize> Kernel for DrawBatch<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { viewport, samples, tile: Tile { depths, least, kept } } = self;
        let (Context { scene, bins, .. }, place) = &samples[0];
        if depths.is_empty() && bins.in_tile(place.index).next().is_some() {
            *depths = vec![cleared(place); N];
        }
        let Some(depths) = depths.first_chunk_mut::<N>() else { return };
        for triangle in bins.in_tile(place.index) {
            let nearest = zero.splat(triangle.nearest_depth() * (1.0 + MARGIN));
            let mut open = 0;
            for at in (0..BLOCKS).step_by(F::WIDTH) {
                open |= u64::from(zero.load(&least[at..]).at_most(nearest).to_bits()) << at;
            }
            let blocks = open & MultisampleCoverage::<N>::blocks(triangle, viewport, place);
            if blocks == 0 {
                continue;
            }

            let is_solid = scene.instances[triangle.instance as usize].cutoff().is_none();
            let (mut seen, mut changed) = ([0; N], 0_u64);
            let share_kept = if is_solid { 1.0 - MARGIN } else { 0.0 };
            MultisampleCoverage::<N>::new(triangle, viewport, place).for_each(
                zero,
                blocks,
                #[inline(always)]
                |sample, at, covered, depth| {
                    let before = zero.load(&depths[sample][at..]);
                    let passes = covered & before.at_most(depth * (1.0 + MARGIN));
                    before.max((depth * share_kept).only(passes)).store(&mut depths[sample][at..]);
                    seen[sample] |= passes.to_bits();
                    changed |= u64::from(passes.any()) << (at / BLOCK_PIXELS);
                },
            );
            if changed == 0 {
                continue;
            }
            let mut shown = 0;
            for (sample, (context, place)) in samples.iter().enumerate() {
                // A surface with holes has written nothing yet.
                if !is_solid && seen[sample] != 0 {
                    let alone = triangle.shifted(viewport.shifts[sample]);
                    let cover = Cover::new(&alone, place);
                    seen[sample] = 0;
                    context.test_depth(
                        zero,
                        &alone,
                        &cover,
                        place,
                        &mut depths[sample],
                        #[inline(always)]
                        |_, passes| seen[sample] |= passes.to_bits(),
                    );
                }
                shown |= u8::from(seen[sample] != 0) << sample;
            }
            kept.extend((shown != 0).then_some((*triangle, shown)));
            for block in set_bits(changed) {
                let mut farthest = zero.splat(f32::MAX);
                for plane in &*depths {
                    for part in (0..BLOCK_PIXELS).step_by(F::WIDTH) {
                        farthest = farthest.min(zero.load(&plane[block * BLOCK_PIXELS + part..]));
                    }
                }
                least[block] = farthest.least();
            }
        }
    }
}

/// Sky, but nothing can show in the pixels that are off the screen.
fn cleared(place: &Place) -> Plane<f32> {
    let mut plane = Plane::default();
    if place.extent != [TILE_SIZE; 2] {
        plane.fill(f32::MAX);
        for y in 0..place.extent[1] {
            (0..place.extent[0]).for_each(|x| plane[index_of(x, y)] = 0.0);
        }
    }
    plane
}

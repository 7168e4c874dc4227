//! The order of a tile's pixels: 4 × 4 blocks, so that any vector covers a compact patch.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use soulslight_engine::{
    TILE_SIZE, View,
    lanes::{Ints, Lanes, MAX_WIDTH, Mask, Vector},
};
use soulslight_scene::Image;

pub const PIXELS: usize = TILE_SIZE * TILE_SIZE;
pub const BLOCK_EDGE: usize = 4;
pub const BLOCKS_ACROSS: usize = TILE_SIZE / BLOCK_EDGE;
pub const BLOCK_PIXELS: usize = BLOCK_EDGE * BLOCK_EDGE;
const _: () = assert!(BLOCK_PIXELS == MAX_WIDTH);

/// One value for each pixel of a tile.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
pub struct Plane<T>(pub [T; PIXELS]);

impl<T: Copy + Default> Default for Plane<T> {
    fn default() -> Self {
        Self([T::default(); PIXELS])
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T; PIXELS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Red, green and blue for each pixel of a tile.
#[derive(Clone, Copy, Default)]
pub struct ColorPlanes([Plane<f32>; 3]);

impl ColorPlanes {
    #[inline(always)]
    pub fn load<F: Lanes>(&self, zero: F, at: usize) -> Vector<F> {
        let [red, green, blue] = &self.0;
        Vector([zero.load(&red[at..]), zero.load(&green[at..]), zero.load(&blue[at..])])
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&mut self, at: usize, color: Vector<F>) {
        for channel in 0..3 {
            color.0[channel].store(&mut self.0[channel][at..]);
        }
    }

    #[inline(always)]
    pub fn pixel(&self, at: usize) -> [f32; 3] {
        [self.0[0][at], self.0[1][at], self.0[2][at]]
    }
}

/// Where the pixel in column `x` and row `y` of a tile lies in a [`Plane`].
#[inline(always)]
pub const fn index_of(x: usize, y: usize) -> usize {
    let block = y / BLOCK_EDGE * BLOCKS_ACROSS + x / BLOCK_EDGE;
    block * BLOCK_PIXELS + y % BLOCK_EDGE * BLOCK_EDGE + x % BLOCK_EDGE
}

static COORDINATES: [Plane<f32>; 2] = {
    let (mut planes, mut pixel) = ([Plane([0.0; PIXELS]); 2], 0);
    while pixel < PIXELS {
        let (x, y) = (pixel % TILE_SIZE, pixel / TILE_SIZE);
        (planes[0].0[index_of(x, y)], planes[1].0[index_of(x, y)]) = (x as f32, y as f32);
        pixel += 1;
    }
    planes
};

/// The column and row, within their tile, of the pixels from `at` on.
#[inline(always)]
pub fn coordinates<F: Lanes>(zero: F, at: usize) -> [F; 2] {
    [zero.load(&COORDINATES[0][at..]), zero.load(&COORDINATES[1][at..])]
}

/// Where each vector of a tile starts.
#[inline(always)]
pub fn vectors<F: Lanes>() -> impl Iterator<Item = usize> {
    (0..PIXELS / F::WIDTH).map(|vector| vector * F::WIDTH)
}

/// One tile's place on the screen, and the rays through its pixels.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub index: usize,
    /// Its top left pixel.
    pub corner: [usize; 2],
    /// How many of its columns and rows are on the screen.
    pub extent: [usize; 2],
    /// [`View::xy_at`] the sample of its top left pixel.
    pub xy: Vec2,
    pub pixel_step: Vec2,
}

impl Place {
    /// `offset` is the sample's place in each pixel.
    pub fn new(view: &View, offset: Vec2, index: usize) -> Self {
        let columns = view.tile_grid()[0];
        let corner = [index % columns * TILE_SIZE, index / columns * TILE_SIZE];
        Self {
            index,
            corner,
            extent: [0, 1].map(|axis| TILE_SIZE.min(view.size[axis] as usize - corner[axis])),
            xy: view.xy_at(Vec2::from(corner.map(|pixel| pixel as f32)) + offset),
            pixel_step: view.pixel_step(),
        }
    }

    /// The column and row of its first pixel, and of its last that is on the screen.
    #[inline(always)]
    pub fn pixels(&self) -> [[i32; 2]; 2] {
        let [x, y] = self.corner;
        let [columns, rows] = self.extent;
        [[x as i32, y as i32], [(x + columns - 1) as i32, (y + rows - 1) as i32]]
    }

    /// The view-space positions at view depth `z` of the pixels from `at` on, in perspective.
    #[inline(always)]
    pub fn position<F: Lanes>(&self, at: usize, z: F) -> Vector<F> {
        let [x, y] = coordinates(z, at);
        let step = self.pixel_step;
        let start = self.xy;
        Vector([x.affine(step.x, start.x) * z, y.affine(step.y, start.y) * z, z])
    }
}

/// The rows of an image that one tile covers.
pub struct Window<'a, Pixel>([&'a mut [Pixel]; TILE_SIZE]);

impl<Pixel: Copy> Window<'_, Pixel> {
    /// Sets each pixel from its index in a [`Plane`].
    #[inline(always)]
    pub fn fill(&mut self, pixel: impl Fn(usize) -> Pixel) {
        for (y, row) in self.0.iter_mut().enumerate() {
            match <&mut [Pixel; TILE_SIZE]>::try_from(&mut **row) {
                // A known length lets the copy go a block's row at a time.
                Ok(row) => (0..TILE_SIZE).for_each(|x| row[x] = pixel(index_of(x, y))),
                Err(_) => (0..row.len()).for_each(|x| row[x] = pixel(index_of(x, y))),
            }
        }
    }
}

/// Each tile's index and its part of `image`.
pub fn windows<Pixel: Send>(
    image: &mut Image<Pixel>,
) -> impl ParallelIterator<Item = (usize, Window<'_, Pixel>)> {
    let width = image.size[0] as usize;
    let columns = width.div_ceil(TILE_SIZE);
    image.pixels.par_chunks_mut(width.max(1) * TILE_SIZE).enumerate().flat_map(
        move |(row, strip)| {
            let mut windows: Vec<(usize, Window<'_, Pixel>)> = (0..columns)
                .map(|column| (row * columns + column, Window(Default::default())))
                .collect();
            for (y, line) in strip.chunks_mut(width).enumerate() {
                for ((_, window), part) in windows.iter_mut().zip(line.chunks_mut(TILE_SIZE)) {
                    window.0[y] = part;
                }
            }
            windows.into_par_iter().with_min_len(4)
        },
    )
}

/// Calls `visit` with each value among the `lanes` of `values`, and the lanes that hold it.
#[inline(always)]
pub fn for_each_distinct<I: Ints>(
    values: I,
    mut lanes: u32,
    mut visit: impl FnMut(usize, I::Mask),
) {
    let mut array = [0; MAX_WIDTH];
    values.store(&mut array);
    while lanes != 0 {
        let value = array[lanes.trailing_zeros() as usize % MAX_WIDTH];
        let same = values.equals(values.splat(value as i32));
        visit(value as usize, same);
        lanes &= !same.to_bits();
    }
}

/// Zeroed words that the system maps only once they are touched, aligned for whole vectors.
#[derive(Debug, Default)]
pub struct Words(Vec<u32>);

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([u32; MAX_WIDTH]);

impl Words {
    /// Makes sure of room for `count` values of `T`. What they hold is then unspecified.
    pub fn make_room<T: Pod>(&mut self, count: usize) {
        let length = (count * size_of::<T>() + size_of::<CacheLine>()) / 4;
        if self.0.len() < length {
            self.0 = vec![0; length];
        }
    }

    pub fn get<T: Pod>(&self) -> &[T] {
        let lines = bytemuck::pod_align_to::<u32, CacheLine>(&self.0).1;
        bytemuck::pod_align_to(lines).1
    }

    pub fn get_mut<T: Pod>(&mut self) -> &mut [T] {
        let lines = bytemuck::pod_align_to_mut::<u32, CacheLine>(&mut self.0).1;
        bytemuck::pod_align_to_mut(lines).1
    }
}

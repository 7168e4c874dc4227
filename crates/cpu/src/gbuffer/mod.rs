//! The opaque surfaces of a frame, kept so that a change of lights needs no geometry.

mod packed;
mod resolve;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use soulslight_engine::{
    DepthRange, TILE_SIZE, View,
    lanes::{SimdLevel, Vector},
};
use soulslight_scene::{FrameError, Image, Sample, Scene, check_camera};

use crate::{
    raster::{Bins, Viewport},
    surface::{Context, Surface},
    tile::{Place, Plane, Words, index_of, windows},
};
pub use packed::{Summary, Tile};
use resolve::{Resolve, Scratch};

/// The opaque surface at each pixel of a view. Values are kept to 16 bits, and depth to 32.
#[derive(Debug)]
pub struct GBuffer {
    view: View,
    offset: Vec2,
    tiles: Words,
    summaries: Vec<Summary>,
    ranges: Vec<DepthRange>,
}

impl GBuffer {
    pub(crate) fn empty(view: &View) -> Self {
        Self {
            view: *view,
            offset: Sample::CENTER.offset,
            tiles: Words::default(),
            summaries: Vec::new(),
            ranges: Vec::new(),
        }
    }

    /// From a caller's own surfaces. `pixel` gives the view depth in metres and the surface at the
    /// centre of the pixel in a column and row, or `None` for sky. The view must be in perspective.
    pub fn from_fn(
        view: &View,
        pixel: impl Fn(u32, u32) -> Option<(f32, Surface)> + Sync,
    ) -> Result<Self, FrameError> {
        check_camera(view)?;
        let mut gbuffer = Self::empty(view);
        let [a, b] = view.depth_terms();
        gbuffer.fill(view, Sample::CENTER.offset, |(): &mut (), place, tile| {
            let mut depths = Plane::<f32>::default();
            let mut has_extras = false;
            for (x, y) in
                (0..place.extent[1]).flat_map(|y| (0..place.extent[0]).map(move |x| (x, y)))
            {
                let found = pixel((place.corner[0] + x) as u32, (place.corner[1] + y) as u32);
                if let Some((z, surface)) = found.filter(|(z, _)| (view.near..view.far).contains(z))
                {
                    depths[index_of(x, y)] = a / z - b;
                    tile.store(index_of(x, y), &surface, None, true);
                    has_extras |=
                        surface.translucency > 0.0 || surface.emission != Vector::default();
                }
            }
            Summary { has_extras, ..tile.set_depths(0.0, &depths, &place, view) }
        });
        Ok(gbuffer)
    }

    pub(crate) fn resolve(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        bins: &Bins,
        view: &View,
        sample: Sample,
    ) {
        let viewport = Viewport::new(view, sample.offset);
        let context = &Context::new(scene, bins, &viewport, sample.mip_bias);
        self.fill(view, sample.offset, |scratch: &mut Scratch<'_>, place, tile| {
            simd.run(Resolve { context, place, scratch, tile })
        });
    }

    fn fill<S: Default>(
        &mut self,
        view: &View,
        offset: Vec2,
        fill_tile: impl Fn(&mut S, Place, &mut Tile) -> Summary + Sync,
    ) {
        (self.view, self.offset) = (*view, offset);
        self.tiles.make_room::<Tile>(view.tile_count());
        let tiles = self.tiles.get_mut::<Tile>()[..view.tile_count()].par_iter_mut().enumerate();
        (tiles.with_max_len(32))
            .map_init(S::default, |scratch, (index, tile)| {
                fill_tile(scratch, Place::new(view, offset, index), tile)
            })
            .collect_into_vec(&mut self.summaries);
        self.ranges.clear();
        self.ranges.extend(self.summaries.iter().map(|summary| summary.range));
    }

    /// The view that the G-buffer was drawn for.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The view depths of each tile's surfaces.
    pub fn depth_ranges(&self) -> &[DepthRange] {
        &self.ranges
    }

    /// The view-space position in metres and the surface in column `x` of row `y`, or `None` for
    /// sky and for a pixel off the screen.
    pub fn pixel(&self, x: u32, y: u32) -> Option<(Vec3, Surface)> {
        let on_screen = x < self.view.size[0] && y < self.view.size[1];
        let (x, y) = on_screen.then_some((x as usize, y as usize))?;
        let (tile, summary, place) =
            self.tile(y / TILE_SIZE * self.view.tile_grid()[0] + x / TILE_SIZE);
        let at = index_of(x % TILE_SIZE, y % TILE_SIZE);
        (tile.depths[at] > 0.0).then(|| {
            let position = place.position(at, self.view.view_depth(tile.depths[at]));
            (position.0.into(), tile.load(0.0, at, summary.has_extras))
        })
    }

    /// Reversed depth: 1 at the near plane, and 0 at the far plane and for sky.
    pub fn depths(&self) -> Image<f32> {
        let mut image = Image::new(self.view.size);
        let tiles = self.tiles.get::<Tile>();
        windows(&mut image)
            .for_each(|(index, mut window)| window.fill(|at| tiles[index].depths[at]));
        image
    }

    #[inline(always)]
    pub(crate) fn tile(&self, index: usize) -> (&Tile, Summary, Place) {
        (
            &self.tiles.get()[index],
            self.summaries[index],
            Place::new(&self.view, self.offset, index),
        )
    }
}

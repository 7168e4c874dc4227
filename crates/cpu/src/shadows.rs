//! The shadow atlas. Only the regions in use exist, and those that the plan keeps are moved.

use glam::Mat3;
use rayon::prelude::*;
use soulslight_engine::{
    LightSet,
    lanes::{Ints, Kernel, Lanes, SimdLevel, Vector},
    shadow::{Atlas, DEPTH_STEPS, Face, Region, SLOPE_BIAS, ShadowRecord, filter, visibility},
};
use soulslight_scene::{Bounds, FramePlan, Image, Sample, Scene};

use crate::{
    raster::{Bins, Cover, Viewport},
    surface::Context,
    tile::{Place, Plane, Window, for_each_distinct, vectors, windows},
};

/// The regions that a frame's shadowed records point to.
#[derive(Debug)]
pub struct ShadowAtlas {
    layout: Atlas,
    regions: Vec<Image<u16>>,
    /// Where each of them lies.
    places: Vec<Region>,
    /// For each cell of the atlas, the index of its region, or one past them all.
    cells: Vec<u16>,
    redrawn: usize,
}

impl Default for ShadowAtlas {
    fn default() -> Self {
        Self {
            layout: Atlas::GAME,
            regions: Vec::new(),
            places: Vec::new(),
            cells: Vec::new(),
            redrawn: 0,
        }
    }
}

impl ShadowAtlas {
    /// The atlas's size and cells.
    pub fn layout(&self) -> Atlas {
        self.layout
    }

    /// Each region's 16-bit reversed depths, in the order of the frame's faces.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = &Image<u16>> {
        self.regions.iter()
    }

    /// The index of the region that holds `texel`, if one does.
    pub fn region_at(&self, texel: [u32; 2]) -> Option<usize> {
        let index = usize::from(*self.cells.get(self.layout.cell_at(texel))?);
        let Region { corner, size } = self.places.get(index)?;
        (0..2).all(|axis| texel[axis] < corner[axis] + size).then_some(index)
    }

    /// How many regions had to be drawn when the lights or the scene last changed.
    pub fn redrawn(&self) -> usize {
        self.redrawn
    }

    /// The top left of the atlas, as far as its regions in use reach.
    pub fn to_image(&self) -> Image<u16> {
        let size = Region::extent(&self.places);
        let mut image = Image::new(size);
        for (&Region { corner: [x, y], size: edge }, texels) in
            self.places.iter().zip(self.regions())
        {
            let rows = image.pixels.chunks_mut(size[0] as usize).skip(y as usize);
            for (row, part) in rows.zip(texels.pixels.chunks(edge as usize)) {
                row[x as usize..][..part.len()].copy_from_slice(part);
            }
        }
        image
    }

    /// `bounds` are those of the scene's instances, in the world.
    pub(crate) fn update(&mut self, simd: SimdLevel, plan: &FramePlan, bounds: &[Bounds]) {
        let mut old = std::mem::take(&mut self.regions);
        let take = |(_, kept): (_, Option<usize>)| {
            kept.map_or_else(Image::default, |at| std::mem::take(&mut old[at]))
        };
        self.regions = plan.shadow_regions().map(take).collect();
        self.layout = plan.atlas();
        self.places.clone_from(&plan.records(LightSet::Listed).regions);
        self.cells.clear();
        self.cells.resize(Atlas::CELLS, u16::MAX);
        for (index, &place) in (0..).zip(&self.places) {
            self.cells[self.layout.cells_of(place)].fill(index);
        }

        let regions = self.regions.iter_mut().zip(plan.shadow_regions());
        let stale = Vec::from_iter(regions.filter(|(_, (_, kept))| kept.is_none()));
        self.redrawn = stale.len();
        stale.into_par_iter().with_max_len(1).for_each(|(texels, (face, _))| {
            *texels = draw_face(simd, face, &plan.world().scene, bounds);
        });
    }

    /// The factor that a light's shadow puts on the `lanes` of view-space `position`.
    #[inline(always)]
    pub(crate) fn visibility<F: Lanes>(
        &self,
        shadow: &ShadowRecord<'_>,
        rotation: &Mat3,
        position: Vector<F>,
        lanes: u32,
    ) -> F {
        let size = self.layout.size() as f32;
        let point = shadow.locate(rotation, size, position);
        let place = [point.uv[0].affine(size, -1.0), point.uv[1].affine(size, -1.0)];
        let corner = [place[0].floor(), place[1].floor()];
        // A texel is many pixels wide, so a vector's lanes nearly always share their nine.
        let mut texels = [[point.depth.splat(0.0); 3]; 3];
        for_each_distinct(
            corner[0].truncate().field(0, 16) | corner[1].truncate() << 16,
            lanes,
            #[inline(always)]
            |key, same| {
                let texel = [key as u32 & 0xFFFF, key as u32 >> 16];
                let Some(&index) = self.cells.get(self.layout.cell_at(texel)) else { return };
                let Some(region) = self.regions.get(usize::from(index)) else { return };
                let edge = region.size[0] as usize;
                let [x, y] = [
                    (texel[0] as usize & (edge - 1)).min(edge - 3),
                    (texel[1] as usize & (edge - 1)).min(edge - 3),
                ];
                for (down, row) in texels.iter_mut().enumerate() {
                    let stored = &region.pixels[(y + down) * edge + x..][..3];
                    for (value, &stored) in row.iter_mut().zip(stored) {
                        *value =
                            F::select(same, F::from_ints(value.splat_int(stored.into())), *value);
                    }
                }
            },
        );
        let share = [place[0] - corner[0], place[1] - corner[1]];
        let lit = filter(&texels, share, point.depth.saturate() * DEPTH_STEPS);
        let asked = lit.mask_from_bits(lanes);
        F::select(asked, visibility(shadow.strength(), lit), lit.splat(1.0))
    }
}

/// `bounds` are those of the scene's instances, in the world.
pub fn draw_face(simd: SimdLevel, face: &Face, scene: &Scene, bounds: &[Bounds]) -> Image<u16> {
    let Face { view, depth_bias } = *face;
    let mut texels = Image::new(view.size);
    if !face.is_drawable() {
        return texels;
    }
    let viewport = Viewport::new(&view, Sample::CENTER.offset).with_both_sides();
    let radius = view.bounding_radius();
    let mut bins = Bins::default();
    bins.fill(simd, scene, &viewport, |index, instance| {
        bounds[index].distance_squared(view.eye) <= radius * radius && !instance.is_blended()
    });
    let context = &Context::new(scene, &bins, &viewport, 0.0);
    windows(&mut texels).for_each(|(index, mut window)| {
        let place = Place::new(&view, Sample::CENTER.offset, index);
        simd.run(DrawTile { context, place, depth_bias, window: &mut window });
    });
    texels
}

struct DrawTile<'a, 'image> {
    context: &'a Context<'a>,
    place: Place,
    depth_bias: i8,
    window: &'a mut Window<'image, u16>,
}

impl Kernel for DrawTile<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { context, place, depth_bias, window } = self;
        let mut depths = Plane::<f32>::default();
        for triangle in context.bins.in_tile(place.index) {
            let cover = Cover::new(triangle, &place)
                .pushed_back(f32::from(depth_bias) / DEPTH_STEPS, SLOPE_BIAS);
            context.test_depth(zero, triangle, &cover, &place, &mut depths, |_, _| ());
        }
        // Rounding keeps order, so doing it after the depth tests gives what doing it before would.
        let mut steps = Plane::<u32>::default();
        for at in vectors::<F>() {
            (zero.load(&depths[at..]).min_scalar(1.0) * DEPTH_STEPS + 0.5)
                .truncate()
                .store(&mut steps[at..]);
        }
        window.fill(
            #[inline(always)]
            |at| steps[at] as u16,
        );
    }
}

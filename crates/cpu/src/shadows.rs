//! The shadow atlas. Only the regions in use exist, and each is kept while its face and the casters
//! near it stay the same, wherever in the atlas it moves to.

use glam::Mat3;
use rayon::prelude::*;
use soulslight_engine::{
    lanes::{Ints, Kernel, Lanes, SimdLevel, Vector},
    shadow::{Atlas, DEPTH_STEPS, Face, SLOPE_BIAS, ShadowSource, filter, visibility},
};
use soulslight_scene::{Bounds, Image, Instance, Sample, Scene};

use crate::{
    raster::{Bins, Cover, Projection},
    surface::Context,
    tile::{Place, Plane, Window, for_each_distinct, vectors, windows},
};

#[derive(Debug)]
struct Region {
    face: Face,
    /// Reversed depth; empty until it is drawn.
    texels: Image<u16>,
}

/// The regions that a frame's shadowed records point to.
#[derive(Debug)]
pub struct ShadowAtlas {
    layout: Atlas,
    regions: Vec<Region>,
    redrawn: usize,
}

impl Default for ShadowAtlas {
    fn default() -> Self {
        Self { layout: Atlas::GAME, regions: Vec::new(), redrawn: 0 }
    }
}

impl ShadowAtlas {
    /// Where its regions lie.
    pub fn layout(&self) -> Atlas {
        self.layout
    }

    /// Each region's 16-bit reversed depths, in the atlas's order.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = &Image<u16>> {
        self.regions.iter().map(|region| &region.texels)
    }

    /// How many regions had to be drawn when lights were last placed.
    pub fn redrawn(&self) -> usize {
        self.redrawn
    }

    /// The top left of the atlas, as far as its regions in use reach.
    pub fn to_image(&self) -> Image<u16> {
        let (edge, size) = (self.layout.region_size(), self.layout.extent(self.regions.len()));
        let corners = || (0..self.regions.len()).map(|index| self.layout.corner(index));
        let mut image = Image::new(size);
        for ([x, y], texels) in corners().zip(self.regions()) {
            let rows = image.pixels.chunks_mut(size[0] as usize).skip(y as usize);
            for (row, part) in rows.zip(texels.pixels.chunks(edge as usize)) {
                row[x as usize..][..part.len()].copy_from_slice(part);
            }
        }
        image
    }

    pub(crate) fn forget_all(&mut self) {
        self.regions.clear();
    }

    /// Forgets the faces that see any of these instances.
    pub(crate) fn forget_near(&mut self, changed: &[Instance]) {
        self.regions.retain(|region| {
            !changed.iter().any(|instance| instance.casts_into(&region.face.view))
        });
    }

    /// `bounds` are those of the scene's instances, in the world.
    pub(crate) fn update(
        &mut self,
        simd: SimdLevel,
        (scene, bounds): (&Scene, &[Bounds]),
        layout: Atlas,
        faces: &[Face],
    ) {
        let mut old = std::mem::take(&mut self.regions);
        // From the back, so that faces that have kept their order are each found at once.
        for &face in faces.iter().rev() {
            let kept = old.iter().rposition(|region| region.face == face).map(|at| old.remove(at));
            self.regions.push(kept.unwrap_or(Region { face, texels: Image::default() }));
        }
        self.regions.reverse();
        self.layout = layout;

        let stale: Vec<&mut Region> =
            self.regions.iter_mut().filter(|region| region.texels.pixels.is_empty()).collect();
        self.redrawn = stale.len();
        stale.into_par_iter().with_max_len(1).for_each(|region| region.draw(simd, scene, bounds));
    }

    /// The factor that a light's shadow puts on the `lanes` of view-space `position`.
    #[inline(always)]
    pub fn visibility<F: Lanes>(
        &self,
        shadow: &ShadowSource<'_>,
        rotation: &Mat3,
        position: Vector<F>,
        lanes: u32,
    ) -> F {
        let point = shadow.locate(rotation, position);
        let (size, edge) = (self.layout.size() as f32, self.layout.region_size() as usize);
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
                let Some(region) = self.regions.get(self.layout.region_at(texel)) else { return };
                let [x, y] = [
                    (texel[0] as usize & (edge - 1)).min(edge - 3),
                    (texel[1] as usize & (edge - 1)).min(edge - 3),
                ];
                for (down, row) in texels.iter_mut().enumerate() {
                    let stored = &region.texels.pixels[(y + down) * edge + x..][..3];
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

impl Region {
    fn draw(&mut self, simd: SimdLevel, scene: &Scene, bounds: &[Bounds]) {
        let Face { view, depth_bias } = self.face;
        self.texels = Image::new(view.size);
        if !self.face.is_drawable() {
            return;
        }
        let projection = Projection::new(&view, Sample::CENTER.offset).with_both_sides();
        // Past the corners of its far plane, a face sees nothing.
        let reach = view.half_slopes.extend(1.0).length() * view.far;
        let mut bins = Bins::default();
        bins.fill(simd, scene, &projection, |index, instance| {
            bounds[index].distance_squared(view.eye) <= reach * reach && !instance.is_blended()
        });
        let context = &Context::new(scene, &bins, &projection, 0.0);
        windows(&mut self.texels).for_each(|(index, mut window)| {
            let place = Place::new(&view, Sample::CENTER.offset, index);
            simd.run(DrawTile { context, place, depth_bias, window: &mut window });
        });
    }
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
            context.test_depth(zero, (triangle, &cover), &place, &mut depths, |_, _| ());
        }
        // Rounding keeps order, so doing it after the depth tests gives what doing it before would.
        let mut steps = Plane::<u32>::default();
        for at in vectors::<F>() {
            (zero.load(&depths[at..]).capped_at(1.0) * DEPTH_STEPS + 0.5)
                .truncate()
                .store(&mut steps[at..]);
        }
        window.fill(
            #[inline(always)]
            |at| steps[at] as u16,
        );
    }
}

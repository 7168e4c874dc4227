//! How one tile of the G-buffer is stored.

use bytemuck::{Pod, Zeroable};
use soulslight_engine::{
    DepthRange, View,
    lanes::{Ints, Lanes, Vector},
    shading::MAX_TRANSLUCENCY,
};

use crate::{
    surface::Surface,
    tile::{PIXELS, Place, Plane, coordinates, vectors},
};

/// Normals are stored this many steps either side of 0, so that the axes are exact.
const NORMAL_STEPS: f32 = 32767.0;
const UNIT_STEPS: f32 = 65535.0;

/// One tile's pixels, with two 16-bit values to each word.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tile {
    /// Reversed: 0 where there is no surface.
    pub depths: [f32; PIXELS],
    /// Normal, gloss, albedo and metal; then emission and translucency, which few tiles touch.
    words: [[u32; PIXELS]; 6],
}

/// What is known of a whole tile.
#[derive(Debug, Clone, Copy)]
pub struct Summary {
    pub range: DepthRange,
    /// Whether any of it glows or is translucent. If not, those words are not written.
    pub has_extras: bool,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.range == DepthRange::EMPTY
    }
}

impl Tile {
    #[inline(always)]
    pub fn set_depths<F: Lanes>(
        &mut self,
        zero: F,
        depths: &Plane<f32>,
        place: &Place,
        view: &View,
    ) -> Summary {
        let [width, height] = place.extent.map(|pixels| pixels as f32);
        let mut nearest = zero;
        let mut furthest = zero.splat(f32::MAX);
        for at in vectors::<F>() {
            let [x, y] = coordinates(zero, at);
            let depth =
                zero.load(&depths[at..]).only(x.less(x.splat(width)) & y.less(y.splat(height)));
            depth.store(&mut self.depths[at..]);
            nearest = nearest.max(depth);
            furthest = F::select(depth.positive(), furthest.min(depth), furthest);
        }
        let range = match nearest.greatest() {
            0.0 => DepthRange::EMPTY,
            depth => {
                DepthRange { near: view.view_depth(depth), far: view.view_depth(furthest.least()) }
            }
        };
        Summary { range, has_extras: false }
    }

    /// Writes the pixels from `at` on, but for the lanes to `keep`.
    #[inline(always)]
    pub fn store<F: Lanes>(
        &mut self,
        at: usize,
        surface: &Surface<F>,
        keep: Option<F::Mask>,
        extras: bool,
    ) {
        let Surface { normal: Vector(normal), albedo: Vector(albedo), emission, .. } = *surface;
        let common = [
            [signed(normal[0]), signed(normal[1])],
            [signed(normal[2]), unit(surface.gloss)],
            [unit(albedo[0]), unit(albedo[1])],
            [unit(albedo[2]), unit(surface.metal)],
        ];
        for (plane, pair) in self.words.iter_mut().zip(common) {
            store_pair(surface.gloss, &mut plane[at..], pair, keep);
        }
        if extras {
            let translucency = unit(surface.translucency * (1.0 / MAX_TRANSLUCENCY));
            let [red, green, blue] = emission.0;
            let rare = [[short_float(red), short_float(green)], [short_float(blue), translucency]];
            for (plane, pair) in self.words[4..].iter_mut().zip(rare) {
                store_pair(surface.gloss, &mut plane[at..], pair, keep);
            }
        }
    }

    /// The pixels from `at` on. Where there is no surface they hold some finite values.
    #[inline(always)]
    pub fn load<F: Lanes>(&self, zero: F, at: usize, extras: bool) -> Surface<F> {
        let mut halves = [zero.splat_int(0); 12];
        for plane in 0..6 {
            if plane < 4 || extras {
                let word = zero.load_ints(&self.words[plane][at..]);
                (halves[2 * plane], halves[2 * plane + 1]) =
                    (word.field(0, 16), word.field(16, 16));
            }
        }
        let [x, y, z, gloss, red, green, blue, metal, glow @ .., translucency] = halves;
        let normal =
            Vector([F::from_ints(x), F::from_ints(y), F::from_ints(z)]) - zero.splat(NORMAL_STEPS);
        let normal = normal * zero.splat(1.0 / NORMAL_STEPS);
        let per_step = zero.splat(1.0 / UNIT_STEPS);
        Surface {
            // A sharp highlight feels even the rounding of 16 bits; one Newton step undoes it.
            normal: normal * normal.dot(normal).affine(-0.5, 1.5),
            albedo: Vector([F::from_ints(red), F::from_ints(green), F::from_ints(blue)]) * per_step,
            gloss: F::from_ints(gloss) * per_step,
            metal: F::from_ints(metal) * per_step,
            translucency: F::from_ints(translucency) * (MAX_TRANSLUCENCY / UNIT_STEPS),
            emission: Vector([
                F::with_bits(glow[0] << 16),
                F::with_bits(glow[1] << 16),
                F::with_bits(glow[2] << 16),
            ]),
        }
    }
}

#[inline(always)]
fn signed<F: Lanes>(value: F) -> F::Ints {
    value.affine(NORMAL_STEPS, NORMAL_STEPS + 0.5).truncate()
}

#[inline(always)]
fn unit<F: Lanes>(value: F) -> F::Ints {
    value.saturate().affine(UNIT_STEPS, 0.5).truncate()
}

/// The top half of a float, rounded.
#[inline(always)]
fn short_float<F: Lanes>(value: F) -> F::Ints {
    (value.only(value.positive()).min_scalar(1e30).bits() + value.splat_int(0x8000)) >> 16
}

#[inline(always)]
fn store_pair<F: Lanes>(
    like: F,
    words: &mut [u32],
    [low, high]: [F::Ints; 2],
    keep: Option<F::Mask>,
) {
    let word = low.field(0, 16) | high << 16;
    match keep {
        Some(keep) => F::Ints::select(keep, like.load_ints(words), word).store(words),
        None => word.store(words),
    }
}

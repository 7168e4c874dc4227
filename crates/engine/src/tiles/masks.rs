//! Which columns, rows and slices each light reaches.
//!
//! A tile's left and right planes depend only on its column, and its top and bottom only on its
//! row. So a bit for each column and a bit for each row, ANDed, give exactly what testing every
//! tile would. They are bits, not ranges: near the camera a light's columns can have gaps.

use glam::Vec2;

use super::Slices;
use crate::{
    Passes, Projection, Records, TILE_SIZE, View,
    lanes::{Ints, Lanes, MAX_WIDTH},
};

/// Columns or rows to a word of bits.
pub(super) const SPAN: usize = 32;

/// Points and then spots, one array a property, padded to whole vectors with lights of no reach.
#[derive(Debug, Default)]
pub(super) struct LightTileMasks {
    /// The length of each array.
    pub padded: usize,
    spheres: [Vec<f32>; 4],
    pub near: Vec<f32>,
    pub far: Vec<f32>,
    /// Each light's entry, less bit 31.
    pub entries: Vec<u32>,
    /// For each span of columns, then of rows, a word a light.
    pub spans: [Vec<u32>; 2],
    /// For each axis, the unit normal of each plane between tiles, as (across, w). With w = 1,
    /// as in an orthographic view, the second is the plane's offset.
    planes: [Vec<Vec2>; 2],
    planes_for: Option<(Projection, Vec2, [u32; 2])>,
}

impl LightTileMasks {
    #[inline(always)]
    pub fn update<F: Lanes>(&mut self, zero: F, records: &Records, view: &View, passes: Passes) {
        self.gather(records);
        self.place_planes(view);
        self.mark_slices(zero, records.points.len(), view);
        self.mark_spans(zero, view, 0);
        self.mark_spans(zero, view, 1);

        // A light that is drawn alone keeps its slices, but overlaps no tile's depths.
        let unmarked = records.shadowed().map(|is_shadowed| !passes.marks(is_shadowed));
        for (near, _) in self.near.iter_mut().zip(unmarked).filter(|(_, unmarked)| *unmarked) {
            *near = f32::NAN;
        }
    }

    fn gather(&mut self, records: &Records) {
        self.padded = (records.points.len() + records.spots.len()).next_multiple_of(MAX_WIDTH);
        let [xs, ys, zs, radii] = &mut self.spheres;
        let mut arrays = [xs, ys, zs, radii, &mut self.near, &mut self.far].map(|array| {
            array.clear();
            array.resize(self.padded, f32::NAN);
            &mut array[..]
        });
        let points = records.points.iter().map(|point| {
            let [x, y, z] = point.position;
            let radius = point.radius;
            [x, y, z, radius, z - radius, z + radius]
        });
        let spots = records.spots.iter().map(|spot| {
            let [x, y, z, radius] = spot.cull_sphere;
            [x, y, z, radius, spot.min_depth, spot.max_depth]
        });
        points.chain(spots).enumerate().for_each(|(light, values)| {
            arrays.iter_mut().zip(values).for_each(|(array, value)| array[light] = value);
        });
        self.entries.clear();
        self.entries.extend(0..records.points.len() as u32);
        self.entries.extend(0..records.spots.len() as u32);
        self.entries.resize(self.padded, 0);
    }

    fn place_planes(&mut self, view: &View) {
        let screen = Some((view.projection, view.half_extent, view.size));
        if std::mem::replace(&mut self.planes_for, screen) == screen {
            return;
        }
        for (axis, planes) in self.planes.iter_mut().enumerate() {
            let onward = view.pixel_step()[axis].signum();
            planes.clear();
            planes.extend((0..=view.tile_grid()[axis]).map(|index| {
                let edge = view.xy_at(Vec2::splat((index * TILE_SIZE) as f32))[axis];
                let slope = if view.projection == Projection::Perspective { edge } else { 0.0 };
                Vec2::new(onward, -onward * edge) / (1.0 + slope * slope).sqrt()
            }));
        }
    }

    #[inline(always)]
    fn mark_slices<F: Lanes>(&mut self, zero: F, point_count: usize, view: &View) {
        let slices = Slices::new(view);
        for at in (0..self.padded).step_by(F::WIDTH) {
            let (near, far) = (zero.load(&self.near[at..]), zero.load(&self.far[at..]));
            let spanned = (slices.bit(far) << 1) - slices.bit(near);
            let is_spot = zero.mask_from_bits(lanes_from(point_count, at));
            let bits = F::Ints::select(is_spot, zero.splat_int(Slices::ALL.into()), spanned);
            (zero.load_ints(&self.entries[at..]) | bits << 16).store(&mut self.entries[at..]);

            // A light in no slice is in no list, which a radius of NaN sees to.
            let in_a_slice = zero.splat(view.near).at_most(far)
                & near.at_most(zero.splat(view.far))
                & near.at_most(far);
            let radii = &mut self.spheres[3][at..];
            F::select(in_a_slice, zero.load(radii), zero.splat(f32::NAN)).store(radii);
        }
    }

    #[inline(always)]
    fn mark_spans<F: Lanes>(&mut self, zero: F, view: &View, axis: usize) {
        let (planes, words) = (&self.planes[axis], &mut self.spans[axis]);
        let span_count = (planes.len() - 1).div_ceil(SPAN);
        words.resize(span_count * self.padded, 0);
        for at in (0..self.padded).step_by(F::WIDTH) {
            let across = zero.load(&self.spheres[axis][at..]);
            let w = view.w(zero.load(&self.spheres[2][at..]));
            let radius = zero.load(&self.spheres[3][at..]);
            let mut past_start = across * planes[0].x + w * planes[0].y;
            for (span, ends) in planes[1..].chunks(SPAN).enumerate() {
                let (mut word, mut bit) = (zero.splat_int(0), zero.splat_int(1));
                for end in ends {
                    let past_end = across * end.x + w * end.y;
                    let reached = (-radius).at_most(past_start) & past_end.at_most(radius);
                    word = F::Ints::select(reached, word | bit, word);
                    (bit, past_start) = (bit << 1, past_end);
                }
                word.store(&mut words[span * self.padded + at..]);
            }
        }
    }
}

/// The lanes of the vector at `at` whose index is `first` or more.
#[inline(always)]
pub(super) fn lanes_from(first: usize, at: usize) -> u32 {
    u32::MAX << first.saturating_sub(at).min(MAX_WIDTH)
}

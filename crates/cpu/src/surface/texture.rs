//! Bilinear reads from the nearest mip level.

use soulslight_engine::lanes::{Ints, Lanes, Vector};
use soulslight_scene::{Encoding, PAGE_BITS, TextureMap, Wrap};

use crate::tile::for_each_distinct;

/// Where a vector of pixels falls on a mesh's UVs.
pub struct Footprint<F> {
    pub uv: [F; 2],
    /// How U and V change for a pixel rightwards, and for one downwards.
    pub steps: [[F; 2]; 2],
    /// A bit for each lane that matters.
    pub lanes: u32,
    /// From [`mip_scale`].
    pub mip_scale: f32,
}

/// The factor on a squared step in texels after which half its exponent is the nearest mip level.
pub fn mip_scale(mip_bias: f32) -> f32 {
    (2.0 * mip_bias + 1.0).exp2()
}

/// The four texels round each lane's point, and how far right and down that lies among them.
pub struct Texels<F: Lanes> {
    corners: [F::Ints; 4],
    shares: [F; 2],
    encoding: Encoding,
}

impl<F: Lanes> Texels<F> {
    #[inline(always)]
    pub fn fetch(map: &TextureMap, footprint: &Footprint<F>) -> Self {
        let [u, v] = footprint.uv;
        let levels = map.texture.levels();
        let pages = map.texture.pages();
        let rows = map.transform.matrix2.transpose().to_cols_array_2d();
        let mut longest = u.splat(0.0);
        for [u_step, v_step] in footprint.steps {
            let mut squared = u.splat(0.0);
            for (row, edge) in rows.into_iter().zip(levels[0].size) {
                let texels =
                    u_step.mul_add(u.splat(row[0] * edge as f32), v_step * (row[1] * edge as f32));
                squared = texels.mul_add(texels, squared);
            }
            longest = longest.max(squared);
        }
        let exponent = (longest * footprint.mip_scale).max_scalar(1.0).bits() >> 23;
        let (mut start, mut size) = (u.splat_int(0), [u.splat(1.0); 2]);
        for_each_distinct(
            (exponent - exponent.splat(127)) >> 1,
            footprint.lanes,
            #[inline(always)]
            |level, lanes| {
                let at = level.min(levels.len() - 1);
                let level = &levels[at];
                let first = pages.map_or(level.start, |pages| pages.start_of(at));
                start = F::Ints::select(lanes, start.splat(first as i32), start);
                for (edge, texels) in size.iter_mut().zip(level.size) {
                    *edge = F::select(lanes, edge.splat(texels as f32), *edge);
                }
            },
        );

        let shift = map.transform.translation;
        let across = u.mul_add(u.splat(rows[0][0]), v.affine(rows[0][1], shift.x));
        let down = u.mul_add(u.splat(rows[1][0]), v.affine(rows[1][1], shift.y));
        let (left, right, x_share) = neighbours(across, size[0], map.wrap[0]);
        let (top, bottom, y_share) = neighbours(down, size[1], map.wrap[1]);
        let width = size[0].truncate();
        let mut columns = [left, right];
        let mut rows = [top, bottom];
        for (x, y) in columns.iter_mut().zip(&mut rows) {
            if pages.is_some() {
                let pages_across = (width + width.splat((1 << PAGE_BITS) - 1)) >> PAGE_BITS;
                *x = *x >> PAGE_BITS << (2 * PAGE_BITS) | x.field(0, PAGE_BITS);
                *y = ((*y >> PAGE_BITS) * pages_across) << (2 * PAGE_BITS)
                    | y.field(0, PAGE_BITS) << PAGE_BITS;
            } else {
                *y = *y * width;
            }
        }
        let [left, right] = columns;
        let upper = start + rows[0];
        let lower = start + rows[1];
        let mut corners = [upper + left, upper + right, lower + left, lower + right];
        for corner in &mut corners {
            *corner = match pages {
                Some(pages) => corner.map(
                    #[inline(always)]
                    |address| pages.texel(address),
                ),
                None => corner.gather(map.texture.texels()),
            };
        }
        Self { corners, shares: [x_share, y_share], encoding: map.texture.encoding() }
    }

    /// One channel as it is stored, from 0 to 255.
    #[inline(always)]
    pub fn byte(&self, channel: usize) -> F {
        let ([a, b, c, d], [across, down]) = (self.corners, self.shares);
        let at = 8 * channel;
        let upper = F::from_ints(a.field(at, 8)).mix(F::from_ints(b.field(at, 8)), across);
        let lower = F::from_ints(c.field(at, 8)).mix(F::from_ints(d.field(at, 8)), across);
        upper.mix(lower, down)
    }

    /// One channel as it is stored, from 0 to 1.
    #[inline(always)]
    pub fn channel(&self, channel: usize) -> F {
        self.byte(channel) * (1.0 / 255.0)
    }

    /// Linear red, green and blue.
    #[inline(always)]
    pub fn color(&self) -> Vector<F> {
        let mut color = [self.channel(0), self.channel(1), self.channel(2)];
        if self.encoding == Encoding::Srgb {
            for channel in &mut color {
                *channel = from_srgb(*channel);
            }
        }
        Vector(color)
    }
}

/// The texels on either side of `coordinate` along an edge of `size`, and the second one's share.
#[inline(always)]
fn neighbours<F: Lanes>(coordinate: F, size: F, wrap: Wrap) -> (F::Ints, F::Ints, F) {
    let inside = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - coordinate.affine(0.5, 0.5).floor() * 2.0).abs(),
        Wrap::Clamp => coordinate.saturate(),
    };
    let place = inside.mul_add(size, size.splat(-0.5));
    let before = place.floor();
    let first = size.splat(0.0);
    let last = size - 1.0;
    let (past_start, past_end) = if wrap == Wrap::Repeat { (last, first) } else { (first, last) };
    let after = F::select(before.less(last), before + 1.0, past_end);
    (F::select(before.less(first), past_start, before).truncate(), after.truncate(), place - before)
}

/// The sRGB curve as a polynomial, within half a percent.
#[inline(always)]
fn from_srgb<F: Lanes>(v: F) -> F {
    let mut curve = v.splat(SRGB_SERIES[4]);
    for index in (0..4).rev() {
        curve = curve.mul_add(v, v.splat(SRGB_SERIES[index]));
    }
    F::select(v.at_most(v.splat(0.04045)), v * (1.0 / 12.92), curve)
}

const SRGB_SERIES: [f32; 5] = [0.0009638561, 0.030796474, 0.5437354, 0.5600032, -0.1355006];

//! Reading a shadow, from the fields of its record.

use glam::Mat3;

use crate::{
    PointRecord, SpotRecord,
    lanes::{Lanes, Vector},
};

/// The shadow fields of a record of either kind.
#[derive(Debug, Clone, Copy)]
pub enum ShadowRecord<'a> {
    /// A point light's record, whose shadow has six faces.
    Point(&'a PointRecord),
    /// A spot light's record, whose shadow has one face.
    Spot(&'a SpotRecord),
}

/// Where a surface falls in the atlas.
#[derive(Debug, Clone, Copy)]
pub struct AtlasPoint<F> {
    /// The position in the atlas, from 0 to 1, counted from the top left.
    pub uv: [F; 2],
    /// The surface's reversed depth from the light. It is lit where this is at least the atlas's.
    pub depth: F,
}

impl ShadowRecord<'_> {
    /// How dark the shadow is, from 0 (not at all) to 1.
    #[inline(always)]
    pub fn strength(&self) -> f32 {
        match self {
            Self::Point(record) => record.projection[3],
            Self::Spot(record) => record.shadow[0],
        }
    }

    /// Where the view-space `position` falls. `rotation` is the view's, and `atlas_size` is the
    /// atlas's edge in texels.
    #[inline(always)]
    pub fn locate<F: Lanes>(
        &self,
        rotation: &Mat3,
        atlas_size: f32,
        position: Vector<F>,
    ) -> AtlasPoint<F> {
        let like = position.0[0];
        let (across, [scale_u, scale_v, offset_u, offset_v], depth) = match self {
            Self::Point(record) => {
                // The game subtracts ShadowCenterPos from the pixel in its render frame. This is
                // the same vector, with no rounding from that frame's origin.
                let from_light = position - Vector::splat(like, &record.position);
                let x = from_light.dot(Vector::splat(like, rotation.x_axis.as_ref()));
                let y = from_light.dot(Vector::splat(like, rotation.y_axis.as_ref()));
                let z = from_light.dot(Vector::splat(like, rotation.z_axis.as_ref()));
                let major = x.abs().max(y.abs()).max(z.abs());
                let (on_x, on_y) = (major.at_most(x.abs()), major.at_most(y.abs()));
                let u = F::select(
                    on_x,
                    F::select(x.positive(), -z, z),
                    F::select(on_y | z.positive(), x, -x),
                );
                let v = F::select(on_y & !on_x, F::select(y.positive(), -z, z), y);
                let mut region = [like; 4];
                for (word, value) in region.iter_mut().enumerate() {
                    let mut by_axis = [x, y, z];
                    for (axis, faces) in by_axis.iter_mut().zip(record.regions.as_chunks::<2>().0) {
                        *axis = F::select(
                            axis.positive(),
                            like.splat(faces[0][word]),
                            like.splat(faces[1][word]),
                        );
                    }
                    *value = F::select(on_x, by_axis[0], F::select(on_y, by_axis[1], by_axis[2]));
                }
                let per_major = major.max_scalar(f32::MIN_POSITIVE).inverse();
                let [a, b, ..] = record.projection;
                ([u * per_major, v * per_major], region, per_major.affine(-b, 1.0 - a))
            }
            Self::Spot(record) => {
                let rows = &record.view_to_light;
                let per_w = position.through(rows[3]).inverse();
                let [a, b, c, d] = record.region;
                // A spot's region has no border, so the filter's taps must be kept inside it.
                let limit = 1.0 - 1.5 / (a * atlas_size);
                let x = (position.through(rows[0]) * per_w).max_scalar(-limit).min_scalar(limit);
                let y = (position.through(rows[1]) * per_w).max_scalar(-limit).min_scalar(limit);
                (
                    [x, y],
                    [like.splat(a), like.splat(b), like.splat(c), like.splat(d)],
                    (-position.through(rows[2])).mul_add(per_w, like.splat(1.0)),
                )
            }
        };
        AtlasPoint {
            uv: [across[0].mul_add(scale_u, offset_u), across[1].mul_add(scale_v, offset_v)],
            depth,
        }
    }
}

/// s: the mean of four bilinear compare taps, half a texel each way from a point.
///
/// Together they weigh the 3 × 3 `texels` whose top left one is floor(point - 1), with the point in
/// texels; `share` is what that floor cut off. `depth` is in the texels' own steps.
#[inline(always)]
pub fn filter<F: Lanes>(texels: &[[F; 3]; 3], share: [F; 2], depth: F) -> F {
    let mut rows = [depth; 3];
    for (sum, row) in rows.iter_mut().zip(texels) {
        *sum = (-share[0] + 1.0).only(row[0].at_most(depth))
            + depth.splat(1.0).only(row[1].at_most(depth))
            + share[0].only(row[2].at_most(depth));
    }
    (rows[0].mix(rows[2], share[1]) + rows[1]) * 0.25
}

/// The factor on diffuse and specular light, where a share `lit` of the taps are lit.
#[inline(always)]
pub fn visibility<F: Lanes>(strength: f32, lit: F) -> F {
    lit.affine(strength, 1.0 - strength)
}

//! One group of clusters from its mesh to the screen. Lanes are triangles.

use glam::{Affine3A, Vec3};
use soulslight_engine::lanes::{Lanes, Mask, set_bits};
use soulslight_scene::{CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance};

use super::{HiZBuffer, SUBPIXELS, Viewport, chunk::Chunk, clip::clip};

/// X, Y and Z of each corner of each triangle of a cluster.
#[repr(align(64))]
pub(super) struct Corners([[[f32; CLUSTER_SIZE]; 3]; 3]);

impl Corners {
    pub const ZERO: Self = Self([[[0.0; CLUSTER_SIZE]; 3]; 3]);

    #[inline(always)]
    fn of(&self, triangle: usize) -> [[f32; 3]; 3] {
        std::array::from_fn(|corner| std::array::from_fn(|axis| self.0[corner][axis][triangle]))
    }
}

/// Which windings on the screen are drawn.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub clockwise: bool,
    pub counter_clockwise: bool,
}

pub(super) struct Projector<'a> {
    pub viewport: &'a Viewport,
    pub hi_z: &'a HiZBuffer,
    pub in_mesh: Corners,
    pub on_screen: Corners,
}

impl Projector<'_> {
    #[inline(always)]
    pub fn project_group<F: Lanes>(
        &mut self,
        zero: F,
        instance_index: u32,
        instance: &Instance,
        group: usize,
        chunk: &mut Chunk,
    ) {
        let view_from_model = instance.view_from_model(&self.viewport.view);
        let frustum = Frustum::new(&self.viewport.view, &view_from_model);
        let mirrored = instance.is_mirrored();
        let both = instance.material.two_sided || self.viewport.both_sides;
        let sides = Sides { clockwise: both || mirrored, counter_clockwise: both || !mirrored };
        let mesh = &*instance.mesh;
        let positions = &mesh.vertices().positions[..];

        let clusters = mesh.clusters().iter().zip(mesh.triangles().chunks(CLUSTER_SIZE));
        for (cluster, (bounds, triangles)) in
            clusters.enumerate().skip(group * GROUP_SIZE).take(GROUP_SIZE)
        {
            if !frustum.touches(bounds)
                || self.hi_z.is_occluded(self.viewport, &view_from_model, bounds)
            {
                continue;
            }
            for (triangle, indices) in triangles.iter().enumerate() {
                for (planes, &index) in self.in_mesh.0.iter_mut().zip(indices) {
                    let Vec3 { x, y, z } = positions[index as usize];
                    (planes[0][triangle], planes[1][triangle], planes[2][triangle]) = (x, y, z);
                }
            }
            let (whole, crossing) =
                self.project_cluster(zero, &view_from_model, sides, triangles.len());
            let first = (cluster * CLUSTER_SIZE) as u32;
            for triangle in set_bits(whole | crossing) {
                let id = [instance_index, first + triangle as u32];
                if whole >> triangle & 1 != 0 {
                    chunk.push(self.on_screen.of(triangle), sides, id);
                } else {
                    let corners =
                        self.in_mesh.of(triangle).map(|p| transform(&view_from_model, p).into());
                    clip(self.viewport, corners, |piece| chunk.push(piece, sides, id));
                }
            }
        }
    }

    /// A bit for each triangle that may show as it is, and one for each that must be clipped.
    #[inline(always)]
    fn project_cluster<F: Lanes>(
        &mut self,
        zero: F,
        view_from_model: &Affine3A,
        sides: Sides,
        count: usize,
    ) -> (u64, u64) {
        let Viewport { view, guard_extent, shifts, spread, .. } = self.viewport;
        let shifts = if *spread == [0; 2] { &shifts[..1] } else { shifts };
        let everywhere = zero.mask_from_bits(u32::MAX);
        let (mut whole, mut crossing) = (0, 0);
        for at in (0..count).step_by(F::WIDTH) {
            let (mut all_inside, mut any_in_front) = (everywhere, !everywhere);
            let mut screen = [[zero; 3]; 2];
            let mut nearest = zero;
            for (corner, [xs, ys, zs]) in self.in_mesh.0.iter().enumerate() {
                let in_mesh = [zero.load(&xs[at..]), zero.load(&ys[at..]), zero.load(&zs[at..])];
                let [x, y, z] = transform(view_from_model, in_mesh);
                let in_front = zero.splat(view.near).at_most(z);
                any_in_front = any_in_front | in_front;
                all_inside = all_inside
                    & in_front
                    & x.abs().less(view.w(z) * guard_extent.x)
                    & y.abs().less(view.w(z) * guard_extent.y);
                let projected = self.viewport.project([x, y, z]);
                for (value, plane) in projected.iter().zip(&mut self.on_screen.0[corner]) {
                    value.store(&mut plane[at..]);
                }
                (screen[0][corner], screen[1][corner]) = (projected[0], projected[1]);
                nearest = nearest.max(projected[2]);
            }

            let mut ends = [[zero; 2]; 2];
            for (ends, [a, b, c]) in ends.iter_mut().zip(screen) {
                *ends = [a.min(b).min(c), a.max(b).max(c)];
            }
            let mut may_cover = !everywhere;
            for &shift in shifts {
                may_cover = may_cover | may_cover_a_sample(screen, ends, shift, view.size);
            }
            let mut shows = all_inside & may_cover;
            // Rounding can make the two products equal but never swaps them; `push` is exact.
            let [x, y] = screen;
            let left = (x[1] - x[0]) * (y[2] - y[0]);
            let right = (y[1] - y[0]) * (x[2] - x[0]);
            if !sides.clockwise {
                shows = shows & left.at_most(right);
            } else if !sides.counter_clockwise {
                shows = shows & right.at_most(left);
            }
            if shows.any() {
                shows = shows & !self.hi_z.occluded_triangles(ends, nearest);
            }
            whole |= u64::from(shows.to_bits()) << at;
            crossing |= u64::from((any_in_front & !all_inside).to_bits()) << at;
        }
        let present = u64::MAX >> (CLUSTER_SIZE - count);
        (whole & present, crossing & present)
    }
}

/// False only where the triangles, whose corners and boxes are given along each axis, cover none
/// of the samples that have this `shift`. That is most of a distant mesh.
#[inline(always)]
fn may_cover_a_sample<F: Lanes>(
    mut corners: [[F; 3]; 2],
    ends: [[F; 2]; 2],
    shift: [i32; 2],
    size: [u32; 2],
) -> F::Mask {
    let nowhere = ends[0][0].mask_from_bits(0);
    let (mut holds_one, mut holds_more) = (!nowhere, nowhere);
    for axis in 0..2 {
        let [least, most] = ends[axis];
        let shift = shift[axis] as f32;
        let last = ((most - shift) * (1.0 / SUBPIXELS)).floor().min_scalar(size[axis] as f32 - 1.0);
        let least = (least - shift).max_scalar(0.0);
        let last = last * SUBPIXELS;
        holds_one = holds_one & least.at_most(last);
        holds_more = holds_more | least.at_most(last - SUBPIXELS);
        for corner in &mut corners[axis] {
            *corner = *corner - (last + shift);
        }
    }
    // A sample that is left of one edge and right of another is outside, whatever the winding.
    let [x, y] = corners;
    let mut on_left = nowhere;
    let mut on_right = nowhere;
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let (one, other) = (x[from] * y[to], y[from] * x[to]);
        (on_left, on_right) = (on_left | one.less(other), on_right | other.less(one));
    }
    holds_one & (holds_more | !(on_left & on_right))
}

/// No fused steps, for the reason that [`Viewport::project`] gives.
#[inline(always)]
fn transform<F: Lanes>(view_from_model: &Affine3A, [x, y, z]: [F; 3]) -> [F; 3] {
    let Affine3A { matrix3: m, translation } = view_from_model;
    [
        x * m.x_axis.x + y * m.y_axis.x + z * m.z_axis.x + translation.x,
        x * m.x_axis.y + y * m.y_axis.y + z * m.z_axis.y + translation.y,
        x * m.x_axis.z + y * m.y_axis.z + z * m.z_axis.z + translation.z,
    ]
}

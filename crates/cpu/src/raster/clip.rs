//! The few triangles that cross the near plane or leave the guard band.

use glam::{DVec3, Vec3};

use super::Projection;

/// Each of five planes adds at most one corner.
const MAX_CORNERS: usize = 8;

/// Calls `emit` with each projected piece of a view-space triangle, in the same winding.
#[inline(never)]
pub(super) fn clip(
    projection: &Projection,
    corners: [Vec3; 3],
    mut emit: impl FnMut([[f32; 3]; 3]),
) {
    if !corners.iter().all(|corner| corner.is_finite()) {
        return;
    }
    let [x, y] = projection.guard_slopes.to_array().map(f64::from);
    let planes = [
        (DVec3::Z, f64::from(projection.view.near)),
        (DVec3::new(1.0, 0.0, x), 0.0),
        (DVec3::new(-1.0, 0.0, x), 0.0),
        (DVec3::new(0.0, 1.0, y), 0.0),
        (DVec3::new(0.0, -1.0, y), 0.0),
    ];
    let (mut polygon, mut count) = ([DVec3::ZERO; MAX_CORNERS], 3);
    polygon[..3].copy_from_slice(&corners.map(Vec3::as_dvec3));
    for (normal, offset) in planes {
        let (before, before_count) = (polygon, std::mem::take(&mut count));
        let mut keep = |corner: DVec3| {
            polygon[count.min(MAX_CORNERS - 1)] = corner;
            count = MAX_CORNERS.min(count + 1);
        };
        for index in 0..before_count {
            let ends = [before[index], before[(index + 1) % before_count]];
            let heights = ends.map(|end| normal.dot(end) - offset);
            if heights[0] >= 0.0 {
                keep(ends[0]);
            }
            if (heights[0] >= 0.0) != (heights[1] >= 0.0) {
                // Always from the inside out, so that both triangles on an edge cut it alike.
                let (inside, outside) = if heights[0] >= 0.0 { (0, 1) } else { (1, 0) };
                let share = heights[inside] / (heights[inside] - heights[outside]);
                keep(ends[inside] + (ends[outside] - ends[inside]) * share);
            }
        }
    }
    let project = |index: usize| projection.project(polygon[index].as_vec3().to_array());
    for last in 2..count {
        emit([0, last - 1, last].map(project));
    }
}

//! The few triangles that cross the near plane or leave the guard band.

use glam::{DVec3, Vec3};
use soulslight_engine::View;

use super::Viewport;

/// Each of five planes adds at most one corner.
const MAX_CORNERS: usize = 8;

/// Calls `emit` with each projected piece of a view-space triangle, in the same winding.
#[inline(never)]
pub(super) fn clip(viewport: &Viewport, corners: [Vec3; 3], mut emit: impl FnMut([[f32; 3]; 3])) {
    if !corners.iter().all(|corner| corner.is_finite()) {
        return;
    }
    // What is past the far plane has a negative depth, and fails the depth test.
    let [planes @ .., _far] = View { half_extent: viewport.guard_extent, ..viewport.view }.planes();
    let (mut polygon, mut count) = ([DVec3::ZERO; MAX_CORNERS], 3);
    polygon[..3].copy_from_slice(&corners.map(Vec3::as_dvec3));
    for (normal, offset) in planes {
        let before = polygon;
        let before_count = std::mem::take(&mut count);
        let mut keep = |corner: DVec3| {
            polygon[count.min(MAX_CORNERS - 1)] = corner;
            count = MAX_CORNERS.min(count + 1);
        };
        for index in 0..before_count {
            let ends = [before[index], before[(index + 1) % before_count]];
            let heights = ends.map(|end| normal.as_dvec3().dot(end) + f64::from(offset));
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
    let project = |index: usize| viewport.project(polygon[index].as_vec3().to_array());
    for last in 2..count {
        emit([0, last - 1, last].map(project));
    }
}

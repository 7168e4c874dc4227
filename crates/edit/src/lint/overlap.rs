//! Places where many lights overlap.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec3;
use soulslight_engine::{Light, Shape};

/// One light is tried in each cube of this edge, in metres.
const PLACE_SIZE: f32 = 4.0;

type Grid<'a> = HashMap<[i32; 3], Vec<&'a Light>>;

fn cell(point: Vec3, size: f32) -> [i32; 3] {
    (point / size).floor().to_array().map(|cell| cell as i32)
}

/// One light from each place that more than `limit` listed lights reach.
pub(super) fn crowded(lights: &[Light], limit: usize) -> Vec<usize> {
    let is_listed = |light: &Light| {
        !light.baked
            && matches!(light.shape, Shape::Point | Shape::Spot(_))
            && light.position.is_finite()
            && light.radius.is_normal()
    };
    // A grid for each power of two of the diameter, so that a place is in reach of eight cells of
    // each.
    let mut grids: BTreeMap<i32, Grid<'_>> = BTreeMap::new();
    for light in lights.iter().filter(|light| is_listed(light)) {
        let level = (2.0 * light.radius).max(1.0).log2().ceil() as i32;
        grids
            .entry(level)
            .or_default()
            .entry(cell(light.position, 2_f32.powi(level)))
            .or_default()
            .push(light);
    }
    let is_crowded = |place: Vec3| {
        let near = grids.iter().flat_map(|(&level, grid)| {
            let size = 2_f32.powi(level);
            let [x, y, z] = cell(place - size / 2.0, size);
            (0..8)
                .filter_map(move |at| {
                    grid.get(&[
                        x.wrapping_add(at & 1),
                        y.wrapping_add(at >> 1 & 1),
                        z.wrapping_add(at >> 2),
                    ])
                })
                .flatten()
        });
        near.filter(|light| light.position.distance_squared(place) < light.radius * light.radius)
            .nth(limit)
            .is_some()
    };
    let mut tried = HashSet::new();
    let is_found = |&index: &usize| {
        is_listed(&lights[index])
            && tried.insert(cell(lights[index].position, PLACE_SIZE))
            && is_crowded(lights[index].position)
    };
    (0..lights.len()).filter(is_found).collect()
}

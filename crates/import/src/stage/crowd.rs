//! Which few of a bank's lights share the stage.

use foldhash::HashMap;
use glam::Vec3;
use soulslight_engine::{Light, Shape};

use super::site::tamed;

/// The most lights that a stage is fitted to.
const CAST_SIZE: usize = 24;
/// Half the size of a place, in metres: a hall, one storey high.
const HALF_PLACE: Vec3 = Vec3::new(10.0, 3.0, 10.0);

/// The lights of the place that has the most. A dim one counts for as little as a quarter.
pub fn busiest(lights: &[Light]) -> Vec<Light> {
    // Places overlap by half, so that no border splits a group. Each light is in eight.
    let places = |light: &Light| {
        let cell = (light.position / HALF_PLACE).floor().to_array().map(|at| at as i32);
        (0..8).map(move |corner| [0, 1, 2].map(|axis| cell[axis] + (corner >> axis & 1)))
    };
    let mut counts: HashMap<[i32; 3], u64> = HashMap::default();
    for light in shining(lights) {
        let weight = (16.0 * light.diffuse.max(light.specular).max_element()).clamp(4.0, 16.0);
        places(&light).for_each(|place| *counts.entry(place).or_default() += weight as u64);
    }
    let best = counts.into_iter().max_by_key(|&(place, count)| (count, place));
    let Some((place, _)) = best else { return Vec::new() };
    let inside = shining(lights).filter(|light| places(light).any(|other| other == place));
    nearest(inside, Vec3::from(place.map(|at| at as f32)) * HALF_PLACE, CAST_SIZE)
}

/// The lights that stand in the place round `target` or reach it, nearest first.
pub fn near(lights: &[Light], target: Vec3) -> Vec<Light> {
    let is_near = |light: &Light| {
        let offset = light.position - target;
        offset.abs().cmple(HALF_PLACE).all() || offset.length() < light.radius
    };
    nearest(shining(lights).filter(is_near), target, CAST_SIZE)
}

/// The lights that can add something to a picture, with their numbers tamed.
pub fn shining(lights: &[Light]) -> impl Iterator<Item = Light> {
    let shines = |light: &&Light| {
        let color = light.diffuse + light.specular;
        matches!(light.shape, Shape::Point | Shape::Spot(_))
            && light.radius > 0.0
            && color.is_finite()
            && color != Vec3::ZERO
    };
    lights.iter().filter(shines).filter_map(tamed)
}

/// The `count` lights nearest to `point`, nearest first.
pub fn nearest(lights: impl Iterator<Item = Light>, point: Vec3, count: usize) -> Vec<Light> {
    let distance = |light: &Light| light.position.distance_squared(point);
    let mut kept: Vec<Light> = Vec::with_capacity(count + 1);
    for light in lights {
        kept.insert(kept.partition_point(|other| distance(other) <= distance(&light)), light);
        kept.truncate(count);
    }
    kept
}

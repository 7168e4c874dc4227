//! The GPU's tile lists against the CPU's.

use soulslight_engine::{DepthRange, Entry, LightSet, Organizer, TileLists};
use soulslight_scene::FramePlan;

/// Lists may differ only for a light that would be listed if it were this much larger, in metres,
/// and not if it were this much smaller.
const GRAZING: f32 = 0.01;

/// The CPU's lists with every light grown by `margin`.
fn lists_with_margin(plan: &FramePlan, ranges: &[DepthRange], margin: f32) -> TileLists {
    let mut records = plan.records(LightSet::Listed).clone();
    records.points.iter_mut().for_each(|point| point.radius += margin);
    for spot in &mut records.spots {
        spot.cull_sphere[3] += margin;
        spot.min_depth -= margin;
        spot.max_depth += margin;
    }
    let frame = plan.frame();
    Organizer::default().organize(&records, &frame.view, Some(ranges), frame.passes).clone()
}

/// The tiles where `found` differs from the CPU's lists in any bit, but for grazing lights.
pub fn differing_tiles(plan: &FramePlan, ranges: &[DepthRange], found: &TileLists) -> Vec<usize> {
    let [tight, loose] = [-GRAZING, GRAZING].map(|margin| lists_with_margin(plan, ranges, margin));
    let is_within = |inner: &[Entry], outer: &[Entry]| {
        inner.iter().all(|it| {
            outer.iter().any(|other| other.record() == it.record() && it.0 & !other.0 == 0)
        })
    };
    let agrees = |tile: usize| {
        [TileLists::points, TileLists::spots].iter().all(|run| {
            let found = run(found, tile);
            is_within(run(&tight, tile), found) && is_within(found, run(&loose, tile))
        })
    };
    (0..ranges.len()).filter(|&tile| !agrees(tile)).collect()
}

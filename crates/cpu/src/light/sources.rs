//! Which lights a tile is shaded with.

use glam::Vec3;
use soulslight_engine::{DepthRange, Entry, TILE_SIZE, TileLists, shading::Source};
use soulslight_scene::Bounds;

use crate::{SortedLights, tile::Place};

/// One set's records as shading reads them. A record that is not finite has none.
pub(super) struct Sources<'a> {
    points: Vec<Option<Source<'a>>>,
    spots: Vec<Option<Source<'a>>>,
    lists: &'a TileLists,
}

impl<'a> Sources<'a> {
    pub fn new(set: &'a SortedLights) -> Self {
        let finite = |source: Source<'a>| source.is_finite().then_some(source);
        Self {
            points: set.records().points.iter().map(Source::from).map(finite).collect(),
            spots: set.records().spots.iter().map(Source::from).map(finite).collect(),
            lists: set.lists(),
        }
    }
}

#[derive(Default)]
pub(super) struct TileLights<'a>(pub Vec<&'a Source<'a>>);

impl<'a> TileLights<'a> {
    /// The tile's entries that have bit 31, in order, less those that would add nothing.
    pub fn choose(&mut self, sets: &'a [Sources<'a>], place: &Place, range: DepthRange) {
        self.0.clear();
        let bounds = tile_bounds(place, range);
        for Sources { points, spots, lists } in sets {
            for (sources, entries) in
                [(points, lists.points(place.index)), (spots, lists.spots(place.index))]
            {
                let opaque = entries.iter().copied().filter(|&entry| Entry::reaches_opaque(entry));
                let sources = opaque.filter_map(|entry| sources[entry.record()].as_ref());
                self.0.extend(sources.filter(|source| may_reach(source, &bounds)));
            }
        }
    }
}

/// A view-space box round the tile's samples between two depths.
fn tile_bounds(place: &Place, range: DepthRange) -> Bounds {
    let rays = [0.0, TILE_SIZE as f32 - 1.0]
        .map(|by| (place.slopes + place.slope_per_pixel * by).extend(1.0));
    Bounds::of(rays.into_iter().flat_map(|ray| [ray * range.near, ray * range.far]))
}

#[inline]
fn may_reach(source: &Source<'_>, bounds: &Bounds) -> bool {
    /// Covers rounding.
    const MARGIN: f32 = 1.001;
    let position = Vec3::from(source.position);
    let gap = position - position.max(bounds.min).min(bounds.max);
    let in_cone = |rows: &[[f32; 4]; 4]| {
        // The pyramid round the cone: its four sides, and its near plane.
        let [x, y, near, w] = rows.map(glam::Vec4::from);
        [w + x, w - x, w + y, w - y, near].iter().all(|side| {
            let normal = side.truncate();
            normal.dot(bounds.center()) + normal.abs().dot(bounds.half_size()) * MARGIN + side.w
                >= 0.0
        })
    };
    gap.length_squared() * source.inverse_radius_squared < MARGIN
        && source.view_to_light.is_none_or(in_cone)
}

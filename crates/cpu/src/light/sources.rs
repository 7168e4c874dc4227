//! Which lights a tile is shaded with.

use glam::Vec3;
use soulslight_engine::{DepthRange, Entry, Passes, TILE_SIZE, TileLists, shading::Source};
use soulslight_scene::Bounds;

use crate::{SortedLights, tile::Place};

/// One set's records as shading reads them. A record that is not finite has none.
pub(super) struct Sources<'a> {
    points: Vec<Option<Source<'a>>>,
    spots: Vec<Option<Source<'a>>>,
    lists: &'a TileLists,
    passes: Passes,
    /// The lights that per-light passes draw over the whole screen, in order.
    alone: Vec<Source<'a>>,
}

impl<'a> Sources<'a> {
    pub fn new(set: &'a SortedLights, passes: Passes) -> Self {
        let records = set.records();
        let (points, spots) = (records.points.iter(), records.spots.iter());
        let mut alone = Vec::new();
        if passes == Passes::PerLight {
            alone.extend(records.per_light_passes().flatten().map(Source::from));
        }
        let shadowed = points.clone().filter(|point| point.light_type != 0.0);
        alone.extend(shadowed.filter(|point| !passes.tiles(point.light_type)).map(Source::from));
        alone.extend(spots.clone().filter(|spot| !passes.tiles(spot.light_type)).map(Source::from));
        alone.retain(Source::is_finite);

        let finite = |source: Source<'a>| source.is_finite().then_some(source);
        let points = points.map(Source::from).map(finite).collect();
        Self {
            points,
            spots: spots.map(Source::from).map(finite).collect(),
            lists: set.lists(),
            passes,
            alone,
        }
    }

    /// A tile's entries in order, each with its light.
    #[inline(always)]
    pub fn entries(&self, tile: usize) -> impl Iterator<Item = (Entry, &Source<'a>)> {
        let points = self.lists.points(tile).iter().map(|entry| (entry, &self.points));
        let spots = self.lists.spots(tile).iter().map(|entry| (entry, &self.spots));
        points
            .chain(spots)
            .filter_map(|(&entry, sources)| Some((entry, sources[entry.record()].as_ref()?)))
    }
}

#[derive(Default)]
pub(super) struct TileLights<'a>(pub Vec<&'a Source<'a>>);

impl<'a> TileLights<'a> {
    /// The tile's entries that have bit 31, then the lights of the per-light passes, less those
    /// that would add nothing. The tile is shaded with all of them while it is in cache.
    pub fn choose(&mut self, sets: &'a [Sources<'a>], place: &Place, range: DepthRange) {
        self.0.clear();
        if range == DepthRange::EMPTY {
            return;
        }
        let bounds = tile_bounds(place, range);
        let mut consider = |source| self.0.extend(may_reach(source, &bounds).then_some(source));
        for set in sets {
            if set.passes != Passes::PerLight {
                let opaque = set.entries(place.index).filter(|(entry, _)| entry.reaches_opaque());
                opaque.for_each(|(_, source)| consider(source));
            }
            set.alone.iter().for_each(&mut consider);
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
    let in_cone = |rows: &[[f32; 4]; 4]| {
        // The pyramid round the cone: its four sides, and its near plane.
        let [x, y, near, w] = rows.map(glam::Vec4::from);
        [w + x, w - x, w + y, w - y, near].iter().all(|side| {
            let normal = side.truncate();
            normal.dot(bounds.center()) + normal.abs().dot(bounds.half_size()) * MARGIN + side.w
                >= 0.0
        })
    };
    bounds.distance_squared(Vec3::from(source.position)) * source.inverse_radius_squared < MARGIN
        && source.view_to_light.is_none_or(in_cone)
}

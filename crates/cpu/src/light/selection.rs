//! Which lights a tile is shaded with.

use glam::Vec3;
use soulslight_engine::{
    DepthRange, Entry, LightPass, Passes, Records, TILE_SIZE, TileLists, shading::ShadingLight,
};
use soulslight_scene::Bounds;

use crate::tile::Place;

/// One set's records as shading reads them. A record that is not finite has `None`.
pub struct ShadingLights<'a> {
    pub points: Vec<Option<ShadingLight<'a>>>,
    pub spots: Vec<Option<ShadingLight<'a>>>,
    pub lists: &'a TileLists,
    passes: Passes,
    /// The lights that per-light passes draw over the whole screen, in order.
    per_light: Vec<ShadingLight<'a>>,
}

impl<'a> ShadingLights<'a> {
    pub fn new(records: &'a Records, lists: &'a TileLists, passes: Passes) -> Self {
        let finite = |light: ShadingLight<'a>| light.is_finite().then_some(light);
        let points = Vec::from_iter(records.points.iter().map(|it| finite(it.into())));
        let spots = Vec::from_iter(records.spots.iter().map(|it| finite(it.into())));
        let all = points.iter().chain(&spots).flatten().copied();
        let mut per_light = Vec::from_iter(
            all.filter(|light| passes.pass_for(light.shadow.is_some()) == LightPass::PerLight),
        );
        // The game draws unshadowed points, then shadowed points, then spots.
        per_light.sort_by_key(|light| {
            light.view_to_light.map_or(u8::from(light.shadow.is_some()), |_| 2)
        });
        Self { points, spots, lists, passes, per_light }
    }

    /// A tile's entries in order, each with its light.
    #[inline(always)]
    pub fn entries(&self, tile: usize) -> impl Iterator<Item = (Entry, &ShadingLight<'a>)> {
        let points = self.lists.points(tile).iter().map(|entry| (entry, &self.points));
        let spots = self.lists.spots(tile).iter().map(|entry| (entry, &self.spots));
        points
            .chain(spots)
            .filter_map(|(&entry, lights)| Some((entry, lights[entry.record()].as_ref()?)))
    }
}

/// The pass that draws a light on the opaque surfaces of a tile, in which it may have an `entry`.
#[inline]
pub fn pass_in_tile(passes: Passes, is_shadowed: bool, entry: Option<Entry>) -> Option<LightPass> {
    let pass = passes.pass_for(is_shadowed);
    (pass == LightPass::PerLight || entry.is_some_and(Entry::reaches_opaque)).then_some(pass)
}

#[derive(Default)]
pub struct TileLights<'a>(pub Vec<&'a ShadingLight<'a>>);

impl<'a> TileLights<'a> {
    /// The lights of the tiled pass, then those of the per-light passes, less those that would add
    /// nothing. The tile is shaded with all of them while it is in cache.
    pub fn choose(&mut self, sets: &'a [ShadingLights<'a>], place: &Place, range: DepthRange) {
        self.0.clear();
        if range == DepthRange::EMPTY {
            return;
        }
        let bounds = tile_bounds(place, range);
        let mut consider = |light| self.0.extend(may_reach(light, &bounds).then_some(light));
        for set in sets {
            let tiled = set.entries(place.index).filter(|(entry, light)| {
                pass_in_tile(set.passes, light.shadow.is_some(), Some(*entry))
                    == Some(LightPass::Tiled)
            });
            tiled.for_each(|(_, light)| consider(light));
            set.per_light.iter().for_each(&mut consider);
        }
    }
}

/// A view-space box round the tile's samples between two depths.
fn tile_bounds(place: &Place, range: DepthRange) -> Bounds {
    let rays =
        [0.0, TILE_SIZE as f32 - 1.0].map(|by| (place.xy + place.pixel_step * by).extend(1.0));
    Bounds::of(rays.into_iter().flat_map(|ray| [ray * range.near, ray * range.far]))
}

#[inline]
fn may_reach(light: &ShadingLight<'_>, bounds: &Bounds) -> bool {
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
    bounds.distance_squared(Vec3::from(light.position)) * light.inverse_radius_squared < MARGIN
        && light.view_to_light.is_none_or(in_cone)
}

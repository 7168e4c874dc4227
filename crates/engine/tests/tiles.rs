//! The organizer against a plain loop over every tile and every light.

use fastrand::Rng;
use glam::{EulerRot, Mat3, Vec2, Vec3};
use soulslight_engine::{
    DepthRange, Entry, Light, LightSet, Lookup, Organizer, PackSettings, Passes, Profile, Records,
    Slices, View, lanes::SimdLevel, shadow::Shadow,
};

fn slice(view: &View, depth: f32) -> u32 {
    let stops = (f64::from(depth.max(view.near)) - f64::from(view.near)).log2();
    ((stops + 2.1) / 0.8).floor().clamp(0.0, 14.0) as u32
}

fn plain_lists(
    records: &Records,
    view: &View,
    ranges: &[DepthRange],
    passes: Passes,
) -> (Vec<Lookup>, Vec<Entry>) {
    let (mut lookups, mut entries) = (Vec::new(), Vec::new());
    let columns = view.size[0].div_ceil(32) as usize;
    for (tile, range) in ranges.iter().enumerate() {
        let corner = Vec2::new((tile % columns) as f32, (tile / columns) as f32) * 32.0;
        let (start, end) = (view.xy_at(corner), view.xy_at(corner + 32.0));
        // Each side's axis, slope, and whether the tile lies towards that axis's positive end.
        let sides = [(0, start.x, 1.0), (0, end.x, -1.0), (1, start.y, -1.0), (1, end.y, 1.0)];
        let first = entries.len() as u32;
        let mut list =
            |index: usize, sphere: [f32; 4], near: f32, far: f32, slices: u32, kind: f32| {
                let inside = sides.iter().all(|&(axis, slope, sign)| {
                    let length = (1.0 + slope * slope).sqrt();
                    sphere[axis] * (sign / length) + sphere[2] * (-sign * slope / length)
                        >= -sphere[3]
                });
                if !inside || far < view.near || near > view.far {
                    return [0, 0];
                }
                let opaque = near <= range.far
                    && far >= range.near
                    && (kind == 0.0 || passes == Passes::TiledShadows);
                entries.push(Entry(index as u32 | slices << 16 | u32::from(opaque) << 31));
                [1, u16::from(opaque)]
            };
        let mut lookup = Lookup { first, ..Lookup::default() };
        for (index, point) in records.points.iter().enumerate() {
            let ([x, y, z], r) = (point.position, point.radius);
            let slices = (slice(view, z - r)..=slice(view, z + r)).map(|k| 1 << k).sum();
            let [listed, opaque] =
                list(index, [x, y, z, r], z - r, z + r, slices, point.light_type);
            lookup.points += listed;
            lookup.opaque_points += opaque;
        }
        for (index, spot) in records.spots.iter().enumerate() {
            let [listed, opaque] = list(
                index,
                spot.cull_sphere,
                spot.min_depth,
                spot.max_depth,
                0x7FFF,
                spot.light_type,
            );
            lookup.spots += listed;
            lookup.opaque_spots += opaque;
        }
        lookups.push(lookup);
    }
    (lookups, entries)
}

/// Lights that all reach the view: round the eye, or spread out ahead of it.
fn records(rng: &mut Rng, view: &View, points: usize, spots: usize, spread: f32) -> Records {
    let settings = PackSettings::new(&Profile::SEKIRO, *view);
    let mut lights = Vec::new();
    while lights.len() < points + spots {
        let position = Vec3::new(rng.f32() - 0.5, rng.f32() - 0.5, rng.f32() - 0.2) * spread;
        let mut light = Light::point(position, 0.2 + rng.f32() * 8.0, Vec3::ONE);
        light.shadow = (rng.u8(..5) == 0).then_some(Shadow { strength: 1.0, depth_bias: 2 });
        if lights.len() >= points {
            let axes = Mat3::from_euler(EulerRot::YXZ, rng.f32() * 7.0, rng.f32() * 7.0, rng.f32());
            light = light.into_spot(axes, [rng.f32() * 2.5, rng.f32() * 2.5], 0.0);
        }
        lights.extend(settings.excludes(&light, LightSet::Listed).is_none().then_some(light));
    }
    rng.shuffle(&mut lights);
    let mut records = Records::default();
    records.pack(&lights, &settings, LightSet::Listed);
    assert_eq!((records.points.len(), records.spots.len()), (points, spots));
    records
}

fn screen(size: [u32; 2]) -> View {
    View { near: 0.08, ..View::look_at(Vec3::ZERO, Vec3::Z, 1.0, size) }
}

/// Runs every case through the same organizers, so that anything stale in them would show.
fn check(cases: impl IntoIterator<Item = ([u32; 2], usize, usize, f32)>) {
    let mut rng = Rng::with_seed(2);
    let mut organizers: Vec<_> =
        SimdLevel::available().map(|level| (level, Organizer::new(level))).collect();
    for (size, points, spots, spread) in cases {
        let (view, passes) = (screen(size), Passes::ALL[rng.usize(..3)].1);
        let records = records(&mut rng, &view, points, spots, spread);
        let ranges: Vec<DepthRange> = (0..view.tile_count())
            .map(|_| match 0.1 + rng.f32() * spread {
                _ if rng.u8(..8) == 0 => DepthRange::EMPTY,
                near => DepthRange { near, far: near + rng.f32() * 10.0 },
            })
            .collect();
        let (lookup, entries) = plain_lists(&records, &view, &ranges, passes);
        for (level, organizer) in &mut organizers {
            let lists = organizer.organize(&records, &view, Some(&ranges), passes);
            let case = format!("{size:?}, {points} points, {spots} spots, {}", level.name());
            assert_eq!(
                lists.lookup().iter().zip(&lookup).position(|(a, b)| a != b),
                None,
                "{case}"
            );
            assert!(lists.lookup().len() == lookup.len() && lists.entries() == entries, "{case}");
        }
    }
}

#[test]
fn every_awkward_count_of_lights() {
    let counts = [1024, 0, 1, 15, 16, 17, 63, 64, 65];
    check(
        counts
            .into_iter()
            .flat_map(|points| counts.map(|spots| ([1100, 200], points, spots, 100.0))),
    );
}

#[test]
fn every_awkward_screen() {
    let edges = [1, 31, 32, 33, 97, 1023, 1025, 2100];
    check(edges.into_iter().flat_map(|width| edges.map(|height| ([width, height], 9, 7, 40.0))));
}

#[test]
fn the_eye_inside_beside_and_before_lights() {
    check((0..20).map(|round| ([1920, 1080], round, 20 - round, 3.0 + round as f32)));
}

#[test]
fn the_games_tile_counts_and_pools() {
    let games = [
        (&Profile::SEKIRO, [1920, 1080], 2040, 130_560),
        (&Profile::ELDEN_RING, [2560, 1440], 3600, 345_600),
    ];
    for (profile, size, tiles, capacity) in games {
        let mut organizer = Organizer::default();
        let lookup =
            organizer.organize(&Records::default(), &screen(size), None, profile.passes).lookup();
        assert_eq!((lookup.len(), size_of_val(lookup)), (tiles, 12 * tiles));
        assert_eq!(profile.pool_capacity(tiles), capacity);
    }
}

#[test]
fn slices_start_where_the_formula_says() {
    let slices = Slices::new(&View { near: 0.05, ..screen([64, 64]) });
    assert_eq!(
        format!("{:.3?}", slices.starts),
        "[0.456, 0.757, 1.281, 2.194, 3.782, 6.548, 11.364, 19.748, 34.347, 59.764, 104.018, \
         181.069, 315.223, 548.798]"
    );
    let depths = [-1.0, 0.05, 0.3, 1.0, 5.0, 10.0, 32.0, 100.0, 600.0, 1e9];
    assert_eq!(depths.map(|depth| slices.at(depth)), [0, 0, 0, 2, 5, 6, 8, 10, 14, 14]);
}

#[test]
fn one_light_worked_out_by_hand() {
    // At 90°, a 64-pixel screen's four tiles meet on the view's axis. This light is in the top
    // right one, and spans depths 9 to 11: slice 6.
    let view =
        View { near: 0.08, ..View::look_at(Vec3::ZERO, Vec3::Z, 90_f32.to_radians(), [64, 64]) };
    let mut records = Records::default();
    let light = Light::point(Vec3::new(5.0, 5.0, 10.0), 1.0, Vec3::ONE);
    records.pack(&[light], &PackSettings::new(&Profile::SEKIRO, view), LightSet::Listed);
    for (near, entry, word_2) in [(10.5, 0x8040_0000, 1), (11.5, 0x0040_0000, 0)] {
        let mut organizer = Organizer::default();
        let lists = organizer.organize(
            &records,
            &view,
            Some(&[DepthRange { near, far: 50.0 }; 4]),
            Passes::Tiled,
        );
        let words: &[u32] = bytemuck::cast_slice(lists.lookup());
        assert_eq!(words, [0, 0, 0, 0, 1, word_2, 1, 0, 0, 1, 0, 0]);
        assert_eq!(lists.entries(), [Entry(entry)]);
    }
}

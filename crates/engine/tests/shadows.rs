//! The shadowed records, the atlas's layout, the per-light records and flicker.

use glam::{Mat3, Vec3};
use soulslight_engine::{
    Flicker, Light, LightSet, PackSettings, Profile, Records, View,
    lanes::Vector,
    shadow::{Atlas, Shadow, ShadowRecord, filter},
};

fn caster(position: Vec3) -> Light {
    Light {
        shadow: Some(Shadow { strength: 1.0, depth_bias: 2 }),
        view_distance: f32::INFINITY,
        ..Light::point(position, 8.0, Vec3::ONE)
    }
}

fn pack(lights: &[Light], eye: Vec3, origin: Vec3) -> (Records, View) {
    let view = View::look_at(eye, lights[0].position, 1.0, [640, 360]);
    let mut records = Records::default();
    records.pack(
        lights,
        &PackSettings { origin, ..PackSettings::new(&Profile::ELDEN_RING, view) },
        LightSet::Listed,
    );
    (records, view)
}

const LIGHT_32: Vec3 = Vec3::new(-122.254, 24.079, 15.450);

#[test]
fn light_32s_record_and_first_camera() {
    let (records, _) =
        pack(&[caster(LIGHT_32)], Vec3::new(-90.0, 20.0, 9.0), Vec3::new(-88.0, 16.0, 16.0));
    let record = records.points[0];
    assert_eq!(
        format!("{} {:.3?}", record.light_type, record.projection),
        "1 [1.001, -0.008, 0.000, 1.000]"
    );
    assert_eq!(format!("{:.3?}", record.shadow_center), "[-34.254, 8.079, -0.550, 1.000]");
    let corners =
        [[0.0, 0.0], [128.0, 0.0], [0.0, 128.0], [128.0, 128.0], [256.0, 0.0], [384.0, 0.0]];
    assert_eq!(
        record.regions,
        corners.map(|[x, y]| [29.0, -29.0, x + 32.0, y + 32.0].map(|texels: f32| texels / 4096.0))
    );

    let view = records.faces[0].view;
    assert_eq!([0, 1, 2].map(|row| view.rotation.row(row)), [Vec3::NEG_Z, Vec3::Y, Vec3::X]);
    assert_eq!((view.eye, view.size, view.near, view.far), (LIGHT_32, [64; 2], 0.008, 8.0));
    let ([p23, minus_p22], p00) = (view.depth_terms(), view.half_extent.recip());
    assert_eq!(
        format!("{p00:.6} {minus_p22:.6} {p23:.6}"),
        "[0.906250, 0.906250] 0.001001 0.008008"
    );
}

#[test]
fn each_face_is_read_as_the_table_says_and_as_it_is_drawn() {
    let (records, view) = pack(&[caster(LIGHT_32)], Vec3::new(-90.0, 30.0, 9.0), Vec3::ZERO);
    // From the light to the pixel, and the table's u and v; the major axis is 4 m long.
    let table = [
        ([4.0, 1.0, 2.0], [-2.0, 1.0]),
        ([-4.0, 1.0, 2.0], [2.0, 1.0]),
        ([1.0, 4.0, 2.0], [1.0, -2.0]),
        ([1.0, -4.0, 2.0], [1.0, 2.0]),
        ([1.0, 2.0, 4.0], [1.0, 2.0]),
        ([1.0, 2.0, -4.0], [-1.0, 2.0]),
    ];
    for (face, (offset, [u, v])) in table.into_iter().enumerate() {
        let world = LIGHT_32 + Vec3::from(offset);
        let found = ShadowRecord::Point(&records.points[0]).locate(
            &view.rotation,
            4096.0,
            Vector(view.to_view(world).into()),
        );
        let [x, y] = records.regions[face].corner.map(|texel| texel as f32 + 32.0);
        let texels =
            Vec3::new(found.uv[0], found.uv[1], found.depth) * Vec3::new(4096.0, 4096.0, 1000.0);
        assert!(
            texels.abs_diff_eq(Vec3::new(x + 29.0 * u / 4.0, y - 29.0 * v / 4.0, 1.001), 1e-3),
            "face {face}"
        );
        assert!(records.faces[face].view.to_view(world).abs_diff_eq(Vec3::new(u, v, 4.0), 1e-4));
    }
}

fn spot(depth: f32) -> Light {
    caster(Vec3::Z * depth).into_spot(Mat3::IDENTITY, [1.0; 2], 0.0)
}

#[test]
fn a_shadow_shrinks_with_distance() {
    let sizes = |atlas: Atlas, light: Light, depths: [f32; 5]| {
        depths.map(|depth| atlas.region_size_for(&light, depth).unwrap_or(0))
    };
    let (point, depths) = (caster(Vec3::ZERO), [8.5, 12.0, 32.0, 60.0, 250.0]);
    assert_eq!(sizes(Atlas::GAME, point, depths), [256, 128, 64, 32, 0]);
    assert_eq!(
        sizes(Atlas::with_region_size(512).unwrap(), point, depths),
        [512, 512, 512, 512, 0]
    );
    // With a radius of 8 m, a spot's steps are at depths of 9.28, 12.8 and 40 m.
    assert_eq!(
        sizes(Atlas::GAME, spot(0.0), [9.2, 9.4, 12.7, 12.9, 40.1]),
        [512, 256, 256, 128, 64]
    );
    // Light 32's nearer recorded view.
    assert_eq!(Atlas::GAME.region_size_for(&point, 23.0), Some(64));
    assert_eq!([0, 32, 100, 4096].map(Atlas::with_region_size), [None; 4]);
}

#[test]
fn a_spot_fills_its_region_and_is_never_read_outside_it() {
    let shadow = Some(Shadow { strength: 0.5, depth_bias: 2 });
    let (records, view) =
        pack(&[caster(Vec3::Z * 32.0), Light { shadow, ..spot(10.0) }], Vec3::ZERO, Vec3::ZERO);
    let record = &records.spots[0];
    assert_eq!((record.light_type, record.shadow), (1.0, [0.5, 0.0, 0.0, 0.0]));
    // The spot appears larger, so it comes first and takes four cells.
    assert_eq!(record.region.map(|value| value * 4096.0), [128.0, -128.0, 128.0, 128.0]);
    assert_eq!((records.faces.len(), records.regions[1].corner), (7, [256, 0]));
    let slope = 0.5_f32.tan();
    assert_eq!(records.faces[0].view.half_extent.to_array(), [slope; 2]);
    let corner = Vector([slope, slope, 11.0]);
    let found = ShadowRecord::Spot(record).locate(&view.rotation, 4096.0, corner);
    assert_eq!(format!("{:.2?}", found.uv.map(|at| at * 4096.0)), "[254.50, 1.50]");
}

#[test]
fn only_the_largest_48_lights_have_a_shadow() {
    let mut lights = Vec::from_iter((0..49).map(|index| caster(Vec3::Z * (200 - index) as f32)));
    lights.extend([spot(100.0), caster(Vec3::Z * 250.0)]);
    let (records, _) = pack(&lights, Vec3::ZERO, Vec3::ZERO);
    assert_eq!((&records.unshadowed[..], records.faces.len()), (&[0, 1][..], 47 * 6 + 1));
    assert_eq!([46, 47, 49].map(|at| records.points[at].light_type), [1.0, 0.0, 0.0]);
}

#[test]
fn a_light_that_does_not_fit_leaves_its_room_to_smaller_ones() {
    // 42 lights of 6 × 4 cells leave 16 of the 1,024: enough for two lights of 6 cells.
    let mut lights = vec![caster(Vec3::Z); 43];
    lights.extend([caster(Vec3::Z * 32.0); 3]);
    assert_eq!(pack(&lights, Vec3::ZERO, Vec3::ZERO).0.unshadowed, [42, 45]);
}

#[test]
fn regions_of_mixed_sizes_stay_apart_and_inside_the_atlas() {
    let mut rng = fastrand::Rng::with_seed(3);
    let view = View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [640, 360]);
    for atlas in [Some(Atlas::GAME), Atlas::with_region_size(2048)] {
        let mut light = |index| {
            let depth = 8.0 + 50.0 * rng.f32().powi(4);
            if index % 2 == 0 { spot(depth) } else { caster(Vec3::Z * depth) }
        };
        let lights = Vec::from_iter((0..48).map(&mut light));
        let mut records = Records::default();
        let settings = PackSettings { atlas, ..PackSettings::new(&Profile::SEKIRO, view) };
        records.pack(&lights, &settings, LightSet::Listed);
        assert!(records.regions.len() > 58);
        for (index, a) in records.regions.iter().enumerate() {
            assert!(a.corner.iter().all(|at| at + a.size <= atlas.unwrap().size()));
            for b in &records.regions[..index] {
                let is_apart = |axis: usize| {
                    a.corner[axis] + a.size <= b.corner[axis]
                        || b.corner[axis] + b.size <= a.corner[axis]
                };
                assert!(is_apart(0) || is_apart(1), "{a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn the_filter_is_four_bilinear_compare_taps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let texels = [[(); 3]; 3].map(|row| row.map(|()| f32::from(rng.u8(..3))));
        let (x, y) = (rng.f32(), rng.f32());
        let lit = |column: usize, row: usize| f32::from(1.0 >= texels[row][column]);
        let tap = |[c, r]: [usize; 2]| {
            (lit(c, r) * (1.0 - x) + lit(c + 1, r) * x) * (1.0 - y)
                + (lit(c, r + 1) * (1.0 - x) + lit(c + 1, r + 1) * x) * y
        };
        let expected = [[0, 0], [1, 0], [0, 1], [1, 1]].map(tap).iter().sum::<f32>() / 4.0;
        assert!((filter(&texels, [x, y], 1.0) - expected).abs() < 1e-6);
    }
}

#[test]
fn unshadowed_points_go_twelve_to_a_pass_in_80_bytes() {
    let mut lights: Vec<Light> =
        (1..=26).map(|z| Light::point(Vec3::Z * z as f32, 8.0, Vec3::ONE)).collect();
    lights[0] = caster(Vec3::Z);
    let (records, _) = pack(&lights, Vec3::ZERO, Vec3::ZERO);
    let passes: Vec<_> = records.per_light_passes().collect();
    assert_eq!(passes.iter().map(Vec::len).collect::<Vec<_>>(), [12, 12, 1]);
    assert_eq!(bytemuck::bytes_of(&passes[2][0]), &bytemuck::bytes_of(&records.points[25])[..80]);
}

#[test]
fn a_flicker_is_a_triangle_wave() {
    let flicker = Flicker { interval: [0.5; 2], brightness: 0.6 };
    let levels = [0.0, 0.25, 0.5, 1.0, 1.25, -0.5].map(|time| flicker.at(Some(time), 7));
    assert_eq!(format!("{levels:.4?}"), "[0.6000, 0.8000, 1.0000, 0.6000, 0.8000, 1.0000]");
    assert!((flicker.at(None, 7) - 0.8).abs() < 1e-6);
    let steady = Flicker { interval: [0.0; 2], ..flicker };
    assert_eq!([None, Some(1.0)].map(|time| steady.at(time, 7)), [1.0; 2]);
}

#[test]
fn a_flickers_cycles_are_spread_evenly_over_its_interval() {
    let flicker = Flicker { interval: [0.2, 0.8], brightness: 0.6 };
    let at = |tick: i32| flicker.at(Some(f64::from(tick) * 0.01), 7);
    let troughs = Vec::from_iter(
        (-30_000..30_000).filter(|&tick| at(tick) < at(tick - 1) && at(tick) <= at(tick + 1)),
    );
    let mut thirds = [0; 3];
    for pair in troughs.windows(2) {
        let (start, ticks) = (pair[0], pair[1] - pair[0]);
        assert!((39..=161).contains(&ticks) && at(start) < 0.62 && at(start + ticks / 2) > 0.96);
        thirds[((ticks - 40) / 40).min(2) as usize] += 1;
    }
    assert!(thirds.iter().all(|count| (160..240).contains(count)), "{thirds:?}");
    assert_ne!(flicker.at(Some(1.0), 7), flicker.at(Some(1.0), 8));
}

//! Values read back from the games, and the packer's rules.

use glam::{Mat3, Vec3};
use soulslight_engine::{
    Light, LightSet, PackSettings, PointRecord, Profile, Records, SpotRecord, Unlisted, View,
};
use soulslight_formats::btl::{self, Flag, LightKind, Version};

/// The eye is at the origin and looks along +Z, so view space is the world.
fn settings(profile: &'static Profile) -> PackSettings {
    PackSettings::new(profile, View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [1920, 1080]))
}

fn ahead() -> btl::Light {
    btl::Light { position: [0.0, 0.0, 5.0], ..btl::Light::default() }
}

fn spot(horizontal_angle: f32, vertical_angle: f32) -> btl::Light {
    btl::Light { kind: LightKind::Spot, horizontal_angle, vertical_angle, ..ahead() }
}

fn pack(light: &btl::Light, settings: &PackSettings) -> Records {
    let mut records = Records::default();
    records.pack(&[light.into()], settings, LightSet::Listed);
    records
}

fn point_record(light: &btl::Light) -> PointRecord {
    pack(light, &settings(&Profile::SEKIRO)).points[0]
}

fn spot_record(light: &btl::Light) -> SpotRecord {
    pack(light, &settings(&Profile::SEKIRO)).spots[0]
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let near = |(&a, &b): (&f32, &f64)| (f64::from(a) - b).abs() <= tolerance * b.abs().max(1.0);
    assert!(found.iter().zip(expected).all(near), "found {found:?}, expected {expected:?}");
}

#[test]
fn stormveil_light_32() {
    let light = btl::Light {
        diffuse_color: [240, 180, 120],
        diffuse_power: 0.5,
        radius: 8.0,
        source_radius: 0.5,
        // The further of the two recorded views.
        position: [0.0, 0.0, 32.0],
        view_distance: 20.0,
        ..ahead()
    };
    let record = pack(&light, &settings(&Profile::ELDEN_RING)).points[0];
    assert_near(&record.diffuse, &[0.4429066, 0.2491350, 0.1107266, 2.0], 1e-7);
    assert_eq!((record.inverse_radius_squared, record.radius), (1.0 / 64.0, 8.0));
    assert_eq!(record.translucency, [1.0, 1.0, 0.0]);
    assert!(bytemuck::bytes_of(&record)[0x40..].iter().all(|&byte| byte == 0));
}

#[test]
fn sekiro_colours() {
    let read_back = [
        ([255, 158, 9], 0.75, [0.75, 0.28793544, 0.0009342562]),
        ([200, 225, 255], 0.1, [0.061514806, 0.07785468, 0.1]),
        ([255, 185, 147], 0.75, [0.75, 0.39475205, 0.24923877]),
        ([159, 240, 255], 1.0, [0.38878897, 0.8858132, 1.0]),
        ([200, 230, 255], 0.05, [0.030757403, 0.040676665, 0.05]),
    ];
    for (color, power, [r, g, b]) in read_back {
        let diffuse = btl::Light {
            diffuse_color: color,
            diffuse_power: power,
            source_radius: 0.2,
            ..ahead()
        };
        assert_near(&point_record(&diffuse).diffuse, &[r, g, b, 5.0], 1e-7);
        let specular = btl::Light { specular_color: color, specular_power: power, ..ahead() };
        let luma = 0.2989 * r + 0.5866 * g + 0.1145 * b;
        assert_near(&point_record(&specular).specular, &[r, g, b, luma], 1e-7);
    }
}

#[test]
fn the_fourth_diffuse_value_is_one_over_the_word_with_no_clamp() {
    for (source_radius, expected) in [(8.0, 0.125), (1.5, 0.6666667), (0.0, f32::INFINITY)] {
        assert_eq!(point_record(&btl::Light { source_radius, ..ahead() }).diffuse[3], expected);
    }
}

#[test]
fn only_the_translucency_exponent_has_a_floor() {
    let light =
        btl::Light { translucency_strength: -2.0, translucency_exponent: 0.0, ..spot(30.0, 30.0) };
    assert_eq!(spot_record(&light).translucency, [-2.0, 0.01, 0.0]);
    assert_eq!(
        point_record(&btl::Light { kind: LightKind::Point, ..light }).translucency,
        [-2.0, 0.01, 0.0]
    );
}

#[test]
fn the_exposure_weight_scales_both_colours() {
    let settings = PackSettings { exposure_term: -0.1127, ..settings(&Profile::SEKIRO) };
    for (exposure_weight, factor) in [(1.0, 1.081215), (0.0, 1.0)] {
        let record = pack(&btl::Light { exposure_weight, ..ahead() }, &settings).points[0];
        // X is known to four places only.
        assert_near(&record.diffuse[..3], &[factor; 3], 4e-5);
        assert_near(&record.specular, &[factor; 4], 4e-5);
    }
    for (exposure_term, factor) in [(4.55, 0.043), (4.83, 0.035)] {
        let record = pack(
            &btl::Light { exposure_weight: 1.0, ..ahead() },
            &PackSettings { exposure_term, ..settings },
        );
        assert_near(&record.points[0].diffuse[..1], &[factor], 5e-4);
    }
}

#[test]
fn both_games_fade_the_diffuse_colour() {
    // The radius, the view distance, and the depths at which the fade begins and ends. The first
    // three are Stormveil's lights 32, 116 and 35.
    let table = [
        (8.0, 20.0, 36.0, 37.4),
        (2.5, 20.0, 25.0, 26.4),
        (6.5, 20.0, 33.0, 34.4),
        (2.5, 0.0, 65.0, 69.2),
        (8.0, 0.0, 146.0, 155.1),
        (8.0, 1000.0, 1016.0, 1026.0),
    ];
    for settings in Profile::ALL.map(settings) {
        for (radius, view_distance, start, end) in table {
            let at = |depth| btl::Light {
                position: [0.0, 0.0, depth],
                radius,
                view_distance,
                ..ahead()
            };
            for (depth, fade) in [(start - 1.0, 1.0), (start, 1.0), ((start + end) / 2.0, 0.5)] {
                let record = pack(&at(depth), &settings).points[0];
                assert_near(&record.diffuse, &[fade, fade, fade, 1.0], 1e-5);
                assert_eq!(record.specular[..3], [1.0; 3]);
            }
            let past = Light::from(&at(end + 0.01));
            assert_eq!(settings.excludes(&past, LightSet::Listed), Some(Unlisted::FadedOut));
        }
    }
}

#[test]
fn positions_are_moved_into_a_left_handed_view() {
    let view = View::look_at(Vec3::new(10.0, 2.0, 3.0), Vec3::new(11.0, 2.0, 3.0), 1.0, [64, 64]);
    let light = btl::Light { position: [15.0, 3.0, 1.0], ..ahead() };
    assert_eq!(
        pack(&light, &PackSettings::new(&Profile::SEKIRO, view)).points[0].position,
        [2.0, 1.0, 5.0]
    );
}

#[test]
fn spot_axes() {
    #[rustfmt::skip]
    let read_back = [
        ([1.2208382, -1.4470764, 0.0], [-0.3402378, -0.9393871, 0.0423103],
         [0.1234045, 0.0, 0.9923564], [-0.9322068, 0.3428585, 0.1159246]),
        ([0.2961499, 0.7274523, 0.0], [0.636021, -0.2918399, 0.7143576],
         [0.7468711, 0.0, -0.664969], [0.1940645, 0.9564672, 0.2179668]),
        // From the table of matrices: Rz acts first, then Rx, then Ry.
        ([std::f32::consts::FRAC_PI_2; 3], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
    ];
    for (rotation, beam, horizontal, vertical) in read_back {
        let rows = spot_record(&btl::Light { rotation, ..spot(90.0, 90.0) }).view_to_light;
        for (row, axis) in [(3, beam), (0, horizontal), (1, vertical)] {
            assert_near(&rows[row], &[axis[0], axis[1], axis[2], -5.0 * axis[2]], 1e-6);
        }
    }
}

#[test]
fn spot_row_scales_fall_backs_and_clamps() {
    let one_degree = 1.0 / 0.5_f64.to_radians().tan();
    let scales = [
        ((30.0, 30.0), [3.732050, 3.732051]),
        ((90.0, 8.0), [1.0, 14.300667]),
        ((10.0, 50.0), [11.430053, 2.144507]),
        ((0.0, 30.0), [3.732051; 2]),
        ((90.0, 0.0), [1.0; 2]),
        ((-5.0, 90.0), [1.0; 2]),
        ((0.2, 90.0), [one_degree, 1.0]),
    ];
    for ((horizontal, vertical), expected) in scales {
        let rows = spot_record(&spot(horizontal, vertical)).view_to_light;
        assert_near(&[rows[0][0], rows[1][1]], &expected, 3e-7);
    }
}

#[test]
fn spot_near_and_far_planes() {
    for (radius, near_plane, far, near) in
        [(35.0, 15.0, 35.0, 15.0), (35.0, 0.0, 35.0, 0.35), (0.2, -1.0, 1.0, 0.01)]
    {
        let record = spot_record(&btl::Light { radius, near_plane, ..spot(30.0, 30.0) });
        let scale = far / (far - near);
        assert_near(&record.view_to_light[2], &[0.0, 0.0, scale, -(5.0 + near) * scale], 1e-6);
        assert_near(&[record.range], &[far], 0.0);
    }
}

#[test]
fn the_wide_spot_has_a_cull_sphere_of_17_6_metres() {
    let wide = btl::Light { radius: 35.0, near_plane: 3.0, ..spot(90.0, 8.0) };
    let record = spot_record(&wide);
    let radius = 35.0 / (2.0 * 4_f64.to_radians().cos().powi(2));
    assert_near(&record.cull_sphere, &[0.0, 0.0, 5.0 + radius, radius + 0.001], 1e-6);
    assert_eq!(format!("{:.1}", record.cull_sphere[3]), "17.6");
    assert_eq!([record.min_depth, record.max_depth], [5.0, 40.0]);

    // Turned to +X, its base's corners lie 35 m before and behind it.
    let record =
        spot_record(&btl::Light { rotation: [0.0, std::f32::consts::FRAC_PI_2, 0.0], ..wide });
    assert_near(&[record.min_depth, record.max_depth], &[-30.0, 40.0], 1e-6);
}

#[test]
fn which_lights_are_listed() {
    let cases = [
        (ahead(), None),
        (btl::Light { baked_indirect: Flag::ON, diffuse_power: 0.0, ..ahead() }, None),
        (btl::Light { position: [0.0, 0.0, -9.0], ..ahead() }, None),
        (btl::Light { position: [0.0, 0.0, -11.0], ..ahead() }, Some(Unlisted::OutOfView)),
        (btl::Light { position: [0.0, 14.0, 5.0], ..ahead() }, None),
        (btl::Light { position: [0.0, 14.3, 5.0], ..ahead() }, Some(Unlisted::OutOfView)),
        (btl::Light { baked: Flag(2), ..ahead() }, Some(Unlisted::Baked)),
        (btl::Light { kind: LightKind::Directional, ..ahead() }, Some(Unlisted::Directional)),
        (spot(0.0, 0.0), Some(Unlisted::ClosedSpot)),
    ];
    let settings = settings(&Profile::ELDEN_RING);
    for (light, reason) in cases {
        assert_eq!(settings.excludes(&(&light).into(), LightSet::Listed), reason, "{light:?}");
        assert_eq!(pack(&light, &settings).points.len(), usize::from(reason.is_none()));
    }
}

#[test]
fn the_baked_set_is_diffuse_only() {
    let lights = [ahead(), btl::Light { baked: Flag::ON, ..ahead() }].each_ref().map(Light::from);
    let mut records = Records::default();
    records.pack(&lights, &settings(&Profile::ELDEN_RING), LightSet::Baked);
    assert_eq!(records.point_lights, [1]);
    assert_eq!((records.points[0].diffuse, records.points[0].specular), ([1.0; 4], [0.0; 4]));
}

#[test]
fn records_go_from_the_largest_light_on_screen_to_the_smallest() {
    // R / (z - R) is 1/9, 1, 1/4, 1 again, and then without bound for two lights round the camera.
    let lights = [(10.0, 1.0), (40.0, 20.0), (5.0, 1.0), (4.0, 2.0), (1.0, 2.0), (-3.0, 6.0)]
        .map(|(depth, radius)| Light::point(Vec3::Z * depth, radius, Vec3::ONE));
    let mut records = Records::default();
    records.pack(&lights, &settings(&Profile::SEKIRO), LightSet::Listed);
    assert_eq!(records.point_lights, [5, 4, 1, 3, 2, 0]);
    assert_eq!(records.points[2].radius, 20.0);
}

#[test]
fn the_largest_1024_of_each_kind_are_kept() {
    let point = |index: u32| Light {
        view_distance: f32::INFINITY,
        ..Light::point(Vec3::Z * (3000 - index) as f32, 2.0, Vec3::ONE)
    };
    let lights: Vec<Light> = (0..1030)
        .map(point)
        .chain((1030..2055).map(|index| point(index).into_spot(Mat3::IDENTITY, [1.0; 2], 0.0)))
        .collect();
    let mut records = Records::default();
    records.pack(&lights, &settings(&Profile::ELDEN_RING), LightSet::Listed);
    assert_eq!(records.point_lights, (6..1030).rev().collect::<Vec<_>>());
    assert_eq!(records.spot_lights, (1031..2055).rev().collect::<Vec<_>>());
    assert_eq!((records.crowded_out, records.points[1023].position[2]), (7, 2994.0));
}

#[test]
fn each_version_has_its_game() {
    let game = |number| Profile::for_bank(Version::new(number).unwrap()).map(|profile| profile.id);
    let (sekiro, elden_ring) = (Some("sekiro"), Some("elden-ring"));
    assert_eq!([6, 15, 16, 18, 19].map(game), [None, elden_ring, sekiro, elden_ring, elden_ring]);
}

#[test]
fn elden_rings_depth_is_reversed() {
    let [a, b] = settings(&Profile::ELDEN_RING).view.depth_terms();
    // The game's own a is 0.050067: its near plane is a little past 0.05.
    assert_near(&[a], &[0.050067], 1e-4);
    assert_near(&[b, a / 0.05 - b, a / 10_000.0 - b], &[0.000005, 1.0, 0.0], 1e-7);
}

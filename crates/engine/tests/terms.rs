//! The shading terms and the tone curve against published tables.

use glam::Vec3;
use soulslight_engine::{
    PointRecord, Profile,
    lanes::{Vector, exp2, log2},
    shading::{ShadingLight, SurfacePoint, Terms, ambient_reflection, lobe_width},
};

#[test]
fn the_table_of_diffuse_values() {
    // d, R, S, N·L, then W, A, w and the product.
    let table: [[f32; 8]; 7] = [
        [0.0, 8.0, 2.0, 0.0, 1.0, 1.0, 1.0, 1.0],
        [1.0, 8.0, 2.0, 1.0, 0.984375, 0.851064, 0.542936, 0.837766],
        [2.0, 8.0, 2.0, 1.0, 0.9375, 0.588235, 0.340278, 0.551471],
        [2.0, 8.0, 2.0, 0.0, 0.9375, 0.588235, 0.340278, 0.187653],
        [2.0, 8.0, 2.0, -0.5, 0.9375, 0.588235, 0.340278, 0.005744],
        [4.0, 8.0, 2.0, 0.5, 0.75, 0.263158, 0.169550, 0.115416],
        [4.0, 8.0, 0.5, 1.0, 0.75, 0.021834, 0.022182, 0.016376],
    ];
    for [d, radius, source_radius, cosine, expected @ ..] in table {
        let record = PointRecord {
            position: [0.0, d, 10.0],
            inverse_radius_squared: radius.powi(-2),
            diffuse: [1.0, 1.0, 1.0, 1.0 / source_radius],
            ..PointRecord::default()
        };
        let normal = Vector([(1.0 - cosine * cosine).sqrt(), cosine, 0.0]);
        let point = SurfacePoint::new(Vector((Vec3::Z * 10.0).into()), normal, 0.0, 0.0);
        let light = ShadingLight::from(&record);
        let terms = Terms::of::<true, true>(&light, &point, light.range_and_cone(point.position));
        let found = [terms.range_and_cone.window, terms.attenuation, terms.wrap, terms.diffuse()];
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1.5e-6),
            "{found:?} at {d} m"
        );
        assert_eq!(terms.transmitted(), 0.0);
    }
}

#[test]
fn the_lobe_narrows_with_distance() {
    let table = [(1.0, [0.2703, 0.2047, 0.1035, 0.0305]), (0.5, [0.2818, 0.2217, 0.1430, 0.1120])];
    for (gloss, widths) in table {
        for (k, expected) in [0.0, 1.0, 3.0, 10.0].into_iter().zip(widths) {
            let found = lobe_width(1.0 + k * k, f32::exp2(13.0 * gloss));
            assert!((found - expected).abs() < 6e-5, "{found} at gloss {gloss} and k {k}");
        }
    }
    assert_eq!(lobe_width(1.0, 1.0), 1.0, "gloss 0 must not take the root of a negative number");
}

#[test]
fn ambient_reflection_grows_towards_the_edge() {
    for (facing, expected) in [(1.0, 0.032971), (0.2, 0.196144)] {
        let found = ambient_reflection(facing, 0.5_f32, Vector([0.04; 3])).0[0];
        assert!((found - expected).abs() < 3e-6, "{found} at N·V = {facing}");
    }
}

#[test]
fn the_table_of_tone_values() {
    let table = [
        (&Profile::SEKIRO, [0.00271, 0.15225, 0.68339, 0.94156]),
        (&Profile::ELDEN_RING, [0.00126, 0.07681, 0.5, 0.88186]),
    ];
    for (profile, values) in table {
        for (x, expected) in [0.01_f32, 0.18, 1.0, 4.0].into_iter().zip(values) {
            let y = profile.tone_curve.display(x).powf(2.2);
            assert!((y - expected).abs() < 1e-5, "{y} at {x} in {}", profile.name);
        }
        assert!(profile.tone_curve.display(0.0) < 1e-9);
        assert_eq!(profile.tone_curve.display(f32::INFINITY), 1.0);
    }
}

#[test]
fn the_polynomials_keep_their_stated_errors() {
    for step in -20_000..20_000 {
        let x = step as f32 * 0.000_731;
        let power = f64::from(x).exp2();
        assert!((f64::from(exp2(x)) / power - 1.0).abs() < 4e-6, "2^{x}");
        assert!((log2(power as f32) - x).abs() < 4e-6, "log2({power})");
    }
}

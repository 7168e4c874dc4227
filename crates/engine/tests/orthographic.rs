//! An orthographic view of 16 × 8 m, from 2 m behind its eye to 18 m in front.

use glam::{Vec2, Vec3};
use soulslight_engine::{
    Light, LightSet, Organizer, PackSettings, Passes, Profile, Projection, Records, View,
    shadow::Face,
};

fn view() -> View {
    let lens = View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [128, 64]);
    let half_extent = Vec2::new(8.0, 4.0);
    View { projection: Projection::Orthographic, half_extent, near: -2.0, far: 18.0, ..lens }
}

#[test]
fn depth_is_linear() {
    for (z, depth) in [(-2.0, 1.0), (3.0, 0.75), (8.0, 0.5), (18.0, 0.0_f32)] {
        let (inverse_w, found) = view().project_depth(z);
        assert!(inverse_w == 1.0 && (found - depth).abs() < 1e-6, "{found} at {z} m");
        assert!((view().view_depth(depth) - z).abs() < 1e-5);
    }
    assert_eq!(view().bounding_radius(), f32::sqrt(64.0 + 16.0 + 324.0));
    assert!(Face { view: view(), depth_bias: 0 }.is_drawable());
}

#[test]
fn a_sphere_is_missed_at_the_same_distance_aside_at_every_depth() {
    let misses = |x, y, z| view().misses(Vec3::new(x, y, z), 1.0);
    for z in [-2.9, 0.0, 18.9] {
        assert!(!misses(8.9, 0.0, z) && !misses(0.0, -4.9, z));
        assert!(misses(-9.1, 0.0, z) && misses(0.0, 5.1, z));
    }
    assert!(misses(0.0, 0.0, -3.1) && misses(0.0, 0.0, 19.1));
}

#[test]
fn a_light_is_in_the_same_tiles_at_every_depth() {
    // Tiles are 4 m square. The light spans x from 3.5 to 5.5, and y from 1 to 3.
    for z in [-1.0, 0.5, 17.0] {
        let light = Light::point(Vec3::new(4.5, 2.0, z), 1.0, Vec3::ONE);
        let mut records = Records::default();
        records.pack(&[light], &PackSettings::new(&Profile::ELDEN_RING, view()), LightSet::Listed);
        let lists = Organizer::default().organize(&records, &view(), None, Passes::Tiled).clone();
        let counts = Vec::from_iter(lists.lookup().iter().map(|tile| tile.points));
        assert_eq!(counts, [0, 0, 1, 1, 0, 0, 0, 0], "at {z} m");
    }
}

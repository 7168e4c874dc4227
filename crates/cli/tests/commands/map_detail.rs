//! What of a map is loaded, and how finely it is drawn.

use soulslight::formats::btl::{Flag, Light};
use soulslight_testkit::{wall_game::*, *};

use crate::{maps::*, support::*};

const OTHER: &str = "game/asset/aeg/aeg001/aeg001_003.geombnd.dcx";
const FINE: u64 = 2 * 128 * 128;

fn other(place: [f32; 9]) -> Part<'static> {
    ("other", ASSET, "AEG001_003", place)
}

/// A square of 1 m at `z`, straight ahead.
fn small(z: f32) -> Part<'static> {
    other([0.0, 0.0, z - 0.1, 0.0, 0.0, 0.0, 0.025, 0.025, 0.025])
}

fn shadowed() -> Light {
    Light { cast_shadows: Flag::ON, ..lamp() }
}

fn triangles(folder: &Folder, flags: &str) -> u64 {
    folder.json(&format!("render {MAP} {CAMERA} {flags} --exposure 60 -o a.png"))["triangles"]
        .as_u64()
        .unwrap()
}

#[test]
fn a_hidden_part_still_casts_its_shadow() {
    let folder = elden_ring();
    folder.write(OTHER, flver("Wall", &[]));
    // The screen hides the middle of the wall from the eye, and the small square with it.
    let screen = (WALL.0, WALL.1, WALL.2, [0.0, 0.0, 3.8, 0.0, 0.0, 0.0, 0.05, 0.05, 0.05]);
    folder.write_bank(BANK, vec![Light { position: [0.0, 0.0, 8.8], ..shadowed() }]);
    let lit = |parts: &[Part<'_>]| {
        folder.write(LAYOUT, msb(parts, &[], None));
        folder.run(&format!("render {MAP} {CAMERA} --view diffuse -o a.png"));
        folder.picture("a.png").get_pixel(64, 50)[0]
    };
    assert!(lit(&[WALL, screen]) > 0.3);
    assert_eq!(lit(&[WALL, screen, small(8.9)]), 0.0);
}

#[test]
fn a_far_mesh_is_drawn_with_about_a_triangle_a_pixel_and_looks_the_same() {
    let folder = elden_ring();
    folder.write(MODEL, fine_flver("Wall", 128));
    folder.write_bank(
        BANK,
        vec![Light { position: [5.0, 0.0, 80.0], radius: 60.0, source_radius: 10.0, ..lamp() }],
    );
    assert_eq!(triangles(&folder, ""), FINE);

    // At 100 m a pixel spans 1.98 m. Cells of 1 m cut the square of 40 m into 40 or 41 each way.
    folder.write(LAYOUT, msb(&[(WALL.0, WALL.1, WALL.2, at(0.0, 0.0, 96.0))], &[], None));
    assert_eq!(triangles(&folder, "--detail full"), FINE);
    let whole = folder.picture("a.png");
    assert!((2 * 39 * 39..=2 * 40 * 40).contains(&triangles(&folder, "")));
    let coarse = folder.picture("a.png");
    for (x, y) in (41..60).flat_map(|x| (41..60).map(move |y| (x, y))) {
        let (whole, coarse) = (whole.get_pixel(x, y)[1], coarse.get_pixel(x, y)[1]);
        assert!(whole > 0.1 && (whole - coarse).abs() < 0.01, "{whole} {coarse} at {x}, {y}");
    }

    // A shadow's texel spans 6 cm at 2 m from its light.
    folder.write_bank(BANK, vec![Light { position: [0.0, 0.0, 98.0], ..shadowed() }]);
    assert_eq!(triangles(&folder, ""), FINE);
}

#[test]
fn a_model_whose_bounds_were_never_filled_in_is_drawn() {
    let folder = elden_ring();
    for (min, max) in [(0.0, 0.0), (f32::MAX, f32::MIN), (f32::MIN, f32::MAX), (f32::NAN, 1.0)] {
        folder.write(
            MODEL,
            &File(flver("Wall", &[])).floats(0x28, [[min; 3], [max; 3]].as_flattened()).0,
        );
        assert_all_near(&pixel(&folder, MAP, 50)["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
    }
}

#[test]
fn a_low_resolution_twin_is_taken_only_where_it_is_sharp_enough() {
    let folder = elden_ring();
    folder.write(TEXTURES, tpf(&[("AET001_002_a", &[0xF800; 64])]));
    folder.write(&TEXTURES.replace(".tpf", "_l.tpf"), tpf(&[("AET001_002_a_l", &[0x001F; 8])]));
    let albedo = |z: f32| {
        folder.write(LAYOUT, msb(&[(WALL.0, WALL.1, WALL.2, at(0.0, 0.0, z - 4.0))], &[], None));
        pixel(&folder, MAP, 50)["surface"]["albedo"].clone()
    };
    // The wall is 40 pixels wide at 50 m and 10 at 200 m, and wants two texels for each.
    assert_all_near(&albedo(50.0), &[1.0, 0.0, 0.0], 1e-3);
    assert_all_near(&albedo(200.0), &[0.0, 0.0, 1.0], 1e-3);
    folder.write(&TEXTURES.replace("game", "mod"), tpf(&[("AET001_002_a", &[0x07E0; 64])]));
    let modded = pixel(&folder, &format!("{MAP} --mod-dir mod"), 50);
    assert_all_near(&modded["surface"]["albedo"], &[0.0, 1.0, 0.0], 1e-3);
    std::fs::remove_file(folder.path(TEXTURES)).unwrap();
    assert_all_near(&albedo(50.0), &[0.0, 0.0, 1.0], 1e-3);
}

#[test]
fn a_pixel_near_the_screens_edge_spans_less() {
    // 117 m away and 40 degrees aside, a pixel spans 1.4 m, where at the middle it spans 2.3 m.
    let folder = elden_ring();
    folder.write(MODEL, fine_flver("Wall", 128));
    let count = |x: f32, z: f32| {
        let place = [x, 0.0, z, 0.0, 0.0, 0.0, 0.5, 0.5, 0.5];
        folder.write(LAYOUT, msb(&[(WALL.0, WALL.1, WALL.2, place)], &[], None));
        triangles(&folder, "")
    };
    assert!(count(85.0, 88.0) > 3 * count(0.0, 115.0));
}

//! What of a map is loaded, and how finely it is drawn.

use soulslight::{
    Backend, Options, Preview, Show,
    formats::btl::{Flag, Light},
    glam::Vec3,
    maps::Model,
    scene::Camera,
};

use crate::{build::*, build_maps::*, maps::*, support::*};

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
fn a_model_behind_a_solid_wall_is_not_read() {
    let folder = elden_ring();
    // Its header is sound, so only reading the rest of it gives a note.
    folder.write(OTHER, &File(flver("Wall", &[])).words(MESH + 4, &[9]).0);
    let is_read = |parts: &[Part<'_>], flags: &str| {
        folder.write(LAYOUT, msb(parts, &[], None));
        folder.run(&format!("render {MAP} {CAMERA} {flags} -o a.png")).1.contains("aeg001_003")
    };
    assert!(!is_read(&[WALL, small(12.0)], ""));
    assert!(is_read(&[WALL, small(12.0)], "--detail full"));
    assert!(is_read(&[WALL, small(9.0)], ""));
    let aside = (WALL.0, WALL.1, WALL.2, at(20.2, 0.0, 6.0));
    let turned = (WALL.0, WALL.1, WALL.2, [0.0, 0.0, 14.0, 0.0, 180.0, 0.0, 1.0, 1.0, 1.0]);
    assert!(is_read(&[aside, small(12.0)], "") && is_read(&[turned, small(12.0)], ""));

    for (name, code, value) in [("g_AlphaRef", 5, &[128_i32, 0][..]), ("g_BlendMode", 4, &[2])] {
        let bytes = value.iter().flat_map(|int| int.to_le_bytes()).collect();
        let material = matbin("M[AMSN]", &[(name, code, bytes)], &[]);
        folder.write(MATERIALS, binder(&[("Wall.matbin", material)]));
        assert!(is_read(&[WALL, small(12.0)], ""), "{name}");
    }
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
fn a_roaming_camera_and_an_edited_light_get_the_detail_that_they_need() {
    let folder = elden_ring();
    folder.write(MODEL, fine_flver("Wall", 128));
    let far = Camera { eye: Vec3::NEG_Z * 200.0, target: Vec3::ZERO, fov: 90.0 };
    let options = Options {
        roam: true,
        size: [101; 2],
        eye: Some(far.eye),
        target: Some(far.target),
        fov: Some(far.fov),
        backend: Backend::Cpu,
        ..Options::default()
    };
    let mut preview = Preview::open(folder.path(BANK), &options).unwrap();
    let is_whole = |preview: &mut Preview| {
        assert!(preview.values(Show::Depth, 1).unwrap().at(50, 50)[0] > 0.0);
        preview.scene().triangle_count() as u64 == FINE
    };
    assert!(!is_whole(&mut preview));
    preview.set_view(Camera { eye: Vec3::NEG_Z, ..far }, &options).unwrap();
    assert!(is_whole(&mut preview));
    preview.set_view(far, &options).unwrap();
    assert!(!is_whole(&mut preview));

    let mut bank = preview.bank().clone();
    bank.lights[0] = shadowed();
    let unlit = preview.bank().clone();
    preview.set_bank(bank.clone());
    assert!(is_whole(&mut preview));

    // Its detail is forgotten and its file is gone, so it stays coarse.
    preview.set_bank(unlit);
    std::fs::remove_file(folder.path(MODEL)).unwrap();
    preview.set_bank(bank);
    assert!(!is_whole(&mut preview));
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
fn a_model_that_has_outgrown_its_box_does_not_hide_itself() {
    let folder = elden_ring();
    folder
        .write(MODEL, &File(flver("Wall", &[])).floats(0x28, &[-5.0, -5.0, 4.5, 5.0, 5.0, 4.5]).0);
    assert_all_near(&pixel(&folder, MAP, 50)["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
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

#[test]
fn a_model_of_many_blocks_is_the_same_in_a_binder_as_loose() {
    let (folder, whole) = (elden_ring(), fine_flver("Wall", 250));
    folder.write(MODEL, krak(&binder(&[("pad", vec![0; 300_000]), ("a.flver", whole.clone())])));
    folder.write(OTHER, whole);
    let [bound, loose] = [MODEL, OTHER].map(|name| Model::open(&folder.path(name)).unwrap());
    let [bound, loose] = [&bound, &loose].map(|model| model.meshes().next().unwrap());
    assert_eq!(bound.triangles().len(), 2 * 250 * 250);
    assert!(bound.triangles() == loose.triangles());
    assert!(bound.vertices().positions == loose.vertices().positions);
}

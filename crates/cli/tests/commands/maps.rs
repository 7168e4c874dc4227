//! Small game folders, from layout to picture.

use serde_json::{Value, json};
use soulslight::{
    Backend, Geometry, Options, Preview,
    formats::btl::{Bank, Light, Version},
};
use soulslight_testkit::{wall_game::*, *};

use crate::support::*;

pub const CAMERA: &str = "--eye 0,0,0 --target 0,0,1 --fov 90 --size 101x101 --ambient 0";
const NORMAL: &str = "M_AMSN__snp_Texture2D_7_NormalMap_4";
pub const MAP: &str = "m10_00_00_00 --game-dir game";
/// The game with one wall, and a lamp.
pub fn elden_ring() -> Folder {
    let folder = Folder::new();
    wall_game::write(&folder.path(""));
    folder.write_bank(BANK, vec![lamp()]);
    folder
}

pub fn pixel(folder: &Folder, input: &str, column: u32) -> Value {
    folder.json(&format!("explain {input} {CAMERA} --pixel {column},50"))
}

#[track_caller]
pub fn assert_all_near(found: &Value, expected: &[f64], tolerance: f64) {
    let near = |at: usize| (found[at].as_f64().unwrap() - expected[at]).abs() < tolerance;
    assert!((0..expected.len()).all(near), "{found} is not {expected:?}");
}

#[test]
fn a_map_is_drawn_by_its_name_its_layout_or_its_bank() {
    let folder = elden_ring();
    for input in [MAP, "M10_00_00_00 --game-dir game", LAYOUT, BANK] {
        let middle = pixel(&folder, input, 50);
        assert_all_near(&middle["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
        assert_all_near(&middle["surface"]["albedo"], &[0.0, 1.0, 0.0], 1e-3);
        assert_all_near(&middle["lights"][0]["diffuse"], &[0.551471], 1e-3);
        assert!(
            !folder
                .run(&format!("render {input} {CAMERA} --exposure 1 -o a.png"))
                .1
                .contains("without")
        );
        let [red, green, _] = folder.picture("a.png").get_pixel(50, 50).0;
        assert!(green > 0.3 && red < green / 2.0, "{red} {green}");
    }
}

#[test]
fn a_map_has_four_times_the_stages_ambient_light_under_the_same_sky_unless_told() {
    let folder = elden_ring();
    let frame = |geometry, ambient| {
        let options = Options { geometry, ambient, backend: Backend::Cpu, ..Options::default() };
        Preview::open(folder.path(BANK), &options).unwrap().frame()
    };
    let (map, stage) = (frame(None, None), frame(Some(Geometry::Stage), None));
    assert_eq!((map.ambient, map.sky()), (4.0 * stage.ambient, stage.sky()));
    assert_eq!(frame(None, Some(0.5)).ambient, 0.5);
}

#[test]
fn a_mod_lies_over_the_game_and_another_bank_is_chosen_by_number() {
    let folder = elden_ring();
    let named = |name: &str| vec![Light { name: name.into(), ..lamp() }];
    folder.write_bank(&BANK.replace("game", "mod"), named("modded"));
    folder.write_bank(&BANK.replace("_0000", "_0001"), named("night"));
    let name =
        |flags: &str| pixel(&folder, &format!("{MAP} {flags}"), 50)["lights"][0]["name"].clone();
    assert_eq!([name("--mod-dir mod"), name("--mod-dir mod --bank 1")], ["modded", "night"]);
    folder.refuses(&format!("render {MAP} --bank 7"), &["m10_00_00_00", "0007"]);
}

#[test]
fn the_models_own_texture_scale_comes_first_and_is_centred() {
    // Column 88 sees U = 0.688, which a centred scale of 2 takes to 0.876.
    let folder = elden_ring();
    assert_all_near(&pixel(&folder, MAP, 88)["surface"]["albedo"], &[0.0, 1.0, 0.0], 1e-2);
    folder.write(MODEL, wall(&[(ALBEDO, r"N:\GR\tex\AET001_002_a.tif", [2.0, 2.0])]));
    assert_all_near(&pixel(&folder, MAP, 88)["surface"]["albedo"], &[0.0, 0.0, 1.0], 1e-2);
    assert!(folder.run(&format!("bind {MODEL}")).0.contains("model"));
}

#[test]
fn a_normal_maps_red_leans_along_u_and_its_green_along_v() {
    let folder = elden_ring();
    folder.write(MODEL, wall(&[(NORMAL, "AET001_002_n.tif", [1.0; 2])]));
    // 24/31 and 40/63 are 0.548 and 0.270 from the middle.
    folder.write(TEXTURES, krak(&tpf(&[("AET001_002_n", &[24 << 11 | 40 << 5])])));
    assert_all_near(&pixel(&folder, MAP, 50)["surface"]["normal"], &[0.548, -0.270, -0.792], 0.01);
}

#[test]
fn a_part_is_scaled_then_turned_about_x_z_and_y_and_hides_its_back() {
    let folder = elden_ring();
    let surface = |place| {
        folder.write(LAYOUT, msb(&[(WALL.0, WALL.1, WALL.2, place)], &[], None));
        pixel(&folder, MAP, 50)["surface"].clone()
    };
    // X takes the normal from -Z to +Y, Z from there to -X, and Y by -90 degrees back to -Z.
    let turned = surface([0.0, 0.0, 1.0, 90.0, -90.0, 90.0, 1.0, 1.0, 3.0]);
    assert_all_near(&turned["position"], &[0.0, 0.0, 13.0], 1e-3);
    assert_eq!(surface([0.0, 0.0, 14.0, 0.0, 180.0, 0.0, 1.0, 1.0, 1.0]), json!(null));
}

#[test]
fn sekiros_offset_moves_bank_lights_and_its_textures_are_in_split_binders() {
    let folder = Folder::new();
    let slots = [(ALBEDO, r"N:\NTC\data\Model\map\m11\tex\m11_wall_a.tif", [1.0; 2])];
    let material = binder(&[("Wall.mtd", mtd("M[AMSN]", &[], &slots))]);
    folder.write("game/mtd/allmaterialbnd.mtdbnd.dcx", krak(&material));
    let [index, data] = split_binder("m11_wall_a.tpf.dcx", &krak(&tpf(&[("m11_wall_a", &[RED])])));
    folder.write("game/map/m11/m11_0000.tpfbhd", index);
    folder.write("game/map/m11/m11_0000.tpfbdt", data);
    let model = binder(&[
        ("m11_00_00_00_000100_S.flver", flver("M[Shadow].mtd", &[])),
        ("m11_00_00_00_000100.flver", flver("Wall.mtd", &[])),
    ]);
    folder.write("game/map/m11_00_00_00/m11_00_00_00_000100.mapbnd.dcx", krak(&model));
    let own = tpf(&[("m11_wall_a", &[RED])]);
    let object = binder(&[("o000001.tpf", own), ("o000001.flver", flver("Wall.mtd", &[]))]);
    folder.write("game/obj/o000001.objbnd.dcx", krak(&object));
    // A quarter turn takes -X to +Z.
    let light = Light { position: [-5.0, 100.0, 0.0], ..lamp() };
    let bank = Bank::new(Version::SEKIRO, vec![light]).to_bytes().unwrap();
    folder.write("game/map/m11_00_00_00/m11_00_00_00_0000.btl.dcx", krak(&bank));

    for part in [("piece", MAP_PIECE, "m000100", WALL.3), ("object", OBJECT, "o000001", WALL.3)] {
        let layout = msb(&[part], &[], Some([0.0, -100.0, 3.0, 90.0]));
        folder.write("game/map/mapstudio/m11_00_00_00.msb.dcx", krak(&layout));
        let middle = pixel(&folder, "m11_00_00_00 --game-dir game", 50);
        assert_all_near(&middle["lights"][0]["diffuse"], &[0.551471], 1e-3);
        assert_all_near(&middle["surface"]["albedo"], &[1.0, 0.0, 0.0], 1e-3);
        // The object, which is next, has the texture in its own binder.
        folder.write("game/map/m11/m11_0000.tpfbdt", []);
    }
}

#[test]
fn a_tile_gets_its_own_assets_from_its_parents() {
    // This tile's centre is at 128, -128 in its parent, and at 384, 128 in its grandparent.
    for (parent, x, z) in [("m60_19_27_01", 128.0, -128.0), ("m60_09_13_02", 384.0, 128.0)] {
        let folder = elden_ring();
        let parts = [
            ("m60_39_54_00-AEG001_002_1000", ASSET, WALL.2, at(x, 0.0, z + 6.0)),
            ("m60_38_54_00-AEG001_002_1000", ASSET, WALL.2, at(x, 0.0, z + 2.0)),
        ];
        folder.write(&LAYOUT.replace("m10_00_00_00", parent), msb(&parts, &[], None));
        folder.write(&LAYOUT.replace("m10_00_00_00", "m60_39_54_00"), msb(&[], &[], None));
        let middle = pixel(&folder, "m60_39_54_00 --game-dir game", 50);
        assert_all_near(&middle["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
    }
}

#[test]
fn the_camera_stands_at_a_player_start() {
    let folder = elden_ring();
    let start = ("c0000_0000", PLAYER, "c0000", [3.0, 0.0, 5.0, 0.0, 180.0, 0.0, 1.0, 1.0, 1.0]);
    folder.write(LAYOUT, msb(&[WALL, start], &[], None));
    let middle = folder.json(&format!("explain {MAP} --size 101x101 --pixel 50,50"));
    assert_all_near(&middle["surface"]["position"], &[3.0], 1e-2);
}

fn spot() -> Vec<u8> {
    let white: &[f32] = &[1.0; 4];
    fxr(8, [-65.0, -75.0, -35.0], 11000, &[white, white, &[1.0], &[1.0], &[0.1], &[9.0]])
}

#[test]
fn placed_effects_add_their_lights() {
    let folder = elden_ring();
    let point = fxr(7, [0.0; 3], 609, &[&[1.0, 0.5, 0.0, 3.0], &[1.0; 4], &[6.0]]);
    let effects = binder(&[("f000000007.fxr", point), ("f000000008.fxr", spot())]);
    folder.write("game/sfx/sfxbnd_m10.ffxbnd.dcx", krak(&effects));
    folder.write(LAYOUT, msb(&[WALL], &[(7, [1.0, 0.0, 9.0]), (8, [0.0, 2.0, 9.0])], None));

    let explain = |light| folder.json(&format!("explain {MAP} {CAMERA} --light {light}"));
    assert_all_near(&explain(1)["record"]["diffuse"], &[3.0, 0.75, 0.0], 1e-5);
    // The view's axes are the world's, and the matrix's last row is the distance along the beam.
    assert_all_near(&explain(2)["record"]["view_to_light"][3], &[-0.4082, -0.9063, 0.1094], 1e-3);
    let told = folder.run(&format!("explain {MAP} {CAMERA} --light 1")).0;
    assert!(told.contains("effect 7") && told.contains("torch"), "{told}");
}

#[test]
fn what_is_missing_or_broken_never_stops_the_picture() {
    for (file, word) in
        [(TEXTURES, "texture"), (MATERIALS, "material"), (MODEL, "model"), (LAYOUT, "layout")]
    {
        let folder = elden_ring();
        let told = || folder.run(&format!("render {BANK} --size 64x64 -o a.png")).1;
        folder.write(file, &folder.read(file)[..90]);
        assert_eq!(told().matches(&format!("without 1 {word}")).count(), 1, "{}", told());
        assert!(told().contains("could not be read"), "{}", told());
        assert!(folder.picture("a.png").iter().any(|&value| value > 0.1), "{word}");
        std::fs::remove_file(folder.path(file)).unwrap();
        assert!(!told().contains("could not be read"), "{}", told());
        assert!(folder.picture("a.png").iter().any(|&value| value > 0.1), "{word}");
    }
}

#[test]
fn a_packed_game_is_told_to_unpack() {
    let folder = Folder::new();
    folder.write("game/Data0.bhd", []);
    folder.refuses(&format!("render {MAP}"), &["packed", "UXM"]);
}

#[test]
fn a_model_alone_is_framed_and_lit() {
    let folder = elden_ring();
    folder.run(&format!("render {MODEL} --size 64x64 -o a.png"));
    let is_green = |pixel: &&image::Rgb<f32>| pixel[1] > 0.3 && pixel[0] < pixel[1] / 2.0;
    assert!(folder.picture("a.png").pixels().filter(is_green).count() > 200);
}

#[test]
fn a_fault_in_a_model_is_named_with_its_file() {
    let folder = Folder::new();
    folder.write("a.flver", &File(flver("a", &[])).words(MESH + 4, &[1]).0);
    folder.refuses("render a.flver", &["a.flver", "material 1 of 1"]);
}

#[test]
fn every_kind_of_file_is_shown() {
    let folder = Folder::new();
    for (bytes, word) in [
        (msb(&[WALL], &[(7, [0.0; 3])], None), "AEG001_002"),
        (flver("Wall.mtd", &[(ALBEDO, "a", [1.0; 2])]), "Wall"),
        (tpf(&[("stone_a", &[RED])]), "stone_a"),
        (spot(), "spot"),
    ] {
        folder.write("a.dcx", krak(&bytes));
        assert!(folder.run("show a.dcx").0.contains(word), "{word}");
    }
}

#[test]
fn render_and_bind_take_a_model_for_the_same_games() {
    let folder = elden_ring();
    let materials = [("Wall.matbin", matbin("M[AMSN]", &[], &[])), ("Old.mtd", mtd("M", &[], &[]))];
    folder.write(MATERIALS, binder(&materials));
    folder.write("sekiro/mtd/allmaterialbnd.mtdbnd.dcx", binder(&materials[1..]));
    for (model, material, game) in [
        ("game/asset/a.flver", "Wall.matxml", "elden-ring"),
        ("game/asset/a.flver", "Old.mtd", "elden-ring"),
        ("sekiro/obj/a.flver", "Old.mtd", "sekiro"),
    ] {
        folder.write(model, flver(material, &[]));
        assert_eq!(folder.json(&format!("render {model} --size 8x8 -o a.png"))["game"], game);
        assert_eq!(folder.json(&format!("bind {model}"))[0]["game"], game);
    }
}

#[test]
fn a_maps_name_stands_for_its_bank_in_show_set_and_check() {
    let (folder, modded) = (elden_ring(), format!("{MAP} --mod-dir mod"));
    let shipped = folder.read(BANK);
    folder.run(&format!("set {modded} radius=0"));
    assert_eq!(folder.read(BANK), shipped);
    let radius = |input: &str| folder.json(&format!("show {input}"))["lights"][0]["radius"].clone();
    assert_eq!([radius(&modded), radius("m10_00_00_00_0000 --game-dir game")], [0.0, 8.0]);
    folder.expect(1, &format!("check {modded}"));
    folder.refuses(&format!("check {LAYOUT}"), &["banks and materials"]);
}

#[test]
#[cfg(unix)]
fn links_never_lead_a_mods_edit_into_the_game() {
    let (folder, edit) = (elden_ring(), format!("set {MAP} --mod-dir mod radius=3"));
    let (shipped, link) = (folder.read(BANK), std::os::unix::fs::symlink);
    std::fs::rename(folder.path("game/map"), folder.path("elsewhere")).unwrap();
    link(folder.path("elsewhere"), folder.path("game/map")).unwrap();
    folder.run(&edit);
    assert_ne!(folder.read(&BANK.replace("game", "mod")), shipped);

    std::fs::remove_dir_all(folder.path("mod/map")).unwrap();
    link(folder.path("game/map"), folder.path("mod/map")).unwrap();
    folder.refuses(&edit, &["link to the game's own file"]);
    assert_eq!(folder.read(BANK), shipped);
}

#[test]
fn a_mods_model_that_has_outgrown_its_stored_box_is_drawn() {
    let folder = elden_ring();
    let behind_the_camera = [-1.0, -1.0, -30.0, 1.0, 1.0, -29.0];
    let model =
        File(flver(r"N:\GR\matxml\Wall.matxml", &[])).floats(0x28, &behind_the_camera).0.clone();
    folder.write(&MODEL.replace("game", "mod"), binder(&[("aeg001_002.flver", model)]));
    let middle = pixel(&folder, &format!("{MAP} --mod-dir mod"), 50);
    assert_all_near(&middle["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
}

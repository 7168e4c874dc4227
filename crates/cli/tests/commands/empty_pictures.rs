//! A picture shows something, or a note or an error says why it does not.

use serde_json::{Value, json};
use soulslight_testkit::{corpus::*, wall_game::*, *};

use crate::{maps::*, support::*};

const SMALL: &str = "--size 101x101";

fn middle(folder: &Folder, input: &str) -> Value {
    folder.json(&format!("explain {input} {SMALL} --pixel 50,50"))
}

fn notes(folder: &Folder, input: &str) -> String {
    folder.run(&format!("render {input} {SMALL} -o a.png")).1
}

#[test]
fn a_map_is_drawn_while_any_of_its_models_is_there() {
    let folder = elden_ring();
    let absent = [("gone", ASSET, "AEG009_009", at(0.0, 0.0, 0.0)); 99];
    folder.write(LAYOUT, msb(&[&absent[..], &[WALL]].concat(), &[], None));
    assert_all_near(&pixel(&folder, MAP, 50)["surface"]["albedo"], &[0.0, 1.0, 0.0], 1e-3);
    let told = notes(&folder, MAP);
    assert!(told.contains("only 1 of m10_00_00_00's 100 parts") && !told.contains("stage"));

    for (parts, cause) in [(&absent[..], "no model of"), (&[], "m10_00_00_00 has no parts")] {
        folder.write(LAYOUT, msb(parts, &[], None));
        let told = notes(&folder, MAP);
        assert!(told.contains(cause) && told.contains("on the stage"), "{told}");
    }
}

#[test]
fn the_parts_are_framed_where_no_start_and_no_light_is_near_them() {
    let folder = elden_ring();
    let high = ("high", ASSET, WALL.2, at(100.0, 1300.0, 6.0));
    let strays = [
        ("stray", ASSET, WALL.2, at(100.0, 900_000.0, 6.0)),
        ("c0000_0001", PLAYER, "c0000", at(0.0, 594_000.0, 0.0)),
    ];
    for (lights, strays) in [(vec![], &[][..]), (vec![lamp()], &strays)] {
        folder.write_bank(BANK, lights);
        folder.write(LAYOUT, msb(&[&[high], strays].concat(), &[], None));
        assert_all_near(&middle(&folder, MAP)["surface"]["position"], &[100.0, 1300.0, 10.0], 0.1);
    }
}

#[test]
fn a_stray_start_is_passed_over_for_one_among_the_parts() {
    let folder = elden_ring();
    folder.write_bank(BANK, Vec::new());
    let start = |y| ("c0000", PLAYER, "c0000", [3.0, y, 5.0, 0.0, 180.0, 0.0, 1.0, 1.0, 1.0]);
    folder.write(LAYOUT, msb(&[WALL, start(594_000.0), start(0.0)], &[], None));
    assert_all_near(&middle(&folder, MAP)["surface"]["position"], &[3.0, 1.7, 10.0], 1e-2);
}

#[test]
fn a_model_of_any_size_and_facing_fills_the_picture() {
    let folder = elden_ring();
    // The square is 20 m across before its root node scales it: 4 mm, 40 m and 40 km here.
    for (scale, turn) in [(2e-4, 0.0), (2.0, 0.0), (2e3, 0.0), (2.0, std::f32::consts::PI)] {
        let mut model = File(flver("Wall.matxml", &[]));
        model.floats(NODES + 128 + 8, &[0.0]).floats(NODES + 128 + 0x14, &[turn]);
        model.floats(NODES + 128 + 0x20, &[scale; 3]);
        folder.write(MODEL, binder(&[("aeg001_002.flver", model.0)]));
        folder.run(&format!("render {MODEL} --size 100x160 --ambient 0 -o a.png"));
        let picture = folder.picture("a.png");
        let lit = picture.enumerate_pixels().filter(|it| it.2.0.iter().any(|&value| value > 0.2));
        let columns = Vec::from_iter(lit.map(|it| it.0));
        let (left, right) = (columns.iter().min(), columns.iter().max());
        let (left, right) = left.zip(right).unwrap_or_else(|| panic!("{scale} is black"));
        assert!(*left > 0 && *right < 99 && right - left > 80, "{scale}: {left} to {right}");
    }
}

#[test]
fn a_view_of_nothing_says_so() {
    let folder = elden_ring();
    let is_empty = |z| notes(&folder, &format!("{MAP} --eye 0,0,0 --target 0,0,{z}"));
    assert_eq!([1, -1].map(|z| is_empty(z).contains("the picture is empty")), [false, true]);
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let folder = elden_ring();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    folder.write(TEXTURES, pointer);
    assert!(notes(&folder, MAP).contains("Git LFS pointer"));
    for name in ["a.btl.dcx", "a.flver", "a.glb", "m10_00_00_00.msb.dcx"] {
        folder.write(name, pointer);
        for command in ["show", "render"] {
            folder.refuses(&format!("{command} {name}"), &[name, "Git LFS pointer"]);
        }
    }
}

#[test]
fn a_layout_of_another_revision_that_cannot_be_read_is_called_another_games() {
    let folder = Folder::new();
    let mut layout = File(msb(&[WALL], &[], None));
    folder.write("a.msb", &layout.words(0x10, &[3]).0);
    folder.run("show a.msb");
    folder.write("a.msb", &layout.0[..layout.0.len() - 20]);
    folder.refuses("show a.msb", &["a.msb", "another game's layout", "revision is 3"]);
}

#[test]
fn a_pixel_names_its_part_model_material_and_textures() {
    let folder = elden_ring();
    let slots = [("M_AMSN__snp_Texture2D_7_NormalMap_4", r"N:\GR\tex\Gone_n.tif", [1.0; 2])];
    folder.write(MODEL, wall(&slots));
    // This one covers the right of the picture from 1 m past its middle, and comes first.
    let near = ("near", ASSET, WALL.2, at(21.0, 0.0, 1.0));
    folder.write(LAYOUT, msb(&[near, WALL], &[], None));
    let source = |part: Option<&str>| {
        json!({
            "part": part, "model": "aeg001_002", "material": "Wall",
            "textures": ["AET001_002_a"], "missing_textures": ["Gone_n"],
        })
    };
    // At 5 m, that edge is 10.1 columns right of the middle.
    assert_eq!(pixel(&folder, MAP, 60)["source"], source(Some("wall")));
    assert_eq!(pixel(&folder, MAP, 61)["source"], source(Some("near")));
    assert_eq!(middle(&folder, MODEL)["source"], source(None));
    let told = folder.run(&format!("explain {MAP} {CAMERA} --pixel 61,50")).0;
    assert!(["near", "aeg001_002", "Wall", "Gone_n"].iter().all(|name| told.contains(name)));
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn real_layouts_that_show_little_say_why_or_are_framed() {
    let folder = elden_ring();
    for map in ["m60_23_28_01", "m60_32_41_00", "m60_43_34_00"] {
        let layout = read(&format!("elden-ring/map/mapstudio/{map}.msb.dcx"));
        folder.write(&LAYOUT.replace("m10_00_00_00", map), layout);
    }
    let piece = "map/m60/m60_23_28_01/m60_23_28_01_60465600.mapbnd.dcx";
    folder.write(&format!("game/{piece}"), read(&format!("elden-ring/{piece}")));
    let seen = middle(&folder, "m60_23_28_01 --game-dir game");
    assert_eq!(seen["source"]["part"], "m60465600_0000");
    assert!(notes(&folder, "m60_32_41_00 --game-dir game").contains("has no parts"));

    // This tile's first start is 594 km up, and its second lies in the box of this ground.
    let mut ground = File(flver("Wall.matxml", &[]));
    ground.floats(0x28, &[-130.0, 0.0, -130.0, 130.0, 90.0, 130.0]);
    folder.write("game/map/m60/m60_43_34_00/m60_43_34_00_433400.mapbnd.dcx", ground.0);
    let report = folder.json(&format!("render m60_43_34_00 --game-dir game {SMALL} -o a.png"));
    assert_all_near(&report["camera"]["eye"], &[-110.535, 88.808 + 1.7, 128.881], 1e-2);

    folder.write("m41.msb.dcx", read("dark-souls-3/map/mapstudio/m41_00_00_00.msb.dcx"));
    folder.refuses("show m41.msb.dcx", &["another game's layout"]);
}

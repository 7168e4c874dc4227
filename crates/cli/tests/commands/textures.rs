//! Every place where a model's texture may be.

use soulslight_testkit::{corpus::*, wall_game::*, *};

use crate::{maps::*, support::*};

/// The game, with a wall whose texture has `path` and is not there yet.
fn wearing(path: &str) -> Folder {
    let folder = elden_ring();
    folder.write(MODEL, wall(&[(ALBEDO, path, [1.0; 2])]));
    folder
}

fn red(name: &str) -> Vec<u8> {
    tpf(&[("other", &[BLUE]), (name, &[RED])])
}

#[track_caller]
fn assert_red(folder: &Folder, input: &str) {
    let middle = folder.json(&format!("explain {input} --size 101x101 --pixel 50,50"));
    assert_all_near(&middle["surface"]["albedo"], &[1.0, 0.0, 0.0], 1e-3);
}

const AHEAD: &str = "m10_00_00_00 --game-dir game --eye 0,0,0 --target 0,0,1";

#[test]
fn a_texture_is_found_in_a_shared_package_or_in_its_owners_binder() {
    for (owner, file) in [
        ("a", "other/systex.tpf"),
        ("a", "other/maptex.tpf"),
        ("parts", "parts/common_body.tpf"),
        ("o000002", "obj/o000002.objbnd"),
        ("WP_A_0001", "parts/wp_a_0001.partsbnd"),
        ("c1000", "chr/c1000_h.texbnd"),
        ("c1000", "chr/c1000.texbnd"),
    ] {
        let folder = wearing(&format!(r"N:\Model\{owner}\tex\Skin_a.tif"));
        let package = red("skin_a");
        let bytes = if file.ends_with("bnd") { binder(&[("a.tpf", package)]) } else { package };
        folder.write(&format!("game/{file}.dcx"), krak(&bytes));
        assert_red(&folder, AHEAD);
    }
}

#[test]
fn a_model_has_the_textures_beside_it_and_its_binders_low_ones() {
    let model = || flver("Wall.matxml", &[(ALBEDO, "Skin_a.tif", [1.0; 2])]);
    let texbnd = |package| binder(&[("a.tpf", package)]);
    let low = texbnd(tpf(&[("skin_a_l", &[BLUE])]));
    let character = || binder(&[("c1000.flver", model())]);
    for files in [
        vec![("Pot.flver", model()), ("pot.tpf", red("skin_a"))],
        vec![("a_l.partsbnd", binder(&[("a_L.tpf", red("Skin_a_l")), ("a_L.flver", model())]))],
        vec![("c1000.chrbnd", character()), ("c1000_l.texbnd.dcx", texbnd(red("skin_a_l")))],
        vec![
            ("game/chr/c1000.chrbnd.dcx", character()),
            ("game/chr/c1000_l.texbnd.dcx", low.clone()),
            ("game/chr/c1000_h.texbnd.dcx", low),
            ("mod/chr/c1000_h.texbnd.dcx", texbnd(red("skin_a"))),
        ],
    ] {
        let folder = elden_ring();
        folder.write("mod/regulation.bin", []);
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        assert_red(&folder, &format!("{} --game-dir game --mod-dir mod", files[0].0));
    }
}

#[test]
fn an_uncompressed_texture_is_drawn_and_a_broken_one_spoils_only_itself() {
    let folder = elden_ring();
    let normal = "M_AMSN__snp_Texture2D_7_NormalMap_4";
    folder.write(MODEL, wall(&[(normal, "AET001_002_n.tif", [1.0; 2])]));
    let mut dds = File::zeros(128);
    dds.put(0, b"DDS ").words(12, &[1, 1]).words(80, &[0x40, 0, 24, 0xFF_0000, 0xFF00, 0xFF]);
    let red = [&dds.0[..], &[0, 0, 255]].concat();
    folder.write(TEXTURES, tpf_of_files(&[("AET001_002_n", dds.0), ("AET001_002_a", red)]));
    assert_red(&folder, AHEAD);
    let told = folder.run(&format!("render {AHEAD} --size 8x8 -o a.png")).1;
    assert!(told.contains("1 texture (aet001_002_n)") && told.contains("cut short"), "{told}");
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn real_models_wear_their_own_textures_and_not_a_shared_detail() {
    let folder = Folder::new();
    for (model, albedo) in [
        ("elden-ring/chr/c6050.chrbnd.dcx", "c6050_body_a"),
        ("elden-ring/parts/wp_a_0940_l.partsbnd.dcx", "WP_A_0940_a"),
        ("loose/SoupPot.flver", "SoupPot_a"),
    ] {
        let mut explain = folder.command("explain --size 101x101 --pixel 50,50 --json");
        let output = explain.arg(corpus(model)).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["source"]["textures"][0], albedo);
        // The corpus has no `systex`.
        let missing = report["source"]["missing_textures"].as_array().unwrap();
        assert!(missing.iter().all(|it| it.as_str().unwrap().starts_with("SYSTEX")), "{model}");
    }
}

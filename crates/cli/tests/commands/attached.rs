//! Effects that a table attaches to a map's parts, from the game folder to the picture.

use soulslight::formats::btl::{Bank, Version};
use soulslight_testkit::{wall_game::*, *};

use crate::{maps::*, support::*};

const TORCH: &str = "game/asset/aeg/aeg217/aeg217_007.geombnd.dcx";
const NAME: &str = "AssetModelSfxParam.param";
const UNPACKED: &str = "game/regulation-bin/AssetModelSfxParam.param";
const ENCRYPTED: [u8; 64] = [0xA7; 64];
/// 12 m ahead of its model, which puts a part at Z = -4 where the lamp is.
const FLAME: Dummy = (200, -1, [[0.0, 0.0, 12.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);

fn model(dummies: &[Dummy]) -> Vec<u8> {
    krak(&binder(&[("a.flver", flver_with_dummies("Wall.matxml", &[], dummies))]))
}

/// Effect 7 is a red light, and effect 8 a green one.
fn effects() -> Vec<u8> {
    let effect = |id, color: [f32; 4]| fxr(id, [0.0; 3], 609, &[&color, &[1.0; 4], &[6.0]]);
    let (red, green) = (effect(7, [1.0, 0.0, 0.0, 1.0]), effect(8, [0.0, 1.0, 0.0, 1.0]));
    krak(&binder(&[("f000000007.fxr", red), ("f000000008.fxr", green)]))
}

fn table(effect: i32) -> Vec<u8> {
    effect_param(ASSET_EFFECTS, &[(217_007_000, &[[9, 200]]), (217_007_004, &[[effect, 200]])])
}

fn regulation(effect: i32) -> Vec<u8> {
    binder(&[(r"N:\GR\Other.param", vec![]), (&format!(r"N:\GR\merged\{NAME}"), table(effect))])
}

/// The wall, no bank light, and a torch whose mesh is behind the camera. There is no table.
fn game() -> Folder {
    let folder = elden_ring();
    folder.write_bank(BANK, Vec::new());
    let torch = ("AEG217_007_2000", ASSET, "AEG217_007", at(0.0, 0.0, -5.0));
    folder.write(LAYOUT, msb_with_variants(&[torch, WALL], &[4, -1], &[], None));
    folder.write(TORCH, model(&[FLAME]));
    folder.write("game/sfx/sfxbnd_commoneffects.ffxbnd.dcx", effects());
    folder
}

/// The names of the lights on the middle of the wall.
fn lights(folder: &Folder, input: &str) -> Vec<String> {
    let found = pixel(folder, input, 50);
    let lights = found["lights"].as_array().unwrap().iter();
    lights.map(|it| it["name"].as_str().unwrap().into()).collect()
}

fn lit_by(effect: i32) -> [String; 1] {
    [format!("effect {effect} on dummy 200 of AEG217_007_2000")]
}

/// The notes of a render that have `word`.
fn notes(folder: &Folder, input: &str, word: &str) -> Vec<String> {
    let told = folder.run(&format!("render {input} {CAMERA} --exposure 8 -o a.png")).1;
    told.lines().filter(|line| line.contains(word)).map(Into::into).collect()
}

#[test]
fn a_torch_out_of_view_lights_the_wall_once_its_table_is_supplied() {
    let folder = game();
    let green = || folder.picture("a.png").get_pixel(50, 50)[1];
    let told = notes(&folder, MAP, "torches");
    assert!(told.len() == 1 && told[0].contains("no regulation.bin"), "{told:?}");
    folder.write("game/regulation.bin", ENCRYPTED);
    let told = notes(&folder, MAP, "torches");
    assert!(told.len() == 1 && told[0].contains("encrypted; unpack it with WitchyBND"), "{told:?}");
    assert!(green() < 0.05, "{}", green());

    folder.write(UNPACKED, table(8));
    assert_eq!(notes(&folder, MAP, "regulation"), [""; 0]);
    assert!(green() > 0.2, "{}", green());
    assert_eq!(lights(&folder, MAP), lit_by(8));
    let line = format!("explain {MAP} {CAMERA} --light 0");
    assert_all_near(&folder.json(&line)["record"]["position"], &[0.0, 0.0, 7.0], 1e-5);
    assert!(folder.run(&line).0.contains(&lit_by(8)[0]));
}

#[test]
fn a_map_whose_parts_name_no_row_needs_no_table() {
    assert_eq!(notes(&elden_ring(), MAP, "regulation"), [""; 0]);
}

#[test]
fn a_decrypted_regulation_is_read_whatever_its_padding_and_comes_before_the_folder() {
    let folder = game();
    folder.write("game/Regulation-BIN/merged/DLC02/assetmodelsfxparam.param", table(8));
    assert_eq!(lights(&folder, MAP), lit_by(8));
    for bytes in [regulation(7), [krak(&regulation(7)), vec![0x10; 16]].concat()] {
        folder.write("game/regulation.bin", bytes);
        assert_eq!(lights(&folder, MAP), lit_by(7));
    }
}

#[test]
fn a_mods_table_replaces_the_games_unless_it_is_encrypted() {
    let (folder, modded) = (game(), format!("{MAP} --mod-dir mod"));
    folder.write("game/regulation.bin", regulation(7));
    folder.write("mod/regulation.bin", ENCRYPTED);
    assert_eq!(lights(&folder, &modded), lit_by(7));
    assert_eq!(notes(&folder, &modded, "encrypted, so the game's own is used").len(), 1);
    folder.write(&UNPACKED.replace("game", "mod"), table(8));
    assert_eq!(lights(&folder, &modded), lit_by(8));
    assert_eq!(notes(&folder, &modded, "encrypted"), [""; 0]);
}

#[test]
fn sekiros_table_is_in_its_binder() {
    let folder = Folder::new();
    let bank = Bank::new(Version::SEKIRO, Vec::new()).to_bytes().unwrap();
    folder.write("game/map/m10_00_00_00/m10_00_00_00_0000.btl.dcx", bank);
    let lantern = ("o116000_0001", OBJECT, "o116000", at(1.0, 0.0, -5.0));
    // The map's offset moves its bank's lights, and not its parts'.
    folder.write(LAYOUT, msb_with_variants(&[lantern], &[0], &[], Some([9.0, 0.0, 0.0, 0.0])));
    folder.write("game/obj/o116000.objbnd.dcx", model(&[FLAME]));
    folder.write("game/sfx/sfxbnd_m10.ffxbnd.dcx", effects());
    assert_eq!(notes(&folder, MAP, "no param/gameparam/gameparam.parambnd.dcx").len(), 1);

    let table = effect_param(OBJECT_EFFECTS, &[(116_000_000, &[[7, 200]])]);
    let tables = krak(&binder(&[(r"N:\NTC\ModelSfxParam.param", table)]));
    folder.write("game/param/gameparam/gameparam.parambnd.dcx", tables);
    let light = folder.json(&format!("explain {MAP} {CAMERA} --light 0"));
    assert_eq!(light["name"], "effect 7 on dummy 200 of o116000_0001");
    assert_all_near(&light["record"]["position"], &[1.0, 0.0, 7.0], 1e-5);
}

#[test]
fn a_broken_table_or_dummy_is_named_with_its_place_and_the_map_is_still_drawn() {
    let cut = |bytes: Vec<u8>| bytes[..100].to_vec();
    for (file, bytes, words) in [
        (UNPACKED, cut(table(7)), [NAME, "PARAM, byte 0x64: the file is cut short"]),
        (UNPACKED, effect_param("LOD_BANK", &[]), [NAME, "byte 0x40: its type is"]),
        ("game/regulation.bin", cut(krak(&regulation(7))), ["regulation.bin", "cut short"]),
        ("game/regulation.bin", Vec::new(), ["regulation.bin", "cut short"]),
        ("game/regulation.bin", binder(&[]), ["regulation.bin", "it has no AssetModelSfxParam"]),
        (TORCH, model(&[(200, 5, FLAME.2)]), ["aeg217_007", "byte 0x9e: dummy 0 names node 5"]),
    ] {
        let folder = game();
        folder.write(UNPACKED, table(7));
        folder.write(file, bytes);
        let told = notes(&folder, MAP, words[1]);
        assert!(told.len() == 1 && told[0].contains(words[0]), "{words:?}: {told:?}");
        let middle = pixel(&folder, MAP, 50);
        assert_all_near(&middle["surface"]["position"], &[0.0, 0.0, 10.0], 1e-3);
        assert_eq!(middle["lights"], serde_json::json!([]));
    }
}

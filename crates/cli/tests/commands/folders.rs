//! Game and mod folders that are not what they were named as, and files that no game would load.

use serde_json::json;
use soulslight::formats::btl::{Bank, Light, Version};
use soulslight_testkit::{
    msb,
    wall_game::{BANK, LAYOUT},
};

use crate::{
    maps::{MAP, elden_ring, pixel},
    support::*,
};

const SEKIRO_BANK: &str = "map/m10_00_00_00/m10_00_00_00_0000.btl.dcx";

fn sekiro_bank() -> Vec<u8> {
    Bank::new(Version::SEKIRO, vec![lamp()]).to_bytes().unwrap()
}

#[test]
fn only_a_command_that_writes_starts_a_mod_and_it_says_so() {
    let folder = elden_ring();
    for command in ["render", "show", "check", "explain --light 0", "bind"] {
        folder.refuses(&format!("{command} {MAP} --mod-dir mdo"), &["mdo", "no such folder"]);
    }
    let set = format!("set {MAP} --mod-dir mods/mine radius+=1");
    folder.refuses(&set, &["no such folder"]);
    folder.write("mods/readme.txt", []);
    folder.refuses(&format!("show {MAP} --mod-dir mods"), &["none of a mod's folders"]);
    assert!(folder.run(&set).1.contains("started a new mod in mods"));
    assert!(!folder.run(&set).1.contains("new mod"));
}

#[test]
fn a_folder_of_the_wrong_level_or_game_is_refused() {
    let folder = elden_ring();
    folder.write("game/eldenring.exe", []);
    folder.write_bank(&BANK.replace("game", "mods/mine"), vec![lamp()]);
    folder.write(&format!("sekiro/{SEKIRO_BANK}"), sekiro_bank());
    folder.write("downloads/a.zip", []);
    for command in ["check", "show", "set --add"] {
        let line = |flags: &str| format!("{command} m10_00_00_00 {flags}");
        folder.refuses(&line("--game-dir game --mod-dir mods"), &["mine meant?"]);
        folder.refuses(&line("--game-dir game --mod-dir mods/mine/map"), &["mine meant?"]);
        folder.refuses(&line("--game-dir game --mod-dir game"), &["game's own folder"]);
        folder.refuses(&line("--game-dir downloads --mod-dir mods/mine"), &["holds no game"]);
        folder.refuses(&line("--game-dir sekiro --mod-dir mods/mine"), &["Sekiro", "Elden Ring"]);
    }
    folder.refuses("check mods/mine --game-dir sekiro", &["Sekiro", "Elden Ring"]);
    folder.write("m10_00_00_00_0000.btl", sekiro_bank());
    folder.refuses("render m10_00_00_00_0000.btl --game-dir game", &["Sekiro", "Elden Ring"]);
}

#[test]
fn show_reads_the_mods_copy_of_a_games_file() {
    let folder = elden_ring();
    folder.write_bank(&BANK.replace("game", "mod"), vec![lamp(); 2]);
    assert_eq!(folder.json(&format!("show {BANK} --mod-dir mod"))["lights"][1]["index"], 1);
    assert_eq!(folder.json("show game --mod-dir mod")["lights"], 2);
    folder.write("mod/map/bad.btl.dcx", "DCX\0");
    assert!(folder.expect(2, "show mod").0.contains("bad.btl.dcx"));
}

#[test]
fn a_loose_bank_in_a_mod_is_not_drawn_and_is_named() {
    let (folder, loose) = (elden_ring(), BANK.replace("game", "mod").replace(".dcx", ""));
    folder.write_bank(&loose, vec![Light { name: "loose".into(), ..lamp() }]);
    let modded = format!("{MAP} --mod-dir mod");
    assert_eq!(pixel(&folder, &modded, 50)["lights"][0]["name"], "灯り");
    for input in [modded, format!("{loose} --game-dir game")] {
        let told = folder.run(&format!("render {input} --size 8x8")).1;
        assert!(told.contains("will not load") && told.contains("_0000.btl:"), "{told}");
    }
    assert_eq!(folder.findings(1, "check mod --game-dir game"), json!({"not-served": []}));
}

#[test]
fn a_mistyped_map_gets_near_names_even_beside_the_archives() {
    let folder = elden_ring();
    folder.write("game/Data0.bhd", []);
    for command in ["render", "show", "check", "set --add"] {
        folder.refuses(
            &format!("{command} m10_00_00_01 --game-dir game"),
            &["nearest are m10_00_00_00"],
        );
    }
}

#[test]
fn adding_a_light_starts_the_bank_of_a_map_that_has_none() {
    let folder = elden_ring();
    let layout = |offset| msb(&[], &[], offset);
    folder.write(&LAYOUT.replace("m10", "m11"), layout(None));
    folder.write("sekiro/map/mapstudio/m11_00_00_00.msb.dcx", layout(Some([0.0; 4])));
    for (game, place, version) in [("game", "m11/m11_00_00_00", 18), ("sekiro", "m11_00_00_00", 16)]
    {
        let map = format!("m11_00_00_00 --game-dir {game}");
        folder.refuses(&format!("show {map}"), &["has no bank", "--add"]);
        folder.refuses(&format!("set {map} --add"), &["--mod-dir"]);
        folder.run(&format!("set {map} --mod-dir {game}-mod --add name=First"));
        let bank = folder.json(&format!("show {game}-mod/map/{place}/m11_00_00_00_0000.btl.dcx"));
        assert_eq!(
            (&bank["version"], &bank["lights"][0]["name"]),
            (&json!(version), &json!("First"))
        );
    }
}

#[test]
fn check_finds_another_games_bank_and_reads_text_banks_but_no_other_text() {
    let folder = Folder::new();
    folder.write(&BANK.replace("game", "mod"), sekiro_bank());
    assert_eq!(folder.findings(1, "check mod"), json!({"wrong-game": []}));

    folder.write("text/a.toml", "version = 18\n[[light]]\nradius = 0\n");
    folder.write("text/b.csv", "name,version\nA,18\n");
    folder.write("text/config.toml", "[modengine]\ndebug = false\n");
    folder.write("text/project.json", "{\"version\": 18}");
    folder.write("text/params.csv", "ID,Name\n1,Sword\n");
    assert!(folder.expect(1, "check text").0.ends_with("2 banks: 1 finding, 0 unreadable\n"));
    folder.write("text/c.toml", "version = 18\n[[light]]\nradus = 1\n");
    assert!(folder.expect(2, "check text").0.contains("c.toml: line 3"));
}

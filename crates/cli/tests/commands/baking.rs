//! Baked light is drawn as the game has it, whatever the bank says now.

use serde_json::{Value, json};
use soulslight::{
    Baked, Options, Preview, Show,
    formats::btl::{Flag, Light},
};
use soulslight_testkit::wall_game::BANK;

use crate::{
    maps::{CAMERA, MAP, assert_all_near, elden_ring, pixel},
    support::*,
};

/// What [`lamp`] gives the wall.
const LIT: f64 = 0.551471;

fn baked() -> Light {
    Light { baked: Flag::ON, ..lamp() }
}

/// The pixel and the notes of a map whose one light was `shipped`, after a mod's `edit`.
fn after(shipped: Light, edit: &str, flags: &str) -> (Folder, Value, String) {
    let (folder, modded) = (elden_ring(), format!("{MAP} --mod-dir mod"));
    folder.write_bank(BANK, vec![shipped]);
    folder.run(&format!("set {modded} --light 0 {edit}"));
    let notes = folder.run(&format!("render {modded} {CAMERA} {flags}")).1;
    let middle = pixel(&folder, &format!("{modded} {flags}"), 50);
    (folder, middle, notes)
}

#[test]
fn an_edit_of_a_baked_light_shows_only_when_that_is_asked_for() {
    let (_, middle, notes) = after(baked(), "diffuse_color=255,0,0", "");
    assert_all_near(&middle["baked_diffuse"], &[LIT; 3], 1e-3);
    assert_eq!(
        notes.lines().filter(|it| it.contains("not shown") && it.contains("light 0")).count(),
        1
    );

    let (_, middle, notes) = after(baked(), "diffuse_color=255,0,0", "--baked edited");
    assert_all_near(&middle["baked_diffuse"], &[LIT, 0.0, 0.0], 1e-3);
    assert!(notes.contains("the game will not show"), "{notes}");

    let (_, middle, notes) = after(baked(), "--remove", "");
    assert_all_near(&middle["baked_diffuse"], &[LIT; 3], 1e-3);
    assert!(middle["lights"][0]["light"].is_null() && notes.contains("removal"), "{notes}");
    assert!(!after(baked(), "name=renamed", "").2.contains("not shown"));
}

#[test]
fn a_bank_outside_any_game_is_baked_as_it_was_before_its_first_save() {
    for name in ["a.btl", "a.csv"] {
        let folder = Folder::new();
        folder.write_wall();
        folder.write_bank("first.btl", vec![baked()]);
        folder.run(&format!("convert first.btl {name}"));
        folder.run(&format!("set {name} diffuse_color=255,0,0"));
        let middle = folder.json(&format!("explain {name} {AT_WALL} --pixel 50,50"));
        assert_all_near(&middle["baked_diffuse"], &[LIT; 3], 1e-3);
        assert!(folder.run(&format!("render {name} {AT_WALL}")).1.contains("not shown"));
        let told = folder.run(&format!("set {name} diffuse_color=255,255,255")).1;
        assert!(!told.contains("note"), "{told}");
    }
}

#[test]
fn a_baked_light_that_is_made_live_is_there_twice() {
    let (folder, middle, notes) = after(baked(), "baked=false", "");
    assert_all_near(&middle["baked_diffuse"], &[LIT; 3], 1e-3);
    assert_all_near(&middle["diffuse"], &[LIT; 3], 1e-3);
    assert!(notes.contains("twice"), "{notes}");
    assert_eq!(folder.findings(1, "check mod --game-dir game"), json!({"baked-twice": [0]}));
    let told = folder.run(&format!("set {MAP} --mod-dir mod baked=true")).1;
    assert!(!told.contains("note"), "{told}");
}

#[test]
fn a_live_light_that_is_marked_as_baked_is_gone() {
    let (folder, middle, _) = after(lamp(), "baked=true", "");
    assert_eq!(middle["lights"], json!([]));
    assert_eq!(folder.findings(1, "check mod --game-dir game"), json!({"never-baked": [0]}));
}

#[test]
fn the_games_own_bank_is_found_for_an_edit_wherever_that_lies() {
    let folder = elden_ring();
    folder.write_bank(BANK, vec![baked()]);
    folder.write("game/eldenring.exe", []);
    let (twin, inside) = ("m10_00_00_00_0000.btl.dcx.toml", BANK.replace("game", "game/mod"));
    for output in ["edited.toml", twin, &inside] {
        folder.run(&format!("set {MAP} diffuse_power=9 -o {output}"));
    }
    let inputs = [format!("{MAP} --bank edited.toml"), format!("{twin} --game-dir game"), inside];
    for input in &inputs {
        assert_all_near(&pixel(&folder, input, 50)["baked_diffuse"], &[LIT; 3], 1e-3);
    }
    folder.run(&format!("set {MAP} diffuse_power=9 --in-place"));
    assert_all_near(&pixel(&folder, MAP, 50)["baked_diffuse"], &[LIT; 3], 1e-3);
}

#[test]
fn a_bank_alone_keeps_the_baked_light_that_it_was_opened_with() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![baked()]);
    let options = Options { size: [32, 32], ..Options::default() };
    let mut preview = Preview::open(folder.path("a.btl"), &options).unwrap();
    let (opened, mut bank) = (preview.picture(Show::Lit, 1).unwrap(), preview.bank().clone());
    bank.lights[0].diffuse_color = [255, 0, 0];
    preview.set_bank(bank);
    assert!(preview.picture(Show::Lit, 1).unwrap().pixels == opened.pixels);
    preview.set_view(preview.camera(), &Options { baked: Baked::Edited, ..options }).unwrap();
    assert!(preview.picture(Show::Lit, 1).unwrap().pixels != opened.pixels);
}

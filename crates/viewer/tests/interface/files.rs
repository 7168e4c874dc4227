use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use eframe::egui::{DroppedFile, Key, PointerButton, vec2};
use soulslight::{BankFile, Options};

use crate::{Window, bank, open, options};

fn save_with_power(path: &Path, power: f32) {
    let mut bank = bank();
    bank.lights[0].diffuse_power = power;
    BankFile::from(bank).save(path).unwrap();
}

fn power_in(path: &Path) -> f32 {
    BankFile::open(path).unwrap().bank.lights[0].diffuse_power
}

#[test]
fn a_text_form_reloads_and_a_broken_one_keeps_the_picture() {
    let (mut window, path, _folder) = open("a.toml");
    window.drag(PointerButton::Secondary, [window.marker(0), window.marker(0) + vec2(20.0, 0.0)]);
    let (camera, dim) = (window.0.state().camera(), window.pixels().to_vec());
    save_with_power(&path, 3.0);
    window.wait_for("reloaded");
    let bright = window.pixels().to_vec();
    assert!(bright != dim);
    assert_eq!(window.0.state().camera(), camera);

    let good = fs::read(&path).unwrap();
    fs::write(&path, "[[light]]\nradius = ").unwrap();
    window.wait_for("line 2");
    assert!(window.pixels() == bright);
    window.command(Key::S);
    assert_eq!(fs::read(&path).unwrap(), b"[[light]]\nradius = ");
    fs::write(&path, good).unwrap();
    window.wait(|window| window.state().document().unwrap().external_change().is_none());
}

#[test]
fn neither_side_of_a_conflict_is_lost() {
    let (mut window, path, _folder) = open("a.btl.dcx");
    window.select(0);
    window.fill("diffuse_power", "2");
    save_with_power(&path, 3.0);
    window.wait_for("Another program has saved");
    window.command(Key::S);
    assert_eq!([window.bank().lights[0].diffuse_power, power_in(&path)], [2.0, 3.0]);

    window.click("Load the file");
    assert_eq!(window.bank().lights[0].diffuse_power, 3.0);
    window.command(Key::Z);
    window.command(Key::S);
    assert_eq!(power_in(&path), 2.0);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_waits_for_an_answer_about_unsaved_edits() {
    let (mut window, path, folder) = open("a.btl");
    let other = folder.path().join("b.json");
    save_with_power(&other, 3.0);
    window.select(0);
    window.fill("diffuse_power", "2");
    for (answer, shown, saved) in [("Cancel", 2.0, 0.1), ("Save them", 3.0, 2.0)] {
        window.0.input_mut().dropped_files.push(Arc::new(Dropped(other.clone())));
        window.settle();
        window.click(answer);
        assert_eq!([window.bank().lights[0].diffuse_power, power_in(&path)], [shown, saved]);
    }
}

#[test]
fn a_file_that_will_not_open_leaves_the_last_one_open() {
    let (mut window, _, folder) = open("a.btl");
    let bad = folder.path().join("bad.btl");
    fs::write(&bad, "not a bank").unwrap();
    window.command(Key::O);
    window.fill("Path", bad.to_str().unwrap());
    assert!(window.says("not a light bank"));
    assert_eq!(window.bank().lights, bank().lights);
    assert!(Window::open(&bad, options()).says("not a light bank"));
}

#[test]
fn a_bank_with_no_file_asks_for_a_name() {
    let (folder, stage) = (tempfile::tempdir().unwrap(), Some(soulslight::Geometry::Stage));
    let mut window = Window::open(Path::new("demo"), Options { geometry: stage, ..options() });
    let path = folder.path().join("mine.btl");
    window.command(Key::S);
    window.fill("Path", path.to_str().unwrap());
    assert_eq!(fs::read(path).unwrap(), window.bank().to_bytes().unwrap());
}

#[test]
fn a_games_bank_is_saved_into_the_mod_and_compared_with_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let [game, modded] = ["game", "mod"].map(|top| folder.path().join(top));
    let [own, copy] = [&game, &modded].map(|top| top.join("map/m10/a.btl.dcx"));
    save_with_power(&own, 0.1);
    let options = Options { game_dir: Some(game), mod_dir: Some(modded), ..options() };
    let mut window = Window::open(&own, options.clone());
    window.select(0);
    window.fill("diffuse_power", "2");
    window.command(Key::S);
    assert_eq!([power_in(&own), power_in(&copy)], [0.1, 2.0]);

    let again = Window::open(&own, options);
    assert_eq!(again.bank().lights[0].diffuse_power, 2.0);
    for window in [window, again] {
        assert_eq!(window.0.state().document().unwrap().before().lights, bank().lights);
    }
}

#[test]
fn the_games_own_bank_is_replaced_only_after_a_question() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("map/m10/a.btl.dcx");
    save_with_power(&own, 0.1);
    fs::write(folder.path().join("eldenring.exe"), "").unwrap();
    let mut window = Window::open(&own, options());
    window.select(0);
    window.fill("diffuse_power", "2");
    for (answer, saved) in [("Cancel", 0.1), ("Replace the game's file", 2.0)] {
        window.command(Key::S);
        assert_eq!(power_in(&own), 0.1);
        window.click(answer);
        assert_eq!(power_in(&own), saved);
    }
}

#[test]
fn a_comment_that_another_program_adds_survives_the_next_save() {
    let (mut window, path, _folder) = open("a.toml");
    window.select(0);
    window.fill("diffuse_power", "2");
    fs::write(&path, fs::read_to_string(&path).unwrap() + "# to do\n").unwrap();
    window.command(Key::S);
    assert!(power_in(&path) == 2.0 && fs::read_to_string(&path).unwrap().contains("# to do"));
}

//! No save loses work that it was not plainly told to replace.

use std::{
    fs,
    process::Stdio,
    time::{Duration, SystemTime},
};

use soulslight::{
    BankFile,
    formats::btl::{Bank, Light, Version},
};
use soulslight_testkit::wall_game::BANK;

use crate::{
    maps::{MAP, elden_ring},
    support::*,
};

fn named(name: &str) -> Light {
    Light { name: name.into(), ..lamp() }
}

fn radius(folder: &Folder, name: &str) -> f32 {
    folder.lights(name)[0].radius
}

/// Makes a file an hour old, whatever the grain of the disk's clock.
fn age(folder: &Folder, name: &str) {
    let file = fs::File::options().write(true).open(folder.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
}

#[test]
fn the_original_and_the_version_before_the_last_save_are_both_kept() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp()]);
    assert!(folder.run("set a.btl radius=1").1.contains("a.btl.bak"));
    assert!(folder.run("set a.btl radius=2").1.contains("a.btl.prev"));
    folder.run("set a.btl radius=3");
    folder.run("set a.btl radius=3");
    assert_eq!(["a.btl.bak", "a.btl.prev", "a.btl"].map(|it| radius(&folder, it)), [8.0, 2.0, 3.0]);

    folder.write_bank("b", vec![lamp()]);
    folder.write("b.bak", "another editor's");
    folder.run("set b radius=1");
    assert_eq!((folder.text("b.bak"), radius(&folder, "b.prev")), ("another editor's".into(), 8.0));
}

#[test]
fn a_twin_that_is_newer_and_differs_or_is_broken_is_not_replaced() {
    let folder = Folder::new();
    folder.run("convert demo m.btl.dcx");
    folder.run("m.btl.dcx");
    age(&folder, "m.btl.dcx.toml");
    folder.run("set m.btl.dcx --light 0 radius=3");
    folder.refuses("m.btl.dcx.toml", &["m.btl.dcx", "newer", "1 changed"]);
    assert_eq!(radius(&folder, "m.btl.dcx"), 3.0);
    folder.run("m.btl.dcx");

    age(&folder, "m.btl.dcx");
    folder.run("set m.btl.dcx.toml --light 0 radius=4");
    folder.refuses("convert m.btl.dcx", &["m.btl.dcx.toml", "newer"]);
    assert_eq!(radius(&folder, "m.btl.dcx.toml"), 4.0);
    folder.run("convert m.btl.dcx m.btl.dcx.toml");

    let half_typed = folder.text("m.btl.dcx.toml") + "radius = ";
    folder.write("m.btl.dcx.toml", &half_typed);
    age(&folder, "m.btl.dcx.toml");
    folder.run("set m.btl.dcx --light 0 radius=5");
    folder.refuses("m.btl.dcx", &["m.btl.dcx.toml: line", "never replaced"]);
    assert_eq!(folder.text("m.btl.dcx.toml"), half_typed);
}

#[test]
fn converting_onto_a_bank_counts_what_changes() {
    let folder = Folder::new();
    let at = |name, x| Light { position: [x, 0.0, 0.0], ..named(name) };
    folder.write_bank("old.btl", vec![at("a", 0.0), at("b", 1.0), at("c", 2.0), at("d", 3.0)]);
    folder.write_bank("new.btl", vec![at("a", 0.0), at("b", 1.5), at("x", 9.0)]);
    let told = folder.run("convert new.btl old.btl").1;
    assert!(told.contains("1 light added, 2 removed, 1 changed"), "{told}");
}

#[test]
fn no_command_replaces_a_file_that_is_no_bank() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp()]);
    for (name, text) in [
        ("Cargo.toml", "[package]\nname = 'x'\n"),
        ("project.json", "{\"GameType\": 8}"),
        ("params.csv", "ID,Name,price\n1,Sword,30\n"),
        ("m10_00_00_00.msb.dcx", "MSB "),
    ] {
        folder.write(name, text);
        for start in ["convert a.btl", "set a.btl radius=1 -o", "merge a.btl a.btl a.btl -o"] {
            folder.refuses(&format!("{start} {name}"), &[name, "never replaced"]);
        }
        assert_eq!(folder.text(name), text);
    }
    folder.write("empty.toml", "");
    folder.run("convert a.btl empty.toml");
}

#[test]
fn the_games_own_files_are_replaced_only_in_place() {
    let folder = elden_ring();
    let shipped = folder.read(BANK);
    folder.refuses(&format!("set {MAP} radius=3"), &["game's own", "--mod-dir", "--in-place"]);
    folder.run(&format!("set {MAP} radius=3 --dry-run"));

    // With no flag, it is the game's program that tells its folder from a mod's.
    folder.write("game/eldenring.exe", []);
    folder.run(&format!("set {BANK} radius=3 -o a.btl"));
    folder.run(BANK);
    folder.run(&format!("set {BANK}.toml radius=3"));
    age(&folder, BANK);
    for line in [
        format!("set {BANK} radius=3"),
        "set game radius=3".into(),
        format!("set a.btl radius=4 -o {BANK}"),
        format!("convert a.btl {BANK}"),
        format!("{BANK}.toml"),
        format!("merge {BANK} {BANK} a.btl -o {BANK}"),
    ] {
        folder.refuses(&line, &["game's own"]);
    }
    assert!(folder.read(BANK) == shipped && !folder.path(&format!("{BANK}.bak")).exists());

    folder.run(&format!("set {MAP} radius=3 --in-place"));
    assert!(radius(&folder, BANK) == 3.0 && folder.read(&format!("{BANK}.bak")) == shipped);
}

#[test]
fn a_mod_inside_the_games_folder_is_not_the_games() {
    let (folder, modded) = (elden_ring(), BANK.replace("game", "game/mod"));
    folder.write("game/eldenring.exe", []);
    folder.run(&format!("set {MAP} --mod-dir game/mod radius=1"));
    for flags in ["", "--game-dir game"] {
        folder.run(&format!("set {modded} {flags} radius+=1"));
    }
    folder.run("set game --mod-dir other radius=7");
    assert_eq!([radius(&folder, BANK), radius(&folder, &modded)], [8.0, 3.0]);
    assert!(!folder.path("other/mod").exists());
}

#[test]
fn a_maps_name_is_its_first_bank_even_beside_its_folder() {
    let folder = Folder::new();
    let banks = ["0000", "0001"].map(|it| format!("m10_00_00_00/m10_00_00_00_{it}.btl.dcx"));
    banks.iter().for_each(|bank| folder.write_bank(bank, vec![lamp()]));
    folder.run("set m10_00_00_00 --light 0 radius=1");
    folder.refuses("set ./m10_00_00_00 --light 0 radius=2", &["2 banks", "index"]);
    assert_eq!(banks.each_ref().map(|bank| radius(&folder, bank)), [1.0, 8.0]);
    assert_eq!(folder.json("show m10_00_00_00")["lights"][0]["radius"], 1.0);
}

#[test]
fn slips_in_choosing_change_nothing() {
    let folder = Folder::new();
    let lights = vec![named("Gate torch"), named("Moon"), named("TORCH 2")];
    folder.write_bank("a.btl", lights.clone());
    folder.write_bank("out.btl", vec![lamp()]);
    folder.expect(1, "set a.btl --name none radius=1 -o out.btl");
    assert_eq!(folder.lights("out.btl"), [lamp()]);
    folder.refuses("set a.btl name=Moon radius=3", &["all 3 lights one name"]);
    folder.refuses(&format!("set a.btl id={}", "1".repeat(32)), &["all 3 lights one id"]);
    for bank in ["many/a.btl", "many/b.btl"] {
        folder.write_bank(bank, vec![lamp()]);
    }
    folder.refuses("set many name=Moon", &["all 2 lights one name"]);
    assert_eq!(folder.lights("a.btl"), lights);

    for test in ["name!=*torch*", "name != '*torch*'"] {
        let mut command = folder.command("set a.btl --remove -o out.btl --where");
        assert!(command.arg(test).output().unwrap().status.success());
        assert_eq!(folder.lights("out.btl"), [named("Gate torch"), named("TORCH 2")], "{test}");
    }
    folder.run("set a.btl --name * name=All");
}

#[test]
fn an_edit_of_a_folder_is_all_or_nothing() {
    let folder = Folder::new();
    let banks = ["mod/a.btl", "mod/b.btl", "mod/c.btl"];
    banks.iter().for_each(|bank| folder.write_bank(bank, vec![lamp()]));
    let set_read_only = |on| {
        let mut permissions = folder.path(banks[1]).metadata().unwrap().permissions();
        permissions.set_readonly(on);
        fs::set_permissions(folder.path(banks[1]), permissions).unwrap();
    };
    set_read_only(true);
    folder.refuses("set mod radius*=2", &["b.btl", "read-only", "no bank was changed"]);
    assert_eq!(fs::read_dir(folder.path("mod")).unwrap().count(), 3);
    set_read_only(false);
    folder.run("set mod radius*=2");
    assert_eq!(banks.map(|bank| radius(&folder, bank)), [16.0; 3]);
}

#[test]
fn saves_at_the_same_time_all_land() {
    let folder = elden_ring();
    folder.write_bank("a.btl", vec![lamp()]);
    let modded = (format!("{MAP} --mod-dir mod"), BANK.replace("game", "mod"));
    for (input, bank) in [("a.btl".into(), "a.btl".into()), modded] {
        let start = |_| {
            let mut command = folder.command(&format!("set {input} radius+=1"));
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        let children = Vec::from_iter((0..12).map(start));
        assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
        assert_eq!(radius(&folder, &bank), 20.0, "{input}");
    }
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_holds_open_is_named_as_that() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let folder = Folder::new();
    folder.run("convert demo a.csv");
    let mut as_excel = fs::File::options();
    let _held =
        as_excel.write(true).share_mode(FILE_SHARE_READ).open(folder.path("a.csv")).unwrap();
    folder.refuses("set a.csv radius=1", &["a.csv", "Excel"]);
    assert!(!folder.path("a.csv.bak").exists());
}

#[test]
fn a_dump_replaces_only_its_own_files() {
    let folder = Folder::new();
    let dump = "render --scene stage --size 32x32 --dump frame";
    folder.run(dump);
    folder.run(&format!("{dump} --light 1"));
    folder.write("frame/points.bin", "captured");
    folder.refuses(dump, &["points.bin", "did not write"]);
    folder.write("capture/frame.json", "typed");
    folder.refuses(&dump.replace("frame", "capture"), &["frame.json", "did not write"]);
    assert_eq!(
        folder.text("frame/points.bin") + &folder.text("capture/frame.json"),
        "capturedtyped"
    );
    assert!(!folder.path("capture/points.bin").exists());
}

#[test]
fn a_picture_with_no_name_given_replaces_only_our_own() {
    let folder = Folder::new();
    let bank = BankFile::from(Bank::new(Version::ELDEN_RING, vec![lamp()]));
    for (input, picture) in [("m.v1.toml", "m.v1.png"), ("m.v2.BTL.dcx", "m.v2.png")].repeat(2) {
        bank.save(folder.path(input)).unwrap();
        assert!(folder.run(&format!("render {input} --size 8x8")).1.contains(picture));
    }
    folder.write_wall();
    image::RgbImage::new(2, 2).save(folder.path("wall.png")).unwrap();
    folder.refuses("render wall.gltf --size 8x8", &["wall.png", "-o"]);
    assert_eq!(folder.picture("wall.png").width(), 2);
}

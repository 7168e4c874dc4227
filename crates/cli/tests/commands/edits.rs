//! `set`, `check`, `diff` and `merge`, and how they save.

use serde_json::{Value, json};
use soulslight::{
    BankFile,
    formats::btl::{Bank, Flag, Light, LightKind, Version},
};
use soulslight_testkit::{corpus::*, krak};

use crate::support::*;

/// Light n has id n + 1, radius n + 1 and stands at x = 10 n. Light 1 is a spot and 2 is baked.
fn row() -> Vec<Light> {
    let light = |n: u8| Light {
        id: [n + 1; 16],
        name: format!("Torch {n}"),
        radius: f32::from(n + 1),
        position: [f32::from(10 * n), 0.0, 0.0],
        ..Light::default()
    };
    vec![
        light(0),
        Light { kind: LightKind::Spot, vertical_angle: 40.0, ..light(1) },
        Light { baked: Flag::ON, ..light(2) },
        light(3),
    ]
}

fn with_row() -> Folder {
    let folder = Folder::new();
    folder.write_bank("a.btl", row());
    folder
}

fn edited(edit: impl FnOnce(&mut Vec<Light>)) -> Vec<Light> {
    let mut lights = row();
    edit(&mut lights);
    lights
}

#[test]
fn set_chooses_by_each_kind_of_test() {
    let (folder, before) = (with_row(), Bank::new(Version::ELDEN_RING, row()).to_bytes().unwrap());
    for (choice, expected) in [
        ("", json!([0, 1, 2, 3])),
        ("--light 0,2-3", json!([0, 2, 3])),
        ("--name t*H?3", json!([3])),
        ("--type spot", json!([1])),
        ("--near -1,0,0 --within 11", json!([0, 1])),
        ("--where radius>=2 --where baked=false", json!([1, 3])),
        ("--where position!=10,0,0 --where position.x<30", json!([0, 2])),
    ] {
        let changes =
            folder.json(&format!("set a.btl {choice} radius=99 --dry-run"))[0]["changes"].clone();
        assert_eq!(
            changes.as_array().unwrap().iter().map(|it| it["new"].clone()).collect::<Value>(),
            expected,
            "{choice}"
        );
    }
    folder.expect(1, "set a.btl --name none radius=1");
    folder.refuses("set a.btl --light 3-4 radius=1", &["no light 4"]);
    assert!(
        folder.expect(2, "set a.btl radius=1,5").1.contains("takes 1 value")
            && folder.expect(2, "set a.btl --remove").1.contains("required")
    );
    assert_eq!(folder.read("a.btl"), before);
}

#[test]
fn set_assigns_scales_adds_copies_and_removes() {
    let folder = with_row();
    let (shown, told) = folder.run("set a.btl --light 2 radius*=1.5 position+=1,2,3 diffuse_color/=2 rotation_degrees.y=180 name=a,b");
    assert!(
        shown.contains("radius 3.0 -> 4.5")
            && told.contains("light 2: baked, so the game will not show")
    );
    let expected = Light {
        radius: 4.5,
        position: [21.0, 2.0, 3.0],
        diffuse_color: [128; 3],
        rotation: [0.0, std::f32::consts::PI, 0.0],
        name: "a,b".into(),
        ..row()[2].clone()
    };
    assert_eq!(folder.lights("a.btl")[2], expected);

    folder.run("set a.btl --copy --light 2 position.y=9");
    folder.run("set a.btl --add name=new");
    folder.run("set a.btl --remove --light 0-1");
    let after = folder.lights("a.btl");
    assert_eq!(
        after.iter().map(|it| (&*it.name, it.baked.is_set())).collect::<Vec<_>>(),
        [("a,b", true), ("Torch 3", false), ("a,b", false), ("new", false)]
    );
    assert!(after[2].position[1] == 9.0 && after[2].id != after[0].id && after[3].id != [0; 16]);
    assert_eq!(folder.lights("a.btl.bak"), row());
}

#[test]
fn with_a_mod_folder_only_changed_banks_are_written_and_only_there() {
    let folder = Folder::new();
    let packed = |lights| krak(&Bank::new(Version::SEKIRO, lights).to_bytes().unwrap());
    folder.write("game/map/m10/m10_0000.btl.dcx", packed(row()));
    folder.write("game/map/m11/m11_0000.btl.dcx", packed(vec![lamp()]));
    folder.write("game/map/m11/m11_0000.btl.dcx.bak", "not a bank");
    folder.write("mod/MAP/m12/only.btl.dcx", packed(row()));
    for _ in 0..2 {
        folder.run("set game --mod-dir mod --name Torch?0 radius*=2");
    }
    assert_eq!(
        ["mod/MAP/m10/m10_0000.btl.dcx", "mod/MAP/m12/only.btl.dcx"]
            .map(|name| folder.lights(name)[0].radius),
        [4.0; 2]
    );
    assert!(
        folder.read("game/map/m10/m10_0000.btl.dcx") == packed(row())
            && !folder.path("mod/MAP/m11").exists()
    );
    assert!(
        folder
            .run("set game/map/m11/m11_0000.btl.dcx --mod-dir fresh radius=1")
            .1
            .contains("as DFLT")
    );
    assert_eq!(folder.json("show game")["lights"], 5);

    folder.run("set game/map/m10/m10_0000.btl.dcx --light 0 radius=1");
    assert!(
        folder.read("game/map/m10/m10_0000.btl.dcx") == packed(row()),
        "an unchanged file keeps its codec"
    );
}

#[test]
#[cfg(unix)]
fn a_save_that_fails_or_is_killed_loses_nothing() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp(); 2000]);
    folder.write("a.btl.bak", "the first");
    let before = folder.read("a.btl");
    // Past the size limit a write fails as on a full disk, or kills the process in the middle of it.
    for signal in ["trap '' XFSZ;", ""] {
        let script = format!("{signal} ulimit -c 0; ulimit -f 100; exec \"$0\" set a.btl radius=1");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_soulslight")])
            .current_dir(folder.path("."))
            .stderr(Stdio::null());
        assert_eq!(shell.status().unwrap().code(), (!signal.is_empty()).then_some(2));
        assert!(folder.read("a.btl") == before && folder.read("a.btl.bak") == b"the first");
    }
    std::fs::set_permissions(
        folder.path("a.btl"),
        std::os::unix::fs::PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    folder.refuses("set a.btl radius=1", &["a.btl", "read-only"]);
    assert!(folder.read("a.btl") == before);
}

#[test]
fn check_gives_each_problem_its_lights() {
    let (folder, spot) = (with_row(), Light { id: [0; 16], ..row()[1].clone() });
    assert_eq!(folder.findings(0, "check a.btl"), json!({}));
    let mut lights = vec![
        Light { vertical_angle: 0.0, ..spot.clone() },
        Light { horizontal_angle: 90.0, vertical_angle: 8.0, ..spot.clone() },
        Light { near_plane: 2.0, ..spot.clone() },
        Light { source_radius: 0.0, ..spot.clone() },
        Light { cast_shadows: Flag::ON, shadow_strength: 0.0, id: [1; 16], ..spot.clone() },
        Light { fog_scale: f32::NAN, id: [1; 16], ..spot.clone() },
        Light { horizontal_angle: 8.0, vertical_angle: 90.0, ..spot },
    ];
    lights.extend(vec![Light { position: [500.0; 3], ..lamp() }; 97]);
    folder.write_bank("a.btl", lights);
    let expected = json!({"spot-off": [0], "spot-clipped": [1], "near-plane-past-range": [2], "no-source-radius": [3], "no-shadow-strength": [4], "not-finite": [5], "repeated-id": [5], "crowded": [7]});
    assert_eq!(folder.findings(1, "check a.btl"), expected);
}

#[test]
fn check_finds_lights_that_cannot_be_meant() {
    let folder = Folder::new();
    let spot = |angle| Light { kind: LightKind::Spot, vertical_angle: angle, ..lamp() };
    let lights = vec![
        Light { diffuse_power: 0.0, specular_color: [0; 3], ..lamp() },
        Light { diffuse_color: [1; 3], ..lamp() },
        Light { kind: LightKind::Directional, ..lamp() },
        Light { specular_power: -3.0, ..lamp() },
        spot(180.0),
        Light { horizontal_angle: 360.0, ..spot(40.0) },
        Light { radius: 0.0, ..spot(60.0) },
        Light { radius: f32::MAX, baked: Flag::ON, ..lamp() },
        Light { diffuse_power: 0.0, ..spot(179.0) },
    ];
    folder.write_bank("a.btl", lights);
    let expected = json!({
        "no-power": [0], "nearly-black": [1], "directional": [2], "negative-power": [3],
        "spot-too-wide": [4, 5], "no-radius": [6], "huge-radius": [7],
    });
    assert_eq!(folder.findings(1, "check a.btl"), expected);
}

#[test]
fn a_mod_is_checked_against_the_game_and_a_bad_bank_stops_no_other() {
    let folder = Folder::new();
    folder.write_bank("game/map/a.btl", edited(|lights| lights[1].vertical_angle = 0.0));
    folder.write_bank(
        "mod/Map/A.btl",
        edited(|lights| (lights[1].vertical_angle, lights[2].radius) = (0.0, 9.0)),
    );
    assert_eq!(folder.findings(1, "check mod --game-dir game"), json!({"baked-changed": [2]}));
    folder.write("mod/Map/0.btl.dcx", "DCX\0");
    let text = folder.expect(2, "check mod").0;
    assert!(
        text.contains("0.btl.dcx: DCX header")
            && text.contains("cure: set `vertical_angle_degrees`"),
        "{text}"
    );
}

#[test]
fn an_insertion_is_one_line_whatever_its_id() {
    let folder = with_row();
    folder.run("diff a.btl a.btl");
    for id in [[0; 16], [3; 16]] {
        folder.write_bank(
            "b.btl",
            edited(|lights| {
                lights.insert(1, Light { id, position: [5.0; 3], ..lights[2].clone() })
            }),
        );
        assert_eq!(
            folder.expect(1, "diff a.btl b.btl").0,
            "+ light 1 \"Torch 2\": point at 5, 5, 5\n"
        );
    }
    folder.write_bank(
        "b.btl",
        edited(|lights| {
            (lights[3].name, lights[3].position[1], _) = ("x".into(), 1.0, lights.insert(4, lamp()))
        }),
    );
    assert!(folder.expect(1, "diff b.btl a.btl").0.starts_with("- light 4 \"灯り\": point at 0, 0, 8\n~ light 3 \"Torch 3\": name x -> Torch 3; position 30.0, 1.0"));
}

#[test]
fn merge_takes_both_sides_and_keeps_both_of_a_conflict() {
    let folder = with_row();
    let [ours, theirs, both] = ["ours", "theirs", "both"].map(|name| Light {
        name: name.into(),
        position: [name.len() as f32, name.as_bytes()[0].into(), 0.0],
        ..lamp()
    });
    folder.write_bank(
        "ours.btl",
        [vec![ours.clone()], edited(|lights| lights[0].radius = 7.0), vec![both.clone()]].concat(),
    );
    folder.write_bank(
        "theirs.btl",
        [&edited(|lights| lights[0].diffuse_power = 2.0)[..3], &[both.clone(), theirs.clone()]]
            .concat(),
    );
    folder.run("merge a.btl ours.btl theirs.btl -o out.toml");
    let merged = edited(|lights| (lights[0].radius, lights[0].diffuse_power) = (7.0, 2.0));
    assert_eq!(folder.lights("out.toml"), [&[ours], &merged[..3], &[both, theirs]].concat());

    // As git calls it: files with no telling name, and the result over our side.
    folder
        .write_bank("ours.btl", edited(|lights| (lights[0].radius, lights[3].radius) = (7.0, 9.0)));
    folder.write_bank("B", edited(|lights| lights[0].radius = 8.0)[..3].into());
    folder.write("A", folder.run("show ours.btl --toml").0);
    let text = folder.expect(1, "merge a.btl A B -o A").0;
    assert!(
        text.contains("radius = 7.0") && text.contains("radius = 8.0") && text.contains("removed"),
        "{text}"
    );
    let kept: Vec<_> = folder.lights("A").into_iter().map(|it| (it.name, it.radius)).collect();
    assert_eq!(
        [&kept[0], &kept[3], &kept[4]],
        [&("Torch 0".into(), 7.0), &("Torch 3".into(), 9.0), &("Torch 0 [theirs]".into(), 8.0)]
    );
    assert!(folder.read("A").starts_with(b"#") && !folder.path("A.bak").exists());
    folder.write("O", "");
    folder.refuses("merge O A B -o A", &["both sides added"]);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn the_two_stormveil_banks_differ_by_one_light_and_shipped_banks_are_quiet() {
    let folder = Folder::new();
    folder.write("game.dcx", read(STORMVEIL));
    folder.write("mod.dcx", read(&STORMVEIL.replace("ring/", "ring-mod/")));
    assert_eq!(folder.expect(1, "diff game.dcx mod.dcx").0.lines().count(), 1);
    for (name, _) in sources(".btl.dcx") {
        assert!(
            soulslight::edit::lint(&BankFile::open(corpus(&name)).unwrap().bank, None).len() <= 2,
            "{name}"
        );
    }
}

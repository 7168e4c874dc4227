//! Merging lights that their ids and names do not tell apart.

use serde_json::json;
use soulslight::formats::btl::{Light, LightKind};

use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];

fn torch(x: f32, y: f32) -> Light {
    Light { name: "Torch".into(), position: [x, y, 0.0], ..Light::default() }
}

fn red(light: Light) -> Light {
    Light { diffuse_color: RED, ..light }
}

/// Their side makes the second of three torches red.
fn against_a_red_torch(ours: Vec<Light>) -> Folder {
    let folder = Folder::new();
    folder.write_bank("base.btl", vec![torch(0.0, 0.0), torch(50.0, 0.0), torch(100.0, 0.0)]);
    folder
        .write_bank("theirs.btl", vec![torch(0.0, 0.0), red(torch(50.0, 0.0)), torch(100.0, 0.0)]);
    folder.write_bank("ours.btl", ours);
    folder
}

const MERGE: &str = "merge base.btl ours.btl theirs.btl -o out.btl";

#[test]
fn their_change_lands_on_the_light_that_they_changed() {
    for (ours, changed) in [
        (vec![torch(50.0, 1.0), torch(100.0, 1.0)], 0),
        (vec![torch(100.0, 1.0), torch(0.0, 1.0), torch(50.0, 1.0)], 2),
        (vec![torch(45.0, 0.0), torch(95.0, 0.0), torch(145.0, 0.0)], 1),
        (vec![torch(0.0, 0.0), torch(500.0, 0.0), torch(100.0, 0.0)], 1),
    ] {
        let (folder, mut expected) = (against_a_red_torch(ours.clone()), ours);
        expected[changed].diffuse_color = RED;
        let report = folder.json(MERGE);
        assert_eq!(folder.lights("out.btl"), expected);
        assert_eq!(
            report["taken_from_theirs"],
            json!([{"change": "changed", "light": changed, "fields": ["diffuse_color"], "name": "Torch"}])
        );
        assert_ne!(report["taken_from_ours"], json!([]));
    }
}

#[test]
fn a_tie_or_an_unlike_light_is_a_conflict_that_check_names() {
    let spot = Light { kind: LightKind::Spot, vertical_angle: 40.0, ..torch(70.0, 0.0) };
    for (ours, doubted) in [
        (vec![torch(25.0, 0.0), torch(100.0, 0.0)], true),
        (vec![torch(0.0, 0.0), torch(75.0, 0.0)], true),
        (vec![torch(0.0, 0.0), spot, torch(100.0, 0.0)], false),
        (vec![torch(0.0, 0.0), torch(100.0, 0.0), torch(500.0, 0.0)], false),
    ] {
        let folder = against_a_red_torch(ours.clone());
        assert_eq!(folder.expect(1, MERGE).0.contains("not clear which light"), doubted);
        let lights = folder.lights("out.btl");
        assert_eq!(lights[..ours.len()], ours);
        assert_eq!(
            (lights[ours.len()].position, lights[ours.len()].diffuse_color),
            ([50.0, 0.0, 0.0], RED)
        );
    }
    let folder = against_a_red_torch(vec![torch(0.0, 0.0), torch(75.0, 0.0)]);
    folder.expect(1, MERGE);
    assert_eq!(folder.findings(1, "check out.btl"), json!({"unresolved-conflict": [2]}));
}

#[test]
fn a_spreadsheets_unsigned_zero_is_no_change() {
    let folder = Folder::new();
    let sheet = |x: &str, y: &str| {
        format!("name,rotation_degrees.x,rotation_degrees.y,baked,version\nA,{x},{y},1,18\n")
    };
    folder.write("base.csv", sheet("-0.0", "0"));
    folder.write("ours.csv", sheet("0", "0"));
    folder.write("theirs.csv", sheet("-0.0", "90"));
    folder.run("diff base.csv ours.csv");
    folder.run("merge base.csv ours.csv theirs.csv -o out.csv");
    folder.run("diff theirs.csv out.csv");
    folder.run("convert base.csv game/map/a.btl.dcx");
    folder.run("convert ours.csv mod/map/a.btl.dcx");
    folder.run("check mod --game-dir game");
}

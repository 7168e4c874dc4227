//! Merging lights that their ids and names do not tell apart.

use fastrand::Rng;
use serde_json::json;
use soulslight::{
    edit::merge,
    formats::btl::{Bank, Light, LightKind, Version},
};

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

/// One light's fate on one side.
fn edited(light: &Light, rng: &mut Rng) -> Option<Light> {
    let mut light = light.clone();
    match rng.u8(..5) {
        0 => return None,
        1 => light.diffuse_color = [rng.u8(..255), 0, 0],
        2 => light.position[1] += 0.5 + rng.f32(),
        3 => light.position[0] += 200.0 * rng.f32() + 0.5,
        _ => (light.radius, light.name) = (rng.f32(), "Renamed".into()),
    }
    Some(light)
}

#[test]
fn merging_edits_of_different_lights_gives_both_edits() {
    let mut rng = Rng::with_seed(10);
    let bank = |lights| Bank::new(Version::ELDEN_RING, lights);
    let sorted = |lights: &[Light]| {
        let mut all = Vec::from_iter(lights.iter().map(|it| (it.fixed_bytes(), it.name.clone())));
        all.sort();
        all
    };
    for case in 0..2000 {
        let (spacing, id) = (rng.choice([0.1, 3.0, 50.0]).unwrap(), [rng.u8(..2); 16]);
        let base = Vec::from_iter(
            (0..rng.u8(1..12)).map(|n| Light { id, ..torch(spacing * f32::from(n), 0.0) }),
        );
        let (mut sides, mut expected) = ([Vec::new(), Vec::new()], Vec::new());
        for light in &base {
            let editor = rng.usize(..3);
            let new = if editor < 2 { edited(light, &mut rng) } else { Some(light.clone()) };
            for (side, lights) in sides.iter_mut().enumerate() {
                lights.extend(if side == editor { new.clone() } else { Some(light.clone()) });
            }
            expected.extend(new);
        }
        for lights in sides.iter_mut().filter(|_| case % 2 == 0) {
            expected.push(Light { id, ..torch(100.0 * rng.f32(), 5.0) });
            lights.insert(rng.usize(..=lights.len()), expected.last().unwrap().clone());
        }
        let [ours, theirs] = sides.map(bank);
        let merged = merge(&bank(base), &ours, &theirs).unwrap();
        assert!(merged.conflicts.is_empty(), "case {case}");
        assert!(sorted(&merged.bank.lights) == sorted(&expected), "case {case}");
    }
}

#[test]
fn edits_of_the_same_lights_meet_where_one_side_only_nudged_and_removed() {
    let mut rng = Rng::with_seed(11);
    let bank = |lights| Bank::new(Version::ELDEN_RING, lights);
    for case in 0..500 {
        let base =
            Vec::from_iter((0..12_u8).map(|n| torch(30.0 * f32::from(n) + 5.0 * rng.f32(), 0.0)));
        let (mut ours, mut theirs, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for (n, light) in (0..).zip(&base) {
            let is_removed = rng.u8(..4) == 0;
            let color = if is_removed { light.diffuse_color } else { [n, 0, 0] };
            let moved = torch(light.position[0] + rng.f32(), 2.0 * rng.f32());
            theirs.push(Light { diffuse_color: color, ..light.clone() });
            expected.extend((!is_removed).then(|| Light { diffuse_color: color, ..moved.clone() }));
            ours.extend((!is_removed).then_some(moved));
        }
        let merged = merge(&bank(base), &bank(ours), &bank(theirs)).unwrap();
        assert!(merged.conflicts.is_empty() && merged.bank.lights == expected, "case {case}");
    }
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

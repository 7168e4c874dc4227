use serde_json::{Value, json};
use soulslight::formats::btl::{Flag, Light, LightKind};

use crate::support::*;

const VERIFY: &str = "verify frame --bank a.btl";

/// Point records 0 to 3 are lights 0, 1, 2 and 4; the spot is light 3.
fn dumped() -> Folder {
    let aside = |x| Light { position: [x, 1.0, 9.0], radius: 2.0, ..lamp() };
    let lights = vec![
        Light { cast_shadows: Flag::ON, ..lamp() },
        Light { diffuse_power: 0.0, ..lamp() },
        Light { flicker_interval_max: 1.0, flicker_brightness: 0.6, ..aside(-5.0) },
        Light { kind: LightKind::Spot, vertical_angle: 40.0, horizontal_angle: 20.0, ..aside(3.0) },
        Light { radius: 1.5, ..aside(6.0) },
        Light { baked: Flag::ON, ..aside(0.0) },
    ];
    let folder = Folder::new();
    folder.write_wall();
    folder.write_bank("a.btl", lights);
    folder.run("render a.btl --scene wall.gltf --eye 1,0,0 --target 0,0,9 --fov 90 --size 256x256 --origin -8,0,8 --dump frame");
    folder
}

fn edit_words(folder: &Folder, name: &str, edit: impl FnOnce(&mut Vec<u32>)) {
    let name = format!("frame/{name}.bin");
    let mut words =
        folder.read(&name).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    edit(&mut words);
    folder.write(&name, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>());
}

fn scale(word: &mut u32, factor: f32) {
    *word = (f32::from_bits(*word) * factor).to_bits();
}

/// Lets `edit` change each tile's points and spots, and lays the runs out again in random order.
fn relist(folder: &Folder, edit: impl Fn(usize, &mut [Vec<u32>; 2])) {
    edit_words(folder, "indices", |entries| {
        edit_words(folder, "lookup", |lookup| {
            let mut order: Vec<usize> = (0..lookup.len() / 3).collect();
            fastrand::Rng::with_seed(1).shuffle(&mut order);
            let old = std::mem::take(entries);
            for tile in order {
                let [first, points, spots] =
                    [lookup[3 * tile], lookup[3 * tile + 1] & 0xFFFF, lookup[3 * tile + 1] >> 16]
                        .map(|word| word as usize);
                let mut run =
                    [old[first..][..points].to_vec(), old[first + points..][..spots].to_vec()];
                edit(tile, &mut run);
                let count = |mask: u32| {
                    run.iter().rev().fold(0, |word, part| {
                        word << 16 | part.iter().filter(|&entry| entry & mask != 0).count() as u32
                    })
                };
                lookup[3 * tile..][..3].copy_from_slice(&[
                    entries.len() as u32,
                    count(!0),
                    count(1 << 31),
                ]);
                entries.extend(run.concat());
            }
        });
    });
    let mut frame: Value = serde_json::from_slice(&folder.read("frame/frame.json")).unwrap();
    frame["constants"]["counter"] = json!(null);
    folder.write("frame/frame.json", frame.to_string());
}

fn verdict(folder: &Folder, status: i32) -> Value {
    serde_json::from_str(&folder.expect(status, &format!("{VERIFY} --json")).0).unwrap()
}

#[test]
fn shuffled_runs_and_noise_in_unused_bytes_pass() {
    let folder = dumped();
    relist(&folder, |_, _| ());
    let mut rng = fastrand::Rng::with_seed(2);
    for (name, size, stale) in
        [("points", 52, 17..52), ("spots", 48, 40..48), ("lookup", 3, 0..0), ("indices", 1, 0..0)]
    {
        edit_words(&folder, name, |words| {
            let unshadowed = words.chunks_mut(size).skip(usize::from(name == "points"));
            unshadowed.for_each(|record| record[stale.clone()].fill_with(|| rng.u32(..)));
            words.resize_with(words.len().max(1024 * size) + 16, || rng.u32(..));
        });
    }
    let verdict = verdict(&folder, 0);
    assert_eq!([&verdict["matched"], &verdict["tiles"]], [5, 64]);
    for list in [
        "faults",
        "stand_in_differences",
        "records_of_no_light",
        "lights_with_no_record",
        "unchecked",
    ] {
        assert_eq!(verdict[list], json!([]), "{list}");
    }
}

#[test]
fn one_changed_value_names_its_light_and_field() {
    let cases = [
        ("points", 5, 0, "diffuse"),
        ("points", 24, 0, "shadow_center"),
        ("points", 34, 0, "regions"),
        ("points", 52 + 8, 1, "specular"),
        ("points", 104 + 4, 2, "diffuse"),
        ("points", 156 + 3, 4, "inverse_radius_squared"),
        ("spots", 21, 3, "view_to_light"),
    ];
    for (buffer, word, light, field) in cases {
        let folder = dumped();
        edit_words(&folder, buffer, |words| scale(&mut words[word], 0.99));
        let faults = verdict(&folder, 1)["faults"].clone();
        assert_eq!(
            (faults.as_array().unwrap().len(), &faults[0]["light"], &faults[0]["field"]),
            (1, &json!(light), &json!(field))
        );
        assert!(folder.expect(1, VERIFY).0.contains(&format!("fault: light {light}: {field} is")));
    }
}

#[test]
fn a_moved_record_is_a_stranger_and_its_light_is_missing() {
    let folder = dumped();
    edit_words(&folder, "points", |words| scale(&mut words[156], 1.004));
    let verdict = verdict(&folder, 1);
    assert_eq!(
        [&verdict["lights_with_no_record"], &verdict["records_of_no_light"][0]["record"]],
        [&json!([4]), &json!(3)]
    );
}

#[test]
fn stand_in_rules_are_told_apart_from_faults() {
    let folder = dumped();
    edit_words(&folder, "points", |words| {
        words[104 + 4..][..3].iter_mut().for_each(|word| scale(word, 0.8))
    });
    relist(&folder, |_, [points, _]| points.iter_mut().for_each(|entry| *entry ^= 1 << 30));
    let text = folder.run(VERIFY).0;
    assert!(
        text.contains("stand-in: light 2: diffuse")
            && text.contains("slice bits differ")
            && text.contains("0 faults")
    );
}

#[test]
fn lists_that_differ_or_contradict_themselves_are_faults() {
    type Edit = fn(&mut [Vec<u32>; 2]);
    // Tile 4,4 is at the middle of the screen, and lists points 0 and 1.
    let cases: [(Edit, &str); 6] = [
        (|run| run[0].clear(), "lacks a light"),
        (|run| run[0].push(0x8001_0002), "does not reach it"),
        (|run| run[0].push(0x8001_0009), "past the count"),
        (|run| run[0].extend_from_within(..1), "listed twice"),
        (|run| run[0][0] |= 1 << 31, "should be clear"),
        (|run| run[0][1] ^= 1 << 31, "should be set"),
    ];
    for (edit, cause) in cases {
        let folder = dumped();
        relist(&folder, |tile, run| {
            if tile == 36 {
                edit(run)
            }
        });
        let text = folder.expect(1, VERIFY).0;
        assert!(
            text.lines().any(|line| line.starts_with("fault: tile 4,4:") && line.contains(cause)),
            "{text}"
        );
    }
    for (word, cause) in
        [(0, "does not begin"), (1, "the counter is"), (2, "count of entries with bit 31")]
    {
        let folder = dumped();
        edit_words(&folder, "lookup", |words| words[3 * 36 + word] += 1);
        assert!(folder.expect(1, VERIFY).0.contains(cause), "{cause}");
    }
}

#[test]
fn a_buffer_that_is_cut_short_is_called_that() {
    for name in ["points", "spots", "lookup", "indices"] {
        let folder = dumped();
        edit_words(&folder, name, |words| words.truncate(words.len() - 1));
        folder.refuses(VERIFY, &[name, "cut short"]);
    }
}

#[test]
fn frame_json_can_be_typed_by_hand() {
    let folder = dumped();
    // The same camera twice: as the command line has it, and as the game's matrix in its frame.
    let cameras = [
        r#""Eye": [1, 0, 0], "Target": [0, 0, 9]"#,
        r#""View Matrix": [[0.993884, 0, 0.110432, -8.0615], [0, 1, 0, 0], [-0.110432, 0, 0.993884, 8.944954]]"#,
    ];
    let typed = |camera: &str| {
        format!(
            "\u{FEFF}{{\"game\": \"Elden Ring\",\r\n\"camera\": {{{camera}, \"FOV\": 90, \"size\": [256.0, 256]}}, \"constants\": {{\"origin\": [-8, 0, 8]}}}}"
        )
    };
    for camera in cameras {
        folder.write("frame/frame.json", typed(camera));
        assert_eq!(verdict(&folder, 0)["matched"], 5);
    }
    for (from, to, cause) in [
        ("origin", "orgin", "the nearest name is `origin`"),
        ("90", "1.57", "in degrees"),
        ("{\"game", "{\"version\": 2, \"game", "version 2"),
        ("]}}", "]},}", "line 2"),
    ] {
        folder.write("frame/frame.json", typed(cameras[0]).replace(from, to));
        folder.refuses(VERIFY, &["frame.json", cause]);
    }
}

#[test]
fn show_decodes_a_raw_buffer() {
    let folder = dumped();
    edit_words(&folder, "points", |words| words.resize(52 * 1024, 0));
    let points = folder.json("show frame/points.bin");
    assert_eq!((points.as_array().unwrap().len(), &points[3]["radius"]), (4, &json!(1.5)));
    folder.write("saved.raw", folder.read("frame/spots.bin"));
    assert!(folder.run("show saved.raw --as spots").0.contains("0x90  cull_sphere"));
    folder.refuses("show frame/spots.bin --count 2", &["spots.bin", "cut short"]);
}

#[test]
fn a_fade_that_another_quality_setting_would_give_is_no_fault() {
    // At a depth of 8 m, this light is whole with the factor 1 and gone with 0.5.
    let light = Light { radius: 1.0, view_distance: 7.0, ..lamp() };
    for (view_distance, status) in [(7.0, 0), (13.0, 1)] {
        let folder = Folder::new();
        folder.write_wall();
        folder.write_bank("a.btl", vec![Light { view_distance, ..light.clone() }]);
        folder.run(&format!("render a.btl {AT_WALL} --dump frame"));
        edit_words(&folder, "points", |words| words[4..7].iter_mut().for_each(|it| scale(it, 0.5)));
        let text = folder.expect(status, VERIFY).0;
        assert_eq!(text.contains("quality setting"), status == 0, "{text}");
    }
}

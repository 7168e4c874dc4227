use serde_json::{Value, json};
use soulslight::formats::btl::{Flag, Light, LightKind};

use crate::support::*;

fn wall_with(lights: Vec<Light>) -> Folder {
    let folder = Folder::new();
    folder.write_wall();
    folder.write_bank("a.btl", lights);
    folder
}

#[test]
fn with_no_input_it_draws_the_demo_which_the_word_names_too() {
    let folder = Folder::new();
    folder.run("render --size 160x90");
    folder.run("convert demo copy.btl.dcx");
    folder.run("render copy.btl.dcx --scene demo --size 160x90 --threads 3");
    assert_eq!(folder.read("demo.png"), folder.read("copy.png"));
    assert!(folder.picture("demo.png").pixels().filter(|pixel| pixel[0] > 0.5).count() > 100);
}

#[test]
fn a_dump_holds_the_games_buffers_and_no_baked_light() {
    let baked = Light { baked: Flag::ON, ..lamp() };
    let away =
        Light { kind: LightKind::Spot, vertical_angle: 20.0, position: [0.0, 0.0, 11.0], ..lamp() };
    let folder = wall_with(vec![baked, away, lamp()]);
    folder.run(&format!(
        "render a.btl {AT_WALL} --dump frame -o diffuse.exr --view diffuse --samples 1"
    ));

    let frame: Value = serde_json::from_slice(&folder.read("frame/frame.json")).unwrap();
    assert_eq!(
        [&frame["version"], &frame["points"][0]["light"], &frame["spots"][0]["light"]],
        [1, 2, 1]
    );
    let [points, spots, lookup, indices] = ["points", "spots", "lookup", "indices"]
        .map(|name| folder.read(&format!("frame/{name}.bin")));
    assert_eq!([points.len(), spots.len(), lookup.len()], [208, 192, 16 * 12]);
    assert_eq!(points[..16], *[0.0_f32, 0.0, 8.0, 1.0 / 64.0].map(f32::to_le_bytes).as_flattened());
    let counted: usize = lookup.chunks(12).map(|tile| usize::from(tile[4] + tile[6])).sum();
    assert_eq!(
        [json!(counted), json!(indices.len() / 4)],
        [frame["constants"]["counter"].clone(), json!(counted)]
    );

    let middle = |name| json!(folder.picture(name)[(50, 50)][1]);
    assert_near(&middle("frame/diffuse.exr"), 0.551471);
    assert_near(&middle("diffuse.exr"), 2.0 * 0.551471);
    assert_near(&middle("frame/depth.exr"), 0.05 * (10_000.0 - 10.0) / (10.0 * (10_000.0 - 0.05)));
    // At gloss 0, alpha is 1: F0 × W × 2.5 / (1 + k²) / π.
    assert_near(&middle("frame/specular.exr"), 0.04 * 0.9375 * 1.25 / std::f64::consts::PI);
}

#[test]
fn explain_gives_each_term_and_the_pictures_own_value() {
    let folder = wall_with(vec![Light { diffuse_power: 0.1, ..lamp() }]);
    let pixel = folder.json(&format!("explain a.btl {AT_WALL} --pixel 50,50"));
    assert_eq!(pixel["tile"], json!([1, 1]));
    for (term, expected) in
        [("distance", 2.0), ("window", 0.9375), ("attenuation", 0.588235), ("wrap", 0.340278)]
    {
        assert_near(&pixel["lights"][0]["terms"][term], expected);
    }
    assert_near(&pixel["diffuse"][0], 0.0551471);
    folder.run(&format!("render a.btl {AT_WALL} --samples 1"));
    assert_near(
        &json!(folder.picture("a.png")[(50, 50)][0]),
        pixel["display"][0].as_f64().unwrap() / 255.0,
    );
}

#[test]
fn explain_says_why_a_light_has_no_record() {
    let behind = Light { position: [0.0, 0.0, -9.0], ..lamp() };
    let far = Light { position: [0.0, 0.0, 90.0], view_distance: 20.0, ..lamp() };
    let folder = wall_with(vec![
        lamp(),
        Light { baked: Flag::ON, ..lamp() },
        behind,
        Light { kind: LightKind::Spot, ..lamp() },
        far,
    ]);
    let verdicts =
        ["listed: point record 0", "0xC0", "does not reach the view", "both angles 0", "faded out"];
    for (light, verdict) in verdicts.iter().enumerate() {
        let line = format!("explain a.btl {AT_WALL} --game sekiro --light {light}");
        assert!(folder.run(&line).0.contains(verdict), "{verdict}");
        assert_eq!(folder.json(&line)["listed"], light == 0);
    }
}

#[test]
fn the_user_is_told_of_full_buffers_and_broken_lights() {
    let mut lights = vec![lamp(); 1030];
    (lights[3].source_radius, lights[5].radius, lights[7].diffuse_power) = (0.0, 0.0, f32::NAN);
    let folder = wall_with(lights.clone());
    // A light of no radius is the first to be left out of a full buffer.
    folder.write_bank("few.btl", lights[..6].into());
    let notes = ["few", "a"]
        .map(|bank| folder.run(&format!("render {bank}.btl {AT_WALL} -o a.exr")).1)
        .concat();
    for note in [
        "6 lights in view are left out",
        "pool of 1536",
        "light 3: the source radius",
        "light 5: the radius",
        "light 7: a value",
    ] {
        assert!(notes.contains(note), "{notes}");
    }
    assert!(folder.picture("a.exr").iter().all(|value| value.is_finite()));
    assert!(
        folder.run(&format!("explain a.btl {AT_WALL} --light 1029")).0.contains("buffer is full")
    );
}

#[test]
fn the_debug_views_hold_what_they_name() {
    let folder = wall_with(vec![lamp(), lamp()]);
    for (view, expected) in
        [("normal", [0.0, 0.0, -1.0]), ("tiles", [2.0; 3]), ("slices", [6.0; 3])]
    {
        folder.run(&format!("render a.btl {AT_WALL} --view {view} -o a.exr"));
        assert_eq!(folder.picture("a.exr")[(50, 50)].0, expected);
    }
    let mut pictures =
        ["lit", "diffuse", "specular", "normal", "depth", "tiles", "slices", "atlas"].map(|view| {
            folder.run(&format!("render --size 70x40 --view {view}"));
            folder.read("demo.png")
        });
    pictures.sort();
    assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_still_is_anti_aliased() {
    // The wall's edge crosses the middle of column 75.
    let folder = wall_with(Vec::new());
    let at_edge = |samples| {
        let camera = "--scene wall.gltf --eye 15,0,0 --target 15,0,1 --fov 90 --size 101x100";
        folder.run(&format!("render a.btl {camera} --ambient 1 --samples {samples} -o a.exr"));
        [74, 75, 76].map(|x| folder.picture("a.exr")[(x, 50)][0])
    };
    let [inside, edge, outside] = at_edge(4);
    assert!(inside > outside && (edge - (inside + outside) / 2.0).abs() < 1e-6);
    assert!([inside, outside].contains(&at_edge(1)[1]));
}

#[test]
fn a_scene_alone_gets_a_rig_of_lights() {
    let folder = wall_with(Vec::new());
    assert_eq!(folder.json("render --scene wall.gltf --size 32x32")["points"], 3);
    assert!(folder.picture("wall.png")[(16, 16)][0] > 0.4);
}

#[test]
fn repeat_gives_each_stage_and_writes_nothing() {
    let folder = Folder::new();
    let report = folder.json("render --size 64x64 --repeat 3");
    for stage in ["geometry", "raster", "pack", "organize", "shadows", "shade", "frame"] {
        assert!(report["timings_ms"][stage].is_f64(), "{stage}");
    }
    assert!(!folder.path("demo.png").exists());
}

#[test]
fn a_shadow_shows_in_explain_and_in_the_dumped_atlas() {
    // The light is behind the wall, and wraps far enough round to light its front.
    let behind = Light {
        position: [0.0, 0.0, 11.0],
        cast_shadows: Flag::ON,
        shadow_strength: 0.75,
        ..lamp()
    };
    let folder = wall_with(vec![behind]);
    folder.run(&format!("render a.btl {AT_WALL} --dump frame"));
    // Face 5 looks along -Z at the wall, 1 m away: (8 - 1) × 0.008 / (8 - 0.008), less the bias.
    let atlas = image::open(folder.path("frame/atlas.png")).unwrap().into_luma16();
    assert_eq!(
        (atlas.dimensions(), atlas[(384 + 32, 32)][0], atlas[(256 + 32, 32)][0]),
        ((4096, 4096), 457, 0)
    );

    let mut document: Value = serde_json::from_slice(&folder.read("wall.gltf")).unwrap();
    document["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 0, -0.5]}]);
    folder.write("wall.gltf", document.to_string());
    let light = |flags| {
        folder.json(&format!("explain a.btl {AT_WALL} --pixel 50,50 {flags}"))["lights"][0].clone()
    };
    let (shadowed, bare) = (light(""), light("--shadows off"));
    assert_eq!(
        [&shadowed["pass"], &shadowed["terms"]["shadow"]],
        [&json!("per-light"), &json!(0.25)]
    );
    assert_near(&shadowed["diffuse"][0], bare["diffuse"][0].as_f64().unwrap() * 0.25);
    assert_eq!(light("--passes tiled-shadows")["pass"], "tiled");
}

#[test]
fn the_user_is_told_of_lights_with_no_room_in_the_atlas() {
    let folder = wall_with(vec![Light { cast_shadows: Flag::ON, ..lamp() }; 49]);
    assert!(
        folder
            .run(&format!("render a.btl {AT_WALL} --shadow-size 64"))
            .1
            .contains("light 48: drawn with no shadow")
    );
}

#[test]
fn a_still_has_a_flickers_mean_unless_a_time_is_given() {
    let folder =
        wall_with(vec![Light { flicker_interval_max: 1.0, flicker_brightness: 0.6, ..lamp() }]);
    let red = |flags| {
        folder.json(&format!("explain a.btl {AT_WALL} --light 0 {flags}"))["record"]["diffuse"][0]
            .as_f64()
            .unwrap()
    };
    assert!((red("") - 0.8).abs() < 1e-6 && (0.6..1.0).contains(&red("--time 2")));
    assert!(red("--time 2") == red("--time 2") && red("--time 2") != red("--time 3"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_auto_is_silent_and_gpu_says_what_to_install() {
    let run = |backend: &str| {
        let folder = Folder::new();
        let mut command = folder.command(&format!("render --size 8x8 --json --backend {backend}"));
        let output = command
            .env("VK_DRIVER_FILES", "none")
            .env("VK_ICD_FILENAMES", "none")
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run("auto"), (Some(0), "wrote demo.png\n".into()));
    assert!(
        matches!(run("gpu"), (Some(2), told) if told.contains("install") && told.lines().count() == 1)
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_dumps_a_frame_that_verifies_with_no_driver_noise() {
    let folder = wall_with(vec![lamp(), Light { cast_shadows: Flag::ON, ..lamp() }]);
    let line = format!("render a.btl {AT_WALL} --backend gpu --dump frame --repeat 2");
    assert_eq!(folder.run(&line).1, "wrote the frame into frame\n");
    assert!((folder.picture("frame/diffuse.exr")[(50, 50)][0] - 2.0 * 0.551471).abs() < 2e-3);
    folder.run("verify frame --bank a.btl");
    let report = folder.json(&line);
    assert!(report["backend"] == "gpu" && report["timings_ms"]["frame"].is_f64());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_flattened_node_and_integers_with_a_point_draw_on_both_back_ends() {
    let folder = Folder::new();
    folder.write_wall();
    folder.write_bank("a.btl", vec![lamp()]);
    let flat = String::from_utf8(folder.read("wall.gltf"))
        .unwrap()
        .replace(r#""count":6"#, r#""count":6.0"#);
    folder.write(
        "wall.gltf",
        flat.replace(r#""mesh":0"#, r#""mesh":0,"scale":[1,1,0],"translation":[0,0,-10]"#),
    );
    for backend in ["cpu", "gpu"] {
        folder.run(&format!(
            "render a.btl {AT_WALL} --view diffuse --samples 1 --backend {backend} -o a.exr"
        ));
        assert!(
            (folder.picture("a.exr").get_pixel(50, 50)[0] - 0.551471).abs() < 0.01,
            "{backend}"
        );
    }
}

#[test]
fn explain_also_answers_for_the_camera_that_does_not_frame_the_light() {
    let folder = Folder::new();
    let light = "position = [0, 2, 14]\nradius = 4\nview_distance = 8";
    folder.write("a.toml", format!("version = 16\n[[light]]\n{light}\n"));
    let flags = "a.toml --scene demo --size 64x36";
    let (drawn, told) = (
        folder.json(&format!("render {flags}")),
        folder.json(&format!("explain {flags} --light 0")),
    );
    assert!(drawn["points"] == 0 && told["listed"] == true && told["unframed"]["listed"] == false);
    assert_eq!(told["unframed"]["eye"], drawn["camera"]["eye"]);
    assert!(
        folder.run(&format!("explain {flags} --light 0")).0.contains("not listed: it has faded")
    );
    let fixed = format!("explain {flags} --light 0 --eye 0,0,0 --target 0,0,1");
    assert!(folder.json(&fixed)["unframed"].is_null());
}

#[test]
fn a_still_is_drawn_on_the_cpu_unless_a_gpu_is_asked_for() {
    assert_eq!(Folder::new().json("render --scene stage --size 8x8")["backend"], "cpu");
}

#[test]
fn explain_says_that_a_light_is_too_far_for_a_shadow() {
    // 15 diameters of 0.2 m end at a depth of 3.1 m.
    let small =
        |z| Light { position: [0.0, 0.0, z], radius: 0.1, cast_shadows: Flag::ON, ..lamp() };
    let folder = wall_with(vec![small(3.0), small(3.2)]);
    let told =
        [0, 1].map(|light| folder.run(&format!("explain a.btl {AT_WALL} --light {light}")).0);
    assert_eq!(told.map(|text| text.contains("too far away")), [false, true]);
}

//! Banks as glTF lights, edited as Blender would.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use serde_json::{Value, json};
use soulslight_edit::{ErrorKind, gltf::lights};
use soulslight_formats::btl::{Bank, Flag, Light, LightKind, Version};

fn lamp() -> Light {
    Light { position: [0.0, 0.0, 8.0], radius: 8.0, source_radius: 2.0, ..Light::default() }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-5, "{found} is not {expected}");
}

/// A baked point with a long name, and a spot that shines along +X.
fn pair() -> Vec<Light> {
    let spot = Light {
        id: [2; 16],
        name: "Gate".into(),
        kind: LightKind::Spot,
        rotation: [0.0, FRAC_PI_2, 0.0],
        horizontal_angle: 30.0,
        vertical_angle: 60.0,
        diffuse_color: [255, 51, 0],
        diffuse_power: 2.0,
        ..lamp()
    };
    vec![
        Light { id: [1; 16], name: "篝火".repeat(20), baked: Flag::ON, fog_scale: 3.0, ..lamp() },
        spot,
    ]
}

/// The pair as a `.gltf`, after `edit`. Node 2 is the bank's own.
fn exported(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let bytes = lights::write(&Bank::new(Version::ELDEN_RING, pair()), false);
    let mut document = serde_json::from_slice(&bytes).unwrap();
    edit(&mut document);
    document.to_string().into_bytes()
}

fn after(edit: impl FnOnce(&mut Value)) -> Vec<Light> {
    lights::read(&exported(edit)).unwrap().lights
}

#[track_caller]
fn assert_refused(bytes: &[u8], part: &str, words: &str) {
    let error = lights::read(bytes).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Malformed);
    assert!(error.location.part.as_ref().unwrap().starts_with(part), "{error}");
    assert!(error.message.contains(words), "{error}");
}

fn definition(document: &mut Value, index: usize) -> &mut Value {
    &mut document["extensions"]["KHR_lights_punctual"]["lights"][index]
}

fn add_node(document: &mut Value, node: Value) {
    let index = document["nodes"].as_array().unwrap().len();
    document["nodes"].as_array_mut().unwrap().push(node);
    document["scenes"][0]["nodes"].as_array_mut().unwrap().insert(0, index.into());
}

#[test]
fn a_spot_is_written_in_gltfs_frame_and_units() {
    exported(|document| {
        let node = document["nodes"][1].clone();
        assert_eq!(
            [&node["name"], &node["translation"]],
            [&json!("#001 Gate"), &json!([0.0, 0.0, -8.0])]
        );
        // A quarter turn clockwise from above takes -Z to +X.
        let turn = |at: usize| node["rotation"][at].as_f64().unwrap();
        assert_near(&(turn(1) * turn(3)).into(), -0.5);
        let light = definition(document, 1);
        assert_near(&light["spot"]["outerConeAngle"], std::f64::consts::FRAC_PI_6);
        assert_near(&light["color"][1], 0.04);
        assert_eq!([&light["intensity"], &light["range"]], [10_000.0, 8.0]);
    });
}

#[test]
fn rounding_reordering_and_a_dropped_range_change_nothing() {
    let lights = after(|document| {
        document["scenes"][0]["nodes"] = json!([1, 0]);
        document["nodes"][1]["translation"] = json!([1e-6, 0, -8.000001]);
        definition(document, 1)["intensity"] = json!(10_000.001);
        definition(document, 1)["range"].take();
    });
    assert_eq!(lights, pair());
}

#[test]
fn each_edit_reaches_only_its_own_fields() {
    let lights = after(|document| {
        document["scenes"][0]["nodes"] = json!([1, 2]);
        add_node(document, json!({"children": [0], "translation": [1, 2, 3], "scale": [2, 2, 2]}));
        definition(document, 0)["color"] = json!([0.04, 1, 0]);
        document["nodes"][1]["name"] = json!("#001 Door");
        document["nodes"][1]["rotation"] = json!([-FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]);
        definition(document, 1)["intensity"] = json!(30_000);
        definition(document, 1)["range"] = json!(5);
        definition(document, 1)["spot"]["outerConeAngle"] = json!(FRAC_PI_2 / 2.0);
    });
    let [point, spot] = pair().try_into().unwrap();
    let color = [51, 255, 0];
    assert_eq!(
        lights[0],
        Light { position: [1.0, 2.0, 13.0], diffuse_color: color, specular_color: color, ..point }
    );
    let rotation = lights[1].rotation;
    assert!((rotation[0] - FRAC_PI_2).abs() < 1e-6 && rotation[1..] == [0.0; 2], "{rotation:?}");
    let expected = Light {
        name: "Door".into(),
        rotation,
        diffuse_power: 6.0,
        specular_power: 3.0,
        radius: 5.0,
        horizontal_angle: 45.0,
        vertical_angle: 90.0,
        ..spot
    };
    assert_eq!(lights[1], expected);
}

#[test]
fn copies_and_new_lights_follow_those_that_were_not_deleted() {
    let lights = after(|document| {
        let mut copy = document["nodes"][0].clone();
        copy["name"] = format!("{}.001", copy["name"].as_str().unwrap()).into();
        document["scenes"][0]["nodes"] = json!([0, 2]);
        add_node(document, copy);
        add_node(
            document,
            json!({"name": "Spot", "extensions": {"KHR_lights_punctual": {"light": 1}}}),
        );
    });
    let [point, copy, new] = lights.try_into().unwrap();
    assert_eq!(point, pair()[0]);
    assert!(copy.id != point.id && new.id != [0; 16]);
    assert_eq!(copy, Light { id: copy.id, baked: Flag::OFF, ..point });
    assert!((new.vertical_angle - 60.0).abs() < 1e-4);
    assert_eq!(
        (&*new.name, new.kind, new.specular_color, new.specular_power),
        ("Spot", LightKind::Spot, [255, 51, 0], 2.0)
    );
}

#[test]
fn a_bank_comes_back_with_the_same_bytes() {
    for (lights, binary) in [(pair(), false), (pair(), true), (Vec::new(), true)] {
        let bank = Bank::new(Version::ELDEN_RING, lights);
        let read = lights::read(&lights::write(&bank, binary)).unwrap();
        assert_eq!(read.to_bytes().unwrap(), bank.to_bytes().unwrap());
    }
}

#[test]
fn a_lamp_that_the_editor_brought_along_is_new() {
    let lamp = json!({"name": "Light", "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let bytes = exported(|document| add_node(document, lamp));
    assert_eq!(lights::new_lights(&bytes).unwrap(), ["Light"]);
}

#[test]
fn meshes_are_noticed_and_not_read() {
    let bytes = exported(|document| document["meshes"] = json!([{"primitives": 7}]));
    assert!(lights::has_meshes(&bytes) && !lights::has_meshes(&exported(|_| {})));
    assert_eq!(lights::read(&bytes).unwrap().lights, pair());
}

#[test]
fn what_an_export_dropped_is_an_error_that_names_the_setting() {
    let all_extras = ["/nodes/0/extras", "/nodes/1/extras", "/nodes/2/extras"];
    for (dropped, part, setting) in [
        (&all_extras[..], "node 0", "Custom Properties"),
        (&["/nodes/1/extras"], "node 1 \"#001 Gate\"", "Custom Properties"),
        (&["/nodes/1/extensions"], "node 1 \"#001 Gate\"", "Punctual Lights"),
    ] {
        let bytes = exported(|document| {
            dropped.iter().for_each(|path| drop(document.pointer_mut(path).unwrap().take()))
        });
        assert_refused(&bytes, part, setting);
    }
    let bytes = exported(|document| document["scenes"][0]["nodes"] = json!([2]));
    assert_refused(&bytes, "glTF document", "Punctual Lights");
}

#[test]
fn a_bad_light_is_named() {
    for (key, value, words) in [
        ("type", json!("area"), "its type is not"),
        ("intensity", json!(-1), "cannot be negative"),
        ("color", json!("red"), "color: invalid type"),
    ] {
        let bytes = exported(|document| definition(document, 1)[key] = value);
        assert_refused(&bytes, "light 1 \"#001 Gate\"", words);
    }
}

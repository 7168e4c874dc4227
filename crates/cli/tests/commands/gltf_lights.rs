//! Banks as glTF lights, edited as Blender would.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use serde_json::{Value, json};
use soulslight::{
    BankFile,
    formats::btl::{Flag, Light, LightKind},
};

use crate::support::*;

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

/// A folder whose `a.gltf` is the pair after `edit`. Node 2 is the bank's own.
fn exported(edit: impl FnOnce(&mut Value)) -> Folder {
    let folder = Folder::new();
    folder.write_bank("a.btl", pair());
    folder.run("convert a.btl a.gltf");
    let mut document = serde_json::from_slice(&folder.read("a.gltf")).unwrap();
    edit(&mut document);
    folder.write("a.gltf", document.to_string());
    folder
}

fn after(edit: impl FnOnce(&mut Value)) -> Vec<Light> {
    BankFile::open(exported(edit).path("a.gltf")).unwrap().bank.lights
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
fn a_lamp_that_the_editor_brought_along_is_announced() {
    let lamp = json!({"name": "Light", "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let folder = exported(|document| add_node(document, lamp));
    assert!(
        folder
            .run("convert a.gltf new.btl")
            .1
            .contains("1 light that the bank did not have: \"Light\"")
    );
    assert!(folder.run("convert a.gltf a.btl").1.contains("1 light added, 0 removed, 0 changed"));
}

#[test]
fn what_an_export_dropped_is_an_error_that_names_the_setting() {
    for (dropped, setting) in [
        (&["/nodes/0/extras", "/nodes/1/extras", "/nodes/2/extras"][..], "Custom Properties"),
        (&["/nodes/1/extras"], "Custom Properties"),
        (&["/nodes/1/extensions"], "Punctual Lights"),
    ] {
        exported(|document| {
            dropped.iter().for_each(|path| drop(document.pointer_mut(path).unwrap().take()))
        })
        .refuses("convert a.gltf b.btl", &["a.gltf", setting]);
    }
    exported(|document| document["scenes"][0]["nodes"] = json!([2]))
        .refuses("convert a.gltf b.btl", &["Punctual Lights"]);
}

#[test]
fn a_scene_is_drawn_and_is_never_saved_over() {
    let folder = Folder::new();
    folder.write_wall();
    let scene = folder.read("wall.gltf");
    folder.refuses("convert demo wall.gltf", &["wall.gltf", "meshes"]);
    assert_eq!(folder.read("wall.gltf"), scene);
    assert!(folder.run("render wall.gltf --size 32x32").1.contains("drawn as a scene"));
    assert!(folder.picture("wall.png").iter().any(|&value| value > 0.3));
}

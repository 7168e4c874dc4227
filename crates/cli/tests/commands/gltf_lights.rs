//! Banks as glTF lights, edited as Blender would.

use std::f32::consts::FRAC_PI_2;

use serde_json::{Value, json};
use soulslight::formats::btl::{Flag, Light, LightKind};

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

fn add_node(document: &mut Value, node: Value) {
    let index = document["nodes"].as_array().unwrap().len();
    document["nodes"].as_array_mut().unwrap().push(node);
    document["scenes"][0]["nodes"].as_array_mut().unwrap().insert(0, index.into());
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

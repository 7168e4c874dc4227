//! Nodes, cameras, primitives and accessors.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3, vec4};
use serde_json::{Value, json};

use super::build::*;

#[test]
fn z_is_negated_and_the_surface_keeps_its_sides() {
    let mut file = File::triangle();
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(3));
    file.attribute("TANGENT", "VEC4", &[1.0, 0.0, 0.0, 1.0].repeat(3));
    let import = file.load();
    let mesh = &import.scene.instances[0].mesh;
    let vertices = mesh.vertices();
    let [a, b, c] = mesh.triangles()[0].map(|index| vertices.positions[index as usize]);
    assert_eq!((a, vertices.normals[0]), (Vec3::NEG_Z, Vec3::NEG_Z));
    assert_eq!((c - a).cross(b - a), vertices.normals[0]);
    let tangent = vertices.tangents[0];
    assert_eq!(vertices.normals[0].cross(tangent.truncate()) * tangent.w, Vec3::Y);
    assert!(import.warnings.is_empty() && import.camera.is_none());
}

#[test]
fn transforms_compose_and_meshes_are_shared() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 10, 1]},
        {"mesh": 0, "translation": [0, 5, 0], "rotation": QUARTER_TURN_ABOUT_Y, "scale": [2, 1, 1]},
        {"mesh": 0},
    ]);
    let import = file.load();
    let turned = [[1.0, 5.0, -10.0], [1.0, 5.0, -8.0], [1.0, 6.0, -10.0]];
    let plain = [[0.0, 0.0, -1.0], [1.0, 0.0, -1.0], [0.0, 1.0, -1.0]];
    assert_placed(&import, &[turned, plain].concat());
    let [first, second] = &import.scene.instances[..] else { panic!() };
    assert!(
        Arc::ptr_eq(&first.mesh, &second.mesh) && Arc::ptr_eq(&first.material, &second.material)
    );
}

#[test]
fn the_default_scene_is_shown_else_the_first_else_every_root() {
    let mut file = File::triangle();
    let hidden = json!({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}});
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}, {"mesh": 0}, hidden]);
    assert_eq!(file.load().scene.instances.len(), 3);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1, 2]}, {}]);
    assert_eq!(file.load().scene.instances.len(), 1);
    file.json["scene"] = 1.into();
    assert_eq!(file.load().scene.instances.len(), 2);
    file.json["scene"] = 2.into();
    assert_eq!(file.warnings(), ["the scene has no triangles"]);
}

#[test]
fn a_hierarchy_may_be_deep_but_must_be_a_tree() {
    let mut file = File::triangle();
    let chain = (1..50_000).map(|next| json!({"children": [next], "translation": [1, 0, 0]}));
    file.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(file.load().scene.instances[0].transform.translation.x, 49_999.0);
    for (nodes, message) in [
        (json!([{"children": [1]}, {"children": [0]}]), "node 0: its parents form a cycle"),
        (json!([{"children": [0]}]), "node 0: its parents form a cycle"),
        (json!([{"children": [2]}, {"children": [2]}, {}]), "node 2: it has two parents"),
        (json!([{"children": [1, 1]}, {"name": "Door"}]), "node 1 \"Door\": it has two parents"),
        (json!([{"children": [7]}]), "node 0: there is no node 7"),
        (json!([{"mesh": 0, "scale": [1e39, 1, 1]}]), "node 0: its place is not finite"),
    ] {
        file.json["nodes"] = nodes;
        assert_eq!(file.error(), format!("{message}; export the file again"));
    }
}

#[test]
fn the_first_perspective_camera_looks_down_its_negative_z() {
    let mut file = File::triangle();
    file.json["cameras"] = json!([{"orthographic": {}}, {"perspective": {"yfov": 0.5}}]);
    file.push("nodes", json!({"camera": 0}));
    let node = json!({"camera": 1, "translation": [1, 2, 3], "rotation": QUARTER_TURN_ABOUT_Y});
    file.push("nodes", node);
    let camera = file.load().camera.unwrap();
    assert_eq!((camera.eye, camera.fov), (vec3(1.0, 2.0, -3.0), 0.5f32.to_degrees()));
    assert!((camera.target - camera.eye).normalize().abs_diff_eq(Vec3::NEG_X, 1e-5));
    file.json["nodes"][2]["rotation"] = Value::Null;
    let camera = file.load().camera.unwrap();
    assert!((camera.target - camera.eye).normalize().abs_diff_eq(Vec3::Z, 1e-5));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", &[0.0; 15]);
    let strip = [[0, 1, 2], [1, 3, 2], [2, 3, 4]];
    for (mode, expected) in [(5, strip), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])] {
        file.primitive()["mode"] = mode.into();
        assert_eq!(file.load().scene.instances[0].mesh.triangles(), expected);
    }
    for (component, size) in [(U8, 1), (U16, 2), (U32, 4)] {
        let bytes = [4u32, 3, 2, 1, 0].map(|index| index.to_le_bytes()[..size].to_vec()).concat();
        file.primitive()["indices"] = file.accessor("SCALAR", component, 5, &bytes).into();
        let import = file.load();
        assert_eq!(import.scene.instances[0].mesh.triangles(), [[3, 2, 4], [2, 1, 4], [1, 0, 4]]);
    }
}

#[test]
fn points_and_lines_give_one_warning() {
    let mut file = File::triangle();
    let with_mode = |mode| json!({"attributes": {"POSITION": 0}, "mode": mode});
    file.json["meshes"][0]["primitives"] = (0..5).map(with_mode).collect();
    let import = file.load();
    assert_eq!(import.scene.triangle_count(), 1);
    assert_eq!(file.warnings(), ["points and lines are not drawn"]);
}

#[test]
fn a_primitive_takes_only_its_part_of_a_shared_array() {
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", &(0..300).map(|i| (i / 3) as f32).collect::<Vec<_>>());
    file.primitive()["indices"] = file.accessor("SCALAR", U8, 3, &[90, 7, 40]).into();
    let import = file.load();
    assert_placed(&import, &[[7.0, 7.0, -7.0], [40.0, 40.0, -40.0], [90.0, 90.0, -90.0]]);
    assert_eq!(import.scene.instances[0].mesh.triangles(), [[2, 0, 1]]);
}

#[test]
fn interleaved_and_quantized_attributes() {
    let mut file = File::triangle();
    let position = [-300i16, 2, 7, 0].map(i16::to_le_bytes).concat();
    let vertex = [&position[..], &[0, 0, 0x80, 0], &[0xFF, 0xFF, 0, 0], &[255, 51, 0, 9]].concat();
    let view = file.view(&vertex.repeat(3));
    file.json["bufferViews"][view]["byteStride"] = vertex.len().into();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    for (name, kind, component, offset) in [
        ("POSITION", "VEC3", I16, 0),
        ("NORMAL", "VEC3", I8, 8),
        ("TEXCOORD_0", "VEC2", U16, 12),
        ("COLOR_0", "VEC3", U8, 16),
    ] {
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "type": kind, "componentType": component,
            "count": 3, "normalized": offset > 0,
        });
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    let import = file.load();
    let vertices = import.scene.instances[0].mesh.vertices();
    assert_eq!((vertices.positions[2], vertices.normals[2]), (vec3(-300.0, 2.0, -7.0), Vec3::Z));
    assert_eq!((vertices.uvs[2], vertices.colors[2]), (Vec2::X, vec4(1.0, 0.2, 0.0, 1.0)));
}

#[test]
fn sparse_elements_replace_stored_ones_or_zeros() {
    let mut file = File::triangle();
    let sparse = file.sparse([4.0, 5.0, 6.0]);
    file.primitive()["attributes"]["POSITION"] = sparse.into();
    assert_placed(&file.load(), &[[0.0; 3], [4.0, 5.0, -6.0], [0.0; 3]]);
    file.json["accessors"][sparse]["bufferView"] = 0.into();
    assert_placed(&file.load(), &[[0.0, 0.0, -1.0], [4.0, 5.0, -6.0], [0.0, 1.0, -1.0]]);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = File::triangle();
    let places = file.floats("VEC3", &[0.0, 0.0, 1.0, 5.0, 0.0, 0.0]);
    let turns = file.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN_ABOUT_Y].concat());
    let instancing = json!({"attributes": {"TRANSLATION": places, "ROTATION": turns}});
    let extensions = json!({"EXT_mesh_gpu_instancing": instancing});
    file.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": extensions});
    let first = [[0.0, 0.0, -4.0], [2.0, 0.0, -4.0], [0.0, 2.0, -4.0]];
    let second = [[12.0, 0.0, 0.0], [12.0, 0.0, 2.0], [12.0, 2.0, 0.0]];
    assert_placed(&file.load(), &[first, second].concat());
}

#[test]
fn a_node_s_morph_weights_override_its_mesh_s() {
    let mut file = File::triangle();
    file.primitive()["targets"] = json!([{"POSITION": file.sparse([0.0, 0.0, 4.0])}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.push("nodes", json!({"mesh": 0, "weights": [1.0]}));
    let pushed_to = |z| [[0.0, 0.0, -1.0], [1.0, 0.0, z], [0.0, 1.0, -1.0]];
    assert_placed(&file.load(), &[pushed_to(-3.0), pushed_to(-5.0)].concat());
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = File::triangle();
    file.json["nodes"][0]["translation"] = json!([100, 0, 0]);
    file.skin([json!({"translation": [0, 0, 2]}), json!({"translation": [1, 4, 2]})]);
    assert_placed(&file.load(), &[[0.0, 0.0, -3.0], [1.0, 0.0, -3.0], [0.0, 3.0, -3.0]]);
    file.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    assert_eq!(file.load().scene.instances[0].mesh.triangles(), [[0, 2, 1]]);
}

//! Whole files: their parts, their limits, and damage to them.

use std::{fs, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use image::ImageFormat;
use serde_json::{Value, json};
use soulslight_edit::ErrorKind;
use soulslight_import::gltf;

use super::build::*;

#[test]
fn text_files_take_data_uris_and_relative_paths_only() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = textured();
    let buffer = folder.path().join("my data/é.bin");
    fs::create_dir(buffer.parent().unwrap()).unwrap();
    fs::write(&buffer, &file.buffer).unwrap();
    fs::write(folder.path().join("a b.png"), picture([1, 2, 3], ImageFormat::Png)).unwrap();
    file.json["images"][0] = json!({"uri": "a%20b.png"});
    let data =
        format!("data:application/gltf-buffer;base64,{}", BASE64_STANDARD.encode(&file.buffer));
    let mut load_with = |uri: &str| {
        file.json["buffers"][0]["uri"] = uri.into();
        load_in(folder.path(), format!("\u{FEFF}{:#}", file.json).replace('\n', "\r\n").as_bytes())
            .map_err(|error| error.to_string())
    };
    for uri in [&data, "my%20data/%C3%A9.bin", "./my data\\é.bin", "my data/../my data/é.bin"] {
        let import = load_with(uri).unwrap();
        assert_eq!(first_texel(&import.scene.instances[0].material.albedo_map), [1, 2, 3, 255]);
    }
    let absolute = buffer.to_str().unwrap();
    for uri in [absolute, &absolute.replace('/', "%2F"), &format!("file://{absolute}"), "x:y"] {
        assert!(load_with(uri).unwrap_err().contains("only relative paths are read"), "{uri}");
    }
    assert!(load_with("my data").unwrap_err().contains("it is not a file"));
    assert!(load_with("gone.bin").unwrap_err().contains("buffer 0 \"gone.bin\": cannot read"));
}

#[test]
fn only_extensions_that_hide_data_block_loading() {
    let mut file = File::triangle();
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_texture_basisu"] {
        file.json["extensionsRequired"] = json!([name]);
        let advice = "it is required but not supported; export the file without it";
        assert_eq!(file.error(), format!("extension {name}: {advice}"));
    }
    file.json["extensionsRequired"] =
        json!(["KHR_lights_punctual", "KHR_materials_unlit", "EXT_lights_image_based"]);
    assert_eq!(file.load().scene.triangle_count(), 1);
    let lacking = ["EXT_lights_image_based", "KHR_materials_unlit"];
    let notes = lacking.map(|name| format!("drawn without extension {name}, which it requires"));
    assert_eq!(file.warnings(), notes);
}

#[test]
fn errors_name_their_place() {
    let error = |key: &str, value: Value| {
        let mut file = File::triangle();
        file.json["accessors"][0][key] = value;
        file.error().replace("; export the file again", "")
    };
    let place = "mesh 0, primitive 0, accessor 0";
    assert_eq!(
        error("count", 4.into()),
        format!("{place}, bufferView 0: it has 36 bytes and needs 48")
    );
    assert_eq!(error("bufferView", 3.into()), format!("{place}: there is no bufferView 3"));
    assert_eq!(error("count", Value::Null), format!("{place}: missing field `count`"));
    assert!(error("count", "x".into()).starts_with(&format!("{place}: count: invalid type")));
    assert_eq!(error("componentType", 1.into()), format!("{place}: its componentType is unknown"));
    assert_eq!(error("type", "VEC9".into()), format!("{place}: its type must be one of [Vec3]"));
    let mut file = File::triangle();
    file.json["accessors"][0]["bufferView"] = (1u64 << 32).into();
    assert!(file.error().starts_with(&format!("{place}: there is no bufferView")));
    let mut file = File::triangle();
    file.primitive()["indices"] = file.accessor("SCALAR", U8, 3, &[0, 1, 3]).into();
    assert!(file.error().starts_with("mesh 0, primitive 0: a triangle names vertex 3 of 3"));
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let mut file = File::triangle();
    file.json["accessors"][0] = json!({"type": "VEC3", "componentType": F32, "count": 50_000_000});
    assert!(file.error().contains("it has 50000000 elements but no data"));

    // 30 million instances.
    let mut file = File::triangle();
    file.json["meshes"][0]["primitives"] = vec![file.primitive().clone(); 500].into();
    let scales =
        file.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": 60_000}));
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] =
        scales.into();
    assert!(file.refusal(ErrorKind::Limit).contains("far more than the file can hold"));

    // A JPEG whose header claims 16384 x 16384, and then nine that are long enough to.
    let mut jpeg = picture([0; 3], ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[0x40, 0, 0x40, 0]);
    let file = File::painted(json!({"normalTexture": {"index": 0}}), &[jpeg.clone()]);
    assert!(file.warnings()[0].contains("it is too short for 16384 x 16384 texels"));
    jpeg.resize(40_000, 0);
    let mut file = File::painted(json!({}), &vec![jpeg; 9]);
    let primitive = |i| json!({"attributes": {"POSITION": 0}, "material": i});
    file.json["meshes"][0]["primitives"] = (0..9).map(primitive).collect();
    file.json["materials"] = (0..9).map(|i| json!({"normalTexture": {"index": i}})).collect();
    assert!(file.refusal(ErrorKind::Limit).contains("texels are over the limit"));
}

/// A small file that uses every feature.
fn everything() -> File {
    let mut file = textured();
    file.attribute("NORMAL", "VEC3", &CORNERS);
    file.attribute("TANGENT", "VEC4", &[1.0; 12]);
    file.attribute("COLOR_0", "VEC3", &CORNERS);
    file.primitive()["indices"] = file.accessor("SCALAR", U8, 3, &[0, 1, 2]).into();
    file.primitive()["mode"] = 5.into();
    file.primitive()["targets"] = json!([{"POSITION": file.sparse([1.0; 3])}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.json["bufferViews"][0]["byteStride"] = 12.into();
    file.json["accessors"][0]["byteOffset"] = 0.into();
    file.skin([json!({"children": [2], "scale": [1, 2, 3]}), json!({"rotation": [0, 0, 0, 1]})]);
    let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let node = json!({"mesh": 0, "camera": 0, "translation": [1, 2, 3], "extensions": extensions});
    file.push("nodes", node);
    file.json["cameras"] = json!([{"perspective": {"yfov": 1}}]);
    file.json["scenes"] = json!([{"nodes": [0, 1, 3]}]);
    assert_eq!(file.load().scene.triangle_count(), 4);
    file
}

/// Whatever loads can be drawn.
fn assert_refused_or_finite(folder: &Path, bytes: &[u8]) {
    let import = match load_in(folder, bytes) {
        Ok(import) => import,
        Err(error) => {
            assert!(matches!(error.kind, ErrorKind::Malformed | ErrorKind::Limit), "{error}");
            return assert!(error.location.part.is_some(), "{error}");
        }
    };
    assert!(import.camera.is_none_or(|camera| (camera.target - camera.eye).is_finite()));
    for instance in &import.scene.instances {
        let (vertices, material) = (instance.mesh.vertices(), &instance.material);
        assert!(instance.transform.is_finite());
        assert!(vertices.normals.iter().all(|normal| normal.is_normalized()));
        assert!(vertices.uvs.iter().all(|uv| uv.is_finite()));
        assert!(vertices.tangents.iter().chain(&vertices.colors).all(|v| v.is_finite()));
        let scalars = material.gloss + material.metal + material.normal_scale;
        assert!((material.albedo + material.emission.extend(scalars)).is_finite());
    }
}

#[test]
fn every_truncation_is_refused() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), everything().glb());
    for length in 0..bytes.len() {
        assert!(load_in(folder.path(), &bytes[..length]).is_err(), "accepted {length} bytes");
    }
}

#[test]
fn changed_bytes_never_panic() {
    let (folder, file) = (tempfile::tempdir().unwrap(), everything());
    let (original, mut random) = (file.glb(), fastrand::Rng::with_seed(1));
    let length = original.len();
    for round in 0..3000 {
        let mut bytes = original.clone();
        let region = [0..20, 0..length, length - file.buffer.len()..length][round % 3].clone();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(region.clone())] = random.u8(..);
        }
        assert_refused_or_finite(folder.path(), &bytes);
    }
}

fn number_paths(value: &Value, path: String) -> Vec<String> {
    let below = |key: String, value| number_paths(value, format!("{path}/{key}"));
    match value {
        Value::Object(map) => map.iter().flat_map(|(key, v)| below(key.clone(), v)).collect(),
        Value::Array(list) => (0..).zip(list).flat_map(|(i, v)| below(format!("{i}"), v)).collect(),
        Value::Number(_) => vec![path],
        _ => Vec::new(),
    }
}

#[test]
fn integers_may_be_written_as_floats() {
    let mut file = everything();
    let expected = format!("{:?}", file.load());
    for path in number_paths(&file.json, String::new()) {
        let number = file.json.pointer_mut(&path).unwrap();
        *number = number.as_f64().into();
    }
    assert_eq!(format!("{:?}", file.load()), expected);
}

#[test]
fn a_fault_in_what_is_not_used_changes_nothing() {
    let original = everything();
    let expected = format!("{:?}", original.load());
    let primitive = "/meshes/0/primitives/0";
    for (owner, key, value) in [
        ("", "animations", json!([{"channels": 7}])),
        ("", "extensions", json!({"KHR_lights_punctual": {"lights": [{}]}, "X_y": 1})),
        ("/asset", "generator", json!(1)),
        ("/nodes/0", "name", json!(1)),
        ("/nodes/0", "extensions", json!({"KHR_lights_punctual": {}})),
        ("/nodes/1", "extensions", json!([])),
        (primitive, "extras", json!("note")),
        (&format!("{primitive}/attributes"), "TEXCOORD_5", json!(-1)),
        ("/accessors/0", "sparse", json!({"count": 0})),
        ("/accessors/6/sparse/indices", "componentType", json!(I8)),
        ("/buffers/0", "byteLength", json!(-1)),
        ("/bufferViews/0", "target", json!(-1)),
        ("/materials/0", "occlusionTexture", json!({})),
        ("/samplers/0", "magFilter", json!(-1)),
        ("/skins/0", "skeleton", json!(-1)),
    ] {
        let mut file = original.clone();
        file.json.pointer_mut(owner).unwrap()[key] = value;
        assert_eq!(format!("{:?}", file.load()), expected, "{owner}/{key}");
    }
    let mut file = original;
    file.push("nodes", json!({"mesh": -1}));
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({}));
    for list in ["accessors", "cameras", "images", "materials", "meshes", "scenes", "skins"] {
        file.push(list, json!(7));
    }
    assert_eq!(format!("{:?}", file.load()), expected);
}

#[test]
fn changed_numbers_never_panic() {
    let (folder, original) = (tempfile::tempdir().unwrap(), everything());
    let paths = number_paths(&original.json, String::new());
    let values =
        json!([0, 1, 2, 3, 6, -1, 0.5, I8, U32, u32::MAX, u64::MAX, 3e38, 1e39, null, "x"]);
    let values = values.as_array().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    for (path, value) in paths.iter().flat_map(|path| values.iter().map(move |v| (path, v))) {
        let mut file = original.clone();
        *file.json.pointer_mut(path).unwrap() = value.clone();
        assert_refused_or_finite(folder.path(), &file.glb());
        let (path, value) = (random.choice(&paths).unwrap(), random.choice(values).unwrap());
        *file.json.pointer_mut(path).unwrap() = value.clone();
        assert_refused_or_finite(folder.path(), &file.glb());
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn blender_exports_load() {
    let corpus = std::env::var_os("SOULSLIGHT_CORPUS").expect("SOULSLIGHT_CORPUS is not set");
    for (name, triangles) in [("CornellBox.glb", 36), ("DepthOfFieldExample.glb", 10_610)] {
        let import = gltf::load(&Path::new(&corpus).join("loose").join(name)).unwrap();
        assert_eq!((import.scene.triangle_count(), import.warnings), (triangles, vec![]), "{name}");
    }
}

//! glTF files built here, with expected values from the specification.

use std::{f32::consts::FRAC_1_SQRT_2, fs, io::Cursor, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use soulslight::gltf_scene::{self, Import};
use soulslight_scene::{Alpha, Encoding, Map, Wrap};

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
/// Counter-clockwise from +Z, at z = 1.
const CORNERS: [f32; 9] = [0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0];
const QUARTER_TURN_ABOUT_Y: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

#[derive(Clone)]
struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// One node, showing one triangle.
    fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "buffers": [{}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{}]}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.attribute("POSITION", "VEC3", &CORNERS);
        file
    }

    /// The same, with UVs, `material`, and a texture of each image.
    fn painted(material: Value, images: &[Vec<u8>]) -> Self {
        let mut file = Self::triangle();
        file.attribute("TEXCOORD_0", "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
        file.primitive()["material"] = file.push("materials", material).into();
        for bytes in images {
            let view = file.view(bytes);
            let image = file.push("images", json!({"bufferView": view}));
            file.push("textures", json!({"source": image}));
        }
        file
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count});
        self.push("accessors", accessor)
    }

    fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap() };
        self.accessor(kind, F32, values.len() / width, &float_bytes(values))
    }

    fn attribute(&mut self, name: &str, kind: &str, values: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, values).into();
    }

    /// Zeros, but for the second of three elements.
    fn sparse(&mut self, second: [f32; 3]) -> usize {
        let (indices, values) = (self.view(&[1]), self.view(&float_bytes(&second)));
        let sparse = json!({
            "count": 1, "indices": {"bufferView": indices, "componentType": U8},
            "values": {"bufferView": values},
        });
        let accessor = json!({"type": "VEC3", "componentType": F32, "count": 3, "sparse": sparse});
        self.push("accessors", accessor)
    }

    /// Node 0 gets a skin whose joints are nodes 1 and 2. Only the last vertex feels the second.
    fn skin(&mut self, joints: [Value; 2]) {
        let joints = joints.map(|joint| self.push("nodes", joint));
        let binds =
            [Vec3::ZERO, Vec3::NEG_X].map(|by| glam::Mat4::from_translation(by).to_cols_array());
        let binds = self.floats("MAT4", binds.as_flattened());
        let skin = self.push("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
        self.json["nodes"][0]["skin"] = skin.into();
        let indices = self.accessor("VEC4", U8, 3, &[0, 1, 0, 0].repeat(3));
        self.primitive()["attributes"]["JOINTS_0"] = indices.into();
        let weights = [[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]];
        self.attribute("WEIGHTS_0", "VEC4", weights.as_flattened());
    }

    fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let lengths = [2, 28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()];
        let [version, all, json, bin] = lengths.map(|length| (length as u32).to_le_bytes());
        [b"glTF", &version[..], &all, &json, b"JSON", &text, &bin, b"BIN\0", &self.buffer].concat()
    }

    fn load(&self) -> Import {
        load(&self.glb()).unwrap()
    }

    fn error(&self) -> String {
        load(&self.glb()).unwrap_err()
    }
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn picture(color: [u8; 3], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(4, 2, color.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn load_in(folder: &Path, bytes: &[u8]) -> Result<Import, String> {
    let path = folder.join("scene");
    fs::write(&path, bytes).unwrap();
    gltf_scene::load(&path).map_err(|error| error.to_string())
}

fn load(bytes: &[u8]) -> Result<Import, String> {
    load_in(tempfile::tempdir().unwrap().path(), bytes)
}

fn first_texel(map: &Option<Map>) -> [u8; 4] {
    map.as_ref().unwrap().texture.texels()[0].to_le_bytes()
}

/// Every instance's vertices, in the world.
#[track_caller]
fn assert_placed(import: &Import, expected: &[[f32; 3]]) {
    let placed: Vec<Vec3> = (import.scene.instances.iter())
        .flat_map(|instance| {
            let positions = &instance.mesh.vertices().positions;
            positions.iter().map(|&position| instance.transform.transform_point3(position))
        })
        .collect();
    let near = |(found, &expected): (&Vec3, &[f32; 3])| found.abs_diff_eq(expected.into(), 1e-5);
    assert!(placed.len() == expected.len() && placed.iter().zip(expected).all(near), "{placed:?}");
}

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
    assert_eq!(file.load().warnings, ["the scene has no triangles"]);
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
    assert_eq!(import.warnings, ["points and lines are not drawn"]);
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
    file.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": instancing}});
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

#[test]
fn material_factors() {
    let material = |json| File::painted(json, &[]).load().scene.instances[0].material.clone();
    let full = material(json!({
        "pbrMetallicRoughness":
            {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.525, "metallicFactor": 0.3},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.6},
        },
    }));
    assert!((full.gloss - 0.25).abs() < 1e-6);
    assert_eq!((full.albedo, full.emission), (vec4(0.1, 0.2, 0.3, 0.4), vec3(4.0, 2.0, 0.0)));
    assert_eq!((full.metal, full.translucency), (0.3, 0.6));
    assert_eq!((full.alpha, full.two_sided), (Alpha::Test(0.25), true));

    let default = &File::triangle().load().scene.instances[0].material;
    assert_eq!((default.albedo, default.gloss, default.metal), (Vec4::ONE, 0.0, 1.0));
    assert_eq!((default.alpha, default.two_sided), (Alpha::Opaque, false));

    let diffuse = json!({"diffuseFactor": [1, 0, 0, 1]});
    let older = material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": diffuse}}));
    assert_eq!((older.albedo, older.metal), (vec4(1.0, 0.0, 0.0, 1.0), 0.0));
}

/// A material with all four maps, from a PNG, a JPEG and a WebP.
fn textured() -> File {
    let transform = json!({"offset": [0, 1], "rotation": 90f32.to_radians(), "scale": [0.5, 0.25]});
    let material = json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
            "metallicRoughnessTexture": {"index": 2}, "roughnessFactor": 0.5, "metallicFactor": 0.5,
        },
        "normalTexture": {"index": 1, "scale": 2}, "emissiveTexture": {"index": 0},
    });
    let images = [
        picture([10, 20, 30], ImageFormat::Png),
        picture([128; 3], ImageFormat::Jpeg),
        picture([0, 204, 100], ImageFormat::WebP),
    ];
    let mut file = File::painted(material, &images);
    file.json["textures"][2] = json!({"extensions": {"EXT_texture_webp": {"source": 2}}});
    file.json["samplers"] = json!([{"wrapS": 33071, "wrapT": 33648}]);
    file.json["textures"][0]["sampler"] = 0.into();
    file
}

#[test]
fn maps_are_decoded_once_and_converted() {
    let import = textured().load();
    assert_eq!(import.warnings, [""; 0]);
    let material = &import.scene.instances[0].material;
    assert_eq!(first_texel(&material.albedo_map), [10, 20, 30, 255]);
    assert_eq!(first_texel(&material.normal_map), [128, 128, 128, 255]);
    // Roughness is 0.8 x 0.5, so gloss is (0.6 / 0.95)², or 102 in 255.
    assert_eq!(first_texel(&material.finish_map)[..2], [102, 50]);
    assert_eq!((material.gloss, material.metal, material.normal_scale), (1.0, 1.0, 2.0));

    let [albedo, normal, emission] =
        [&material.albedo_map, &material.normal_map, &material.emission_map]
            .map(|map| map.as_ref().unwrap());
    assert!(Arc::ptr_eq(&albedo.texture, &emission.texture));
    assert_eq!(
        [albedo, normal].map(|map| map.texture.encoding()),
        [Encoding::Srgb, Encoding::Linear]
    );
    assert_eq!([albedo.wrap, normal.wrap], [[Wrap::Clamp, Wrap::Mirror], [Wrap::Repeat; 2]]);
    // As in the extension's example, the unit square lands in the picture's lower left.
    assert!(albedo.transform.transform_point2(Vec2::ONE).abs_diff_eq(vec2(0.25, 0.5), 1e-6));
}

#[test]
fn the_first_map_chooses_the_uv_set() {
    let mut file = textured();
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1.into();
    assert!(file.load().warnings[1].contains("need TEXCOORD_1, which it lacks"));
    file.attribute("TEXCOORD_1", "VEC2", &[0.5; 6]);
    let import = file.load();
    assert_eq!(import.scene.instances[0].mesh.vertices().uvs, [Vec2::splat(0.5); 3]);
    assert_eq!(import.warnings, ["material 0: its maps use several UV sets; all get TEXCOORD_1"]);
}

#[test]
fn a_bad_image_leaves_the_factor_and_an_unused_one_is_not_read() {
    let mut file = textured();
    file.json["images"][1] = json!({"bufferView": 0});
    file.json["images"][2] = json!({"uri": "x.png"});
    file.push("images", json!({"uri": "unused.png"}));
    let import = file.load();
    let material = &import.scene.instances[0].material;
    assert!(material.finish_map.is_none() && material.normal_map.is_none());
    assert_eq!(material.metal, 0.5);
    let [undecodable, missing] = &import.warnings[..] else { panic!("{:?}", import.warnings) };
    assert!(undecodable.starts_with("image 1: ") && undecodable.contains("save it as PNG"));
    assert!(missing.starts_with("image 2 \"x.png\": cannot read it"), "{missing}");
}

#[test]
fn a_webp_that_panics_its_decoder_is_a_warning() {
    let chunk = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    // A frame of 1 x 1, with that much alpha, holding a lossy picture of 2 x 2.
    let lossy = BASE64_STANDARD.decode("MAEAnQEqAgACAAFAJiWkAANwAP78yrAA").unwrap();
    let frame = [vec![0; 16], chunk(b"ALPH", &[0, 255]), chunk(b"VP8 ", &lossy)].concat();
    let header = chunk(b"VP8X", &[0x12, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let body = [b"WEBP".to_vec(), header, chunk(b"ANIM", &[0; 6]), chunk(b"ANMF", &frame)].concat();
    let file = File::painted(json!({"normalTexture": {"index": 0}}), &[chunk(b"RIFF", &body)]);
    assert!(file.load().warnings[0].starts_with("image 0: "));
}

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
    assert_eq!(error("count", Value::Null), format!("{place}: count is missing"));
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
    assert!(file.error().contains("far more than the file can hold"));

    // A JPEG whose header claims 16384 x 16384, and then nine that are long enough to.
    let mut jpeg = picture([0; 3], ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[0x40, 0, 0x40, 0]);
    let file = File::painted(json!({"normalTexture": {"index": 0}}), &[jpeg.clone()]);
    assert!(file.load().warnings[0].contains("it is too short for 16384 x 16384 texels"));
    jpeg.resize(40_000, 0);
    let mut file = File::painted(json!({}), &vec![jpeg; 9]);
    let primitive = |i| json!({"attributes": {"POSITION": 0}, "material": i});
    file.json["meshes"][0]["primitives"] = (0..9).map(primitive).collect();
    file.json["materials"] = (0..9).map(|i| json!({"normalTexture": {"index": i}})).collect();
    assert!(file.error().contains("texels are over the limit"));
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
    let Ok(import) = load_in(folder, bytes) else { return };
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
        let import = gltf_scene::load(&Path::new(&corpus).join("loose").join(name)).unwrap();
        assert_eq!((import.scene.triangle_count(), import.warnings), (triangles, vec![]), "{name}");
    }
}

//! Building glTF files, and loading them.

use std::{f32::consts::FRAC_1_SQRT_2, fs, io::Cursor, path::Path};

use glam::Vec3;
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use soulslight_edit::{Error, ErrorKind};
use soulslight_import::gltf::{self, Import};
use soulslight_scene::TextureMap;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;
/// Counter-clockwise from +Z, at z = 1.
pub const CORNERS: [f32; 9] = [0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0];
pub const QUARTER_TURN_ABOUT_Y: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl File {
    /// One node, showing one triangle.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "buffers": [{}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{}]}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.attribute("POSITION", "VEC3", &CORNERS);
        file
    }

    /// The same, with UVs, `material`, and a texture of each image.
    pub fn painted(material: Value, images: &[Vec<u8>]) -> Self {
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

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count});
        self.push("accessors", accessor)
    }

    pub fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap() };
        self.accessor(kind, F32, values.len() / width, &float_bytes(values))
    }

    pub fn attribute(&mut self, name: &str, kind: &str, values: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, values).into();
    }

    /// Zeros, but for the second of three elements.
    pub fn sparse(&mut self, second: [f32; 3]) -> usize {
        let (indices, values) = (self.view(&[1]), self.view(&float_bytes(&second)));
        let sparse = json!({
            "count": 1, "indices": {"bufferView": indices, "componentType": U8},
            "values": {"bufferView": values},
        });
        let accessor = json!({"type": "VEC3", "componentType": F32, "count": 3, "sparse": sparse});
        self.push("accessors", accessor)
    }

    /// Node 0 gets a skin whose joints are nodes 1 and 2. Only the last vertex feels the second.
    pub fn skin(&mut self, joints: [Value; 2]) {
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

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let lengths = [2, 28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()];
        let [version, all, json, bin] = lengths.map(|length| (length as u32).to_le_bytes());
        [b"glTF", &version[..], &all, &json, b"JSON", &text, &bin, b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> Import {
        load(&self.glb()).unwrap()
    }

    /// The error after the file's name, which must be of `kind`.
    #[track_caller]
    pub fn refusal(&self, kind: ErrorKind) -> String {
        let error = load(&self.glb()).unwrap_err();
        assert_eq!(error.kind, kind, "{error}");
        format!("{}: {}", error.location.part.unwrap(), error.message)
    }

    #[track_caller]
    pub fn error(&self) -> String {
        self.refusal(ErrorKind::Malformed)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.load().warnings.into_iter().map(|warning| warning.message).collect()
    }
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn picture(color: [u8; 3], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(4, 2, color.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn load_in(folder: &Path, bytes: &[u8]) -> Result<Import, Error> {
    let path = folder.join("scene");
    fs::write(&path, bytes).unwrap();
    gltf::load(&path).inspect_err(|error| assert_eq!(error.location.file.as_ref(), Some(&path)))
}

pub fn load(bytes: &[u8]) -> Result<Import, Error> {
    load_in(tempfile::tempdir().unwrap().path(), bytes)
}

pub fn first_texel(map: &Option<TextureMap>) -> [u8; 4] {
    map.as_ref().unwrap().texture.texels()[0].to_le_bytes()
}

/// Every instance's vertices, in the world.
#[track_caller]
pub fn assert_placed(import: &Import, expected: &[[f32; 3]]) {
    let placed: Vec<Vec3> = (import.scene.instances.iter())
        .flat_map(|instance| {
            let positions = &instance.mesh.vertices().positions;
            positions.iter().map(|&position| instance.transform.transform_point3(position))
        })
        .collect();
    let near = |(found, &expected): (&Vec3, &[f32; 3])| found.abs_diff_eq(expected.into(), 1e-5);
    assert!(placed.len() == expected.len() && placed.iter().zip(expected).all(near), "{placed:?}");
}

/// A material with all four maps, from a PNG, a JPEG and a WebP.
pub fn textured() -> File {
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

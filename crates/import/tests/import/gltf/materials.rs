//! Materials and their images.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Vec2, Vec4, vec2, vec3, vec4};
use serde_json::json;
use soulslight_scene::{Alpha, Encoding, Wrap};

use super::build::*;

#[test]
fn material_factors() {
    let material = |json| File::painted(json, &[]).load().scene.instances[0].material.clone();
    let full = material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4],
            "roughnessFactor": 0.525, "metallicFactor": 0.3,
        },
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25,
        "doubleSided": true,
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
    let extensions = json!({"KHR_materials_pbrSpecularGlossiness": diffuse});
    let both = material(json!({"pbrMetallicRoughness": {}, "extensions": extensions}));
    assert_eq!((both.albedo, both.metal), (Vec4::ONE, 1.0));

    let extensions = json!({"KHR_materials_emissive_strength": {}});
    let bare = json!({"emissiveFactor": [1, 1, 1], "alphaMode": "MASK", "extensions": extensions});
    let bare = material(bare);
    assert_eq!((bare.emission.x, bare.alpha), (1.0, Alpha::Test(0.5)));
}

#[test]
fn a_normal_map_has_its_own_transform() {
    let mut file = textured();
    let normal = &mut file.json["materials"][0]["normalTexture"];
    normal["extensions"] = json!({"KHR_texture_transform": {"offset": [2, 3]}});
    let map = file.load().scene.instances[0].material.normal_map.clone().unwrap();
    assert_eq!(map.transform.transform_point2(Vec2::ONE), vec2(3.0, 4.0));
}

#[test]
fn maps_are_decoded_once_and_converted() {
    let import = textured().load();
    assert_eq!(import.warnings, []);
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
    assert!(file.warnings()[1].contains("need TEXCOORD_1, which it lacks"));
    file.attribute("TEXCOORD_1", "VEC2", &[0.5; 6]);
    let import = file.load();
    assert_eq!(import.scene.instances[0].mesh.vertices().uvs, [Vec2::splat(0.5); 3]);
    assert_eq!(file.warnings(), ["material 0: its maps use several UV sets; all get TEXCOORD_1"]);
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
    let [undecodable, missing] = &file.warnings()[..] else { panic!("{:?}", import.warnings) };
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
    assert!(file.warnings()[0].starts_with("image 0: "));
}

//! Fits what exporters write to the types of `gltf-json`, which are stricter than we need.

use serde_json::{Map, Value, json};

/// Nothing reads these, so a fault in them must not refuse their object.
#[rustfmt::skip]
const UNREAD: [&str; 14] = [
    "aspectRatio", "glossinessFactor", "innerConeAngle", "magFilter", "mimeType", "minFilter",
    "occlusionTexture", "orthographic", "skeleton", "specularFactor", "specularGlossinessTexture",
    "target", "zfar", "znear",
];
/// Not always followed. A bad one, such as -1, becomes an index that fails only if it is.
const OPTIONAL_INDICES: [&str; 9] =
    ["bufferView", "camera", "indices", "light", "material", "mesh", "skin", "wrapS", "wrapT"];

/// `value` is the property `key`, or an item of that array.
pub fn repair(key: &str, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| repair(key, item)),
        Value::Object(members) => repair_object(key, members),
        Value::Number(number) => match number.as_f64() {
            // glTF lets an integer be written as `3.0`. What wants a float takes an integer too.
            Some(it) if f64::from(it as u32).to_bits() == it.to_bits() => *value = json!(it as u32),
            // The crate would cut an index to 32 bits. It refuses a float.
            Some(it) if it > 0.0 && !key.starts_with("byte") => *value = json!(it),
            _ => {}
        },
        _ => {}
    }
}

fn repair_object(owner: &str, members: &mut Map<String, Value>) {
    members.retain(|key, value| {
        repair(key, value);
        let is_index = owner == "attributes" || OPTIONAL_INDICES.contains(&key.as_str());
        if is_index && !(value.is_u64() || value.is_object() || value.is_null()) {
            *value = u32::MAX.into();
        }
        // Signed sparse indices, which the crate refuses, read the same as unsigned ones.
        if owner == "indices"
            && key == "componentType"
            && let Some(signed @ (5120 | 5122)) = value.as_u64()
        {
            *value = json!(signed + 1);
        }
        match key.as_str() {
            "attributes" | "extensions" | "extras" | "pbrMetallicRoughness" => value.is_object(),
            "byteLength" if owner == "buffers" => false,
            "primitives" | "targets" => value.is_array(),
            "KHR_lights_punctual" => value.get("light").is_some(),
            "perspective" => value.get("yfov").is_some(),
            _ if owner == "extensions" => value.is_object(),
            "sparse" => value.get("indices").and(value.get("values")).is_some(),
            key => !value.is_null() && !UNREAD.contains(&key),
        }
    });
    // The crate fills in the newer model, which would hide that a material has both.
    if members.contains_key("pbrMetallicRoughness")
        && let Some(Value::Object(extensions)) = members.get_mut("extensions")
    {
        extensions.remove("KHR_materials_pbrSpecularGlossiness");
    }
    match owner {
        "cameras" => members.entry("type").or_insert(json!("perspective")),
        "meshes" => members.entry("primitives").or_insert(json!([])),
        "perspective" => members.entry("znear").or_insert(json!(0)),
        "primitives" => members.entry("attributes").or_insert(json!({})),
        "scenes" => members.entry("nodes").or_insert(json!([])),
        _ => return,
    };
}

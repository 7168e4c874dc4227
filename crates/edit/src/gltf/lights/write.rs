use glam::{Mat3, Quat};
use serde_json::{Value, json};
use soulslight_formats::btl::{Bank, Light, LightKind};

use super::{COUNT, EXTENSION, INDEX, STORED_BANK, STORED_LIGHT, label, punctual::Punctual};
use crate::{
    gltf::{MIRROR, container},
    text,
};

/// Writes a bank as a `.gltf`, or as a `.glb` if `binary`.
pub fn write(bank: &Bank, binary: bool) -> Vec<u8> {
    let count = bank.lights.len();
    // Each item becomes text at once: as one tree, a large bank would take gigabytes.
    let list = |out: &mut String, item: &(dyn Fn(usize, &Light) -> Value + Sync)| {
        let line = |index, light: &Light| {
            format!("{}\n{}", if index > 0 { "," } else { "" }, item(index, light))
        };
        text::append_each(out, &bank.lights, line);
    };
    let scenes = json!([{"nodes": Vec::from_iter(0..=count)}]);
    let mut out = format!(
        r#"{{"asset":{{"version":"2.0","generator":"soulslight"}},"scene":0,"scenes":{scenes},"#
    );
    if count > 0 {
        out += &format!(
            r#""extensionsUsed":["{EXTENSION}"],"extensions":{{"{EXTENSION}":{{"lights":["#
        );
        list(&mut out, &definition);
        out += "]}},";
    }
    out += r#""nodes":["#;
    list(&mut out, &|index, light| node(bank, index, light));
    let extras = json!({STORED_BANK: text::json::without_lights(bank), COUNT: count});
    let comma = if count > 0 { "," } else { "" };
    out += &format!("{comma}\n{}]}}\n", json!({"name": "Light bank", "extras": extras}));
    if binary { container::glb(out.into()) } else { out.into() }
}

fn definition(index: usize, light: &Light) -> Value {
    let Punctual { kind, color, candela, range, angle, .. } = Punctual::of(light);
    let mut definition = json!({
        "name": label::of(index, &light.name),
        "type": kind.name(),
        "color": color.to_array(),
        "intensity": candela,
    });
    if let Some(range) = range {
        definition["range"] = range.into();
    }
    if kind == LightKind::Spot {
        // The games' cone fades all the way from its middle.
        definition["spot"] =
            json!({"innerConeAngle": 0, "outerConeAngle": angle.to_radians() / 2.0});
    }
    definition
}

fn node(bank: &Bank, index: usize, light: &Light) -> Value {
    let Punctual { position, axes, .. } = Punctual::of(light);
    let mirror = Mat3::from_diagonal(MIRROR);
    json!({
        "name": label::of(index, &light.name),
        "translation": (position * MIRROR).to_array(),
        // Mirroring its own Z as well turns a beam along +Z into glTF's, along -Z.
        "rotation": Quat::from_mat3(&(mirror * axes * mirror)).normalize().to_array(),
        "extensions": {EXTENSION: {"light": index}},
        "extras": {INDEX: index, STORED_LIGHT: text::json::alone(bank, light)},
    })
}

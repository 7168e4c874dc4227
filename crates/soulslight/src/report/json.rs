//! The JSON forms that several reports share.

use serde_json::{Value, json};
use soulslight_engine::LightRecord;
use soulslight_formats::btl::Bank;

use crate::Preview;

/// The shortest digits that give `value` back, not those of its 64-bit twin.
pub fn number(value: f32) -> Value {
    let text = value.to_string();
    text.parse()
        .ok()
        .and_then(serde_json::Number::from_f64)
        .map_or(Value::String(text), Value::Number)
}

pub fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

pub fn record(record: &impl LightRecord) -> impl Iterator<Item = (&'static str, Value)> {
    record.fields().map(|(name, words)| {
        let value = match words {
            [word] => number(*word),
            _ if words.len() > 4 => words.chunks(4).map(numbers).collect(),
            _ => numbers(words),
        };
        (name, value)
    })
}

/// A bank light: its index, then every field that its bank holds.
pub fn light(bank: &Bank, index: usize) -> Value {
    [("index".into(), index.into())]
        .into_iter()
        .chain(crate::text::json::light(bank, &bank.lights[index]))
        .collect()
}

pub fn camera(preview: &Preview) -> Value {
    let (camera, view) = (preview.camera(), preview.frame().view);
    let [right, up, forward] = [0, 1, 2].map(|row| numbers(&view.rotation.row(row).to_array()));
    json!({
        "eye": numbers(&camera.eye.to_array()),
        "target": numbers(&camera.target.to_array()),
        "fov": number(camera.fov),
        "size": view.size,
        "near": number(view.near),
        "far": number(view.far),
        "right": right,
        "up": up,
        "forward": forward,
    })
}

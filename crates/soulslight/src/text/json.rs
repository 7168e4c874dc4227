//! The form for programs: the same names as TOML's, with one line for each light.

use rayon::prelude::*;
use serde_json::Value;
use soulslight_formats::btl::{Bank, Light};

use super::{
    FORMAT_VERSION, Key,
    document::{Document, LEFTOVERS, encode_leftovers},
};

/// Reads a bank.
pub fn read(text: &str) -> Result<Bank, String> {
    serde_json::from_str::<Document>(text).map_err(|error| error.to_string())?.finish()
}

/// Every field of `light` that `bank`'s records hold.
pub fn light(bank: &Bank, light: &Light) -> serde_json::Map<String, Value> {
    bank.fields().map(Key::of).map(|key| (key.to_string(), key.to_json(light))).collect()
}

/// Writes a bank, so that it reads back to the same bytes.
pub fn write(bank: &Bank) -> String {
    let lights: Vec<String> = bank
        .lights
        .par_iter()
        .with_min_len(512)
        .map(|it| format!("\n    {}", Value::Object(light(bank, it))))
        .collect();
    let leftovers = encode_leftovers(bank)
        .map(|text| format!(",\n  \"{LEFTOVERS}\": \"{text}\""))
        .unwrap_or_default();
    let (version, size, lights) =
        (bank.version.number(), bank.layout.record_size(), lights.join(","));
    format!(
        "{{\n  \"format\": {FORMAT_VERSION},\n  \"version\": {version},\n  \"record_size\": {size},\n  \"lights\": [{lights}\n  ]{leftovers}\n}}\n"
    )
}

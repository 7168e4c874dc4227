//! The form for programs: the same names as TOML's, with one line for each light.

use std::fmt::Write;

use serde_json::Value;
use soulslight_formats::btl::{Bank, Light};

use super::{
    FORMAT_VERSION, Key, append_each,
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

/// The same as text, which is several times faster than by way of a map.
fn object(bank: &Bank, light: &Light) -> String {
    let mut text = String::with_capacity(2048);
    for key in bank.fields().map(Key::of) {
        let mark = if text.is_empty() { '{' } else { ',' };
        write!(text, "{mark}\"{key}\":{}", key.to_json(light)).expect("a string takes any text");
    }
    text + "}"
}

fn heading(bank: &Bank) -> String {
    let (version, size) = (bank.version.number(), bank.layout.record_size());
    format!("\"format\": {FORMAT_VERSION}, \"version\": {version}, \"record_size\": {size}")
}

fn leftovers(bank: &Bank, space: &str) -> String {
    encode_leftovers(bank)
        .map(|text| format!(",{space}\"{LEFTOVERS}\": \"{text}\""))
        .unwrap_or_default()
}

/// Writes a bank, so that it reads back to the same bytes.
pub fn write(bank: &Bank) -> String {
    let mut text = format!("{{\n  {},\n  \"lights\": [", heading(bank));
    let line = |at, light: &Light| {
        format!("{}\n    {}", if at > 0 { "," } else { "" }, object(bank, light))
    };
    append_each(&mut text, &bank.lights, line);
    text + "\n  ]" + &leftovers(bank, "\n  ") + "\n}\n"
}

/// A bank like this one with only `light` in it, on one line.
pub(crate) fn alone(bank: &Bank, light: &Light) -> String {
    format!("{{{}, \"lights\": [{}]}}", heading(bank), object(bank, light))
}

/// All of the bank but its lights, on one line.
pub(crate) fn without_lights(bank: &Bank) -> String {
    format!("{{{}{}}}", heading(bank), leftovers(bank, " "))
}

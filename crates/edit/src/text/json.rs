//! The form for programs: the same names as TOML's, with one line for each light.

use soulslight_formats::btl::{Bank, Light};

use super::{
    BYTE_ORDER_MARK, FORMAT_VERSION, append_each,
    document::{Document, LEFTOVERS, encode_leftovers},
};
use crate::{Error, ErrorKind, LightFields, Result};

/// Reads a bank from JSON.
pub fn read(text: &str) -> Result<Bank> {
    serde_json::from_str::<Document>(text.trim_start_matches(BYTE_ORDER_MARK))
        .map_err(malformed)?
        .finish()
}

/// The error for JSON that cannot be read, with its line.
pub fn malformed(cause: serde_json::Error) -> Error {
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    let line = Some(cause.line()).filter(|&line| line > 0);
    let mut error = Error::caused_by(ErrorKind::Malformed, cause).at(|it| it.line = line);
    error.message = error.message.replace(&place, "");
    error
}

fn object(bank: &Bank, light: &Light) -> String {
    serde_json::to_string(&LightFields { bank, light }).expect("its keys are strings")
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

//! The form for people: one short table for each light.

mod comments;
mod update;

use std::fmt::Write;

use rayon::prelude::*;
use soulslight_formats::btl::{Bank, Light};
use toml_edit::{InlineTable, Value};

use super::{
    BYTE_ORDER_MARK, FORMAT_VERSION, append_each,
    document::{Document, LEFTOVERS, OTHER, encode_leftovers},
    shown_keys,
};
use crate::{Cell, Error, ErrorKind, Key, Result};
pub use comments::comments;
pub use update::update;

const PREFACE: &str = "\
# A light bank. Lengths are in metres, in the map's own frame: left-handed, +Y up.
# A field that is left out has a new light's value.
";
const LEFTOVERS_NOTE: &str =
    "# The padding of the file's names, kept to give the same bytes back. It is safe to delete.";

/// Reads a bank from TOML.
pub fn read(text: &str) -> Result<Bank> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    read_in_pieces(text).map_or_else(|| read_whole(text), Ok)?.finish()
}

/// The parser takes 30 times the memory of its text, so a long one is cut before a light's table.
/// `None` if any piece fails, as one does that was cut inside a string.
fn read_in_pieces(text: &str) -> Option<Document> {
    let starts = text.match_indices("\n[[light]]").map(|found| found.0 + 1);
    let cuts: Vec<usize> =
        [0].into_iter().chain(starts.step_by(256).skip(1)).chain([text.len()]).collect();
    let pieces = cuts.par_windows(2).map(|ends| ::toml::from_str(&text[ends[0]..ends[1]]).ok());
    Document::joined(pieces.collect::<Option<_>>()?)
}

fn read_whole(text: &str) -> Result<Document> {
    ::toml::from_str(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let message = cause.message().trim().replace('\n', "; ");
        Error { message, ..Error::caused_by(ErrorKind::Malformed, cause) }.on_line_of(text, offset)
    })
}

fn value(key: Key, light: &Light) -> Value {
    let one = |part: Key| match part.get(light) {
        Cell::Bool(on) => Value::from(on),
        Cell::Integer(number) => number.into(),
        Cell::Float(number) => number.into(),
        Cell::Text(text) => (*text).into(),
    };
    if key.parts().len() == 1 { one(key) } else { key.parts().map(one).collect() }
}

/// A light's lines, with its unknown fields together on the last.
fn lines(light: &Light, new: &Light) -> Vec<(String, Value)> {
    let (unknown, known): (Vec<Key>, Vec<Key>) =
        shown_keys(light, new).partition(|key| key.is_unknown());
    let line = |key: Key| (key.to_string(), value(key, light));
    let other = InlineTable::from_iter(unknown.into_iter().map(line));
    known
        .into_iter()
        .map(line)
        .chain((!other.is_empty()).then(|| (OTHER.into(), other.into())))
        .collect()
}

/// Writes a bank, so that it reads back to the same bytes.
pub fn write(bank: &Bank) -> String {
    written(bank, encode_leftovers(bank))
}

/// Writes a bank without the padding of its names, which would fill a diff.
pub fn write_lights(bank: &Bank) -> String {
    written(bank, None)
}

fn written(bank: &Bank, leftovers: Option<String>) -> String {
    let mut text =
        format!("{PREFACE}format = {FORMAT_VERSION}\nversion = {}\n", bank.version.number());
    if bank.layout != Bank::new(bank.version, Vec::new()).layout {
        text += &format!("record_size = {}\n", bank.layout.record_size());
    }
    if let Some(leftovers) = leftovers {
        text += &format!("{LEFTOVERS_NOTE}\n{LEFTOVERS} = \"{leftovers}\"\n");
    }
    let new = bank.new_light();
    append_each(&mut text, &bank.lights, |_, light| {
        lines(light, &new).iter().fold(String::from("\n[[light]]\n"), |mut table, (key, value)| {
            writeln!(table, "{key} = {value}").expect("a string takes any text");
            table
        })
    });
    text
}

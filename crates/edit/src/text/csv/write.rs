//! Writing a new sheet.

use ::csv::{Terminator, WriterBuilder};
use rayon::prelude::*;
use soulslight_formats::btl::{Bank, Light};

use crate::{
    Cell, Key,
    text::{BYTE_ORDER_MARK, Heading},
};

/// A name that a spreadsheet could take for a formula, a number, a date or a switch gets an
/// apostrophe in front, which reading takes off again.
fn guarded(name: &str) -> String {
    let could_be_a_date = name.contains(char::is_numeric) && !name.contains('_');
    let is_plain = name.starts_with(char::is_alphabetic)
        && !could_be_a_date
        && Cell::Text(name.into()).integer().is_none();
    if is_plain || name.is_empty() { name.into() } else { format!("'{name}") }
}

/// The cell of a key that is a single value.
pub(super) fn cell(key: Key, light: &Light) -> String {
    match key.get(light) {
        Cell::Text(name) if key.is_text() => guarded(&name),
        Cell::Text(text) if text.starts_with('-') => format!("'{text}"),
        // A spreadsheet would turn true and false into its own language's words.
        Cell::Bool(on) => u8::from(on).to_string(),
        cell => cell.to_string(),
    }
}

/// Every single value that `bank` holds, in the order of a new sheet's columns.
pub(super) fn keys(bank: &Bank) -> Vec<Key> {
    let mut keys: Vec<Key> = bank.fields().flat_map(|field| Key::of(field).parts()).collect();
    keys.sort_by_key(|key| (key.is_unknown(), key.field.name == "id"));
    keys
}

/// Writes a bank with `separator` between its cells, and with the byte-order mark by which Excel
/// knows UTF-8.
pub fn write(bank: &Bank, separator: u8) -> String {
    let keys = keys(bank);
    let names = &Heading::NAMES[..3];
    let heading = Vec::from_iter(names.iter().filter_map(|name| Heading::text_of(name, bank)));
    let row = |cells: Vec<String>| [cells, heading.clone()].concat();
    let header = keys.iter().map(Key::to_string).chain(names.iter().map(|&name| name.into()));

    let mut text = String::from(BYTE_ORDER_MARK) + &rows([header.collect()], separator);
    let light_row = |light: &Light| row(keys.iter().map(|&key| cell(key, light)).collect());
    text.par_extend(
        bank.lights.par_chunks(512).map(|it| rows(it.iter().map(light_row), separator)),
    );
    if bank.lights.is_empty() {
        text += &rows([row(vec![String::new(); keys.len()])], separator);
    }
    text
}

/// Each row ends with CR LF.
pub(super) fn rows(rows: impl IntoIterator<Item = Vec<String>>, separator: u8) -> String {
    let mut builder = WriterBuilder::new();
    builder.delimiter(separator).terminator(Terminator::CRLF).flexible(true);
    let mut writer = builder.from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("memory takes any bytes");
    String::from_utf8(writer.into_inner().expect("memory takes any bytes")).expect("cells are text")
}

//! The form for spreadsheets: a row for each light, and a column for each single value.

use ::csv::{ReaderBuilder, StringRecord};
use rayon::prelude::*;
use soulslight_formats::btl::{Bank, Light, MAX_LIGHTS, Value};

use super::{Cell, Draft, FORMAT_VERSION, Heading, Key};
use crate::spelling::plain;

/// Rows of titles that may stand above the header.
const MAX_TITLE_ROWS: usize = 50;

fn is_text(key: Key) -> bool {
    static SAMPLE: std::sync::LazyLock<Light> = std::sync::LazyLock::new(Light::default);
    matches!(key.field.get(&SAMPLE), Value::Text(_))
}

/// A name that a spreadsheet could take for a formula, a number, a date or a switch gets an
/// apostrophe in front, which reading takes off again.
fn guarded(name: &str) -> String {
    let could_be_a_date = name.contains(char::is_numeric) && !name.contains('_');
    let is_plain = name.starts_with(char::is_alphabetic)
        && !could_be_a_date
        && Cell::Text(name.into()).integer().is_none();
    if is_plain || name.is_empty() { name.into() } else { format!("'{name}") }
}

/// Writes a bank, with the byte-order mark by which Excel knows UTF-8.
pub fn write(bank: &Bank) -> Vec<u8> {
    let mut keys: Vec<Key> = bank.fields().flat_map(|field| Key::of(field).parts()).collect();
    keys.sort_by_key(|key| (key.is_unknown(), key.field.name == "id"));
    let heading = [FORMAT_VERSION, bank.version.number().into(), bank.layout.record_size() as i64]
        .map(|number| number.to_string());
    let row = |cells: Vec<String>, heading: &[String]| [cells, heading.into()].concat();
    let cell = |key: Key, light: &Light| match key.get(light) {
        Cell::Text(name) if is_text(key) => guarded(&name),
        Cell::Text(text) if text.starts_with('-') => format!("'{text}"),
        // A spreadsheet would turn true and false into its own language's words.
        Cell::Bool(on) => u8::from(on).to_string(),
        cell => cell.to_string(),
    };

    let mut text = "\u{FEFF}".as_bytes().to_vec();
    text.extend(rows([row(
        keys.iter().map(Key::to_string).collect(),
        &Heading::NAMES.map(String::from)[..3],
    )]));
    let light_row =
        |light: &Light| row(keys.iter().map(|&key| cell(key, light)).collect(), &heading);
    text.extend(
        bank.lights
            .par_chunks(512)
            .map(|lights| rows(lights.iter().map(light_row)))
            .collect::<Vec<_>>()
            .concat(),
    );
    if bank.lights.is_empty() {
        text.extend(rows([row(vec![String::new(); keys.len()], &heading)]));
    }
    text
}

fn rows(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer =
        ::csv::WriterBuilder::new().terminator(::csv::Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("rows are of one length");
    writer.into_inner().expect("memory takes any bytes")
}

#[derive(Clone, Copy)]
enum Column {
    Light(Key),
    Bank(&'static str),
    /// It has no heading.
    Blank,
    /// The user's own notes, or the light's number, which its row already says.
    Ignored,
}

impl Column {
    fn parse(heading: &str) -> Result<Self, String> {
        match (
            &*plain(heading),
            Heading::NAMES.into_iter().find(|name| plain(name) == plain(heading)),
        ) {
            (_, Some(name)) => Ok(Self::Bank(name)),
            ("", _) => Ok(Self::Blank),
            (name, _) if name == "index" || name.starts_with('#') => Ok(Self::Ignored),
            _ => match Key::parse(heading.trim())
                .map_err(|problem| problem + "; a column of notes needs # before its heading")?
            {
                key if key.parts().len() == 1 => Ok(Self::Light(key)),
                key => Err(format!(
                    "`{key}` needs a column for each part, such as `{}`",
                    Key { part: Some(0), ..key }
                )),
            },
        }
    }
}

/// Every row that has something in it, with its row number in a spreadsheet.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u64, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Reading from a string in memory, with rows of any length, cannot fail.
    let all = reader.into_records().map_while(Result::ok);
    // Not the reader's own line count: a row may span lines, and a line may end with CR alone.
    let numbered = all.scan(0, move |row, record| {
        let start = record.position().map_or(0, |at| at.byte() as usize);
        // The reader skips empty rows, and may stop between a CR and its LF.
        let bytes = text.as_bytes();
        let gap = (start..bytes.len()).take_while(|&at| matches!(bytes[at], b'\r' | b'\n'));
        *row += 1 + gap.filter(|&at| !bytes[..=at].ends_with(b"\r\n")).count() as u64;
        Some((*row, record))
    });
    numbered.filter(|(_, record)| record.iter().any(|cell| !cell.trim().is_empty()))
}

/// Such as `cell C7`.
fn place(row: u64, column: usize) -> String {
    let letters = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1))
        .map(|rest| char::from(b'A' + (rest % 26) as u8));
    format!("cell {}{row}", letters.collect::<Vec<_>>().iter().rev().collect::<String>())
}

/// Reads a bank as a spreadsheet may have saved it.
pub fn read(text: &str) -> Result<Bank, String> {
    // The header is the row near the top that names the most columns, under any separator.
    let named = |record: &StringRecord| {
        record
            .iter()
            .take(200)
            .filter(|cell| Key::is_known(cell) || Heading::NAMES.contains(&&*plain(cell)))
            .count()
    };
    let candidates = b"|\t;,".iter().flat_map(|&separator| {
        records(text, separator)
            .take(MAX_TITLE_ROWS)
            .enumerate()
            .map(move |found| (separator, found))
    });
    let best =
        candidates.max_by_key(|(_, (at, (_, record)))| (named(record), std::cmp::Reverse(*at)));
    let (separator, (skipped, (header_row, header))) = (best
        .filter(|(_, (_, (_, record)))| named(record) > 0))
    .ok_or("no row names a light's fields, such as name, radius and position.x")?;
    let column = |(at, heading): (usize, &str)| {
        Column::parse(heading).map_err(|problem| format!("{}: {problem}", place(header_row, at)))
    };
    let columns: Vec<Column> = header.iter().enumerate().map(column).collect::<Result<_, _>>()?;

    let body = || records(text, separator).skip(skipped + 1);
    let numeric: Vec<bool> = columns
        .iter()
        .map(|column| matches!(column, Column::Light(key) if !is_text(*key)))
        .collect();
    let mut marks = Marks { comma_separates: separator == b',', ..Marks::default() };
    body().for_each(|(_, record)| {
        record
            .iter()
            .zip(&numeric)
            .filter(|cell| *cell.1)
            .for_each(|(cell, _)| marks.learn(cell.trim()))
    });

    let (mut heading, mut drafts) = (Heading::default(), Vec::new());
    for (row, record) in body() {
        let last_named =
            columns.iter().rposition(|column| !matches!(column, Column::Blank)).unwrap_or(0);
        if record.len() <= last_named {
            return Err(format!(
                "row {row} has {} cells and the header has {}; is it cut short?",
                record.len(),
                last_named + 1
            ));
        }
        let mut draft = Draft::new();
        for (at, cell) in record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
            let outcome = match columns.get(at).unwrap_or(&Column::Blank) {
                Column::Light(key) if is_text(*key) => {
                    draft.set(*key, &[Cell::Text(cell.strip_prefix('\'').unwrap_or(cell).into())])
                }
                Column::Light(key) => marks.read(cell).and_then(|cell| draft.set(*key, &[cell])),
                Column::Bank(name) => marks.read(cell).and_then(|cell| heading.set(name, &cell)),
                Column::Blank => {
                    Err("this column has no heading; is a decimal comma splitting a number?".into())
                }
                Column::Ignored => Ok(()),
            };
            outcome.map_err(|problem| format!("{}: {problem}", place(row, at)))?;
        }
        drafts.extend(draft.given.iter().any(|&bits| bits != 0).then_some(draft));
        if drafts.len() > MAX_LIGHTS {
            return Err(format!("row {row}: it has more than the limit of {MAX_LIGHTS} lights"));
        }
    }
    heading.finish(drafts)
}

/// Which decimal marks a file is seen to use.
#[derive(Default)]
struct Marks {
    comma_separates: bool,
    full_stop: bool,
    comma: bool,
}

/// A number's one mark, and whether that could be one between thousands, as in 1,234.
fn mark_of(cell: &str) -> Option<(char, bool)> {
    let at = cell.find(['.', ','])?;
    let (whole, rest) = (cell[..at].trim_start_matches(['+', '-', '−']), &cell[at + 1..]);
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let could_group = (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && rest.len() == 3
        && digits(rest);
    (digits(whole) && !rest.contains(['.', ',']))
        .then(|| (char::from(cell.as_bytes()[at]), could_group))
}

impl Marks {
    fn learn(&mut self, cell: &str) {
        match mark_of(cell) {
            Some(('.', false)) => self.full_stop = true,
            Some((_, false)) => self.comma = true,
            _ => {}
        }
    }

    fn read<'a>(&self, cell: &'a str) -> Result<Cell<'a>, String> {
        let cell = cell.trim().trim_start_matches('\'');
        let mark = mark_of(cell);
        let certain = match mark {
            Some(('.', true)) => !self.comma && (self.full_stop || self.comma_separates),
            Some((_, true)) => self.comma && !self.full_stop,
            _ => true,
        };
        if !certain {
            return Err(format!(
                "\"{cell}\" could have a decimal mark or one between thousands; write {cell}0 or {}",
                cell.replace(['.', ','], "")
            ));
        }
        let unusual = matches!(mark, Some((',', _))) || cell.starts_with('−');
        Ok(Cell::Text(if unusual {
            cell.replace('−', "-").replacen(',', ".", usize::from(mark.is_some())).into()
        } else {
            cell.into()
        }))
    }
}

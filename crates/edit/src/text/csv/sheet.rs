//! Finding a sheet's separator, header and columns.

use ::csv::{ReaderBuilder, StringRecord};

use super::marks::Marks;
use crate::{
    Error, Key, Result,
    spelling::plain,
    text::{BYTE_ORDER_MARK, Heading},
};

/// Rows of titles that may stand above the header.
const MAX_TITLE_ROWS: usize = 50;

#[derive(Clone, Copy)]
pub(super) enum Column {
    Light(Key),
    Bank(&'static str),
    /// It has no heading.
    Blank,
    /// The light's number, which its row already says.
    Index,
    /// The user's own notes.
    Notes,
}

impl Column {
    fn parse(heading: &str) -> Result<Self> {
        let spelt = plain(heading);
        if let Some(name) = Heading::NAMES.into_iter().find(|name| plain(name) == spelt) {
            return Ok(Self::Bank(name));
        }
        match &*spelt {
            "" => Ok(Self::Blank),
            "index" => Ok(Self::Index),
            _ if spelt.starts_with('#') => Ok(Self::Notes),
            _ => match Key::parse(heading.trim()) {
                Ok(key) if key.parts().len() == 1 => Ok(Self::Light(key)),
                Ok(key) => Err(key.error(format!(
                    "`{key}` needs a column for each part, such as `{}`",
                    Key { part: Some(0), ..key }
                ))),
                Err(error) => Err(error.adding("a column of notes needs # before its heading")),
            },
        }
    }

    pub fn gives_version(self) -> bool {
        matches!(self, Self::Bank("version" | "game"))
    }
}

pub(super) struct Row {
    /// As a spreadsheet counts, from 1.
    pub number: u64,
    pub cells: StringRecord,
    /// Where it begins in the text, in bytes.
    start: usize,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(is_blank)
    }

    /// `error` in this row, and in its cell of `column` if one is given.
    pub fn locate(&self, error: Error, column: Option<usize>) -> Error {
        error.at(|it| (it.row, it.column) = (Some(self.number), column))
    }
}

/// A sheet as a spreadsheet may have saved it.
pub(super) struct Sheet<'a> {
    /// Without its byte-order mark.
    text: &'a str,
    pub has_byte_order_mark: bool,
    pub separator: u8,
    pub header: Row,
    pub columns: Vec<Column>,
    pub marks: Marks,
}

impl<'a> Sheet<'a> {
    pub fn parse(whole: &'a str) -> Result<Self> {
        let text = whole.trim_start_matches(BYTE_ORDER_MARK);
        // The header is the row near the top that names the most columns, under any separator.
        let named = |row: &Row| {
            let is_known =
                |cell: &&str| Key::is_known(cell) || Heading::NAMES.contains(&&*plain(cell));
            row.cells.iter().take(200).filter(is_known).count()
        };
        let candidates = b"|\t;,".iter().flat_map(|&separator| {
            let top = rows(text, separator).filter(|row| !row.is_blank()).take(MAX_TITLE_ROWS);
            top.map(move |row| (separator, row))
        });
        let (separator, header) = candidates
            .max_by_key(|(_, row)| (named(row), std::cmp::Reverse(row.number)))
            .filter(|(_, row)| named(row) > 0)
            .ok_or_else(|| {
                Error::malformed(
                    "no row names a light's fields, such as name, radius and position.x",
                )
            })?;
        let column = |(at, heading): (usize, &str)| {
            Column::parse(heading).map_err(|error| header.locate(error, Some(at)))
        };
        let columns = header.cells.iter().enumerate().map(column).collect::<Result<_, _>>()?;
        let has_byte_order_mark = text.len() < whole.len();
        let mut marks = Marks::new(separator);
        let mut sheet = Self { text, has_byte_order_mark, separator, header, columns, marks };
        for row in sheet.body().filter(|row| !sheet.is_remark(row)) {
            let cells = row.cells.iter().zip(&sheet.columns);
            let numbers =
                cells.filter(|(_, it)| matches!(it, Column::Light(key) if !key.is_text()));
            numbers.for_each(|(cell, _)| marks.learn(cell.trim()));
        }
        sheet.marks = marks;
        Ok(sheet)
    }

    /// The text above the header.
    pub fn title(&self) -> &'a str {
        &self.text[..self.header.start]
    }

    /// The rows below the header, but for empty lines.
    pub fn body(&self) -> impl Iterator<Item = Row> + use<'a> {
        let header = self.header.number;
        rows(self.text, self.separator).skip_while(move |row| row.number <= header)
    }

    /// The cells of `row` that have something in them, each with its index and its column.
    pub fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, Column, &'r str)> {
        let filled = row.cells.iter().enumerate().filter(|(_, cell)| !is_blank(cell));
        filled.map(|(at, cell)| (at, self.columns.get(at).copied().unwrap_or(Column::Blank), cell))
    }

    /// Whether `row` has a version or a game, as every row that we write does.
    pub fn gives_version(&self, row: &Row) -> bool {
        self.filled(row).any(|(_, column, _)| column.gives_version())
    }

    /// Whether `row` is marked as the user's own, by a `#` and a space at its start.
    pub fn is_remark(&self, row: &Row) -> bool {
        self.filled(row).next().is_some_and(|(_, column, cell)| {
            let is_alone = || self.filled(row).count() == 1;
            let is_marked = cell.starts_with("# ") || cell.starts_with('#') && is_alone();
            let is_named_so = matches!(column, Column::Light(key) if key.is_text());
            is_marked
                && !matches!(column, Column::Notes)
                && !(is_named_so && self.gives_version(row))
        })
    }

    /// Whether `row` stands for a light.
    pub fn is_light(&self, row: &Row) -> bool {
        self.filled(row).any(|(_, column, _)| matches!(column, Column::Light(_)))
            && !self.is_remark(row)
    }
}

fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true);
    // Reading from a string in memory, with rows of any length, cannot fail.
    let all = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    // Not the reader's own line count: a row may span lines, and a line may end with CR alone.
    all.scan(0, move |number, cells| {
        let from = cells.position().map_or(0, |at| at.byte() as usize);
        // The reader skips empty lines, and may stop between a CR and its LF.
        let bytes = text.as_bytes();
        let start = from + bytes[from..].iter().take_while(|it| b"\r\n".contains(it)).count();
        *number += 1 + (from..start).filter(|&at| !bytes[..=at].ends_with(b"\r\n")).count() as u64;
        Some(Row { number: *number, cells, start })
    })
}

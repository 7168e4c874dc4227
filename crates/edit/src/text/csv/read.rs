//! From a sheet's rows to lights.

use soulslight_formats::btl::{Bank, MAX_LIGHTS};

use super::sheet::{Column, Row, Sheet};
use crate::{
    Cell, Error, Result,
    spelling::plain,
    text::{Draft, Heading, too_many_lights},
};

/// What spreadsheets and people call a row that sums up the others, in plain spelling.
const SUMMARIES: [&str; 16] = [
    "total",
    "totals",
    "subtotal",
    "grandtotal",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "ergebnis",
    "somme",
    "totale",
    "итого",
    "合計",
    "総計",
    "合计",
];

/// Reads a bank as a spreadsheet may have saved it. `text` must still have its byte-order mark, if
/// the file has one.
pub fn read(text: &str) -> Result<Bank> {
    let sheet = Sheet::parse(text)?;
    // Excel's plain CSV has no mark, and has a ? for each letter that the system's code page lacks.
    let may_have_lost_letters = !sheet.has_byte_order_mark && text.is_ascii();
    let named = sheet.columns.iter().rposition(|it| !matches!(it, Column::Blank)).unwrap_or(0) + 1;
    let mut heading = Heading::default();
    let mut drafts = Vec::new();
    let mut sums = vec![0.0; sheet.columns.len()];
    for row in sheet.body().filter(|row| !row.is_blank() && !sheet.is_remark(row)) {
        let refuse = |problem: String| Err(row.locate(Error::malformed(problem), None));
        if let Some(what) = not_a_light(&sheet, &row, &sums, drafts.len()) {
            return refuse(format!(
                "it looks like {what}, not a light; delete it or begin it with \"# \", or if it is \
                 a light, give it its type and version"
            ));
        }
        if row.cells.len() < named {
            let cells = row.cells.len();
            return refuse(format!(
                "it has {cells} cells and the header has {named}; is it cut short?"
            ));
        }
        let mut draft = Draft::new();
        for (at, column, cell) in sheet.filled(&row) {
            let outcome = match column {
                Column::Light(key)
                    if key.is_text() && may_have_lost_letters && has_lost_letters(cell) =>
                {
                    Err(key.error(format!(
                        "\"{cell}\" has ? in place of letters, as Excel's plain \"CSV\" writes \
                         them; save the workbook as \"CSV UTF-8\", or if the names are lost there \
                         too, convert the bank again"
                    )))
                }
                Column::Light(key) if key.is_text() => {
                    // We write a name that begins with a space after an apostrophe.
                    let cell = cell.trim_start_matches(' ');
                    draft.set(key, &[Cell::Text(cell.strip_prefix('\'').unwrap_or(cell).into())])
                }
                Column::Light(key) => sheet.marks.read(cell).and_then(|cell| {
                    sums[at] += cell.number().unwrap_or(0.0);
                    draft.set(key, &[cell])
                }),
                Column::Bank(name) => sheet.marks.read(cell).and_then(|it| heading.set(name, &it)),
                Column::Blank => Err(Error::malformed(
                    "this column has no heading; is a decimal comma splitting a number?",
                )),
                Column::Index | Column::Notes => Ok(()),
            };
            outcome.map_err(|error| row.locate(error, Some(at)))?;
        }
        drafts.extend(draft.given.iter().any(|&bits| bits != 0).then_some(draft));
        if drafts.len() > MAX_LIGHTS {
            return Err(row.locate(too_many_lights(), None));
        }
    }
    heading.finish(drafts)
}

/// Whether `name` has a ? anywhere but at the end of a word, where a question has it.
fn has_lost_letters(name: &str) -> bool {
    name.match_indices('?').any(|(at, _)| {
        let ends_a_word = name[..at].ends_with(char::is_alphanumeric)
            && name[at + 1..].chars().next().is_none_or(char::is_whitespace);
        !ends_a_word
    })
}

/// What `row` seems to be, if not a light. `sums` are those of the `count` lights above it.
fn not_a_light(sheet: &Sheet<'_>, row: &Row, sums: &[f64], count: usize) -> Option<&'static str> {
    let is_type = |column: Column| matches!(column, Column::Light(key) if key.field.name == "kind");
    let has_type = sheet.filled(row).any(|(_, column, _)| is_type(column));
    let lacks_type = !has_type && sheet.columns.iter().any(|&column| is_type(column));
    let (_, first_column, first) = sheet.filled(row).next()?;
    let is_summary = || SUMMARIES.contains(&plain(first).trim_end_matches(':'));
    let has_version = sheet.gives_version(row) && !(first_column.gives_version() && is_summary());
    if has_version && !lacks_type && sheet.filled(row).nth(1).is_some() {
        return None;
    }
    if matches!(first_column, Column::Notes) && !sheet.is_light(row) {
        return None;
    }
    let is_name = matches!(first_column, Column::Light(key) if key.is_text());
    let number = |cell| sheet.marks.read(cell).ok()?.number();
    let is_words = is_name || number(first).is_none() && !has_type;
    let light_columns = sheet.columns.iter().filter(|it| matches!(it, Column::Light(_))).count();
    let is_alone = sheet.filled(row).count() == 1 && light_columns > 1;
    if !has_type && is_summary() {
        return Some("a total");
    }
    if is_alone && is_words && (!first_column.gives_version() || first.contains(' ')) {
        return Some("a remark");
    }
    let values = sheet.filled(row).filter_map(|(at, column, cell)| match column {
        Column::Light(key) if !key.is_text() => Some((number(cell).unwrap_or(f64::NAN), sums[at])),
        _ => None,
    });
    let values = Vec::from_iter(values.filter(|&pair| pair != (0.0, 0.0)));
    // One value that happens to be the sum of two others proves nothing of a light with a name.
    let is_sum = count > 1
        && values.len() > usize::from(is_name)
        && values.iter().all(|(value, sum)| (value - sum).abs() <= 1e-4 * sum.abs());
    is_sum.then_some("the sum of the rows above it")
}

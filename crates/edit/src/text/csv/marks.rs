//! Decimal marks, which differ from one country's spreadsheets to another's.

use crate::{Cell, Error, Result};

/// Which decimal marks a sheet is seen to use.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    separator: u8,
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

/// `number` with one more zero, if its mark could be taken for one between thousands.
pub(super) fn unmistakable(number: &str) -> String {
    match mark_of(number.trim()) {
        Some((_, true)) => format!("{}0", number.trim()),
        _ => number.into(),
    }
}

impl Marks {
    pub fn new(separator: u8) -> Self {
        Self { separator, full_stop: false, comma: false }
    }

    pub fn learn(&mut self, cell: &str) {
        match mark_of(cell) {
            Some(('.', false)) => self.full_stop = true,
            Some((_, false)) => self.comma = true,
            _ => {}
        }
    }

    pub fn read<'a>(&self, cell: &'a str) -> Result<Cell<'a>> {
        let cell = cell.trim().trim_start_matches('\'');
        let mark = mark_of(cell);
        let certain = match mark {
            Some(('.', true)) => !self.comma && (self.full_stop || self.separator == b','),
            Some((_, true)) => self.comma && !self.full_stop,
            _ => true,
        };
        if !certain {
            let whole = cell.replace(['.', ','], "");
            return Err(Error::malformed(format!(
                "\"{cell}\" could have a decimal mark or one between thousands; \
                 write {cell}0 or {whole}"
            )));
        }
        let unusual = matches!(mark, Some((',', _))) || cell.starts_with('−');
        Ok(Cell::Text(if unusual {
            cell.replace('−', "-").replacen(',', ".", usize::from(mark.is_some())).into()
        } else {
            cell.into()
        }))
    }

    /// A number that has a full stop, as this sheet would have it. Spreadsheets separate with
    /// semicolons where the comma is the decimal mark.
    pub fn spell(&self, number: &str) -> String {
        let number = number.strip_suffix(".0").unwrap_or(number);
        let has_commas = self.comma || self.separator == b';' && !self.full_stop;
        if has_commas { number.replace('.', ",") } else { number.into() }
    }
}

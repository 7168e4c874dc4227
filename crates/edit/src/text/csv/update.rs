//! Writing a bank over the sheet that held an earlier state of it.

use soulslight_formats::btl::{Bank, Light};

use super::{
    marks::unmistakable,
    read,
    sheet::{Column, Sheet},
    write::{cell, keys, rows, write},
};
use crate::{
    Cell, Error, ErrorKind, Key, Result,
    spelling::plain,
    text::{
        BYTE_ORDER_MARK, Heading, Revision,
        comments::{Comment, Place, lacking, renumbered},
    },
};

/// What stands between two notes in one cell, where both sides of a merge wrote one.
const BETWEEN_NOTES: &str = " / ";

/// The user's own words in a sheet: its title lines, its notes and its rows of remarks.
pub fn comments(text: &str) -> Vec<Comment> {
    Sheet::parse(text).map(|sheet| of_sheet(&sheet)).unwrap_or_default()
}

fn of_sheet(sheet: &Sheet<'_>) -> Vec<Comment> {
    let separator = char::from(sheet.separator);
    let titles = sheet.title().lines().map(|line| line.trim_end_matches(separator));
    let titles = titles.filter(|line| !line.is_empty() && !line.starts_with("sep="));
    let about_bank = |place, text: &str| Comment { light: None, place, text: text.into() };
    let mut found = Vec::from_iter(titles.map(|line| about_bank(Place::Top, line)));
    let mut lights = 0..;
    for row in sheet.body() {
        let is_remark = sheet.is_remark(&row);
        let light = if sheet.is_light(&row) { lights.next() } else { None };
        let own = sheet.filled(&row).filter(|it| is_remark || matches!(it.1, Column::Notes));
        if light.is_some() {
            found.extend(own.map(|(at, _, text)| Comment {
                light,
                place: Place::Beside(sheet.header.cells[at].into()),
                text: text.into(),
            }));
        } else {
            let text = Vec::from_iter(own.map(|(_, _, text)| text)).join(" ");
            found.extend((!text.is_empty()).then(|| about_bank(Place::End, &text)));
        }
    }
    found
}

/// Writes the new bank of `revision` over `old_text`. It keeps that sheet's title, separator,
/// decimal mark, columns and notes, and adds a column only for a value that needs one.
pub fn update(old_text: &str, revision: &Revision<'_>) -> Result<String> {
    let sheet = Sheet::parse(old_text)?;
    if revision.comments.is_empty() && old_text == write(revision.old, sheet.separator) {
        return Ok(write(revision.new, sheet.separator));
    }
    let mut grid = Grid::new(&sheet, revision);
    grid.fill_lights(revision);
    grid.fill_heading(revision.new);
    let ours = renumbered(of_sheet(&sheet), &revision.matching.new_of_old);
    let wanted = revision.comments.applied_to(&ours);
    lacking(&ours, &wanted).iter().for_each(|comment| grid.remove(comment));
    lacking(&wanted, &ours).iter().for_each(|comment| grid.add(comment));

    let checked = |text: String| read(&text).ok()?.same_lights(revision.new).then_some(text);
    let ends_with_lf = !old_text.contains("\r\n");
    checked(grid.to_text(ends_with_lf))
        .or_else(|| {
            // The cell that showed which mark is the decimal one may be gone.
            grid.respell();
            checked(grid.to_text(ends_with_lf))
        })
        .ok_or_else(|| {
            Error::new(
                ErrorKind::WouldLoseWork,
                "its layout and notes cannot be kept; save it under another name",
            )
        })
}

/// A row of the new sheet.
#[derive(Clone, Default)]
struct Line {
    /// The rows above it that are not lights. An empty line has no cells.
    above: Vec<Vec<String>>,
    cells: Vec<String>,
}

/// A sheet that is being changed.
struct Grid<'a> {
    sheet: &'a Sheet<'a>,
    title: String,
    header: Vec<String>,
    columns: Vec<Column>,
    /// One for each light of the new bank.
    lights: Vec<Line>,
    below: Vec<Vec<String>>,
}

impl<'a> Grid<'a> {
    /// The old rows in the new bank's order, with an empty one for each new light.
    fn new(sheet: &'a Sheet<'a>, revision: &Revision<'_>) -> Self {
        let mut lights = vec![Line::default(); revision.new.lights.len()];
        let mut places = revision.matching.new_of_old.iter();
        let (mut waiting, mut last) = (Vec::new(), sheet.header.number);
        for row in sheet.body() {
            waiting.extend((last + 1..row.number).map(|_| Vec::new()));
            last = row.number;
            let mut cells = Vec::from_iter(row.cells.iter().map(String::from));
            if !sheet.is_light(&row) {
                waiting.push(cells);
            } else if let Some(&Some(at)) = places.next() {
                cells.truncate(sheet.columns.len());
                lights[at] = Line { above: std::mem::take(&mut waiting), cells };
            }
        }
        let header = sheet.header.cells.iter().map(String::from).collect();
        let (title, columns) = (sheet.title().into(), sheet.columns.clone());
        Self { sheet, title, header, columns, lights, below: waiting }
    }

    fn add_column(&mut self, heading: String, column: Column) -> usize {
        self.header.push(heading);
        self.columns.push(column);
        self.columns.len() - 1
    }

    fn fill_lights(&mut self, revision: &Revision<'_>) {
        let Revision { old, new, matching, .. } = *revision;
        let unsaid = new.new_light();
        let has = |columns: &[Column], key: Key| {
            let is_key = |own: &Key| (own.field.index, own.part) == (key.field.index, key.part);
            columns.iter().any(|it| matches!(it, Column::Light(own) if is_key(own)))
        };
        for key in keys(new) {
            if !has(&self.columns, key) && new.lights.iter().any(|it| differs(key, it, &unsaid)) {
                self.add_column(key.to_string(), Column::Light(key));
            }
        }
        for (index, (line, light)) in self.lights.iter_mut().zip(&new.lights).enumerate() {
            line.cells.resize(self.columns.len(), String::new());
            let was = matching.old_of_new[index].map(|was| &old.lights[was]);
            for (text, column) in line.cells.iter_mut().zip(&self.columns) {
                match *column {
                    Column::Index => *text = index.to_string(),
                    Column::Light(key) => {
                        let held =
                            was.map(|was| if text.trim().is_empty() { &unsaid } else { was });
                        if held.is_none_or(|held| differs(key, held, light)) {
                            *text = match (cell(key, light), key.get(light)) {
                                (number, Cell::Float(_)) => self.sheet.marks.spell(&number),
                                // An apostrophe alone is an empty name that keeps its row a light.
                                (name, _) if name.is_empty() && key.field.name == "name" => {
                                    "'".into()
                                }
                                (other, _) => other,
                            };
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn fill_heading(&mut self, bank: &Bank) {
        for name in Heading::needed_by(bank) {
            let serves = |it: &Column| match *it {
                Column::Bank("game") => {
                    name == "version" && Heading::text_of("game", bank).is_some()
                }
                Column::Bank(own) => own == name,
                _ => false,
            };
            if !self.columns.iter().any(serves) {
                self.add_column(name.into(), Column::Bank(name));
            }
        }
        // A sheet with no lights still needs a row to give its version.
        if self.lights.is_empty() {
            self.lights.push(Line::default());
        }
        for (at, column) in self.columns.iter().enumerate() {
            let Column::Bank(name) = *column else { continue };
            let text = Heading::text_of(name, bank).unwrap_or_default();
            let renew = |cell: &mut String| {
                if plain(cell) != plain(&text) {
                    cell.clone_from(&text);
                }
            };
            let others =
                self.lights.iter_mut().flat_map(|line| &mut line.above).chain(&mut self.below);
            let stated = others.filter(|row| !row.iter().any(|cell| cell.starts_with('#')));
            stated
                .filter_map(|row| row.get_mut(at))
                .filter(|it| !it.trim().is_empty())
                .for_each(renew);
            for line in &mut self.lights {
                line.cells.resize(self.columns.len(), String::new());
                renew(&mut line.cells[at]);
            }
        }
    }

    fn note(&mut self, light: usize, heading: &str) -> &mut String {
        let found = self.header.iter().position(|own| own == heading);
        let at = found.unwrap_or_else(|| self.add_column(heading.into(), Column::Notes));
        let cells = &mut self.lights[light].cells;
        cells.resize(self.columns.len(), String::new());
        &mut cells[at]
    }

    fn add(&mut self, Comment { light, place, text }: &Comment) {
        match (light, place) {
            (Some(light), Place::Beside(heading)) => match self.note(*light, heading) {
                note if note.trim().is_empty() => note.clone_from(text),
                note => *note += &format!("{BETWEEN_NOTES}{text}"),
            },
            (_, Place::Top) => self.title += &format!("{text}\r\n"),
            _ => self.below.push(vec![format!("# {}", text.trim_start_matches(['#', ' ']))]),
        }
    }

    fn remove(&mut self, Comment { light, place, text }: &Comment) {
        match (light, place) {
            (Some(light), Place::Beside(heading)) => {
                Some(self.note(*light, heading)).filter(|note| *note == text).map(std::mem::take);
            }
            (_, Place::Top) => {
                let ends = ['\r', '\n', self.sheet.separator.into()];
                let lines = self.title.split_inclusive('\n');
                self.title = lines.filter(|line| line.trim_end_matches(ends) != text).collect();
            }
            _ => {
                let others = self.lights.iter_mut().map(|line| &mut line.above);
                others
                    .chain([&mut self.below])
                    .for_each(|rows| rows.retain(|row| row.concat() != *text));
            }
        }
    }

    fn respell(&mut self) {
        for line in &mut self.lights {
            for (cell, column) in line.cells.iter_mut().zip(&self.columns) {
                if matches!(column, Column::Light(key) if !key.is_text()) {
                    *cell = unmistakable(cell);
                }
            }
        }
    }

    fn to_text(&self, ends_with_lf: bool) -> String {
        let lights = self.lights.iter().flat_map(|line| line.above.iter().chain([&line.cells]));
        let mut text =
            if ends_with_lf { self.title.replace("\r\n", "\n") } else { self.title.clone() };
        for row in [&self.header].into_iter().chain(lights).chain(&self.below) {
            if !row.is_empty() {
                let mut row = row.clone();
                row.resize(row.len().max(self.columns.len()), String::new());
                text += rows([row], self.sheet.separator).strip_suffix("\r\n").unwrap_or_default();
            }
            text += if ends_with_lf { "\n" } else { "\r\n" };
        }
        // Excel needs the mark to read other letters, and we need it to believe a question mark.
        let had_plain_text =
            !self.sheet.has_byte_order_mark && text.is_ascii() && !text.contains('?');
        if had_plain_text { text } else { format!("{BYTE_ORDER_MARK}{text}") }
    }
}

/// Whether the single value of `key` differs between two lights, even by the sign of a zero.
fn differs(key: Key, one: &Light, other: &Light) -> bool {
    !key.field.same(one, other) && cell(key, one) != cell(key, other)
}

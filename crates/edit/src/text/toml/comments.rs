//! Finding, adding and removing the comments of a TOML bank.

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, Value};

use super::{LEFTOVERS_NOTE, PREFACE};
use crate::{
    spelling::plain,
    text::{
        BYTE_ORDER_MARK,
        comments::{Comment, Place},
    },
};

/// The user's own comments in a TOML bank.
pub fn comments(text: &str) -> Vec<Comment> {
    text.trim_start_matches(BYTE_ORDER_MARK)
        .parse()
        .map(|document| of_document(&document))
        .unwrap_or_default()
}

/// The key of the list of lights, as the document spells it.
pub(super) fn list_key(document: &DocumentMut) -> String {
    let found = document.iter().find(|(_, item)| item.is_array_of_tables());
    found.map_or("light", |(key, _)| key).to_owned()
}

pub(super) fn of_document(document: &DocumentMut) -> Vec<Comment> {
    let mut found = Found::default();
    let list = list_key(document);
    for (name, item) in document.iter() {
        match item.as_array_of_tables().filter(|_| name == list) {
            Some(tables) => {
                for (index, table) in tables.iter().enumerate() {
                    found.light = Some(index);
                    found.table(table);
                }
                found.light = None;
            }
            None => found.entry(document, name, item),
        }
    }
    found.raw(Some(document.trailing()), &Place::End);
    found.comments
}

#[derive(Default)]
struct Found {
    light: Option<usize>,
    comments: Vec<Comment>,
}

impl Found {
    fn raw(&mut self, raw: Option<&RawString>, place: &Place) {
        let lines = text_of(raw).lines().map(str::trim).filter(|line| line.starts_with('#'));
        let is_ours = |line: &str| line == LEFTOVERS_NOTE || PREFACE.lines().any(|it| it == line);
        self.comments.extend(lines.filter(|line| !is_ours(line)).map(|line| Comment {
            light: self.light,
            place: place.clone(),
            text: line.into(),
        }));
    }

    fn decor(&mut self, decor: &Decor, place: &Place) {
        self.raw(decor.prefix(), place);
        self.raw(decor.suffix(), place);
    }

    fn table(&mut self, table: &Table) {
        self.decor(table.decor(), &Place::Top);
        table.iter().for_each(|(name, item)| self.entry(table, name, item));
    }

    fn entry(&mut self, table: &Table, name: &str, item: &Item) {
        let above = Place::Above(plain(name));
        table.key(name).inspect(|key| self.decor(key.leaf_decor(), &above));
        match item {
            Item::Value(value) => {
                self.inside(value, &above);
                self.decor(value.decor(), &Place::Beside(plain(name)));
            }
            Item::Table(table) => self.table(table),
            Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.table(table)),
            Item::None => {}
        }
    }

    /// Those in a list that runs over several lines.
    fn inside(&mut self, value: &Value, place: &Place) {
        let parts = value.as_array().into_iter().flatten();
        let members = value.as_inline_table().into_iter().flatten().map(|(_, member)| member);
        for part in parts.chain(members) {
            self.decor(part.decor(), place);
            self.inside(part, place);
        }
        self.raw(value.as_array().map(|array| array.trailing()), place);
    }
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// Changes the white space and comments at the place of `comment`, or at the nearest that the
/// document has. `change` is told whether that is the end of a line, and not whole lines.
fn rewrite(document: &mut DocumentMut, comment: &Comment, change: impl Fn(&str, bool) -> String) {
    let list = list_key(document);
    let table = match comment.light {
        Some(light) => {
            document.get_mut(&list).and_then(|it| it.as_array_of_tables_mut()?.get_mut(light))
        }
        None => Some(document.as_table_mut()),
    };
    if let Some(table) = table {
        if let Place::Above(name) | Place::Beside(name) = &comment.place
            && let Some((mut key, Item::Value(value))) =
                table.iter_mut().find(|it| plain(&it.0) == *name)
        {
            return match comment.place {
                Place::Beside(_) => {
                    let suffix = change(text_of(value.decor().suffix()), true);
                    value.decor_mut().set_suffix(suffix)
                }
                _ => {
                    let prefix = change(text_of(key.leaf_decor().prefix()), false);
                    key.leaf_decor_mut().set_prefix(prefix)
                }
            };
        }
        if comment.light.is_some() {
            let prefix = change(table.decor().prefix().map_or("\n", |it| text_of(Some(it))), false);
            return table.decor_mut().set_prefix(prefix);
        }
    }
    let trailing = change(text_of(Some(document.trailing())), false);
    document.set_trailing(trailing);
}

pub(super) fn add(document: &mut DocumentMut, comment: &Comment) {
    rewrite(document, comment, |old, ends_line| match old.trim_end_matches([' ', '\t']) {
        old if ends_line => format!("{old} {}", comment.text),
        old if old.is_empty() || old.ends_with('\n') => format!("{old}{}\n", comment.text),
        old => format!("{old}\n{}\n", comment.text),
    });
}

pub(super) fn remove(document: &mut DocumentMut, comment: &Comment) {
    rewrite(document, comment, |old, _| {
        old.split_inclusive('\n').filter(|line| line.trim() != comment.text).collect()
    });
}

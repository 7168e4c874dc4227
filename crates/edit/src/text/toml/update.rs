//! Writing a bank over the TOML that held an earlier state of it.

use soulslight_formats::btl::{Bank, Field, Light};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::{comments, lines, read, value, write};
use crate::{
    Error, ErrorKind, Key, Result,
    spelling::plain,
    text::{
        BYTE_ORDER_MARK, Heading, Revision,
        comments::{lacking, renumbered},
        document::{LEFTOVERS, OTHER, encode_leftovers},
    },
};

/// Writes the new bank of `revision` over `old_text`. It keeps that text's comments, and the
/// spelling of whatever has not changed.
pub fn update(old_text: &str, revision: &Revision<'_>) -> Result<String> {
    let old_text = old_text.trim_start_matches(BYTE_ORDER_MARK);
    if revision.comments.is_empty() && old_text == write(revision.old) {
        return Ok(write(revision.new));
    }
    let old: DocumentMut =
        old_text.parse().map_err(|cause| Error::caused_by(ErrorKind::Malformed, cause))?;
    let ours = renumbered(comments::of_document(&old), &revision.matching.new_of_old);
    let wanted = revision.comments.applied_to(&ours);
    let finish = |document: Option<DocumentMut>| {
        let mut document = document?;
        let present = comments::of_document(&document);
        lacking(&present, &wanted).iter().for_each(|it| comments::remove(&mut document, it));
        let present = comments::of_document(&document);
        lacking(&wanted, &present).iter().for_each(|it| comments::add(&mut document, it));
        let mut text = document.to_string();
        if old_text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        read(&text).is_ok_and(|back| back.to_bytes() == revision.new.to_bytes()).then_some(text)
    };
    // A text too oddly shaped to patch is written anew, with its comments, rather than wrongly.
    finish(patch(old, revision)).or_else(|| finish(write(revision.new).parse().ok())).ok_or_else(
        || {
            Error::new(
                ErrorKind::WouldLoseWork,
                "its comments cannot be kept; save it under another name",
            )
        },
    )
}

fn patch(mut document: DocumentMut, revision: &Revision<'_>) -> Option<DocumentMut> {
    let Revision { old, new, matching, .. } = *revision;
    let list = comments::list_key(&document);
    let tables =
        document.get(&list).and_then(Item::as_array_of_tables).cloned().unwrap_or_default();
    let unsaid = new.new_light();
    let old_unsaid = old.new_light();
    let mut patched = ArrayOfTables::new();
    for (light, was) in new.lights.iter().zip(&matching.old_of_new) {
        let mut table = match *was {
            Some(was) => {
                let mut table = tables.get(was)?.clone();
                // Another version gives other values to the fields that a table leaves out.
                let is_stale = |field: &&Field| {
                    !field.same(&old.lights[was], light) || !field.same(&old_unsaid, &unsaid)
                };
                for field in Light::FIELDS.iter().filter(is_stale) {
                    patch_field(&mut table, field, light, &unsaid);
                }
                table
            }
            None => Table::from_iter(lines(light, &unsaid)),
        };
        table.set_position(isize::MAX);
        patched.push(table);
    }
    document[&list] = patched.into();
    if (old.version, old.layout) != (new.version, new.layout) {
        patch_heading(&mut document, new);
    }
    match encode_leftovers(new) {
        Some(leftovers) => document[LEFTOVERS] = leftovers.into(),
        None => drop(document.remove(LEFTOVERS)),
    }
    Some(document)
}

fn patch_heading(document: &mut DocumentMut, bank: &Bank) {
    let mut missing = Heading::needed_by(bank);
    document.retain(|key, item| {
        let name = Heading::NAMES.into_iter().find(|name| plain(name) == plain(key));
        let Some((name, old)) = name.zip(item.as_value_mut()) else { return true };
        let Some(text) = Heading::text_of(name, bank) else { return false };
        missing.retain(|&it| it != name && (it, name) != ("version", "game"));
        replace(old, text.parse::<i64>().map_or_else(|_| text.into(), Value::from));
        true
    });
    for name in missing {
        let number = Heading::text_of(name, bank).and_then(|text| text.parse::<i64>().ok());
        document.extend(number.map(|number| (name, number)));
    }
}

/// Gives `field` its value in `light`, under the names that the table already has for it.
fn patch_field(table: &mut Table, field: &'static Field, light: &Light, unsaid: &Light) {
    let mut written = 0;
    let mut rewrite = |name: &str, old: Option<&mut Value>| {
        let key = Key::parse(name).ok().filter(|key| key.field.index == field.index);
        if let Some((key, old)) = key.zip(old) {
            replace(old, value(key, light));
            written |= key.bits();
        }
    };
    for (name, item) in table.iter_mut() {
        match item.as_table_like_mut().filter(|_| name.eq_ignore_ascii_case(OTHER)) {
            Some(other) => {
                other.iter_mut().for_each(|(name, it)| rewrite(&name, it.as_value_mut()))
            }
            None => rewrite(&name, item.as_value_mut()),
        }
    }
    let whole = Key::of(field);
    let missing: Vec<Key> = match written {
        0 => Vec::from_iter((!field.same(light, unsaid)).then_some(whole)),
        _ => whole.parts().filter(|part| part.bits() & written == 0).collect(),
    };
    table.extend(missing.into_iter().map(|key| (key.to_string(), value(key, light))));
}

/// Keeps the white space and comments round `old`, and round each part of a list.
fn replace(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(parts), Value::Array(new)) if parts.len() == new.len() => {
            parts.iter_mut().zip(new).for_each(|(old, new)| replace(old, new.clone()));
        }
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

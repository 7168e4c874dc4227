//! Banks as TOML, JSON and CSV. `docs/editing.md` shows each form.
//!
//! An error gives the line, or for CSV the cell. Whoever opened the file adds its name.

pub mod comments;
pub mod csv;
mod document;
pub mod json;
pub mod toml;

pub use comments::Revision;
use rayon::prelude::*;
use soulslight_engine::Profile;
use soulslight_formats::btl::{Bank, Layout, Light, MAX_LIGHTS, Version};

use crate::{Cell, Error, ErrorKind, Key, Result, spelling::plain};

/// The version of the text forms.
const FORMAT_VERSION: i64 = 1;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

fn too_many_lights() -> Error {
    Error::new(ErrorKind::Limit, format!("it has more than the limit of {MAX_LIGHTS} lights"))
}

/// A light as a text form gives it, before its bank's version is known.
#[derive(Clone)]
struct Draft {
    light: Light,
    /// For each field, a bit for each component that was given.
    given: [u8; Light::FIELDS.len()],
}

impl Draft {
    fn new() -> Self {
        Self { light: Light::default(), given: [0; _] }
    }

    fn set(&mut self, key: Key, cells: &[Cell<'_>]) -> Result<()> {
        let given = &mut self.given[key.field.index];
        if *given & key.bits() != 0 {
            return Err(key.error(format!("`{key}` is given twice")));
        }
        *given |= key.bits();
        key.set(&mut self.light, cells)
    }
}

/// What a text form says of the bank as a whole.
#[derive(Default, Clone, Copy, PartialEq)]
struct Heading {
    version: Option<Version>,
    layout: Option<Layout>,
}

impl Heading {
    const NAMES: [&str; 4] = ["format", "version", "record_size", "game"];

    /// The names that a text must give for `bank` to read back.
    fn needed_by(bank: &Bank) -> Vec<&'static str> {
        let is_usual = bank.layout == Bank::new(bank.version, Vec::new()).layout;
        if is_usual { vec!["version"] } else { vec!["version", "record_size"] }
    }

    /// What `bank` has under one of [`Heading::NAMES`]. Not every version has a game.
    fn text_of(name: &str, bank: &Bank) -> Option<String> {
        match name {
            "format" => Some(FORMAT_VERSION.to_string()),
            "version" => Some(bank.version.number().to_string()),
            "record_size" => Some(bank.layout.record_size().to_string()),
            _ => {
                let game = Profile::ALL.into_iter().find(|game| game.bank_version == bank.version);
                game.map(|game| game.id.into())
            }
        }
    }

    /// `name` is one of [`Heading::NAMES`].
    fn set(&mut self, name: &str, cell: &Cell<'_>) -> Result<()> {
        let number = cell.integer().and_then(|number| u32::try_from(number).ok());
        let wrong = |expected: &str| {
            Error::malformed(format!("`{name}` is \"{cell}\", expected {expected}"))
        };
        let old = *self;
        match name {
            "format" if cell.integer() == Some(FORMAT_VERSION) => {}
            "format" => {
                return Err(wrong(&format!("{FORMAT_VERSION}; a newer soulslight may read it")));
            }
            "version" => {
                self.version = Some(
                    number
                        .and_then(Version::new)
                        .ok_or_else(|| wrong("1, 2, 5, 6, 15, 16, 18 or 19"))?,
                )
            }
            "record_size" => {
                self.layout = Some(
                    number
                        .and_then(|size| Layout::with_record_size(size as usize))
                        .ok_or_else(|| wrong("192, 200, 232 or 240"))?,
                )
            }
            _ => {
                let is_named = |game: &&Profile| plain(game.id) == plain(&cell.to_string());
                let game = Profile::ALL.into_iter().find(is_named);
                self.version =
                    Some(game.ok_or_else(|| wrong("sekiro or elden-ring"))?.bank_version);
            }
        }
        let same = old.version.is_none_or(|it| Some(it) == self.version)
            && old.layout.is_none_or(|it| Some(it) == self.layout);
        if same {
            Ok(())
        } else {
            Err(Error::malformed(format!("`{name}` is \"{cell}\" here, but something else above")))
        }
    }

    /// Fields that were not given take a new light's values in this version.
    fn finish(self, drafts: Vec<Draft>) -> Result<Bank> {
        let version = self.version.ok_or_else(|| {
            Error::malformed("it has no `version`: give 16 for Sekiro or 18 for Elden Ring")
        })?;
        let mut bank = Bank::new(version, Vec::new());
        bank.layout = self.layout.unwrap_or(bank.layout);
        let (new, usual) = (bank.new_light(), Light::default());
        let differing: Vec<_> = Light::FIELDS
            .iter()
            .filter(|field| !field.same(&new, &usual) || !bank.layout.holds(field))
            .collect();
        for (index, Draft { mut light, given }) in drafts.into_iter().enumerate() {
            for field in &differing {
                if given[field.index] == 0 {
                    field.copy(&new, &mut light);
                } else if !bank.layout.holds(field) && !field.same(&new, &light) {
                    return Err(Key::of(field).not_held().at(|it| it.light = Some(index)));
                }
            }
            bank.lights.push(light);
        }
        Ok(bank)
    }
}

/// Adds the text of each light and its index. Batches keep the pieces from doubling the memory.
pub(crate) fn append_each(
    text: &mut String,
    lights: &[Light],
    piece: impl Fn(usize, &Light) -> String + Sync,
) {
    const BATCH: usize = 4096;
    for (batch, lights) in lights.chunks(BATCH).enumerate() {
        let lights = lights.par_iter().with_min_len(256).enumerate();
        text.par_extend(lights.map(|(at, light)| piece(batch * BATCH + at, light)));
    }
}

/// The fields that a short table shows: those that always matter, then whatever is not as in `new`.
fn shown_keys<'a>(light: &'a Light, new: &'a Light) -> impl Iterator<Item = Key> + 'a {
    const ALWAYS: [&str; 8] = [
        "name",
        "kind",
        "position",
        "radius",
        "diffuse_color",
        "diffuse_power",
        "specular_color",
        "specular_power",
    ];
    static ORDER: std::sync::LazyLock<Vec<Key>> = std::sync::LazyLock::new(|| {
        let mut keys: Vec<Key> = Light::FIELDS.iter().map(Key::of).collect();
        let rank = |key: &Key| {
            ALWAYS.iter().position(|&name| name == key.field.name).unwrap_or(ALWAYS.len())
        };
        keys.sort_by_key(|key| (key.is_unknown(), key.field.name == "id", rank(key)));
        keys
    });
    ORDER
        .iter()
        .enumerate()
        .filter(|(at, key)| *at < ALWAYS.len() || !key.field.same(light, new))
        .map(|(_, &key)| key)
}

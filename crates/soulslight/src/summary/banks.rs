//! Banks, folders of banks and merges.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use soulslight_edit::{
    Change, ChangeKind, Conflict, Error, Key, LightFields, Merged, Result, Side,
};
use soulslight_formats::btl::{Bank, Light, LightKind};
use soulslight_game::{BankFile, GameFolder, files::serialize_path};

use crate::serialize::text;

#[derive(Serialize)]
struct Indexed<'a> {
    index: usize,
    #[serde(flatten)]
    fields: LightFields<'a>,
}

/// A bank with its file.
#[derive(Debug, Clone, Serialize)]
pub struct BankSummary {
    /// The bank's file.
    #[serde(serialize_with = "serialize_path")]
    pub file: PathBuf,
    /// The codec of the DCX that the bank came in, such as `KRAK`.
    pub codec: Option<&'static str>,
    /// The bank's version.
    pub version: u32,
    /// The bytes of one light's record.
    pub record_size: usize,
    /// The bank. It serializes as its lights, one at a time.
    #[serde(rename = "lights", serialize_with = "lights")]
    pub bank: Bank,
}

fn lights<S: Serializer>(bank: &Bank, out: S) -> Result<S::Ok, S::Error> {
    let indexed = |(index, light)| Indexed { index, fields: LightFields { bank, light } };
    out.collect_seq(bank.lights.iter().enumerate().map(indexed))
}

impl BankSummary {
    /// The summary of `file`, which came from `path`.
    pub fn new(BankFile { bank, wrapper, .. }: BankFile, path: &Path) -> Self {
        Self {
            file: path.to_owned(),
            codec: wrapper.map(|header| header.codec().tag()),
            version: bank.version.number(),
            record_size: bank.layout.record_size(),
            bank,
        }
    }
}

/// One light of a bank. It serializes as its index, and then each field that its bank holds.
#[derive(Debug, Clone)]
pub struct StoredLight {
    /// The light's index in its bank.
    pub index: usize,
    /// The light's values.
    pub light: Light,
    /// An empty bank of the same version, which says what fields the light has.
    pub bank: Bank,
}

impl StoredLight {
    /// Light `index` of `bank`.
    pub fn of(bank: &Bank, index: usize) -> Result<Self> {
        let light =
            bank.lights.get(index).ok_or_else(|| Error::no_light(index, bank.lights.len()))?;
        let mut empty = Bank::new(bank.version, Vec::new());
        empty.layout = bank.layout;
        Ok(Self { index, light: light.clone(), bank: empty })
    }
}

impl Serialize for StoredLight {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { index, light, bank } = self;
        Indexed { index: *index, fields: LightFields { bank, light } }.serialize(out)
    }
}

/// How many lights the banks under a folder have.
#[derive(Debug, Clone, Serialize)]
pub struct FolderSummary {
    /// The lights of all the banks.
    pub lights: usize,
    /// The banks that were read.
    pub banks: Vec<BankRow>,
    /// The banks that could not be read.
    pub unreadable: Vec<UnreadableRow>,
}

/// One bank of a [`FolderSummary`].
#[derive(Debug, Clone, Serialize)]
pub struct BankRow {
    /// The bank's file, from the folder.
    #[serde(serialize_with = "serialize_path")]
    pub file: PathBuf,
    /// The bank's version.
    pub version: u32,
    /// How many lights it has.
    pub lights: usize,
    /// How many of them are points.
    pub points: usize,
    /// How many of them are spots.
    pub spots: usize,
    /// How many of them are baked.
    pub baked: usize,
    /// How many of them cast shadows.
    pub shadow_casters: usize,
}

/// A bank that could not be read.
#[derive(Debug, Clone, Serialize)]
pub struct UnreadableRow {
    /// Why not. It serializes as its text.
    #[serde(serialize_with = "text")]
    pub error: Error,
}

impl FolderSummary {
    /// Reads each of the [banks](GameFolder::banks) under `path`.
    pub fn of(folder: &GameFolder, path: &Path) -> Result<Self> {
        let row = |file: PathBuf| {
            let bank = BankFile::open(&file)?.bank;
            let count = |test: fn(&&Light) -> bool| bank.lights.iter().filter(test).count();
            Ok(BankRow {
                file: file.strip_prefix(path).unwrap_or(&file).to_owned(),
                version: bank.version.number(),
                lights: bank.lights.len(),
                points: count(|it| it.kind == LightKind::Point),
                spots: count(|it| it.kind == LightKind::Spot),
                baked: count(|it| it.baked.is_set()),
                shadow_casters: count(|it| it.cast_shadows.is_set()),
            })
        };
        let rows: Vec<Result<BankRow>> = folder.banks(path)?.into_par_iter().map(row).collect();
        let errors = rows.iter().filter_map(|row| row.as_ref().err().cloned());
        Ok(Self {
            lights: rows.iter().flatten().map(|row| row.lights).sum(),
            unreadable: errors.map(|error| UnreadableRow { error }).collect(),
            banks: rows.into_iter().flatten().collect(),
        })
    }
}

/// What a merge took from each side, and what is left to decide.
#[derive(Debug, Clone, Serialize)]
pub struct MergeSummary {
    /// How many lights the merged bank has.
    pub lights: usize,
    /// Our changes that are in no conflict.
    pub taken_from_ours: Vec<TakenRow>,
    /// Their changes that are in no conflict.
    pub taken_from_theirs: Vec<TakenRow>,
    /// The lights that the sides disagree about.
    pub conflicts: Vec<ConflictRow>,
}

/// One change that a merge took.
#[derive(Debug, Clone, Serialize)]
pub struct TakenRow {
    /// What was done to the light.
    pub change: ChangeKind,
    /// The light's index in the merged bank, unless it was removed.
    pub light: Option<usize>,
    /// The fields that were changed.
    pub fields: Vec<Key>,
    /// The light's name.
    pub name: String,
}

/// One conflict of a merge.
#[derive(Debug, Clone, Serialize)]
pub struct ConflictRow {
    /// The light's index in the base.
    pub base_light: usize,
    /// The light's name.
    pub name: Option<String>,
    /// Our values of the fields in dispute, or else `removed` or `changed`.
    pub ours: String,
    /// Their values of the fields in dispute, or else `removed` or `changed`.
    pub theirs: String,
    /// The indices of the two sides in the merged bank.
    pub kept_as_lights: Vec<usize>,
    /// Why the changes were not combined, if one side's light could be another.
    pub doubt: Option<&'static str>,
}

impl From<&Merged> for MergeSummary {
    fn from(Merged { bank, conflicts, ours, theirs }: &Merged) -> Self {
        let contested = BTreeSet::from_iter(conflicts.iter().map(|it| it.base));
        let taken = |side: &Side| {
            let is_taken =
                |it: &&Change| it.old.as_ref().is_none_or(|old| !contested.contains(&old.0));
            let row = |change: &Change| TakenRow {
                change: change.kind(),
                light: change.new.as_ref().and_then(|new| side.to_merged.new_of_old[new.0]),
                fields: change.keys().collect(),
                name: change.light().1.name.clone(),
            };
            side.diff.changes.iter().filter(is_taken).map(row).collect()
        };
        let row = |it: &Conflict| {
            let values = |light| {
                Vec::from_iter(it.keys.iter().map(|key| format!("{key} = {}", key.show(light))))
            };
            let side = |index: Option<usize>| match index {
                None => "removed".into(),
                Some(_) if it.keys.is_empty() => "changed".into(),
                Some(index) => values(&bank.lights[index]).join("; "),
            };
            ConflictRow {
                base_light: it.base,
                name: it.ours.or(it.theirs).map(|index| bank.lights[index].name.clone()),
                ours: side(it.ours),
                theirs: side(it.theirs),
                kept_as_lights: it.ours.into_iter().chain(it.theirs).collect(),
                doubt: it.is_tie.then_some("it is not clear which light one side changed"),
            }
        };
        Self {
            lights: bank.lights.len(),
            taken_from_ours: taken(ours),
            taken_from_theirs: taken(theirs),
            conflicts: conflicts.iter().map(row).collect(),
        }
    }
}

//! What differs between two banks, by light and by field.

use serde::{Serialize, Serializer};
use soulslight_formats::btl::{Bank, Light};

use crate::{FieldValue, Finding, Key, Matching, Problem, words::counted};

/// What has happened to a light.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// Only the new bank has the light.
    Added,
    /// Only the old bank has the light.
    Removed,
    /// Both banks have the light, with other values.
    Changed,
}

/// One light that differs between two banks.
#[derive(Debug, Clone)]
pub struct Change {
    /// The light's index and values in the old bank, or `None` if it was added.
    pub old: Option<(usize, Light)>,
    /// The light's index and values in the new bank, or `None` if it was removed.
    pub new: Option<(usize, Light)>,
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Sides<T> {
            old: Option<T>,
            new: Option<T>,
        }
        #[derive(Serialize)]
        struct Shape<'a> {
            change: ChangeKind,
            #[serde(flatten)]
            indices: Sides<usize>,
            name: &'a str,
            #[serde(serialize_with = "as_map")]
            fields: Vec<(Key, Sides<FieldValue<'a>>)>,
        }
        fn as_map<S: Serializer>(
            pairs: &[(Key, impl Serialize)],
            out: S,
        ) -> Result<S::Ok, S::Error> {
            out.collect_map(pairs.iter().map(|(key, value)| (key, value)))
        }
        let (old, new) = (self.old.as_ref(), self.new.as_ref());
        let values = |key: Key| Sides {
            old: old.map(|it| key.value(&it.1)),
            new: new.map(|it| key.value(&it.1)),
        };
        let shape = Shape {
            change: self.kind(),
            indices: Sides { old: old.map(|it| it.0), new: new.map(|it| it.0) },
            name: &self.light().1.name,
            fields: self.keys().map(|key| (key, values(key))).collect(),
        };
        shape.serialize(out)
    }
}

impl Change {
    /// Whether the light was added, removed or changed.
    pub fn kind(&self) -> ChangeKind {
        match (&self.old, &self.new) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        }
    }

    /// The fields that differ, if both sides have the light.
    pub fn keys(&self) -> impl Iterator<Item = Key> + '_ {
        let both = self.old.as_ref().zip(self.new.as_ref());
        both.into_iter().flat_map(|(old, new)| old.1.differences(&new.1)).map(Key::of)
    }

    /// The light's index and values: in the new bank, or else in the old one.
    pub fn light(&self) -> &(usize, Light) {
        self.new.as_ref().or(self.old.as_ref()).expect("a change has at least one side")
    }

    /// What the game gets wrong of it, if the old light is the game's own, because baked light
    /// cannot be changed.
    pub fn baking_problem(&self) -> Option<Problem> {
        let is_baked = |side: &Option<(usize, Light)>| side.as_ref().map(|it| it.1.baked.is_set());
        let is_only_renamed = || self.keys().all(|key| ["name", "id"].contains(&key.field.name));
        match (is_baked(&self.old), is_baked(&self.new)) {
            (Some(true), Some(true)) if is_only_renamed() => None,
            (Some(true) | None, Some(true)) => Some(Problem::BakedChanged),
            (Some(true), Some(false)) => Some(Problem::BakedTwice),
            (Some(true), None) => Some(Problem::BakedRemoved),
            (Some(false), Some(true)) => Some(Problem::NeverBaked),
            _ => None,
        }
    }
}

/// How many lights differ in each way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Tally {
    /// Lights that only the new bank has.
    pub added: usize,
    /// Lights that only the old bank has.
    pub removed: usize,
    /// Lights that both have, with other values.
    pub changed: usize,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { added, removed, changed } = *self;
        write!(out, "{} added, {removed} removed, {changed} changed", counted(added, "light"))
    }
}

/// Everything that differs, but for padding and the signs of zeros.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Diff {
    /// The version and the record size of the old bank and of the new one, if those differ.
    pub versions_and_record_sizes: Option<[(u32, usize); 2]>,
    /// Whether the lights that both have are in another order.
    pub reordered: bool,
    /// Removals, then changes and additions in the new bank's order.
    pub changes: Vec<Change>,
}

impl Diff {
    /// Compares `old` with `new`.
    pub fn new(old: &Bank, new: &Bank) -> Self {
        Self::paired(old, new, &Matching::new(&old.lights, &new.lights))
    }

    /// Compares `old` with `new`, given which light is which.
    pub fn paired(old: &Bank, new: &Bank, matching: &Matching) -> Self {
        let side = |bank: &Bank, index: usize| (index, bank.lights[index].clone());
        let removed = (0..old.lights.len())
            .filter(|&at| matching.new_of_old[at].is_none())
            .map(|at| Change { old: Some(side(old, at)), new: None });
        let others = (matching.old_of_new.iter().enumerate())
            .filter(|&(at, was)| was.is_none_or(|was| !old.lights[was].equal(&new.lights[at])))
            .map(|(at, was)| Change {
                old: was.map(|was| side(old, was)),
                new: Some(side(new, at)),
            });
        let forms = [old, new].map(|bank| (bank.version.number(), bank.layout.record_size()));
        Self {
            versions_and_record_sizes: (forms[0] != forms[1]).then_some(forms),
            reordered: matching.is_reordered(),
            changes: removed.chain(others).collect(),
        }
    }

    /// How many lights were added, removed and changed.
    pub fn tally(&self) -> Tally {
        let added = self.changes.iter().filter(|change| change.old.is_none()).count();
        let removed = self.changes.iter().filter(|change| change.new.is_none()).count();
        Tally { added, removed, changed: self.changes.len() - added - removed }
    }

    /// The changes that the game gets wrong, if the old bank is the game's own.
    pub fn baking_findings(&self) -> Vec<Finding> {
        Finding::grouped(
            self.changes.iter().filter_map(|it| Some((it.baking_problem()?, it.light().0))),
        )
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.versions_and_record_sizes.is_none() && !self.reordered && self.changes.is_empty()
    }
}

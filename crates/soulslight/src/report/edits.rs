//! Reports on differences, merges, findings and folders of banks.

use std::{collections::BTreeSet, fmt, path::Path};

use rayon::prelude::*;
use serde_json::{Value, json};
use soulslight_formats::btl::{Light, LightKind};

use super::{
    Listing, Report,
    materials::path,
    table::{counted, name_lights, printable, rounded},
};
use crate::{
    BankFile, Checked, Edited, GameFolder, Result,
    edit::{Change, Diff, Finding, Merged, Problem, Side},
};

fn kind_of(change: &Change) -> &'static str {
    match (&change.old, &change.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    }
}

fn change_json(change: &Change) -> Value {
    let side = |side: &Option<(usize, Light)>, key: crate::text::Key| {
        side.as_ref().map(|(_, light)| key.to_json(light))
    };
    let fields: Value = change
        .keys()
        .map(|key| {
            (key.to_string(), json!({"old": side(&change.old, key), "new": side(&change.new, key)}))
        })
        .collect();
    let [old, new] = [&change.old, &change.new].map(|side| side.as_ref().map(|side| side.0));
    json!({"change": kind_of(change), "old": old, "new": new, "name": change.light().1.name, "fields": fields})
}

impl Report for Diff {
    fn to_json(&self) -> Value {
        json!({"versions_and_record_sizes": self.forms, "reordered": self.reordered, "changes": self.changes.iter().map(change_json).collect::<Value>()})
    }
}

impl fmt::Display for Diff {
    /// One line for each light.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some([old, new]) = self.forms {
            writeln!(
                out,
                "version {} with {}-byte records -> version {} with {}-byte records",
                old.0, old.1, new.0, new.1
            )?;
        }
        if self.reordered {
            writeln!(out, "the lights are in another order")?;
        }
        for change in &self.changes {
            let (index, light) = change.light();
            let (sign, what) = match (&change.old, &change.new) {
                (Some((_, old)), Some(_)) => (
                    '~',
                    change
                        .keys()
                        .map(|key| format!("{key} {} -> {}", key.show(old), key.show(light)))
                        .collect::<Vec<_>>()
                        .join("; "),
                ),
                (old, _) => (
                    if old.is_some() { '-' } else { '+' },
                    format!("{} at {}", light.kind.name(), rounded(&light.position, 3)),
                ),
            };
            writeln!(
                out,
                "{}",
                printable(format!("{sign} light {index} \"{}\": {what}", light.name))
            )?;
        }
        Ok(())
    }
}

/// What an edit changed in each bank.
#[derive(Debug, Clone, Copy)]
pub struct EditReport<'a>(pub &'a [Edited]);

impl EditReport<'_> {
    /// A sentence for each bank whose changes the game will not show.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.0.iter().flat_map(|edited| {
            edited.unseen.iter().map(|Finding { problem, lights }| {
                let what = match problem {
                    Problem::BakedTwice => "no longer baked, but the game keeps the baked light too, so it is there twice",
                    Problem::NeverBaked => "marked as baked, but nothing bakes it, so the game will not show it",
                    _ => "baked, so the game will not show this edit",
                };
                format!("{}: {}: {what}", edited.source.display(), name_lights(lights))
            })
        });
        notes.collect()
    }
}

impl Report for EditReport<'_> {
    fn to_json(&self) -> Value {
        self.0.iter().map(|it| json!({"file": path(&it.source), "chosen": it.chosen, "changes": it.diff.to_json()["changes"]})).collect()
    }
}

impl fmt::Display for EditReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Edited { source, chosen, diff, .. } in self.0.iter().filter(|it| it.chosen > 0) {
            write!(
                out,
                "{}: {} chosen, {} changed\n{diff}",
                source.display(),
                counted(*chosen, "light"),
                diff.changes.len()
            )?;
        }
        Ok(())
    }
}

impl From<&Merged> for Listing {
    fn from(Merged { bank, conflicts, ours, theirs }: &Merged) -> Self {
        let rows = conflicts.iter().map(|it| {
            let side = |index: Option<usize>| match index.map(|index| &bank.lights[index]) {
                None => "removed".into(),
                Some(_) if it.keys.is_empty() => "changed".into(),
                Some(light) => it
                    .keys
                    .iter()
                    .map(|key| format!("{key} = {}", key.show(light)))
                    .collect::<Vec<_>>()
                    .join("; "),
            };
            let name = it.ours.or(it.theirs).map(|index| bank.lights[index].name.clone());
            [
                it.base.into(),
                name.into(),
                side(it.ours).into(),
                side(it.theirs).into(),
                it.ours.into_iter().chain(it.theirs).collect(),
                it.is_tie.then_some("it is not clear which light one side changed").into(),
            ]
        });
        let taken = |side: &Side| {
            let contested = BTreeSet::from_iter(conflicts.iter().map(|it| it.base));
            let is_taken =
                |it: &&Change| it.old.as_ref().is_none_or(|old| !contested.contains(&old.0));
            let row = |change: &Change| {
                let light = change.new.as_ref().and_then(|new| side.to_merged.new_of_old[new.0]);
                let fields = change.keys().map(|key| key.to_string()).collect();
                [kind_of(change).into(), light.into(), fields, change.light().1.name.clone().into()]
            };
            Vec::from_iter(side.diff.changes.iter().filter(is_taken).map(row))
        };
        const TAKEN: &[&str; 4] = &["change", "light", "fields", "name"];
        Self::default()
            .fact("lights", bank.lights.len())
            .table("taken_from_ours", TAKEN, taken(ours))
            .table("taken_from_theirs", TAKEN, taken(theirs))
            .table(
                "conflicts",
                &["base_light", "name", "ours", "theirs", "kept_as_lights", "doubt"],
                rows,
            )
    }
}

/// The findings of some banks.
#[derive(Debug)]
pub struct CheckReport(pub Vec<Checked>);

impl CheckReport {
    /// How many findings there are, and how many banks could not be read.
    pub fn counts(&self) -> [usize; 2] {
        [
            self.0.iter().flat_map(|bank| &bank.1).map(Vec::len).sum(),
            self.0.iter().filter(|bank| bank.1.is_err()).count(),
        ]
    }
}

impl Report for CheckReport {
    fn to_json(&self) -> Value {
        let bank = |(file, outcome): &Checked| {
            let findings = outcome.iter().flatten().map(|it| {
                let (problem, cause, cure) =
                    (it.problem.name(), it.problem.cause(), it.problem.cure());
                json!({"problem": problem, "lights": it.lights, "cause": cause, "cure": cure})
            });
            json!({"file": path(file), "error": outcome.as_ref().err().map(|error| error.to_string()), "findings": findings.collect::<Value>()})
        };
        json!({"banks": self.0.iter().map(bank).collect::<Value>()})
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (file, outcome) in &self.0 {
            outcome.as_ref().err().map_or(Ok(()), |error| writeln!(out, "unreadable: {error}"))?;
            for finding in outcome.iter().flatten() {
                let (cause, cure) = (finding.problem.cause(), finding.problem.cure());
                writeln!(
                    out,
                    "{}: {}\n  cause: {cause}\n  cure: {cure}",
                    file.display(),
                    name_lights(&finding.lights)
                )?;
            }
        }
        let [findings, unreadable] = self.counts();
        writeln!(
            out,
            "{}: {}, {unreadable} unreadable",
            counted(self.0.len(), "bank"),
            counted(findings, "finding")
        )
    }
}

/// How many lights of each kind the banks under a folder have.
#[derive(Debug)]
pub struct BankCensus {
    /// A row for each bank, and their total.
    pub listing: Listing,
    /// How many banks could not be read.
    pub unreadable: usize,
}

impl BankCensus {
    /// Reads each of the [banks](GameFolder::banks) under `folder`.
    pub fn of(game: &GameFolder, folder: &Path) -> Result<Self> {
        census(game, folder)
    }
}

fn census(game: &GameFolder, folder: &Path) -> Result<BankCensus> {
    let count = |file: &Path| -> Result<(u32, [usize; 5])> {
        let bank = BankFile::open(file)?.bank;
        let tests: [fn(&Light) -> bool; 5] = [
            |_| true,
            |it| it.kind == LightKind::Point,
            |it| it.kind == LightKind::Spot,
            |it| it.baked.is_set(),
            |it| it.cast_shadows.is_set(),
        ];
        Ok((
            bank.version.number(),
            tests.map(|test| bank.lights.iter().filter(|light| test(light)).count()),
        ))
    };
    let banks: Vec<_> =
        game.banks(folder)?.into_par_iter().map(|file| (count(&file), file)).collect();
    let rows = banks.iter().filter_map(|(counts, file)| {
        let (version, [lights, points, spots, baked, casters]) = *counts.as_ref().ok()?;
        Some([
            path(file.strip_prefix(folder).unwrap_or(file)),
            version.into(),
            lights.into(),
            points.into(),
            spots.into(),
            baked.into(),
            casters.into(),
        ])
    });
    let unreadable = banks.iter().filter(|bank| bank.0.is_err()).count();
    let listing = Listing::default()
        .fact(
            "lights",
            banks.iter().flat_map(|bank| &bank.0).map(|counts| counts.1[0]).sum::<usize>(),
        )
        .table(
            "banks",
            &["file", "version", "lights", "points", "spots", "baked", "shadow_casters"],
            rows,
        )
        .table(
            "unreadable",
            &["error"],
            banks.iter().filter_map(|bank| Some([bank.0.as_ref().err()?.to_string().into()])),
        );
    Ok(BankCensus { listing, unreadable })
}

//! Reports on differences, merges, findings and folders of banks.

use std::{fmt, path::Path};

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
    edit::{Change, Diff, Merged},
};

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
    let kind = if old.is_none() {
        "added"
    } else if new.is_none() {
        "removed"
    } else {
        "changed"
    };
    json!({"change": kind, "old": old, "new": new, "name": change.light().1.name, "fields": fields})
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
        let note = |edited: &Edited| {
            let unseen: Vec<usize> = edited
                .diff
                .changes
                .iter()
                .filter(|it| it.is_unseen())
                .map(|it| it.light().0)
                .collect();
            let advice =
                "baked, so the game will not show this edit; `baked=false` draws a light live";
            (!unseen.is_empty())
                .then(|| format!("{}: {}: {advice}", edited.source.display(), name_lights(&unseen)))
        };
        self.0.iter().filter_map(note).collect()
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
    fn from(Merged { bank, conflicts }: &Merged) -> Self {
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
            ]
        });
        Self::default().fact("lights", bank.lights.len()).table(
            "conflicts",
            &["base_light", "name", "ours", "theirs", "kept_as_lights"],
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
                let [problem, cause, cure] = it.problem.describe();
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
                let [_, cause, cure] = finding.problem.describe();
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

/// A row for each bank under `folder`, and their totals.
pub(super) fn census(folder: &Path) -> Result<Listing> {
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
    let banks: Vec<_> = GameFolder::default()
        .banks(folder)?
        .into_par_iter()
        .map(|file| (count(&file), file))
        .collect();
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
    Ok(Listing::default()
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
        ))
}

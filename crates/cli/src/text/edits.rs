//! Differences, edits and findings.

use std::io::{self, Write};

use serde::Serialize;
use soulslight::{
    edit::{
        Change, Diff, Finding,
        words::{counted, name_lights, printable, rounded},
    },
    game::{CheckedBank, EditedBank},
};

use super::Text;

impl Text for Change {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (index, light) = self.light();
        let place = || format!("{} at {}", light.kind.name(), rounded(&light.position, 3));
        let (sign, what) = match (&self.old, &self.new) {
            (Some((_, old)), Some(_)) => {
                let values = self
                    .keys()
                    .map(|key| format!("{key} {} -> {}", key.show(old), key.show(light)));
                ('~', Vec::from_iter(values).join("; "))
            }
            (Some(_), None) => ('-', place()),
            (None, _) => ('+', place()),
        };
        writeln!(out, "{}", printable(format!("{sign} light {index} \"{}\": {what}", light.name)))
    }
}

impl Text for Diff {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(sides) = self.versions_and_record_sizes {
            let [old, new] =
                sides.map(|(version, size)| format!("version {version} with {size}-byte records"));
            writeln!(out, "{old} -> {new}")?;
        }
        if self.reordered {
            writeln!(out, "the lights are in another order")?;
        }
        self.changes.iter().try_for_each(|change| change.write(out))
    }
}

impl Text for Vec<EditedBank> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for EditedBank { file, chosen, changes, .. } in self.iter().filter(|it| it.chosen > 0) {
            let chosen = counted(*chosen, "light");
            writeln!(out, "{}: {chosen} chosen, {} changed", file.display(), changes.len())?;
            changes.iter().try_for_each(|change| change.write(out))?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub struct CheckReport {
    pub banks: Vec<CheckedBank>,
}

impl CheckReport {
    pub fn findings(&self) -> usize {
        self.banks.iter().map(|bank| bank.findings.len()).sum()
    }

    pub fn unreadable(&self) -> usize {
        self.banks.iter().filter(|bank| bank.error.is_some()).count()
    }
}

impl Text for CheckReport {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for CheckedBank { file, error, findings } in &self.banks {
            error.iter().try_for_each(|error| writeln!(out, "unreadable: {error}"))?;
            for Finding { problem, lights } in findings {
                writeln!(out, "{}: {}", file.display(), name_lights(lights))?;
                writeln!(out, "  cause: {}\n  cure: {}", problem.cause(), problem.cure())?;
            }
        }
        let (banks, findings) =
            (counted(self.banks.len(), "bank"), counted(self.findings(), "finding"));
        writeln!(out, "{banks}: {findings}, {} unreadable", self.unreadable())
    }
}

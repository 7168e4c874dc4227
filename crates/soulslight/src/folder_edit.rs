//! One edit of every bank that a path stands for, saved all together or not at all.

use std::path::{Path, PathBuf};

use crate::{
    BankFile, DEMO, Error, GameFolder, Result, SaveOptions, Saved,
    bank_folder::{is_folder, named_bank},
    batch::Expected,
    edit::{Action, Applied, Diff, Edit, Finding, Matching},
    error::{InFile, in_parallel},
    save::{History, Pending, commit},
};

/// How often an edit is made again because another save got in first.
const MOST_ATTEMPTS: usize = 20;

/// One bank's share of an edit.
#[derive(Debug, Clone)]
pub struct Edited {
    /// The file that was read, or the one that a new bank is to have.
    pub source: PathBuf,
    /// The edited bank.
    pub file: BankFile,
    /// How many lights were chosen or added.
    pub chosen: usize,
    /// What the edit changed.
    pub diff: Diff,
    /// The changed lights that the game will not show as they now are, because of baking.
    pub unseen: Vec<Finding>,
    /// What saving it did, if it was saved.
    pub saved: Option<Saved>,
    matching: Matching,
}

impl GameFolder {
    /// Makes `edit` in each of [`GameFolder::banks`], in memory. One that fails stops them all.
    /// Adding a light to a map that has no bank starts one.
    pub fn edit(&self, path: &Path, edit: &Edit) -> Result<Vec<Edited>> {
        let new = named_bank(path)
            .filter(|&name| edit.action == Action::Add && self.find_bank(name).is_none())
            .and_then(|name| self.new_bank(name));
        if let Some((path, bank)) = new {
            let file = BankFile::from(bank);
            file.remember(&path, Expected::Absent);
            return Ok(vec![self.edit_one(path, &file, edit)?]);
        }
        let banks = self.banks(path)?;
        if banks.len() > 1 && !edit.selection.indices.is_empty() {
            let problem = format!(
                "it has {} banks, and an index means another light in each; name one bank",
                banks.len()
            );
            return Err(Error::file(path, problem));
        }
        let one = |source: PathBuf| self.edit_one(source.clone(), &BankFile::open(source)?, edit);
        let edited: Vec<Edited> = in_parallel(banks, one)?;
        edit.check_naming(edited.iter().map(|it| it.chosen).sum()).in_file(path)?;
        Ok(edited)
    }

    fn edit_one(&self, source: PathBuf, file: &BankFile, edit: &Edit) -> Result<Edited> {
        let Applied { bank, chosen, matching } = edit.apply(&file.bank).in_file(&source)?;
        let diff = Diff::paired(&file.bank, &bank, &matching);
        let mut unseen = diff.baking_findings();
        // An edit that brings a light back to what the game has is no mistake.
        if let Some(own) = Some(&source)
            .filter(|_| !unseen.is_empty())
            .and_then(|it| self.shipped_bank(it).ok()?)
        {
            let standing = Diff::new(&own, &bank).baking_findings();
            unseen.retain(|found| standing.iter().any(|it| it.problem == found.problem));
        }
        Ok(Edited {
            source,
            file: file.with_bank(bank),
            chosen,
            diff,
            unseen,
            saved: None,
            matching,
        })
    }

    /// Makes `edit` as [`GameFolder::edit`] does, and saves each bank that it changed: as `output`
    /// if that is given, and otherwise to [`GameFolder::destination_of`] it.
    ///
    /// Either all are saved or none is. If another save gets in first, the edit is made again on
    /// top of that.
    pub fn edit_and_save(
        &self,
        path: &Path,
        edit: &Edit,
        output: Option<&Path>,
        options: SaveOptions,
    ) -> Result<Vec<Edited>> {
        if output.is_some() && is_folder(path) {
            return Err(Error::file(
                path,
                "-o names one file, and a folder has many banks; use --mod-dir",
            ));
        }
        let attempt = || {
            let mut edited = self.edit(path, edit)?;
            let is_due = |it: &Edited| it.chosen > 0 && (output.is_some() || !it.diff.is_empty());
            let due = Vec::from_iter(edited.iter().filter(|it| is_due(it)));
            let saved = commit(in_parallel(due, |it| {
                Ok::<_, Error>((&it.file, self.prepare(it, output, options)?))
            })?)?;
            let due = edited.iter_mut().filter(|it| is_due(it));
            due.zip(saved).for_each(|(edited, saved)| edited.saved = Some(saved));
            Ok(edited)
        };
        let mut outcome = attempt();
        for _ in 1..MOST_ATTEMPTS {
            if matches!(outcome, Err(Error::Changed { .. })) {
                self.refresh();
                outcome = attempt();
            }
        }
        outcome.map_err(|error| match error {
            Error::HalfSaved { .. } => error,
            error if is_folder(path) => Error::NoneChanged(Box::new(error)),
            error => error,
        })
    }

    fn prepare(
        &self,
        edited: &Edited,
        output: Option<&Path>,
        options: SaveOptions,
    ) -> Result<Pending> {
        let Edited { source, file, matching, .. } = edited;
        let path = match output {
            Some(output) => output.to_owned(),
            None if source.as_os_str() == DEMO => {
                return Err(Error::Request(
                    "the demo has no file to save into; name one with -o".into(),
                ));
            }
            None if source.exists() => self.destination_of(source)?,
            None => source.clone(),
        };
        if !options.in_place && self.is_game_file(&path) && (output.is_none() || path.exists()) {
            return Err(Error::GameFile { path });
        }
        // The game's file was read because the mod had none.
        if output.is_none() && file.recall(&path).is_none() {
            file.remember(&path, Expected::Absent);
        }
        file.prepare(&path, options, History { matching: Some(matching), ..History::default() })
    }
}

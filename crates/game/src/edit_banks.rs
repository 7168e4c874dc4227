//! One edit of every bank that a path stands for, saved all together or not at all.

use std::path::{Path, PathBuf};

use serde::Serialize;
use soulslight_edit::{
    Action, Applied, Change, Diff, Edit, Error, ErrorKind, Finding, InFile, Matching, Problem,
    Result, Warning, WarningKind, in_parallel,
};

use crate::{
    BankFile, DEMO, GameFolder, SaveOptions, Saved,
    bank_file::{Lineage, Pending, commit},
    batch::Expected,
    files,
    folder::{is_folder, named_bank},
    install,
};

/// How often an edit is made again because another save got in first.
const MOST_ATTEMPTS: usize = 20;

/// One bank's share of an edit.
#[derive(Debug, Clone, Serialize)]
pub struct EditedBank {
    /// The file that was read, or the one that a new bank is to have.
    #[serde(serialize_with = "files::serialize_path")]
    pub file: PathBuf,
    /// How many lights were chosen or added.
    pub chosen: usize,
    /// The lights that the edit changed.
    pub changes: Vec<Change>,
    /// The changes that the game will not show as they are meant, because of baked light.
    pub warnings: Vec<Warning>,
    /// The edited bank.
    #[serde(skip)]
    pub edited: BankFile,
    /// What saving the bank did, if it was saved.
    #[serde(skip)]
    pub saved: Option<Saved>,
    #[serde(skip)]
    matching: Matching,
}

/// Makes `edit` in each of the [banks](GameFolder::banks) at `path`, in memory. One that fails
/// stops them all. Adding a light to a map that has no bank starts one.
pub fn edit_banks(folder: &GameFolder, path: &Path, edit: &Edit) -> Result<Vec<EditedBank>> {
    let new = named_bank(path)
        .filter(|&name| edit.action == Action::Add && folder.find_bank(name).is_none())
        .and_then(|name| folder.new_bank(name));
    if let Some((path, bank)) = new {
        let file = BankFile::from(bank);
        file.remember(&path, Expected::Absent);
        return Ok(vec![edit_one(folder, path, &file, edit)?]);
    }
    let banks = folder.banks(path)?;
    if banks.len() > 1 && !edit.selection.indices.is_empty() {
        let problem = "and an index means another light in each; name one bank";
        return Err(Error::file(
            ErrorKind::Invalid,
            path,
            format!("it has {} banks, {problem}", banks.len()),
        ));
    }
    let one = |path: PathBuf| edit_one(folder, path.clone(), &BankFile::open(path)?, edit);
    let edited: Vec<EditedBank> = in_parallel(banks, one)?;
    edit.check_naming(edited.iter().map(|it| it.chosen).sum()).in_file(path)?;
    Ok(edited)
}

fn edit_one(
    folder: &GameFolder,
    path: PathBuf,
    file: &BankFile,
    edit: &Edit,
) -> Result<EditedBank> {
    let Applied { bank, chosen, matching } = edit.apply(&file.bank).in_file(&path)?;
    let diff = Diff::paired(&file.bank, &bank, &matching);
    let mut unseen = diff.baking_findings();
    // An edit that brings a light back to what the game has is no mistake.
    if !unseen.is_empty()
        && let Ok(Some(own)) = folder.bank_as_baked(&path)
    {
        let standing = Diff::new(&own, &bank).baking_findings();
        unseen.retain(|found| standing.iter().any(|it| it.problem == found.problem));
    }
    let warnings = unseen.into_iter().map(|it| warning(it).in_file(&path)).collect();
    let edited = file.with_bank(bank);
    Ok(EditedBank {
        file: path,
        chosen,
        changes: diff.changes,
        warnings,
        edited,
        saved: None,
        matching,
    })
}

fn warning(Finding { problem, lights }: Finding) -> Warning {
    let message = match problem {
        Problem::BakedTwice => {
            "no longer baked, but the game keeps the baked light: it is there twice"
        }
        Problem::NeverBaked => {
            "marked as baked, but nothing bakes it, so the game will not show it"
        }
        _ => "baked, so the game will not show this edit",
    };
    Warning::new(WarningKind::Problem(problem), message).about(lights)
}

/// Makes `edit` as [`edit_banks`] does, and saves each bank that it changed: as `output` if that is
/// given, and otherwise to its [destination](GameFolder::destination_of).
///
/// Either all are saved or none is. If another save gets in first, the edit is made again on top of
/// that.
pub fn edit_and_save(
    folder: &GameFolder,
    path: &Path,
    edit: &Edit,
    output: Option<&Path>,
    options: SaveOptions,
) -> Result<Vec<EditedBank>> {
    if output.is_some() && is_folder(path) {
        let problem = "the banks of a folder cannot be saved as one file; save them into a mod";
        return Err(Error::file(ErrorKind::Invalid, path, problem));
    }
    let attempt = || -> Result<_> {
        let mut banks = edit_banks(folder, path, edit)?;
        let is_due =
            |it: &EditedBank| it.chosen > 0 && (output.is_some() || !it.changes.is_empty());
        let due = Vec::from_iter(banks.iter().filter(|it| is_due(it)));
        let saved = commit(in_parallel(due, |it| {
            Ok((&it.edited, prepare(folder, it, output, options)?))
        })?)?;
        let due = banks.iter_mut().filter(|it| is_due(it));
        due.zip(saved).for_each(|(bank, saved)| bank.saved = Some(saved));
        Ok(banks)
    };
    let mut outcome = attempt();
    for _ in 1..MOST_ATTEMPTS {
        if outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Changed) {
            folder.refresh();
            outcome = attempt();
        }
    }
    outcome.map_err(|error| match is_folder(path) && error.kind != ErrorKind::HalfSaved {
        true => error.adding("no bank was changed"),
        false => error,
    })
}

fn prepare(
    folder: &GameFolder,
    bank: &EditedBank,
    output: Option<&Path>,
    options: SaveOptions,
) -> Result<Pending> {
    let EditedBank { file, edited, matching, .. } = bank;
    let path = match output {
        Some(output) => output.to_owned(),
        None if file.as_os_str() == DEMO => {
            return Err(Error::new(ErrorKind::NoOutput, "the demo has no file to save into"));
        }
        None if file.exists() => folder.destination_of(file)?,
        None => file.clone(),
    };
    if !options.in_place && folder.is_game_file(&path) && (output.is_none() || path.exists()) {
        return Err(install::game_file(&path));
    }
    // The game's file was read because the mod had none.
    if output.is_none() && edited.recall(&path).is_none() {
        edited.remember(&path, Expected::Absent);
    }
    edited.prepare(&path, options, Lineage { matching: Some(matching), ..Lineage::default() })
}

//! Checking every bank that a path stands for.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use soulslight_edit::{Error, Finding, Problem, Result, lint};
use soulslight_engine::Profile;
use soulslight_formats::btl::Bank;

use crate::{BankFile, BankName, GameFolder, files, folder::is_bank_in_any_form, install};

/// What a check found in one bank.
#[derive(Debug, Clone, Serialize)]
pub struct CheckedBank {
    /// The bank's file.
    #[serde(serialize_with = "files::serialize_path")]
    pub file: PathBuf,
    /// Why the bank could not be read. It serializes as its text.
    #[serde(serialize_with = "as_text")]
    pub error: Option<Error>,
    /// What is wrong with the bank.
    pub findings: Vec<Finding>,
}

fn as_text<S: Serializer>(error: &Option<Error>, out: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(out)
}

/// Checks the bank at `path`, or every bank under that folder in any form. A mod's banks are
/// checked against the game's own.
pub fn check_banks(folder: &GameFolder, path: &Path) -> Result<Vec<CheckedBank>> {
    let mut banks = folder.files(path, is_bank_in_any_form)?;
    let unserved = Vec::from_iter(banks.iter().filter_map(|bank| folder.unserved_twin_of(bank)));
    banks.extend(unserved);
    banks.sort_by_cached_key(|bank| files::real_path(bank));
    banks.dedup_by_key(|bank| files::real_path(bank));
    let findings = |path: &Path| {
        let bank = BankFile::open(path)?.bank;
        Ok(bank_findings(folder, path, &bank, folder.shipped_bank(path)?.as_ref()))
    };
    let check = |file: PathBuf| match findings(&file) {
        Ok(findings) => CheckedBank { file, error: None, findings },
        Err(error) => CheckedBank { file, error: Some(error), findings: Vec::new() },
    };
    Ok(banks.into_par_iter().map(check).collect())
}

/// What is wrong with `bank` as the file at `path`, given the bank that the game `shipped` there.
pub fn bank_findings(
    folder: &GameFolder,
    path: &Path,
    bank: &Bank,
    shipped: Option<&Bank>,
) -> Vec<Finding> {
    let unserved = folder.unserved_twin_of(path).map(|it| files::real_path(&it));
    let of_file = [
        is_of_another_game(folder, path, bank).then_some(Problem::WrongGame),
        (unserved == Some(files::real_path(path))).then_some(Problem::NotServed),
    ];
    let of_file =
        of_file.into_iter().flatten().map(|problem| Finding { problem, lights: Vec::new() });
    of_file.chain(lint(bank, shipped)).collect()
}

fn is_of_another_game(folder: &GameFolder, path: &Path, bank: &Bank) -> bool {
    let Some((top, _)) = install::split(path).filter(|_| BankName::of_file(path).is_some()) else {
        return false;
    };
    let game =
        folder.known_game_dir().and_then(install::game_of).or_else(|| install::game_of(&top));
    // Dark Souls III's folders look like Sekiro's.
    let own = Profile::for_bank(bank.version).unwrap_or(&Profile::SEKIRO);
    game.is_some_and(|game| game != own)
}

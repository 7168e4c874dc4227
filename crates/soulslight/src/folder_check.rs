//! Checking every bank that a path stands for.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use soulslight_engine::Profile;
use soulslight_formats::btl::Bank;

use crate::{
    BankFile, BankName, GameFolder, Result,
    bank_folder::is_bank_in_any_form,
    edit::{Finding, Problem, lint},
    files, install,
};

/// One bank's findings, or why it could not be read.
pub type Checked = (PathBuf, Result<Vec<Finding>>);

impl GameFolder {
    /// Checks the bank at `path`, or every bank under that folder in any form. A mod's banks are
    /// checked against the game's own.
    pub fn check(&self, path: &Path) -> Result<Vec<Checked>> {
        let mut banks = self.files(path, is_bank_in_any_form)?;
        let unserved = Vec::from_iter(banks.iter().filter_map(|bank| self.unserved_twin_of(bank)));
        banks.extend(unserved);
        banks.sort_by_cached_key(|bank| files::real_path(bank));
        banks.dedup_by_key(|bank| files::real_path(bank));
        let one = |path: &Path| {
            let bank = BankFile::open(path)?.bank;
            Ok(self.findings(path, &bank, self.shipped_bank(path)?.as_ref()))
        };
        Ok(banks.into_par_iter().map(|path| (path.clone(), one(&path))).collect())
    }

    /// What is wrong with `bank` as the file at `path`, given the one that the game `shipped` there.
    pub fn findings(&self, path: &Path, bank: &Bank, shipped: Option<&Bank>) -> Vec<Finding> {
        let is_unserved = self
            .unserved_twin_of(path)
            .is_some_and(|it| files::real_path(&it) == files::real_path(path));
        let of_file = [
            (self.is_of_another_game(path, bank), Problem::WrongGame),
            (is_unserved, Problem::NotServed),
        ];
        let of_file = of_file.into_iter().filter(|it| it.0);
        of_file
            .map(|(_, problem)| Finding { problem, lights: Vec::new() })
            .chain(lint(bank, shipped))
            .collect()
    }

    fn is_of_another_game(&self, path: &Path, bank: &Bank) -> bool {
        let Some((top, _)) = install::split(path).filter(|_| BankName::of_file(path).is_some())
        else {
            return false;
        };
        let game =
            self.known_game_dir().and_then(install::game_of).or_else(|| install::game_of(&top));
        // Dark Souls III's folders look like Sekiro's.
        let own = Profile::for_bank(bank.version).unwrap_or(&Profile::SEKIRO);
        game.is_some_and(|game| game != own)
    }
}

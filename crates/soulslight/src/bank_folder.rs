//! Banks in a game or a mod folder: which to read, and where to write.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::{
    BankFile, DEMO, Error, GameFolder, Result, Saved,
    edit::{Diff, Edit, Finding, lint},
    error::InFile,
    error::in_parallel,
    files,
    maps::{Map, MapName},
};

/// One bank's share of an edit.
#[derive(Debug, Clone)]
pub struct Edited {
    /// The file that was read.
    pub source: PathBuf,
    /// The edited bank.
    pub file: BankFile,
    /// How many lights it had before.
    pub old_count: usize,
    /// How many lights were chosen or added.
    pub chosen: usize,
    /// What the edit changed.
    pub diff: Diff,
}

/// One bank's findings, or why it could not be read.
pub type Checked = (PathBuf, Result<Vec<Finding>>);

/// Whether this is the name of a bank in one of the game's own forms. Backups' names are not.
fn is_bank(path: &Path) -> bool {
    files::name_ends_with(path, ".btl") || files::name_ends_with(path, ".btl.dcx")
}

impl GameFolder {
    /// The file that the game would load in place of `path`: the mod's, if it has one. A map's name
    /// stands for its first bank, and `m10_00_00_00_0001` for another.
    pub fn source_of(&self, path: &Path) -> PathBuf {
        let found = if path.exists() {
            self.twin_under(self.mod_dir(), path)
        } else {
            self.bank_called(path)
        };
        found.unwrap_or_else(|| path.to_owned())
    }

    fn bank_called(&self, name: &Path) -> Option<PathBuf> {
        let (map, rest) = name.to_str()?.split_at_checked("m10_00_00_00".len())?;
        let number = if rest.is_empty() { "0000" } else { rest.strip_prefix('_')? };
        Map::find_bank(self, MapName::at_start_of(map)?, number)
    }

    /// The game's own copy of a file of the mod.
    pub fn original_of(&self, path: &Path) -> Option<PathBuf> {
        let own = self.twin_under(self.game_dir(), path)?;
        (std::fs::canonicalize(&own).ok() != std::fs::canonicalize(path).ok()).then_some(own)
    }

    fn twin_under(&self, root: Option<&Path>, path: &Path) -> Option<PathBuf> {
        self.find_under(root?, &self.relative(path)?.to_string_lossy())
    }

    /// Where a change to the file at `path` is saved: in the mod folder, if there is one.
    pub fn destination_of(&self, path: &Path) -> Result<PathBuf> {
        let Some(mod_dir) = self.mod_dir() else { return Ok(path.to_owned()) };
        let relative = self.relative(path).ok_or_else(|| Error::file(path, "it is in neither the game nor the mod folder, so its place in the mod is not known"))?;
        // Folders that the mod has keep their own letter case.
        let destination = relative.iter().fold(mod_dir.to_owned(), |folder, part| {
            self.find_under(&folder, &part.to_string_lossy()).unwrap_or_else(|| folder.join(part))
        });
        let real = |path: &Path| std::fs::canonicalize(path).ok();
        let own = self.twin_under(self.game_dir(), path).and_then(|own| real(&own));
        if own.is_some()
            && own == real(&destination)
            && real(mod_dir) != self.game_dir().and_then(real)
        {
            return Err(Error::file(
                &destination,
                "it is a link to the game's own file; replace the link with a copy",
            ));
        }
        Ok(destination)
    }

    /// The bank at `path`, or every bank under that folder, each as the game would load it.
    pub fn banks(&self, path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() || path.as_os_str() == DEMO {
            return Ok(vec![self.source_of(path)]);
        }
        let mut banks = Vec::new();
        for root in std::iter::once(path.to_owned()).chain(self.twin_under(self.mod_dir(), path)) {
            for entry in walkdir::WalkDir::new(&root).follow_links(true) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && is_bank(entry.path()) => {
                        banks.push(self.source_of(entry.path()))
                    }
                    Err(error) if error.depth() == 0 => return Err(error).in_file(&root),
                    // A bank that cannot be looked at is named when it is opened.
                    Err(error) => {
                        banks.extend(error.path().filter(|path| is_bank(path)).map(Path::to_owned))
                    }
                    Ok(_) => {}
                }
            }
        }
        // One file can be reached by two ways, and must not be edited twice.
        let mut seen = std::collections::HashSet::new();
        banks.sort();
        banks.retain(|bank| {
            seen.insert(std::fs::canonicalize(bank).unwrap_or_else(|_| bank.clone()))
        });
        if banks.is_empty() {
            Err(Error::file(path, "there is no .btl or .btl.dcx under it"))
        } else {
            Ok(banks)
        }
    }

    /// Applies `edit` to each of [`GameFolder::banks`], in memory. One that fails stops them all.
    pub fn edit(&self, path: &Path, edit: &Edit) -> Result<Vec<Edited>> {
        let one = |source: PathBuf| {
            let file = BankFile::open(&source)?;
            let (bank, chosen) = edit.apply(&file.bank).in_file(&source)?;
            let diff = Diff::new(&file.bank, &bank);
            Ok(Edited {
                source,
                old_count: file.bank.lights.len(),
                file: BankFile { bank, ..file },
                chosen,
                diff,
            })
        };
        in_parallel(self.banks(path)?, one)
    }

    /// Saves a bank that was read from `source`, to [`GameFolder::destination_of`] that.
    pub fn save(&self, file: &BankFile, source: &Path) -> Result<Saved> {
        if source.as_os_str() == DEMO {
            return Err(Error::Request(
                "the demo has no file to save into; name one with -o".into(),
            ));
        }
        file.save(self.destination_of(source)?)
    }

    /// Checks each of [`GameFolder::banks`], a mod's against the game's own.
    pub fn check(&self, path: &Path) -> Result<Vec<Checked>> {
        let one = |path: &Path| {
            let own = self.original_of(path).map(BankFile::open).transpose()?;
            Ok(lint(&BankFile::open(path)?.bank, own.as_ref().map(|own| &own.bank)))
        };
        Ok(self.banks(path)?.into_par_iter().map(|path| (path.clone(), one(&path))).collect())
    }
}

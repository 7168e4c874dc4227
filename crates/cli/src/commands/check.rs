use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    GameFolder,
    materials::{Census, MaterialFile},
    report::{CheckReport, FileKind, Listing},
};

use crate::{Outcome, flags::FolderFlags, output::Format};

/// Find lights that will not show as meant, or materials that the known rules do not cover
///
/// With --game-dir, a mod's banks are checked against the game's own, and what the game's own
/// lights have too is left out. Exits with 1 on findings, and 2 if a bank cannot be read.
#[derive(Args)]
pub struct Check {
    /// A light bank, a map's name, a folder of banks, a material binder, or one material
    path: PathBuf,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    folders: FolderFlags,
}

impl Check {
    pub fn run(self) -> Outcome {
        let folder = self.folders.around(&self.path)?;
        let path = folder.source_of(&self.path)?;
        let census = match FileKind::of(&path)? {
            FileKind::Bank | FileKind::Folder => return self.check_banks(&folder, path.is_dir()),
            FileKind::Binder => Census::of_binder(&path)?,
            FileKind::Material => Census::of_material(&MaterialFile::open(&path)?)?,
            _ => {
                let path = self.path.display();
                return Err(format!("{path}: check takes banks and materials; try `show`").into());
            }
        };
        self.format.print(&Listing::from(&census))?;
        Ok(ExitCode::from(u8::from(!census.is_clean())))
    }

    fn check_banks(self, folder: &GameFolder, is_folder: bool) -> Outcome {
        let mut banks = folder.check(&self.path)?;
        if let Some((_, Err(error))) = banks.pop_if(|bank| bank.1.is_err() && !is_folder) {
            return Err(error.into());
        }
        let report = CheckReport(banks);
        self.format.print(&report)?;
        let [findings, unreadable] = report.counts();
        Ok(ExitCode::from(if unreadable > 0 { 2 } else { u8::from(findings > 0) }))
    }
}

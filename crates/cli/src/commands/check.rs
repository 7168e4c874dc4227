use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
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
        let census = match FileKind::of(&self.folders.around(&self.path)?.source_of(&self.path))? {
            FileKind::Bank | FileKind::Folder => return self.check_banks(),
            FileKind::Binder => Census::of_binder(&self.path)?,
            FileKind::Material => Census::of_material(&MaterialFile::open(&self.path)?)?,
            _ => {
                let path = self.path.display();
                return Err(format!("{path}: check takes banks and materials; try `show`").into());
            }
        };
        self.format.print(&Listing::from(&census))?;
        Ok(ExitCode::from(u8::from(!census.is_clean())))
    }

    fn check_banks(self) -> Outcome {
        let mut banks = self.folders.around(&self.path)?.check(&self.path)?;
        if let Some((_, Err(error))) = banks.pop_if(|bank| bank.1.is_err() && !self.path.is_dir()) {
            return Err(error.into());
        }
        let report = CheckReport(banks);
        self.format.print(&report)?;
        let [findings, unreadable] = report.counts();
        Ok(ExitCode::from(if unreadable > 0 { 2 } else { u8::from(findings > 0) }))
    }
}

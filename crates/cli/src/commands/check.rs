use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    GameFolder,
    game::{
        check_banks,
        materials::{Census, MaterialFile},
    },
    summary::{CensusSummary, FileKind},
};

use crate::{
    flags::FolderFlags,
    output::{Format, Outcome},
    text::{CheckReport, Listing},
};

/// Find lights that will not show as meant, or materials that the known rules do not cover
///
/// With --game-dir, a mod's banks are checked against the game's own, and problems that the
/// originals also have are not reported. Exits with 1 on findings, and 2 if a bank cannot be read.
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
        let is_clean = census.is_clean();
        self.format.print(&Listing(CensusSummary::from(census)))?;
        Ok(ExitCode::from(u8::from(!is_clean)))
    }

    fn check_banks(self, folder: &GameFolder, is_folder: bool) -> Outcome {
        let report = CheckReport { banks: check_banks(folder, &self.path)? };
        if let Some(error) =
            report.banks.iter().find_map(|it| it.error.clone()).filter(|_| !is_folder)
        {
            return Err(error.into());
        }
        self.format.print(&report)?;
        Ok(ExitCode::from(if report.unreadable() > 0 {
            2
        } else {
            u8::from(report.findings() > 0)
        }))
    }
}

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{BankFile, edit};

use crate::output::{Format, Outcome};

/// Compare two banks by light and by field. Exits with 1 if they differ
#[derive(Args)]
pub struct Diff {
    /// A light bank in any form, or `demo`
    old: PathBuf,

    /// The bank to compare it with
    new: PathBuf,

    #[command(flatten)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let diff =
            edit::Diff::new(&BankFile::open(self.old)?.bank, &BankFile::open(self.new)?.bank);
        self.format.print(&diff)?;
        Ok(ExitCode::from(u8::from(!diff.is_empty())))
    }
}

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{BankFile, edit::merge, report::Listing};

use crate::{
    Outcome,
    output::{Format, tell},
};

/// Combine two edits of one bank. Exits with 1 on a conflict, and keeps both sides of it
#[derive(Args)]
pub struct Merge {
    /// The bank that both began from, such as the game's own
    base: PathBuf,

    /// One edit of it
    ours: PathBuf,

    /// The other
    theirs: PathBuf,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    format: Format,
}

impl Merge {
    pub fn run(self) -> Outcome {
        if self.base.metadata().is_ok_and(|base| base.is_file() && base.len() == 0) {
            return Err("the base is empty, as git gives it when both sides added the file; merge them with the game's own bank as the base".into());
        }
        let ours = BankFile::open(self.ours)?;
        let merged = merge(
            &BankFile::open(self.base)?.bank,
            &ours.bank,
            &BankFile::open(self.theirs)?.bank,
        )?;
        let (report, clean) = (Listing::from(&merged), merged.conflicts.is_empty());
        tell(BankFile { bank: merged.bank, ..ours }.save(self.output)?);
        self.format.print(&report)?;
        if !clean {
            tell(
                "each side of a conflict is kept as a light of its own; remove the one that you do not want",
            );
        }
        Ok(ExitCode::from(u8::from(!clean)))
    }
}

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{game::merge_files, summary::MergeSummary};

use crate::{
    flags::SaveFlags,
    output::{Format, Outcome, tell},
    text::Listing,
};

/// Combine two edits of one bank. Exits with 1 on a conflict, and keeps both sides of it
#[derive(Args)]
pub struct Merge {
    /// The bank that both began from, such as the game's own
    base: PathBuf,

    /// One edit of that bank
    ours: PathBuf,

    /// The other edit
    theirs: PathBuf,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    save: SaveFlags,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let (merged, saved) =
            merge_files(&self.base, &self.ours, &self.theirs, &self.output, self.save.options())?;
        let clean = merged.conflicts.is_empty();
        tell(saved);
        self.format.print(&Listing(MergeSummary::from(&merged)))?;
        if !clean {
            tell("each side of a conflict is kept as a light; remove the one that you do not want");
        }
        Ok(ExitCode::from(u8::from(!clean)))
    }
}

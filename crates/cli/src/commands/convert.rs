use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::BankFile;

use crate::{Outcome, output::tell};

/// Convert a bank between .btl and .btl.dcx
#[derive(Args)]
pub struct Convert {
    /// A light bank, or `demo`
    input: PathBuf,

    /// The file to write. Its name chooses the form
    output: PathBuf,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let saved = BankFile::open(&self.input)?.save(&self.output)?;
        let output = self.output.display();
        if let Some(backup) = &saved.backup {
            tell(format_args!("kept the old file as {}", backup.display()));
        }
        match saved.replaced_codec {
            Some(codec) => tell(format_args!(
                "wrote {output} as DFLT, since {} cannot be written",
                codec.tag()
            )),
            None if saved.written => tell(format_args!("wrote {output}")),
            None => tell(format_args!("{output} is already up to date")),
        }
        Ok(ExitCode::SUCCESS)
    }
}

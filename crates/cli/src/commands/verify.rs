use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{BankFile, capture::verify};

use crate::output::{Format, Outcome};

/// Check a frame captured from the game against the prediction
///
/// Exits with 1 on a fault. Differences in rules that are only stand-ins are listed apart, and
/// exit with 0.
#[derive(Args)]
pub struct Verify {
    /// A folder with frame.json and the raw buffers, named as `render --dump` names them
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The bank of the map that was captured, or `demo`
    #[arg(long)]
    bank: PathBuf,

    #[command(flatten)]
    format: Format,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let verdict = verify(&self.folder, &BankFile::open(&self.bank)?.bank)?;
        self.format.print(&verdict)?;
        Ok(ExitCode::from(u8::from(!verdict.faults.is_empty())))
    }
}

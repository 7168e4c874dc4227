use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{BankFile, report::BankReport};

use crate::{Outcome, output::Format};

/// List a bank's lights
#[derive(Args)]
pub struct Show {
    /// A light bank (.btl or .btl.dcx), or `demo`
    file: PathBuf,

    /// List every field of light N instead
    #[arg(long, value_name = "N")]
    light: Option<usize>,

    #[command(flatten)]
    format: Format,
}

impl Show {
    pub fn run(self) -> Outcome {
        let file = BankFile::open(&self.file)?;
        self.format.print(&BankReport::new(&file, &self.file, self.light)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

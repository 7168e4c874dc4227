use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    BankFile,
    report::BankReport,
    verify::{Buffer, BufferKind},
};

use crate::{Outcome, flags::one_of, output::Format};

/// List what a file holds
#[derive(Args)]
pub struct Show {
    /// A light bank (.btl or .btl.dcx), `demo`, or a raw buffer such as points.bin
    file: PathBuf,

    /// List every field of light N instead
    #[arg(long, value_name = "N")]
    light: Option<usize>,

    /// Read the file as this raw buffer, whatever its name
    #[arg(long = "as", value_name = "BUFFER", ignore_case = true, conflicts_with = "light", value_parser = one_of(BufferKind::ALL))]
    buffer: Option<BufferKind>,

    /// How many of a raw buffer's records are in use [default: all but zeros at its end]
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    #[command(flatten)]
    format: Format,
}

impl Show {
    pub fn run(self) -> Outcome {
        if let Some(kind) = self.buffer.or(BufferKind::of(&self.file)) {
            self.format.print(&Buffer::open(&self.file, kind, self.count)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let file = BankFile::open(&self.file)?;
        self.format.print(&BankReport::new(&file, &self.file, self.light)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

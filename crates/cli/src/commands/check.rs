use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    materials::{Census, MaterialFile},
    report::{FileKind, Listing},
};

use crate::{Outcome, output::Format};

/// Read every material of a binder, and report values that the known rules do not cover
#[derive(Args)]
pub struct Check {
    /// A material binder, or one material
    path: PathBuf,

    #[command(flatten)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Outcome {
        let census = match FileKind::of(&self.path)? {
            FileKind::Binder => Census::of_binder(&self.path)?,
            _ => Census::of_material(&MaterialFile::open(&self.path)?)?,
        };
        self.format.print(&Listing::from(&census))?;
        Ok(ExitCode::from(u8::from(!census.is_clean())))
    }
}

use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{formats::btl::Version, game::convert};

use crate::{
    flags::SaveFlags,
    output::{Outcome, tell, tell_warnings},
};

/// Convert a bank between .btl, .btl.dcx, .toml, .json, .csv, .gltf and .glb
#[derive(Args)]
pub struct Convert {
    /// A light bank in any form, or `demo`
    input: PathBuf,

    /// The file to write. Its name chooses the form [default: beside the input, as TOML or back]
    output: Option<PathBuf>,

    /// Give the bank another version: 16 is Sekiro's and 18 is Elden Ring's
    #[arg(long, value_name = "N", value_parser = version)]
    bank_version: Option<Version>,

    #[command(flatten)]
    save: SaveFlags,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let (saved, warnings) =
            convert(&self.input, self.output.as_deref(), self.bank_version, self.save.options())?;
        tell_warnings(&warnings);
        tell(saved);
        Ok(ExitCode::SUCCESS)
    }
}

fn version(text: &str) -> Result<Version, &'static str> {
    text.parse().ok().and_then(Version::new).ok_or("expected 1, 2, 5, 6, 15, 16, 18 or 19")
}

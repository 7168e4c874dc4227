use std::process::ExitCode;

use clap::Args;
use clap_complete::Shell;

use crate::output::{Outcome, print};

/// Print the script that completes commands and flags in a shell
#[derive(Args)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "soulslight", &mut script);
        print(String::from_utf8(script)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

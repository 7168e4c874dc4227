use std::process::ExitCode;

use clap::Args;

use crate::{flags::FrameFlags, output::Outcome};

/// Edit a bank in a window, and see each change at once
#[derive(Args)]
#[command(mut_arg("size", |size| size.default_value("1440x900").help("The window's size")))]
pub struct View {
    #[command(flatten)]
    frame: FrameFlags,
}

impl View {
    pub fn run(self) -> Outcome {
        soulslight_viewer::run(self.frame.input(), self.frame.options()?)?;
        Ok(ExitCode::SUCCESS)
    }
}

use std::process::ExitCode;

use clap::{ArgGroup, Args};

use crate::{
    flags::{FrameFlags, pixel},
    output::{Format, Outcome, tell_warnings},
};

/// Say why a light is or is not drawn, or what each light adds to a pixel
#[derive(Args)]
#[command(group(ArgGroup::new("question").args(["light", "pixel"]).required(true).multiple(true)))]
#[command(mut_arg("light", |light| light.help("Explain light N, which the camera frames")))]
pub struct Explain {
    /// Explain the pixel in this column and row, from the top left. --light then only frames
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: Option<[u32; 2]>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    frame: FrameFlags,
}

impl Explain {
    pub fn run(self) -> Outcome {
        // The terms of one pixel are worked out on the CPU, so no GPU need be started.
        let mut preview = self.frame.open(soulslight::Backend::Cpu)?;
        if let Some([x, y]) = self.pixel {
            self.format.print(&preview.explain_pixel(x, y)?)?;
            tell_warnings(&preview.warnings()?);
        } else if let Some(light) = self.frame.light {
            self.format.print(&preview.explain_light(light)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

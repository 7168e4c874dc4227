use std::{path::PathBuf, process::ExitCode};

use clap::{Args, value_parser};
use soulslight::{DEFAULT_SAMPLES, ImageFormat, Show, picture_name};

use crate::{
    flags::{FrameFlags, one_of},
    output::{Format, Outcome, tell, tell_warnings},
};

/// Draw a bank, a map or a model, or the built-in demo
#[derive(Args)]
pub struct Render {
    /// The picture to write, .png or .exr
    /// [default: the bank's name with .png, here; none with --dump or --repeat]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What the picture shows
    #[arg(long, default_value = "lit", ignore_case = true, value_parser = one_of(Show::ALL))]
    view: Show,

    /// Samples a pixel; 1 turns anti-aliasing off
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLES)]
    #[arg(value_parser = value_parser!(u8).range(1..=64))]
    samples: u8,

    /// Write the frame's buffers and light targets into DIR
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,

    /// Time N whole frames of one sample a pixel, and give each stage's median
    #[arg(long, value_name = "N", hide_short_help = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    repeat: Option<u32>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    frame: FrameFlags,
}

impl Render {
    pub fn run(self) -> Outcome {
        let wants_picture = self.dump.is_none() && self.repeat.is_none();
        let output = match self.output {
            None if wants_picture => Some(picture_name(self.frame.subject())?),
            named => named,
        };
        output.as_deref().map(ImageFormat::of).transpose()?;
        let mut preview = self.frame.open(self.frame.backend.clone())?;
        let timings = self.repeat.map(|count| preview.measure(count as usize)).transpose()?;
        if let Some(folder) = &self.dump {
            preview.dump(folder)?;
            tell(format_args!("wrote the frame into {}", folder.display()));
        }
        if let Some(path) = &output {
            preview.save(self.view, self.samples, path)?;
            tell(format_args!("wrote {}", path.display()));
        }
        let mut report = preview.report()?;
        report.timings = timings;
        tell_warnings(&report.warnings);
        self.format.print(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

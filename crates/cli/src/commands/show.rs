use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    BankFile, DEMO, InFile,
    capture::{Buffer, BufferKind},
    edit::{Plot, text},
    game::{files, replace_file},
    summary::{FileSummary, FolderSummary, StoredLight, describe},
};

use crate::{
    flags::{FolderFlags, one_of},
    output::{Format, Outcome, print, tell},
    text::Listing,
};

/// List what a file holds
#[derive(Args)]
pub struct Show {
    /// A light bank, a folder of them, `demo`, a binder, a material, a metaparam, a shader program,
    /// a layout, a model, a texture package, an effect or a raw buffer
    file: PathBuf,

    /// List every field of light N instead
    #[arg(long, value_name = "N")]
    light: Option<usize>,

    /// Print a bank as TOML, as git's textconv wants it
    #[arg(long, conflicts_with_all = ["json", "light"])]
    toml: bool,

    /// Draw a bank from above instead, into this .svg file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "light", "toml"])]
    plot: Option<PathBuf>,

    /// List this member of a binder instead. Give it again for a member of that
    #[arg(long = "member", value_name = "NAME")]
    members: Vec<String>,

    /// Read the file as this raw buffer, whatever its name
    #[arg(long = "as", value_name = "BUFFER", ignore_case = true, conflicts_with = "light")]
    #[arg(value_parser = one_of(BufferKind::ALL))]
    buffer: Option<BufferKind>,

    /// How many of a raw buffer's records are in use [default: all but zeros at its end]
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    folders: FolderFlags,
}

impl Show {
    pub fn run(mut self) -> Outcome {
        let folder = self.folders.around(&self.file)?;
        self.file = folder.source_of(&self.file)?;
        if let Some(plot) = &self.plot {
            if !files::name_ends_with(plot, ".svg") {
                return Err(format!("{}: a plan's name must end in .svg", plot.display()).into());
            }
            replace_file(
                plot,
                Plot::new(&BankFile::open(&self.file)?.bank).to_string().as_bytes(),
            )?;
            tell(format_args!("wrote {}", plot.display()));
            return Ok(ExitCode::SUCCESS);
        }
        if self.toml {
            print(text::toml::write_lights(&BankFile::open(&self.file)?.bank))?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Some(kind) = self.buffer.or(BufferKind::of(&self.file)) {
            self.format.print(&Buffer::open(&self.file, kind, self.count)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        if self.file.is_dir() && self.file.as_os_str() != DEMO {
            let summary = FolderSummary::of(&folder, &self.file)?;
            self.format.print(&Listing(&summary))?;
            return Ok(ExitCode::from(if summary.unreadable.is_empty() { 0 } else { 2 }));
        }
        match (describe(&self.file, &self.members)?, self.light) {
            (FileSummary::Bank(it), Some(light)) => {
                self.format.print(&StoredLight::of(&it.bank, light).in_file(&it.file)?)
            }
            (FileSummary::Bank(bank), None) => self.format.print(&bank),
            (other, _) => self.format.print(&Listing(other)),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

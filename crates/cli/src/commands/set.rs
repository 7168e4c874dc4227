use std::{ops::RangeInclusive, path::PathBuf, process::ExitCode};

use clap::{ArgGroup, Args};
use soulslight::{
    edit::{Action, Assignment, Comparison, Edit, Selection},
    formats::btl::LightKind,
    game::{edit_and_save, edit_banks},
    glam::Vec3,
};

use crate::{
    flags::{FolderFlags, SaveFlags, one_of, point},
    output::{Format, Outcome, tell, tell_warnings},
};

const CHOICES: [&str; 5] = ["indices", "name", "kind", "near", "comparisons"];

/// Change, add, copy or remove lights, in one bank or in every bank under a folder
#[derive(Args)]
#[command(group(ArgGroup::new("choice").args(CHOICES).multiple(true)))]
#[command(after_help = "With no choice, fields change in every light.
Quote what has *, < or > in it:
  soulslight set m10.btl.dcx --name '*篝火*' --where 'radius>5' 'diffuse_power*=1.5'")]
pub struct Set {
    /// A light bank in any form, a map's name, or a folder
    path: PathBuf,

    /// Such as radius=8, diffuse_color=255,200,120, diffuse_power*=1.5 or position.y+=1
    #[arg(value_name = "FIELD=VALUE", required_unless_present_any = ["add", "copy", "remove"])]
    assignments: Vec<Assignment>,

    /// Lights by index, such as 3,10-20
    #[arg(long = "light", value_name = "LIST", value_delimiter = ',', help_heading = "Choice")]
    #[arg(value_parser = range)]
    indices: Vec<RangeInclusive<usize>>,

    /// Lights whose whole name fits; * is any text and ? any character
    #[arg(long, value_name = "PATTERN", help_heading = "Choice")]
    name: Option<String>,

    /// Lights of one type
    #[arg(long = "type", value_name = "TYPE", ignore_case = true, help_heading = "Choice")]
    #[arg(value_parser = one_of(LightKind::ALL.map(|kind| (kind.name(), kind))))]
    kind: Option<LightKind>,

    /// Lights near this point of the bank's own frame
    #[arg(long, value_name = "X,Y,Z", requires = "within", allow_hyphen_values = true)]
    #[arg(help_heading = "Choice", value_parser = point)]
    near: Option<Vec3>,

    /// How near
    #[arg(long, value_name = "METRES", requires = "near", help_heading = "Choice")]
    within: Option<f32>,

    /// Lights that pass a test, such as radius>5 or baked=false
    #[arg(long = "where", value_name = "TEST", help_heading = "Choice")]
    comparisons: Vec<Comparison>,

    /// Add one new light, and assign to that
    #[arg(long, conflicts_with_all = ["choice", "copy", "remove"])]
    add: bool,

    /// Add a copy of each chosen light, and assign to the copies
    #[arg(long, requires = "choice", conflicts_with = "remove")]
    copy: bool,

    /// Remove the chosen lights
    #[arg(long, requires = "choice", conflicts_with = "assignments")]
    remove: bool,

    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Write the one bank here instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    save: SaveFlags,

    #[command(flatten)]
    folders: FolderFlags,
}

impl Set {
    pub fn run(self) -> Outcome {
        let Self { indices, name, kind, near, within, comparisons, assignments, .. } = self;
        let selection = Selection { indices, name, kind, near: near.zip(within), comparisons };
        let actions =
            [(self.add, Action::Add), (self.copy, Action::Copy), (self.remove, Action::Remove)];
        let action = actions.into_iter().find(|flag| flag.0).map_or(Action::Assign, |flag| flag.1);
        let edit = Edit { selection, action, assignments };
        let folder = self.folders.for_writing(&self.path)?;
        let edited = if self.dry_run {
            edit_banks(&folder, &self.path, &edit)?
        } else {
            edit_and_save(&folder, &self.path, &edit, self.output.as_deref(), self.save.options())?
        };
        if let Some(dir) = folder.mod_dir().filter(|_| folder.mod_is_new() && self.output.is_none())
        {
            let is_started = edited.iter().any(|it| it.saved.is_some());
            let verb = if is_started { "started a new mod in" } else { "there is no mod yet in" };
            tell(format_args!("{verb} {}", dir.display()));
        }
        edited.iter().filter_map(|edited| edited.saved.as_ref()).for_each(tell);
        self.format.print(&edited)?;
        tell_warnings(edited.iter().flat_map(|bank| &bank.warnings));
        if edited.iter().all(|edited| edited.chosen == 0) {
            tell("no light was chosen");
            return Ok(ExitCode::FAILURE);
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range =
        first.trim().parse().ok().zip(last.trim().parse().ok()).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("expected indices and ranges, such as 3,10-20")
}

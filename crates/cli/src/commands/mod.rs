//! One module for each command.

mod bind;
mod check;
mod completions;
mod convert;
mod diff;
mod explain;
mod merge;
mod render;
mod set;
mod show;
mod verify;
mod view;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::output::Outcome;

/// Lights Sekiro and Elden Ring maps the way the games do, outside the games.
///
/// The word `demo` stands for a built-in bank, so banks can be tried without a game.
/// A bank's path as the only argument converts it beside itself, to TOML or back.
#[derive(Parser)]
#[command(name = "soulslight", version, arg_required_else_help = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Render(render::Render),
    View(view::View),
    Explain(explain::Explain),
    Show(show::Show),
    Bind(bind::Bind),
    Convert(convert::Convert),
    Set(set::Set),
    Check(check::Check),
    Diff(diff::Diff),
    Merge(merge::Merge),
    Verify(verify::Verify),
    Completions(completions::Completions),
}

impl Command {
    /// A file that is dropped on the program comes as its only argument, and is converted.
    /// With no argument, a desktop gets the viewer.
    pub fn from_arguments() -> Self {
        let arguments = match &std::env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] {
            [program, input]
                if input.extension().is_some() && !input.to_string_lossy().starts_with('-') =>
            {
                Arguments::parse_from([program, &"convert".into(), input])
            }
            [program] if soulslight_viewer::has_display() => {
                Arguments::parse_from([program, &"view".into()])
            }
            _ => Arguments::parse(),
        };
        arguments.command
    }

    pub fn run(self) -> Outcome {
        match self {
            Self::Render(command) => command.run(),
            Self::View(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Bind(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Completions(command) => command.run(Arguments::command()),
        }
    }
}

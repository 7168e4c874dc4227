//! The `soulslight` program: flags in, library calls, reports out.

mod commands;
mod flags;
mod output;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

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
enum Command {
    Render(commands::Render),
    View(commands::View),
    Explain(commands::Explain),
    Show(commands::Show),
    Bind(commands::Bind),
    Convert(commands::Convert),
    Set(commands::Set),
    Check(commands::Check),
    Diff(commands::Diff),
    Merge(commands::Merge),
    Verify(commands::Verify),
    Completions(commands::Completions),
}

/// How a command ended: cleanly, with findings, or with what stopped it.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Mesa's layer for choosing a Vulkan device complains on standard error where there is no desktop.
/// We choose the device ourselves, and the environment is the layer's only switch.
#[allow(unsafe_code)]
fn quiet_the_drivers() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// A file that is dropped on the program comes as its only argument, and is converted.
/// With no argument, a desktop gets the viewer.
fn command() -> Command {
    match &std::env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] {
        [_, input] if input.extension().is_some() && !input.to_string_lossy().starts_with('-') => {
            Command::Convert(commands::Convert {
                input: input.clone(),
                output: None,
                bank_version: None,
                save: Default::default(),
            })
        }
        [program] if soulslight_viewer::has_display() => {
            Arguments::parse_from([program.as_os_str(), "view".as_ref()]).command
        }
        _ => Arguments::parse().command,
    }
}

fn main() -> ExitCode {
    quiet_the_drivers();
    let outcome = match command() {
        Command::Render(command) => command.run(),
        Command::View(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Bind(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Set(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        output::tell(format_args!("error: {error}"));
        ExitCode::from(2)
    })
}

//! Reports go to standard output, and everything else to standard error.

use std::{
    error::Error,
    fmt::Display,
    io::{self, BufWriter, Write},
};

use clap::Args;
use serde::Serialize;
use soulslight::Warning;

use crate::{hints, text::Text};

/// How a command ended: cleanly, with findings, or with what stopped it.
pub type Outcome = Result<std::process::ExitCode, Box<dyn Error>>;

#[derive(Args)]
pub struct Format {
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

impl Format {
    pub fn print(&self, report: &(impl Text + Serialize)) -> io::Result<()> {
        print_with(|out| match self.json {
            true => serde_json::to_writer_pretty(&mut *out, report)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out)),
            false => report.write(out),
        })
    }
}

pub fn print(text: impl Display) -> io::Result<()> {
    print_with(|out| write!(out, "{text}"))
}

/// A reader that has closed the pipe wanted no more, which is no error.
fn print_with(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// One line on standard error. If even that is closed, there is no one left to tell.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn tell_with_hint(label: &str, message: impl Display, hint: Option<&str>) {
    tell(format_args!(
        "{label}: {message}{}",
        hint.map(|hint| format!("; {hint}")).unwrap_or_default()
    ));
}

pub fn tell_warnings<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    warnings.into_iter().for_each(|it| tell_with_hint("note", it, hints::for_warning(it.kind)));
}

pub fn tell_error(label: &str, error: &(dyn Error + 'static)) {
    let kind = error.downcast_ref::<soulslight::Error>().map(|error| error.kind);
    tell_with_hint(label, error, kind.and_then(hints::for_error));
}

//! Reports go to standard output, and everything else to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, Write},
};

use clap::Args;
use soulslight::report::Report;

#[derive(Args)]
pub struct Format {
    /// Print one JSON value instead of text
    #[arg(long)]
    pub json: bool,
}

impl Format {
    pub fn print(&self, report: &dyn Report) -> io::Result<()> {
        if self.json { print(format_args!("{:#}\n", report.to_json())) } else { print(report) }
    }
}

/// A reader that has closed the pipe wanted no more, which is no error.
pub fn print(text: impl Display) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// One line on standard error. If even that is closed, there is no one left to tell.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn tell_notes(notes: &[String]) {
    notes.iter().for_each(|note| tell(format_args!("note: {note}")));
}

//! The library's results as text for a terminal.

mod banks;
mod capture;
mod edits;
mod frames;
mod listing;
mod table;

use std::io::{self, Write};

pub use edits::CheckReport;
pub use listing::Listing;

/// A result that has a form for people.
pub trait Text {
    /// Writes whole lines.
    fn write(&self, out: &mut dyn Write) -> io::Result<()>;
}

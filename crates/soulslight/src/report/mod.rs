//! What the commands print. Each report is text for people, and one JSON value for programs.

mod any_file;
mod bank;
mod buffer;
mod edits;
mod frame;
pub(crate) mod json;
mod light;
mod listing;
mod maps;
mod materials;
mod pixel;
mod plan;
mod table;
mod verdict;

pub use any_file::{FileKind, describe};
pub use bank::BankReport;
pub use edits::{BankCensus, CheckReport, EditReport};
pub use frame::FrameReport;
pub use light::{LightReport, Unframed};
pub use listing::{Listing, Listings};
pub use pixel::{Contribution, PixelReport};
pub use plan::Plan;
pub(crate) use table::{counted, name_lights};

/// Something to tell the user. Its [`Display`](std::fmt::Display) text ends with a line break.
pub trait Report: std::fmt::Display {
    /// The same facts as JSON. A number that is not finite is the string `inf`, `-inf` or `NaN`.
    fn to_json(&self) -> serde_json::Value;
}

//! The form for spreadsheets: a row for each light, and a column for each single value.

mod marks;
mod read;
mod sheet;
mod update;
mod write;

pub use read::read;
pub use update::{comments, update};
pub use write::write;

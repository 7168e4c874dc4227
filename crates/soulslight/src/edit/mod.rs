//! Changing, comparing, combining and checking banks. Nothing here touches a file.

mod aim;
mod change;
mod diff;
mod lint;
mod matching;
mod merge;
mod overlap;
mod select;
mod version;

pub use aim::aimed;
pub(crate) use change::copy_of;
pub use change::{Action, Assignment, Edit, fresh_id};
pub use diff::{Change, Diff};
pub(crate) use lint::is_clipped;
pub use lint::{Finding, Problem, lint};
pub use matching::Matching;
pub use merge::{Conflict, Merged, merge};
pub use select::{Comparison, Selection};
pub use version::change_version;

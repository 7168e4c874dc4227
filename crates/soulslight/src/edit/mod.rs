//! Changing, comparing, combining and checking banks. Nothing here touches a file.

mod aim;
mod change;
mod diff;
mod likeness;
mod lint;
mod matching;
mod merge;
mod overlap;
mod problem;
mod select;
mod version;

pub use aim::aimed;
pub(crate) use change::copy_of;
pub use change::{Action, Applied, Assignment, Edit, fresh_id};
pub use diff::{Change, Diff, Tally};
pub(crate) use lint::is_clipped;
pub use lint::{Finding, lint};
pub use matching::Matching;
pub use merge::{Conflict, Merged, Side, merge};
pub use problem::Problem;
pub use select::{Comparison, Selection};
pub use version::change_version;

//! Changing, comparing, merging and checking light banks, and their text forms. Nothing here
//! touches a file.
//!
//! ```
//! use soulslight_edit::{Assignment, Comparison, Edit, Key, Operator, Relation, Selection};
//! use soulslight_formats::btl::{Bank, Light, Version};
//!
//! let bank = Bank::new(Version::ELDEN_RING, vec![Light { radius: 8.0, ..Light::default() }]);
//! let large = Comparison::new(Key::parse("radius")?, Relation::Greater, [5.0])?;
//! let doubled = Assignment::new(Key::parse("diffuse_power")?, Operator::Multiply, [2.0])?;
//! let edit = Edit {
//!     selection: Selection { comparisons: vec![large], ..Selection::default() },
//!     assignments: vec![doubled],
//!     ..Edit::default()
//! };
//! assert_eq!(edit.apply(&bank)?.bank.lights[0].diffuse_power, 2.0);
//! # Ok::<(), soulslight_edit::Error>(())
//! ```

mod aim;
mod change;
mod diff;
mod error;
mod field;
pub mod gltf;
mod history;
mod lint;
mod matching;
mod merge;
mod plot;
mod problem;
mod select;
pub mod spelling;
pub mod text;
mod version;
mod warning;
pub mod words;

pub use aim::aimed;
pub use change::{Action, Applied, Assignment, Edit, Operator, fresh_id};
pub use diff::{Change, ChangeKind, Diff, Tally};
pub use error::{Error, ErrorKind, InFile, Location, Result, in_parallel};
pub use field::{Cell, FieldValue, Key, LightFields};
pub use history::History;
pub use lint::{breaking_problem, is_clipped, lint};
pub use matching::Matching;
pub use merge::{Conflict, Merged, Side, merge};
pub use plot::Plot;
pub use problem::{Finding, Problem};
pub use select::{Comparison, Relation, Selection};
pub use version::change_version;
pub use warning::{Warning, WarningKind};

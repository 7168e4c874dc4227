//! What files hold, as plain values that serialize.

#[cfg(feature = "render")]
mod any_file;
mod banks;
#[cfg(feature = "render")]
mod maps;
mod materials;

#[cfg(feature = "render")]
pub use any_file::{BinderSummary, FileKind, FileSummary, MemberRow, describe};
pub use banks::*;
#[cfg(feature = "render")]
pub use maps::*;
pub use materials::*;

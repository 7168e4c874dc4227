//! The games' files as typed values: bytes in, bytes out, one module a format.
//!
//! Nothing here touches the file system. Every reader checks a length before it allocates, and its
//! errors give the place; whoever opened the file adds its name.

pub mod btl;
mod contain;
pub mod dcx;
mod error;

pub use contain::contain;
pub use error::{Error, Result};

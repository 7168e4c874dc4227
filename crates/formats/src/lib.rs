//! The games' files as typed values: bytes in, bytes out, one module a format.
//!
//! Nothing here touches the file system. Every reader checks a length before it allocates, and its
//! errors give the place; whoever opened the file adds its name.

pub mod binder;
pub mod btl;
mod bytes;
mod contain;
pub mod dcx;
pub mod dds;
pub mod dxbc;
mod error;
pub mod flver;
pub mod fxr;
pub mod material;
pub mod metaparam;
pub mod msb;
mod source;
mod text;
pub mod tpf;

pub use contain::contain;
pub use error::{Error, Result};
pub use source::Source;
pub use text::{Text, file_name, file_stem};

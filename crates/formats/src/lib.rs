//! The games' files as typed values: bytes in, bytes out, one module a format.
//!
//! Nothing here touches the file system. Every reader checks a length before it allocates, and its
//! errors give the place; whoever opened the file adds its name.
//!
//! Three default features each bring a decoder. Without one, a file that needs it is refused with
//! an error that names the feature.
//!
//! | Feature | Reads |
//! |---|---|
//! | `kraken` | `KRAK` files, which most of both games' files are |
//! | `zstd` | `ZSTD` files |
//! | `textures` | the pictures in a texture package |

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
pub mod param;
mod source;
mod text;
pub mod tpf;

pub use contain::contain;
pub use error::{Error, Result};
pub use source::Source;
pub use text::{Text, file_name, file_stem};

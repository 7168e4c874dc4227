//! Game files for tests, built byte by byte from the formats' tables and never by the code under
//! test.

mod binder;
pub mod corpus;
mod dcx;
mod dxbc;
mod file;
mod flver;
mod fxr;
mod material;
mod metaparam;
mod msb;
mod param;
mod tpf;
pub mod wall_game;

pub use binder::{binder, split_binder};
pub use dcx::{krak, stored_blocks, wrap_dcx};
pub use dxbc::{INNER_TYPE_AT, OUTER_TYPE, program};
pub use file::{File, float_bytes, utf16};
pub use flver::{BUFFER, Dummy, FACE_SET, MESH, NODES, fine_flver, flver, flver_with_dummies};
pub use fxr::fxr;
pub use material::{Slot, matbin, mtd};
pub use metaparam::metaparam;
pub use msb::{ASSET, MAP_PIECE, OBJECT, PLAYER, Part, at, msb, msb_with_variants};
pub use param::{ASSET_EFFECTS, OBJECT_EFFECTS, effect_param};
pub use tpf::{tpf, tpf_of_files};

//! The folders of a game and of a mod: finding files in them, and saving banks without losing work.

mod bank_file;
mod batch;
mod check_banks;
mod convert;
mod document;
mod dump_folder;
mod edit_banks;
pub mod files;
mod folder;
mod identify;
mod install;
mod lazy_binder;
mod map_offset;
pub mod materials;
mod names;
mod tables;

pub use bank_file::{BankFile, DEMO, Form, MAX_BANK_SIZE, SaveOptions, Saved, demo_bank};
pub use batch::replace_file;
pub use check_banks::{CheckedBank, bank_findings, check_banks};
pub use convert::{convert, merge_files};
pub use document::{Document, ExternalChange};
pub use dump_folder::DumpFolder;
pub use edit_banks::{EditedBank, edit_and_save, edit_banks};
pub use folder::GameFolder;
pub use identify::{Clue, identify_game};
pub use lazy_binder::LazyBinder;
pub use map_offset::MapOffset;
pub use names::{BankName, MapName};
pub use tables::effect_table;

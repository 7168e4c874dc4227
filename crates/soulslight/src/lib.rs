//! Lights Sekiro and Elden Ring maps the way the games do, outside the games.
//!
//! ```
//! use soulslight::{BankFile, Options, Preview, Show};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (edited, picture) = (folder.path().join("edited.btl.dcx"), folder.path().join("a.png"));
//! let mut file = BankFile::open("demo")?;
//! file.bank.lights[0].diffuse_power *= 2.0;
//! file.save(&edited)?;
//!
//! let options = Options { light: Some(0), size: [640, 360], ..Options::default() };
//! let mut preview = Preview::open(&edited, &options)?;
//! preview.save(Show::Lit, 4, &picture)?;
//! assert!(preview.explain_light(0)?.record.is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every stage is a public function from one plain type to the next, so a caller can enter or
//! leave anywhere: [`formats`] reads files, [`engine`] makes records and tile lists, [`scene`]
//! holds what is drawn and [`cpu`] draws it. Positions are in the games' world frame: left-handed,
//! +Y up, metres.

mod bank_file;
mod bank_folder;
mod bank_name;
mod batch;
mod convert;
mod document;
mod dump_folder;
pub mod edit;
mod error;
mod files;
mod folder_check;
mod folder_edit;
mod game_folder;
pub mod gltf_lights;
pub mod gltf_scene;
mod image_file;
mod install;
pub mod maps;
pub mod materials;
mod preview;
pub mod report;
mod save;
mod spelling;
pub mod text;
pub mod verify;

pub use bank_file::{BankFile, DEMO, Form, MAX_BANK_SIZE};
pub use bank_name::BankName;
pub use convert::{convert, merge_files};
pub use document::{Document, Outside};
pub use error::{Error, Result};
pub use folder_check::Checked;
pub use folder_edit::Edited;
pub use game_folder::GameFolder;
pub use glam;
pub use image_file::{ImageFormat, picture_name, save_exr, save_png};
pub use preview::{
    Backend, Baked, DEFAULT_SAMPLES, Geometry, MAX_FRAME_PIXELS, Measurement, Options, Preview,
    Show,
};
pub use save::{SaveOptions, Saved};
pub use soulslight_cpu as cpu;
pub use soulslight_engine as engine;
pub use soulslight_formats as formats;
#[cfg(feature = "gpu")]
pub use soulslight_gpu as gpu;
pub use soulslight_scene as scene;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

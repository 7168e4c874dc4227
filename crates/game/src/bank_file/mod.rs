//! Light banks as files, in any of their forms.

mod save;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use soulslight_formats::{
    btl::Bank,
    dcx::{Dcx, Header},
};

use soulslight_edit::{
    InFile, Result, gltf,
    text::{self, comments::Comment},
};

use crate::{batch::Expected, files};
pub(crate) use save::{Lineage, Pending, commit};
pub use save::{SaveOptions, Saved};

/// The word that stands for the built-in demo wherever a bank or a scene is expected.
pub const DEMO: &str = "demo";

/// The most bytes of a bank in any form: room for a million lights packed, and 200,000 as text.
pub const MAX_BANK_SIZE: usize = 384 << 20;

/// The lights of the built-in courtyard, as an Elden Ring bank that suits that game's exposure.
pub fn demo_bank() -> Bank {
    text::toml::read(include_str!("demo.toml")).expect("the demo's bank is valid")
}

/// The forms that a bank's file can take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The game's own format, unpacked.
    Btl,
    /// The game's own format in a DCX, as the game loads it.
    Dcx,
    /// TOML, for people and git.
    Toml,
    /// JSON, for programs.
    Json,
    /// A sheet, with commas or another separator.
    Csv,
    /// glTF lights as JSON, for Blender.
    Gltf,
    /// glTF lights in a binary file.
    Glb,
}

impl Form {
    /// The form that a file's name asks for.
    pub fn named_by(path: &Path) -> Option<Self> {
        let endings = [
            (".btl", Self::Btl),
            (".dcx", Self::Dcx),
            (".toml", Self::Toml),
            (".json", Self::Json),
            (".csv", Self::Csv),
            (".tsv", Self::Csv),
            (".gltf", Self::Gltf),
            (".glb", Self::Glb),
        ];
        endings
            .into_iter()
            .find(|(ending, _)| files::name_ends_with(path, ending))
            .map(|(_, form)| form)
    }

    /// Whether the games read this form.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Btl | Self::Dcx)
    }

    /// The form that a file's first bytes show. Git hands its drivers files with no telling name.
    pub fn shown_by(bytes: &[u8]) -> Option<Self> {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]);
        let lines = || start.trim_start_matches('\u{FEFF}').lines().map(str::trim);
        let signs = [
            (Dcx::matches(bytes), Self::Dcx),
            (Bank::matches(bytes), Self::Btl),
            (bytes.starts_with(b"glTF"), Self::Glb),
            (start.contains("\"asset\"") && start.contains("\"generator\""), Self::Gltf),
            (lines().next().is_some_and(|line| line.starts_with('{')), Self::Json),
            (lines().any(|line| line == "[[light]]" || line.starts_with("version =")), Self::Toml),
            (start.contains("diffuse_power"), Self::Csv),
        ];
        signs.into_iter().find(|sign| sign.0).map(|sign| sign.1)
    }
}

/// A bank, and how its file held it.
#[derive(Debug, Clone)]
pub struct BankFile {
    /// The lights.
    pub bank: Bank,
    /// The form that the bank came in.
    pub form: Form,
    /// The header of the DCX that the bank came in, if any.
    pub wrapper: Option<Header>,
    /// The file that it was opened from, and that file's bytes.
    pub(crate) source: Option<(PathBuf, Arc<Vec<u8>>)>,
    /// What each file that it was read from or saved to held then, by its real path.
    seen: Arc<Mutex<HashMap<PathBuf, Expected>>>,
}

impl From<Bank> for BankFile {
    fn from(bank: Bank) -> Self {
        Self { bank, form: Form::Btl, wrapper: None, source: None, seen: Arc::default() }
    }
}

impl BankFile {
    /// Opens a bank in any form. The path [`DEMO`] gives the demo's bank.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == DEMO {
            return Ok(demo_bank().into());
        }
        let bytes = Arc::new(files::read(path, MAX_BANK_SIZE)?);
        let file = Self::from_bytes(&bytes, path)?;
        file.remember(path, Expected::Bytes(bytes.clone()));
        Ok(Self { source: Some((path.to_owned(), bytes)), ..file })
    }

    /// Reads a bank from the `bytes` of the file at `path`, which is used only as a name.
    pub fn from_bytes(bytes: &[u8], path: &Path) -> Result<Self> {
        let form = match (Form::shown_by(bytes), Form::named_by(path)) {
            (Some(binary @ (Form::Dcx | Form::Btl | Form::Glb)), _) => binary,
            (shown, named) => {
                named.filter(|&form| form != Form::Dcx).or(shown).unwrap_or(Form::Btl)
            }
        };
        let text = || files::decode_text(bytes, path);
        let mut wrapper = None;
        let bank = match form {
            Form::Btl => Bank::parse(bytes).in_file(path),
            Form::Dcx => {
                let dcx = Dcx::parse(bytes).in_file(path)?;
                wrapper = Some(dcx.header());
                dcx.unpack(MAX_BANK_SIZE).and_then(|unpacked| Bank::parse(&unpacked)).in_file(path)
            }
            Form::Toml => text::toml::read(&text()?).in_file(path),
            Form::Json => text::json::read(&text()?).in_file(path),
            Form::Csv => text::csv::read(&text()?).in_file(path),
            Form::Gltf | Form::Glb => gltf::lights::read(bytes).in_file(path),
        };
        Ok(Self { form, wrapper, ..Self::from(bank?) })
    }

    /// This file with another `bank` in it.
    pub fn with_bank(&self, bank: Bank) -> Self {
        let (source, seen) = (self.source.clone(), self.seen.clone());
        Self { bank, form: self.form, wrapper: self.wrapper, source, seen }
    }

    /// The file that a bank is converted to when no other is named: `<name>.toml` for the game's
    /// forms, and the name without that ending for the others.
    pub fn twin_of(&self, path: &Path) -> PathBuf {
        match (self.form, Form::named_by(&path.with_extension(""))) {
            (Form::Btl | Form::Dcx, _) => files::with_ending(path, ".toml"),
            (_, Some(Form::Btl | Form::Dcx)) => path.with_extension(""),
            _ => path.with_extension("btl.dcx"),
        }
    }

    /// The user's own words in the file that it was opened from, if that has this `form`.
    pub(crate) fn comments(&self, form: Form) -> Vec<Comment> {
        let source = self.source.as_ref().filter(|_| self.form == form);
        match (form, source.and_then(|(path, bytes)| files::decode_text(bytes, path).ok())) {
            (Form::Toml, Some(text)) => text::toml::comments(&text),
            (Form::Csv, Some(text)) => text::csv::comments(&text),
            _ => Vec::new(),
        }
    }

    /// Notes what a later save must still find at `path`.
    pub(crate) fn remember(&self, path: &Path, contents: Expected) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.insert(files::real_path(path), contents);
    }

    /// What was last seen at `path`.
    pub(crate) fn recall(&self, path: &Path) -> Option<Expected> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.get(&files::real_path(path)).cloned()
    }
}

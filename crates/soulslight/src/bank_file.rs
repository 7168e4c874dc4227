//! Opening and saving light banks, in any of their forms.

use std::path::{Path, PathBuf};

use soulslight_formats::{
    btl::Bank,
    dcx::{Codec, Dcx, Header},
};

use crate::{
    Error, Result,
    error::InFile,
    files::{self, Worth},
    gltf_lights, text,
};

/// The word that stands for the built-in demo wherever a bank or a scene is expected.
pub const DEMO: &str = "demo";

/// The most bytes of a bank in any form: room for a million lights packed, and 200,000 as text.
pub const MAX_BANK_SIZE: usize = 384 << 20;

/// The forms that a bank's file can take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The game's own, unpacked.
    Btl,
    /// The same in a DCX, as the game loads it.
    Dcx,
    /// See [`text::toml`].
    Toml,
    /// See [`text::json`].
    Json,
    /// See [`text::csv`].
    Csv,
    /// See [`gltf_lights`].
    Gltf,
    /// The same, as binary glTF.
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

    /// The form that a file's first bytes show. Git hands its drivers files with no telling name.
    pub(crate) fn shown_by(bytes: &[u8]) -> Option<Self> {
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
    /// The form that it came in.
    pub form: Form,
    /// The header of the DCX that it came in, if any.
    pub wrapper: Option<Header>,
}

/// What a save did.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Saved {
    /// The file.
    pub path: PathBuf,
    /// False if the file already held this bank, and was left alone.
    pub written: bool,
    /// Where the old file was copied to, if this save made that copy.
    pub backup: Option<PathBuf>,
    /// The codec that the bank had, if it had to be saved as `DFLT` instead.
    pub replaced_codec: Option<Codec>,
}

impl std::fmt::Display for Saved {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.written {
            return write!(out, "{} is already up to date", self.path.display());
        }
        write!(out, "wrote {}", self.path.display())?;
        self.replaced_codec.iter().try_for_each(|codec| {
            write!(out, " as DFLT, since {} cannot be written", codec.tag())
        })?;
        self.backup
            .iter()
            .try_for_each(|backup| write!(out, "; the old file is {}", backup.display()))
    }
}

impl From<Bank> for BankFile {
    fn from(bank: Bank) -> Self {
        Self { bank, form: Form::Btl, wrapper: None }
    }
}

impl BankFile {
    /// Opens a bank in any form. The path [`DEMO`] gives the demo's bank.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == DEMO {
            return Ok(soulslight_scene::demo::bank().into());
        }
        Self::from_bytes(&files::read(path, MAX_BANK_SIZE)?, path)
    }

    /// Reads a bank from the `bytes` of the file at `path`, which is used only as a name.
    pub fn from_bytes(bytes: &[u8], path: &Path) -> Result<Self> {
        let form = match (Form::shown_by(bytes), Form::named_by(path)) {
            (Some(binary @ (Form::Dcx | Form::Btl | Form::Glb)), _) => binary,
            (shown, named) => {
                named.filter(|&form| form != Form::Dcx).or(shown).unwrap_or(Form::Btl)
            }
        };
        let (text, mut wrapper) = (|| files::decode_text(bytes, path), None);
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
            Form::Gltf | Form::Glb => gltf_lights::read(bytes).in_file(path),
        };
        Ok(Self { bank: bank?, form, wrapper })
    }

    /// Saves the bank in the form that the name asks for, or else in that of the bank that is there.
    ///
    /// The file is replaced in one step, and is left alone if it holds this bank already. The first
    /// time that one is replaced, it is copied to `<name>.bak`; that copy is never replaced. A TOML
    /// file keeps its comments.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved> {
        let path = path.as_ref();
        let (unpacked, mut saved) = (
            self.bank.to_bytes().in_file(path)?,
            Saved { path: path.to_owned(), ..Saved::default() },
        );
        let old_bytes = path.is_file().then(|| files::read(path, MAX_BANK_SIZE)).transpose()?;
        let old = old_bytes.as_ref().and_then(|bytes| Self::from_bytes(bytes, path).ok());
        let named = Form::named_by(path);
        let form = named.or(old.as_ref().map(|old| old.form)).ok_or_else(|| {
            Error::file(
                path,
                "a bank's name must end in .btl, .btl.dcx, .toml, .json, .csv, .gltf or .glb",
            )
        })?;
        if old.as_ref().is_some_and(|old| {
            old.form == form && old.bank.to_bytes().is_ok_and(|bytes| bytes == unpacked)
        }) {
            return Ok(saved);
        }

        let bytes = match form {
            Form::Btl => unpacked,
            Form::Dcx => {
                let header =
                    self.wrapper.or(old.and_then(|old| old.wrapper)).unwrap_or(Header::DEFLATE);
                saved.replaced_codec =
                    Some(header.codec()).filter(|&codec| codec != Codec::Deflate);
                header.pack(&unpacked).in_file(path)?
            }
            Form::Toml => {
                match old_bytes.as_ref().and_then(|bytes| files::decode_text(bytes, path).ok()) {
                    Some(old_text) => text::toml::update(&old_text, &self.bank).into(),
                    None => text::toml::write(&self.bank).into(),
                }
            }
            Form::Json => text::json::write(&self.bank).into(),
            Form::Csv if files::name_ends_with(path, ".tsv") => {
                return Err(Error::file(path, "sheets are written with commas; save it as .csv"));
            }
            Form::Csv => text::csv::write(&self.bank),
            Form::Gltf | Form::Glb if old_bytes.as_deref().is_some_and(gltf_lights::has_meshes) => {
                let problem = "it has meshes, which saving a bank over it would lose; save under another name";
                return Err(Error::file(path, problem));
            }
            Form::Gltf | Form::Glb => gltf_lights::write(&self.bank, form == Form::Glb),
        };
        if bytes.len() > MAX_BANK_SIZE {
            return Err(Error::file(
                path,
                format!(
                    "it would be past the limit of {MAX_BANK_SIZE} bytes, and could not be read back"
                ),
            ));
        }
        match old_bytes {
            Some(old) if old == bytes => return Ok(saved),
            // A file with no bank's name is git's scratch copy, whose original git has.
            Some(old) if named.is_some() => {
                let backup = files::with_ending(path, ".bak");
                if !backup.try_exists().in_file(&backup)? {
                    files::write(&backup, &old, Worth::Precious)?;
                    let permissions = path.metadata().in_file(path)?.permissions();
                    // Some disks have no permissions to set.
                    _ = std::fs::set_permissions(&backup, permissions);
                    saved.backup = Some(backup);
                }
            }
            _ => {}
        }
        files::write(path, &bytes, Worth::Precious)?;
        Ok(Saved { written: true, ..saved })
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
}

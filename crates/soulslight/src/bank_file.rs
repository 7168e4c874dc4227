//! Opening and saving light banks.

use std::path::{Path, PathBuf};

use soulslight_formats::{
    btl::Bank,
    dcx::{Codec, Dcx, Header},
};

use crate::{
    Error, Result,
    error::InFile,
    files::{self, Worth},
};

/// The word that stands for the built-in demo wherever a bank or a scene is expected.
pub const DEMO: &str = "demo";

/// The most bytes of a bank, packed or unpacked: room for a million lights with long names.
pub const MAX_BANK_SIZE: usize = 384 << 20;

/// A bank, and how its file held it.
#[derive(Debug, Clone)]
pub struct BankFile {
    /// The lights.
    pub bank: Bank,
    /// The header of the DCX that it came in, if any.
    pub wrapper: Option<Header>,
}

/// What a save did.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Saved {
    /// False if the file already held these bytes, and was left alone.
    pub written: bool,
    /// Where the old file was copied to, if this save made that copy.
    pub backup: Option<PathBuf>,
    /// The codec that the bank came in, if it had to be saved as `DFLT` instead.
    pub replaced_codec: Option<Codec>,
}

impl From<Bank> for BankFile {
    fn from(bank: Bank) -> Self {
        Self { bank, wrapper: None }
    }
}

impl BankFile {
    /// Opens a bank, packed or not, whatever its name. The path [`DEMO`] gives the demo's bank.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == DEMO {
            return Ok(soulslight_scene::demo::bank().into());
        }
        Self::from_bytes(&files::read(path, MAX_BANK_SIZE)?).in_file(path)
    }

    /// Reads the bytes of a `.btl` or a `.btl.dcx`.
    pub fn from_bytes(bytes: &[u8]) -> soulslight_formats::Result<Self> {
        if !Dcx::matches(bytes) {
            return Ok(Bank::parse(bytes)?.into());
        }
        let dcx = Dcx::parse(bytes)?;
        Ok(Self { bank: Bank::parse(&dcx.unpack(MAX_BANK_SIZE)?)?, wrapper: Some(dcx.header()) })
    }

    /// Saves the bank in the form that the name asks for: `.btl`, or `.dcx` for a packed one.
    ///
    /// The file is replaced in one step. The first time that one is replaced, it is copied to
    /// `<name>.bak`; that copy is never replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved> {
        let path = path.as_ref();
        let mut saved = Saved::default();
        let unpacked = self.bank.to_bytes().in_file(path)?;
        let bytes = if files::name_ends_with(path, ".dcx") {
            let header = self.wrapper.unwrap_or(Header::DEFLATE);
            saved.replaced_codec = Some(header.codec()).filter(|&codec| codec != Codec::Deflate);
            header.pack(&unpacked).in_file(path)?
        } else if files::name_ends_with(path, ".btl") {
            unpacked
        } else {
            return Err(Error::file(path, "a bank's name must end in .btl or .btl.dcx"));
        };

        if path.is_file() {
            let old = files::read(path, MAX_BANK_SIZE)?;
            if old == bytes {
                return Ok(Saved::default());
            }
            let backup = files::with_ending(path, ".bak");
            if !backup.try_exists().in_file(&backup)? {
                files::write(&backup, &old, Worth::Precious)?;
                saved.backup = Some(backup);
            }
        }
        files::write(path, &bytes, Worth::Precious)?;
        Ok(Saved { written: true, ..saved })
    }
}

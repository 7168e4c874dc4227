//! Saving banks so that no work is lost.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_formats::{
    btl::Bank,
    dcx::{Codec, Header},
};

use soulslight_edit::{
    Diff, Error, ErrorKind, InFile, Matching, Result, Tally, gltf,
    text::{self, Revision, comments::CommentChanges},
};

use super::{BankFile, Form, MAX_BANK_SIZE};
use crate::{
    batch::{Batch, Expected, changed},
    files, install,
};

/// What a save may do beyond the usual.
#[derive(Debug, Clone, Copy, Default)]
pub struct SaveOptions {
    /// The save may replace one of the game's own files.
    pub in_place: bool,
    /// The save may replace a file that another program has changed, or that cannot be read as a
    /// bank.
    pub overwrite: bool,
}

/// What a save did.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Saved {
    /// The file.
    pub path: PathBuf,
    /// False if the file already held this bank, and was left alone.
    pub written: bool,
    /// How the lights differ from those of the bank that it replaced.
    pub changes: Option<Tally>,
    /// Where the old file was copied to.
    pub backup: Option<PathBuf>,
    /// The codec that the bank had, if it had to be saved as `DFLT` instead.
    pub replaced_codec: Option<Codec>,
}

impl fmt::Display for Saved {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.written {
            return write!(out, "{} is already up to date", self.path.display());
        }
        write!(out, "wrote {}", self.path.display())?;
        if let Some(codec) = self.replaced_codec {
            write!(out, " as DFLT, since {} cannot be written", codec.tag())?;
        }
        if let Some(changes) = self.changes {
            write!(out, ": {changes}")?;
        }
        match &self.backup {
            Some(backup) => write!(out, "; the old file is {}", backup.display()),
            None => Ok(()),
        }
    }
}

/// What an edit or a merge knows of a bank beyond its lights.
#[derive(Default, Clone, Copy)]
pub(crate) struct Lineage<'a> {
    /// Which light of the file that it was opened from each light was.
    pub matching: Option<&'a Matching>,
    /// For a form, the changes to make to the comments of that file.
    pub comments: Option<&'a (dyn Fn(Form) -> CommentChanges + Sync)>,
    /// Whether the file is git's scratch copy, whose original git has.
    pub is_scratch: bool,
}

/// A save that is worked out, and has touched no file yet.
pub(crate) struct Pending {
    saved: Saved,
    bytes: Arc<Vec<u8>>,
    old: Expected,
    is_scratch: bool,
}

impl BankFile {
    /// Saves the bank in the form that the name asks for, or else in that of the bank that is
    /// there.
    ///
    /// The file is replaced in one step, and is left alone if it holds this bank already. The old
    /// file is kept: as `<name>.bak` if there is none yet, and otherwise as `<name>.prev`. TOML
    /// keeps its comments, and a sheet its layout and notes.
    ///
    /// It refuses to replace one of the game's own files, a file that is not a bank, and the file
    /// that this bank came from if another program has changed it since.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved> {
        self.save_with(path, SaveOptions::default())
    }

    /// Saves the bank as [`BankFile::save`] does, but replaces what `options` allow.
    pub fn save_with(&self, path: impl AsRef<Path>, options: SaveOptions) -> Result<Saved> {
        let pending = self.prepare(path.as_ref(), options, Lineage::default())?;
        Ok(commit(vec![(self, pending)])?.remove(0))
    }

    pub(crate) fn prepare(
        &self,
        path: &Path,
        options: SaveOptions,
        lineage: Lineage<'_>,
    ) -> Result<Pending> {
        let old = Expected::as_now(path, MAX_BANK_SIZE)?;
        let seen = self.recall(path);
        if !options.overwrite
            && old != Expected::Absent
            && seen.as_ref().is_some_and(|it| *it != old)
        {
            return Err(changed(path));
        }
        let replaced = replaced_bank(path, &old, options)?;
        let form =
            Form::named_by(path).or(replaced.as_ref().map(|it| it.form)).ok_or_else(|| {
                let endings = ".btl, .btl.dcx, .toml, .json, .csv, .tsv, .gltf or .glb";
                Error::file(
                    ErrorKind::Invalid,
                    path,
                    format!("a bank's name must end in {endings}"),
                )
            })?;
        let unpacked = self.bank.to_bytes().in_file(path)?;
        let holds_it = replaced.as_ref().is_some_and(|it| {
            it.form == form && it.bank.to_bytes().is_ok_and(|bytes| bytes == unpacked)
        });
        let comments = lineage.comments.map(|changes| changes(form)).unwrap_or_default();
        let template = self.template(path, form, replaced.as_ref(), seen.is_some())?;
        let is_in_place = template.as_ref().is_none_or(|it| it.is_replaced);

        let mut saved = Saved { path: path.to_owned(), ..Saved::default() };
        let bytes = match (&old, form) {
            (Expected::Bytes(old), _) if holds_it && is_in_place && comments.is_empty() => {
                old.clone()
            }
            (_, Form::Btl) => unpacked.into(),
            (_, Form::Dcx) => {
                let header = self.wrapper.or(replaced.as_ref().and_then(|it| it.wrapper));
                let header = header.unwrap_or(Header::DEFLATE);
                saved.replaced_codec = Some(header.codec()).filter(|&it| it != Codec::Deflate);
                header.pack(&unpacked).in_file(path)?.into()
            }
            (_, Form::Json) => text::json::write(&self.bank).into_bytes().into(),
            (_, Form::Gltf | Form::Glb) => {
                gltf::lights::write(&self.bank, form == Form::Glb).into()
            }
            (_, Form::Toml | Form::Csv) => {
                let text = self.to_text(path, form, template, lineage.matching, &comments);
                text?.into_bytes().into()
            }
        };
        if bytes.len() > MAX_BANK_SIZE {
            let limit = format!("the limit of {MAX_BANK_SIZE} bytes");
            return Err(Error::file(
                ErrorKind::Limit,
                path,
                format!("it would be past {limit}, and could not be read back"),
            ));
        }
        saved.written = old != Expected::Bytes(bytes.clone());
        if saved.written
            && old != Expected::Absent
            && !options.in_place
            && install::is_game_file(path)
        {
            return Err(install::game_file(path));
        }
        // An edit reports its own changes.
        let compared = replaced.filter(|_| saved.written && lineage.matching.is_none());
        saved.changes = compared.map(|it| Diff::new(&it.bank, &self.bank).tally());
        Ok(Pending { saved, bytes, old, is_scratch: lineage.is_scratch })
    }

    /// The text whose comments and layout a save in `form` keeps. That is the file that is
    /// `replaced`, unless the bank came from another one that has comments of its own.
    fn template(
        &self,
        path: &Path,
        form: Form,
        replaced: Option<&Self>,
        is_known: bool,
    ) -> Result<Option<Template>> {
        if !matches!(form, Form::Toml | Form::Csv) {
            return Ok(None);
        }
        let replaced = replaced.filter(|it| it.form == form);
        let source = self.source.as_ref().filter(|(source, _)| {
            self.form == form
                && separator_of(source) == separator_of(path)
                && (replaced.is_none() || !is_known && !self.comments(form).is_empty())
        });
        let (bank, (path, bytes)) =
            match (source, replaced.and_then(|it| Some((it, it.source.as_ref()?)))) {
                (Some(source), _) => (Self::from_bytes(&source.1, &source.0)?.bank, source),
                (None, Some((replaced, own))) => (replaced.bank.clone(), own),
                (None, None) => return Ok(None),
            };
        Ok(Some(Template {
            text: files::decode_text(bytes, path)?.into_owned(),
            bank,
            is_replaced: source.is_none(),
            is_source: self.source.as_ref().is_some_and(|(_, own)| own == bytes),
        }))
    }

    fn to_text(
        &self,
        path: &Path,
        form: Form,
        template: Option<Template>,
        matching: Option<&Matching>,
        comments: &CommentChanges,
    ) -> Result<String> {
        let fresh = || match form {
            Form::Toml => text::toml::write(&self.bank),
            _ => text::csv::write(&self.bank, separator_of(path)),
        };
        let template = match template {
            None if comments.is_empty() => return Ok(fresh()),
            None => Template {
                text: fresh(),
                bank: self.bank.clone(),
                is_replaced: false,
                is_source: false,
            },
            Some(template) => template,
        };
        let guessed = || Matching::new(&template.bank.lights, &self.bank.lights).completed();
        let matching = &matching.filter(|_| template.is_source).cloned().unwrap_or_else(guessed);
        let revision = Revision { old: &template.bank, new: &self.bank, matching, comments };
        match form {
            Form::Toml => text::toml::update(&template.text, &revision),
            _ => text::csv::update(&template.text, &revision),
        }
        .in_file(path)
    }
}

struct Template {
    text: String,
    bank: Bank,
    /// Whether it is the file that the save replaces.
    is_replaced: bool,
    /// Whether it is the file that the bank was opened from, as it was then.
    is_source: bool,
}

fn separator_of(path: &Path) -> u8 {
    if files::name_ends_with(path, ".tsv") { b'\t' } else { b',' }
}

/// The bank that a save to `path` would replace. A file that holds something else is an error.
fn replaced_bank(path: &Path, old: &Expected, options: SaveOptions) -> Result<Option<BankFile>> {
    let Expected::Bytes(bytes) = old else { return Ok(None) };
    let is_gltf =
        matches!(Form::named_by(path), Some(Form::Gltf | Form::Glb)) || bytes.starts_with(b"glTF");
    if is_gltf && gltf::lights::has_meshes(bytes) {
        let problem =
            "it has meshes, which saving a bank over it would lose; save under another name";
        return Err(Error::file(ErrorKind::WouldLoseWork, path, problem));
    }
    match BankFile::from_bytes(bytes, path) {
        Ok(mut file) => {
            file.source = Some((path.to_owned(), bytes.clone()));
            Ok(Some(file))
        }
        Err(_) if options.overwrite || bytes.is_empty() => Ok(None),
        Err(mut error) => {
            error.kind = ErrorKind::WouldLoseWork;
            Err(error.adding(
                "a file that is not a bank is never replaced, so mend it or delete it first",
            ))
        }
    }
}

/// Carries out all of `saves`, or none.
pub(crate) fn commit(mut saves: Vec<(&BankFile, Pending)>) -> Result<Vec<Saved>> {
    let mut batch = Batch::default();
    for (_, Pending { saved, bytes, old, is_scratch }) in
        saves.iter_mut().filter(|it| it.1.saved.written)
    {
        if let Expected::Bytes(old) = old
            && !*is_scratch
            && !old.is_empty()
        {
            let first = files::with_ending(&saved.path, ".bak");
            let backup =
                if first.exists() { files::with_ending(&saved.path, ".prev") } else { first };
            let expected = Expected::as_now(&backup, MAX_BANK_SIZE)?;
            batch.add(&backup, old, expected, &saved.path)?;
            saved.backup = Some(backup);
        }
        batch.add(&saved.path, bytes, old.clone(), &saved.path)?;
    }
    batch.commit()?;
    let finished = saves.into_iter().map(|(file, Pending { saved, bytes, .. })| {
        file.remember(&saved.path, Expected::Bytes(bytes));
        saved
    });
    Ok(finished.collect())
}

//! Reading within a limit, and writing all or nothing.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use soulslight_formats::{Source, binder::Binder, dcx};

use crate::{Error, Result, error::InFile};

/// The whole file, unless it is longer than `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let too_long = || Error::file(path, format!("it is larger than the limit of {limit} bytes"));
    let file = File::open(path).in_file(path)?;
    let length = file.metadata().in_file(path)?.len();
    if length > limit as u64 {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    let length = file.take(limit as u64 + 1).read_to_end(&mut bytes).in_file(path)?;
    if length > limit { Err(too_long()) } else { Ok(bytes) }
}

/// The same, out of its DCX if it is in one.
pub(crate) fn read_unpacked(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let bytes = read(path, limit)?;
    if dcx::Dcx::matches(&bytes) {
        dcx::Dcx::parse(&bytes).and_then(|dcx| dcx.unpack(limit)).in_file(path)
    } else {
        Ok(bytes)
    }
}

/// A file to be read a part at a time.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Source>> {
    let file = File::open(path).in_file(path)?;
    let metadata = file.metadata().in_file(path)?;
    if !metadata.is_file() {
        return Err(Error::file(path, "it is not a plain file"));
    }
    Ok(Box::new(OpenFile { file: Mutex::new(file), size: metadata.len() as usize }))
}

pub(crate) fn open_binder(path: &Path) -> Result<Binder> {
    Binder::open(open(path)?).in_file(path)
}

struct OpenFile {
    file: Mutex<File>,
    size: usize,
}

impl Source for OpenFile {
    fn size(&self) -> usize {
        self.size
    }

    fn read_within<'a>(
        &'a self,
        range: Range<usize>,
        scratch: &'a mut Vec<u8>,
    ) -> soulslight_formats::Result<&'a [u8]> {
        scratch.resize(range.len(), 0);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read =
            file.seek(SeekFrom::Start(range.start as u64)).and_then(|_| file.read_exact(scratch));
        read.map_err(|error| {
            soulslight_formats::Error::new("the file", range.start, error.to_string())
        })?;
        Ok(scratch)
    }
}

/// The whole file as text: UTF-8, or what its byte-order mark says.
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String> {
    Ok(decode_text(&read(path, limit)?, path)?.into_owned())
}

pub(crate) fn decode_text<'a>(bytes: &'a [u8], path: &Path) -> Result<std::borrow::Cow<'a, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        _ => Err(Error::file(
            path,
            "it is not UTF-8 text; save it again as UTF-8 (in Excel, as \"CSV UTF-8\")",
        )),
    }
}

/// Whether the file's name ends with `ending`, in any letter case.
pub(crate) fn name_ends_with(path: &Path, ending: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(ending))
}

/// `path` with `ending` added to its whole name.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// How much a file is worth.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Worth {
    /// A user's work: it is on the disk before it takes the old file's place.
    Precious,
    /// It can be made again, so a power cut may cost it.
    Derived,
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub(crate) fn write(path: &Path, bytes: &[u8], worth: Worth) -> Result<()> {
    let replace = || -> io::Result<()> {
        // Through a link, not over it.
        let target = fs::canonicalize(path).or_else(|error| match path.is_symlink() {
            true => Err(io::Error::other(format!("it is a broken link ({error})"))),
            false => std::path::absolute(path),
        })?;
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        fs::create_dir_all(folder)?;
        // A plain create, for the permissions that any new file would get.
        let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        draft.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        if worth == Worth::Precious {
            draft.as_file().sync_all()?;
        }
        // Not `persist`, which cannot take Windows' long paths.
        fs::rename(draft.into_temp_path(), &target)
    };
    replace().map_err(|cause| Error::file(path, format!("it cannot be written: {cause}")))
}

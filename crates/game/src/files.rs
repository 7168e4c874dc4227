//! Reading files within a limit.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use soulslight_formats::{Source, binder::Binder, dcx, msb::Layout};

use soulslight_edit::{Error, ErrorKind, InFile, Result};

/// The whole file at `path`, unless it is longer than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let too_long = || {
        Error::file(ErrorKind::Limit, path, format!("it is larger than the limit of {limit} bytes"))
    };
    let file = patiently(|| File::open(path)).in_file(path)?;
    let length = file.metadata().in_file(path)?.len();
    if length > limit as u64 {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    let length = file.take(limit as u64 + 1).read_to_end(&mut bytes).in_file(path)?;
    refuse_pointer(&bytes, path)?;
    if length > limit { Err(too_long()) } else { Ok(bytes) }
}

/// A clone or a download without Git LFS has a short text in place of each large file.
fn refuse_pointer(contents: &dyn Source, path: &Path) -> Result<()> {
    const START: &[u8] = b"version https://git-lfs";
    const MAX_SIZE: usize = 1024;
    if contents.size() <= MAX_SIZE && contents.start(START.len()).in_file(path)? == START {
        let problem =
            "it is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`";
        return Err(Error::file(ErrorKind::Malformed, path, problem));
    }
    Ok(())
}

/// The whole file at `path`, out of its DCX if it is in one, unless that is over `limit` bytes.
pub fn read_unpacked(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let bytes = read(path, limit)?;
    if dcx::Dcx::matches(&bytes) {
        dcx::Dcx::parse(&bytes).and_then(|dcx| dcx.unpack(limit)).in_file(path)
    } else {
        Ok(bytes)
    }
}

/// The layout at `path`.
pub fn read_layout(path: &Path) -> Result<Layout> {
    /// Stormveil's has 12 MB.
    const MAX_SIZE: usize = 512 << 20;
    Layout::parse(&read_unpacked(path, MAX_SIZE)?).in_file(path)
}

/// A file to be read a part at a time.
pub fn open(path: &Path) -> Result<Box<dyn Source>> {
    let file = patiently(|| File::open(path)).in_file(path)?;
    let metadata = file.metadata().in_file(path)?;
    if !metadata.is_file() {
        return Err(Error::file(ErrorKind::Io, path, "it is not a plain file"));
    }
    let file = OpenFile { file: Mutex::new(file), size: metadata.len() as usize };
    refuse_pointer(&file, path)?;
    Ok(Box::new(file))
}

/// The binder at `path`, of which only the index is read.
pub fn open_binder(path: &Path) -> Result<Binder> {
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
pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    Ok(decode_text(&read(path, limit)?, path)?.trim_start_matches('\u{FEFF}').into())
}

/// `bytes` as text that still has its byte-order mark.
pub(crate) fn decode_text<'a>(bytes: &'a [u8], path: &Path) -> Result<std::borrow::Cow<'a, str>> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |it| it.0);
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => Ok(text),
        _ => Err(Error::file(
            ErrorKind::Malformed,
            path,
            "it is not UTF-8 text; save it again as UTF-8 (in Excel, as \"CSV UTF-8\")",
        )),
    }
}

/// Whether the file's name ends with `ending`, in any letter case.
pub fn name_ends_with(path: &Path, ending: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(ending))
}

/// One spelling for every way to `path`: absolute, and through links as far as it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(std::fs::canonicalize(start).ok()?.iter().chain(rest).collect())
    };
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

/// Serializes `path` as text, even if it is not valid Unicode.
pub fn serialize_path<S: serde::Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&path.display())
}

/// `path` with `ending` added to its whole name.
pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// How long to wait for another program to let go of a file.
const PATIENCE: Duration = Duration::from_millis(1500);

/// Runs `attempt` again for a moment while it fails as it does when another program holds the file
/// open. A virus scanner soon lets go, and Excel does not.
pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Windows: access denied, which a rename onto an open file gives; a sharing or a lock
    // violation; and a file that is mapped into memory.
    let is_held = |error: &io::Error| {
        error.kind() == io::ErrorKind::ResourceBusy
            || cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33 | 1224))
    };
    let start = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_held(&error) && start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(50));
            }
            Err(error) if is_held(&error) => {
                let advice = "another program, such as Excel or a virus scanner, probably holds \
                              it open; close it there and try again";
                return Err(io::Error::new(
                    io::ErrorKind::ResourceBusy,
                    format!("{advice} ({error})"),
                ));
            }
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_held_open_is_tried_again_and_then_its_cause_is_named() {
        let mut outcomes = [Err(io::ErrorKind::ResourceBusy.into()), Ok(7)].into_iter();
        assert_eq!(patiently(|| outcomes.next().unwrap()).unwrap(), 7);
        let held = patiently::<()>(|| Err(io::ErrorKind::ResourceBusy.into())).unwrap_err();
        assert!(held.to_string().contains("Excel"));
        let mut outcomes = [Err(io::ErrorKind::NotFound.into()), Ok(7)].into_iter();
        assert!(patiently(|| outcomes.next().unwrap()).is_err());
    }
}

//! Replacing files all together or not at all.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use tempfile::TempPath;

use soulslight_edit::{Error, ErrorKind, InFile, Result};

use crate::files::{self, patiently};

/// How long to wait for another save. Each holds the lock only while it renames its files.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);

/// What a file must still be when it is replaced.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expected {
    /// Anything: it can be made again, so it is neither checked, nor synced, nor put back.
    Anything,
    /// It is not there.
    Absent,
    /// It has these bytes.
    Bytes(Arc<Vec<u8>>),
}

impl Expected {
    /// The file at `path` as it is now.
    pub fn as_now(path: &Path, limit: usize) -> Result<Self> {
        Ok(if path.is_file() {
            Self::Bytes(files::read(path, limit)?.into())
        } else {
            Self::Absent
        })
    }

    fn holds_for(&self, path: &Path) -> Result<bool> {
        Ok(match self {
            Self::Anything => true,
            Self::Absent => !path.exists(),
            Self::Bytes(bytes) => {
                path.metadata().is_ok_and(|it| it.len() == bytes.len() as u64)
                    && files::read(path, bytes.len())? == **bytes
            }
        })
    }
}

struct Step {
    /// As the user named it.
    path: PathBuf,
    /// Where that leads.
    target: PathBuf,
    draft: TempPath,
    expected: Expected,
}

/// New files that lie beside the old ones until all are ready. Dropping it changes nothing.
#[derive(Default)]
pub(crate) struct Batch {
    steps: Vec<Step>,
    /// Outermost first.
    new_folders: Vec<PathBuf>,
}

/// Replaces in one step a file that can be made again, such as a picture. No backup is kept.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut batch = Batch::default();
    batch.add(path, bytes, Expected::Anything, path)?;
    batch.commit()
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    let mut error = Error::from(cause).in_file(path);
    error.message.insert_str(0, "it cannot be written: ");
    error
}

/// The error for a file that is no longer as it was read.
pub(crate) fn changed(path: &Path) -> Error {
    Error::file(
        ErrorKind::Changed,
        path,
        "it was not saved, because another program has changed it",
    )
}

impl Batch {
    /// Prepares `bytes` to take the place of `path`, with the permissions of the file `like`.
    pub fn add(
        &mut self,
        path: &Path,
        bytes: &[u8],
        expected: Expected,
        like: &Path,
    ) -> Result<()> {
        let target = target_of(path).map_err(|cause| unwritable(path, cause))?;
        let absent = target.ancestors().skip(1).take_while(|folder| !folder.exists());
        self.new_folders.extend(Vec::from_iter(absent).into_iter().rev().map(Path::to_owned));
        let sync = !matches!(expected, Expected::Anything);
        let draft = draft(&target, bytes, like, sync).map_err(|cause| unwritable(path, cause))?;
        self.steps.push(Step { path: path.to_owned(), target, draft, expected });
        Ok(())
    }

    /// Puts every file in its place, in order. If one is not as expected or cannot be replaced,
    /// all are left as they were.
    pub fn commit(mut self) -> Result<()> {
        let is_checked = self.steps.iter().any(|it| !matches!(it.expected, Expected::Anything));
        let _lock = is_checked.then(lock).transpose()?;
        for step in &self.steps {
            if !step.expected.holds_for(&step.target)? {
                return Err(changed(&step.path));
            }
        }
        for (done, step) in self.steps.iter().enumerate() {
            // Not `persist`, which cannot take Windows' long paths.
            if let Err(cause) = patiently(|| fs::rename(&step.draft, &step.target)) {
                let error = unwritable(&step.path, cause);
                // Their room on the disk may be needed.
                self.steps.truncate(done);
                return Err(self.undo(error));
            }
        }
        self.new_folders.clear();
        Ok(())
    }

    /// Puts back what the steps replaced, because of `error`.
    fn undo(&self, mut error: Error) -> Error {
        for Step { path, target, expected, .. } in self.steps.iter().rev() {
            let undone = match expected {
                Expected::Anything => Ok(()),
                Expected::Absent => patiently(|| fs::remove_file(target)),
                Expected::Bytes(old) => draft(target, old, target, true)
                    .and_then(|draft| patiently(|| fs::rename(&draft, target))),
            };
            // Stopping keeps the backups, which come before the files that they are of.
            if let Err(cause) = undone {
                error.kind = ErrorKind::HalfSaved;
                let path = path.display();
                return error
                    .adding(format!("{path} and the files before it keep the edit: {cause}"));
            }
        }
        error
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.steps.clear();
        // One that is not empty is in use by someone else.
        self.new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// The file that a save to `path` replaces: it goes through a link, not over it.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    let target = fs::canonicalize(path).or_else(|error| match path.is_symlink() {
        true => Err(io::Error::other(format!("it is a broken link ({error})"))),
        false => std::path::absolute(path),
    })?;
    match fs::metadata(&target) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        _ => Ok(target),
    }
}

fn draft(target: &Path, bytes: &[u8], like: &Path, sync: bool) -> io::Result<TempPath> {
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // A plain create, for the permissions that any new file would get.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Ok(like) = fs::metadata(like) {
        // Some disks have no permissions to set.
        _ = draft.as_file().set_permissions(like.permissions());
    }
    if sync {
        draft.as_file().sync_all()?;
    }
    Ok(draft.into_temp_path())
}

/// Keeps other saves from coming between the check of a file and its replacement, until it is
/// dropped or the process ends. One lock serves all files, since a batch can have more of them than
/// a process may keep open.
fn lock() -> Result<File> {
    let path = std::env::temp_dir().join("soulslight-saves.lock");
    let created = File::create_new(&path);
    // Other users share the folder, and must be able to lock it too.
    #[cfg(unix)]
    if let Ok(file) = &created {
        _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    }
    let file = created.or_else(|_| File::open(&path)).in_file(&path)?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if start.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(Duration::from_millis(2));
            }
            Err(TryLockError::WouldBlock) => {
                return Err(Error::file(
                    ErrorKind::InUse,
                    &path,
                    "another save holds this lock, and has not finished",
                ));
            }
            Err(TryLockError::Error(cause)) => return Err(cause).in_file(&path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_that_fails_puts_back_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, last] = ["old", "inner/new", "last"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let mut batch = Batch::default();
        for path in [&old, &new, &last] {
            batch.add(path, b"after", Expected::as_now(path, 9).unwrap(), path).unwrap();
        }
        fs::remove_file(&batch.steps[2].draft).unwrap();
        assert!(batch.commit().unwrap_err().to_string().contains("last"));
        assert_eq!(fs::read(&old).unwrap(), b"before");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

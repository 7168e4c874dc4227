use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The result of anything that opens, saves or draws.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, as one line that is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as it was named.
        path: PathBuf,
        /// What is wrong, and where in it.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A save would replace one of the game's own files, and was not told that it may.
    #[error(
        "{}: it is one of the game's own files; save into a mod with --mod-dir, or give \
         --in-place to replace it",
        path.display()
    )]
    GameFile {
        /// The file.
        path: PathBuf,
    },
    /// Another program saved a file after it was read, so saving over it would lose that work.
    #[error("{}: it was not saved, because another program has changed it", path.display())]
    Changed {
        /// The file.
        path: PathBuf,
    },
    /// A save would replace a file that cannot be read as a bank.
    #[error("{cause}; a file that is not a bank is never replaced, so mend it or delete it first")]
    NotABank {
        /// The file.
        path: PathBuf,
        /// Why it cannot be read.
        cause: Box<Self>,
    },
    /// An edit of several banks failed for this reason, and left all of them as they were.
    #[error("{0}; no bank was changed")]
    NoneChanged(Box<Self>),
    /// A save of several files failed, and not all of those before it could be put back.
    #[error(
        "{first}; {} and the files before it keep the edit, since it cannot be put back: {cause}",
        path.display()
    )]
    HalfSaved {
        /// The last file that keeps the edit.
        path: PathBuf,
        /// Why it could not be put back.
        cause: std::io::Error,
        /// Why the save failed.
        first: Box<Self>,
    },
    /// The GPU cannot be had, or cannot draw this.
    #[error("{0}")]
    Gpu(String),
    /// What was asked for cannot be done.
    #[error("{0}")]
    Request(String),
}

impl Error {
    pub(crate) fn file(
        path: &Path,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self::File { path: path.to_owned(), cause: cause.into() }
    }
}

/// Names the file that an error is about.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(path, cause))
    }
}

/// Unlike rayon's own collecting of results, this gives the first error in order, on every run.
pub(crate) fn in_parallel<I: IntoParallelIterator, T: Send, E: Send, C: FromIterator<T>>(
    items: I,
    work: impl Fn(I::Item) -> std::result::Result<T, E> + Send + Sync,
) -> std::result::Result<C, E> {
    items.into_par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

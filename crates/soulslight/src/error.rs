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

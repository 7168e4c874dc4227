use std::fmt::Display;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a glTF file cannot be read. The caller adds the file's own path.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct Error {
    /// The part of the file, such as `mesh 3, primitive 0`.
    pub place: String,
    /// What is wrong there, and what to do.
    pub problem: String,
}

impl Error {
    pub(crate) fn new(place: impl Display, problem: impl Display) -> Self {
        Self { place: place.to_string(), problem: problem.to_string() }
    }

    /// The file breaks the specification.
    pub(crate) fn invalid(place: impl Display, problem: impl Display) -> Self {
        Self::new(place, format!("{problem}; export the file again"))
    }
}

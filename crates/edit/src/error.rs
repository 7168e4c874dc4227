//! Errors: a kind for programs, a location, and a sentence for people.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use serde::{Serialize, Serializer};

/// The result of anything that reads, edits, saves or draws.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = dyn std::error::Error + Send + Sync;

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a folder, a map, a material or a light is not there.
    NotFound,
    /// The system refused access to a file, or the file is read-only.
    PermissionDenied,
    /// Another program holds a file open.
    InUse,
    /// Reading or writing failed for another reason, such as a full disk.
    Io,
    /// The contents of a file are not what its format allows.
    Malformed,
    /// The input is past one of the stated limits.
    Limit,
    /// A name is not that of any field.
    UnknownField,
    /// A value or a request cannot be meant as it is.
    Invalid,
    /// An edit would give one name or id to lights that nobody chose.
    NotChosen,
    /// Banks that must have one version have several.
    VersionMismatch,
    /// A game folder is needed, and none is known.
    NoGameFolder,
    /// A game or mod folder is not one, is still packed, or is of another game.
    WrongFolder,
    /// Nothing tells which game's rules apply.
    UnknownGame,
    /// A map has no bank of the number that was asked for.
    NoBank,
    /// There is no file to save into, or the usual name is taken by someone else's file.
    NoOutput,
    /// A save would replace one of the game's own files.
    GameFile,
    /// Another program changed a file after it was read.
    Changed,
    /// A save would replace something that is not an older state of the same work.
    WouldLoseWork,
    /// A save of several files failed, and not all of them could be put back.
    HalfSaved,
    /// The GPU cannot be had, or cannot draw this.
    Gpu,
    /// The caller stopped the work.
    Cancelled,
}

/// Where something is wrong, as far as that is known.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file as it was named. A member of a binder has its name after the binder's.
    #[serde(serialize_with = "lossy")]
    pub file: Option<PathBuf>,
    /// The part of a binary or glTF file, such as `DCX header` or `mesh 3, primitive 0`.
    pub part: Option<String>,
    /// Bytes from the start of the unpacked file.
    pub byte: Option<usize>,
    /// The line of a text, from 1.
    pub line: Option<usize>,
    /// The row of a sheet, from 1.
    pub row: Option<u64>,
    /// The column of a sheet, from 0 for A.
    pub column: Option<usize>,
    /// The index of a light in its bank.
    pub light: Option<usize>,
    /// The name of a field of that light.
    pub field: Option<String>,
}

fn lossy<S: Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(out)
}

impl fmt::Display for Location {
    /// Each part that is known, followed by a colon and a space.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", file.display())?;
        }
        match (&self.part, self.byte) {
            (Some(part), Some(byte)) => write!(out, "{part}, byte {byte:#x}: ")?,
            (Some(part), None) => write!(out, "{part}: ")?,
            _ => {}
        }
        if let Some(line) = self.line {
            write!(out, "line {line}: ")?;
        }
        match (self.row, self.column) {
            (Some(row), Some(column)) => write!(out, "cell {}{row}: ", letters(column))?,
            (Some(row), None) => write!(out, "row {row}: ")?,
            _ => {}
        }
        self.light.map_or(Ok(()), |light| write!(out, "light {light}: "))
    }
}

/// A spreadsheet's name for a column: A to Z, then AA.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// What went wrong. It displays as one line: the location, and then the message.
#[derive(Debug, Clone, Serialize)]
pub struct Error {
    /// What kind of error it is.
    pub kind: ErrorKind,
    /// Where it is.
    pub location: Box<Location>,
    /// What is wrong, and what to do where that is known.
    pub message: String,
    #[serde(skip)]
    pub(crate) source: Option<Arc<Cause>>,
}

impl Error {
    /// An error with no location yet.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, location: Box::default(), message: message.into(), source: None }
    }

    /// An error about the whole file at `path`.
    pub fn file(kind: ErrorKind, path: &Path, message: impl Into<String>) -> Self {
        Self::new(kind, message).in_file(path)
    }

    /// An error whose message and source are `cause`.
    pub fn caused_by(kind: ErrorKind, cause: impl Into<Box<Cause>>) -> Self {
        let cause = Arc::<Cause>::from(cause.into());
        Self { source: Some(cause.clone()), ..Self::new(kind, cause.to_string()) }
    }

    /// The error for light `index` of a list that has only `count` lights.
    pub fn no_light(index: usize, count: usize) -> Self {
        let lights = match count.checked_sub(1) {
            Some(last) => format!("its lights are 0 to {last}"),
            None => "the bank is empty".into(),
        };
        Self::new(ErrorKind::NotFound, format!("there is no light {index}: {lights}"))
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// This error with more of its location, which `fill` adds.
    pub fn at(mut self, fill: impl FnOnce(&mut Location)) -> Self {
        fill(&mut self.location);
        self
    }

    /// This error in the file at `path`, unless it names a file already.
    pub fn in_file(self, path: &Path) -> Self {
        self.at(|it| _ = it.file.get_or_insert_with(|| path.to_owned()))
    }

    /// This error on the line that holds byte `offset` of `text`.
    pub fn on_line_of(self, text: &str, offset: usize) -> Self {
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        self.at(|it| it.line = Some(line))
    }

    /// This error with one more clause after its message.
    pub fn adding(self, clause: impl fmt::Display) -> Self {
        Self { message: format!("{}; {clause}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.location, self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::PermissionDenied => ErrorKind::PermissionDenied,
            io::ErrorKind::ResourceBusy => ErrorKind::InUse,
            _ => ErrorKind::Io,
        };
        Self::caused_by(kind, error)
    }
}

impl From<soulslight_formats::Error> for Error {
    fn from(error: soulslight_formats::Error) -> Self {
        let (part, byte) = (Some(error.part.clone()), Some(error.offset));
        let location = Box::new(Location { part, byte, ..Location::default() });
        let message = error.problem.clone();
        Self { location, message, ..Self::caused_by(ErrorKind::Malformed, error) }
    }
}

/// Names the file that the error of a result is about.
pub trait InFile<T> {
    /// The same result, with its error as an [`Error`] in the file at `path`.
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}

/// Does `work` on each of `items` on all threads. Unlike rayon's own collecting of results, it
/// gives the first error in order, on every run.
pub fn in_parallel<I: IntoParallelIterator, T: Send, C: FromIterator<T>>(
    items: I,
    work: impl Fn(I::Item) -> Result<T> + Send + Sync,
) -> Result<C> {
    items.into_par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

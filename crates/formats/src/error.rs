/// The result of reading or writing a format.
pub type Result<T> = std::result::Result<T, Error>;

/// What is wrong with some bytes, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{part}, byte {offset:#x}: {problem}")]
pub struct Error {
    /// The part of the file, such as `DCX header` or `light 32`.
    pub part: String,
    /// Where the problem is, in bytes from the start of what was given to the reader.
    pub offset: usize,
    /// What was found in the file, and what was expected.
    pub problem: String,
}

impl Error {
    /// An error at byte `offset` of `part`.
    pub fn new(part: impl Into<String>, offset: usize, problem: impl Into<String>) -> Self {
        Self { part: part.into(), offset, problem: problem.into() }
    }

    /// The bytes end at `length`, before the `needed` that `part` takes.
    pub(crate) fn cut_short(part: impl Into<String>, length: usize, needed: u64) -> Self {
        let problem = format!("the file is cut short: it has {length} bytes and needs {needed}");
        Self::new(part, length, problem)
    }

    /// The file needs a decoder that this build left out.
    pub(crate) fn needs_feature(part: &str, offset: usize, feature: &str) -> Self {
        let problem = format!("soulslight-formats needs its `{feature}` feature to read this");
        Self::new(part, offset, problem)
    }
}

//! What a user should know although the work went on.

use std::{fmt, path::Path};

use serde::Serialize;

use crate::{Location, Problem, words::name_lights};

/// What a warning is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A picture does not show an edit, because the game keeps its baked light.
    EditNotShown,
    /// A picture shows an edit of baked light that the game will not show.
    NotAsInGame,
    /// A conversion loses values, or gives them another look.
    Lost,
    /// A conversion brings in lights that the bank did not have.
    NewLights,
    /// Files that the work would use are absent or cannot be read.
    MissingFiles,
    /// A material's metaparam is not there.
    NoMetaparam,
    /// A material's pixel program is not there.
    NoProgram,
    /// A name fits several things, or nothing that is used.
    DoubtfulName,
    /// A part of the input is left out or approximated.
    Approximated,
    /// There are more lights, entries or shadows than the game has room for.
    Overflow,
    /// No light reaches the view.
    NoLight,
    /// No surface lies in the view.
    NoSurface,
    /// The CPU drew what a GPU could not.
    GpuFailed,
    /// A light or a bank has a problem that a check finds too.
    #[serde(untagged)]
    Problem(Problem),
}

/// Something that differs from what the user may expect. It displays as one line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The file that it is about, if any.
    pub location: Location,
    /// The indices of the lights that it is about.
    pub lights: Vec<usize>,
    /// What is the matter.
    pub message: String,
}

impl Warning {
    /// A warning about no file or light in particular.
    pub fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, location: Location::default(), lights: Vec::new(), message: message.into() }
    }

    /// This warning, about the lights that have these indices.
    pub fn about(self, lights: Vec<usize>) -> Self {
        Self { lights, ..self }
    }

    /// This warning, about the file at `path`.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.location.file = Some(path.to_owned());
        self
    }
}

impl From<Problem> for Warning {
    fn from(problem: Problem) -> Self {
        Self::new(WarningKind::Problem(problem), problem.cause())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lights[..] {
            [] => write!(out, "{}{}", self.location, self.message),
            lights => write!(out, "{}{}: {}", self.location, name_lights(lights), self.message),
        }
    }
}

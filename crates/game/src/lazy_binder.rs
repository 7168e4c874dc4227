//! Binders that are read only if something is looked for in them.

use std::{path::PathBuf, sync::OnceLock};

use soulslight_edit::{InFile, Result};
use soulslight_formats::{
    binder::{Binder, Member},
    file_name, file_stem,
};

use crate::files;

/// A binder that is opened when it is first looked in.
#[derive(Debug)]
pub struct LazyBinder {
    /// The binder's file, or the index of a split binder.
    pub path: PathBuf,
    /// The data file, if `path` is the index of a split binder.
    data: Option<PathBuf>,
    opened: OnceLock<Result<Opened>>,
}

#[derive(Debug)]
struct Opened {
    binder: Binder,
    /// Scanning these takes microseconds, and making them far less time than a map of names.
    stems: Vec<u32>,
}

fn fingerprint(stem: &str) -> u32 {
    stem.bytes()
        .fold(0, |sum, byte| sum.wrapping_mul(37).wrapping_add(byte.to_ascii_lowercase().into()))
}

impl LazyBinder {
    /// The binder at `path`.
    pub fn new(path: PathBuf) -> Self {
        Self { path, data: None, opened: OnceLock::new() }
    }

    /// The split binder that has these two files.
    pub fn split(data: PathBuf, index: PathBuf) -> Self {
        Self { data: Some(data), ..Self::new(index) }
    }

    fn binder(&self) -> Result<Binder> {
        match &self.data {
            Some(data) => Binder::open_split(&*files::open(&self.path)?, files::open(data)?)
                .in_file(&self.path),
            None => files::open_binder(&self.path),
        }
    }

    fn open(&self) -> Result<&Opened> {
        // Not `get_or_init`: opening runs on the thread pool, which may ask for this binder again.
        if self.opened.get().is_none() {
            let opened = self.binder().map(|binder| {
                let stems = binder
                    .members()
                    .iter()
                    .map(|member| fingerprint(file_stem(&member.name)))
                    .collect();
                Opened { binder, stems }
            });
            self.opened.get_or_init(|| opened);
        }
        self.opened.wait().as_ref().map_err(Clone::clone)
    }

    /// Every member.
    pub fn all_members(&self) -> Result<&[Member]> {
        Ok(self.open()?.binder.members())
    }

    /// The members whose names have this stem, in any letter case.
    pub fn members(&self, stem: &str) -> Result<Vec<&Member>> {
        let (Opened { binder, stems }, wanted) = (self.open()?, fingerprint(stem));
        let likely = stems.iter().zip(binder.members()).filter(|(stem, _)| **stem == wanted);
        Ok(likely
            .map(|(_, member)| member)
            .filter(|member| file_stem(&member.name).eq_ignore_ascii_case(stem))
            .collect())
    }

    /// A member's contents, and what messages call it.
    pub fn read(&self, member: &Member) -> Result<(Vec<u8>, PathBuf)> {
        let source = self.path.join(file_name(&member.name));
        Ok((self.open()?.binder.read(member).in_file(&source)?, source))
    }
}

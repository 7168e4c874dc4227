//! Binders that are read only if something is looked for in them.

use std::{
    ops::Range,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use soulslight_edit::{InFile, Result};
use soulslight_formats::{
    Source,
    binder::{Binder, MAX_UNPACKED_SIZE, Member},
    dcx, file_name, file_stem,
};

use crate::files;

/// A binder that is opened when it is first looked in.
#[derive(Debug)]
pub struct LazyBinder {
    /// The binder's file, or the index of a split binder.
    pub path: PathBuf,
    /// The data file, if `path` is the index of a split binder.
    data: Option<PathBuf>,
    contents: OnceLock<Result<Contents>>,
    opened: OnceLock<Result<Opened>>,
}

/// A binder out of its DCX, shared by the threads that race to read its index.
#[derive(Clone)]
struct Contents(Arc<dyn Source>);

impl Source for Contents {
    fn size(&self) -> usize {
        self.0.size()
    }

    fn read_within<'a>(
        &'a self,
        range: Range<usize>,
        scratch: &'a mut Vec<u8>,
    ) -> soulslight_formats::Result<&'a [u8]> {
        self.0.read_within(range, scratch)
    }
}

impl std::fmt::Debug for Contents {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Contents({} bytes)", self.size())
    }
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
        Self { path, data: None, contents: OnceLock::new(), opened: OnceLock::new() }
    }

    /// The split binder that has these two files.
    pub fn split(data: PathBuf, index: PathBuf) -> Self {
        Self { data: Some(data), ..Self::new(index) }
    }

    /// Inflating never runs on the thread pool, so other threads can safely wait for it.
    fn contents(&self) -> Result<Contents> {
        let unwrap =
            || dcx::unwrap(files::open(&self.path)?, MAX_UNPACKED_SIZE).in_file(&self.path);
        self.contents.get_or_init(|| unwrap().map(|it| Contents(it.into()))).clone()
    }

    fn binder(&self) -> Result<Binder> {
        match &self.data {
            Some(data) => Binder::open_split(&*files::open(&self.path)?, files::open(data)?)
                .in_file(&self.path),
            None => Binder::open(Box::new(self.contents()?)).in_file(&self.path),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_reads_the_index_again_does_not_inflate_the_file_again() {
        let folder = tempfile::tempdir().unwrap();
        let binder = LazyBinder::new(folder.path().join("a.dcx"));
        let bytes = soulslight_testkit::binder(&[("a.mtd", vec![7])]);
        std::fs::write(&binder.path, dcx::Header::DEFLATE.pack(&bytes).unwrap()).unwrap();
        binder.binder().unwrap();
        std::fs::remove_file(&binder.path).unwrap();
        assert_eq!(binder.read(binder.members("a").unwrap()[0]).unwrap().0, [7]);
    }
}

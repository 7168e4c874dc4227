//! Materials by name, across a game's binders.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use soulslight_formats::{
    binder::{Binder, Member},
    file_name, file_stem,
    metaparam::Metaparam,
};

use super::{Contents, MaterialFile};
use crate::{Error, GameFolder, Result, error::InFile, files, spelling};

const EXTENSIONS: [&str; 3] = [".matbin", ".matxml", ".mtd"];

/// A binder that is opened when it is first looked in.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub path: PathBuf,
    /// The data file, if `path` is the index of a split binder.
    data: Option<PathBuf>,
    opened: OnceLock<std::result::Result<Opened, String>>,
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

impl Shelf {
    pub fn new(path: PathBuf) -> Self {
        Self { path, data: None, opened: OnceLock::new() }
    }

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
        // Not `get_or_init`: opening runs on the thread pool, which may ask for this shelf again.
        if self.opened.get().is_none() {
            let opened = self.binder().map_err(|error| error.to_string()).map(|binder| {
                let stems = binder
                    .members()
                    .iter()
                    .map(|member| fingerprint(file_stem(&member.name)))
                    .collect();
                Opened { binder, stems }
            });
            self.opened.get_or_init(|| opened);
        }
        self.opened.wait().as_ref().map_err(|error| Error::Request(error.clone()))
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

/// The materials and shader families of a game folder.
#[derive(Debug)]
pub struct MaterialLibrary {
    pub(super) folder: Arc<GameFolder>,
    /// In the order that they are asked: a later binder of the game wins.
    matbins: Vec<Shelf>,
    mtds: Vec<Shelf>,
    pub(super) bundles: Vec<Shelf>,
    pub(super) metaparams: Mutex<HashMap<String, Option<Arc<Metaparam>>>>,
}

impl MaterialLibrary {
    /// Lists the folder's binders. None is read until it is needed.
    pub fn new(folder: impl Into<Arc<GameFolder>>) -> Self {
        let folder = folder.into();
        let shelves = |place: &str, ending: &str| {
            let is_ours = |path: &PathBuf| {
                !file_name(&path.to_string_lossy()).to_lowercase().contains("_[rt]")
            };
            folder.list(place, ending).into_iter().rev().filter(is_ours).map(Shelf::new).collect()
        };
        let (matbins, mtds) = (shelves("material", ".matbinbnd"), shelves("mtd", ".mtdbnd"));
        Self {
            matbins,
            mtds,
            bundles: shelves("shader", ".shaderbdlebnd"),
            folder,
            metaparams: Mutex::default(),
        }
    }

    pub(super) fn has_matbins(&self) -> bool {
        !self.matbins.is_empty()
    }

    /// The loose file at `name` if there is one, and otherwise [`MaterialLibrary::find`]. A miss
    /// suggests near names.
    pub fn open(&self, name: &str) -> Result<MaterialFile> {
        let no_folder = self.folder.roots().next().is_none() && name.contains('.');
        if no_folder || Path::new(name).is_file() {
            return MaterialFile::open(name);
        }
        self.named(name)
    }

    pub(super) fn named(&self, name: &str) -> Result<MaterialFile> {
        if self.matbins.is_empty() && self.mtds.is_empty() {
            return Err(self.folder.lacks("material binder"));
        }
        self.find(name)?.ok_or_else(|| {
            let opened =
                self.matbins.iter().chain(&self.mtds).filter_map(|shelf| shelf.open().ok());
            let stems = opened
                .flat_map(|opened| opened.binder.members())
                .map(|member| file_stem(&member.name));
            let near = spelling::nearest(file_stem(name), stems, 5).join("\", \"");
            Error::Request(format!("no material is called \"{name}\"; the nearest are \"{near}\""))
        })
    }

    /// The material that `name` stands for, in any letter case: a bare name, a member's name, or
    /// the `.mtd` or `.matxml` path in a model.
    pub fn find(&self, name: &str) -> Result<Option<MaterialFile>> {
        let lower = name.to_lowercase();
        let stem = if EXTENSIONS.iter().any(|ending| lower.ends_with(ending)) {
            file_stem(name)
        } else {
            file_name(name)
        };
        let order = if lower.ends_with(".mtd") {
            [&self.mtds, &self.matbins]
        } else {
            [&self.matbins, &self.mtds]
        };
        for shelf in order.into_iter().flatten() {
            let twins = shelf.members(stem)?;
            let Some(member) = twins.iter().max_by_key(|member| shared_folders(&member.name, name))
            else {
                continue;
            };
            let (bytes, source) = shelf.read(member)?;
            let notes = (twins.len() > 1).then(|| {
                format!("{} members have this name, and which the game takes is not known; this is id {}, {}", twins.len(), member.id, member.name)
            });
            return Ok(Some(MaterialFile {
                source,
                notes: notes.into_iter().collect(),
                contents: Contents::Binary(bytes),
            }));
        }
        Ok(None)
    }
}

/// How many of the folders in `path` are in the member's `name` too.
fn shared_folders(name: &str, path: &str) -> usize {
    let has = |part: &&str| name.split(['\\', '/']).any(|other| other.eq_ignore_ascii_case(part));
    path.split(['\\', '/']).filter(has).count()
}

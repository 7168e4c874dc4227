//! Materials by name, across a game's binders.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use soulslight_edit::{Error, ErrorKind, Result, Warning, WarningKind, spelling};
use soulslight_formats::{file_name, file_stem, metaparam::Metaparam};

use super::{Contents, MaterialFile};
use crate::{GameFolder, LazyBinder};

const EXTENSIONS: [&str; 3] = [".matbin", ".matxml", ".mtd"];

/// The materials and shader families of a game folder.
#[derive(Debug)]
pub struct MaterialLibrary {
    pub(super) folder: Arc<GameFolder>,
    /// In the order that they are asked: a later binder of the game wins.
    matbins: Vec<LazyBinder>,
    mtds: Vec<LazyBinder>,
    pub(super) bundles: Vec<LazyBinder>,
    /// The programs of the `GXFlver_*` families, which have no bundles.
    pub(super) gxflver_programs: Option<LazyBinder>,
    pub(super) metaparams: Mutex<HashMap<String, Option<Arc<Metaparam>>>>,
}

impl MaterialLibrary {
    /// Lists the folder's binders. None is read until it is needed.
    pub fn new(folder: impl Into<Arc<GameFolder>>) -> Self {
        let folder = folder.into();
        let binders = |place: &str, ending: &str| {
            let is_ours = |path: &PathBuf| {
                !file_name(&path.to_string_lossy()).to_lowercase().contains("_[rt]")
            };
            folder
                .list(place, ending)
                .into_iter()
                .rev()
                .filter(is_ours)
                .map(LazyBinder::new)
                .collect()
        };
        let (matbins, mtds) = (binders("material", ".matbinbnd"), binders("mtd", ".mtdbnd"));
        Self {
            matbins,
            mtds,
            bundles: binders("shader", ".shaderbdlebnd"),
            gxflver_programs: folder.find("shader/gxflvershader.shaderbnd").map(LazyBinder::new),
            folder,
            metaparams: Mutex::default(),
        }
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
            let binders = self.matbins.iter().chain(&self.mtds);
            let members = binders.flat_map(|binder| binder.all_members().unwrap_or_default());
            let stems = members.map(|member| file_stem(&member.name));
            let near = spelling::nearest(file_stem(name), stems, 5).join("\", \"");
            Error::new(
                ErrorKind::NotFound,
                format!("no material is called \"{name}\"; the nearest are \"{near}\""),
            )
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
        for binder in order.into_iter().flatten() {
            let twins = binder.members(stem)?;
            let Some(member) = twins.iter().max_by_key(|member| shared_folders(&member.name, name))
            else {
                continue;
            };
            let (bytes, source) = binder.read(member)?;
            let warning = (twins.len() > 1).then(|| {
                let (count, id, name) = (twins.len(), member.id, &member.name);
                let doubt = "have this name, and which the game takes is not known";
                Warning::new(
                    WarningKind::DoubtfulName,
                    format!("{count} members {doubt}; this is id {id}, {name}"),
                )
            });
            return Ok(Some(MaterialFile {
                source,
                warnings: warning.into_iter().collect(),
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

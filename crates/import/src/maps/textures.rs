//! Finding textures by name, each package unpacked once.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use soulslight_edit::{Error, InFile, Result, in_parallel};
use soulslight_formats::{dds::Dds, file_stem, tpf::Tpf};
use soulslight_game::LazyBinder;
use soulslight_scene::{Encoding, Texture};

use super::{
    Loader,
    packages::{Package, Store, other_files},
    surfaces::TextureRequest,
};
use crate::progress::Ticker;

/// A texture that needs no more than this may be had from its low-resolution twin.
const LOW_EDGE: u32 = 256;

/// A texture's stem in lower case, and whether it is a colour.
pub(super) type Name = (String, bool);

pub(super) fn name_of(wanted: &TextureRequest) -> Name {
    (file_stem(&wanted.path).to_lowercase(), wanted.encoding == Encoding::Srgb)
}

#[derive(Default)]
pub(super) struct Need {
    /// Texels along its longer edge.
    pub edge: u32,
    /// The folder two above it in its path: an area of Sekiro, an object or a character.
    pub owner: String,
    /// The packages of the models that wear it.
    pub packages: Vec<Package>,
}

type Wanted<'a> = (&'a Name, &'a Need);

/// What a search has come upon so far.
#[derive(Default)]
struct Haul {
    found: HashMap<Name, Arc<Texture>>,
    /// For a texture that is not found, the first thing that could not be read on the way.
    failures: HashMap<Name, Error>,
}

impl Haul {
    fn lacks(&self, name: &Name) -> bool {
        !self.found.contains_key(name)
    }

    fn fail(&mut self, needs: &[Wanted<'_>], error: &Error) {
        for &(name, _) in needs {
            self.failures.entry(name.clone()).or_insert_with(|| error.clone());
        }
    }

    /// Takes those of `needs` that are in `package`, under their names or else their twins'.
    fn take(&mut self, Package { bytes, source }: &Package, needs: &[Wanted<'_>]) {
        let stored: HashMap<String, &[u8]> = match Tpf::parse(bytes).in_file(source) {
            Ok(Tpf(all)) => all.iter().map(|it| (it.0.decode().to_lowercase(), it.1)).collect(),
            Err(error) => return self.fail(needs, &error),
        };
        for &(name, need) in needs {
            let bytes = stored.get(&name.0).or_else(|| stored.get(&format!("{}_l", name.0)));
            let encoding = if name.1 { Encoding::Srgb } else { Encoding::Linear };
            match bytes.map(|bytes| Dds::parse(bytes).in_file(&source.join(&name.0))) {
                Some(Ok(dds)) => {
                    let texture = Texture::from_dds(&dds, need.edge, encoding);
                    self.found.insert(name.clone(), Arc::new(texture));
                }
                Some(Err(error)) => self.fail(&[(name, need)], &error),
                None => {}
            }
        }
    }

    /// As [`Haul::take`], from a `store` that is read only if something is needed.
    fn search(&mut self, store: Option<Result<Store<'_>>>, needs: &[Wanted<'_>]) {
        match store.filter(|_| !needs.is_empty()).map(|store| store?.read()) {
            Some(Ok(packages)) => packages.iter().for_each(|package| self.take(package, needs)),
            Some(Err(error)) => self.fail(needs, &error),
            None => {}
        }
    }

    fn add(&mut self, later: Self) {
        self.found.extend(later.found);
        later.failures.into_iter().for_each(|it| _ = self.failures.entry(it.0).or_insert(it.1));
    }
}

impl Loader {
    pub(super) fn textures(
        &self,
        needs: &HashMap<Name, Need>,
    ) -> Result<HashMap<Name, Arc<Texture>>> {
        // Elden Ring's packages are named by a texture's first ten letters; Sekiro's hold one each.
        let mut groups: BTreeMap<&str, Vec<Wanted<'_>>> = BTreeMap::new();
        for (name, need) in needs {
            let package = name.0.get(..10).filter(|_| name.0.starts_with("aet"));
            groups.entry(package.unwrap_or(&name.0)).or_default().push((name, need));
        }
        let mut areas: HashMap<&str, Vec<LazyBinder>> =
            needs.values().map(|need| (&*need.owner, Vec::new())).collect();
        for (area, binders) in &mut areas {
            let data = |index: &Path| {
                self.folder
                    .find(&format!("map/{area}/{}.tpfbdt", file_stem(&index.to_string_lossy())))
            };
            binders.extend(
                self.folder
                    .list(&format!("map/{area}"), ".tpfbhd")
                    .into_iter()
                    .filter_map(|index| Some(LazyBinder::split(data(&index)?, index))),
            );
        }

        let ticker = Ticker::new(&self.progress, "textures", groups.len());
        let groups = Vec::from_iter(groups).into_par_iter().with_max_len(1);
        let hauls: Vec<Haul> = in_parallel(groups, |(package, needs)| {
            let binders = &areas[&*needs[0].1.owner];
            ticker.item(|| self.group(package, needs, binders))
        })?;
        let mut haul = Haul::default();
        hauls.into_iter().for_each(|part| haul.add(part));
        self.search_other_files(needs, &mut haul);
        for name in needs.keys().filter(|name| haul.lacks(name)) {
            self.missing.load::<()>("texture", &name.0, haul.failures.get(name).cloned().map(Err));
        }
        Ok(haul.found)
    }

    /// Where the package called `stem` is: a file, or a member of one of `binders`.
    fn locate<'a>(&self, stem: &str, binders: &'a [LazyBinder]) -> Option<Result<Store<'a>>> {
        if stem.starts_with("aet") {
            let relative = format!("asset/aet/{}/{stem}.tpf", stem.get(..6).unwrap_or(stem));
            return self.folder.find(&relative).map(|path| Ok(Store::File(path)));
        }
        binders.iter().find_map(|binder| {
            let member = binder.members(stem).map(|members| members.last().copied());
            Some(member.transpose()?.map(|member| Store::Member(binder, member)))
        })
    }

    /// The textures of the package called `stem`, unless their models have them.
    fn group(&self, stem: &str, mut needs: Vec<Wanted<'_>>, binders: &[LazyBinder]) -> Haul {
        let mut haul = Haul::default();
        for &(name, need) in &needs {
            need.packages.iter().for_each(|own| haul.take(own, &[(name, need)]));
        }
        needs.retain(|(name, _)| haul.lacks(name));

        let (whole, mut twin) =
            (self.locate(stem, binders), self.locate(&format!("{stem}_l"), binders));
        // A mod that changes a texture may well leave its twin as it was.
        let is_modded = match (&whole, self.folder.mod_dir()) {
            (Some(Ok(store)), Some(dir)) => store.path().starts_with(dir),
            _ => false,
        };
        if !is_modded && needs.iter().all(|(_, need)| need.edge <= LOW_EDGE) {
            haul.search(twin.take(), &needs);
            needs.retain(|&(name, need)| {
                haul.found.get(name).is_none_or(|it| !it.levels()[0].size.contains(&need.edge))
            });
        }
        haul.search(whole, &needs);
        needs.retain(|(name, _)| haul.lacks(name));
        haul.search(twin, &needs);
        haul
    }

    /// Looks for each texture that `haul` lacks in the first of its other files, then in the
    /// second, and so on. The textures that share a file share one reading of it.
    fn search_other_files(&self, needs: &HashMap<Name, Need>, haul: &mut Haul) {
        let lacking = needs.iter().filter(|(name, _)| haul.lacks(name));
        let mut files: BTreeMap<usize, BTreeMap<PathBuf, Vec<Wanted<'_>>>> = BTreeMap::new();
        for (name, need) in lacking {
            for (turn, relative) in other_files(&name.0, &need.owner).iter().enumerate() {
                if let Some(path) = self.folder.find(relative) {
                    files.entry(turn).or_default().entry(path).or_default().push((name, need));
                }
            }
        }
        for files in files.into_values() {
            let search = |(path, mut needs): (PathBuf, Vec<Wanted<'_>>)| {
                needs.retain(|(name, _)| haul.lacks(name));
                let mut part = Haul::default();
                part.search(Some(Ok(Store::File(path))), &needs);
                part
            };
            let parts: Vec<Haul> = files.into_par_iter().map(search).collect();
            parts.into_iter().for_each(|part| haul.add(part));
        }
    }
}

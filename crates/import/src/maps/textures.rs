//! Finding textures by name, each package unpacked once.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use soulslight_edit::{InFile, Result, in_parallel};
use soulslight_formats::{binder::Member, dds::Dds, file_stem, tpf::Tpf};
use soulslight_game::{LazyBinder, files};
use soulslight_scene::{Encoding, Texture};

use super::{Loader, surfaces::TextureRequest};
use crate::progress::Ticker;

/// The most bytes of one package.
const MAX_PACKAGE_SIZE: usize = 1 << 30;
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
    /// The folder two above it in its path, by which Sekiro finds it.
    pub area: String,
    /// The packages in the binder of a model that wears it.
    pub packages: Vec<Arc<[u8]>>,
}

type Found = Vec<(Name, Arc<Texture>)>;

/// Those of `needs` that are in `package`, under their names or, if `low`, their twins'.
fn take(package: &[u8], needs: &[(&Name, &Need)], low: bool) -> soulslight_formats::Result<Found> {
    let mut found = Vec::new();
    for (stored, bytes) in Tpf::parse(package)?.0 {
        let stored = stored.decode().to_lowercase();
        let stem = stored.strip_suffix("_l").filter(|_| low).unwrap_or(&stored);
        for &(name, need) in needs.iter().filter(|(name, _)| name.0 == stem) {
            let encoding = if name.1 { Encoding::Srgb } else { Encoding::Linear };
            found.push((
                name.clone(),
                Arc::new(Texture::from_dds(&Dds::parse(bytes)?, need.edge, encoding)),
            ));
        }
    }
    Ok(found)
}

impl Loader {
    pub(super) fn textures(
        &self,
        needs: &HashMap<Name, Need>,
    ) -> Result<HashMap<Name, Arc<Texture>>> {
        // Elden Ring's packages are named by a texture's first ten letters; Sekiro's hold one each.
        let mut groups: BTreeMap<&str, Vec<(&Name, &Need)>> = BTreeMap::new();
        for (name, need) in needs {
            let package = if name.0.starts_with("sys") {
                Some("sys")
            } else {
                name.0.get(..10).filter(|_| name.0.starts_with("aet"))
            };
            groups.entry(package.unwrap_or(&name.0)).or_default().push((name, need));
        }
        let mut areas: HashMap<&str, Vec<LazyBinder>> =
            needs.values().map(|need| (&*need.area, Vec::new())).collect();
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
        let found: Vec<Found> = in_parallel(groups, |(package, needs)| {
            let binders = &areas[&*needs[0].1.area];
            ticker.item(|| self.group(package, needs, binders))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Where the package called `stem` is: a file, or a member of one of `binders`.
    fn locate<'a>(&self, stem: &str, binders: &'a [LazyBinder]) -> Option<Result<Package<'a>>> {
        let file = |relative: &str| self.folder.find(relative).map(|path| Ok(Package::File(path)));
        match stem {
            "sys" | "sys_l" => file("other/systex.tpf"),
            _ if stem.starts_with("aet") => {
                file(&format!("asset/aet/{}/{stem}.tpf", stem.get(..6).unwrap_or(stem)))
            }
            _ => binders.iter().find_map(|binder| {
                let member = binder.members(stem).map(|members| members.last().copied());
                Some(member.transpose()?.map(|member| Package::Member(binder, member)))
            }),
        }
    }

    /// The textures of one package. Of two with one name, the later is the better.
    fn group(&self, stem: &str, mut needs: Vec<(&Name, &Need)>, binders: &[LazyBinder]) -> Found {
        let own = needs[0].1.packages.iter();
        let mut found =
            Found::from_iter(own.flat_map(|own| take(own, &needs, false).unwrap_or_default()));
        let has = |found: &Found, name: &Name| found.iter().any(|(done, _)| done == name);
        needs.retain(|(name, _)| !has(&found, name));

        let (whole, mut twin) =
            (self.locate(stem, binders), self.locate(&format!("{stem}_l"), binders));
        // A mod that changes a texture may well leave its twin as it was.
        let is_modded = matches!((&whole, self.folder.mod_dir()), (Some(Ok(it)), Some(dir)) if it.path().starts_with(dir));
        let mut failure = None;
        let mut read =
            |package: Option<Result<Package<'_>>>, needs: &[(&Name, &Need)], low: bool| {
                let package = package.filter(|_| !needs.is_empty());
                let taken = package.map_or(Ok(Vec::new()), |package| package?.take(needs, low));
                taken.map_err(|error| failure = Some(error)).unwrap_or_default()
            };
        if !is_modded && needs.iter().all(|(_, need)| need.edge <= LOW_EDGE) {
            found.extend(read(twin.take(), &needs, true));
            needs.retain(|&(name, need)| {
                !found
                    .iter()
                    .any(|(done, it)| done == name && it.levels()[0].size.contains(&need.edge))
            });
        }
        found.extend(read(whole, &needs, false));
        needs.retain(|(name, _)| !has(&found, name));
        found.extend(read(twin, &needs, true));
        for (name, _) in needs.iter().filter(|(name, _)| !has(&found, name)) {
            self.missing.load::<()>("texture", &name.0, failure.take().map(Err));
        }
        found
    }
}

enum Package<'a> {
    File(PathBuf),
    Member(&'a LazyBinder, &'a Member),
}

impl Package<'_> {
    fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Member(LazyBinder { path, .. }, _) => path,
        }
    }

    fn take(self, needs: &[(&Name, &Need)], low: bool) -> Result<Found> {
        let (bytes, source) = match self {
            Self::File(path) => (files::read_unpacked(&path, MAX_PACKAGE_SIZE)?, path),
            Self::Member(binder, member) => binder.read(member)?,
        };
        take(&bytes, needs, low).in_file(&source)
    }
}

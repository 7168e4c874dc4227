//! Finding textures by name, each package unpacked once.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::Arc,
};

use rayon::prelude::*;
use soulslight_formats::{dds::Dds, file_stem, tpf::Tpf};
use soulslight_scene::{Encoding, Texture};

use super::{Loader, progress::Ticker, surfaces::Wanted};
use crate::{Result, error::InFile, files, materials::Shelf};

/// The most bytes of one package.
const MAX_PACKAGE_SIZE: usize = 1 << 30;
/// A texture that needs no more than this may be had from its low-resolution twin.
const LOW_EDGE: u32 = 512;

/// A texture's stem in lower case, and whether it is a colour.
pub(super) type Name = (String, bool);

pub(super) fn name_of(wanted: &Wanted) -> Name {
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
    pub(super) fn textures(&self, needs: &HashMap<Name, Need>) -> HashMap<Name, Arc<Texture>> {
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
        let mut areas: HashMap<&str, Vec<Shelf>> =
            needs.values().map(|need| (&*need.area, Vec::new())).collect();
        for (area, shelves) in &mut areas {
            let data = |index: &Path| {
                self.folder
                    .find(&format!("map/{area}/{}.tpfbdt", file_stem(&index.to_string_lossy())))
            };
            shelves.extend(
                self.folder
                    .list(&format!("map/{area}"), ".tpfbhd")
                    .into_iter()
                    .filter_map(|index| Some(Shelf::split(data(&index)?, index))),
            );
        }

        let ticker = Ticker::new(&self.progress, "textures", groups.len());
        let groups = Vec::from_iter(groups).into_par_iter().with_max_len(1);
        groups
            .flat_map_iter(|(package, needs)| ticker.tick(self.group(package, needs, &areas)))
            .collect()
    }

    fn group(
        &self,
        package: &str,
        mut needs: Vec<(&Name, &Need)>,
        areas: &HashMap<&str, Vec<Shelf>>,
    ) -> Found {
        let (first, mut found, mut failure) = (needs[0].1, Vec::new(), None);
        let is_small = needs.iter().all(|(_, need)| need.edge <= LOW_EDGE);
        let from_file =
            |relative: &str, needs: &[(&Name, &Need)], low: bool| -> Option<Result<Found>> {
                let path = self.folder.find(relative)?;
                Some(
                    files::read_unpacked(&path, MAX_PACKAGE_SIZE)
                        .and_then(|bytes| take(&bytes, needs, low).in_file(&path)),
                )
            };
        let from_shelf = |shelf: &Shelf,
                          stem: &str,
                          needs: &[(&Name, &Need)],
                          low: bool|
         -> Option<Result<Found>> {
            let read = shelf
                .members(stem)
                .map(|members| members.last().map(|member| shelf.read(member)))
                .transpose()?;
            Some(
                read.flatten()
                    .and_then(|(bytes, source)| take(&bytes, needs, low).in_file(&source)),
            )
        };
        found.extend(
            first.packages.iter().flat_map(|own| take(own, &needs, false).unwrap_or_default()),
        );
        for (pass, low) in [is_small, !is_small].into_iter().enumerate() {
            // A twin that was tried first and proved too small gives way to the whole texture.
            let serves = |texture: &Texture, need: &Need| {
                low || pass == 0 || texture.levels()[0].size.contains(&need.edge)
            };
            needs.retain(|(name, need)| {
                !found.iter().any(|(done, texture)| done == *name && serves(texture, need))
            });
            let stem = format!("{package}{}", if low { "_l" } else { "" });
            let outcome = match package {
                _ if needs.is_empty() => break,
                "sys" => from_file("other/systex.tpf", &needs, low),
                _ if package.starts_with("aet") => from_file(
                    &format!("asset/aet/{}/{stem}.tpf", package.get(..6).unwrap_or(package)),
                    &needs,
                    low,
                ),
                _ => areas[&*first.area]
                    .iter()
                    .find_map(|shelf| from_shelf(shelf, &stem, &needs, low)),
            };
            match outcome {
                Some(Ok(textures)) => found.extend(textures),
                failed => failure = failed.or(failure),
            }
        }
        for (name, _) in
            needs.iter().filter(|(name, _)| !found.iter().any(|(done, _)| done == *name))
        {
            self.missing.load("texture", &name.0, failure.take());
        }
        found
    }
}

//! From placements to parts: in parallel, each model once, and only what can be seen.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use soulslight_engine::Profile;
use soulslight_formats::file_stem;
use soulslight_scene::{Bounds, Material, Mesh, Scene};

use super::{
    Missing, Model, Parts, Placement, Progress, Reach,
    levels::{Level, Levels},
    model::{ModelFile, Piece},
    progress::Ticker,
    reach::Demand,
    surfaces::Surface,
    survey::drop_hidden,
};
use crate::{GameFolder, materials::MaterialLibrary};

/// Textures of a whole map are kept to this many texels, so that they fit in memory.
const ROAMING_EDGE: f32 = 512.0;

/// A model that the layout places, of which only the header may have been read.
pub(super) struct Candidate {
    pub path: PathBuf,
    pub bounds: Bounds,
    /// From its frame to the world, and what is needed of it there.
    pub places: Vec<(Affine3A, Demand)>,
    /// Nothing before it is read. A model that cannot be read loses its places.
    pub loaded: Option<Loaded>,
}

/// A model that lacks only its textures.
pub(super) struct Loaded {
    pub levels: Levels,
    /// None for a piece that is never drawn.
    pub pieces: Vec<Option<(Piece, Arc<Surface>)>>,
    /// The texture packages in its own binder.
    pub packages: Vec<Arc<[u8]>>,
}

/// Loads models with their materials and textures from a game folder.
#[derive(Debug)]
pub struct Loader {
    pub(super) folder: Arc<GameFolder>,
    pub(super) progress: Progress,
    library: MaterialLibrary,
    /// What could not be had so far.
    pub missing: Missing,
    /// By the name in the layout. None for a model that is absent or unreadable.
    headers: HashMap<String, Option<(PathBuf, Bounds)>>,
    /// Those that were read to place the camera.
    models: HashMap<PathBuf, Model>,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new(folder: Arc<GameFolder>, progress: Progress) -> Self {
        let (library, (missing, headers, models)) =
            (MaterialLibrary::new(folder.clone()), Default::default());
        Self { folder, progress, library, missing, headers, models }
    }

    /// The share of `placements` whose models the folder has, less those found to be unreadable.
    pub fn share_present(&self, placements: &[Placement]) -> f32 {
        let models = by_model(placements);
        let present: usize = models
            .iter()
            .filter(|(name, _)| self.folder.find(name).is_some())
            .filter(|(name, _)| !self.missing.has("model", file_stem(name)))
            .map(|(_, places)| places.len())
            .sum();
        present as f32 / placements.len().max(1) as f32
    }

    /// Those of `placements` that are in `reach`, with meshes and textures as fine as it needs.
    pub fn parts_in(
        &mut self,
        placements: &[Placement],
        reach: &Reach,
        profile: &Profile,
    ) -> Parts {
        let mut candidates = self.candidates(placements, |bounds, transform| {
            Some(reach.demand(bounds, transform)).filter(Demand::is_needed)
        });
        let ticker = Ticker::new(&self.progress, "models", candidates.len());
        if !reach.full_detail {
            drop_hidden(&mut candidates, &reach.view, |it| self.load(it, profile, &ticker));
        }
        self.finish(candidates, profile, &ticker, f32::INFINITY)
    }

    /// All of `placements`, for a camera that starts with `reach` and will move.
    pub fn all_parts(
        &mut self,
        placements: &[Placement],
        reach: &Reach,
        profile: &Profile,
    ) -> Parts {
        let candidates = self.candidates(placements, |bounds, transform| {
            Some(Demand { grain: reach.demand(bounds, transform).grain, ..Demand::EVERYTHING })
        });
        let ticker = Ticker::new(&self.progress, "models", candidates.len());
        self.finish(candidates, profile, &ticker, ROAMING_EDGE)
    }

    /// One model at the origin, at full detail and with its sharpest textures.
    pub fn model_scene(&self, model: Model, profile: &Profile) -> Scene {
        let places = vec![(Affine3A::IDENTITY, Demand::EVERYTHING)];
        let loaded = Some(self.bind(&model, Level::FULL, profile));
        let alone = Candidate { path: PathBuf::new(), bounds: model.bounds, places, loaded };
        self.dress(vec![alone], profile, f32::INFINITY).scene()
    }

    /// The bare shapes within `radius` metres of `center`, drawn from both sides.
    pub fn shapes_near(&mut self, placements: &[Placement], center: Vec3, radius: f32) -> Scene {
        let near = self.candidates(placements, |bounds, transform| {
            (bounds.transformed(transform).distance_squared(center) < radius * radius)
                .then_some(Demand::EVERYTHING)
        });
        let read = |it: Candidate| Some((self.read(&it)?, it));
        let near: Vec<_> = near.into_par_iter().with_max_len(1).filter_map(read).collect();
        let (mut scene, material) =
            (Scene::default(), Arc::new(Material { two_sided: true, ..Material::default() }));
        for (model, Candidate { path, places, .. }) in near {
            for (transform, _) in places {
                model.meshes.iter().for_each(|mesh| scene.add(mesh, &material, transform));
            }
            self.models.insert(path, model);
        }
        scene
    }

    /// The models that `demand` wants somewhere, by the bounds in their headers.
    fn candidates(
        &mut self,
        placements: &[Placement],
        demand: impl Fn(&Bounds, &Affine3A) -> Option<Demand> + Sync,
    ) -> Vec<Candidate> {
        let models = by_model(placements);
        let unread =
            Vec::from_iter(models.keys().filter(|name| !self.headers.contains_key(**name)));
        let ticker = Ticker::new(&self.progress, "bounds", unread.len());
        let header = |name: &&str| {
            let read = |path: PathBuf| {
                // Editors leave the old box round a model that they have enlarged.
                let bounds = match self.folder.mod_dir().is_some_and(|dir| path.starts_with(dir)) {
                    true => Model::open(&path)?.meshes().map(Mesh::bounds).collect(),
                    false => ModelFile::open(&path)?.bounds(&path)?,
                };
                Ok((bounds, path))
            };
            let read =
                self.missing.load("model", file_stem(name), self.folder.find(name).map(read));
            ticker.tick((name.to_string(), read.map(|(bounds, path)| (path, bounds))))
        };
        let headers: Vec<_> = unread.into_par_iter().with_max_len(4).map(header).collect();
        self.headers.extend(headers);
        let candidate = |(name, transforms): (&str, Vec<Affine3A>)| {
            let (path, bounds) = self.headers[name].clone()?;
            let place = |transform| Some((transform, demand(&bounds, &transform)?));
            let places = Vec::from_iter(transforms.into_iter().filter_map(place));
            (!places.is_empty()).then_some(Candidate { path, bounds, places, loaded: None })
        };
        models.into_par_iter().filter_map(candidate).collect()
    }

    fn read(&self, Candidate { path, .. }: &Candidate) -> Option<Model> {
        let name = file_stem(&path.to_string_lossy()).to_lowercase();
        (self.models.get(path).cloned())
            .or_else(|| self.missing.load("model", &name, Some(Model::open(path))))
    }

    /// Reads the model if it is still to be read, and keeps it as fine as any of its places needs.
    fn load(&self, candidate: &mut Candidate, profile: &Profile, ticker: &Ticker<'_>) {
        let finest = candidate.places.iter().map(|(_, demand)| Level::within(demand.grain)).min();
        if candidate.loaded.is_none() {
            let loaded = finest.and_then(|finest| {
                let model = self.read(candidate)?;
                // A model that has outgrown its stored box would otherwise hide itself.
                candidate.bounds =
                    candidate.bounds.union(model.meshes().map(Mesh::bounds).collect());
                Some(self.bind(&model, finest, profile))
            });
            candidate.places.retain(|_| loaded.is_some());
            candidate.loaded = ticker.tick(loaded);
        }
    }

    fn bind(&self, model: &Model, finest: Level, profile: &Profile) -> Loaded {
        let mut surfaces = HashMap::new();
        let piece = |piece: &Piece| {
            let surface = surfaces.entry(piece.material).or_insert_with(|| {
                Surface::new(
                    &model.materials[piece.material],
                    &self.library,
                    profile,
                    &self.missing,
                )
                .map(Arc::new)
            });
            Some((*piece, surface.clone()?))
        };
        Loaded {
            levels: Levels::new(&model.meshes, finest),
            pieces: model.pieces.iter().map(piece).collect(),
            packages: model.packages.clone(),
        }
    }

    fn finish(
        &self,
        mut candidates: Vec<Candidate>,
        profile: &Profile,
        ticker: &Ticker<'_>,
        max_edge: f32,
    ) -> Parts {
        candidates.par_iter_mut().with_max_len(1).for_each(|it| self.load(it, profile, ticker));
        self.dress(candidates, profile, max_edge)
    }
}

fn by_model(placements: &[Placement]) -> BTreeMap<&str, Vec<Affine3A>> {
    let mut models: BTreeMap<&str, Vec<Affine3A>> = BTreeMap::new();
    placements.iter().for_each(|placement| {
        models.entry(&placement.model).or_default().push(placement.transform)
    });
    models
}

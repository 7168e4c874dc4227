//! From placements to parts: in parallel, each model once, and only what can be seen.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use soulslight_edit::{Result, in_parallel};
use soulslight_engine::Profile;
use soulslight_formats::file_stem;
use soulslight_game::{GameFolder, MapName, materials::MaterialLibrary};
use soulslight_scene::{Bounds, Material, Mesh, Scene};

use super::{
    LodContext, Map, Model, Parts, Placement,
    levels::{Level, Levels},
    lod::LodRequest,
    missing::Missing,
    model::{ModelFile, Piece},
    packages::{Package, Store, file_beside},
    surfaces::BoundMaterial,
};
use crate::progress::{Progress, Ticker};

/// Textures of a whole map are kept to this many texels, so that they fit in memory.
const ROAMING_EDGE: f32 = 512.0;

/// A model that the layout places, of which only the header has been read.
struct Candidate {
    path: PathBuf,
    bounds: Bounds,
    /// From its frame to the world, and what is needed of it there.
    places: Vec<(Affine3A, LodRequest)>,
}

/// A model that lacks only its textures.
pub(super) struct LoadedModel {
    pub path: PathBuf,
    pub bounds: Bounds,
    pub places: Vec<(Affine3A, LodRequest)>,
    pub levels: Levels,
    /// `None` for a piece that is never drawn.
    pub pieces: Vec<Option<(Piece, Arc<BoundMaterial>)>>,
    /// The texture packages in its own binder.
    pub packages: Vec<Package>,
}

/// Loads models with their materials and textures from a game folder.
#[derive(Debug)]
pub struct Loader {
    pub(super) folder: Arc<GameFolder>,
    pub(super) progress: Progress,
    pub library: MaterialLibrary,
    /// What could not be had so far.
    pub missing: Missing,
    /// The file and the bounds of each model that could be opened, by its name in the layout.
    headers: HashMap<String, (PathBuf, Bounds)>,
    /// Those that were read to place the camera.
    models: HashMap<PathBuf, Model>,
}

impl Loader {
    pub fn new(folder: Arc<GameFolder>, progress: Progress) -> Self {
        Self {
            library: MaterialLibrary::new(folder.clone()),
            folder,
            progress,
            missing: Missing::default(),
            headers: HashMap::new(),
            models: HashMap::new(),
        }
    }

    pub fn open_map(&self, name: MapName, layout: &Path) -> Result<Map> {
        Map::open(&self.folder, name, layout, &self.missing)
    }

    /// Reads the bounds of the models of `placements`, which must come before they are loaded.
    pub fn read_bounds(&mut self, placements: &[Placement]) -> Result<()> {
        let names = Vec::from_iter(by_model(placements).into_keys());
        let ticker = Ticker::new(&self.progress, "bounds", names.len());
        let read = |path: PathBuf| {
            // Editors leave the old box round a model that they have enlarged.
            let bounds = match self.folder.mod_dir().is_some_and(|dir| path.starts_with(dir)) {
                true => Model::open(&path)?.meshes().map(Mesh::bounds).collect(),
                false => ModelFile::open(&path)?.bounds(&path)?,
            };
            Ok((path, bounds))
        };
        let header = |name: &str| {
            let found =
                self.missing.load("model", file_stem(name), self.folder.find(name).map(read));
            Some((name.to_owned(), found?))
        };
        let headers: Vec<_> = in_parallel(names.into_par_iter().with_max_len(4), |name| {
            ticker.item(|| header(name))
        })?;
        self.headers.extend(headers.into_iter().flatten());
        Ok(())
    }

    /// The box round `placement` in the world, if its model is there and can be opened.
    pub fn bounds_of(&self, placement: &Placement) -> Option<Bounds> {
        Some(self.headers.get(&placement.model)?.1.transformed(&placement.transform))
    }

    /// Those of `placements` that `context` needs, with meshes and textures as fine as it needs.
    pub fn parts_in(
        &self,
        placements: &[Placement],
        context: &LodContext,
        profile: &Profile,
    ) -> Result<Parts> {
        let needed = |bounds: &_, transform: &_| {
            Some(context.request(bounds, transform)).filter(|it| it.is_needed)
        };
        self.load(self.candidates(placements, needed), profile, f32::INFINITY)
    }

    /// All of `placements`, for a camera that starts with `context` and will move.
    pub fn all_parts(
        &self,
        placements: &[Placement],
        context: &LodContext,
        profile: &Profile,
    ) -> Result<Parts> {
        let all = |bounds: &_, transform: &_| {
            let max_error = context.request(bounds, transform).max_error;
            Some(LodRequest { max_error, ..LodRequest::EVERYTHING })
        };
        self.load(self.candidates(placements, all), profile, ROAMING_EDGE)
    }

    /// The `model` of the file at `path`: at the origin, whole, and with its sharpest textures.
    pub fn model_scene(&self, path: &Path, mut model: Model, profile: &Profile) -> Result<Scene> {
        if let Some(file) = file_beside(&self.folder, path) {
            let name = file_stem(&file.to_string_lossy()).to_lowercase();
            let beside =
                self.missing.load("texture package", &name, Some(Store::File(file).read()));
            // Of two textures with one name the later wins, which is to be the binder's own.
            model.packages.splice(..0, beside.into_iter().flatten());
        }
        let places = vec![(Affine3A::IDENTITY, LodRequest::EVERYTHING)];
        let alone = Candidate { path: path.to_owned(), bounds: model.bounds, places };
        Ok(self
            .load_textures(vec![self.bind(alone, &model, profile)], profile, f32::INFINITY)?
            .scene())
    }

    /// The bare shapes within `radius` metres of `center`, drawn from both sides.
    pub fn shapes_near(&mut self, placements: &[Placement], center: Vec3, radius: f32) -> Scene {
        let near = self.candidates(placements, |bounds, transform| {
            (bounds.transformed(transform).distance_squared(center) < radius * radius)
                .then_some(LodRequest::EVERYTHING)
        });
        let read = |it: Candidate| Some((self.read(&it.path)?, it));
        let near: Vec<_> = near.into_par_iter().with_max_len(1).filter_map(read).collect();
        let material = Arc::new(Material { two_sided: true, ..Material::default() });
        let mut scene = Scene::default();
        for (model, Candidate { path, places, .. }) in near {
            for (transform, _) in places {
                model.meshes.iter().for_each(|mesh| scene.add(mesh, &material, transform));
            }
            self.models.insert(path, model);
        }
        scene
    }

    /// The models that `request` wants somewhere, by the bounds in their headers.
    fn candidates(
        &self,
        placements: &[Placement],
        request: impl Fn(&Bounds, &Affine3A) -> Option<LodRequest> + Sync,
    ) -> Vec<Candidate> {
        let candidate = |(name, transforms): (&str, Vec<Affine3A>)| {
            let (path, bounds) = self.headers.get(name)?.clone();
            let place = |transform| Some((transform, request(&bounds, &transform)?));
            let places = Vec::from_iter(transforms.into_iter().filter_map(place));
            (!places.is_empty()).then_some(Candidate { path, bounds, places })
        };
        by_model(placements).into_par_iter().filter_map(candidate).collect()
    }

    fn read(&self, path: &Path) -> Option<Model> {
        let name = file_stem(&path.to_string_lossy()).to_lowercase();
        (self.models.get(path).cloned())
            .or_else(|| self.missing.load("model", &name, Some(Model::open(path))))
    }

    /// No texture is larger than `max_edge` texels each way.
    fn load(&self, candidates: Vec<Candidate>, profile: &Profile, max_edge: f32) -> Result<Parts> {
        let ticker = Ticker::new(&self.progress, "models", candidates.len());
        let load = |it: Candidate| self.read(&it.path).map(|model| self.bind(it, &model, profile));
        let models: Vec<_> =
            in_parallel(candidates.into_par_iter().with_max_len(1), |it| ticker.item(|| load(it)))?;
        self.load_textures(models.into_iter().flatten().collect(), profile, max_edge)
    }

    /// Binds the materials of `model`, and keeps it as fine as any of its places needs.
    fn bind(&self, candidate: Candidate, model: &Model, profile: &Profile) -> LoadedModel {
        let Candidate { path, bounds, places } = candidate;
        let finest = places.iter().map(|(_, request)| Level::within(request.max_error)).min();
        let mut materials = HashMap::new();
        let piece = |piece: &Piece| {
            let material = materials.entry(piece.material).or_insert_with(|| {
                let material = &model.materials[piece.material];
                BoundMaterial::new(material, &self.library, profile, &self.missing).map(Arc::new)
            });
            Some((*piece, material.clone()?))
        };
        LoadedModel {
            path,
            bounds: bounds.union(model.meshes().map(Mesh::bounds).collect()),
            places,
            levels: Levels::new(&model.meshes, finest.unwrap_or(Level::FULL)),
            pieces: model.pieces.iter().map(piece).collect(),
            packages: model.packages.clone(),
        }
    }
}

fn by_model(placements: &[Placement]) -> BTreeMap<&str, Vec<Affine3A>> {
    let mut models: BTreeMap<&str, Vec<Affine3A>> = BTreeMap::new();
    placements.iter().for_each(|placement| {
        models.entry(&placement.model).or_default().push(placement.transform)
    });
    models
}

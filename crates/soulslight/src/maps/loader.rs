//! From placements to a scene: in parallel, each file once, and only what can be seen.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use soulslight_engine::{Profile, View};
use soulslight_formats::file_stem;
use soulslight_scene::{Bounds, Frustum, Material, Scene};

use super::{
    Missing, Model, Placement,
    model::ModelFile,
    surfaces::Surface,
    textures::{Need, name_of},
};
use crate::{GameFolder, materials::MaterialLibrary};

/// Textures of a whole map are kept to this many texels, so that they fit in memory.
const ROAMING_EDGE: f32 = 512.0;

/// A texture that many models share is looked for beside the first few of them.
const MOST_PACKAGES: usize = 16;

/// Is told a stage's name, how much of it is done, and of how much. Any thread may call it.
#[derive(Clone)]
pub struct Progress(pub Arc<Report>);

type Report = dyn Fn(&'static str, usize, usize) + Send + Sync;

impl Default for Progress {
    fn default() -> Self {
        Self(Arc::new(|_, _, _| ()))
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

pub(super) struct Ticker<'a>(&'a Progress, &'static str, AtomicUsize, usize);

impl<'a> Ticker<'a> {
    pub fn new(progress: &'a Progress, stage: &'static str, total: usize) -> Self {
        Self(progress, stage, AtomicUsize::new(0), total)
    }

    pub fn tick<T>(&self, done: T) -> T {
        self.0.0(self.1, self.2.fetch_add(1, Ordering::Relaxed) + 1, self.3);
        done
    }
}

/// What has to be loaded.
#[derive(Debug, Clone, Default)]
pub struct Reach {
    /// What this sees, with textures as sharp as it needs; or, with none, everything.
    pub view: Option<View>,
    /// Whatever touches one of these too: the centres and radii of lights that cast shadows.
    pub spheres: Vec<(Vec3, f32)>,
}

impl Reach {
    /// How many pixels a metre of a placed box can span; nothing if it is not needed.
    fn detail(&self, bounds: &Bounds, transform: &Affine3A) -> Option<f32> {
        let Some(view) = &self.view else { return Some(f32::INFINITY) };
        let placed = bounds.transformed(transform);
        let detail = 1.0
            / (view.slope_per_pixel().x * placed.distance_squared(view.eye).sqrt().max(view.near));
        let placing =
            Affine3A::from_mat3(view.rotation) * Affine3A::from_translation(-view.eye) * *transform;
        let is_seen = Frustum::new(view, &placing).touches(bounds)
            && placed.half_size().length() * detail > 0.5;
        let casts = || {
            self.spheres
                .iter()
                .any(|&(center, radius)| placed.distance_squared(center) < radius * radius)
        };
        // A caster out of sight needs its textures only for their holes.
        if is_seen { Some(detail) } else { casts().then_some(detail.min(32.0)) }
    }
}

/// A model, and each place where it is needed with the detail that it needs there.
type Needed = (Arc<Model>, Vec<(Affine3A, f32)>);

/// Loads models with their materials and textures from a game folder.
#[derive(Debug)]
pub struct Loader {
    pub(super) folder: Arc<GameFolder>,
    pub(super) progress: Progress,
    library: MaterialLibrary,
    /// What could not be had so far.
    pub missing: Missing,
    models: HashMap<String, Arc<Model>>,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new(folder: Arc<GameFolder>, progress: Progress) -> Self {
        Self {
            library: MaterialLibrary::new(folder.clone()),
            folder,
            progress,
            missing: Missing::default(),
            models: HashMap::new(),
        }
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

    /// The scene of those `placements` that `reach` needs.
    pub fn scene(&mut self, placements: &[Placement], reach: &Reach, profile: &Profile) -> Scene {
        let needed = self.models(placements, |bounds, transform| reach.detail(bounds, transform));
        self.dress(
            &needed,
            profile,
            if reach.view.is_some() { f32::INFINITY } else { ROAMING_EDGE },
        )
    }

    /// One model at the origin, with its sharpest textures.
    pub fn model_scene(&self, model: Model, profile: &Profile) -> Scene {
        self.dress(
            &[(Arc::new(model), vec![(Affine3A::IDENTITY, f32::INFINITY)])],
            profile,
            f32::INFINITY,
        )
    }

    /// The bare shapes within `radius` metres of `center`, drawn from both sides.
    pub fn shapes_near(&mut self, placements: &[Placement], center: Vec3, radius: f32) -> Scene {
        let (mut scene, material) =
            (Scene::default(), Arc::new(Material { two_sided: true, ..Material::default() }));
        for (model, places) in self.models(placements, |bounds, transform| {
            (bounds.transformed(transform).distance_squared(center) < radius * radius)
                .then_some(0.0)
        }) {
            places.iter().for_each(|place| {
                model.pieces.iter().for_each(|piece| scene.add(&piece.mesh, &material, place.0))
            });
        }
        scene
    }

    /// A model is read past its header only if `detail` wants it somewhere.
    fn models(
        &mut self,
        placements: &[Placement],
        detail: impl Fn(&Bounds, &Affine3A) -> Option<f32> + Sync,
    ) -> Vec<Needed> {
        let models = Vec::from_iter(by_model(placements));
        let ticker = Ticker::new(&self.progress, "models", models.len());
        let load = |(name, transforms): &(&str, Vec<Affine3A>)| -> Option<Needed> {
            let places = |bounds: &Bounds| {
                transforms
                    .iter()
                    .filter_map(|it| Some((*it, detail(bounds, it)?)))
                    .collect::<Vec<_>>()
            };
            if let Some(model) = self.models.get(*name) {
                return Some((model.clone(), places(&model.bounds)));
            }
            let read = self.folder.find(name).map(|path| {
                let file = ModelFile::open(&path)?;
                let places = places(&file.bounds(&path)?);
                (!places.is_empty()).then(|| Ok((Arc::new(file.read(&path)?), places))).transpose()
            });
            self.missing.load("model", file_stem(name), read)?
        };
        let loaded: Vec<Option<Needed>> =
            models.par_iter().with_max_len(1).map(|model| ticker.tick(load(model))).collect();
        self.models.extend(
            models.iter().zip(&loaded).filter_map(|(model, loaded)| {
                Some((model.0.to_owned(), loaded.as_ref()?.0.clone()))
            }),
        );
        loaded.into_iter().flatten().filter(|needed| !needed.1.is_empty()).collect()
    }

    fn dress(&self, needed: &[Needed], profile: &Profile, max_edge: f32) -> Scene {
        let ticker = Ticker::new(&self.progress, "materials", needed.len());
        let surfaces_of = |(model, _): &Needed| -> Vec<Option<Surface>> {
            let is_worn = |index: usize| model.pieces.iter().any(|piece| piece.material == index);
            let surface = |(index, material)| {
                is_worn(index)
                    .then(|| Surface::new(material, &self.library, profile, &self.missing))?
            };
            ticker.tick(model.materials.iter().enumerate().map(surface).collect())
        };
        let surfaces: Vec<Vec<Option<Surface>>> = needed.par_iter().map(surfaces_of).collect();

        let mut needs: HashMap<_, Need> = HashMap::new();
        for ((model, places), surfaces) in needed.iter().zip(&surfaces) {
            let stretch =
                |transform: &Affine3A| transform.matrix3.abs().mul_vec3(Vec3::ONE).max_element();
            let detail = places
                .iter()
                .map(|(transform, detail)| stretch(transform) * detail)
                .fold(0.0, f32::max);
            for piece in &model.pieces {
                for wanted in
                    surfaces[piece.material].iter().flat_map(|surface| &surface.textures).flatten()
                {
                    // Twice what one sample a pixel needs, since a still takes a sharper level.
                    let texels = 2.0 * detail * piece.metres_per_uv
                        / wanted.tiling[0].abs().min(wanted.tiling[1].abs());
                    let need = needs.entry(name_of(wanted)).or_default();
                    need.edge = need
                        .edge
                        .max((texels.min(max_edge).clamp(4.0, 16384.0) as u32).next_power_of_two());
                    need.area =
                        wanted.path.rsplit(['\\', '/']).nth(2).unwrap_or_default().to_lowercase();
                    if need.packages.len() < MOST_PACKAGES {
                        need.packages.extend(model.packages.iter().cloned());
                    }
                }
            }
        }
        let (textures, mut scene) = (self.textures(&needs), Scene::default());
        for ((model, places), surfaces) in needed.iter().zip(&surfaces) {
            for (piece, surface) in model
                .pieces
                .iter()
                .filter_map(|piece| Some((piece, surfaces[piece.material].as_ref()?)))
            {
                let material = Arc::new(surface.material(piece.two_sided, profile, |wanted| {
                    textures.get(&name_of(wanted)).cloned()
                }));
                places.iter().for_each(|place| scene.add(&piece.mesh, &material, place.0));
            }
        }
        scene
    }
}

fn by_model(placements: &[Placement]) -> BTreeMap<&str, Vec<Affine3A>> {
    let mut models: BTreeMap<&str, Vec<Affine3A>> = BTreeMap::new();
    placements.iter().for_each(|placement| {
        models.entry(&placement.model).or_default().push(placement.transform)
    });
    models
}

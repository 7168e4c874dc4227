//! From what the user named to its lights and what they fall on.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use soulslight_edit::{Error, ErrorKind, Problem, Result, Warning, WarningKind, gltf::lights};
use soulslight_engine::Profile;
use soulslight_formats::btl::Bank;
use soulslight_game::{
    BankFile, BankName, DEMO, Form, GameFolder, MAX_BANK_SIZE, MapName, demo_bank, files,
};
use soulslight_scene::{Bounds, Camera, Frame, Scene, World};

use crate::{
    BankChoice, Geometry, Input, Lighting, OpenOptions, Stage, demo, gltf,
    maps::{Loader, LodContext, Map, Model, Parts},
    rig::rig,
};

/// Geometry that is not a map's, and a camera that shows it.
#[derive(Debug, Clone)]
pub struct Backdrop {
    /// The demo's courtyard, the stage, a model or a glTF scene.
    pub scene: Scene,
    /// The usual view of it.
    pub camera: Camera,
    /// Whether it is the stage, which can be built again round another light.
    pub is_stage: bool,
    /// Whether it came with no camera, so that `camera` may be moved to fill the picture.
    pub lacks_camera: bool,
}

impl Backdrop {
    fn new(scene: Scene, own: Option<Camera>) -> Self {
        let camera = own.unwrap_or_else(|| Camera::framing(scene.bounds()));
        Self { scene, camera, is_stage: false, lacks_camera: own.is_none() }
    }
}

impl From<Stage> for Backdrop {
    fn from(Stage { scene, camera }: Stage) -> Self {
        Self { is_stage: true, ..Self::new(scene, Some(camera)) }
    }
}

/// How much of a map to load.
#[derive(Debug, Clone, Copy)]
pub enum Extent<'a> {
    /// What these frames show, and what casts shadows in them, no finer than they need.
    Views(&'a [Frame]),
    /// Every part, with textures of at most 512 texels. Meshes are as fine as the frame needs, if
    /// one is given, and otherwise whole.
    Everything(Option<&'a Frame>),
}

/// An opened [`Input`]. It has its lights, and has read none of a map's meshes yet.
#[derive(Debug)]
pub struct Subject {
    /// The lights.
    pub lighting: Lighting,
    /// What the lights fall on, unless that is a map alone.
    pub backdrop: Option<Backdrop>,
    /// The map whose parts are drawn.
    pub map: Option<Map>,
    loader: Loader,
    /// Whether the lights are the three that stand in for a bank.
    has_rig: bool,
    full_detail: bool,
    /// For a camera that roams: all the parts, and what their detail was last chosen for.
    roaming: Option<(Parts, LodContext)>,
    warnings: Vec<Warning>,
}

impl Subject {
    /// Reads the lights of `input`, and its geometry unless that is a map.
    pub fn open(input: &Input, options: &OpenOptions) -> Result<Self> {
        let folder = folder_round(&input.to_path(), options)?;
        match input {
            Input::Model(path) => Self::of_model(&folder.source_of(path)?, folder, options),
            Input::Scene(path) => Self::of_scene(path, folder, options),
            Input::Map(name) => Self::of_map(*name, folder.find(&name.layout()), folder, options),
            Input::MapAt(name, path) if path.is_dir() => {
                Self::of_map(*name, folder.find(&name.layout()), folder, options)
            }
            Input::MapAt(name, path) => {
                Self::of_map(*name, Some(folder.source_of(path)?), folder, options)
            }
            Input::Demo => Self::of_bank_in(folder, demo_bank(), DEMO.as_ref(), options),
            Input::Bank(path) => {
                let path = folder.source_of(path)?;
                match BankFile::open(&path) {
                    Err(error) if has_meshes(&path) => {
                        let mut subject = Self::of_scene(&path, folder, options)?;
                        let message = format!("drawn as a scene, since it is no bank ({error})");
                        subject.warnings.push(Warning::new(WarningKind::Approximated, message));
                        Ok(subject)
                    }
                    file => Self::of_bank_in(folder, file?.bank, &path, options),
                }
            }
        }
    }

    /// Opens `bank` as if it had been read from `path`.
    pub fn of_bank(bank: Bank, path: &Path, options: &OpenOptions) -> Result<Self> {
        Self::of_bank_in(folder_round(path, options)?, bank, path, options)
    }

    fn new(lighting: Lighting, folder: Arc<GameFolder>, options: &OpenOptions) -> Self {
        Self {
            lighting,
            backdrop: None,
            map: None,
            loader: Loader::new(folder, options.progress.clone()),
            has_rig: false,
            full_detail: options.full_detail,
            roaming: None,
            warnings: Vec::new(),
        }
    }

    fn of_bank_in(
        folder: Arc<GameFolder>,
        bank: Bank,
        path: &Path,
        options: &OpenOptions,
    ) -> Result<Self> {
        if options.bank.is_some() {
            let problem = "another bank can light only a map or a model, and this is neither";
            return Err(Error::file(ErrorKind::Invalid, path, problem));
        }
        let name = path.file_name().and_then(|name| MapName::at_start_of(&name.to_string_lossy()));
        let layout = name.and_then(|name| Some((name, folder.find(&name.layout())?)));
        let subject = Self::new(Lighting::new(bank, path, options.game)?, folder.clone(), options);
        // The lights are worth showing even if their map is not to be had.
        let map = layout.and_then(|(name, layout)| {
            let map = subject.loader.open_map(name, &layout);
            subject.loader.missing.load("layout", &name.to_string(), Some(map))
        });
        subject.with_surroundings(&folder, map, options)
    }

    fn of_map(
        name: MapName,
        layout: Option<PathBuf>,
        folder: Arc<GameFolder>,
        options: &OpenOptions,
    ) -> Result<Self> {
        let (number, file) = match &options.bank {
            Some(BankChoice::File(path)) => (0, Some(path.clone())),
            Some(BankChoice::Number(number)) => (*number, None),
            None => (0, None),
        };
        let wanted = BankName { map: name, number };
        let loader = Loader::new(folder.clone(), options.progress.clone());
        let map = layout.map(|layout| loader.open_map(name, &layout));
        let has_layout = map.is_some();
        let (lighting, map) = match (file.clone().or_else(|| folder.find_bank(wanted)), map) {
            (Some(path), map) => {
                let map =
                    map.and_then(|map| loader.missing.load("layout", &name.to_string(), Some(map)));
                (Lighting::new(BankFile::open(&path)?.bank, &path, options.game)?, map)
            }
            (None, Some(map)) if options.bank.is_none() => {
                let map = map?;
                let bank = Bank::new(map.profile.bank_version, Vec::new());
                (Lighting::new(bank, name.to_string().as_ref(), options.game)?, Some(map))
            }
            (None, _) => return Err(folder.no_bank(wanted)),
        };
        let mut subject = Self { loader, ..Self::new(lighting, folder.clone(), options) };
        if !has_layout && options.geometry.is_none() {
            subject.warn_of_stage(&format!("the folder has no layout of {name}"), "");
        }
        let mut subject = subject.with_surroundings(&folder, map, options)?;
        // Whatever a bank is called, it is on this map that its light is seen.
        if file.is_some_and(|file| BankName::of_file(&file).is_none_or(|it| it.map != name))
            && let Some(own) = folder.own_bank(wanted)
        {
            subject.lighting.shipped =
                folder.shipped_bank(&own)?.unwrap_or(BankFile::open(&own)?.bank);
        }
        Ok(subject)
    }

    /// Adds what `folder` and `map` know of the bank, and chooses what its lights fall on.
    fn with_surroundings(
        mut self,
        folder: &GameFolder,
        map: Option<Map>,
        options: &OpenOptions,
    ) -> Result<Self> {
        let path = &self.lighting.path;
        if let Some(loose) = folder.mod_dir().and_then(|_| folder.unserved_twin_of(path)) {
            let (cause, cure) = (Problem::NotServed.cause(), Problem::NotServed.cure());
            let message = format!("the game will not load it: {cause}; {cure}");
            self.warnings.push(Warning { message, ..Problem::NotServed.into() }.in_file(&loose));
        }
        if let Some(shipped) = folder.bank_as_baked(path)? {
            self.lighting.shipped = shipped;
        }
        let is_demo = self.lighting.path.as_os_str() == DEMO;
        match &options.geometry {
            Some(Geometry::Gltf(path)) => self.backdrop = Some(self.import_gltf(path)?),
            None if is_demo => self.backdrop = Some(courtyard()),
            Some(Geometry::Demo) => self.backdrop = Some(courtyard()),
            geometry => {
                let is_drawn =
                    map.map_or(Ok(false), |map| self.enter(map, geometry.is_none(), options))?;
                self.backdrop =
                    (!is_drawn).then(|| Stage::around(&self.lighting.lights(), None).into());
            }
        }
        Ok(self)
    }

    /// Puts the lights on `map`. Returns whether any of its parts can be drawn.
    fn enter(&mut self, map: Map, wants_parts: bool, options: &OpenOptions) -> Result<bool> {
        if options.game.is_none() && self.lighting.profile != map.profile {
            let (own, other) = (self.lighting.profile.name, map.profile.name);
            let problem =
                format!("it is a bank of {own}, and the folder's {} is a map of {other}", map.name);
            return Err(Error::file(ErrorKind::WrongFolder, &self.lighting.path, problem));
        }
        self.lighting.offset = map.offset;
        self.lighting.effects = self.loader.effect_lights(&map, &mut self.warnings)?;
        if !wants_parts {
            return Ok(false);
        }
        self.loader.read_bounds(&map.placements)?;
        let (name, all) = (map.name, map.placements.len());
        self.map = Some(map);
        let present = self.part_bounds().len();
        let advice = "; the whole game, unpacked, has them all";
        if all == 0 {
            self.warn_of_stage(&format!("{name} has no parts to draw"), "");
        } else if present == 0 {
            self.warn_of_stage(&format!("the folder has no model of {name}'s parts"), advice);
        } else if 2 * present < all {
            let message =
                format!("the folder has models for only {present} of {name}'s {all} parts{advice}");
            self.warnings.push(Warning::new(WarningKind::MissingFiles, message));
        }
        Ok(present > 0)
    }

    fn warn_of_stage(&mut self, cause: &str, advice: &str) {
        let message = format!("{cause}, so its lights are shown on the stage{advice}");
        self.warnings.push(Warning::new(WarningKind::MissingFiles, message));
    }

    fn of_model(path: &Path, folder: Arc<GameFolder>, options: &OpenOptions) -> Result<Self> {
        let model = Model::open(path)?;
        let loader = Loader::new(folder.clone(), options.progress.clone());
        let profile =
            options.game.unwrap_or_else(|| loader.library.game_of_model(&model.materials));
        let scene = loader.model_scene(path, model, profile)?;
        let backdrop = Backdrop::new(scene, None);
        Self { loader, ..Self::unlit(profile, folder, options)? }
            .with_default_lights(backdrop, options)
    }

    fn of_scene(path: &Path, folder: Arc<GameFolder>, options: &OpenOptions) -> Result<Self> {
        let mut subject =
            Self::unlit(options.game.unwrap_or(&Profile::ELDEN_RING), folder, options)?;
        let backdrop = subject.import_gltf(path)?;
        subject.with_default_lights(backdrop, options)
    }

    fn unlit(
        profile: &'static Profile,
        folder: Arc<GameFolder>,
        options: &OpenOptions,
    ) -> Result<Self> {
        let bank = Bank::new(profile.bank_version, Vec::new());
        Ok(Self::new(
            Lighting::new(bank, "the rig of lights".as_ref(), Some(profile))?,
            folder,
            options,
        ))
    }

    /// Lights `backdrop` with the bank that `options` name, or else with a rig of three lights.
    fn with_default_lights(mut self, backdrop: Backdrop, options: &OpenOptions) -> Result<Self> {
        match &options.bank {
            Some(BankChoice::File(path)) => {
                self.lighting = Lighting::new(BankFile::open(path)?.bank, path, options.game)?;
            }
            Some(BankChoice::Number(number)) => {
                return Err(Error::new(
                    ErrorKind::Invalid,
                    format!("only a map has a bank {number:04}"),
                ));
            }
            None => self.has_rig = true,
        }
        let camera = self.backdrop.insert(backdrop).camera;
        self.aim_rig(camera);
        Ok(self)
    }

    fn import_gltf(&mut self, path: &Path) -> Result<Backdrop> {
        let gltf::Import { scene, camera, warnings } = gltf::load(path)?;
        self.warnings.extend(warnings);
        Ok(Backdrop::new(scene, camera))
    }

    /// If the lights are a rig that stands in for a bank, places them to suit `camera`.
    pub fn aim_rig(&mut self, camera: Camera) {
        if let Some(backdrop) = self.backdrop.as_ref().filter(|_| self.has_rig) {
            self.lighting.bank = rig(backdrop.scene.bounds(), camera, self.lighting.profile);
            self.lighting.shipped = self.lighting.bank.clone();
        }
    }

    /// The boxes round those of the map's parts whose models are there, in the world.
    pub fn part_bounds(&self) -> Vec<Bounds> {
        let placements = self.map.iter().flat_map(|map| &map.placements);
        placements.filter_map(|it| self.loader.bounds_of(it)).collect()
    }

    /// The bare shapes of the map's parts within `radius` metres of `center`, drawn from both
    /// sides.
    pub fn shapes_near(&mut self, center: Vec3, radius: f32) -> Scene {
        let placements = self.map.as_ref().map_or(&[][..], |map| &map.placements);
        self.loader.shapes_near(placements, center, radius)
    }

    /// The world: the lights, the backdrop, and the `extent` of the map.
    pub fn load(&mut self, extent: Extent<'_>) -> Result<World> {
        let scene = self.load_geometry(extent)?;
        Ok(World {
            scene,
            lights: self.lighting.lights(),
            baked: Some(self.lighting.baked_lights()),
        })
    }

    fn load_geometry(&mut self, extent: Extent<'_>) -> Result<Scene> {
        self.roaming = None;
        let Some(map) = &self.map else { return Ok(self.with_backdrop(Scene::default())) };
        let (lights, profile) = (self.lighting.lights(), self.lighting.profile);
        let scene = match extent {
            Extent::Views(frames) => {
                let context = LodContext::new(&lights, frames, self.full_detail);
                self.loader.parts_in(&map.placements, &context, profile)?.scene()
            }
            Extent::Everything(frame) => {
                let context = LodContext::new(
                    &lights,
                    frame.map_or(&[], std::slice::from_ref),
                    self.full_detail,
                );
                let parts = self.loader.all_parts(&map.placements, &context, profile)?;
                self.roaming.insert((parts, context)).0.scene()
            }
        };
        Ok(self.with_backdrop(scene))
    }

    /// After [`Extent::Everything`]: the geometry with the detail that `frame` needs, if that has
    /// changed. Models that the camera has come near are read again.
    pub fn follow(&mut self, frame: &Frame) -> Option<Scene> {
        let (parts, last) = self.roaming.as_mut()?;
        let context = LodContext::new(&self.lighting.lights(), &[*frame], self.full_detail);
        let scene = (context != *last).then(|| {
            parts.follow(&context);
            parts.scene()
        })?;
        *last = context;
        Some(self.with_backdrop(scene))
    }

    fn with_backdrop(&self, parts: Scene) -> Scene {
        let own = self.backdrop.iter().flat_map(|it| it.scene.instances.iter().cloned());
        Scene { instances: own.chain(parts.instances).collect() }
    }

    /// What was missing or approximated so far.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.iter().cloned().chain(self.loader.missing.summary()).collect()
    }
}

fn folder_round(path: &Path, options: &OpenOptions) -> Result<Arc<GameFolder>> {
    Ok(GameFolder::around(path, options.game_dir.as_deref(), options.mod_dir.as_deref())?.into())
}

fn courtyard() -> Backdrop {
    Backdrop::new(demo::scene(), Some(demo::camera()))
}

fn has_meshes(path: &Path) -> bool {
    matches!(Form::named_by(path), Some(Form::Gltf | Form::Glb))
        && files::read(path, MAX_BANK_SIZE).is_ok_and(|bytes| lights::has_meshes(&bytes))
}

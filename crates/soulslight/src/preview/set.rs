//! From what the user named to a bank, a scene and a camera.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_engine::{Light, LightSet, PackSettings, Profile};
use soulslight_formats::btl::{Bank, Version};
use soulslight_scene::{Camera, Scene, Stage, demo, rig};

use super::{
    Geometry, Options,
    framing::{self, as_asked},
};
use crate::{
    BankFile, DEMO, Error, Form, GameFolder, Result,
    error::InFile,
    files, gltf_lights, gltf_scene,
    maps::{EffectLight, Loader, Map, MapName, Model, Reach},
};

/// With fewer of a map's models than this, its lights would fall on next to nothing.
const LEAST_SHARE: f32 = 0.1;

/// Everything that a preview draws.
#[derive(Debug)]
pub(super) struct Set {
    /// The bank's file, or what else messages call it.
    pub path: PathBuf,
    pub bank: Bank,
    /// See [`Map::offset`].
    pub offset: [f32; 4],
    pub effects: Vec<EffectLight>,
    /// The bank's in the world, then the effects'.
    pub lights: Vec<Light>,
    pub profile: &'static Profile,
    pub scene: Scene,
    /// How many of the scene's first instances are the stage's, if it has one.
    pub stage_props: Option<usize>,
    pub camera: Camera,
    pub notes: Vec<String>,
}

/// The map that a file's name begins with.
fn map_of(path: &Path) -> Option<MapName> {
    MapName::at_start_of(&path.file_name()?.to_string_lossy())
}

fn is_scene(path: &Path) -> bool {
    matches!(Form::named_by(path), Some(Form::Gltf | Form::Glb))
        && files::read(path, crate::MAX_BANK_SIZE)
            .is_ok_and(|bytes| gltf_lights::has_meshes(&bytes))
}

impl Set {
    /// `input` is a bank, a map's name, a layout or a model.
    pub fn open(input: &Path, options: &Options) -> Result<Self> {
        let folder = Arc::new(GameFolder::around(
            input,
            options.game_dir.as_deref(),
            options.mod_dir.as_deref(),
        )?);
        let is_layout =
            files::name_ends_with(input, ".msb") || files::name_ends_with(input, ".msb.dcx");
        if Model::is_named_by(input) {
            return Self::of_model(&folder.source_of(input), folder, options);
        }
        let Some(name) = map_of(input).filter(|name| {
            is_layout
                || input.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name.to_string()))
        }) else {
            let path = folder.source_of(input);
            let file = BankFile::open(&path);
            if let Err(error) = &file
                && is_scene(&path)
            {
                let mut set = Self::of_gltf(&path, options)?;
                set.notes.push(format!("drawn as a scene, since it is no bank ({error})"));
                return Ok(set);
            }
            if options.bank.is_some() {
                return Err(Error::file(
                    input,
                    "--bank goes with a map or a model, and this is neither",
                ));
            }
            return Self::of_bank(file?.bank, &path, folder, options);
        };

        let layout =
            if is_layout { Some(folder.source_of(input)) } else { Map::find(&folder, name) };
        let number = options
            .bank
            .as_ref()
            .map_or("0000".into(), |bank| format!("{:0>4}", bank.display().to_string()));
        let path = match &options.bank {
            Some(file) if !number.bytes().all(|byte| byte.is_ascii_digit()) => Some(file.clone()),
            _ => Map::find_bank(&folder, name, &number),
        };
        let mut set = match path {
            Some(path) => Self::new(BankFile::open(&path)?.bank, &path, options)?,
            None if layout.is_none() => return Err(folder.lacks(&format!("map {name}"))),
            None if options.bank.is_some() => {
                return Err(Error::Request(format!("{name} has no bank {number}")));
            }
            None => Self::new(
                Bank::new(Version::ELDEN_RING, Vec::new()),
                Path::new(&name.to_string()),
                options,
            )?,
        };
        if layout.is_none() && options.geometry.is_none() {
            set.notes.push(format!(
                "the folder has no layout of {name}, so its lights are shown on the stage"
            ));
        }
        set.furnish(layout.map(|layout| (name, layout)), folder, options)?;
        Ok(set)
    }

    /// On its map if `path` lies in a game folder that has one.
    pub fn of_bank(
        bank: Bank,
        path: &Path,
        folder: Arc<GameFolder>,
        options: &Options,
    ) -> Result<Self> {
        let mut set = Self::new(bank, path, options)?;
        set.furnish(
            map_of(path).and_then(|name| Some((name, Map::find(&folder, name)?))),
            folder,
            options,
        )?;
        Ok(set)
    }

    /// With nothing yet for its lights to fall on.
    fn new(bank: Bank, path: &Path, options: &Options) -> Result<Self> {
        let profile = options.game.or(Profile::for_bank(bank.version)).ok_or_else(|| {
            let (number, games) = (bank.version.number(), bank.version.games());
            let advice = "to draw it all the same, choose --game sekiro or --game elden-ring";
            Error::file(
                path,
                format!("version {number} is from {games}, whose lighting differs; {advice}"),
            )
        })?;
        let (offset, effects, scene, notes) = Default::default();
        let lights = bank.lights.iter().map(Light::from).collect();
        Ok(Self {
            path: path.to_owned(),
            bank,
            offset,
            effects,
            lights,
            profile,
            scene,
            stage_props: None,
            camera: demo::camera(),
            notes,
        })
    }

    /// Brings `lights` up to date with the bank and the effects.
    pub fn gather_lights(&mut self) {
        let to_world = Map::bank_to_world(self.offset);
        let placed = |light| {
            if self.offset == [0.0; 4] {
                Light::from(light)
            } else {
                Light::from(light).moved(&to_world)
            }
        };
        self.lights = self
            .bank
            .lights
            .iter()
            .map(placed)
            .chain(self.effects.iter().map(|effect| effect.light))
            .collect();
    }

    fn focus(&self, options: &Options) -> Result<Option<Light>> {
        options
            .light
            .map(|index| super::nth_light(&self.lights, index, &self.path).copied())
            .transpose()
    }

    fn furnish(
        &mut self,
        map: Option<(MapName, PathBuf)>,
        folder: Arc<GameFolder>,
        options: &Options,
    ) -> Result<()> {
        let (scene, camera) = match (&options.geometry, map) {
            (None | Some(Geometry::Stage), Some((name, layout))) => {
                return self.furnish_map(name, &layout, folder, options);
            }
            (Some(Geometry::Gltf(path)), _) => self.import(path)?,
            (Some(Geometry::Demo), _) => (demo::scene(), demo::camera()),
            (None, None) if self.path.as_os_str() == DEMO => (demo::scene(), demo::camera()),
            (_, None) => return self.furnish_stage(options),
        };
        self.frame(scene, camera, options)
    }

    fn frame(&mut self, scene: Scene, camera: Camera, options: &Options) -> Result<()> {
        let camera = self.focus(options)?.map_or(camera, |light| framing::facing(&light, camera));
        (self.scene, self.camera) = (scene, as_asked(camera, options)?);
        Ok(())
    }

    fn import(&mut self, path: &Path) -> Result<(Scene, Camera)> {
        let import = gltf_scene::load(path).in_file(path)?;
        self.notes
            .extend(import.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        let camera = import.camera.unwrap_or_else(|| Camera::framing(import.scene.bounds()));
        Ok((import.scene, camera))
    }

    fn furnish_stage(&mut self, options: &Options) -> Result<()> {
        let Stage { scene, camera } = match (self.focus(options)?, options.target.or(options.eye)) {
            (None, Some(place)) => Stage::at(&self.lights, place),
            _ => Stage::around(&self.lights, options.light),
        };
        self.stage_props = Some(scene.instances.len());
        (self.scene, self.camera) = (scene, as_asked(camera, options)?);
        Ok(())
    }

    fn furnish_map(
        &mut self,
        name: MapName,
        layout: &Path,
        folder: Arc<GameFolder>,
        options: &Options,
    ) -> Result<()> {
        let mut loader = Loader::new(folder.clone(), options.progress.clone());
        let map = Map::open(&folder, name, layout, &loader.missing);
        // Without a bank there would be nothing at all to draw.
        let map = if self.bank.lights.is_empty() {
            Some(map?)
        } else {
            loader.missing.load("layout", &name.to_string(), Some(map))
        };
        let Some(map) = map else {
            self.notes.extend(loader.missing.summary());
            return self.furnish_stage(options);
        };
        if self.bank.lights.is_empty() {
            self.profile = options.game.unwrap_or(map.profile);
        }
        (self.offset, self.effects) = (map.offset, loader.effect_lights(&map));
        self.gather_lights();

        let is_bare = |loader: &Loader| loader.share_present(&map.placements) < LEAST_SHARE;
        if options.geometry.is_none() && !is_bare(&loader) {
            self.camera = as_asked(self.camera_on(&map, &mut loader, options)?, options)?;
            self.scene = loader.scene(&map.placements, &self.reach(options), self.profile);
        }
        // Loading may have found that the models cannot be read.
        if options.geometry.is_some() {
            self.furnish_stage(options)?;
        } else if is_bare(&loader) {
            self.furnish_stage(options)?;
            let few = loader.scene(&map.placements, &self.reach(options), self.profile);
            self.scene.instances.extend(few.instances);
            let percent = 100.0 * loader.share_present(&map.placements);
            self.notes.push(format!(
                "the folder has models for {percent:.0}% of {name}'s parts, so its lights are \
                 shown on the stage; the rest are in the whole game, unpacked"
            ));
        }
        self.notes.extend(loader.missing.summary());
        Ok(())
    }

    fn camera_on(&self, map: &Map, loader: &mut Loader, options: &Options) -> Result<Camera> {
        let busiest = || Stage::around(&self.lights, None).camera;
        Ok(match self.focus(options)? {
            Some(light) if light.position.is_finite() && options.eye.is_none() => {
                let radius = 1.2 * framing::viewing_distance(&light);
                let walls = loader.shapes_near(&map.placements, light.position, radius);
                framing::in_the_open(&light, &walls)
            }
            Some(light) => framing::facing(&light, busiest()),
            None => framing::at_a_start(map, &self.lights).unwrap_or_else(busiest),
        })
    }

    fn reach(&self, options: &Options) -> Reach {
        let settings =
            PackSettings::new(self.profile, self.camera.view(options.size, self.profile));
        let casters = self.lights.iter().filter(|light| {
            light.shadow.is_some() && settings.excludes(light, LightSet::Listed).is_none()
        });
        Reach {
            view: (!options.roam).then_some(settings.view),
            spheres: casters.map(|light| (light.position, light.radius)).collect(),
        }
    }

    fn of_model(path: &Path, folder: Arc<GameFolder>, options: &Options) -> Result<Self> {
        let (model, loader) = (Model::open(path)?, Loader::new(folder, options.progress.clone()));
        let is_sekiros = model
            .materials
            .iter()
            .all(|material| material.definition.to_lowercase().ends_with(".mtd"));
        let profile = options.game.unwrap_or(if is_sekiros {
            &Profile::SEKIRO
        } else {
            &Profile::ELDEN_RING
        });
        let scene = loader.model_scene(model, profile);
        let mut set = Self::rigged(Camera::framing(scene.bounds()), scene, profile, options)?;
        set.notes.extend(loader.missing.summary());
        Ok(set)
    }

    /// A glTF scene with no bank named.
    pub fn of_gltf(path: &Path, options: &Options) -> Result<Self> {
        let mut bare = Self::new(Bank::new(Version::ELDEN_RING, Vec::new()), path, options)?;
        let (scene, camera) = bare.import(path)?;
        Ok(Self { notes: bare.notes, ..Self::rigged(camera, scene, bare.profile, options)? })
    }

    /// Under the bank that `options` name, or else a rig of three lights.
    fn rigged(
        camera: Camera,
        scene: Scene,
        profile: &'static Profile,
        options: &Options,
    ) -> Result<Self> {
        let mut set = match &options.bank {
            Some(path) => Self::new(BankFile::open(path)?.bank, path, options)?,
            None => Self {
                profile,
                ..Self::new(
                    rig(scene.bounds(), as_asked(camera, options)?, profile),
                    Path::new("the rig of lights"),
                    options,
                )?
            },
        };
        set.frame(scene, camera, options)?;
        Ok(set)
    }
}

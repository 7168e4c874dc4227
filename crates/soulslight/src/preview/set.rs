//! From what the user named to a bank, a scene and a camera.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_engine::{Light, Profile};
use soulslight_formats::btl::{Bank, Version};
use soulslight_scene::{Camera, Frame, Scene, demo, rig};

use super::{Baked, Options, framing::as_asked};
use crate::{
    BankFile, BankName, Error, Form, GameFolder, Result,
    edit::Problem,
    files, gltf_lights,
    maps::{EffectLight, Loader, Map, MapName, Model, Parts, Reach},
};

/// A map has this many times the usual ambient light. Its textures are dark and most of it lies
/// beyond every light, so less would not show the way about.
const MAP_AMBIENT: f32 = 4.0;

/// Everything that a preview draws.
#[derive(Debug)]
pub(super) struct Set {
    /// The bank's file, or what else messages call it.
    pub path: PathBuf,
    pub bank: Bank,
    /// The bank that the map's baked light came from, as far as that is known.
    pub shipped: Bank,
    /// Its lights in the world.
    pub shipped_lights: Vec<Light>,
    pub baked: Baked,
    /// See [`Map::offset`].
    pub offset: [f32; 4],
    pub effects: Vec<EffectLight>,
    /// The bank's in the world, then the effects'.
    pub lights: Vec<Light>,
    pub profile: &'static Profile,
    pub scene: Scene,
    /// Whether `scene` is a map's own geometry.
    pub is_map: bool,
    /// For a camera that roams a map: its parts, and the reach that `scene` was made for.
    pub roaming: Option<(Parts, Reach)>,
    /// How many of the scene's first instances are the stage's, if it has one.
    pub stage_props: Option<usize>,
    pub camera: Camera,
    /// The camera that there would be if no light had been asked for.
    pub unframed_camera: Camera,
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
            return Self::of_model(&folder.source_of(input)?, folder, options);
        }
        let Some(name) = map_of(input).filter(|name| {
            is_layout
                || input.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name.to_string()))
        }) else {
            let path = folder.source_of(input)?;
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
            if is_layout { Some(folder.source_of(input)?) } else { Map::find(&folder, name) };
        let number = options.bank.as_ref().and_then(|bank| bank.to_str()?.parse().ok());
        let wanted = BankName { map: name, number: number.unwrap_or(0) };
        let file = options.bank.clone().filter(|_| number.is_none());
        let mut set = match (file.clone().or_else(|| folder.find_bank(wanted)), &layout) {
            (Some(path), _) => Self::new(BankFile::open(&path)?.bank, &path, options)?,
            (None, Some(layout)) if number.is_none() => {
                let bank = Bank::new(Map::game_of(layout)?.bank_version, Vec::new());
                Self::new(bank, Path::new(&name.to_string()), options)?
            }
            (None, _) => return Err(folder.no_bank(wanted)),
        };
        set.learn_from(&folder)?;
        // Whatever a bank is called, it is on this map that its light is seen.
        if file.is_some() && BankName::of_file(&set.path).is_none_or(|it| it.map != name) {
            let own = folder.own_bank(wanted).map(|own| {
                Ok::<_, Error>(folder.shipped_bank(&own)?.unwrap_or(BankFile::open(&own)?.bank))
            });
            set.shipped = own.transpose()?.unwrap_or(set.shipped);
        }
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
        set.learn_from(&folder)?;
        set.furnish(
            map_of(path).and_then(|name| Some((name, Map::find(&folder, name)?))),
            folder,
            options,
        )?;
        Ok(set)
    }

    /// Takes the game's own bank from `folder`, and notes a file there that the game will not load.
    fn learn_from(&mut self, folder: &GameFolder) -> Result<()> {
        if let Some(shipped) = folder.shipped_bank(&self.path)? {
            self.shipped = shipped;
        }
        if let Some(loose) =
            folder.unserved_twin_of(&self.path).filter(|_| folder.mod_dir().is_some())
        {
            let (cause, cure) = (Problem::NotServed.cause(), Problem::NotServed.cure());
            self.notes.push(format!("the game will not load {}: {cause}; {cure}", loose.display()));
        }
        Ok(())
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
            shipped: bank.clone(),
            shipped_lights: Vec::new(),
            baked: options.baked,
            bank,
            offset,
            effects,
            lights,
            profile,
            scene,
            is_map: false,
            roaming: None,
            stage_props: None,
            camera: demo::camera(),
            unframed_camera: demo::camera(),
            notes,
        })
    }

    /// The frame that `options` ask for, through the camera.
    pub fn frame_for(&self, options: &Options) -> Frame {
        let frame = options.frame(self.profile, self.camera);
        let gain = if self.is_map && options.ambient.is_none() { MAP_AMBIENT } else { 1.0 };
        // The sky stays as dark as ever, or walls would not stand out from it.
        Frame { ambient: frame.ambient * gain, sky_share: frame.sky_share / gain, ..frame }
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
        self.shipped_lights = self.shipped.lights.iter().map(placed).collect();
        self.lights = self
            .bank
            .lights
            .iter()
            .map(placed)
            .chain(self.effects.iter().map(|effect| effect.light))
            .collect();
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

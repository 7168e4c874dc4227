//! A bank's lights on some geometry, through one camera.

mod backend;
mod drawing;
mod dump;
mod framing;
mod notes;
#[cfg(feature = "gpu")]
mod on_gpu;
mod options;
mod overlay;
mod picture;

use std::path::{Path, PathBuf};

use soulslight_engine::{Light, Profile};
use soulslight_formats::btl::Bank;
use soulslight_scene::{Camera, Frame, Scene, rig};

use crate::{BankFile, DEMO, Error, Result};
pub(crate) use backend::Drawer;
use drawing::Backends;
pub use drawing::Measurement;
use framing::Set;
pub use options::{Backend, Geometry, MAX_FRAME_PIXELS, Options};
pub use picture::{DEFAULT_SAMPLES, Show};

/// A bank that is ready to be drawn, explained or dumped.
#[derive(Debug)]
pub struct Preview {
    path: PathBuf,
    bank: Bank,
    lights: Vec<Light>,
    scene: Scene,
    camera: Camera,
    frame: Frame,
    backends: Backends,
    scene_notes: Vec<String>,
}

impl Preview {
    /// Opens the bank at `path`, or the demo for [`DEMO`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::new(BankFile::open(&path)?.bank, path, options)
    }

    /// A preview with no bank of the user's: the demo, or a rig of three lights round a glTF scene.
    pub fn without_bank(options: &Options) -> Result<Self> {
        let Some(geometry @ Geometry::Gltf(_)) = &options.geometry else {
            return Self::open(DEMO, options);
        };
        options.check()?;
        let set = Set::build(geometry, &[], &Options { light: None, ..options.clone() })?;
        let profile = options.game.unwrap_or(&Profile::ELDEN_RING);
        let bank = rig(set.scene.bounds(), set.camera, profile);
        let lights = bank.lights.iter().map(Light::from).collect();
        Self::assemble(Path::new("the rig of lights"), bank, lights, set, profile, options)
    }

    /// A preview of `bank`, which messages will call `path`.
    pub fn new(bank: Bank, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        options.check()?;
        let profile = options.game.or(Profile::for_bank(bank.version)).ok_or_else(|| {
            let (number, games) = (bank.version.number(), bank.version.games());
            let advice = "to draw it all the same, choose --game sekiro or --game elden-ring";
            Error::file(
                path,
                format!("version {number} is from {games}, whose lighting differs; {advice}"),
            )
        })?;
        if let Some(index) = options.light {
            light_of(&bank, index, path)?;
        }

        let lights: Vec<Light> = bank.lights.iter().map(Light::from).collect();
        let usual = if path.as_os_str() == DEMO { Geometry::Demo } else { Geometry::Stage };
        let set = Set::build(options.geometry.as_ref().unwrap_or(&usual), &lights, options)?;
        Self::assemble(path, bank, lights, set, profile, options)
    }

    fn assemble(
        path: &Path,
        bank: Bank,
        lights: Vec<Light>,
        set: Set,
        profile: &'static Profile,
        options: &Options,
    ) -> Result<Self> {
        let Set { scene, camera, notes: scene_notes } = set;
        let usual = Frame::new(profile, camera.view(options.size, profile));
        let frame = Frame {
            exposure: options.exposure.unwrap_or(usual.exposure),
            ambient: options.ambient.unwrap_or(usual.ambient),
            baked: options.baked,
            passes: options.passes.unwrap_or(usual.passes),
            atlas: options.atlas,
            time: options.time,
            origin: options.origin,
            ..usual
        };
        let backends = Backends::new(frame, options)?;
        Ok(Self {
            path: path.to_owned(),
            bank,
            lights,
            scene,
            camera,
            frame,
            backends,
            scene_notes,
        })
    }

    /// The bank.
    pub fn bank(&self) -> &Bank {
        &self.bank
    }

    /// Its lights as the renderer holds them, in the same order.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// What they fall on.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The game, the view and the exposure.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// Puts an edited bank in place of the last. The next picture redraws lighting only.
    pub fn set_bank(&mut self, bank: Bank) {
        self.lights = bank.lights.iter().map(Light::from).collect();
        self.bank = bank;
        self.backends.mark(backend::Stale::Lights);
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

/// Light `index` of the bank at `path`.
pub(crate) fn light_of<'a>(
    bank: &'a Bank,
    index: usize,
    path: &Path,
) -> Result<&'a soulslight_formats::btl::Light> {
    bank.lights.get(index).ok_or_else(|| {
        Error::file(
            path,
            match bank.lights.len() {
                0 => format!("there is no light {index}: the bank is empty"),
                count => format!("there is no light {index}: its lights are 0 to {}", count - 1),
            },
        )
    })
}

use std::path::PathBuf;

use glam::Vec3;
use soulslight_engine::{Passes, Profile, lanes::SimdLevel, shadow::Atlas};
use soulslight_scene::{Camera, Frame, MAX_FRAME_EDGE};

use crate::{Error, Result, maps::Progress};

/// The most pixels in a frame: twice 8K. A pixel takes about 40 bytes to draw.
pub const MAX_FRAME_PIXELS: u64 = 1 << 26;

/// What the lights fall on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Geometry {
    /// The demo's courtyard.
    Demo,
    /// A neutral floor, pillars and spheres, built round the lights.
    Stage,
    /// A `.glb` or `.gltf` file.
    Gltf(PathBuf),
}

/// What draws the pictures.
#[derive(Debug, Clone, Default)]
pub enum Backend {
    /// The CPU for a still. For a camera that [roams](Options::roam), a hardware GPU if there is one
    /// and it draws a small test frame as the CPU does.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// Any adapter, a software one included. What it cannot do is an error.
    Gpu,
    /// The caller's own device if it passes that test and while it can do the work, and
    /// otherwise the CPU.
    #[cfg(feature = "gpu")]
    Prefer(soulslight_gpu::Gpu),
}

/// Which baked light a picture has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Baked {
    /// As the game has it, whatever was edited: that of the game's own bank where that is known,
    /// and otherwise that of the bank as it was opened.
    #[default]
    On,
    /// None.
    Off,
    /// That of the edited bank, as if the map had been baked again.
    Edited,
}

impl Baked {
    /// Each one, with its name.
    pub const ALL: [(&str, Self); 3] =
        [("on", Self::On), ("off", Self::Off), ("edited", Self::Edited)];

    /// `on`, `off` or `edited`.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// What to draw and how. Whatever is `None` is chosen to suit the bank and the geometry.
#[derive(Debug, Clone)]
pub struct Options {
    /// The unpacked game. The default is the one that the input lies in.
    pub game_dir: Option<PathBuf>,
    /// A mod folder laid over it.
    pub mod_dir: Option<PathBuf>,
    /// For a map or a model, the bank to light it with: a file, or a map's four-digit number.
    pub bank: Option<PathBuf>,
    /// Whether all of a map is loaded, for a camera that will move.
    pub roam: bool,
    /// Whether a map's meshes are drawn whole however far they are, and its hidden parts loaded.
    pub full_detail: bool,
    /// Is told how loading goes.
    pub progress: Progress,
    /// The default is a bank's own map, or else the stage; and the courtyard for the demo.
    pub geometry: Option<Geometry>,
    /// The default follows the bank's version.
    pub game: Option<&'static Profile>,
    /// The index of the light to frame.
    pub light: Option<usize>,
    /// Where the camera stands in the world, in metres.
    pub eye: Option<Vec3>,
    /// What it looks at.
    pub target: Option<Vec3>,
    /// Its vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The factor from scene values to the tone curve's input.
    pub exposure: Option<f32>,
    /// The ambient stand-in, in scene units.
    pub ambient: Option<f32>,
    /// Which baked light pictures have.
    pub baked: Baked,
    /// Which passes draw the listed lights.
    pub passes: Option<Passes>,
    /// Where shadows go. Here `None` means no shadows.
    pub atlas: Option<Atlas>,
    /// The moment of the lights' flicker, in seconds. Here `None` means their full brightness.
    pub time: Option<f64>,
    /// The world position of the render frame's origin, in metres.
    pub origin: Vec3,
    /// What draws it. Without the `gpu` feature, that is always the CPU.
    pub backend: Backend,
    /// The vector instructions to use.
    pub simd: SimdLevel,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game_dir: None,
            mod_dir: None,
            bank: None,
            roam: false,
            full_detail: false,
            progress: Progress::default(),
            geometry: None,
            game: None,
            light: None,
            eye: None,
            target: None,
            fov: None,
            size: [1920, 1080],
            exposure: None,
            ambient: None,
            baked: Baked::On,
            passes: None,
            atlas: Some(Atlas::GAME),
            time: None,
            origin: Vec3::ZERO,
            backend: Backend::Auto,
            simd: SimdLevel::default(),
        }
    }
}

impl Options {
    pub(super) fn frame(&self, profile: &'static Profile, camera: Camera) -> Frame {
        let (usual, Self { baked, atlas, time, origin, .. }) =
            (Frame::new(profile, camera.view(self.size, profile)), self);
        Frame {
            exposure: self.exposure.unwrap_or(usual.exposure),
            ambient: self.ambient.unwrap_or(usual.ambient),
            passes: self.passes.unwrap_or(usual.passes),
            baked: *baked != Baked::Off,
            atlas: *atlas,
            time: *time,
            origin: *origin,
            ..usual
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let [width, height] = self.size;
        let fits = self.size.iter().all(|edge| (1..=MAX_FRAME_EDGE).contains(edge))
            && u64::from(width) * u64::from(height) <= MAX_FRAME_PIXELS;
        let near_the_world = |point: Option<Vec3>| point.is_none_or(|point| point.length() < 1e9);
        let problem = if !fits {
            format!(
                "the size is {width}x{height}; each edge must be from 1 to {MAX_FRAME_EDGE}, \
                 with at most {MAX_FRAME_PIXELS} pixels in all"
            )
        } else if let Some(fov) = self.fov.filter(|fov| !(0.1..=179.0).contains(fov)) {
            format!("the field of view is {fov}; it must be from 0.1 to 179 degrees")
        } else if let Some(exposure) = self.exposure.filter(|x| !(1e-6..=1e6).contains(x)) {
            format!(
                "the exposure is {exposure}; it is a factor from 0.000001 to 1000000, not stops"
            )
        } else if let Some(ambient) = self.ambient.filter(|x| !(0.0..=1e6).contains(x)) {
            format!("the ambient light is {ambient}; it must be from 0 to 1000000")
        } else if let Some(time) = self.time.filter(|time| !(-1e9..=1e9).contains(time)) {
            format!("the time is {time}; it must be within a billion seconds of 0")
        } else if !near_the_world(self.eye) || !near_the_world(self.target) {
            "the eye and the target must be within a billion metres of the origin".into()
        } else {
            return Ok(());
        };
        Err(Error::Request(problem))
    }
}

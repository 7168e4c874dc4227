//! What to draw, and how.

use std::path::PathBuf;

use glam::Vec3;
use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::{Passes, Profile, lanes::SimdLevel, shadow::Atlas};
use soulslight_import::{BankChoice, Geometry, OpenOptions, Progress, Subject};
use soulslight_scene::{Camera, Frame, MAX_FRAME_EDGE};

use super::overview;
use crate::Backend;

/// The most pixels in a frame: twice 8K. A pixel takes about 40 bytes to draw.
pub const MAX_FRAME_PIXELS: u64 = 1 << 26;

/// A map has this many times the usual ambient light. Its textures are dark and most of it lies
/// beyond every light, so less would not show the way about.
const MAP_AMBIENT: f32 = 4.0;

/// Which baked light a picture has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Baked {
    /// As the game has it, whatever was edited: that of the game's own bank, or else of the
    /// original that a save kept, or else of the bank as it was opened.
    #[default]
    On,
    /// No baked light.
    Off,
    /// The light of the edited bank, as if the map had been baked again.
    Edited,
}

impl Baked {
    /// Each choice, with its name.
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
    /// A mod folder that is laid over the game.
    pub mod_dir: Option<PathBuf>,
    /// The bank to light a map, a model or a scene with.
    pub bank: Option<BankChoice>,
    /// Whether all of a map is loaded, for a camera that will move.
    pub roam: bool,
    /// Whether a map's meshes are drawn whole however far they are.
    pub full_detail: bool,
    /// Who is told how loading goes, and may stop it.
    pub progress: Progress,
    /// What the lights fall on. The default is a bank's own map, or else the stage.
    pub geometry: Option<Geometry>,
    /// The game whose rules apply. The default follows the bank's version.
    pub game: Option<&'static Profile>,
    /// The index of the light to frame.
    pub light: Option<usize>,
    /// Where the camera stands in the world, in metres.
    pub eye: Option<Vec3>,
    /// The point in the world that the camera looks at, in metres.
    pub target: Option<Vec3>,
    /// The camera's vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// The picture's width and height, in pixels.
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
    /// The moment of the lights' flicker, in seconds. Here `None` means their mean brightness.
    pub time: Option<f64>,
    /// The world position of the render frame's origin, in metres.
    pub origin: Vec3,
    /// What draws the pictures. Without the `gpu` feature, that is always the CPU.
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
    pub(super) fn for_opening(&self) -> OpenOptions {
        let Self { game_dir, mod_dir, bank, geometry, game, full_detail, progress, .. } =
            self.clone();
        OpenOptions { game_dir, mod_dir, bank, geometry, game, full_detail, progress }
    }

    /// The frame of `subject` through `camera`.
    pub(super) fn frame(&self, subject: &Subject, camera: Camera) -> Frame {
        let profile = subject.lighting.profile;
        let view = camera.view(self.size, profile);
        let framed = subject.backdrop.as_ref().filter(|it| it.lacks_camera);
        let view = framed.map_or(view, |it| overview::deep_enough_for(&it.scene, view));
        let usual = Frame::new(profile, view);
        let gain =
            if subject.backdrop.is_none() && self.ambient.is_none() { MAP_AMBIENT } else { 1.0 };
        Frame {
            exposure: self.exposure.unwrap_or(usual.exposure),
            ambient: self.ambient.unwrap_or(usual.ambient) * gain,
            // The sky stays as dark as ever, or walls would not stand out from it.
            sky_share: usual.sky_share / gain,
            passes: self.passes.unwrap_or(usual.passes),
            baked: self.baked != Baked::Off,
            atlas: self.atlas,
            time: self.time,
            origin: self.origin,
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
        Err(Error::new(ErrorKind::Invalid, problem))
    }
}

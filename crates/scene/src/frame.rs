//! How a frame is to be drawn, whichever back end draws it.

use glam::{Vec2, Vec3};
use soulslight_engine::{PackSettings, Passes, Profile, Projection, View, shadow::Atlas};

use crate::FrameError;

/// The most pixels along either edge of a frame.
pub const MAX_FRAME_EDGE: u32 = 16384;
/// The default ambient light, after exposure.
const EXPOSED_AMBIENT: f32 = 0.08;
/// The default [`Frame::sky_share`].
const SKY_SHARE: f32 = 0.15;
/// The share of the ambient light that a surface facing straight down gets.
const GROUND_SHARE: f32 = 0.25;

/// Checks that each edge of `view` is from 1 to [`MAX_FRAME_EDGE`] pixels.
pub fn check_size(view: &View) -> Result<(), FrameError> {
    let [width, height] = view.size;
    let fits = view.size.iter().all(|edge| (1..=MAX_FRAME_EDGE).contains(edge));
    if fits { Ok(()) } else { Err(FrameError::Size { width, height, limit: MAX_FRAME_EDGE }) }
}

/// Checks that `view` can be lit: that it is in perspective and passes [`check_size`].
pub fn check_camera(view: &View) -> Result<(), FrameError> {
    match view.projection {
        Projection::Perspective => check_size(view),
        Projection::Orthographic => Err(FrameError::Orthographic),
    }
}

/// Everything about a frame but its scene and its lights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    /// The game whose rules apply.
    pub profile: &'static Profile,
    /// The camera and the screen. Renderers refuse a view that fails [`check_camera`].
    pub view: View,
    /// The factor from scene values to the tone curve's input.
    pub exposure: f32,
    /// The light from straight above that stands in for the game's ambient volumes, in scene units.
    pub ambient: f32,
    /// The share of `ambient` that pixels with no surface show.
    pub sky_share: f32,
    /// Whether baked lights are added, as a second and diffuse-only set.
    pub baked: bool,
    /// Which passes draw the listed lights.
    pub passes: Passes,
    /// The layout of the shadow atlas, or `None` for no shadows.
    pub atlas: Option<Atlas>,
    /// The moment of the lights' flicker, in seconds, or `None` for their mean brightness.
    pub time: Option<f64>,
    /// The world position of the render frame's origin, in metres. It changes no picture.
    pub origin: Vec3,
    /// Where in each pixel the scene is sampled.
    pub sample: Sample,
}

impl Frame {
    /// A still with the game's usual exposure, passes and shadows, a dim ambient light and the
    /// baked lights.
    pub fn new(profile: &'static Profile, view: View) -> Self {
        let PackSettings { atlas, time, origin, .. } = PackSettings::new(profile, view);
        Self {
            profile,
            view,
            exposure: profile.exposure,
            ambient: EXPOSED_AMBIENT / profile.exposure,
            sky_share: SKY_SHARE,
            baked: true,
            passes: profile.passes,
            atlas,
            time,
            origin,
            sample: Sample::CENTER,
        }
    }

    /// The scene value of pixels that show no surface.
    pub fn sky(&self) -> f32 {
        self.sky_share * self.ambient
    }

    /// `[a, b]`, for the ambient light a × y + b on a surface whose normal has the world's +Y in it
    /// y times. One that faces straight down gets a quarter.
    pub fn hemisphere(&self) -> [f32; 2] {
        [1.0 - GROUND_SHARE, 1.0 + GROUND_SHARE].map(|share| share / 2.0 * self.ambient)
    }

    /// The settings with which this frame's lights are packed.
    pub fn pack_settings(&self) -> PackSettings {
        let Self { profile, view, time, origin, atlas, .. } = *self;
        PackSettings { profile, view, exposure_term: self.exposure.log2(), time, origin, atlas }
    }
}

/// One of the frames whose mean is an anti-aliased still.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    /// The sample's position from the pixel's top left corner, in pixels.
    pub offset: Vec2,
    /// Added to each texture's mip level before it is rounded.
    pub mip_bias: f32,
    /// How many samples the still has. A back end may share work between the frames of one
    /// [`Sample::pattern`], which changes no picture.
    pub count: u32,
}

impl Sample {
    /// The pixel's centre, as the game draws it.
    pub const CENTER: Self = Self { offset: Vec2::splat(0.5), mip_bias: 0.0, count: 1 };

    /// `count` samples spread evenly over the pixel, each in its own row and column.
    ///
    /// More samples allow sharper mip levels. Each also rounds its level at another point, so that
    /// their mean blends the levels.
    pub fn pattern(count: u32) -> impl Iterator<Item = Self> {
        let share = move |index: u32| (index as f32 + 0.5) / count as f32;
        // Rows in the order of the golden-ratio sequence, which is even for any count.
        let mut rows: Vec<u32> = (0..count).collect();
        rows.sort_by_key(|&column| column.wrapping_mul(0x9E37_79B9).wrapping_add(0x7000_0000));
        (0..).zip(rows).map(move |(row, column)| Self {
            offset: Vec2::new(share(column), share(row)),
            mip_bias: share(row) - 0.5 - (count as f32).log2() / 2.0,
            count,
        })
    }
}

/// What an image shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Surfaces under all their light.
    Lit,
    /// The diffuse light target: local lights only, before albedo.
    Diffuse,
    /// The specular light target: local lights only.
    Specular,
}

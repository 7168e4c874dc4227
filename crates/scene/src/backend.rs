//! What every renderer can do, whichever processor it runs on.

use std::{borrow::Cow, error::Error, fmt::Debug, time::Duration};

use soulslight_engine::{TileLists, shadow::Face};

use crate::{Frame, FrameError, FramePlan, Image, Target, World};

/// The kind of processor that a back end runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackendKind {
    /// The central processor.
    Cpu,
    /// A graphics device.
    Gpu,
}

/// Why a back end could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// No back end can draw the frame.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// The device failed or is too small, so another back end may succeed. The error is the back
    /// end's own type, and can be downcast to that.
    #[error(transparent)]
    Device(Box<dyn Error + Send + Sync>),
}

/// The name of each stage of a frame, and how long the stage took when it last ran.
pub type Timings = Vec<(&'static str, Duration)>;

/// A renderer that runs a [`FramePlan`]. The methods that read results answer for the frame that
/// was drawn last. Before the first, they give empty images and lists.
pub trait RenderBackend: Debug + Send {
    /// The kind of processor that the back end runs on.
    fn kind(&self) -> BackendKind;
    /// The name of the vector instructions or of the graphics adapter.
    fn device_name(&self) -> String;
    /// Draws `frame` of `world`, redoing only what has changed since the last call.
    fn draw(&mut self, world: &World, frame: Frame) -> Result<(), RenderError>;
    /// Makes the next draw reuse memory but no result, as when timing whole frames.
    fn forget(&mut self);
    /// The frame's plan, which holds its records.
    fn plan(&self) -> &FramePlan;
    /// Makes `image` the picture of `target`: exposed, through the tone curve, as opaque RGBA.
    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<(), RenderError>;
    /// Makes `image` the linear scene values of `target`, before exposure.
    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<(), RenderError>;
    /// Ends the frame as a window would, and waits for it. A back end with no texture of its own
    /// draws into `scratch`.
    fn finish(&mut self, scratch: &mut Image<[u8; 4]>) -> Result<(), RenderError> {
        self.display(Target::Lit, scratch)
    }
    /// The tile lists of the listed lights, with their runs in tile order.
    fn listed_tiles(&self) -> Result<Cow<'_, TileLists>, RenderError>;
    /// Each pixel's reversed depth: 1 at the near plane, and 0 at the far plane and for sky.
    fn depths(&self) -> Result<Image<f32>, RenderError>;
    /// The top left of the shadow atlas, at least as far as its regions in use reach.
    fn atlas_image(&self) -> Result<Image<u16>, RenderError>;
    /// Draws the frame's scene into one more shadow face, of either projection, and returns its
    /// 16-bit reversed depths. The atlas is left as it is.
    fn draw_face(&mut self, face: &Face) -> Result<Image<u16>, RenderError>;
    /// The stages' times. They are empty on a graphics device that has no timestamp queries.
    fn timings(&self) -> Result<Timings, RenderError>;
}

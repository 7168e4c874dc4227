//! Drawing a world on the chosen back end, and on the CPU if a GPU that was only preferred fails.

mod debug_views;
mod overlay;
mod picture;
#[cfg(feature = "gpu")]
mod trial;

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use soulslight_cpu as cpu;
use soulslight_edit::{Error, ErrorKind, Result, Warning, WarningKind};
use soulslight_engine::lanes::SimdLevel;
use soulslight_scene::{Frame, Image, RenderBackend, RenderError, World};

pub(crate) use debug_views::grey;
pub use picture::{DEFAULT_SAMPLES, Show};

/// What draws the pictures.
#[derive(Debug, Clone, Default)]
pub enum Backend {
    /// The CPU, which draws one still sooner than a GPU starts. A preview that roams takes
    /// [`Backend::Hardware`].
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// A hardware GPU, if there is one and it draws a small test frame as the CPU does. The CPU
    /// draws whatever that cannot.
    Hardware,
    /// Any adapter, a software one included. What it cannot draw is an error.
    Gpu,
    /// The caller's own device, on the terms of [`Backend::Hardware`].
    #[cfg(feature = "gpu")]
    Prefer(soulslight_gpu::Gpu),
}

/// Each stage's name and median time, and last the whole `frame`'s. It serializes in milliseconds.
#[derive(Debug, Clone)]
pub struct Measurement(pub Vec<(&'static str, Duration)>);

impl Serialize for Measurement {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|&(name, time)| (name, time.as_nanos() as f64 / 1e6)))
    }
}

/// Draws frames of a [`World`]. It redoes only what has changed since its last frame.
#[derive(Debug)]
pub struct Renderer {
    cpu: cpu::Renderer,
    gpu: Option<Box<dyn RenderBackend>>,
    may_fall_back: bool,
    fell_back: Option<Warning>,
}

/// A back end's error as one of ours.
pub(crate) fn failure(error: impl Into<RenderError>) -> Error {
    match error.into() {
        RenderError::Frame(cause) => Error::caused_by(ErrorKind::Invalid, cause),
        RenderError::Device(cause) => Error::caused_by(ErrorKind::Gpu, cause),
    }
}

#[cfg(feature = "gpu")]
fn open_gpu(backend: &Backend) -> Result<Option<Box<dyn RenderBackend>>> {
    use soulslight_gpu::{Adapters, Gpu, Method};
    let unusable = |cause| Error::caused_by(ErrorKind::Gpu, cause);
    let gpu = match backend {
        Backend::Auto | Backend::Cpu => return Ok(None),
        Backend::Hardware => match Gpu::request(Adapters::Hardware) {
            Err(soulslight_gpu::Error::NoAdapter) => return Ok(None),
            found => found.map_err(unusable)?,
        },
        Backend::Gpu => Gpu::request(Adapters::Any).map_err(unusable)?,
        Backend::Prefer(gpu) => gpu.clone(),
    };
    let mut renderer = soulslight_gpu::Renderer::new(&gpu, Method::Tuned).map_err(unusable)?;
    if !matches!(backend, Backend::Gpu) && !trial::passes(&mut renderer).map_err(failure)? {
        return Err(Error::new(
            ErrorKind::Gpu,
            format!("{} drew a test frame wrongly", gpu.name()),
        ));
    }
    Ok(Some(Box::new(renderer)))
}

#[cfg(not(feature = "gpu"))]
fn open_gpu(backend: &Backend) -> Result<Option<Box<dyn RenderBackend>>> {
    match backend {
        Backend::Gpu => {
            Err(Error::new(ErrorKind::Gpu, "the library was built without its `gpu` feature"))
        }
        _ => Ok(None),
    }
}

impl Renderer {
    /// A renderer on `backend`. Whatever it does on the CPU uses the instructions of `simd`.
    pub fn new(backend: &Backend, simd: SimdLevel) -> Result<Self> {
        let may_fall_back = !matches!(backend, Backend::Gpu);
        let mut renderer =
            Self { cpu: cpu::Renderer::new(simd), gpu: None, may_fall_back, fell_back: None };
        match open_gpu(backend) {
            Ok(gpu) => renderer.gpu = gpu,
            Err(error) => renderer.fall_back(error)?,
        }
        Ok(renderer)
    }

    fn fall_back(&mut self, error: Error) -> Result<()> {
        if error.kind != ErrorKind::Gpu || !self.may_fall_back {
            return Err(error);
        }
        self.gpu = None;
        self.fell_back = Some(Warning::new(
            WarningKind::GpuFailed,
            format!("drawn on the CPU, because {error}"),
        ));
        Ok(())
    }

    /// Whether a GPU draws the pictures.
    pub fn is_on_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// Why the CPU draws in place of a GPU that was preferred, if it does.
    pub fn warning(&self) -> Option<&Warning> {
        self.fell_back.as_ref()
    }

    /// Runs `work` on the back end. If a GPU fails at it, the CPU runs it again.
    fn on_backend<T>(
        &mut self,
        mut work: impl FnMut(&mut dyn RenderBackend) -> Result<T, RenderError>,
    ) -> Result<T> {
        match self.gpu.as_mut().map(|gpu| work(&mut **gpu)) {
            Some(Ok(done)) => return Ok(done),
            Some(Err(error)) => self.fall_back(failure(error))?,
            None => {}
        }
        work(&mut self.cpu).map_err(failure)
    }

    /// Draws `frame` of `world`, and lets `read` take its results from the back end.
    pub fn draw<T>(
        &mut self,
        world: &World,
        frame: Frame,
        mut read: impl FnMut(&mut dyn RenderBackend) -> Result<T, RenderError>,
    ) -> Result<T> {
        self.on_backend(|backend| backend.draw(world, frame).and_then(|()| read(backend)))
    }

    /// `frame` at the sample that was drawn last, for results that do not depend on the sample.
    pub(crate) fn with_current_sample(&self, frame: Frame) -> Frame {
        let plan = self.gpu.as_ref().map_or(self.cpu.plan(), |gpu| gpu.plan());
        Frame { sample: plan.frame().sample, ..frame }
    }

    /// The CPU's renderer, holding `frame` of `world`. It has the G-buffer, the records and the
    /// tile lists, whichever back end draws the pictures.
    pub fn on_cpu(&mut self, world: &World, frame: Frame) -> Result<&mut cpu::Renderer> {
        self.cpu.draw(world, frame).map_err(failure)?;
        Ok(&mut self.cpu)
    }

    /// Draws `count` whole frames, and at least one, as the game does: one sample a pixel, from
    /// triangles and lights to display values. Memory is reused between them, but no result.
    pub fn measure(&mut self, world: &World, frame: Frame, count: usize) -> Result<Measurement> {
        let mut picture = Image::default();
        let mut timed = |backend: &mut dyn RenderBackend| {
            let start = Instant::now();
            backend.forget();
            backend.draw(world, frame)?;
            backend.finish(&mut picture)?;
            let whole = ("frame", start.elapsed());
            Ok([backend.timings()?, vec![whole]].concat())
        };
        let mut frames: Vec<Vec<_>> =
            self.on_backend(|backend| (0..count.max(1)).map(|_| timed(backend)).collect())?;
        let (middle, stages) = (frames.len() / 2, frames[0].len());
        let median = |stage: usize| {
            frames.select_nth_unstable_by_key(middle, |frame| frame[stage].1).1[stage]
        };
        Ok(Measurement((0..stages).map(median).collect()))
    }
}

//! Running work on the chosen back end, and on the CPU if a GPU that was only preferred fails.

use std::time::Duration;

use soulslight_cpu::Renderer;
use soulslight_scene::{Frame, Image, Sample, Scene};

use super::{
    Backend, Options, Preview,
    backend::{Cached, Drawer, Lights, Stale},
};
use crate::{Error, Result};

/// Each stage's name and median time, and last the whole `frame`'s.
#[derive(Debug, Clone)]
pub struct Measurement(pub Vec<(&'static str, Duration)>);

#[derive(Debug)]
pub(super) struct Backends {
    cpu: Cached<Renderer>,
    gpu: Option<Box<Cached<dyn Drawer>>>,
    may_fall_back: bool,
    /// Why the GPU was given up.
    pub fell_back: Option<String>,
}

impl Backends {
    pub fn new(frame: Frame, options: &Options) -> Result<Self> {
        let cpu =
            Cached { stale: Stale::Surfaces, drawer: Renderer::with_simd(frame, options.simd) };
        let may_fall_back = !matches!(options.backend, Backend::Gpu);
        let mut backends = Self { cpu, gpu: None, may_fall_back, fell_back: None };
        #[cfg(feature = "gpu")]
        let opened = super::on_gpu::open(options, frame);
        #[cfg(not(feature = "gpu"))]
        let opened = if may_fall_back {
            Ok(None)
        } else {
            Err(Error::Gpu("the library was built without its `gpu` feature".into()))
        };
        backends.gpu = opened.or_else(|error| backends.fall_back(error).map(|()| None))?;
        Ok(backends)
    }

    fn fall_back(&mut self, error: Error) -> Result<()> {
        match error {
            Error::Gpu(cause) if self.may_fall_back => {
                (self.gpu, self.fell_back) =
                    (None, Some(format!("drawn on the CPU, because {cause}")));
                Ok(())
            }
            error => Err(error),
        }
    }

    pub fn mark(&mut self, stale: Stale) {
        self.cpu.stale = self.cpu.stale.max(stale);
        self.gpu.iter_mut().for_each(|gpu| gpu.stale = gpu.stale.max(stale));
    }
}

impl Preview {
    fn on_backend<T>(
        &mut self,
        mut work: impl FnMut(&mut Cached<dyn Drawer>, &Scene, Lights<'_>) -> Result<T>,
    ) -> Result<T> {
        if let Some(gpu) = &mut self.backends.gpu {
            match work(&mut **gpu, &self.set.scene, self.set.light_sets()) {
                Err(error) => self.backends.fall_back(error)?,
                done => return done,
            }
        }
        work(&mut self.backends.cpu, &self.set.scene, self.set.light_sets())
    }

    /// `work` on a drawer that holds `frame`. It may be called twice.
    pub(crate) fn drawn<T>(
        &mut self,
        frame: Frame,
        mut work: impl FnMut(&mut dyn Drawer) -> Result<T>,
    ) -> Result<T> {
        self.on_backend(|cached, scene, lights| work(cached.prepare(frame, scene, lights)?))
    }

    /// The same at whichever sample was drawn last, for what does not depend on that.
    pub(crate) fn drawn_anyhow<T>(
        &mut self,
        mut work: impl FnMut(&mut dyn Drawer) -> Result<T>,
    ) -> Result<T> {
        let frame = self.frame;
        self.on_backend(|cached, scene, lights| {
            let sample = cached.drawer.frame().sample;
            work(cached.prepare(Frame { sample, ..frame }, scene, lights)?)
        })
    }

    /// The CPU renderer, holding the frame's G-buffer, records and tile lists. It answers for
    /// single pixels and lights whichever back end draws the pictures.
    pub fn renderer(&mut self) -> &mut Renderer {
        self.backends
            .cpu
            .prepare(self.frame, &self.set.scene, self.set.light_sets())
            .expect("the CPU back end cannot fail")
    }

    /// See [`Renderer::expect_samples`].
    pub(super) fn expect_samples(&mut self, samples: &[Sample]) {
        if !self.is_on_gpu() {
            self.backends.cpu.drawer.expect_samples(samples);
        }
    }

    /// Whether a GPU draws the pictures.
    pub fn is_on_gpu(&self) -> bool {
        self.backends.gpu.is_some()
    }

    /// Draws `count` whole frames, and at least one, as the game does: one sample a pixel, from
    /// triangles and lights to display values. Memory is reused between them, but no result.
    pub fn measure(&mut self, count: usize) -> Result<Measurement> {
        let (frame, mut picture) = (self.frame, Image::default());
        let mut frames: Vec<_> = self.on_backend(|cached, scene, lights| {
            (0..count.max(1))
                .map(|_| cached.timed_frame(frame, scene, lights, &mut picture))
                .collect()
        })?;
        let (middle, stages) = (frames.len() / 2, frames[0].len());
        let median = |stage: usize| {
            frames.select_nth_unstable_by_key(middle, |frame| frame[stage].1).1[stage]
        };
        Ok(Measurement((0..stages).map(median).collect()))
    }
}

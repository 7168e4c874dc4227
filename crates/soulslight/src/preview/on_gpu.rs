//! The GPU renderer as a [`Drawer`].

use std::borrow::Cow;

use soulslight_engine::{LightSet, Records, TileLists};
use soulslight_gpu::{Adapters, Gpu, Method, Renderer};
use soulslight_scene::{Frame, Image, Scene, Target};

use super::{
    Backend, Options,
    backend::{Cached, Drawer, Lights, Stages, Stale},
    trial,
};
use crate::{Error, Result};

impl From<soulslight_gpu::Error> for Error {
    fn from(error: soulslight_gpu::Error) -> Self {
        Self::Gpu(error.to_string())
    }
}

/// The drawer that `options` ask for, if that is one on a GPU.
pub(super) fn open(options: &Options, frame: Frame) -> Result<Option<Box<Cached<dyn Drawer>>>> {
    let gpu = match &options.backend {
        Backend::Auto if options.roam => match Gpu::request(Adapters::Hardware) {
            Err(soulslight_gpu::Error::NoAdapter) => return Ok(None),
            found => found?,
        },
        // For one still, a GPU takes longer to start than the CPU takes to draw it.
        Backend::Cpu | Backend::Auto => return Ok(None),
        Backend::Gpu => Gpu::request(Adapters::Any)?,
        Backend::Prefer(gpu) => gpu.clone(),
    };
    let drawer = Renderer::new(&gpu, frame, Method::Tuned)?;
    let mut cached = Box::new(Cached { stale: Stale::Surfaces, drawer });
    if !matches!(options.backend, Backend::Gpu) {
        trial::run(&mut cached)?;
    }
    Ok(Some(cached))
}

impl Drawer for Renderer {
    fn describe(&self) -> (&'static str, String) {
        ("gpu", self.gpu().name())
    }

    fn frame(&mut self) -> &mut Frame {
        &mut self.frame
    }

    fn rasterize(&mut self, scene: &Scene) -> Result<()> {
        Ok(self.rasterize(scene)?)
    }

    fn place_lights(&mut self, lights: Lights<'_>) -> Result<()> {
        Ok(self.place_light_sets(lights.live, lights.baked)?)
    }

    fn forget_shadows(&mut self) {
        self.forget_shadows();
    }

    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<()> {
        *image = self.display(target)?;
        Ok(())
    }

    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<()> {
        *image = self.linear(target)?;
        Ok(())
    }

    fn finish(&mut self, _: &mut Image<[u8; 4]>) -> Result<()> {
        self.present(Target::Lit)?;
        Ok(Renderer::finish(self)?)
    }

    fn records(&self, set: LightSet) -> &Records {
        self.records(set)
    }

    fn lists(&self) -> Result<Cow<'_, TileLists>> {
        Ok(Cow::Owned(self.lists()?))
    }

    fn depths(&self) -> Result<Image<f32>> {
        Ok(self.depths()?)
    }

    fn atlas(&self) -> Result<Image<u16>> {
        Ok(self.atlas()?)
    }

    fn timings(&self) -> Result<Stages> {
        Ok(self.timings()?)
    }
}

//! The GPU renderer as a [`Drawer`].

use std::borrow::Cow;

use soulslight_engine::{Light, LightSet, Records, TileLists};
use soulslight_gpu::{Adapters, Gpu, Method, Renderer};
use soulslight_scene::{Frame, Image, Scene, Target};

use super::{
    Backend,
    backend::{Cached, Drawer, Stages, Stale},
};
use crate::{Error, Result};

impl From<soulslight_gpu::Error> for Error {
    fn from(error: soulslight_gpu::Error) -> Self {
        Self::Gpu(error.to_string())
    }
}

/// The drawer that `backend` asks for, if that is one on a GPU.
pub(super) fn open(backend: &Backend, frame: Frame) -> Result<Option<Box<Cached<dyn Drawer>>>> {
    let gpu = match backend {
        Backend::Cpu => return Ok(None),
        Backend::Auto => match Gpu::request(Adapters::Hardware) {
            Err(soulslight_gpu::Error::NoAdapter) => return Ok(None),
            found => found?,
        },
        Backend::Gpu => Gpu::request(Adapters::Any)?,
        Backend::Prefer(gpu) => gpu.clone(),
    };
    Ok(Some(Box::new(Cached {
        stale: Stale::Surfaces,
        drawer: Renderer::new(&gpu, frame, Method::Tuned)?,
    })))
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

    fn place_lights(&mut self, lights: &[Light]) -> Result<()> {
        Ok(self.place_lights(lights)?)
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

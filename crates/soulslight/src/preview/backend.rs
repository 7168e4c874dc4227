//! The two back ends behind one face, and what each has already drawn.

use std::{
    borrow::Cow,
    time::{Duration, Instant},
};

use soulslight_cpu as cpu;
use soulslight_engine::{Light, LightSet, Records, TileLists};
use soulslight_scene::{Frame, Image, Scene, Target};

use crate::Result;

/// The lights whose live ones are drawn, and those whose baked ones are.
#[derive(Clone, Copy)]
pub(crate) struct Lights<'a> {
    pub live: &'a [Light],
    pub baked: &'a [Light],
}

/// Stages' names and times.
pub(crate) type Stages = Vec<(&'static str, Duration)>;

pub(crate) trait Drawer: std::fmt::Debug + Send {
    /// `cpu` or `gpu`, and the instructions or the adapter.
    fn describe(&self) -> (&'static str, String);
    fn frame(&mut self) -> &mut Frame;
    fn rasterize(&mut self, scene: &Scene) -> Result<()>;
    fn place_lights(&mut self, lights: Lights<'_>) -> Result<()>;
    fn forget_shadows(&mut self);
    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<()>;
    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<()>;
    /// Ends a frame as a window would, and waits for it. `image` is there to be drawn into.
    fn finish(&mut self, image: &mut Image<[u8; 4]>) -> Result<()>;
    fn records(&self, set: LightSet) -> &Records;
    fn lists(&self) -> Result<Cow<'_, TileLists>>;
    fn depths(&self) -> Result<Image<f32>>;
    fn atlas(&self) -> Result<Image<u16>>;
    fn timings(&self) -> Result<Stages>;
}

/// What a drawer must do again, beyond what a change of frame calls for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stale {
    Nothing,
    Lights,
    Surfaces,
}

#[derive(Debug)]
pub(super) struct Cached<D: ?Sized> {
    pub stale: Stale,
    pub drawer: D,
}

impl<D: Drawer + ?Sized> Cached<D> {
    /// Brings the drawer's stages up to `frame`, redoing only those that have changed.
    pub fn prepare(&mut self, frame: Frame, scene: &Scene, lights: Lights<'_>) -> Result<&mut D> {
        let old = std::mem::replace(self.drawer.frame(), frame);
        let stale = std::mem::replace(&mut self.stale, Stale::Surfaces);
        if stale == Stale::Surfaces || (old.view, old.sample) != (frame.view, frame.sample) {
            self.drawer.rasterize(scene)?;
        }
        if stale != Stale::Nothing || old != frame {
            self.drawer.place_lights(lights)?;
        }
        self.stale = Stale::Nothing;
        Ok(&mut self.drawer)
    }

    /// Draws one frame that reuses no result, and times its stages and then the whole.
    pub fn timed_frame(
        &mut self,
        frame: Frame,
        scene: &Scene,
        lights: Lights<'_>,
        image: &mut Image<[u8; 4]>,
    ) -> Result<Stages> {
        let start = Instant::now();
        self.stale = Stale::Surfaces;
        self.drawer.forget_shadows();
        self.prepare(frame, scene, lights)?.finish(image)?;
        let whole = start.elapsed();
        Ok(self.drawer.timings()?.into_iter().chain([("frame", whole)]).collect())
    }
}

impl Drawer for cpu::Renderer {
    fn describe(&self) -> (&'static str, String) {
        ("cpu", self.simd().name().into())
    }

    fn frame(&mut self) -> &mut Frame {
        &mut self.frame
    }

    fn rasterize(&mut self, scene: &Scene) -> Result<()> {
        self.rasterize(scene);
        Ok(())
    }

    fn place_lights(&mut self, lights: Lights<'_>) -> Result<()> {
        self.place_light_sets(lights.live, lights.baked);
        Ok(())
    }

    fn forget_shadows(&mut self) {
        self.forget_shadows();
    }

    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<()> {
        self.display(target, image);
        Ok(())
    }

    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<()> {
        self.linear(target, image);
        Ok(())
    }

    fn finish(&mut self, image: &mut Image<[u8; 4]>) -> Result<()> {
        Drawer::display(self, Target::Lit, image)
    }

    fn records(&self, set: LightSet) -> &Records {
        self.lights(set).records()
    }

    fn lists(&self) -> Result<Cow<'_, TileLists>> {
        Ok(Cow::Borrowed(self.lights(LightSet::Listed).lists()))
    }

    fn depths(&self) -> Result<Image<f32>> {
        Ok(self.gbuffer().depths())
    }

    fn atlas(&self) -> Result<Image<u16>> {
        Ok(self.atlas().to_image())
    }

    fn timings(&self) -> Result<Stages> {
        let cpu::Timings { geometry, raster, pack, organize, shadows, shade } = self.timings();
        Ok(vec![
            ("geometry", geometry),
            ("raster", raster),
            ("pack", pack),
            ("organize", organize),
            ("shadows", shadows),
            ("shade", shade),
        ])
    }
}

//! The short way from a path to a picture.

mod framing;
mod options;
mod overview;
mod report;
mod warnings;

use std::path::Path;

use soulslight_edit::{Error, ErrorKind, Result, Warning};
use soulslight_engine::Light;
use soulslight_formats::btl::Bank;
use soulslight_import::{Extent, Input, Lighting, Stage, Subject};
use soulslight_scene::{Camera, Frame, Image, World};

use crate::{
    Backend, ImageFormat, Measurement, Renderer, Show, capture,
    explain::{self, LightReport, PixelReport},
    save_exr, save_png,
};
use framing::Cameras;
pub use options::{Baked, MAX_FRAME_PIXELS, Options};
pub use report::FrameReport;

/// A [`Subject`], a camera and a [`Renderer`], ready to draw, explain or dump a frame.
///
/// It redraws only what has changed. At one sample a pixel, [`Preview::set_bank`] costs only
/// lighting.
#[derive(Debug)]
pub struct Preview {
    subject: Subject,
    world: World,
    cameras: Cameras,
    frame: Frame,
    baked: Baked,
    renderer: Renderer,
}

impl Preview {
    /// Opens a bank in any form, a map by its name or its layout, a model, or the demo. A bank that
    /// lies in a game folder is drawn on its map.
    pub fn open(input: impl Into<Input>, options: &Options) -> Result<Self> {
        options.check()?;
        Self::of(Subject::open(&input.into(), &options.for_opening())?, options)
    }

    /// A preview of `bank`, as if it had been read from `path`.
    pub fn new(bank: Bank, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        options.check()?;
        Self::of(Subject::of_bank(bank, path.as_ref(), &options.for_opening())?, options)
    }

    fn of(mut subject: Subject, options: &Options) -> Result<Self> {
        let cameras = framing::choose(&mut subject, options)?;
        let frame = options.frame(&subject, cameras.framed);
        let extent =
            if options.roam { Extent::Everything(Some(&frame)) } else { Extent::Views(&[frame]) };
        let backend = match &options.backend {
            Backend::Auto if options.roam => &Backend::Hardware,
            backend => backend,
        };
        let mut preview = Self {
            world: subject.load(extent)?,
            subject,
            cameras,
            frame,
            baked: Baked::On,
            renderer: Renderer::new(backend, options.simd)?,
        };
        preview.set_baked(options.baked);
        Ok(preview)
    }

    /// The bank, in its own frame.
    pub fn bank(&self) -> &Bank {
        &self.subject.lighting.bank
    }

    /// The bank with its file, its place in the world, and the map's effects.
    pub fn lighting(&self) -> &Lighting {
        &self.subject.lighting
    }

    /// The geometry and the lights that are drawn.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The camera, in the world.
    pub fn camera(&self) -> Camera {
        self.cameras.framed
    }

    /// The game, the view and the exposure.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// Whether a GPU draws the pictures.
    pub fn is_on_gpu(&self) -> bool {
        self.renderer.is_on_gpu()
    }

    /// Puts an edited bank in place of the last. Baked light stays as it was, unless the options
    /// ask for [`Baked::Edited`].
    pub fn set_bank(&mut self, bank: Bank) {
        self.subject.lighting.bank = bank;
        self.world.lights = self.subject.lighting.lights();
        self.follow();
    }

    /// Moves the camera, and takes the size and the lighting settings of `options`. Of a map that
    /// was not opened to [`roam`](Options::roam), only what the first camera saw is there.
    pub fn set_view(&mut self, camera: Camera, options: &Options) -> Result<()> {
        options.check()?;
        self.cameras = Cameras { framed: camera, unframed: camera };
        self.frame = options.frame(&self.subject, camera);
        self.set_baked(options.baked);
        self.follow();
        Ok(())
    }

    fn set_baked(&mut self, baked: Baked) {
        if std::mem::replace(&mut self.baked, baked) != baked {
            self.world.baked = (baked != Baked::Edited).then(|| self.lighting().baked_lights());
        }
    }

    /// Brings a roamed map's detail up to what the camera and the shadows now need.
    fn follow(&mut self) {
        if let Some(scene) = self.subject.follow(&self.frame) {
            self.world.scene = scene;
        }
    }

    /// A camera that frames light `index` from where no wall hides it, with the field of view of
    /// `camera`. If the lights fall on the stage, that is built again round this light.
    pub fn focus_on_light(&mut self, index: usize, camera: Camera) -> Result<Camera> {
        /// Further from the origin, in metres, numbers are too coarse to steer a camera by.
        const FURTHEST: f32 = 1e5;
        let lights = &self.world.lights;
        let light: Light = framing::nth_light(lights, index, &self.subject)?;
        if !light.position.is_finite() || light.position.length() > FURTHEST {
            let problem = "it is not within 100 km of the origin, so it cannot be framed";
            return Err(Error::new(ErrorKind::Invalid, problem).at(|it| it.light = Some(index)));
        }
        let framed = match self.subject.backdrop.as_mut().filter(|it| it.is_stage) {
            Some(old) => {
                let stage = Stage::around(lights, Some(index));
                let instances = stage.scene.instances.iter().cloned();
                self.world.scene.instances.splice(..old.scene.instances.len(), instances);
                *old = stage.into();
                old.camera
            }
            None => framing::in_the_open(&light, self.world.scene.clone()),
        };
        Ok(Camera { fov: camera.fov, ..framed })
    }

    /// A picture for the display, as opaque RGBA. See [`Renderer::picture`].
    pub fn picture(&mut self, show: Show, samples: u8) -> Result<Image<[u8; 4]>> {
        self.renderer.picture(&self.world, self.frame, show, samples)
    }

    /// A picture as linear numbers. See [`Renderer::values`].
    pub fn values(&mut self, show: Show, samples: u8) -> Result<Image<[f32; 3]>> {
        self.renderer.values(&self.world, self.frame, show, samples)
    }

    /// Draws a picture, and saves it as the PNG or EXR file that `path` names.
    pub fn save(&mut self, show: Show, samples: u8, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match ImageFormat::of(path)? {
            ImageFormat::Png => save_png(&self.picture(show, samples)?, path),
            ImageFormat::Exr => save_exr(&self.values(show, samples)?, path),
        }
    }

    /// Times `count` whole frames. See [`Renderer::measure`].
    pub fn measure(&mut self, count: usize) -> Result<Measurement> {
        self.renderer.measure(&self.world, self.frame, count)
    }

    /// Writes the frame's buffers and light targets into `folder`, as the game would hold them: one
    /// sample a pixel, and no baked lights. `docs/commands.md` lists the files. It refuses to
    /// replace any that soulslight did not write.
    pub fn dump(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let Self { renderer, world, subject, cameras, frame, .. } = self;
        capture::dump(renderer, world, &subject.lighting, cameras.framed, *frame, folder.as_ref())
    }

    /// Says why light `index` of the [world](Preview::world) is or is not drawn.
    pub fn explain_light(&mut self, index: usize) -> Result<LightReport> {
        let cpu = self.renderer.on_cpu(&self.world, self.frame)?;
        let Cameras { framed, unframed } = self.cameras;
        explain::explain_light(cpu, &self.subject.lighting, index, framed, unframed)
    }

    /// Says what each light adds at the centre of the pixel in column `x` of row `y`.
    pub fn explain_pixel(&mut self, x: u32, y: u32) -> Result<PixelReport> {
        explain::explain_pixel(self.renderer.on_cpu(&self.world, self.frame)?, &self.subject, x, y)
    }

    /// Whatever makes this frame differ from what the user may expect.
    pub fn warnings(&mut self) -> Result<Vec<Warning>> {
        Ok(self.report()?.warnings)
    }

    /// A summary of the frame.
    pub fn report(&mut self) -> Result<FrameReport> {
        let frame = self.renderer.with_current_sample(self.frame);
        let camera = self.cameras.framed;
        let mut report =
            self.renderer.draw(&self.world, frame, |it| FrameReport::new(it, camera))?;
        let earlier = self.subject.warnings().into_iter().chain(self.renderer.warning().cloned());
        report
            .warnings
            .splice(..0, earlier.chain(warnings::of_baking(self.lighting(), self.baked)));
        Ok(report)
    }
}

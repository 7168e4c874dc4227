//! A bank's lights on some geometry, through one camera.

mod backend;
mod bake;
mod drawing;
mod dump;
mod framing;
mod furnish;
mod notes;
#[cfg(feature = "gpu")]
mod on_gpu;
mod options;
mod overlay;
mod picture;
mod set;
#[cfg(feature = "gpu")]
mod trial;
mod visit;

use std::{path::Path, sync::Arc};

use glam::Affine3A;
use soulslight_engine::Light;
use soulslight_formats::btl::{self, Bank};
use soulslight_scene::{Camera, Frame, Scene};

use crate::{
    DEMO, Error, GameFolder, Result,
    maps::{EffectLight, Map, Reach},
};
pub(crate) use backend::Drawer;
use drawing::Backends;
pub use drawing::Measurement;
pub use options::{Backend, Baked, Geometry, MAX_FRAME_PIXELS, Options};
pub use picture::{DEFAULT_SAMPLES, Show};
use set::Set;

/// A bank that is ready to be drawn, explained or dumped.
///
/// It redraws only what has changed: after [`Preview::set_bank`], lighting alone.
#[derive(Debug)]
pub struct Preview {
    set: Set,
    frame: Frame,
    backends: Backends,
}

impl Preview {
    /// Opens a bank in any form, a map by its name or its layout, a model, or [`DEMO`]. A bank that
    /// lies in a game folder is drawn on its map.
    pub fn open(input: impl AsRef<Path>, options: &Options) -> Result<Self> {
        options.check()?;
        Self::of(Set::open(input.as_ref(), options)?, options)
    }

    /// A preview with no bank of the user's: the demo, or a rig of three lights round a glTF scene.
    pub fn without_bank(options: &Options) -> Result<Self> {
        options.check()?;
        match &options.geometry {
            Some(Geometry::Gltf(path)) => Self::of(Set::of_gltf(path, options)?, options),
            _ => Self::open(DEMO, options),
        }
    }

    /// A preview of `bank`, as if it had been read from `path`.
    pub fn new(bank: Bank, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        options.check()?;
        let folder = GameFolder::around(
            path.as_ref(),
            options.game_dir.as_deref(),
            options.mod_dir.as_deref(),
        )?;
        Self::of(Set::of_bank(bank, path.as_ref(), Arc::new(folder), options)?, options)
    }

    fn of(mut set: Set, options: &Options) -> Result<Self> {
        set.gather_lights();
        let frame = set.frame_for(options);
        Ok(Self { backends: Backends::new(frame, options)?, set, frame })
    }

    /// The bank, in its own frame.
    pub fn bank(&self) -> &Bank {
        &self.set.bank
    }

    /// The bank's file, or what else messages call it.
    pub fn path(&self) -> &Path {
        &self.set.path
    }

    /// From the bank's frame to the world: Sekiro's `MapOffset`, where the map has one.
    pub fn bank_to_world(&self) -> Affine3A {
        Map::bank_to_world(self.set.offset)
    }

    /// The lights in the world: the bank's in their order, then those of the map's effects.
    pub fn lights(&self) -> &[Light] {
        &self.set.lights
    }

    /// The effect that light `index` belongs to, if it is not the bank's.
    pub fn effect_of(&self, index: usize) -> Option<&EffectLight> {
        self.set.effects.get(index.checked_sub(self.set.bank.lights.len())?)
    }

    /// The name of light `index`, which for an effect's says so.
    pub(crate) fn name_of(&self, index: usize) -> String {
        match self.effect_of(index) {
            Some(it) => format!("effect {} at {}", it.effect, it.region),
            None => self.set.bank.lights[index].name.clone(),
        }
    }

    /// What the lights fall on.
    pub fn scene(&self) -> &Scene {
        &self.set.scene
    }

    /// The camera.
    pub fn camera(&self) -> Camera {
        self.set.camera
    }

    /// The camera that it would have opened with if [`Options::light`] had not been given, and the
    /// frame through that.
    pub(crate) fn unframed(&self) -> (Camera, Frame) {
        let camera = self.set.unframed_camera;
        (
            camera,
            Frame { view: camera.view(self.frame.view.size, self.frame.profile), ..self.frame },
        )
    }

    /// The game, the view and the exposure.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// Puts an edited bank in place of the last. Baked light stays as it was, unless the options
    /// ask for [`Baked::Edited`].
    pub fn set_bank(&mut self, bank: Bank) {
        self.set.bank = bank;
        self.set.gather_lights();
        self.backends.mark(backend::Stale::Lights);
        self.refine();
    }

    /// Moves the camera, and takes the size and the lighting settings of `options`. Of a map that
    /// was not opened to [`roam`](Options::roam), only what the first camera saw is there.
    pub fn set_view(&mut self, camera: Camera, options: &Options) -> Result<()> {
        options.check()?;
        (self.set.camera, self.set.unframed_camera) = (camera, camera);
        self.frame = self.set.frame_for(options);
        if std::mem::replace(&mut self.set.baked, options.baked) != options.baked {
            self.backends.mark(backend::Stale::Lights);
        }
        self.refine();
        Ok(())
    }

    /// Brings a roamed map's detail up to what the camera and the shadows now need.
    fn refine(&mut self) {
        let Set { roaming: Some((parts, last)), lights, scene, .. } = &mut self.set else { return };
        let reach = Reach::new(lights, &self.frame.pack_settings(), last.full_detail);
        if reach != *last {
            parts.follow(&reach);
            let old = std::mem::replace(scene, parts.scene());
            *last = reach;
            if old.instances != scene.instances {
                self.backends.mark(backend::Stale::Surfaces);
            }
        }
    }
}

/// Light `index` of the bank at `path`.
pub(crate) fn light_of<'a>(bank: &'a Bank, index: usize, path: &Path) -> Result<&'a btl::Light> {
    nth_light(&bank.lights, index, path)
}

pub(crate) fn nth_light<'a, T>(lights: &'a [T], index: usize, path: &Path) -> Result<&'a T> {
    lights.get(index).ok_or_else(|| {
        let lights = lights
            .len()
            .checked_sub(1)
            .map_or("the bank is empty".into(), |last| format!("its lights are 0 to {last}"));
        Error::file(path, format!("there is no light {index}: {lights}"))
    })
}

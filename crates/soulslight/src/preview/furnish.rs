//! Choosing what a bank's lights fall on, and the camera that shows it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_engine::Light;
use soulslight_scene::{Camera, Scene, Stage, demo};

use super::{
    Geometry, Options,
    framing::{self, as_asked},
    set::Set,
};
use crate::{
    DEMO, Error, GameFolder, Result,
    error::InFile,
    gltf_scene,
    maps::{Loader, Map, MapName, Parts, Reach},
};

/// With fewer of a map's models than this, its lights would fall on next to nothing.
const LEAST_SHARE: f32 = 0.1;

impl Set {
    fn focus(&self, options: &Options) -> Result<Option<Light>> {
        options
            .light
            .map(|index| super::nth_light(&self.lights, index, &self.path).copied())
            .transpose()
    }

    pub fn furnish(
        &mut self,
        map: Option<(MapName, PathBuf)>,
        folder: Arc<GameFolder>,
        options: &Options,
    ) -> Result<()> {
        let (scene, camera) = match (&options.geometry, map) {
            (None | Some(Geometry::Stage), Some((name, layout))) => {
                return self.furnish_map(name, &layout, folder, options);
            }
            (Some(Geometry::Gltf(path)), _) => self.import(path)?,
            (Some(Geometry::Demo), _) => (demo::scene(), demo::camera()),
            (None, None) if self.path.as_os_str() == DEMO => (demo::scene(), demo::camera()),
            (_, None) => return self.furnish_stage(options),
        };
        self.frame(scene, camera, options)
    }

    pub fn frame(&mut self, scene: Scene, camera: Camera, options: &Options) -> Result<()> {
        self.unframed_camera = as_asked(camera, options)?;
        let camera = self.focus(options)?.map_or(camera, |light| framing::facing(&light, camera));
        (self.scene, self.camera) = (scene, as_asked(camera, options)?);
        Ok(())
    }

    pub fn import(&mut self, path: &Path) -> Result<(Scene, Camera)> {
        let import = gltf_scene::load(path).in_file(path)?;
        self.notes
            .extend(import.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        let camera = import.camera.unwrap_or_else(|| Camera::framing(import.scene.bounds()));
        Ok((import.scene, camera))
    }

    fn furnish_stage(&mut self, options: &Options) -> Result<()> {
        let unframed = match options.target.or(options.eye) {
            Some(place) => Stage::at(&self.lights, place),
            None => Stage::around(&self.lights, None),
        };
        let framed = self.focus(options)?.map(|_| Stage::around(&self.lights, options.light));
        self.unframed_camera = as_asked(unframed.camera, options)?;
        let Stage { scene, camera } = framed.unwrap_or(unframed);
        self.stage_props = Some(scene.instances.len());
        (self.scene, self.camera) = (scene, as_asked(camera, options)?);
        Ok(())
    }

    fn furnish_map(
        &mut self,
        name: MapName,
        layout: &Path,
        folder: Arc<GameFolder>,
        options: &Options,
    ) -> Result<()> {
        let mut loader = Loader::new(folder.clone(), options.progress.clone());
        let map = Map::open(&folder, name, layout, &loader.missing);
        // Without a bank there would be nothing at all to draw.
        let map = if self.bank.lights.is_empty() {
            Some(map?)
        } else {
            loader.missing.load("layout", &name.to_string(), Some(map))
        };
        let Some(map) = map else {
            self.notes.extend(loader.missing.summary());
            return self.furnish_stage(options);
        };
        if options.game.is_none() && self.profile != map.profile {
            let (own, other) = (self.profile.name, map.profile.name);
            let problem =
                format!("it is a bank of {own}, and {} is a map of {other}", layout.display());
            return Err(Error::file(&self.path, problem));
        }
        (self.offset, self.effects) = (map.offset, loader.effect_lights(&map));
        self.gather_lights();

        let is_bare = |loader: &Loader| loader.share_present(&map.placements) < LEAST_SHARE;
        if options.geometry.is_none() && !is_bare(&loader) {
            let unframed = Options { light: None, ..options.clone() };
            self.unframed_camera =
                as_asked(self.camera_on(&map, &mut loader, &unframed)?, options)?;
            self.camera = as_asked(self.camera_on(&map, &mut loader, options)?, options)?;
            let (mut parts, reach) = self.load(&map, &mut loader, options);
            self.scene = parts.scene();
            (self.is_map, self.roaming) = (true, options.roam.then_some((parts, reach)));
        }
        // Loading may have found that the models cannot be read.
        if options.geometry.is_some() {
            self.furnish_stage(options)?;
        } else if is_bare(&loader) {
            self.furnish_stage(options)?;
            let (mut few, _) = self.load(&map, &mut loader, options);
            (self.is_map, self.roaming) = (false, None);
            self.scene.instances.extend(few.scene().instances);
            let percent = 100.0 * loader.share_present(&map.placements);
            self.notes.push(format!(
                "the folder has models for {percent:.0}% of {name}'s parts, so its lights are \
                 shown on the stage; the rest are in the whole game, unpacked"
            ));
        }
        self.notes.extend(loader.missing.summary());
        Ok(())
    }

    fn camera_on(&self, map: &Map, loader: &mut Loader, options: &Options) -> Result<Camera> {
        let busiest = || Stage::around(&self.lights, None).camera;
        Ok(match self.focus(options)? {
            Some(light) if light.position.is_finite() && options.eye.is_none() => {
                let radius = 1.2 * framing::viewing_distance(&light);
                let walls = loader.shapes_near(&map.placements, light.position, radius);
                framing::in_the_open(&light, &walls)
            }
            Some(light) => framing::facing(&light, busiest()),
            None => framing::at_a_start(map, &self.lights).unwrap_or_else(busiest),
        })
    }

    fn load(&self, map: &Map, loader: &mut Loader, options: &Options) -> (Parts, Reach) {
        let settings = self.frame_for(options).pack_settings();
        let reach = Reach::new(&self.lights, &settings, options.full_detail);
        let parts = if options.roam {
            loader.all_parts(&map.placements, &reach, self.profile)
        } else {
            loader.parts_in(&map.placements, &reach, self.profile)
        };
        (parts, reach)
    }
}

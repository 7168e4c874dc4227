//! A map's models as they were loaded, and the scene that they make for a camera.

use std::{path::PathBuf, sync::Arc};

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_scene::{Bounds, Instance, Material, Scene};

use super::{
    LodContext,
    levels::{Level, Levels},
};

/// One model, wherever it stands.
#[derive(Debug)]
pub(super) struct TexturedModel {
    pub path: PathBuf,
    pub bounds: Bounds,
    pub levels: Levels,
    /// One for each piece, but none for a piece that is never drawn.
    pub materials: Vec<Option<Arc<Material>>>,
    /// From its frame to the world, and the level that it is drawn at there.
    pub places: Vec<(Affine3A, Level)>,
}

impl TexturedModel {
    fn instances(&mut self) -> Vec<Instance> {
        let mut instances = Vec::with_capacity(self.places.len() * self.materials.len());
        for &(transform, level) in &self.places {
            let pieces = self.levels.at(level).iter().zip(&self.materials);
            instances.extend(pieces.filter_map(|(mesh, material)| {
                Some(Instance { mesh: mesh.clone(), material: material.clone()?, transform })
            }));
        }
        instances
    }
}

/// The parts of a map that were loaded.
#[derive(Debug)]
pub struct Parts(pub(super) Vec<TexturedModel>);

impl Parts {
    /// All of them, each at the detail that was last chosen for it.
    pub fn scene(&mut self) -> Scene {
        let models = self.0.par_iter_mut().with_max_len(8);
        Scene { instances: models.flat_map_iter(TexturedModel::instances).collect() }
    }

    /// Chooses their detail for another `context`. Models that the camera has come near are read
    /// again, and detail that it has left behind is forgotten.
    pub fn follow(&mut self, context: &LodContext) {
        self.0.par_iter_mut().with_max_len(8).for_each(
            |TexturedModel { path, bounds, levels, places, .. }| {
                for (transform, level) in &mut *places {
                    let request = context.request(bounds, transform);
                    // What is out of reach waits for its detail until the camera turns to it.
                    let finest = if request.is_needed { Level::FULL } else { *level };
                    *level = finest.max(Level::within(request.max_error));
                }
                levels.follow(&Vec::from_iter(places.iter().map(|place| place.1)), path);
            },
        );
    }
}

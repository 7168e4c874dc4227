//! A map's models as they were loaded, and the scene that they make for a camera.

use std::sync::Arc;

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_scene::{Bounds, Instance, Material, Scene};

use super::{
    Reach,
    levels::{Level, Levels},
};

/// One model, wherever it stands.
#[derive(Debug)]
pub(super) struct Dressed {
    pub bounds: Bounds,
    pub levels: Levels,
    /// One for each piece, but none for a piece that is never drawn.
    pub materials: Vec<Option<Arc<Material>>>,
    pub transforms: Vec<Affine3A>,
}

/// The parts of a map that were loaded.
#[derive(Debug, Default)]
pub struct Parts(pub(super) Vec<Dressed>);

impl Parts {
    /// All of them, each as fine as `reach` needs or else as fine as it was loaded.
    pub fn scene(&mut self, reach: &Reach) -> Scene {
        self.scene_by(|bounds, transform| Level::within(reach.demand(bounds, transform).grain))
    }

    pub(super) fn scene_by(&mut self, level: impl Fn(&Bounds, &Affine3A) -> Level + Sync) -> Scene {
        let instances = |Dressed { bounds, levels, materials, transforms }: &mut Dressed| {
            let mut instances = Vec::with_capacity(transforms.len() * materials.len());
            for &transform in &*transforms {
                let meshes = levels.at(level(bounds, &transform));
                instances.extend(meshes.iter().zip(&*materials).filter_map(|(mesh, material)| {
                    Some(Instance { mesh: mesh.clone(), material: material.clone()?, transform })
                }));
            }
            instances
        };
        Scene { instances: self.0.par_iter_mut().flat_map_iter(instances).collect() }
    }
}

//! A model's meshes at each level of detail that has been asked for.

use std::{collections::BTreeMap, sync::Arc};

use soulslight_scene::Mesh;

/// Detail finer than a cell of 2 to this power, in metres, is dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(i32);

impl Level {
    /// Its cells are under a millimetre, so nothing is dropped.
    pub const FULL: Self = Self(-10);

    /// The coarsest whose cells are no larger than `grain` metres.
    pub fn within(grain: f32) -> Self {
        Self::FULL.max(Self(if grain > 0.0 { grain.log2().floor() as i32 } else { i32::MIN }))
    }
}

/// Each level has one mesh for each piece of the model.
#[derive(Debug)]
pub(super) struct Levels {
    finest: Level,
    meshes: BTreeMap<Level, Vec<Arc<Mesh>>>,
}

impl Levels {
    /// Keeps nothing of `meshes` that is finer than `finest`.
    pub fn new(meshes: &[Arc<Mesh>], finest: Level) -> Self {
        Self { finest, meshes: [(finest, simplified(meshes, finest))].into() }
    }

    /// The meshes at `level`, or else the finest that were kept.
    pub fn at(&mut self, level: Level) -> &[Arc<Mesh>] {
        let level = level.max(self.finest);
        if !self.meshes.contains_key(&level) {
            self.meshes.insert(level, simplified(&self.meshes[&self.finest], level));
        }
        &self.meshes[&level]
    }
}

fn simplified(meshes: &[Arc<Mesh>], level: Level) -> Vec<Arc<Mesh>> {
    let cell = (level != Level::FULL).then(|| 2_f32.powi(level.0));
    let one = |mesh: &Arc<Mesh>| {
        cell.and_then(|cell| mesh.simplified(cell)).map_or(mesh.clone(), Arc::new)
    };
    meshes.iter().map(one).collect()
}

//! A model's meshes at the levels of detail that are in use.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use soulslight_scene::{Mesh, simplify};

use super::Model;

/// Detail finer than a cell of 2 to this power, in metres, is dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(i32);

impl Level {
    /// Its cells are under a millimetre, so nothing is dropped.
    pub const FULL: Self = Self(-10);

    /// The coarsest whose cells are no larger than `max_error` metres.
    pub fn within(max_error: f32) -> Self {
        Self::FULL.max(Self(if max_error > 0.0 {
            max_error.log2().floor() as i32
        } else {
            i32::MIN
        }))
    }
}

/// Each level has one mesh for each piece of the model.
#[derive(Debug)]
pub(super) struct Levels {
    /// The level that the others are made from.
    finest: Level,
    meshes: BTreeMap<Level, Vec<Arc<Mesh>>>,
}

impl Levels {
    /// Keeps nothing of the `whole` meshes that is finer than `finest`.
    pub fn new(whole: &[Arc<Mesh>], finest: Level) -> Self {
        let mut levels =
            Self { finest: Level::FULL, meshes: [(Level::FULL, whole.to_vec())].into() };
        levels.forget_below(finest);
        levels
    }

    /// The meshes at `level`, or else the finest that were kept.
    pub fn at(&mut self, level: Level) -> &[Arc<Mesh>] {
        let level = level.max(self.finest);
        if !self.meshes.contains_key(&level) {
            self.meshes.insert(level, simplified(&self.meshes[&self.finest], level));
        }
        &self.meshes[&level]
    }

    /// For a camera that moves: forgets all but the `wanted` levels and one finer, and reads the
    /// model's `file` again for those that were forgotten before.
    pub fn follow(&mut self, wanted: &[Level], file: &Path) {
        let Some(&least) = wanted.iter().min() else { return };
        let spare = Level(least.0 - 1).max(Level::FULL);
        if least < self.finest {
            let count = self.meshes[&self.finest].len();
            match Model::open(file) {
                Ok(model) if model.meshes.len() == count => *self = Self::new(&model.meshes, spare),
                // It is gone or is another model by now, so what was kept has to do.
                _ => return,
            }
        }
        self.forget_below(spare);
        self.meshes
            .retain(|level, _| [self.finest, spare].contains(level) || wanted.contains(level));
    }

    fn forget_below(&mut self, level: Level) {
        let finest = self.meshes[&self.finest].clone();
        if !self.at(level).iter().zip(&finest).all(|(one, other)| Arc::ptr_eq(one, other)) {
            (self.finest, self.meshes) = (level, self.meshes.split_off(&level));
        }
    }
}

fn simplified(meshes: &[Arc<Mesh>], level: Level) -> Vec<Arc<Mesh>> {
    let cell = (level != Level::FULL).then(|| 2_f32.powi(level.0));
    let coarse = cell.and_then(|cell| simplify(meshes, cell));
    coarse.map_or_else(|| meshes.to_vec(), |coarse| coarse.into_iter().map(Arc::new).collect())
}

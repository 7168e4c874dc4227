//! Where a model's effects start.

use std::path::Path;

use glam::{Affine3A, Mat3, Vec3};
use soulslight_edit::{InFile, Result};
use soulslight_formats::flver::{self, Dummies};

use super::model::{ModelFile, poses};

/// A dummy in the model's rest pose.
pub(super) struct Dummy {
    pub id: i32,
    /// From its frame to the model's.
    pub transform: Affine3A,
}

/// Reads no further into the model than its nodes.
pub(super) fn read(file: &ModelFile, path: &Path) -> Result<Vec<Dummy>> {
    let size = Dummies::size(&file.start(flver::HEADER_SIZE, path)?).in_file(path)?;
    let Dummies { dummies, nodes } = Dummies::parse(&file.start(size, path)?).in_file(path)?;
    let poses = poses(&nodes);
    let posed = |dummy: flver::Dummy| Dummy {
        id: dummy.id.into(),
        transform: dummy.parent.map_or(Affine3A::IDENTITY, |node| poses[node])
            * Affine3A::from_translation(dummy.position.into())
            * facing(dummy.forward.into(), dummy.up.map_or(Vec3::Y, Vec3::from)),
    };
    Ok(dummies.into_iter().map(posed).collect())
}

/// The rotation that takes +Z along `forward` and +Y toward `up`, or none if they are in line.
pub(super) fn facing(forward: Vec3, up: Vec3) -> Affine3A {
    let z = forward.normalize_or_zero();
    let axes = up.cross(z).try_normalize().map(|x| Mat3::from_cols(x, z.cross(x), z));
    Affine3A::from_mat3(axes.unwrap_or(Mat3::IDENTITY))
}

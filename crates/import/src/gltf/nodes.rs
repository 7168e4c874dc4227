//! Where meshes and cameras stand.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf_json::{Node, accessor::Type};
use soulslight_edit::gltf::{compose, mirrored};
use soulslight_scene::{Camera, Scene};

use super::{Assets, Hierarchy, Item, Result, accessor::Accessor};

/// From the node's mesh to the world, in the games' frame, for each copy of it.
pub(super) fn placements(
    hierarchy: &Hierarchy,
    assets: &Assets,
    node: &Item<Node>,
    skinned: bool,
) -> Result<Vec<Affine3A>> {
    // Joints have already carried a skinned mesh into the world.
    let world = if skinned { Mat4::IDENTITY } else { hierarchy.worlds[node.index] };
    copies(assets, node)?.into_iter().map(|copy| mirrored(node, world * copy)).collect()
}

/// The first perspective camera. Its target is as far off as the middle of `scene`.
pub(super) fn camera(
    hierarchy: &Hierarchy,
    assets: &Assets,
    scene: &Scene,
) -> Result<Option<Camera>> {
    for node in &hierarchy.shown {
        let Some(camera) = node.camera else { continue };
        let Some(lens) = &node.follow(&assets.cameras, camera)?.value.perspective else { continue };
        let world = mirrored(node, hierarchy.worlds[node.index])?;
        let eye = Vec3::from(world.translation);
        let distance = eye.distance(scene.bounds().center());
        let distance = if distance.is_finite() { distance.max(1.0) } else { 1.0 };
        let target = eye + Vec3::from(world.z_axis).normalize_or(Vec3::Z) * distance;
        return Ok(Some(Camera { eye, target, fov: lens.yfov.to_degrees().clamp(0.01, 179.0) }));
    }
    Ok(None)
}

/// From each copy of the node's mesh to the node.
fn copies(assets: &Assets, node: &Item<Node>) -> Result<Vec<Mat4>> {
    let extension =
        node.extensions.as_ref().and_then(|it| it.others.get("EXT_mesh_gpu_instancing"));
    let Some(attributes) = extension.and_then(|it| it.get("attributes")) else {
        return Ok(vec![Mat4::IDENTITY]);
    };
    let open = |name, kind| {
        Accessor::open(assets, node, node.decode(name, attributes.get(name))?, &[kind])
    };
    let all = [
        open("SCALE", Type::Vec3)?,
        open("ROTATION", Type::Vec4)?,
        open("TRANSLATION", Type::Vec3)?,
    ];
    let count = all.iter().flatten().next().map_or(Ok(1), Accessor::count)?;
    assets.spend(node, count, 2 * size_of::<Mat4>())?;
    let read = |accessor: &Option<Accessor>, default: Vec4| {
        accessor.as_ref().map_or_else(|| Ok(vec![default; count]), |all| all.floats(count, None))
    };
    let [scales, rotations, places] =
        [read(&all[0], Vec4::ONE)?, read(&all[1], Vec4::W)?, read(&all[2], Vec4::ZERO)?];
    Ok((0..count)
        .map(|i| compose(scales[i].truncate(), rotations[i], places[i].truncate()))
        .collect())
}

//! Where things stand.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use soulslight_scene::{Camera, Scene};

use super::{MIRROR, Object, Result, Source, accessor::Accessor};

pub(crate) struct Hierarchy<'a> {
    /// From every node to the world, in glTF's frame.
    pub worlds: Vec<Mat4>,
    /// The scene's visible nodes, each before its children.
    pub shown: Vec<Object<'a>>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(root: &Object<'a>) -> Result<Self> {
        let nodes = (0..root.count("nodes")).map(|index| root.item("nodes", index));
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        let children = |node: &Object| node.or("children", Vec::<usize>::new());
        let mut parents = vec![None; nodes.len()];
        for node in &nodes {
            for child in children(node)? {
                let parent = parents.get_mut(child);
                let parent =
                    parent.ok_or_else(|| node.invalid(format!("there is no node {child}")))?;
                if parent.replace(node.index).is_some() {
                    return Err(nodes[child].invalid("it has two parents"));
                }
            }
        }

        // Joints may lie outside the scene, so every node is placed.
        let roots: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let mut worlds = vec![None; nodes.len()];
        let mut pending: Vec<_> = roots.iter().map(|&node| (node, Mat4::IDENTITY)).collect();
        while let Some((node, parent)) = pending.pop() {
            let world = parent * local_transform(&nodes[node])?;
            worlds[node] = Some(world);
            pending.extend(children(&nodes[node])?.into_iter().map(|child| (child, world)));
        }
        let in_cycle = |node: &Object| node.invalid("its parents form a cycle");
        let worlds = nodes.iter().map(|node| worlds[node.index].ok_or_else(|| in_cycle(node)));
        let worlds = worlds.collect::<Result<_>>()?;

        let mut pending = match root.count("scenes") {
            0 => roots,
            _ => root.item("scenes", root.or("scene", 0)?)?.or("nodes", Vec::new())?,
        };
        pending.reverse();
        let mut unseen: Vec<_> = nodes.into_iter().map(Some).collect();
        let mut shown = Vec::new();
        while let Some(index) = pending.pop() {
            let Some(node) = unseen.get_mut(index).and_then(Option::take) else {
                return Err(root.item("nodes", index)?.invalid("it is in the scene twice"));
            };
            if node.or("extensions.KHR_node_visibility.visible", true)? {
                pending.extend(children(&node)?.into_iter().rev());
                shown.push(node);
            }
        }
        Ok(Self { worlds, shown })
    }

    /// From the node to the world, in the games' frame.
    pub fn world(&self, node: &Object) -> Result<Affine3A> {
        mirrored(node, self.worlds[node.index])
    }

    /// From the node's mesh to the world, in the games' frame, for each copy of it.
    pub(super) fn placements(
        &self,
        source: &Source,
        node: &Object,
        skinned: bool,
    ) -> Result<Vec<Affine3A>> {
        // Joints have already carried a skinned mesh into the world.
        let world = if skinned { Mat4::IDENTITY } else { self.worlds[node.index] };
        copies(source, node)?.into_iter().map(|copy| mirrored(node, world * copy)).collect()
    }

    /// The first perspective camera. Its target is as far off as the middle of `scene`.
    pub fn camera(&self, scene: &Scene) -> Result<Option<Camera>> {
        for node in &self.shown {
            let Some(camera) = node.follow("camera", "cameras")? else { continue };
            let Some(fov) = camera.get::<f32>("perspective.yfov")? else { continue };
            let world = self.world(node)?;
            let eye = Vec3::from(world.translation);
            let distance = eye.distance(scene.bounds().center());
            let distance = if distance.is_finite() { distance.max(1.0) } else { 1.0 };
            let target = eye + Vec3::from(world.z_axis).normalize_or(Vec3::Z) * distance;
            return Ok(Some(Camera { eye, target, fov: fov.to_degrees().clamp(0.01, 179.0) }));
        }
        Ok(None)
    }
}

fn local_transform(node: &Object) -> Result<Mat4> {
    if let Some(matrix) = node.get("matrix")? {
        return Ok(Mat4::from_cols_array(&matrix));
    }
    let (scale, rotation) = (node.or("scale", [1.0; 3])?, node.or("rotation", [0.0; 4])?);
    Ok(compose(scale.into(), rotation.into(), node.or("translation", [0.0; 3])?.into()))
}

fn compose(scale: Vec3, rotation: Vec4, translation: Vec3) -> Mat4 {
    let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W));
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

fn mirrored(node: &Object, transform: Mat4) -> Result<Affine3A> {
    let mirror = Affine3A::from_scale(MIRROR);
    let transform = mirror * Affine3A::from_mat4(transform) * mirror;
    transform
        .is_finite()
        .then_some(transform)
        .ok_or_else(|| node.invalid("its place is not finite"))
}

/// From each copy of the node's mesh to the node.
fn copies(source: &Source, node: &Object) -> Result<Vec<Mat4>> {
    let Some(attributes) = node.part("extensions.EXT_mesh_gpu_instancing.attributes") else {
        return Ok(vec![Mat4::IDENTITY]);
    };
    let open = |name, kind| Accessor::open(source, &attributes, name, &[kind]);
    let all = [open("SCALE", "VEC3")?, open("ROTATION", "VEC4")?, open("TRANSLATION", "VEC3")?];
    let count = all.iter().flatten().next().map_or(Ok(1), Accessor::count)?;
    source.spend(node, count, 2 * size_of::<Mat4>())?;
    let read = |accessor: &Option<Accessor>, default: Vec4| {
        accessor.as_ref().map_or_else(|| Ok(vec![default; count]), |all| all.floats(count, None))
    };
    let [scales, rotations, places] =
        [read(&all[0], Vec4::ONE)?, read(&all[1], Vec4::W)?, read(&all[2], Vec4::ZERO)?];
    Ok((0..count)
        .map(|i| compose(scales[i].truncate(), rotations[i], places[i].truncate()))
        .collect())
}

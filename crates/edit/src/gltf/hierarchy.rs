//! Where nodes stand.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{Index, Node, Scene};

use super::{Document, Item, MIRROR};
use crate::Result;

/// The nodes of a glTF file, checked to be a forest and placed in the world.
pub struct Hierarchy<'a> {
    /// From every node to the world, in metres, in glTF's frame: right-handed, +Y up.
    pub worlds: Vec<Mat4>,
    /// The visible nodes of the default scene, or else of the first, each before its children.
    pub shown: Vec<Item<'a, Node>>,
}

impl<'a> Hierarchy<'a> {
    /// Places the nodes of `document`. If it has no scene, all of them are shown.
    pub fn new(document: &'a Document) -> Result<Self> {
        let list = &document.nodes;
        let nodes = (0..list.count()).map(|index| list.get(Index::new(index as u32)));
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        let children = |node: &'a Node| node.children.iter().flatten().map(Index::value);
        let mut parents = vec![None; nodes.len()];
        for node in &nodes {
            for child in children(node.value) {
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
            let world = parent * local_transform(&nodes[node]);
            worlds[node] = Some(world);
            pending.extend(children(nodes[node].value).map(|child| (child, world)));
        }
        let in_cycle = |node: &Item<Node>| node.invalid("its parents form a cycle");
        let worlds = nodes.iter().map(|node| worlds[node.index].ok_or_else(|| in_cycle(node)));
        let worlds = worlds.collect::<Result<_>>()?;

        let scenes = document.list::<Scene>("scenes");
        let mut pending = roots;
        if scenes.count() > 0 {
            let scene = scenes.get(document.get("scene")?.unwrap_or(Index::new(0)))?;
            pending = scene.nodes.iter().map(Index::value).collect();
        }
        pending.reverse();
        let mut unseen: Vec<_> = nodes.into_iter().map(Some).collect();
        let mut shown = Vec::new();
        while let Some(index) = pending.pop() {
            let Some(node) = unseen.get_mut(index).and_then(Option::take) else {
                return Err(list
                    .get(Index::new(index as u32))?
                    .invalid("it is in the scene twice"));
            };
            let extensions = node.value.extensions.as_ref();
            let flag =
                extensions.and_then(|it| it.others.get("KHR_node_visibility")?.get("visible"));
            if node.decode("visible", flag)?.unwrap_or(true) {
                pending.extend(children(node.value).rev());
                shown.push(node);
            }
        }
        Ok(Self { worlds, shown })
    }
}

fn local_transform(node: &Node) -> Mat4 {
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = node.rotation.map_or(Vec4::W, |it| it.0.into());
    let translation = node.translation.unwrap_or_default().into();
    node.matrix
        .map_or_else(|| compose(scale, rotation, translation), |it| Mat4::from_cols_array(&it))
}

/// Scales, turns and then moves. `rotation` is a quaternion (x, y, z, w) of any length.
pub fn compose(scale: Vec3, rotation: Vec4, translation: Vec3) -> Mat4 {
    let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W));
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

/// A `transform` of `node` from glTF's frame in the games' left-handed one. It must be finite.
pub fn mirrored(node: &Item<Node>, transform: Mat4) -> Result<Affine3A> {
    let mirror = Affine3A::from_scale(MIRROR);
    let transform = mirror * Affine3A::from_mat4(transform) * mirror;
    if transform.is_finite() { Ok(transform) } else { Err(node.invalid("its place is not finite")) }
}

//! Reads a glTF 2.0 file, `.glb` or `.gltf`, as a scene to light.
//!
//! glTF is right-handed, so it comes in with Z negated. Only what the scene uses is read, so a
//! fault elsewhere in the file, such as in an animation, does not matter.

mod accessor;
pub(crate) mod container;
mod error;
mod images;
mod json;
mod material;
mod nodes;
mod pose;
mod primitive;
mod source;

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::Vec3;
use soulslight_scene::{Camera, Instance, Scene};

pub use error::Error;
pub(crate) use error::Result;
use images::Textures;
pub(crate) use json::Object;
use material::Surface;
pub(crate) use nodes::Hierarchy;
use pose::Pose;
use source::Source;

use crate::error::in_parallel;

/// Between glTF's frame and the games', either way.
pub(crate) const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

/// What a glTF file holds, in metres, in the games' world frame: left-handed, +Y up.
#[derive(Debug, Clone)]
pub struct Import {
    /// Its default scene, else its first, else all its nodes.
    pub scene: Scene,
    /// That scene's first perspective camera, set upright.
    pub camera: Option<Camera>,
    /// What was left out or approximated, a sentence each.
    pub warnings: Vec<String>,
}

/// Reads the file at `path`, and the buffers and images that it names by relative paths.
///
/// Any input is safe. The file may have 2 GiB. Geometry may take 1 GiB and 64 times the size of the files; textures may be
/// 16,384 texels along an edge and 2³¹ in all.
pub fn load(path: &Path) -> std::result::Result<Import, Error> {
    let bytes = read(path).map_err(|error| Error::new("cannot read it", error))?;
    let (document, chunk) = container::parse(&bytes)?;
    let root = Object::root(&document);
    container::check_support(&root)?;
    let source = Source::new(&root, path, bytes.len(), chunk);
    let hierarchy = Hierarchy::new(&root)?;

    let mut placed = Vec::new();
    for node in &hierarchy.shown {
        placed.extend(Pose::of(node)?.map(|pose| (node, pose)));
    }
    let mut primitives = BTreeMap::new();
    let mut surfaces = BTreeMap::new();
    for (_, pose) in &placed {
        if primitives.contains_key(pose) {
            continue;
        }
        let drawn = primitive::drawn(&source, &root.item("meshes", pose.mesh)?)?;
        for (_, material) in &drawn {
            if !surfaces.contains_key(material) {
                surfaces.insert(*material, Surface::new(&source, &root, *material)?);
            }
        }
        primitives.insert(pose, drawn);
    }

    let (textures, meshes) = rayon::join(
        || Textures::new(&source, &root, surfaces.values().flat_map(Surface::images)),
        || {
            in_parallel(&primitives, |(&pose, drawn)| {
                let deformation = pose.deformation(&source, &root, &hierarchy)?;
                let meshes: Vec<_> = in_parallel(drawn, |(primitive, material)| {
                    let uv_set = surfaces[material].uv_set();
                    let mesh = primitive::read(&source, primitive, uv_set, &deformation)?;
                    Ok((Arc::new(mesh), *material))
                })?;
                Ok((pose, meshes))
            })
        },
    );
    let (meshes, textures): (BTreeMap<_, _>, _) = (meshes?, textures?);
    let materials: BTreeMap<_, _> =
        surfaces.iter().map(|(index, surface)| (index, surface.material(&textures))).collect();

    let mut scene = Scene::default();
    for (node, pose) in &placed {
        let meshes = &meshes[pose];
        for transform in hierarchy.placements(&source, node, pose.skin.is_some())? {
            source.spend(node, meshes.len(), size_of::<Instance>())?;
            for (mesh, material) in meshes {
                scene.add(mesh, &materials[material], transform);
            }
        }
    }
    if scene.triangle_count() == 0 {
        source.warn("the scene has no triangles".into());
    }
    Ok(Import { camera: hierarchy.camera(&scene)?, scene, warnings: source.into_warnings() })
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    const MAX_FILE_SIZE: u64 = 2 << 30;
    if path.metadata()?.len() > MAX_FILE_SIZE {
        return Err(std::io::Error::other(format!(
            "it is larger than the limit of {MAX_FILE_SIZE} bytes"
        )));
    }
    std::fs::read(path)
}

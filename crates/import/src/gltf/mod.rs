//! Reads a glTF 2.0 file, `.glb` or `.gltf`, as a scene to light.
//!
//! glTF is right-handed, so it comes in with Z negated. Only what the scene uses is read, so a
//! fault elsewhere in the file, such as in an animation, does not matter.

mod accessor;
mod assets;
mod images;
mod material;
mod nodes;
mod pose;
mod primitive;

use std::{
    collections::btree_map::{BTreeMap, Entry},
    path::Path,
    sync::Arc,
};

use soulslight_edit::{
    InFile, Result, Warning, WarningKind,
    gltf::{Document, Hierarchy, Item, List, MIRROR},
    in_parallel,
};
use soulslight_game::files;
use soulslight_scene::{Camera, Instance, Scene};

use assets::Assets;
use images::Textures;
use material::MaterialRecipe;
use pose::Pose;

const MAX_FILE_SIZE: usize = 2 << 30;

/// What a glTF file holds, in metres, in the games' world frame: left-handed, +Y up.
#[derive(Debug, Clone)]
pub struct Import {
    /// Its default scene, else its first, else all its nodes.
    pub scene: Scene,
    /// That scene's first perspective camera, set upright.
    pub camera: Option<Camera>,
    /// What was left out or approximated.
    pub warnings: Vec<Warning>,
}

/// Reads the file at `path`, and the buffers and images that it names by relative paths.
///
/// Any input is safe. The file may have 2 GiB. Geometry may take 1 GiB and 64 times the size of
/// the files; textures may be 16,384 texels along an edge and 2³¹ in all.
pub fn load(path: &Path) -> Result<Import> {
    parse(&files::read(path, MAX_FILE_SIZE)?, path).in_file(path)
}

fn parse(bytes: &[u8], path: &Path) -> Result<Import> {
    let document = Document::parse(bytes)?;
    let lacking = document.check_support()?;
    let assets = Assets::new(&document, path, bytes.len());
    for name in lacking.iter().map(|name| name.escape_debug()) {
        assets.warn(format!("drawn without extension {name}, which it requires"));
    }
    let hierarchy = Hierarchy::new(&document)?;

    let mut placed = Vec::new();
    for node in &hierarchy.shown {
        placed.extend(Pose::of(&assets, node)?.map(|pose| (node, pose)));
    }
    let mut primitives = BTreeMap::new();
    let mut recipes = BTreeMap::new();
    for (_, pose) in &placed {
        if primitives.contains_key(pose) {
            continue;
        }
        let drawn = primitive::drawn(&assets, &assets.meshes.get(pose.mesh)?)?;
        for material in drawn.iter().map(|primitive| primitive.material) {
            if let Entry::Vacant(entry) = recipes.entry(material) {
                entry.insert(MaterialRecipe::new(&assets, material)?);
            }
        }
        primitives.insert(pose, drawn);
    }

    let (textures, meshes) = rayon::join(
        || Textures::new(&assets, recipes.values().flat_map(MaterialRecipe::images)),
        || {
            in_parallel(&primitives, |(&pose, drawn)| {
                let deformation = pose.deformation(&assets, &hierarchy)?;
                let meshes: Vec<_> = in_parallel(drawn, |primitive| {
                    let uv_set = recipes[&primitive.material].uv_set();
                    let mesh = primitive::read(&assets, primitive, uv_set, &deformation)?;
                    Ok((Arc::new(mesh), primitive.material))
                })?;
                Ok((pose, meshes))
            })
        },
    );
    let meshes: BTreeMap<_, _> = meshes?;
    let textures = textures?;
    let materials: BTreeMap<_, _> =
        recipes.iter().map(|(index, recipe)| (index, recipe.material(&textures))).collect();

    let mut scene = Scene::default();
    for (node, pose) in &placed {
        let meshes = &meshes[pose];
        for transform in nodes::placements(&hierarchy, &assets, node, pose.skin.is_some())? {
            assets.spend(node, meshes.len(), size_of::<Instance>())?;
            for (mesh, material) in meshes {
                scene.add(mesh, &materials[material], transform);
            }
        }
    }
    if scene.triangle_count() == 0 {
        assets.warn("the scene has no triangles".into());
    }
    let camera = nodes::camera(&hierarchy, &assets, &scene)?;
    let warning = |text| Warning::new(WarningKind::Approximated, text).in_file(path);
    let warnings = assets.into_warnings().into_iter().map(warning).collect();
    Ok(Import { scene, camera, warnings })
}

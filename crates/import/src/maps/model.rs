//! A FLVER as meshes in its rest pose.

use std::{path::Path, sync::Arc};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use soulslight_edit::{Error, ErrorKind, InFile, Result};
use soulslight_engine::binding::ModelTexture;
use soulslight_formats::{
    Source,
    binder::{Binder, MAX_UNPACKED_SIZE, Member},
    dcx, file_stem,
    flver::{self, Flver},
};
use soulslight_game::{files, materials::ModelMaterial};
use soulslight_scene::{Bounds, Mesh, Vertices};

use super::{layout::matrix, packages::Package};

/// How one of a model's meshes is drawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Piece {
    pub material: usize,
    pub two_sided: bool,
    /// About how many metres one repeat of a texture spans.
    pub metres_per_uv: f32,
}

/// A model in its own frame.
#[derive(Debug, Clone)]
pub struct Model {
    /// The box that the file gives, or else the box round the vertices, in metres.
    pub bounds: Bounds,
    /// The model's materials.
    pub materials: Vec<ModelMaterial>,
    pub(super) meshes: Vec<Arc<Mesh>>,
    /// One for each mesh.
    pub(super) pieces: Vec<Piece>,
    /// The texture packages in its own binder.
    pub(super) packages: Vec<Package>,
}

/// A model's file, of which only the start has been read.
pub(super) enum ModelFile {
    Loose(Box<dyn Source>),
    Bound(Binder, Member),
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        let contents = dcx::unwrap(files::open(path)?, MAX_UNPACKED_SIZE).in_file(path)?;
        if !Binder::matches(&contents.start(4).in_file(path)?) {
            return Ok(Self::Loose(contents));
        }
        let (binder, name) = (Binder::open(contents).in_file(path)?, path.to_string_lossy());
        // A binder that was renamed still has its model first, and its shadow's stand-in after.
        let models = || binder.members().iter().filter(|member| member.has_extension(".flver"));
        let member = models()
            .find(|member| file_stem(&member.name).eq_ignore_ascii_case(file_stem(&name)))
            .or_else(|| models().next())
            .cloned();
        Ok(Self::Bound(
            binder,
            member.ok_or_else(|| {
                Error::file(ErrorKind::NotFound, path, "this binder holds no model")
            })?,
        ))
    }

    /// The model's first `count` bytes, or all of them if it has fewer.
    pub fn start(&self, count: usize, path: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Loose(contents) => contents.start(count).in_file(path),
            Self::Bound(binder, member) => binder.start_of(member, count).in_file(path),
        }
    }

    pub fn bounds(&self, path: &Path) -> Result<Bounds> {
        let stored = Flver::bounds(&self.start(flver::HEADER_SIZE, path)?).in_file(path)?;
        filled_in(stored).map_or_else(|| Ok(self.read(path)?.bounds), Ok)
    }

    pub fn read(&self, path: &Path) -> Result<Model> {
        let model = |bytes: &[u8]| Model::new(Flver::parse(bytes).in_file(path)?).in_file(path);
        match self {
            Self::Loose(contents) => {
                model(contents.read_within(0..contents.size(), &mut Vec::new()).in_file(path)?)
            }
            Self::Bound(binder, member) => {
                let packages = binder.members().iter().filter(|it| it.has_extension(".tpf"));
                let packages = packages.filter_map(|it| {
                    Some(Package { bytes: binder.read(it).ok()?.into(), source: path.to_owned() })
                });
                let model = model(&binder.read(member).in_file(path)?)?;
                Ok(Model { packages: packages.collect(), ..model })
            }
        }
    }
}

impl Model {
    /// Whether the file's name is that of a model or of a binder of one.
    pub fn is_named_by(path: &Path) -> bool {
        let kinds = [".flver", ".geombnd", ".objbnd", ".mapbnd", ".partsbnd", ".chrbnd"];
        kinds.iter().any(|kind| {
            files::name_ends_with(path, kind) || files::name_ends_with(path, &format!("{kind}.dcx"))
        })
    }

    /// Opens a `.flver`, or the model of a binder.
    pub fn open(path: &Path) -> Result<Self> {
        ModelFile::open(path)?.read(path)
    }

    /// The model's meshes in their rest pose.
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().map(Arc::as_ref)
    }

    fn new(flver: Flver<'_>) -> Result<Self> {
        let poses = poses(&flver.nodes);
        let piece = |mesh: flver::Mesh| {
            let posed = Mesh::new(posed(mesh.vertices, &poses), mesh.triangles)
                .map_err(|cause| Error::caused_by(ErrorKind::Malformed, cause))?;
            let flver::Mesh { material, two_sided, .. } = mesh;
            Ok((
                Piece { material, two_sided, metres_per_uv: metres_per_uv(&posed) },
                Arc::new(posed),
            ))
        };
        let material = |material: &flver::Material<'_>| {
            let textures = material.textures.iter().map(|slot| {
                let binding = ModelTexture {
                    name: slot.name.to_string(),
                    has_path: !slot.path.is_empty(),
                    scale: slot.scale.unwrap_or([1.0; 2]),
                };
                (binding, slot.path.to_string())
            });
            ModelMaterial {
                definition: material.definition.to_string(),
                textures: textures.collect(),
            }
        };
        let drawn = flver.meshes.into_iter().filter(|mesh| !mesh.triangles.is_empty());
        let (pieces, meshes): (_, Vec<Arc<Mesh>>) = drawn.map(piece).collect::<Result<_>>()?;
        Ok(Self {
            bounds: filled_in(flver.bounds)
                .unwrap_or_else(|| meshes.iter().map(|mesh| mesh.bounds()).collect()),
            materials: flver.materials.iter().map(material).collect(),
            meshes,
            pieces,
            packages: Vec::new(),
        })
    }
}

/// `None` for a box that its writer left as a point, inside out or without end.
fn filled_in(corners: [[f32; 3]; 2]) -> Option<Bounds> {
    let [min, max] = corners.map(Vec3::from);
    let bounds = Bounds { min, max };
    (!bounds.is_empty() && (max - min).length().is_normal()).then_some(bounds)
}

/// From each node's space to the model's. A parent may come after its child.
pub(super) fn poses(nodes: &[flver::Node]) -> Vec<Affine3A> {
    let mut poses: Vec<Option<Affine3A>> = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let unposed: Vec<usize> = std::iter::successors(Some(start), |&at| nodes[at].parent)
            .take_while(|&at| poses[at].is_none())
            .collect();
        for at in unposed.into_iter().rev() {
            let flver::Node { translation, rotation, scale, parent } = nodes[at];
            poses[at] = Some(
                parent.and_then(|parent| poses[parent]).unwrap_or(Affine3A::IDENTITY)
                    * matrix(translation, rotation, scale),
            );
        }
    }
    poses.into_iter().flatten().collect()
}

fn posed(stored: flver::Vertices, poses: &[Affine3A]) -> Vertices {
    let (positions, normals, uvs) = (
        bytemuck::cast_vec(stored.positions),
        bytemuck::cast_vec(stored.normals),
        bytemuck::cast_vec(stored.uvs),
    );
    let mut vertices = Vertices { positions, normals, uvs, ..Vertices::default() };
    // The stored tangent runs along V and goes with green. Ours runs along U, with that as its
    // bitangent.
    let along_u = |(normal, [x, y, z, w]): (&Vec3, [f32; 4])| {
        (normal.cross(Vec3::new(x, y, z)) * w.signum()).extend(-w.signum())
    };
    vertices.tangents = vertices.normals.iter().zip(stored.tangents).map(along_u).collect();

    let moves: Vec<_> = poses
        .iter()
        .map(|pose| {
            (*pose != Affine3A::IDENTITY).then(|| {
                (pose, pose.matrix3.inverse().transpose(), pose.matrix3.determinant().signum())
            })
        })
        .collect();
    for (at, &node) in stored.nodes.iter().enumerate().take(vertices.positions.len()) {
        let Some((pose, for_normals, handedness)) =
            moves.get(node as usize).and_then(Option::as_ref)
        else {
            continue;
        };
        vertices.positions[at] = pose.transform_point3(vertices.positions[at]);
        if let Some(normal) = vertices.normals.get_mut(at) {
            *normal = for_normals.mul_vec3(*normal).normalize_or_zero();
        }
        if let Some(tangent) = vertices.tangents.get_mut(at) {
            *tangent =
                Vec4::from((pose.transform_vector3(tangent.truncate()), tangent.w * handedness));
        }
    }
    vertices
}

/// From a sample of its triangles.
fn metres_per_uv(mesh: &Mesh) -> f32 {
    let Vertices { positions, uvs, .. } = mesh.vertices();
    let areas = mesh
        .triangles()
        .iter()
        .step_by(mesh.triangles().len() / 256 + 1)
        .filter(|_| !uvs.is_empty())
        .map(|corners| {
            let [a, b, c] = corners.map(|at| at as usize);
            Vec2::new(
                (positions[b] - positions[a]).cross(positions[c] - positions[a]).length(),
                (uvs[b] - uvs[a]).perp_dot(uvs[c] - uvs[a]).abs(),
            )
        });
    let sum: Vec2 = areas.sum();
    if sum.y > 0.0 { (sum.x / sum.y).sqrt() } else { 0.0 }
}

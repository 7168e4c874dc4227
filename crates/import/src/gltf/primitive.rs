//! From a primitive to a mesh.

use glam::{Vec2, Vec3, Vec4};
use gltf_json::{
    self as json, Index,
    accessor::Type,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};
use soulslight_scene::{Mesh, Vertices};

use super::{Assets, Item, MIRROR, Result, accessor::Accessor, pose::Deformation};

/// The primitives of `mesh` that have triangles.
pub(super) fn drawn<'a>(
    assets: &Assets,
    mesh: &Item<'a, json::Mesh>,
) -> Result<Vec<Item<'a, Primitive>>> {
    assets.spend_on_objects(mesh, mesh.primitives.len())?;
    let mut drawn = Vec::new();
    for (index, primitive) in mesh.value.primitives.iter().enumerate() {
        let primitive = mesh.child("primitive", index, primitive);
        if let Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) = primitive.mode
        {
            assets.warn("points and lines are not drawn".into());
        } else if primitive.attributes.contains_key(&Valid(Semantic::Positions)) {
            primitive.material.map(|it| primitive.follow(&assets.materials, it)).transpose()?;
            drawn.push(primitive);
        }
    }
    Ok(drawn)
}

/// The mesh in the games' frame, with the UVs of `uv_set` if its material has maps.
pub(super) fn read(
    assets: &Assets,
    primitive: &Item<Primitive>,
    uv_set: Option<u32>,
    deformation: &Deformation,
) -> Result<Mesh> {
    let positions = primitive.attributes.get(&Valid(Semantic::Positions)).copied();
    let positions = Accessor::open(assets, primitive, positions, &[Type::Vec3])?;
    let count = positions.as_ref().map_or(Ok(0), Accessor::count)?;
    let mut indices = match Accessor::open(assets, primitive, primitive.indices, &[Type::Scalar])? {
        Some(accessor) => accessor.indices()?,
        None => assets.spend(primitive, count, 4).map(|()| (0..count as u32).collect())?,
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(primitive.invalid(format!("a triangle names vertex {index} of {count}")));
    }
    let picks = (indices.len() < count).then(|| renumber(&mut indices));
    let attributes = Attributes { assets, primitive, count, picks };
    let mut vertices = Vertices {
        positions: attributes.read(Semantic::Positions, &[Type::Vec3])?,
        normals: attributes.read(Semantic::Normals, &[Type::Vec3])?,
        uvs: attributes.read(Semantic::TexCoords(uv_set.unwrap_or(0)), &[Type::Vec2])?,
        tangents: attributes.read(Semantic::Tangents, &[Type::Vec4])?,
        colors: attributes.read(Semantic::Colors(0), &[Type::Vec3, Type::Vec4])?,
    };
    if let Some(set) = uv_set.filter(|_| vertices.uvs.len() != vertices.positions.len()) {
        assets
            .warn(format!("{primitive}: its material's maps need TEXCOORD_{set}, which it lacks"));
    }
    deformation.apply(&attributes, &mut vertices)?;
    mirror_and_tidy(&mut vertices);
    let mut triangles = triangles(assets, primitive, &indices)?;
    if deformation.mirrors() {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        vertices.tangents.iter_mut().for_each(|tangent| tangent.w = -tangent.w);
    }
    Mesh::new(vertices, triangles).map_err(|error| primitive.invalid(error))
}

/// Reads a primitive's arrays that have one element for each vertex.
pub(super) struct Attributes<'a> {
    pub assets: &'a Assets<'a>,
    pub primitive: &'a Item<'a, Primitive>,
    count: usize,
    picks: Option<Vec<u32>>,
}

impl Attributes<'_> {
    /// Empty if the primitive lacks it.
    pub fn read<const N: usize, T: From<[f32; N]>>(
        &self,
        name: Semantic,
        types: &[Type],
    ) -> Result<Vec<T>> {
        self.read_from(self.primitive, self.primitive.attributes.get(&Valid(name)).copied(), types)
    }

    pub fn read_from<const N: usize, T: From<[f32; N]>>(
        &self,
        owner: &Item<impl Sized>,
        index: Option<Index<json::Accessor>>,
        types: &[Type],
    ) -> Result<Vec<T>> {
        let accessor = Accessor::open(self.assets, owner, index, types)?;
        accessor.map_or(Ok(Vec::new()), |found| found.floats(self.count, self.picks.as_deref()))
    }
}

/// The vertices that `indices` use, to which they then refer. Many primitives may share one large
/// array, and each must not copy all of it.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|other| other < index) as u32;
    }
    used
}

fn triangles(
    assets: &Assets,
    primitive: &Item<Primitive>,
    indices: &[u32],
) -> Result<Vec<[u32; 3]>> {
    let mode = primitive.mode;
    assets.spend(primitive, indices.len(), if mode == Valid(Mode::Triangles) { 4 } else { 12 })?;
    let windows = indices.array_windows();
    Ok(match mode {
        Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => (windows.enumerate())
            .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Valid(Mode::TriangleFan) => windows.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => return Err(primitive.invalid("its mode is unknown")),
    })
}

/// Exporters do write zero and NaN for the normals and tangents of degenerate triangles.
fn mirror_and_tidy(vertices: &mut Vertices) {
    let Vertices { positions, normals, uvs, tangents, colors } = vertices;
    if normals.is_empty() {
        // The specification has tangents ignored then.
        tangents.clear();
    }
    positions.iter_mut().for_each(|position| *position *= MIRROR);
    normals.iter_mut().for_each(|normal| *normal = (*normal * MIRROR).normalize_or(Vec3::Y));
    for tangent in tangents {
        // Mirroring both factors of a cross product turns it round.
        let sign = if tangent.w < 0.0 { 1.0 } else { -1.0 };
        *tangent = (tangent.truncate() * MIRROR).normalize_or(Vec3::X).extend(sign);
    }
    uvs.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
    for color in colors {
        *color = if color.is_finite() { color.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
    }
}

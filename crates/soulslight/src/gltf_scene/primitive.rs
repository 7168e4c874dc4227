//! From a primitive to a mesh.

use glam::{Vec2, Vec3, Vec4};
use soulslight_scene::{Mesh, Vertices};

use super::{MIRROR, Object, Result, Source, accessor::Accessor, pose::Deformation};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// The primitives of `mesh` that have triangles, each with the index of its material.
pub(super) fn drawn<'a>(
    source: &Source,
    mesh: &Object<'a>,
) -> Result<Vec<(Object<'a>, Option<usize>)>> {
    source.spend_on_objects(mesh, mesh.count("primitives"))?;
    let mut drawn = Vec::new();
    for index in 0..mesh.count("primitives") {
        let primitive = mesh.item("primitives", index)?;
        if primitive.or("mode", TRIANGLES)? < TRIANGLES {
            source.warn("points and lines are not drawn".into());
        } else if primitive.find("attributes.POSITION").is_some() {
            let material = primitive.follow("material", "materials")?;
            drawn.push((primitive, material.map(|material| material.index)));
        }
    }
    Ok(drawn)
}

/// The mesh in the games' frame, with the UVs of `uv_set` if its material has maps.
pub(super) fn read(
    source: &Source,
    primitive: &Object,
    uv_set: Option<u32>,
    deformation: &Deformation,
) -> Result<Mesh> {
    let positions = Accessor::open(source, primitive, "attributes.POSITION", &["VEC3"])?;
    let count = positions.as_ref().map_or(Ok(0), Accessor::count)?;
    let mut indices = match Accessor::open(source, primitive, "indices", &["SCALAR"])? {
        Some(accessor) => accessor.indices()?,
        None => source.spend(primitive, count, 4).map(|()| (0..count as u32).collect())?,
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(primitive.invalid(format!("a triangle names vertex {index} of {count}")));
    }
    let picks = (indices.len() < count).then(|| renumber(&mut indices));
    let attributes = Attributes { source, primitive, count, picks };
    let mut vertices = Vertices {
        positions: attributes.read("POSITION", &["VEC3"])?,
        normals: attributes.read("NORMAL", &["VEC3"])?,
        uvs: attributes.read(&format!("TEXCOORD_{}", uv_set.unwrap_or(0)), &["VEC2"])?,
        tangents: attributes.read("TANGENT", &["VEC4"])?,
        colors: attributes.read("COLOR_0", &["VEC3", "VEC4"])?,
    };
    if let Some(set) = uv_set.filter(|_| vertices.uvs.len() != vertices.positions.len()) {
        source
            .warn(format!("{primitive}: its material's maps need TEXCOORD_{set}, which it lacks"));
    }
    deformation.apply(&attributes, &mut vertices)?;
    mirror_and_tidy(&mut vertices);
    let mut triangles = triangles(source, primitive, &indices)?;
    if deformation.mirrors() {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        vertices.tangents.iter_mut().for_each(|tangent| tangent.w = -tangent.w);
    }
    Mesh::new(vertices, triangles).map_err(|error| primitive.invalid(error))
}

/// Reads a primitive's arrays that have one element for each vertex.
pub(super) struct Attributes<'a> {
    pub source: &'a Source<'a>,
    pub primitive: &'a Object<'a>,
    count: usize,
    picks: Option<Vec<u32>>,
}

impl Attributes<'_> {
    /// Empty if the primitive lacks it.
    pub fn read<const N: usize, T: From<[f32; N]>>(
        &self,
        name: &str,
        types: &[&str],
    ) -> Result<Vec<T>> {
        self.read_from(self.primitive, &format!("attributes.{name}"), types)
    }

    pub fn read_from<const N: usize, T: From<[f32; N]>>(
        &self,
        owner: &Object,
        path: &str,
        types: &[&str],
    ) -> Result<Vec<T>> {
        let accessor = Accessor::open(self.source, owner, path, types)?;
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

fn triangles(source: &Source, primitive: &Object, indices: &[u32]) -> Result<Vec<[u32; 3]>> {
    let mode = primitive.or("mode", TRIANGLES)?;
    source.spend(primitive, indices.len(), if mode == TRIANGLES { 4 } else { 12 })?;
    let windows = indices.array_windows();
    Ok(match mode {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        STRIP => (windows.enumerate())
            .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        FAN => windows.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => return Err(primitive.invalid(format!("mode {mode} is unknown"))),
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

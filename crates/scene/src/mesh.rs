use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::{Bounds, Invalid};

/// Consecutive triangles to a cluster, the least that is culled as one.
pub const CLUSTER_SIZE: usize = 64;
/// Consecutive clusters to a group.
pub const GROUP_SIZE: usize = 64;

/// A mesh's vertices. Each array but `positions` may be empty, and is otherwise as long as that.
#[derive(Debug, Clone, Default)]
pub struct Vertices {
    /// Positions in the mesh's own frame, in metres.
    pub positions: Vec<Vec3>,
    /// Normals in the mesh's own frame. Without them, each triangle is flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// XYZ is the tangent; the bitangent is normal × tangent × W. Without them, the tangent runs
    /// along rising U and the bitangent along falling V, which is up the picture.
    pub tangents: Vec<Vec4>,
    /// Linear factors on the albedo and alpha.
    pub colors: Vec<Vec4>,
}

/// Triangles over vertices, checked and ready to cull.
///
/// As in the games, a front face (a, b, c) runs counter-clockwise on screen. In this left-handed
/// frame that makes (c - a) × (b - a) its outward normal.
#[derive(Debug, Clone)]
pub struct Mesh {
    vertices: Vertices,
    triangles: Vec<[u32; 3]>,
    clusters: Vec<Bounds>,
    groups: Vec<Bounds>,
    bounds: Bounds,
}

impl Mesh {
    /// Fails if the arrays differ in length, an index has no vertex or a position is not finite.
    pub fn new(vertices: Vertices, triangles: Vec<[u32; 3]>) -> Result<Self, Invalid> {
        let Vertices { positions, normals, uvs, tangents, colors } = &vertices;
        let count = positions.len();
        let lengths = [normals.len(), uvs.len(), tangents.len(), colors.len()];
        for (name, length) in ["normals", "UVs", "tangents", "colours"].into_iter().zip(lengths) {
            if length != 0 && length != count {
                return Err(Invalid::AttributeLength { attribute: name, length, positions: count });
            }
        }
        if let Some(index) =
            triangles.as_flattened().iter().copied().max().filter(|&i| i as usize >= count)
        {
            return Err(Invalid::Index { index, vertices: count });
        }
        if let Some(index) = positions.iter().position(|position| !position.is_finite()) {
            return Err(Invalid::Position { vertex: index, position: positions[index] });
        }
        let clusters: Vec<Bounds> = (triangles.par_chunks(CLUSTER_SIZE).with_min_len(256))
            .map(|cluster| {
                Bounds::of(cluster.as_flattened().iter().map(|&i| positions[i as usize]))
            })
            .collect();
        let union = |parts: &[Bounds]| parts.iter().copied().collect::<Bounds>();
        let groups: Vec<Bounds> = clusters.chunks(GROUP_SIZE).map(union).collect();
        Ok(Self { bounds: union(&groups), vertices, triangles, clusters, groups })
    }

    /// The mesh's vertices.
    #[inline]
    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    /// Each triangle's vertex indices.
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The box round each [`CLUSTER_SIZE`] triangles, in the mesh's frame.
    #[inline]
    pub fn clusters(&self) -> &[Bounds] {
        &self.clusters
    }

    /// The box round each [`GROUP_SIZE`] clusters.
    #[inline]
    pub fn groups(&self) -> &[Bounds] {
        &self.groups
    }

    /// The box round the whole mesh, in the mesh's frame.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

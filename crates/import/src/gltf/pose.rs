//! Morph targets and skins, as they stand before any animation.

use glam::{Mat3, Mat4, Vec3, Vec4};
use gltf_json::{
    Index, Mesh, Node, Skin, accessor::Type, mesh::Semantic, validation::Checked::Valid,
};
use soulslight_scene::Vertices;

use super::{Assets, Hierarchy, Item, Result, accessor::Accessor, primitive::Attributes};

/// A mesh as a node shows it. Nodes with equal poses share their meshes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pose {
    pub mesh: Index<Mesh>,
    pub skin: Option<Index<Skin>>,
    weight_bits: Option<Vec<u32>>,
}

/// What a pose does to vertices, in glTF's frame.
pub(super) struct Deformation {
    /// The morph targets whose weight is not zero.
    morphs: Vec<(usize, f32)>,
    /// From the mesh to the world, by each joint.
    joints: Option<Vec<Mat4>>,
}

impl Pose {
    pub fn of(assets: &Assets, node: &Item<Node>) -> Result<Option<Self>> {
        let Some(mesh) = node.mesh else { return Ok(None) };
        let first = node.follow(&assets.meshes, mesh)?.value.primitives.first();
        // Some exporters give a skin to a mesh without joints, which then stays with its node.
        let joints = first.and_then(|it| it.attributes.get(&Valid(Semantic::Joints(0))));
        let skin = joints.and(node.skin);
        skin.map(|skin| node.follow(&assets.skins, skin)).transpose()?;
        let weight_bits = node.weights.as_ref().map(|it| bytemuck::cast_slice(it).to_vec());
        Ok(Some(Self { mesh, skin, weight_bits }))
    }

    pub fn deformation(&self, assets: &Assets, hierarchy: &Hierarchy) -> Result<Deformation> {
        let mesh = assets.meshes.get(self.mesh)?;
        let defaults = mesh.weights.as_deref().unwrap_or_default();
        assets.spend(&mesh, defaults.len(), size_of::<f32>())?;
        let weights = self.weight_bits.as_deref().map_or(defaults, bytemuck::cast_slice);
        let morphs = weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0);
        let joints = self.skin.map(|skin| joints(assets, &assets.skins.get(skin)?, hierarchy));
        Ok(Deformation { morphs: morphs.collect(), joints: joints.transpose()? })
    }
}

fn joints(assets: &Assets, skin: &Item<Skin>, hierarchy: &Hierarchy) -> Result<Vec<Mat4>> {
    assets.spend(skin, skin.joints.len(), size_of::<Mat4>())?;
    let binds = Accessor::open(assets, skin, skin.inverse_bind_matrices, &[Type::Mat4])?;
    let binds: Vec<[f32; 16]> = binds.map_or(Ok(Vec::new()), |it| it.floats(it.count()?, None))?;
    let joint = |(joint, node): (usize, &Index<Node>)| {
        let world = hierarchy.worlds.get(node.value());
        let world = world.ok_or_else(|| skin.invalid(format!("there is no node {node}")))?;
        Ok(*world * binds.get(joint).map_or(Mat4::IDENTITY, Mat4::from_cols_array))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

impl Deformation {
    /// Whether the skin turns the mesh inside out, as a mirroring node would.
    pub fn mirrors(&self) -> bool {
        self.joints.iter().flatten().next().is_some_and(|joint| joint.determinant() < 0.0)
    }

    pub fn apply(&self, attributes: &Attributes, vertices: &mut Vertices) -> Result<()> {
        let Vertices { positions, normals, tangents, .. } = vertices;
        let targets = attributes.primitive.targets.as_deref().unwrap_or_default();
        for &(index, weight) in self.morphs.iter().take_while(|(index, _)| *index < targets.len()) {
            let target = attributes.primitive.child("target", index, &targets[index]);
            attributes.assets.spend_on_objects(&target, 1)?;
            let shifts = |accessor| -> Result<_> {
                let shifts: Vec<Vec3> = attributes.read_from(&target, accessor, &[Type::Vec3])?;
                Ok(shifts.into_iter().map(|shift| shift * weight))
            };
            positions.iter_mut().zip(shifts(target.positions)?).for_each(|(v, shift)| *v += shift);
            normals.iter_mut().zip(shifts(target.normals)?).for_each(|(v, shift)| *v += shift);
            tangents
                .iter_mut()
                .zip(shifts(target.tangents)?)
                .for_each(|(v, s)| *v += s.extend(0.0));
        }
        let Some(joints) = &self.joints else { return Ok(()) };
        let blends = blend(attributes, joints, positions.len())?;
        for (position, blend) in positions.iter_mut().zip(&blends) {
            *position = blend.mul_vec4(position.extend(1.0)).truncate();
        }
        for (normal, blend) in normals.iter_mut().zip(&blends) {
            *normal = Mat3::from_mat4(*blend).inverse().transpose() * *normal;
        }
        for (tangent, blend) in tangents.iter_mut().zip(&blends) {
            *tangent = (Mat3::from_mat4(*blend) * tangent.truncate()).extend(tangent.w);
        }
        Ok(())
    }
}

/// Each vertex's weighted mean of its joints.
fn blend(attributes: &Attributes, joints: &[Mat4], count: usize) -> Result<Vec<Mat4>> {
    let mut sums = vec![Mat4::ZERO; count];
    for set in 0.. {
        let indices: Vec<Vec4> = attributes.read(Semantic::Joints(set), &[Type::Vec4])?;
        let weights: Vec<Vec4> = attributes.read(Semantic::Weights(set), &[Type::Vec4])?;
        if indices.is_empty() {
            break;
        }
        for ((sum, indices), weights) in sums.iter_mut().zip(indices).zip(weights) {
            for lane in (0..4).filter(|&lane| weights[lane] > 0.0) {
                let index = indices[lane] as usize;
                let problem = || format!("a vertex names joint {index} of {}", joints.len());
                let joint =
                    joints.get(index).ok_or_else(|| attributes.primitive.invalid(problem()))?;
                *sum += *joint * weights[lane];
            }
        }
    }
    // The last element of a sum of affine matrices is the sum of their weights.
    let mean = |sum: Mat4| if sum.w_axis.w > 0.0 { sum / sum.w_axis.w } else { Mat4::IDENTITY };
    Ok(sums.into_iter().map(mean).collect())
}

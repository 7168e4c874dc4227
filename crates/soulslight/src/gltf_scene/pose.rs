//! Morph targets and skins, as they stand before any animation.

use glam::{Mat3, Mat4, Vec3, Vec4};
use soulslight_scene::Vertices;

use super::{Hierarchy, Object, Result, Source, accessor::Accessor, primitive::Attributes};

/// A mesh as a node shows it. Nodes with equal poses share their meshes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pose {
    pub mesh: usize,
    pub skin: Option<usize>,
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
    pub fn of(node: &Object) -> Result<Option<Self>> {
        let Some(mesh) = node.follow("mesh", "meshes")? else { return Ok(None) };
        // Some exporters give a skin to a mesh without joints, which then stays with its node.
        let has_joints = mesh
            .item("primitives", 0)
            .is_ok_and(|first| first.find("attributes.JOINTS_0").is_some());
        let skin = node.follow("skin", "skins")?.filter(|_| has_joints).map(|skin| skin.index);
        let weights = node.get::<Vec<f32>>("weights")?;
        let weight_bits = weights.map(|weights| weights.into_iter().map(f32::to_bits).collect());
        Ok(Some(Self { mesh: mesh.index, skin, weight_bits }))
    }

    pub fn deformation(
        &self,
        source: &Source,
        root: &Object,
        hierarchy: &Hierarchy,
    ) -> Result<Deformation> {
        let mesh = root.item("meshes", self.mesh)?;
        source.spend(&mesh, mesh.count("weights"), size_of::<f32>())?;
        let weights: Vec<f32> = match &self.weight_bits {
            Some(bits) => bits.iter().copied().map(f32::from_bits).collect(),
            None => mesh.or("weights", Vec::new())?,
        };
        let morphs = weights.into_iter().enumerate().filter(|&(_, weight)| weight != 0.0).collect();
        let joints = self.skin.map(|skin| joints(source, &root.item("skins", skin)?, hierarchy));
        Ok(Deformation { morphs, joints: joints.transpose()? })
    }
}

fn joints(source: &Source, skin: &Object, hierarchy: &Hierarchy) -> Result<Vec<Mat4>> {
    source.spend(skin, skin.count("joints"), size_of::<Mat4>())?;
    let binds: Vec<[f32; 16]> =
        match Accessor::open(source, skin, "inverseBindMatrices", &["MAT4"])? {
            Some(accessor) => accessor.floats(accessor.count()?, None)?,
            None => Vec::new(),
        };
    let joint = |(joint, node): (usize, usize)| {
        let world = hierarchy.worlds.get(node);
        let world = world.ok_or_else(|| skin.invalid(format!("there is no node {node}")))?;
        Ok(*world * binds.get(joint).map_or(Mat4::IDENTITY, Mat4::from_cols_array))
    };
    skin.need::<Vec<usize>>("joints")?.into_iter().enumerate().map(joint).collect()
}

impl Deformation {
    /// Whether the skin turns the mesh inside out, as a mirroring node would.
    pub fn mirrors(&self) -> bool {
        self.joints.iter().flatten().next().is_some_and(|joint| joint.determinant() < 0.0)
    }

    pub fn apply(&self, attributes: &Attributes, vertices: &mut Vertices) -> Result<()> {
        let Vertices { positions, normals, tangents, .. } = vertices;
        let targets = attributes.primitive.count("targets");
        for &(index, weight) in self.morphs.iter().take_while(|(index, _)| *index < targets) {
            let target = attributes.primitive.item("targets", index)?;
            attributes.source.spend_on_objects(&target, 1)?;
            let shifts = |name| {
                let shifts: Vec<Vec3> = attributes.read_from(&target, name, &["VEC3"])?;
                Ok(shifts.into_iter().map(|shift| shift * weight))
            };
            positions.iter_mut().zip(shifts("POSITION")?).for_each(|(v, shift)| *v += shift);
            normals.iter_mut().zip(shifts("NORMAL")?).for_each(|(v, shift)| *v += shift);
            tangents.iter_mut().zip(shifts("TANGENT")?).for_each(|(v, s)| *v += s.extend(0.0));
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
        let indices: Vec<Vec4> = attributes.read(&format!("JOINTS_{set}"), &["VEC4"])?;
        let weights: Vec<Vec4> = attributes.read(&format!("WEIGHTS_{set}"), &["VEC4"])?;
        if indices.is_empty() {
            break;
        }
        for ((sum, indices), weights) in sums.iter_mut().zip(indices).zip(weights) {
            for lane in (0..4).filter(|&lane| weights[lane] > 0.0) {
                let (index, known) = (indices[lane] as usize, joints.len());
                let problem = || format!("a vertex names joint {index} of {known}");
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

//! From a scene and a view to instanced draws of what may be in it.

use std::{collections::HashMap, ops::Range};

use glam::{Vec2, Vec4};
use soulslight_engine::View;
use soulslight_scene::{Alpha, CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance, Mesh, Sample, Scene};
use wgpu::{Face, util::DeviceExt};

use crate::{
    Error, Gpu, Result,
    materials::Materials,
    meshes::{MeshBuffers, Resident, address},
    pipelines::{Key, Pass, Pipelines},
};

/// `Placing` in `surface.wgsl`.
type Placing = [Vec4; 5];

pub const PLACING_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Placing>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4],
};

/// The scene as the card holds it.
#[derive(Debug)]
pub struct Assets {
    pub scene: Scene,
    pub meshes: Resident<Mesh, MeshBuffers>,
    pub materials: Materials,
    pub pipelines: Pipelines,
}

/// A view and how it is sampled.
pub struct Lens {
    pub view: View,
    pub sample: Sample,
    /// Taken off reversed depth.
    pub depth_bias: f32,
}

/// Instances that share a mesh, a material and a handedness.
struct Draw<'a> {
    first: &'a Instance,
    indices: Range<u32>,
    placings: Vec<Placing>,
}

impl Assets {
    /// Culls the scene and records its draws for `pass`.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::RenderPass<'_>,
        pass: Pass,
        lens: &Lens,
    ) -> Result<()> {
        let draws = cull(&self.scene, pass, lens);
        let placings: Vec<Placing> =
            draws.iter().flat_map(|draw| draw.placings.iter().copied()).collect();
        if placings.is_empty() {
            return Ok(());
        }
        let contents = bytemuck::cast_slice(&placings);
        Error::check(
            "a view's instances, in bytes,",
            contents.len() as u64,
            gpu.device.limits().max_buffer_size,
        )?;
        let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::VERTEX,
        });
        encoder.set_vertex_buffer(1, buffer.slice(..));

        let mut start = 0;
        for Draw { first, indices, placings } in draws {
            let buffers = self.meshes.get(&first.mesh);
            encoder.set_vertex_buffer(0, buffers.vertices.slice(..));
            encoder.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            encoder.set_bind_group(1, self.materials.get(&first.material), &[]);
            let culls: &[Option<Face>] = match (pass, first.material.two_sided) {
                (Pass::Shadow, _) | (Pass::GBuffer, true) => &[None],
                // The far side of a closed shape goes under its near side.
                (Pass::Forward, true) => &[Some(Face::Front), Some(Face::Back)],
                (_, false) => &[Some(Face::Back)],
            };
            let (alpha_test, mirrored) = (
                matches!(first.material.alpha, Alpha::Test(_)),
                first.is_mirrored() && pass != Pass::Shadow,
            );
            for &cull in culls {
                encoder.set_pipeline(self.pipelines.get(Key::Mesh {
                    pass,
                    alpha_test,
                    mirrored,
                    cull,
                }));
                encoder.draw_indexed(indices.clone(), 0, start..start + placings.len() as u32);
            }
            start += placings.len() as u32;
        }
        Ok(())
    }
}

fn cull<'a>(
    scene: &'a Scene,
    pass: Pass,
    &Lens { view, sample, depth_bias }: &Lens,
) -> Vec<Draw<'a>> {
    let jitter =
        (Sample::CENTER.offset - sample.offset) * view.slope_per_pixel() / view.half_slopes;
    let ([a, b], scale) = (view.depth_terms(), Vec2::ONE / view.half_slopes);
    let projection = [
        Vec4::new(scale.x, scale.y, jitter.x, jitter.y),
        Vec4::new(a, b + depth_bias, sample.mip_bias, 0.0),
    ];

    let mut instances: Vec<&Instance> =
        scene.instances.iter().filter(|it| it.is_blended() == (pass == Pass::Forward)).collect();
    if pass == Pass::Forward {
        instances.sort_by_cached_key(|it| {
            std::cmp::Reverse(it.bounds().center().distance(view.eye).to_bits())
        });
    }
    let (mut draws, mut batches) = (Vec::<Draw<'_>>::new(), HashMap::new());
    for instance in instances {
        let (placing, mesh) = (instance.placing(&view), &instance.mesh);
        let frustum = Frustum::new(&view, &placing);
        let seen = |bounds| frustum.touches(bounds);
        // From the first group of clusters that is in view to the last.
        let (Some(first), Some(last)) =
            (mesh.groups().iter().position(seen), mesh.groups().iter().rposition(seen))
        else {
            continue;
        };
        let indices = [first, last + 1].map(|group| {
            3 * (group * GROUP_SIZE * CLUSTER_SIZE).min(mesh.triangles().len()) as u32
        });
        let key = (address(mesh), address(&instance.material), instance.is_mirrored(), indices);
        let at = if pass == Pass::Forward {
            draws.len()
        } else {
            *batches.entry(key).or_insert(draws.len())
        };
        if at == draws.len() {
            draws.push(Draw {
                first: instance,
                indices: indices[0]..indices[1],
                placings: Vec::new(),
            });
        }
        let [x, y, z] =
            [0, 1, 2].map(|row| placing.matrix3.row(row).extend(placing.translation[row]));
        draws[at].placings.push([x, y, z, projection[0], projection[1]]);
    }
    draws
}

//! From a scene and a view to instanced draws of what may be in it.

use std::{collections::HashMap, ops::Range};

use glam::{Vec2, Vec4};
use soulslight_engine::{Projection, View};
use soulslight_scene::{Alpha, CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance, Mesh, Sample, Scene};
use wgpu::{Face, util::DeviceExt};

use crate::{
    Error, Gpu, Result,
    materials::Materials,
    meshes::{InstanceData, MeshBuffers, Resident, address},
    pipelines::{Key, MeshPass, Pipelines},
};

/// The scene as the card holds it.
#[derive(Debug)]
pub struct Assets {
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
    instances: Vec<InstanceData>,
}

impl Assets {
    /// Comes to hold exactly the meshes, materials and textures that `scene` uses.
    pub fn keep(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        let meshes = scene.instances.iter().map(|instance| &instance.mesh);
        self.meshes.keep(meshes, |mesh| MeshBuffers::upload(gpu, mesh))?;
        self.materials.keep(gpu, scene)
    }

    /// Culls `scene`, which must be the one that is kept, and records its draws for `pass`.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::RenderPass<'_>,
        scene: &Scene,
        pass: MeshPass,
        lens: &Lens,
    ) -> Result<()> {
        let draws = cull(scene, pass, lens);
        let instances: Vec<InstanceData> =
            draws.iter().flat_map(|draw| draw.instances.iter().copied()).collect();
        if instances.is_empty() {
            return Ok(());
        }
        let contents = bytemuck::cast_slice(&instances);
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
        for Draw { first, indices, instances } in draws {
            let buffers = self.meshes.get(&first.mesh);
            encoder.set_vertex_buffer(0, buffers.vertices.slice(..));
            encoder.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            encoder.set_bind_group(1, self.materials.get(&first.material), &[]);
            let culls: &[Option<Face>] = match (pass, first.material.two_sided) {
                (MeshPass::Shadow, _) | (MeshPass::GBuffer, true) => &[None],
                // The far side of a closed shape goes under its near side.
                (MeshPass::Forward, true) => &[Some(Face::Front), Some(Face::Back)],
                (_, false) => &[Some(Face::Back)],
            };
            let alpha_test = matches!(first.material.alpha, Alpha::Test(_));
            let mirrored = first.is_mirrored() && pass != MeshPass::Shadow;
            for &cull in culls {
                encoder.set_pipeline(self.pipelines.get(Key::Mesh {
                    pass,
                    alpha_test,
                    mirrored,
                    cull,
                }));
                encoder.draw_indexed(indices.clone(), 0, start..start + instances.len() as u32);
            }
            start += instances.len() as u32;
        }
        Ok(())
    }
}

fn cull<'a>(
    scene: &'a Scene,
    pass: MeshPass,
    &Lens { view, sample, depth_bias }: &Lens,
) -> Vec<Draw<'a>> {
    let jitter = (Sample::CENTER.offset - sample.offset) * view.pixel_step() / view.half_extent;
    let [a, b] = view.depth_terms();
    let scale = Vec2::ONE / view.half_extent;
    // Clip z is a - b × z, and the bias takes so many times w off it.
    let [a, b, is_orthographic] = match view.projection {
        Projection::Perspective => [a, b + depth_bias, 0.0],
        Projection::Orthographic => [a - depth_bias, b, 1.0],
    };
    let projection = [
        Vec4::new(scale.x, scale.y, jitter.x, jitter.y),
        Vec4::new(a, b, sample.mip_bias, is_orthographic),
    ];

    let mut instances: Vec<&Instance> = scene
        .instances
        .iter()
        .filter(|it| it.is_blended() == (pass == MeshPass::Forward))
        .collect();
    if pass == MeshPass::Forward {
        // Far to near by view depth, which is the order of the CPU's fragments at each pixel.
        let depth = |instance: &Instance| view.to_view(instance.bounds().center()).z;
        let mut keyed = Vec::from_iter(instances.iter().map(|&it| (depth(it), it)));
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
        instances = keyed.into_iter().map(|(_, instance)| instance).collect();
    }
    let mut draws = Vec::<Draw<'_>>::new();
    let mut batches = HashMap::new();
    for instance in instances {
        let view_from_model = instance.view_from_model(&view);
        let mesh = &instance.mesh;
        let frustum = Frustum::new(&view, &view_from_model);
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
        let at = if pass == MeshPass::Forward {
            draws.len()
        } else {
            *batches.entry(key).or_insert(draws.len())
        };
        if at == draws.len() {
            draws.push(Draw {
                first: instance,
                indices: indices[0]..indices[1],
                instances: Vec::new(),
            });
        }
        let [x, y, z] = [0, 1, 2]
            .map(|row| view_from_model.matrix3.row(row).extend(view_from_model.translation[row]));
        draws[at].instances.push([x, y, z, projection[0], projection[1]]);
    }
    draws
}

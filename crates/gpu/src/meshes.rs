//! Meshes on the card, and the cache that keeps things there while the scene has them.

use std::{collections::HashMap, sync::Arc};

use soulslight_scene::{Mesh, Vertices};
use wgpu::{
    BufferUsages, VertexBufferLayout, VertexStepMode,
    util::{BufferInitDescriptor, DeviceExt},
};

use crate::{Error, Gpu, Result};

/// What has been uploaded for each shared value. Holding the value keeps its address from reuse.
#[derive(Debug)]
pub struct Resident<T, Uploaded>(HashMap<usize, (Arc<T>, Uploaded)>);

impl<T, Uploaded> Default for Resident<T, Uploaded> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

pub fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared) as usize
}

impl<T, Uploaded> Resident<T, Uploaded> {
    /// Comes to hold exactly `wanted`, uploading what is new.
    pub fn keep<'a>(
        &mut self,
        wanted: impl Iterator<Item = &'a Arc<T>>,
        mut upload: impl FnMut(&T) -> Result<Uploaded>,
    ) -> Result<()>
    where
        T: 'a,
    {
        let wanted: HashMap<usize, &Arc<T>> =
            wanted.map(|shared| (address(shared), shared)).collect();
        self.0.retain(|key, _| wanted.contains_key(key));
        for (key, shared) in wanted {
            if let std::collections::hash_map::Entry::Vacant(slot) = self.0.entry(key) {
                slot.insert((shared.clone(), upload(shared)?));
            }
        }
        Ok(())
    }

    pub fn get(&self, shared: &Arc<T>) -> &Uploaded {
        &self.0[&address(shared)].1
    }
}

/// Position, normal, UV, tangent and colour: `Vertex` in `surface.wgsl`.
type Vertex = [f32; 16];

pub const VERTEX_LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x4
    ],
};

/// `InstanceData` in `surface.wgsl`.
pub type InstanceData = [glam::Vec4; 5];

pub const INSTANCE_LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<InstanceData>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4
    ],
};

#[derive(Debug)]
pub struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

impl MeshBuffers {
    pub fn upload(gpu: &Gpu, mesh: &Mesh) -> Result<Self> {
        let Vertices { positions, normals, uvs, tangents, colors } = mesh.vertices();
        let bytes = (positions.len() * size_of::<Vertex>()).max(size_of_val(mesh.triangles()));
        Error::check("a mesh, in bytes,", bytes as u64, gpu.device.limits().max_buffer_size)?;
        let vertex = |at: usize| {
            let mut vertex: Vertex = [0.0; 16];
            positions[at].write_to_slice(&mut vertex);
            normals.get(at).inspect(|normal| normal.write_to_slice(&mut vertex[3..]));
            uvs.get(at).inspect(|uv| uv.write_to_slice(&mut vertex[6..]));
            tangents.get(at).inspect(|tangent| tangent.write_to_slice(&mut vertex[8..]));
            colors.get(at).unwrap_or(&glam::Vec4::ONE).write_to_slice(&mut vertex[12..]);
            vertex
        };
        let vertices: Vec<Vertex> = (0..positions.len()).map(vertex).collect();
        let buffer = |contents: &[u8], usage| {
            gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        Ok(Self {
            vertices: buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(mesh.triangles()), BufferUsages::INDEX),
        })
    }
}

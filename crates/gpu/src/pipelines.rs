//! The render pipelines, each compiled when it is first needed.

use std::collections::HashMap;

use soulslight_engine::shadow::SLOPE_BIAS;
use wgpu::{CompareFunction, RenderPipeline, TextureFormat};

use crate::{
    meshes::{INSTANCE_LAYOUT, VERTEX_LAYOUT},
    shaders,
    targets::{ATLAS, DEPTH, DISPLAY, GBUFFER, SCENE_VALUES},
};

/// A pass over meshes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MeshPass {
    GBuffer,
    Shadow,
    Forward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Mesh { pass: MeshPass, alpha_test: bool, mirrored: bool, cull: Option<wgpu::Face> },
    ClearRegion,
    Compose,
    Tone,
}

#[derive(Debug)]
pub struct Pipelines {
    device: wgpu::Device,
    meshes: wgpu::ShaderModule,
    screen: wgpu::ShaderModule,
    lights: wgpu::BindGroupLayout,
    material: wgpu::BindGroupLayout,
    compiled: HashMap<Key, RenderPipeline>,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        lights: &wgpu::BindGroupLayout,
        material: &wgpu::BindGroupLayout,
    ) -> Self {
        let [meshes, screen] =
            [shaders::MESHES, shaders::SCREEN].map(|source| shaders::module(device, source));
        Self {
            device: device.clone(),
            meshes,
            screen,
            lights: lights.clone(),
            material: material.clone(),
            compiled: HashMap::new(),
        }
    }

    pub fn get(&mut self, key: Key) -> &RenderPipeline {
        if !self.compiled.contains_key(&key) {
            let pipeline = self.compile(key);
            self.compiled.insert(key, pipeline);
        }
        &self.compiled[&key]
    }

    fn compile(&self, key: Key) -> RenderPipeline {
        let depth =
            |format: TextureFormat, write: bool, compare: CompareFunction, slope_scale: f32| {
                Some(wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(write),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    // The constant bias is in the instance data, with one unit on every card.
                    bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
                })
            };
        let nearer = CompareFunction::GreaterEqual;
        let (entry, formats, depth_stencil): (Option<&str>, &[TextureFormat], _) = match key {
            Key::Mesh { pass: MeshPass::GBuffer, .. } => {
                (Some("fs_gbuffer"), &GBUFFER, depth(DEPTH, true, nearer, 0.0))
            }
            Key::Mesh { pass: MeshPass::Shadow, alpha_test, .. } => (
                alpha_test.then_some("fs_alpha_test"),
                &[],
                depth(ATLAS, true, nearer, -SLOPE_BIAS),
            ),
            Key::Mesh { pass: MeshPass::Forward, .. } => {
                (Some("fs_forward"), &[SCENE_VALUES], depth(DEPTH, false, nearer, 0.0))
            }
            Key::ClearRegion => (None, &[], depth(ATLAS, true, CompareFunction::Always, 0.0)),
            Key::Compose => (Some("fs_compose"), &[SCENE_VALUES], None),
            Key::Tone => (Some("fs_tone"), &[DISPLAY], None),
        };
        let forward = matches!(key, Key::Mesh { pass: MeshPass::Forward, .. });
        let blend = forward.then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets: Vec<_> = formats
            .iter()
            .map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() }))
            .collect();

        let mut module = &self.screen;
        let mut vertex = "vs_fullscreen";
        let mut buffers = &[][..];
        let mut layout = None;
        let mut primitive = wgpu::PrimitiveState::default();
        let mut constants = Vec::new();
        if let Key::Mesh { alpha_test, mirrored, cull, .. } = key {
            (module, vertex, buffers) =
                (&self.meshes, "vs_mesh", &[Some(VERTEX_LAYOUT), Some(INSTANCE_LAYOUT)]);
            let bind_group_layouts = &[forward.then_some(&self.lights), Some(&self.material)];
            layout = Some(self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            }));
            (primitive.front_face, primitive.cull_mode) =
                (if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw }, cull);
            constants.push(("ALPHA_TEST", f64::from(alpha_test)));
        }
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: entry,
            layout: layout.as_ref(),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive,
            depth_stencil,
            multisample: Default::default(),
            fragment: entry.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

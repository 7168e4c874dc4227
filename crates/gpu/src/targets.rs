//! The textures of a frame.

use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::{GBufferViews, LightTargets, shaders};

pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const ATLAS: TextureFormat = TextureFormat::Depth16Unorm;
pub const GBUFFER: [TextureFormat; 3] =
    [TextureFormat::Rgba16Float, TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba16Float];
pub const SCENE_VALUES: TextureFormat = TextureFormat::Rgba16Float;
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Debug, Clone)]
pub struct Targets {
    pub gbuffer: GBufferViews,
    pub light: LightTargets,
    pub scene_values: TextureView,
    pub display: TextureView,
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let target =
            |format| shaders::target(device, size, format, TextureUsages::RENDER_ATTACHMENT);
        let [normal_gloss, albedo_metal, emission_translucency] = GBUFFER.map(target);
        Self {
            gbuffer: GBufferViews {
                depth: target(DEPTH),
                normal_gloss,
                albedo_metal,
                emission_translucency,
            },
            light: LightTargets::new(device, size),
            scene_values: target(SCENE_VALUES),
            display: target(DISPLAY),
        }
    }
}

/// A render pass that clears its targets to 0, or keeps what they hold.
pub fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[&TextureView],
    depth: Option<&TextureView>,
    clear: bool,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
) -> wgpu::RenderPass<'a> {
    fn operations<V: Default>(clear: bool) -> wgpu::Operations<V> {
        wgpu::Operations {
            load: if clear { LoadOp::Clear(V::default()) } else { LoadOp::Load },
            store: wgpu::StoreOp::Store,
        }
    }
    let color = |view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clear),
        })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors.iter().copied().map(color).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear)),
            stencil_ops: None,
        }),
        timestamp_writes,
        ..Default::default()
    })
}

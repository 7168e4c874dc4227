//! Lights a G-buffer of your own, on a wgpu device of your own, and prints the middle pixel.
//!
//! ```text
//! cargo run -p soulslight --features gpu --example own_gbuffer
//! ```

use soulslight::{
    engine::{Light, LightSet, Profile, Records, View},
    glam::Vec3,
    gpu::{GBufferViews, LightTargets, Lighting, Method, wgpu},
    scene::Frame,
};

const SIZE: u32 = 33;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 2 m from a light of radius 8 and source radius 2, a surface that faces it gets 0.551471.
    let diffuse = light_a_wall()?;
    println!("diffuse light at the middle of the wall: {diffuse:.3}");
    assert!((diffuse - 0.551471).abs() < 1e-3);
    Ok(())
}

fn light_a_wall() -> Result<f32, Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let mut encoder = device.create_command_encoder(&Default::default());

    let frame =
        Frame::new(&Profile::ELDEN_RING, View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [SIZE; 2]));
    let gbuffer = draw_wall(&device, &mut encoder, &frame.view, 10.0);

    let lamp = Light { source_radius: 2.0, ..Light::point(Vec3::Z * 8.0, 8.0, Vec3::ONE) };
    let mut records = Records::default();
    records.pack(&[lamp], &frame.pack_settings(), LightSet::Listed);

    let (mut lighting, targets) =
        (Lighting::new(&device, Method::Tuned), LightTargets::new(&device, [SIZE; 2]));
    lighting.upload(&queue, &frame, [&records, &Records::default()], None)?;
    let mut pass = encoder.begin_compute_pass(&Default::default());
    lighting.organize(&mut pass, &gbuffer.depth);
    lighting.shade(&mut pass, &gbuffer, &targets);
    drop(pass);

    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 8,
        usage,
        mapped_at_creation: false,
    });
    let middle = wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: SIZE / 2, y: SIZE / 2, z: 0 },
        ..targets.diffuse.texture().as_image_copy()
    };
    encoder.copy_texture_to_buffer(
        middle,
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() },
        Default::default(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let texel = buffer.get_mapped_range(..)?;
    Ok(half::f16::from_le_bytes([texel[0], texel[1]]).to_f32())
}

/// Your renderer goes here. This one only clears its targets to a white wall, `z` metres ahead.
fn draw_wall(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    view: &View,
    z: f32,
) -> GBufferViews {
    let target = |format| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        device.create_texture(&descriptor).create_view(&Default::default())
    };
    let gbuffer = GBufferViews {
        depth: target(wgpu::TextureFormat::Depth32Float),
        normal_gloss: target(wgpu::TextureFormat::Rgba16Float),
        albedo_metal: target(wgpu::TextureFormat::Rgba8UnormSrgb),
        emission_translucency: target(wgpu::TextureFormat::Rgba8Unorm),
    };
    let cleared = |view, [r, g, b, a]: [f64; 4]| {
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    let [a, b] = view.depth_terms();
    let depth_ops = Some(wgpu::Operations {
        load: wgpu::LoadOp::Clear(a / z - b),
        store: wgpu::StoreOp::Store,
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[
            cleared(&gbuffer.normal_gloss, [0.0, 0.0, -1.0, 0.5]),
            cleared(&gbuffer.albedo_metal, [1.0, 1.0, 1.0, 0.0]),
        ],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &gbuffer.depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    });
    gbuffer
}

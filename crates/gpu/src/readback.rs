//! Copies from the card, which wait for it.

use bytemuck::Pod;
use soulslight_scene::Image;

use crate::{Error, Gpu, Result, shaders};

/// Gives `take` the `size` bytes that `copy` puts into a buffer.
fn read<T>(
    gpu: &Gpu,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    take: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    Error::check("an image to read back, in bytes,", size, gpu.device.limits().max_buffer_size)?;
    let staging = shaders::buffer(
        &gpu.device,
        size,
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    );
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    copy(&mut encoder, &staging);
    gpu.queue.submit([encoder.finish()]);
    let (sender, receiver) = std::sync::mpsc::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
    gpu.wait()?;
    receiver.recv().map_err(Error::device)?.map_err(Error::device)?;
    Ok(take(&staging.get_mapped_range(..).map_err(Error::device)?))
}

/// The first `count` values of `source`.
pub fn buffer<T: Pod>(gpu: &Gpu, source: &wgpu::Buffer, count: usize) -> Result<Vec<T>> {
    match (count * size_of::<T>()) as u64 {
        0 => Ok(Vec::new()),
        size => read(
            gpu,
            size,
            |encoder, staging| encoder.copy_buffer_to_buffer(source, 0, staging, 0, size),
            bytemuck::pod_collect_to_vec,
        ),
    }
}

/// `convert` of each texel of `view`, which is a `Texel`.
pub fn texture<Texel: Pod, P>(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    convert: impl Fn(Texel) -> P,
) -> Result<Image<P>> {
    let size @ [width, height] = shaders::size_of_view(view);
    let row = width as usize * size_of::<Texel>();
    let stride = (row as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            view.texture().size(),
        );
    };
    read(gpu, u64::from(stride) * u64::from(height), copy, |bytes| {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for line in bytes.chunks(stride as usize) {
            pixels.extend(
                line[..row]
                    .chunks_exact(size_of::<Texel>())
                    .map(|texel| convert(bytemuck::pod_read_unaligned(texel))),
            );
        }
        Image { size, pixels }
    })
}

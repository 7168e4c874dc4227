//! Materials and their textures on the card.

use std::{collections::HashMap, sync::Arc};

use soulslight_formats::dds::BlockFormat;
use soulslight_scene::{Alpha, Encoding, Material, Packing, Scene, Texture, TextureMap, Wrap};
use wgpu::{
    BindingResource, TextureFormat,
    util::{BufferInitDescriptor, DeviceExt},
};

use crate::{
    Gpu, Result,
    constants::shared_struct,
    meshes::Resident,
    shaders::{self, buffer_type, texture_type},
};

shared_struct! {
    pub struct TextureMapConstants {
        matrix: [f32; 4],
        shift: [f32; 2],
        present: u32,
        srgb: u32,
    }
}

shared_struct! {
    pub struct MaterialConstants {
        albedo: [f32; 4],
        emission: [f32; 3],
        translucency: f32,
        gloss: f32,
        metal: f32,
        normal_scale: f32,
        blood_amount: f32,
        cutoff: f32,
        game_packing: u32,
        translucency_channel: u32,
        pad: u32,
        maps: [TextureMapConstants; 6],
    }
}

impl From<&Material> for MaterialConstants {
    fn from(material: &Material) -> Self {
        let Material { translucency, gloss, metal, normal_scale, blood_amount, .. } = *material;
        let map = |map: &TextureMap| TextureMapConstants {
            matrix: map.transform.matrix2.to_cols_array(),
            shift: map.transform.translation.into(),
            present: 1,
            srgb: (map.texture.encoding() == Encoding::Srgb).into(),
        };
        let mut maps = material.maps().map(|slot| slot.map_or(bytemuck::Zeroable::zeroed(), map));
        // Normals, finishes and masks are numbers, whatever their texture is marked as.
        (maps[1].srgb, maps[2].srgb, maps[5].srgb) = (0, 0, 0);
        let cutoff = if let Alpha::Test(cutoff) = material.alpha { cutoff } else { 0.0 };
        Self {
            albedo: material.albedo.into(),
            emission: material.emission.into(),
            translucency,
            gloss,
            metal,
            normal_scale,
            blood_amount,
            cutoff,
            game_packing: (material.packing == Packing::Game).into(),
            translucency_channel: material.translucency_map.as_ref().map_or(0, |it| it.1 as u32),
            pad: 0,
            maps,
        }
    }
}

#[derive(Debug)]
pub struct Materials {
    pub layout: wgpu::BindGroupLayout,
    unused: wgpu::TextureView,
    samplers: HashMap<[Wrap; 2], wgpu::Sampler>,
    textures: Resident<Texture, wgpu::TextureView>,
    groups: Resident<Material, wgpu::BindGroup>,
}

impl Materials {
    pub fn new(device: &wgpu::Device) -> Self {
        let map = [
            texture_type(wgpu::TextureSampleType::Float { filterable: true }),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let types =
            [buffer_type(wgpu::BufferBindingType::Uniform)].into_iter().chain(map.repeat(6));
        let unused = shaders::target(
            device,
            [1, 1],
            TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::empty(),
        );

        Self {
            layout: shaders::layout(device, wgpu::ShaderStages::FRAGMENT, types),
            unused,
            samplers: HashMap::new(),
            textures: Resident::default(),
            groups: Resident::default(),
        }
    }

    /// Comes to hold exactly what `scene` uses.
    pub fn keep(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        let materials = || scene.instances.iter().map(|instance| &instance.material);
        let maps = materials().flat_map(|material| material.maps()).flatten();
        self.textures.keep(maps.map(|map| &map.texture), |texture| upload(gpu, texture))?;
        self.groups.keep(materials(), |material| {
            let contents = &bytemuck::bytes_of(&MaterialConstants::from(material)).to_vec();
            let constants = gpu.device.create_buffer_init(&BufferInitDescriptor {
                label: None,
                contents,
                usage: wgpu::BufferUsages::UNIFORM,
            });
            let maps = material.maps().map(|slot| {
                let wrap = slot.map_or([Wrap::Repeat; 2], |map| map.wrap);
                let sampler =
                    self.samplers.entry(wrap).or_insert_with(|| sampler(&gpu.device, wrap));
                (slot.map_or(&self.unused, |map| self.textures.get(&map.texture)), sampler.clone())
            });
            let maps = maps.iter().flat_map(|(view, sampler)| {
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            Ok(shaders::bind_group(
                &gpu.device,
                &self.layout,
                (0..).zip([constants.as_entire_binding()].into_iter().chain(maps)),
            ))
        })
    }

    pub fn get(&self, material: &Arc<Material>) -> &wgpu::BindGroup {
        self.groups.get(material)
    }
}

fn sampler(device: &wgpu::Device, wrap: [Wrap; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        ..Default::default()
    })
}

/// As the blocks that it came in, where the card takes those, and otherwise as plain texels.
fn upload(gpu: &Gpu, texture: &Texture) -> Result<wgpu::TextureView> {
    let size = texture.levels()[0].size;
    gpu.check_texture("a texture's edge, in texels,", size)?;
    let takes_blocks = gpu.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
        && size.iter().all(|edge| edge.is_multiple_of(4));
    let (format, bytes) = match texture.blocks().filter(|_| takes_blocks) {
        Some((BlockFormat::Bc1, blocks)) => (TextureFormat::Bc1RgbaUnorm, blocks),
        Some((BlockFormat::Bc2, blocks)) => (TextureFormat::Bc2RgbaUnorm, blocks),
        Some((BlockFormat::Bc3, blocks)) => (TextureFormat::Bc3RgbaUnorm, blocks),
        Some((BlockFormat::Bc4, blocks)) => (TextureFormat::Bc4RUnorm, blocks),
        Some((BlockFormat::Bc5, blocks)) => (TextureFormat::Bc5RgUnorm, blocks),
        Some((BlockFormat::Bc7, blocks)) => (TextureFormat::Bc7RgbaUnorm, blocks),
        // A card would not clamp BC6 to 1, as the CPU does.
        Some((BlockFormat::Bc6, _)) | None => {
            (TextureFormat::Rgba8Unorm, bytemuck::cast_slice(texture.texels()))
        }
    };
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: texture.levels().len() as u32,
        ..shaders::texture_descriptor(size, format, wgpu::TextureUsages::empty())
    };
    Ok(gpu
        .device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes)
        .create_view(&Default::default()))
}

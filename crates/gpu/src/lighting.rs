//! The organize and shading passes, on any device and G-buffer.

use soulslight_engine::{
    Entry, Lookup, MAX_RECORDS, PointRecord, Records, SpotRecord, shading::ShadingLight,
};
use soulslight_scene::{Frame, check_camera};
use wgpu::{
    BindingResource, BufferBindingType, BufferUsages, ShaderStages, TextureSampleType, TextureView,
};

use crate::{
    Error, Result,
    constants::Constants,
    shaders::{self, bind_group, buffer, buffer_type, size_of_view, texture_type},
};

/// Words of bits for each column or row of tiles: one bit a record.
pub(crate) const LINE_WORDS: usize = 2 * MAX_RECORDS / 32;
/// Pixels along the edge of what one workgroup shades.
pub(crate) const PATCH_SIZE: u32 = 16;
const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// How the organize and shading passes go about their work. The results are the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Method {
    /// Tiles share their columns' and rows' tests, and each patch of pixels culls its tile's list.
    #[default]
    Tuned,
    /// The game's way: each tile tests every light, and each pixel walks its tile's whole list.
    Plain,
}

/// Opaque surfaces, each texture the size of the frame. The three of colour may have any float or
/// normalized format that holds their values.
#[derive(Debug, Clone)]
pub struct GBufferViews {
    /// Reversed depth as [`View::depth_terms`](soulslight_engine::View::depth_terms)
    /// gives it, and 0 where there is no surface. The texture must have a depth format.
    pub depth: TextureView,
    /// The view-space normal, from -1 to 1, and gloss.
    pub normal_gloss: TextureView,
    /// Linear albedo, and metal.
    pub albedo_metal: TextureView,
    /// Emission, which these passes do not read, and τ.
    pub emission_translucency: TextureView,
}

impl GBufferViews {
    pub(crate) fn all(&self) -> [&TextureView; 4] {
        [&self.depth, &self.normal_gloss, &self.albedo_metal, &self.emission_translucency]
    }
}

/// The two `Rgba16Float` storage textures that shading writes, in scene units.
#[derive(Debug, Clone)]
pub struct LightTargets {
    /// The diffuse light, before albedo.
    pub diffuse: TextureView,
    /// The specular light.
    pub specular: TextureView,
}

impl LightTargets {
    /// Targets of `size` pixels.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let target = || {
            shaders::target(
                device,
                size,
                wgpu::TextureFormat::Rgba16Float,
                wgpu::TextureUsages::STORAGE_BINDING,
            )
        };
        Self { diffuse: target(), specular: target() }
    }
}

/// The game's light buffers on a device, and the shaders that fill and read them.
///
/// For each frame call [`Lighting::upload`], then [`Lighting::organize`] and [`Lighting::shade`].
/// It needs no optional feature, and wgpu's default limits do.
#[derive(Debug)]
pub struct Lighting {
    device: wgpu::Device,
    mark_lines: Option<wgpu::ComputePipeline>,
    list_tiles: wgpu::ComputePipeline,
    shade: wgpu::ComputePipeline,
    pub(crate) layout: wgpu::BindGroupLayout,
    pub(crate) constants: wgpu::Buffer,
    points: wgpu::Buffer,
    spots: wgpu::Buffer,
    lookup: wgpu::Buffer,
    entries: wgpu::Buffer,
    counters: wgpu::Buffer,
    lines: wgpu::Buffer,
    atlas: TextureView,
    no_atlas: TextureView,
    at_least: wgpu::Sampler,
    size: [u32; 2],
    tile_grid: [u32; 2],
}

impl Lighting {
    /// Compiles the shaders.
    pub fn new(device: &wgpu::Device, method: Method) -> Self {
        let storage = |read_only| buffer_type(BufferBindingType::Storage { read_only });
        let records = [buffer_type(BufferBindingType::Uniform), storage(true), storage(true)];
        let depth = texture_type(TextureSampleType::Depth);
        let color = texture_type(TextureSampleType::Float { filterable: false });
        let target = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba16Float,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let lists = [
            storage(true),
            storage(true),
            depth,
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let layout = shaders::layout(
            device,
            ShaderStages::COMPUTE | ShaderStages::FRAGMENT,
            records.into_iter().chain(lists),
        );
        let writing = shaders::layout(
            device,
            ShaderStages::COMPUTE,
            records.into_iter().chain([storage(false); 4]).chain([depth]),
        );
        let pixels = shaders::layout(
            device,
            ShaderStages::COMPUTE,
            [depth, color, color, color, target, target],
        );

        let pipeline = |module: &wgpu::ShaderModule,
                        entry: &str,
                        groups: &[Option<&wgpu::BindGroupLayout>]| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: groups,
                ..Default::default()
            });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&layout),
                module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[("PLAIN", f64::from(method == Method::Plain))],
                    ..Default::default()
                },
                cache: None,
            })
        };
        let organize = shaders::module(device, shaders::ORGANIZE);
        let no_atlas = shaders::target(
            device,
            [1, 1],
            wgpu::TextureFormat::Depth16Unorm,
            wgpu::TextureUsages::RENDER_ATTACHMENT,
        );
        let sized = |bytes: usize| buffer(device, bytes as u64, STORAGE);
        Self {
            device: device.clone(),
            mark_lines: (method == Method::Tuned)
                .then(|| pipeline(&organize, "cs_mark_lines", &[Some(&writing)])),
            list_tiles: pipeline(&organize, "cs_list_tiles", &[Some(&writing)]),
            shade: pipeline(
                &shaders::module(device, shaders::SHADE),
                "cs_shade",
                &[Some(&layout), Some(&pixels)],
            ),
            layout,
            constants: buffer(
                device,
                size_of::<Constants>() as u64,
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            points: sized(2 * MAX_RECORDS * size_of::<PointRecord>()),
            spots: sized(2 * MAX_RECORDS * size_of::<SpotRecord>()),
            lookup: sized(size_of::<Lookup>()),
            entries: sized(4),
            counters: sized(8),
            lines: sized(4),
            atlas: no_atlas.clone(),
            no_atlas,
            at_least: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            size: [0; 2],
            tile_grid: [0; 2],
        }
    }

    /// Sends a frame's constants and its two sets of records, the listed and the baked; either may
    /// be empty. `atlas` is the top left of the shadow atlas, if any record has a shadow.
    ///
    /// The pool of entries is made large enough for every light in every tile, so that no count has
    /// to be read back.
    pub fn upload(
        &mut self,
        queue: &wgpu::Queue,
        frame: &Frame,
        sets: [&Records; 2],
        atlas: Option<&TextureView>,
    ) -> Result<()> {
        check_camera(&frame.view)?;
        let most = sets.iter().map(|set| set.points.len().max(set.spots.len())).max().unwrap_or(0);
        Error::check("a set's records of one kind", most as u64, MAX_RECORDS as u64)?;
        let (tiles, [columns, rows]) = (frame.view.tile_count(), frame.view.tile_grid());
        let [listed, baked] = sets.map(|set| tiles * (set.points.len() + set.spots.len()));
        let limit = self
            .device
            .limits()
            .max_storage_buffer_binding_size
            .min(self.device.limits().max_buffer_size);
        for (held, bytes) in [
            (&mut self.entries, (listed + baked) * size_of::<Entry>()),
            (&mut self.lookup, 2 * tiles * size_of::<Lookup>()),
            (&mut self.lines, 2 * (columns + rows) * LINE_WORDS * 4),
        ] {
            Error::check("a buffer of tile lists, in bytes,", bytes as u64, limit)?;
            if held.size() < bytes as u64 {
                *held = buffer(
                    &self.device,
                    (bytes as u64).next_power_of_two().min(limit & !3),
                    STORAGE,
                );
            }
        }

        self.atlas = atlas.unwrap_or(&self.no_atlas).clone();
        let constants = Constants::new(frame, sets, listed as u32, size_of_view(&self.atlas));
        (self.size, self.tile_grid) = (constants.size, constants.tile_grid);
        queue.write_buffer(&self.constants, 0, bytemuck::bytes_of(&constants));
        for (first, set) in [0, MAX_RECORDS].into_iter().zip(sets) {
            write_records(queue, &self.points, first, &set.points, unlit_point);
            write_records(queue, &self.spots, first, &set.spots, unlit_spot);
        }
        queue.write_buffer(&self.counters, 0, &[0; 8]);
        Ok(())
    }

    /// Fills the lookup, the entries and the counter, once for each upload.
    pub fn organize(&self, pass: &mut wgpu::ComputePass<'_>, depth: &TextureView) {
        let buffers = [
            &self.constants,
            &self.points,
            &self.spots,
            &self.lookup,
            &self.entries,
            &self.counters,
            &self.lines,
        ];
        let resources = buffers
            .map(wgpu::Buffer::as_entire_binding)
            .into_iter()
            .chain([BindingResource::TextureView(depth)]);
        pass.set_bind_group(
            0,
            &bind_group(
                &self.device,
                &self.list_tiles.get_bind_group_layout(0),
                (0..).zip(resources),
            ),
            &[],
        );
        let [columns, rows] = self.tile_grid;
        if let Some(mark_lines) = &self.mark_lines {
            pass.set_pipeline(mark_lines);
            pass.dispatch_workgroups(columns + rows, 1, 2);
        }
        pass.set_pipeline(&self.list_tiles);
        pass.dispatch_workgroups(columns, rows, 2);
    }

    /// Lights `gbuffer` into `targets`, with the tiled pass and the per-light passes.
    pub fn shade(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        gbuffer: &GBufferViews,
        targets: &LightTargets,
    ) {
        let views = gbuffer
            .all()
            .into_iter()
            .chain([&targets.diffuse, &targets.specular])
            .map(BindingResource::TextureView);
        pass.set_pipeline(&self.shade);
        pass.set_bind_group(0, &self.bind_group(), &[]);
        pass.set_bind_group(
            1,
            &bind_group(&self.device, &self.shade.get_bind_group_layout(1), (0..).zip(views)),
            &[],
        );
        pass.dispatch_workgroups(
            self.size[0].div_ceil(PATCH_SIZE),
            self.size[1].div_ceil(PATCH_SIZE),
            1,
        );
    }

    /// The game's `g_lightLookup`, `g_LightIndices` and counter. The listed set has the start of
    /// each; as in the game, its runs lie in whatever order the tiles ran.
    pub fn lists(&self) -> [&wgpu::Buffer; 3] {
        [&self.lookup, &self.entries, &self.counters]
    }

    pub(crate) fn bind_group(&self) -> wgpu::BindGroup {
        let buffers = [&self.constants, &self.points, &self.spots, &self.lookup, &self.entries]
            .map(wgpu::Buffer::as_entire_binding);
        let shadows =
            [BindingResource::TextureView(&self.atlas), BindingResource::Sampler(&self.at_least)];
        bind_group(&self.device, &self.layout, (0..).zip(buffers.into_iter().chain(shadows)))
    }
}

/// WGSL promises nothing about NaN, so a record that the CPU would skip is made harmless here.
fn write_records<R: bytemuck::Pod>(
    queue: &wgpu::Queue,
    buffer: &wgpu::Buffer,
    first: usize,
    records: &[R],
    unlit: fn(&R) -> R,
) where
    for<'a> &'a R: Into<ShadingLight<'a>>,
{
    let safe: Vec<R> = records
        .iter()
        .map(|record| if record.into().is_finite() { *record } else { unlit(record) })
        .collect();
    queue.write_buffer(buffer, (first * size_of::<R>()) as u64, bytemuck::cast_slice(&safe));
}

/// A sphere as it is, or one that reaches no tile.
fn listable(sphere: [f32; 4]) -> [f32; 4] {
    if sphere.iter().all(|word| word.is_finite()) { sphere } else { [0.0, 0.0, 0.0, -1.0] }
}

fn unlit_point(
    &PointRecord { position: [x, y, z], radius, light_type, .. }: &PointRecord,
) -> PointRecord {
    let [x, y, z, radius] = listable([x, y, z, radius]);
    PointRecord {
        position: [x, y, z],
        radius,
        light_type,
        inverse_radius_squared: 1e12,
        ..PointRecord::default()
    }
}

fn unlit_spot(
    &SpotRecord { cull_sphere, min_depth, max_depth, light_type, .. }: &SpotRecord,
) -> SpotRecord {
    let [min_depth, max_depth] =
        if (max_depth - min_depth).is_finite() { [min_depth, max_depth] } else { [0.0, -1.0] };
    SpotRecord {
        cull_sphere: listable(cull_sphere),
        min_depth,
        max_depth,
        light_type,
        range: 1.0,
        ..SpotRecord::default()
    }
}

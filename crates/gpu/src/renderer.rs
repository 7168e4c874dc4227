use std::time::Duration;

use soulslight_engine::{Entry, Light, LightSet, Lookup, Records, TileLists, shadow::Atlas};
use soulslight_scene::{Frame, Image, Scene, Target};
use wgpu::{BindingResource, TextureView};

use crate::{
    Error, Gpu, Lighting, Method, Result,
    clock::{Clock, Stage},
    draws::{Assets, Lens},
    materials::Materials,
    meshes::MeshBuffers,
    pipelines::{Key, Pass, Pipelines},
    programs::{bind_group, size_of_view},
    readback,
    shadows::Shadows,
    targets::{Targets, render_pass},
};

/// Draws frames in the CPU renderer's three steps, each of which keeps its result on the card.
///
/// Meshes and textures stay there while the scene has them, so a change of lights sends only
/// records. After an error, make a new renderer.
#[derive(Debug)]
pub struct Renderer {
    /// The frame to draw.
    pub frame: Frame,
    gpu: Gpu,
    clock: Clock,
    assets: Assets,
    targets: Targets,
    shadows: Shadows,
    lighting: Lighting,
    records: [Records; 2],
}

impl Renderer {
    /// A renderer on `gpu`.
    pub fn new(gpu: &Gpu, frame: Frame, method: Method) -> Result<Self> {
        gpu.guarded(|| {
            let (lighting, materials) =
                (Lighting::new(&gpu.device, method), Materials::new(&gpu.device));
            let pipelines = Pipelines::new(&gpu.device, &lighting.layout, &materials.layout);
            let (scene, meshes, shadows, records) = Default::default();
            let (clock, targets) = (Clock::new(&gpu.device), Targets::new(&gpu.device, [1, 1]));
            Ok(Self {
                frame,
                gpu: gpu.clone(),
                clock,
                assets: Assets { scene, meshes, materials, pipelines },
                targets,
                shadows,
                lighting,
                records,
            })
        })
    }

    /// Its device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Records commands with `work` and submits them.
    fn submit(
        &mut self,
        work: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            work(self, &mut encoder)?;
            gpu.queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    fn lens(&self) -> Lens {
        Lens { view: self.frame.view, sample: self.frame.sample, depth_bias: 0.0 }
    }

    /// Draws the opaque surfaces of `scene` into the G-buffer.
    pub fn rasterize(&mut self, scene: &Scene) -> Result<()> {
        let lens = self.lens();
        self.submit(|Self { gpu, clock, assets, targets, shadows, .. }, encoder| {
            let size = lens.view.size;
            if size_of_view(&targets.display) != size {
                Error::check(
                    "the picture's edge, in pixels,",
                    size[0].max(size[1]).into(),
                    gpu.device.limits().max_texture_dimension_2d.into(),
                )?;
                *targets = Targets::new(&gpu.device, size);
            }
            let changed = assets.scene.update(scene);
            if !changed.is_empty() {
                shadows.forget_near(&changed);
                assets.meshes.keep(scene.instances.iter().map(|it| &it.mesh), |mesh| {
                    MeshBuffers::upload(gpu, mesh)
                })?;
                assets.materials.keep(gpu, scene)?;
            }
            let [depth, colors @ ..] = targets.gbuffer.all();
            assets.draw(
                gpu,
                &mut render_pass(
                    encoder,
                    (&colors, Some(depth)),
                    true,
                    clock.render(Stage::Raster),
                ),
                Pass::GBuffer,
                &lens,
            )
        })
    }

    /// Packs `lights`, draws each shadow face that has changed, sorts the records into tiles and
    /// fills the two light targets.
    pub fn place_lights(&mut self, lights: &[Light]) -> Result<()> {
        self.place_light_sets(lights, lights)
    }

    /// As [`Renderer::place_lights`], with the live lights of `lights` and the baked ones of `bake`.
    pub fn place_light_sets(&mut self, lights: &[Light], bake: &[Light]) -> Result<()> {
        let ([listed, baked], settings) = (&mut self.records, self.frame.pack_settings());
        listed.pack(lights, &settings, LightSet::Listed);
        baked.pack(if self.frame.baked { bake } else { &[] }, &settings, LightSet::Baked);
        self.submit(
            |Self { frame, gpu, clock, assets, targets, shadows, lighting, records }, encoder| {
                shadows.update(
                    (gpu, clock),
                    encoder,
                    assets,
                    frame.atlas.unwrap_or(Atlas::GAME),
                    &records[0].faces,
                )?;
                lighting.upload(&gpu.queue, frame, records.each_ref(), shadows.texture.as_ref())?;
                lighting.organize(
                    &mut clock.compute_pass(encoder, Stage::Organize),
                    &targets.gbuffer.depth,
                );
                lighting.shade(
                    &mut clock.compute_pass(encoder, Stage::Shade),
                    &targets.gbuffer,
                    &targets.light,
                );
                Ok(())
            },
        )
    }

    /// Makes the next [`Renderer::place_lights`] draw every shadow face.
    pub fn forget_shadows(&mut self) {
        self.shadows.forget_all();
    }

    /// Draws the picture of `target` into an `Rgba8Unorm` texture of display values, without
    /// waiting. The texture is the same until the frame's size changes.
    pub fn present(&mut self, target: Target) -> Result<&TextureView> {
        let values = self.scene_values(target)?;
        self.submit(|this, encoder| {
            let display = this.targets.display.clone();
            this.cover(encoder, (Key::Tone, Stage::Tone), &display, [(6, &values)]);
            Ok(())
        })?;
        Ok(&self.targets.display)
    }

    /// The picture of `target`: exposed, through the tone curve, as opaque RGBA.
    pub fn display(&mut self, target: Target) -> Result<Image<[u8; 4]>> {
        self.present(target)?;
        self.gpu.guarded(|| readback::texture(&self.gpu, &self.targets.display, |texel| texel))
    }

    /// The linear scene values of `target`, before exposure, from half floats.
    pub fn linear(&mut self, target: Target) -> Result<Image<[f32; 3]>> {
        let values = self.scene_values(target)?;
        let widen = |[red, green, blue, _]: [u16; 4]| {
            [red, green, blue].map(|bits| half::f16::from_bits(bits).to_f32())
        };
        self.gpu.guarded(|| readback::texture(&self.gpu, &values, widen))
    }

    fn scene_values(&mut self, target: Target) -> Result<TextureView> {
        match target {
            Target::Diffuse => Ok(self.targets.light.diffuse.clone()),
            Target::Specular => Ok(self.targets.light.specular.clone()),
            Target::Lit => self.submit(Self::compose).map(|()| self.targets.scene_values.clone()),
        }
    }

    fn compose(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let (gbuffer, light, values) = (
            self.targets.gbuffer.clone(),
            self.targets.light.clone(),
            self.targets.scene_values.clone(),
        );
        let inputs = gbuffer.all().into_iter().chain([&light.diffuse, &light.specular]);
        self.cover(encoder, (Key::Compose, Stage::Compose), &values, (0..).zip(inputs));
        let lens = self.lens();
        let mut pass = render_pass(
            encoder,
            (&[&values], Some(&gbuffer.depth)),
            false,
            self.clock.render(Stage::Forward),
        );
        pass.set_bind_group(0, &self.lighting.bind_group(), &[]);
        self.assets.draw(&self.gpu, &mut pass, Pass::Forward, &lens)
    }

    /// Runs a program of `screen.wgsl` on every pixel of `output`.
    fn cover<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (key, stage): (Key, Stage),
        output: &TextureView,
        inputs: impl IntoIterator<Item = (u32, &'a TextureView)>,
    ) {
        let (device, pipeline) = (&self.gpu.device, self.assets.pipelines.get(key));
        let inputs =
            inputs.into_iter().map(|(binding, view)| (binding, BindingResource::TextureView(view)));
        let mut pass = render_pass(encoder, (&[output], None), true, self.clock.render(stage));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &bind_group(
                device,
                &pipeline.get_bind_group_layout(0),
                [(0, self.lighting.constants.as_entire_binding())],
            ),
            &[],
        );
        pass.set_bind_group(
            1,
            &bind_group(device, &pipeline.get_bind_group_layout(1), inputs),
            &[],
        );
        pass.draw(0..3, 0..1);
    }

    /// One set of the records that were placed last.
    pub fn records(&self, set: LightSet) -> &Records {
        &self.records[set as usize]
    }

    /// The listed set's lists, with their runs put into tile order.
    pub fn lists(&self) -> Result<TileLists> {
        self.gpu.guarded(|| {
            let [lookup, entries, counter] = self.lighting.lists();
            let counter = readback::buffer::<u32>(&self.gpu, counter, 1)?[0];
            let lookup: Vec<Lookup> =
                readback::buffer(&self.gpu, lookup, self.frame.view.tile_count())?;
            let entries: Vec<Entry> = readback::buffer(&self.gpu, entries, counter as usize)?;
            TileLists::from_runs(&lookup, &entries)
                .ok_or_else(|| Error::device("its tile lists contradict themselves"))
        })
    }

    /// Reversed depth: 1 at the near plane, and 0 at the far plane and for sky.
    pub fn depths(&self) -> Result<Image<f32>> {
        self.gpu
            .guarded(|| readback::texture(&self.gpu, &self.targets.gbuffer.depth, |texel| texel))
    }

    /// The top left of the shadow atlas, as far as its regions in use reach.
    pub fn atlas(&self) -> Result<Image<u16>> {
        let Some(texture) = &self.shadows.texture else { return Ok(Image::default()) };
        self.gpu.guarded(|| readback::texture(&self.gpu, texture, |texel| texel))
    }

    /// Waits until the card has done all that it was given.
    pub fn finish(&self) -> Result<()> {
        self.gpu.guarded(|| self.gpu.wait())
    }

    /// Each pass's name and its time on the card when it last ran; nothing if the device has no
    /// timestamp queries.
    pub fn timings(&self) -> Result<Vec<(&'static str, Duration)>> {
        self.gpu.guarded(|| self.clock.read(&self.gpu))
    }
}

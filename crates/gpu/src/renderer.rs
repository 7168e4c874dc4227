use std::borrow::Cow;

use soulslight_engine::{Entry, LightSet, Lookup, TileLists, shadow::Face};
use soulslight_scene::{
    BackendKind, Frame, FramePlan, Image, RenderBackend, RenderError, Stale, Target, Timings,
    World, check_size,
};
use wgpu::{BindingResource, CommandEncoder, TextureView};

use crate::{
    Error, Gpu, Lighting, Method,
    clock::{Clock, TimedPass},
    draws::{Assets, Lens},
    materials::Materials,
    pipelines::{Key, MeshPass, Pipelines},
    readback,
    shaders::{bind_group, size_of_view},
    shadows,
    targets::{Targets, render_pass},
};

/// A [`RenderBackend`] on a graphics device, which keeps each stage's result there.
///
/// Meshes and textures stay on the device while the scene has them, so a change of lights sends
/// only records. After the device has failed a draw, the renderer holds no frame.
#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    plan: FramePlan,
    clock: Clock,
    assets: Assets,
    targets: Targets,
    atlas: Option<TextureView>,
    lighting: Lighting,
}

impl Renderer {
    /// A renderer on `gpu`.
    pub fn new(gpu: &Gpu, method: Method) -> Result<Self, Error> {
        gpu.guarded(|| {
            let lighting = Lighting::new(&gpu.device, method);
            let materials = Materials::new(&gpu.device);
            let pipelines = Pipelines::new(&gpu.device, &lighting.layout, &materials.layout);
            Ok(Self {
                gpu: gpu.clone(),
                plan: FramePlan::default(),
                clock: Clock::new(&gpu.device),
                assets: Assets { meshes: Default::default(), materials, pipelines },
                targets: Targets::new(&gpu.device, [1, 1]),
                atlas: None,
                lighting,
            })
        })
    }

    /// The device that the renderer draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws the picture of `target` into an `Rgba8Unorm` texture of display values, without
    /// waiting. The texture is the same until the frame's size changes.
    pub fn present(&mut self, target: Target) -> Result<&TextureView, Error> {
        let values = self.scene_values(target)?;
        self.submit(|this, encoder| {
            let display = this.targets.display.clone();
            this.fullscreen(encoder, Key::Tone, TimedPass::Tone, &display, [(6, &values)]);
            Ok(())
        })?;
        Ok(&self.targets.display)
    }

    /// Records commands with `work` and submits them.
    fn submit(
        &mut self,
        work: impl FnOnce(&mut Self, &mut CommandEncoder) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            work(self, &mut encoder)?;
            gpu.queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    fn run_plan(&mut self, stale: Stale) -> Result<(), Error> {
        if stale >= Stale::Scene {
            self.gpu.guarded(|| self.assets.keep(&self.gpu, &self.plan.world().scene))?;
        }
        if stale >= Stale::Surfaces {
            self.submit(Self::rasterize)?;
        }
        if stale >= Stale::Lights {
            self.submit(Self::light)?;
        }
        Ok(())
    }

    fn lens(&self) -> Lens {
        let Frame { view, sample, .. } = *self.plan.frame();
        Lens { view, sample, depth_bias: 0.0 }
    }

    fn rasterize(&mut self, encoder: &mut CommandEncoder) -> Result<(), Error> {
        let lens = self.lens();
        let Self { gpu, plan, clock, assets, targets, .. } = self;
        if size_of_view(&targets.display) != lens.view.size {
            gpu.check_texture("the picture's edge, in pixels,", lens.view.size)?;
            *targets = Targets::new(&gpu.device, lens.view.size);
        }
        let [depth, colors @ ..] = targets.gbuffer.all();
        let timestamps = clock.render(TimedPass::Raster);
        let mut pass = render_pass(encoder, &colors, Some(depth), true, timestamps);
        assets.draw(gpu, &mut pass, &plan.world().scene, MeshPass::GBuffer, &lens)
    }

    fn light(&mut self, encoder: &mut CommandEncoder) -> Result<(), Error> {
        let Self { gpu, plan, clock, assets, targets, atlas, lighting } = self;
        let Targets { gbuffer, light, .. } = targets;
        shadows::update(atlas, gpu, clock, encoder, assets, plan)?;
        let sets = [LightSet::Listed, LightSet::Baked].map(|set| plan.records(set));
        lighting.upload(&gpu.queue, plan.frame(), sets, atlas.as_ref())?;
        lighting.organize(&mut clock.compute_pass(encoder, TimedPass::Organize), &gbuffer.depth);
        lighting.shade(&mut clock.compute_pass(encoder, TimedPass::Shade), gbuffer, light);
        Ok(())
    }

    fn scene_values(&mut self, target: Target) -> Result<TextureView, Error> {
        match target {
            Target::Diffuse => Ok(self.targets.light.diffuse.clone()),
            Target::Specular => Ok(self.targets.light.specular.clone()),
            Target::Lit => self.submit(Self::compose).map(|()| self.targets.scene_values.clone()),
        }
    }

    fn compose(&mut self, encoder: &mut CommandEncoder) -> Result<(), Error> {
        let Targets { gbuffer, light, scene_values, .. } = self.targets.clone();
        let inputs = gbuffer.all().into_iter().chain([&light.diffuse, &light.specular]);
        self.fullscreen(
            encoder,
            Key::Compose,
            TimedPass::Compose,
            &scene_values,
            (0..).zip(inputs),
        );
        let lens = self.lens();
        let timestamps = self.clock.render(TimedPass::Forward);
        let mut pass =
            render_pass(encoder, &[&scene_values], Some(&gbuffer.depth), false, timestamps);
        pass.set_bind_group(0, &self.lighting.bind_group(), &[]);
        self.assets.draw(&self.gpu, &mut pass, &self.plan.world().scene, MeshPass::Forward, &lens)
    }

    /// Runs a shader of `screen.wgsl` on every pixel of `output`.
    fn fullscreen<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        key: Key,
        timed: TimedPass,
        output: &TextureView,
        inputs: impl IntoIterator<Item = (u32, &'a TextureView)>,
    ) {
        let device = &self.gpu.device;
        let pipeline = self.assets.pipelines.get(key);
        let inputs =
            inputs.into_iter().map(|(binding, view)| (binding, BindingResource::TextureView(view)));
        let mut pass = render_pass(encoder, &[output], None, true, self.clock.render(timed));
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

    /// What `read` copies from the device, or an empty value if no frame has been drawn.
    fn read<T: Default>(
        &self,
        read: impl FnOnce(&Gpu) -> Result<T, Error>,
    ) -> Result<T, RenderError> {
        let is_drawn = self.plan.frame().view.tile_count() > 0;
        Ok(if is_drawn { self.gpu.guarded(|| read(&self.gpu))? } else { T::default() })
    }
}

impl RenderBackend for Renderer {
    fn kind(&self) -> BackendKind {
        BackendKind::Gpu
    }

    fn device_name(&self) -> String {
        self.gpu.name()
    }

    fn draw(&mut self, world: &World, frame: Frame) -> Result<(), RenderError> {
        let stale = self.plan.update(world, frame)?;
        Ok(self.run_plan(stale).inspect_err(|_| self.plan = FramePlan::default())?)
    }

    fn forget(&mut self) {
        self.plan.forget();
    }

    fn plan(&self) -> &FramePlan {
        &self.plan
    }

    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<(), RenderError> {
        self.present(target)?;
        *image = self.read(|gpu| readback::texture(gpu, &self.targets.display, |texel| texel))?;
        Ok(())
    }

    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<(), RenderError> {
        let values = self.scene_values(target)?;
        let widen = |[red, green, blue, _]: [u16; 4]| {
            [red, green, blue].map(|bits| half::f16::from_bits(bits).to_f32())
        };
        *image = self.read(|gpu| readback::texture(gpu, &values, widen))?;
        Ok(())
    }

    fn finish(&mut self, _: &mut Image<[u8; 4]>) -> Result<(), RenderError> {
        self.present(Target::Lit)?;
        self.read(Gpu::wait)
    }

    fn listed_tiles(&self) -> Result<Cow<'_, TileLists>, RenderError> {
        let [lookup, entries, counter] = self.lighting.lists();
        self.read(|gpu| {
            let counter = readback::buffer::<u32>(gpu, counter, 1)?[0];
            let lookup: Vec<Lookup> =
                readback::buffer(gpu, lookup, self.plan.frame().view.tile_count())?;
            let entries: Vec<Entry> = readback::buffer(gpu, entries, counter as usize)?;
            TileLists::from_runs(&lookup, &entries).map(Cow::Owned).ok_or(Error::CorruptLists)
        })
    }

    fn depths(&self) -> Result<Image<f32>, RenderError> {
        self.read(|gpu| readback::texture(gpu, &self.targets.gbuffer.depth, |texel| texel))
    }

    fn atlas_image(&self) -> Result<Image<u16>, RenderError> {
        let Some(atlas) = &self.atlas else { return Ok(Image::default()) };
        self.read(|gpu| readback::texture(gpu, atlas, |texel| texel))
    }

    fn draw_face(&mut self, face: &Face) -> Result<Image<u16>, RenderError> {
        check_size(&face.view)?;
        let texture = self.gpu.guarded(|| shadows::texture(&self.gpu, face.view.size))?;
        self.submit(|Self { gpu, plan, assets, .. }, encoder| {
            let mut pass = render_pass(encoder, &[], Some(&texture), true, None);
            shadows::draw_face(gpu, &mut pass, assets, &plan.world().scene, face, [0, 0])
        })?;
        Ok(self.gpu.guarded(|| readback::texture(&self.gpu, &texture, |texel| texel))?)
    }

    fn timings(&self) -> Result<Timings, RenderError> {
        self.read(|gpu| self.clock.read(gpu))
    }
}

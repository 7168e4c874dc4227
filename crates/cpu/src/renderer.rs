use std::{
    borrow::Cow,
    time::{Duration, Instant},
};

use soulslight_engine::{LightSet, Organizer, TileLists, lanes::SimdLevel, shadow::Face};
use soulslight_scene::{
    BackendKind, Bounds, Frame, FrameError, FramePlan, Image, Instance, RenderBackend, RenderError,
    Sample, Stale, Target, Timings, World, check_size,
};

use crate::{
    Contribution, GBuffer, ShadowAtlas,
    light::{Inputs, Pixel, ShadingLights, contributions, shade},
    occlusion::{Visible, bin_opaque},
    pick,
    raster::{Bins, Viewport},
    shadows::draw_face,
    surface::Context,
};

const SETS: [LightSet; 2] = [LightSet::Listed, LightSet::Baked];

/// How long each stage took when it last ran.
#[derive(Debug, Clone, Copy, Default)]
pub struct StageTimes {
    /// Culling, projecting and binning triangles.
    pub geometry: Duration,
    /// Covering pixels and working out their surfaces.
    pub raster: Duration,
    /// Planning the frame: finding what has changed, and making records.
    pub pack: Duration,
    /// Making tile lists.
    pub organize: Duration,
    /// Drawing the shadow faces that had changed.
    pub shadows: Duration,
    /// Lighting, blended surfaces, composition and the tone curve.
    pub shade: Duration,
}

/// Draws frames on the processor, and keeps each stage's result and memory for the next frame.
///
/// Call [`Renderer::draw`], then take as many images as are wanted. [`RenderBackend`] has the rest
/// of what all back ends share.
#[derive(Debug)]
pub struct Renderer {
    simd: SimdLevel,
    plan: FramePlan,
    /// Of the scene's instances, in the world.
    bounds: Vec<Bounds>,
    opaque: Bins,
    visible: Option<Visible>,
    blended: Bins,
    gbuffer: GBuffer,
    is_callers_gbuffer: bool,
    atlas: ShadowAtlas,
    organizers: [Organizer; 2],
    times: StageTimes,
}

impl Default for Renderer {
    /// A renderer on the widest instructions that the processor has.
    fn default() -> Self {
        Self::new(SimdLevel::default())
    }
}

impl Renderer {
    /// A renderer on the given vector instructions.
    pub fn new(simd: SimdLevel) -> Self {
        let plan = FramePlan::default();
        Self {
            simd,
            gbuffer: GBuffer::empty(&plan.frame().view),
            is_callers_gbuffer: false,
            plan,
            bounds: Vec::new(),
            opaque: Bins::default(),
            visible: None,
            blended: Bins::default(),
            atlas: ShadowAtlas::default(),
            organizers: SETS.map(|_| Organizer::new(simd)),
            times: StageTimes::default(),
        }
    }

    /// Draws `frame` of `world` up to its tile lists and shadows, redoing only what has changed
    /// since the last call. After an error, the renderer still holds the previous frame.
    pub fn draw(&mut self, world: &World, mut frame: Frame) -> Result<(), FrameError> {
        if self.is_callers_gbuffer {
            frame = Frame { view: *self.gbuffer.view(), sample: Sample::CENTER, ..frame };
        }
        let start = Instant::now();
        let stale = self.plan.update(world, frame)?;
        let planning = start.elapsed();
        if stale >= Stale::Scene {
            self.visible = None;
            self.bounds = world.scene.instances.iter().map(Instance::bounds).collect();
        }
        if stale >= Stale::Surfaces {
            self.rasterize();
        }
        if stale >= Stale::Lights {
            self.times.pack = planning;
            self.times.organize = time(|| {
                let ranges = Some(self.gbuffer.depth_ranges());
                for (organizer, set) in self.organizers.iter_mut().zip(SETS) {
                    organizer.organize(self.plan.records(set), &frame.view, ranges, frame.passes);
                }
            });
            self.times.shadows = time(|| self.atlas.update(self.simd, &self.plan, &self.bounds));
        }
        Ok(())
    }

    fn rasterize(&mut self) {
        let Self { simd, opaque, visible, blended, gbuffer, times, .. } = self;
        let frame @ Frame { view, sample, .. } = self.plan.frame();
        let scene = &self.plan.world().scene;
        let viewport = Viewport::new(view, sample.offset);
        times.geometry = time(|| blended.fill(*simd, scene, &viewport, |_, it| it.is_blended()));
        if !self.is_callers_gbuffer {
            times.geometry += time(|| bin_opaque(opaque, visible, *simd, scene, frame));
            times.raster = time(|| gbuffer.resolve(*simd, scene, opaque, view, *sample));
        }
    }

    /// Makes later draws light a caller's own G-buffer, through its view, in place of the scene's
    /// opaque surfaces. The scene still gives shadow casters and blended surfaces. `None` goes back
    /// to rasterizing the scene. Either way, the frame that was drawn last is dropped.
    pub fn set_gbuffer(&mut self, gbuffer: Option<GBuffer>) {
        *self = Self { is_callers_gbuffer: gbuffer.is_some(), ..Self::new(self.simd) };
        if let Some(gbuffer) = gbuffer {
            self.gbuffer = gbuffer;
        }
    }

    /// Makes `image` the picture of `target`: exposed, through the tone curve, as opaque RGBA.
    pub fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) {
        self.shade(target, image);
    }

    /// Makes `image` the linear scene values of `target`, before exposure.
    pub fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) {
        self.shade(target, image);
    }

    /// What each light adds to the light targets in column `x` of row `y`: the listed set and then
    /// the baked, each with its points first. A light is left out if the pixel's tile does not list
    /// it and it adds nothing. Returns `None` for a pixel that is off the screen.
    pub fn contributions(&self, x: u32, y: u32) -> Option<Vec<Contribution>> {
        let [width, height] = self.plan.frame().view.size;
        (x < width && y < height)
            .then(|| self.with_inputs(|inputs| contributions(inputs, &self.plan, x, y)))
    }

    /// The instance whose opaque surface is in column `x` of row `y`. Returns `None` for sky, for a
    /// pixel that is off the screen, and for a caller's own G-buffer.
    pub fn instance_at(&self, x: u32, y: u32) -> Option<&Instance> {
        self.gbuffer.pixel(x, y).filter(|_| !self.is_callers_gbuffer)?;
        pick::instance_at(&self.plan, &self.opaque, x, y)
    }

    fn shade<P: Pixel>(&mut self, target: Target, image: &mut Image<P>) {
        self.times.shade =
            time(|| self.with_inputs(|inputs| shade(self.simd, inputs, target, image)));
    }

    fn with_inputs<T>(&self, work: impl FnOnce(&Inputs<'_>) -> T) -> T {
        let Self { plan, gbuffer, atlas, blended, .. } = self;
        let frame = plan.frame();
        let viewport = Viewport::new(&frame.view, frame.sample.offset);
        let blended = &Context::new(&plan.world().scene, blended, &viewport, frame.sample.mip_bias);
        let sets =
            &SETS.map(|set| ShadingLights::new(plan.records(set), self.lists(set), frame.passes));
        work(&Inputs { frame, gbuffer, atlas, blended, sets })
    }

    /// The plan of the frame that was drawn last, which holds its records.
    pub fn plan(&self) -> &FramePlan {
        &self.plan
    }

    /// The opaque surfaces of the frame that was drawn last.
    pub fn gbuffer(&self) -> &GBuffer {
        &self.gbuffer
    }

    /// The shadows of the frame that was drawn last.
    pub fn atlas(&self) -> &ShadowAtlas {
        &self.atlas
    }

    /// The tile lists of one set of lights in the frame that was drawn last.
    pub fn lists(&self, set: LightSet) -> &TileLists {
        self.organizers[set as usize].lists()
    }

    /// How long each stage took when it last ran.
    pub fn stage_times(&self) -> StageTimes {
        self.times
    }
}

impl RenderBackend for Renderer {
    fn kind(&self) -> BackendKind {
        BackendKind::Cpu
    }

    fn device_name(&self) -> String {
        self.simd.name().into()
    }

    fn draw(&mut self, world: &World, frame: Frame) -> Result<(), RenderError> {
        Ok(self.draw(world, frame)?)
    }

    fn forget(&mut self) {
        self.plan.forget();
        self.visible = None;
    }

    fn plan(&self) -> &FramePlan {
        &self.plan
    }

    fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) -> Result<(), RenderError> {
        self.shade(target, image);
        Ok(())
    }

    fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) -> Result<(), RenderError> {
        self.shade(target, image);
        Ok(())
    }

    fn listed_tiles(&self) -> Result<Cow<'_, TileLists>, RenderError> {
        Ok(Cow::Borrowed(self.lists(LightSet::Listed)))
    }

    fn depths(&self) -> Result<Image<f32>, RenderError> {
        Ok(self.gbuffer.depths())
    }

    fn atlas_image(&self) -> Result<Image<u16>, RenderError> {
        Ok(self.atlas.to_image())
    }

    fn draw_face(&mut self, face: &Face) -> Result<Image<u16>, RenderError> {
        check_size(&face.view)?;
        Ok(draw_face(self.simd, face, &self.plan.world().scene, &self.bounds))
    }

    fn timings(&self) -> Result<Timings, RenderError> {
        let StageTimes { geometry, raster, pack, organize, shadows, shade } = self.times;
        let names = ["geometry", "raster", "pack", "organize", "shadows", "shade"];
        Ok(names.into_iter().zip([geometry, raster, pack, organize, shadows, shade]).collect())
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

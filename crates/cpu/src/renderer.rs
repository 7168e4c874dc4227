use std::time::{Duration, Instant};

use soulslight_engine::{Light, LightSet, Organizer, Records, TileLists, lanes::SimdLevel};
use soulslight_scene::{Bounds, Frame, Image, Instance, Sample, Scene, Target};

use crate::{
    GBuffer, ShadowAtlas,
    light::{Inputs, Pixel, shade},
    occlusion::{CROWD, FIRST_WAVE, SHARED_CROWD, Visible},
    raster::{Bins, Horizon, MAX_SAMPLES, Projection},
    surface::Context,
};

/// A set of lights as the game's buffers hold it: records, and each tile's list of them.
#[derive(Debug, Default)]
pub struct SortedLights {
    records: Records,
    organizer: Organizer,
}

impl SortedLights {
    /// The records.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// The lists.
    pub fn lists(&self) -> &TileLists {
        self.organizer.lists()
    }
}

/// How long each stage took when it last ran.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timings {
    /// Culling, projecting and binning triangles.
    pub geometry: Duration,
    /// Covering pixels and working out their surfaces.
    pub raster: Duration,
    /// Making records.
    pub pack: Duration,
    /// Making tile lists.
    pub organize: Duration,
    /// Drawing the shadow faces that had changed.
    pub shadows: Duration,
    /// Lighting, blended surfaces, composition and the tone curve.
    pub shade: Duration,
}

/// Draws frames in three steps, each of which keeps its result and its memory.
///
/// After a change to the scene, the view or the sample, start from [`Renderer::rasterize`]; after
/// any other, from [`Renderer::place_lights`]. Then take as many images as are wanted.
#[derive(Debug)]
pub struct Renderer {
    /// The frame to draw.
    pub frame: Frame,
    simd: SimdLevel,
    /// Kept for shadows and blended surfaces, and to tell what the next scene has changed.
    scene: Scene,
    bounds: Vec<Bounds>,
    bins: Bins,
    blended: Bins,
    /// The samples that the caller has said will come.
    expected: Vec<Sample>,
    visible: Option<Visible>,
    atlas: ShadowAtlas,
    gbuffer: GBuffer,
    listed: SortedLights,
    baked: SortedLights,
    timings: Timings,
}

impl Renderer {
    /// A renderer on the widest instructions that the processor has.
    pub fn new(frame: Frame) -> Self {
        Self::with_simd(frame, SimdLevel::default())
    }

    /// A renderer on the given instructions.
    pub fn with_simd(frame: Frame, simd: SimdLevel) -> Self {
        let set = || SortedLights { records: Records::default(), organizer: Organizer::new(simd) };
        let (scene, bounds, bins, blended, atlas, timings) = Default::default();
        let gbuffer = GBuffer::empty(&frame.view);
        Self {
            frame,
            simd,
            scene,
            bounds,
            bins,
            blended,
            expected: Vec::new(),
            visible: None,
            atlas,
            gbuffer,
            listed: set(),
            baked: set(),
            timings,
        }
    }

    /// Draws the opaque surfaces of `scene` into the G-buffer.
    ///
    /// # Panics
    /// If an edge of the frame is 0 or over [`MAX_FRAME_EDGE`](soulslight_scene::MAX_FRAME_EDGE).
    pub fn rasterize(&mut self, scene: &Scene) {
        let Frame { view, sample, .. } = self.frame;
        let projection = Projection::new(&view, sample.offset);
        self.timings.geometry = time(|| {
            let changed = self.scene.update(scene);
            if !changed.is_empty() {
                self.visible = None;
                self.atlas.forget_near(&changed);
                self.bounds = scene.instances.iter().map(Instance::bounds).collect();
            }
            self.bin_opaque(scene, &projection);
            self.blended.fill(self.simd, scene, &projection, |_, instance| instance.is_blended());
        });
        self.timings.raster =
            time(|| self.gbuffer.resolve(self.simd, scene, &self.bins, &view, sample));
    }

    fn bin_opaque(&mut self, scene: &Scene, projection: &Projection) {
        let (Frame { view, sample, .. }, bins) = (&self.frame, &mut self.bins);
        self.expected.retain(|other| other != sample);
        if self.visible.as_mut().is_some_and(|visible| visible.take(view, *sample, bins)) {
            return;
        }
        let samples =
            [&[*sample], &self.expected[..self.expected.len().min(MAX_SAMPLES - 1)]].concat();
        self.visible = None;
        let crowd = if samples.len() > 1 { SHARED_CROWD } else { CROWD };
        if bins.choose(scene, view, |_, instance| !instance.is_blended()) < crowd {
            bins.project(self.simd, scene, projection, &Horizon::default());
        } else {
            let visible = Visible::find(bins, self.simd, (scene, view), &samples, FIRST_WAVE);
            self.visible.insert(visible).take(view, *sample, bins);
        }
    }

    /// Says that the next calls of [`Renderer::rasterize`] will differ only in having these
    /// samples. They then share the work on a crowded scene's triangles. No picture changes.
    pub fn expect_samples(&mut self, samples: &[Sample]) {
        self.expected = samples.to_vec();
    }

    /// Takes a caller's own G-buffer, and its view, in place of [`Renderer::rasterize`].
    /// Nothing then casts a shadow, and nothing is blended.
    pub fn set_gbuffer(&mut self, gbuffer: GBuffer) {
        self.frame.view = *gbuffer.view();
        self.gbuffer = gbuffer;
        (self.scene, self.bounds, self.blended, self.visible) = Default::default();
        self.forget_shadows();
    }

    /// Packs `lights` into records, sorts those into the G-buffer's tiles, and draws each shadow
    /// face whose light or casters have changed.
    ///
    /// # Panics
    /// If there is no G-buffer of the frame's view yet.
    pub fn place_lights(&mut self, lights: &[Light]) {
        self.place_light_sets(lights, lights);
    }

    /// As [`Renderer::place_lights`], with the live lights of `lights` and the baked ones of `baked`.
    pub fn place_light_sets(&mut self, lights: &[Light], baked: &[Light]) {
        assert!(*self.gbuffer.view() == self.frame.view, "rasterize after changing the view");
        let settings = self.frame.pack_settings();
        self.timings.pack = time(|| {
            self.listed.records.pack(lights, &settings, LightSet::Listed);
            let baked = if self.frame.baked { baked } else { &[] };
            self.baked.records.pack(baked, &settings, LightSet::Baked);
        });
        self.timings.organize = time(|| {
            for SortedLights { records, organizer } in [&mut self.listed, &mut self.baked] {
                organizer.organize(
                    records,
                    &settings.view,
                    Some(self.gbuffer.depth_ranges()),
                    self.frame.passes,
                );
            }
        });
        self.timings.shadows = time(|| {
            let layout = self.frame.atlas.unwrap_or(self.atlas.layout());
            self.atlas.update(
                self.simd,
                (&self.scene, &self.bounds),
                layout,
                &self.listed.records.faces,
            );
        });
    }

    /// Makes the next [`Renderer::place_lights`] draw every shadow face.
    pub fn forget_shadows(&mut self) {
        self.atlas.forget_all();
    }

    /// Makes `image` the picture of `target`: exposed, through the tone curve, as opaque RGBA.
    pub fn display(&mut self, target: Target, image: &mut Image<[u8; 4]>) {
        self.shade(target, image);
    }

    /// Makes `image` the linear scene values of `target`, before exposure.
    pub fn linear(&mut self, target: Target, image: &mut Image<[f32; 3]>) {
        self.shade(target, image);
    }

    fn shade<P: Pixel>(&mut self, target: Target, image: &mut Image<P>) {
        let Self { frame, gbuffer, atlas, .. } = &*self;
        let projection = Projection::new(&frame.view, frame.sample.offset);
        let blended = &Context::new(&self.scene, &self.blended, &projection, frame.sample.mip_bias);
        let (inputs, sets) =
            (Inputs { frame, gbuffer, atlas, blended }, [&self.listed, &self.baked]);
        self.timings.shade = time(|| shade(self.simd, inputs, &sets, target, image));
    }

    /// The surfaces that were drawn last.
    pub fn gbuffer(&self) -> &GBuffer {
        &self.gbuffer
    }

    /// The shadows of the lights that were placed last.
    pub fn atlas(&self) -> &ShadowAtlas {
        &self.atlas
    }

    /// One set of the lights that were placed last.
    pub fn lights(&self, set: LightSet) -> &SortedLights {
        match set {
            LightSet::Listed => &self.listed,
            LightSet::Baked => &self.baked,
        }
    }

    /// The instructions that it runs on.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// How long each stage took when it last ran.
    pub fn timings(&self) -> Timings {
        self.timings
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

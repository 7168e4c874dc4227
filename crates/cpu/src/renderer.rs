use std::time::{Duration, Instant};

use soulslight_engine::{Light, LightSet, Organizer, Records, TileLists, lanes::SimdLevel};
use soulslight_scene::{Frame, Image, Scene};

use crate::{
    GBuffer, Target,
    light::{Pixel, shade},
    raster::{Bins, Projection},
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
    /// Lighting, composition and the tone curve.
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
    bins: Bins,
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
        let (bins, timings) = Default::default();
        let gbuffer = GBuffer::empty(&frame.view);
        Self { frame, simd, bins, gbuffer, listed: set(), baked: set(), timings }
    }

    /// Draws the opaque surfaces of `scene` into the G-buffer.
    ///
    /// # Panics
    /// If an edge of the frame is 0 or over [`MAX_FRAME_EDGE`](soulslight_scene::MAX_FRAME_EDGE).
    pub fn rasterize(&mut self, scene: &Scene) {
        let Frame { view, sample, .. } = self.frame;
        let projection = Projection::new(&view, sample.offset);
        self.timings.geometry = time(|| self.bins.fill(self.simd, scene, &projection, |_| true));
        self.timings.raster =
            time(|| self.gbuffer.resolve(self.simd, scene, &self.bins, &view, sample));
    }

    /// Takes a caller's own G-buffer, and its view, in place of [`Renderer::rasterize`].
    pub fn set_gbuffer(&mut self, gbuffer: GBuffer) {
        self.frame.view = *gbuffer.view();
        self.gbuffer = gbuffer;
    }

    /// Packs `lights` into records, and sorts those into the G-buffer's tiles.
    ///
    /// # Panics
    /// If there is no G-buffer of the frame's view yet.
    pub fn place_lights(&mut self, lights: &[Light]) {
        assert!(*self.gbuffer.view() == self.frame.view, "rasterize after changing the view");
        let settings = self.frame.pack_settings();
        self.timings.pack = time(|| {
            self.listed.records.pack(lights, &settings, LightSet::Listed);
            let baked = if self.frame.baked { lights } else { &[] };
            self.baked.records.pack(baked, &settings, LightSet::Baked);
        });
        self.timings.organize = time(|| {
            for SortedLights { records, organizer } in [&mut self.listed, &mut self.baked] {
                organizer.organize(records, &settings.view, Some(self.gbuffer.depth_ranges()));
            }
        });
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
        let sets = [&self.listed, &self.baked];
        self.timings.shade =
            time(|| shade(self.simd, &self.gbuffer, &self.frame, &sets, target, image));
    }

    /// The surfaces that were drawn last.
    pub fn gbuffer(&self) -> &GBuffer {
        &self.gbuffer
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

//! Stills, as the mean of several samples.

use rayon::prelude::*;
use soulslight_edit::Result;
use soulslight_scene::{Frame, Image, RenderBackend, RenderError, Sample, Target, World};

use super::{
    Renderer,
    debug_views::{debug_picture, debug_values},
};

/// Samples a pixel in a still, unless the user says otherwise.
pub const DEFAULT_SAMPLES: u8 = 4;

/// What a picture shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Show {
    /// Surfaces under all their light.
    Lit,
    /// The diffuse light, before albedo.
    Diffuse,
    /// The specular light.
    Specular,
    /// World-space normals. A display picture has 0.5 + 0.5 × each component.
    Normal,
    /// Reversed depth. A display picture runs from white at its nearest surface to dark.
    Depth,
    /// How many lights each tile lists. A display picture is a heat map with a legend.
    Tiles,
    /// Each surface's depth slice. A display picture is a heat map with a legend.
    Slices,
    /// The part of the shadow atlas that is in use, whatever the frame's size. A display picture
    /// is enlarged, and runs from white at a light to dark at its radius.
    Atlas,
}

impl Show {
    /// Each view, with its name.
    pub const ALL: [(&str, Self); 8] = [
        ("lit", Self::Lit),
        ("diffuse", Self::Diffuse),
        ("specular", Self::Specular),
        ("normal", Self::Normal),
        ("depth", Self::Depth),
        ("tiles", Self::Tiles),
        ("slices", Self::Slices),
        ("atlas", Self::Atlas),
    ];

    fn target(self) -> Option<Target> {
        match self {
            Self::Lit => Some(Target::Lit),
            Self::Diffuse => Some(Target::Diffuse),
            Self::Specular => Some(Target::Specular),
            _ => None,
        }
    }
}

impl Renderer {
    /// A picture of `frame` for the display, as opaque RGBA. Views of light are the mean of
    /// `samples` frames, each sampled at another place in the pixel. The others show each pixel's
    /// centre.
    pub fn picture(
        &mut self,
        world: &World,
        frame: Frame,
        show: Show,
        samples: u8,
    ) -> Result<Image<[u8; 4]>> {
        let Some(target) = show.target() else {
            let lit = (show == Show::Tiles).then(|| self.picture(world, frame, Show::Lit, 1));
            return Ok(debug_picture(self.on_cpu(world, frame)?, show, lit.transpose()?));
        };
        let shade = |backend: &mut dyn RenderBackend, image: &mut _| backend.display(target, image);
        self.mean(world, frame, samples, shade)
    }

    /// A picture of `frame` as linear numbers: light in scene units before exposure, normals from
    /// -1 to 1, reversed depth, a count of lights, or a slice (-1 for sky).
    pub fn values(
        &mut self,
        world: &World,
        frame: Frame,
        show: Show,
        samples: u8,
    ) -> Result<Image<[f32; 3]>> {
        let Some(target) = show.target() else {
            return Ok(debug_values(self.on_cpu(world, frame)?, show));
        };
        let shade = |backend: &mut dyn RenderBackend, image: &mut _| backend.linear(target, image);
        self.mean(world, frame, samples, shade)
    }

    fn mean<T: Channel, const N: usize>(
        &mut self,
        world: &World,
        frame: Frame,
        samples: u8,
        shade: impl Fn(&mut dyn RenderBackend, &mut Image<[T; N]>) -> Result<(), RenderError>,
    ) -> Result<Image<[T; N]>> {
        const CHUNK: usize = 1 << 16;
        let mut image = Image { size: [0; 2], pixels: Vec::new() };
        if samples <= 1 {
            self.draw(world, frame, |backend| shade(backend, &mut image))?;
            return Ok(image);
        }
        let mut sums = Vec::new();
        for (done, sample) in (1..=samples).zip(Sample::pattern(samples.into())) {
            self.draw(world, Frame { sample, ..frame }, |backend| shade(backend, &mut image))?;
            let values = image.pixels.as_flattened_mut();
            if sums.is_empty() {
                sums = vec![T::Sum::default(); values.len()];
            }
            let chunks = sums.par_chunks_mut(CHUNK).zip(values.par_chunks_mut(CHUNK));
            chunks.for_each(|(sums, values)| {
                // Writing before reading saves each new page a second, far dearer fault.
                if done == 1 {
                    sums.fill(T::Sum::default());
                }
                sums.iter_mut().zip(&*values).for_each(|(sum, &value)| *sum += value.into());
                if done == samples {
                    values.iter_mut().zip(sums).for_each(|(it, sum)| *it = T::mean(*sum, samples));
                }
            });
        }
        Ok(image)
    }
}

/// One channel of a pixel, whose samples can be averaged.
trait Channel: Copy + Send + Sync {
    type Sum: Copy + Default + Send + Sync + From<Self> + std::ops::AddAssign;
    fn mean(sum: Self::Sum, count: u8) -> Self;
}

impl Channel for u8 {
    type Sum = u16;

    fn mean(sum: u16, count: u8) -> Self {
        (f32::from(sum) / f32::from(count) + 0.5) as u8
    }
}

impl Channel for f32 {
    type Sum = f32;

    fn mean(sum: f32, count: u8) -> Self {
        sum / f32::from(count)
    }
}

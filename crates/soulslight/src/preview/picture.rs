//! Stills and debug views.

use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;
use soulslight_cpu::Surface;
use soulslight_engine::{DepthRange, LightSet, Slices, TILE_SIZE, shadow::DEPTH_STEPS};
use soulslight_scene::{Frame, Image, Sample, Target};

use super::{Drawer, Preview, overlay};
use crate::{ImageFormat, Result, save_exr, save_png};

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
    /// Each one, with its name on the command line.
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

impl Preview {
    /// Draws and saves a picture, as the PNG or EXR file that `path` names.
    pub fn save(&mut self, show: Show, samples: u8, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match ImageFormat::of(path)? {
            ImageFormat::Png => save_png(&self.picture(show, samples)?, path),
            ImageFormat::Exr => save_exr(&self.values(show, samples)?, path),
        }
    }

    /// A picture for the display, as opaque RGBA. Views of light are the mean of `samples` frames,
    /// each sampled at another place in the pixel; the rest show each pixel's centre.
    pub fn picture(&mut self, show: Show, samples: u8) -> Result<Image<[u8; 4]>> {
        let byte = |value: f32| (value * 255.0).round() as u8;
        let opaque = |color: Vec3| [byte(color.x), byte(color.y), byte(color.z), u8::MAX];
        Ok(match (show.target(), show) {
            (Some(target), _) => self.mean(
                samples,
                |drawer, image| drawer.display(target, image),
                |sum: &mut u16, value| *sum += u16::from(value),
                |sum, count| (f32::from(sum) / count + 0.5) as u8,
            )?,
            (_, Show::Normal) => {
                let to_world = self.frame().view.rotation.transpose();
                self.surfaces(opaque(Vec3::ZERO), |_, surface| {
                    opaque(to_world * Vec3::from(surface.normal.0) * 0.5 + 0.5)
                })
            }
            (_, Show::Depth) => {
                let ranges = self.renderer().gbuffer().depth_ranges().iter();
                let DepthRange { near, far } = ranges.fold(DepthRange::EMPTY, |all, tile| {
                    DepthRange { near: all.near.min(tile.near), far: all.far.max(tile.far) }
                });
                let stops = (far / near).log2().max(0.01);
                self.surfaces(opaque(Vec3::ZERO), |position, _| {
                    opaque(Vec3::splat(1.0 - 0.9 * (position.z / near).log2() / stops))
                })
            }
            (_, Show::Slices) => {
                let (slices, last) = (Slices::new(&self.frame().view), Slices::COUNT - 1);
                let mut picture = self.surfaces(opaque(Vec3::ZERO), |position, surface| {
                    let facing = -position.normalize().dot(surface.normal.0.into());
                    opaque(
                        overlay::slice_color(slices.at(position.z)) / 255.0 * (0.6 + 0.4 * facing),
                    )
                });
                overlay::legend(&mut picture, "DEPTH SLICE", last, overlay::slice_color);
                picture
            }
            (_, Show::Atlas) => self.atlas_picture(),
            _ => {
                let mut picture = self.picture(Show::Lit, 1)?;
                overlay::heat_map(&mut picture, &self.lights_per_tile());
                picture
            }
        })
    }

    /// The same as linear numbers: light in scene units before exposure, normals from -1 to 1,
    /// reversed depth, a count of lights, or a slice (-1 for sky).
    pub fn values(&mut self, show: Show, samples: u8) -> Result<Image<[f32; 3]>> {
        Ok(match (show.target(), show) {
            (Some(target), _) => self.mean(
                samples,
                |drawer, image| drawer.linear(target, image),
                |sum: &mut f32, value| *sum += value,
                |sum, count| sum / count,
            )?,
            (_, Show::Normal) => {
                let to_world = self.frame().view.rotation.transpose();
                self.surfaces([0.0; 3], |_, surface| {
                    (to_world * Vec3::from(surface.normal.0)).into()
                })
            }
            (_, Show::Depth) => {
                let Image { size, pixels } = self.renderer().gbuffer().depths();
                Image { size, pixels: pixels.into_iter().map(|depth| [depth; 3]).collect() }
            }
            (_, Show::Slices) => {
                let slices = Slices::new(&self.frame().view);
                self.surfaces([-1.0; 3], |position, _| [slices.at(position.z) as f32; 3])
            }
            (_, Show::Atlas) => {
                let atlas = self.renderer().atlas();
                let Image { size, pixels } =
                    atlas.to_image().padded([atlas.layout().cell_size(); 2]);
                Image {
                    size,
                    pixels: pixels
                        .into_iter()
                        .map(|steps| [f32::from(steps) / DEPTH_STEPS; 3])
                        .collect(),
                }
            }
            _ => {
                let (counts, view) = (self.lights_per_tile(), self.frame().view);
                let tile = |x: u32, y: u32| {
                    y as usize / TILE_SIZE * view.tile_grid()[0] + x as usize / TILE_SIZE
                };
                from_fn(view.size, |x, y| [counts[tile(x, y)] as f32; 3])
            }
        })
    }

    fn atlas_picture(&mut self) -> Image<[u8; 4]> {
        let width = self.frame().view.size[0];
        let renderer = self.renderer();
        let (layout, faces) =
            (renderer.atlas().layout(), &renderer.lights(LightSet::Listed).records().faces);
        let atlas = renderer.atlas().to_image().padded([layout.cell_size(); 2]);
        let zoom = (width / atlas.size[0]).max(1);
        from_fn(atlas.size.map(|edge| edge * zoom), |x, y| {
            let texel = [x / zoom, y / zoom];
            let in_region = texel.iter().all(|at| at % layout.cell_size() < layout.region_size());
            let Some(face) = faces.get(layout.region_at(texel)).filter(|_| in_region) else {
                return [16, 20, 48, u8::MAX];
            };
            let ([a, b], steps) = (face.view.depth_terms(), atlas.at(texel[0], texel[1]));
            let distance = a / (f32::from(steps) / DEPTH_STEPS + b) / face.view.far;
            let grey = if steps == 0 { 0 } else { (255.0 - 215.0 * distance) as u8 };
            [grey, grey, grey, u8::MAX]
        })
    }

    fn lights_per_tile(&mut self) -> Vec<usize> {
        let lookup = self.renderer().lights(LightSet::Listed).lists().lookup();
        lookup.iter().map(|tile| usize::from(tile.points + tile.spots)).collect()
    }

    /// An image of `pixel` of each view-space position and surface.
    fn surfaces<P: Copy + Send + Sync>(
        &mut self,
        sky: P,
        pixel: impl Fn(Vec3, Surface) -> P + Sync,
    ) -> Image<P> {
        let gbuffer = self.renderer().gbuffer();
        from_fn(gbuffer.view().size, |x, y| {
            gbuffer.pixel(x, y).map_or(sky, |(at, surface)| pixel(at, surface))
        })
    }

    fn mean<T, Sum, const N: usize>(
        &mut self,
        samples: u8,
        shade: impl Fn(&mut dyn Drawer, &mut Image<[T; N]>) -> Result<()>,
        add: impl Fn(&mut Sum, T) + Sync,
        divide: impl Fn(Sum, f32) -> T + Sync,
    ) -> Result<Image<[T; N]>>
    where
        T: Copy + Send + Sync,
        Sum: Copy + Default + Send + Sync,
    {
        const CHUNK: usize = 1 << 16;
        let mut image = Image { size: [0; 2], pixels: Vec::new() };
        if samples <= 1 {
            self.drawn(self.frame, |drawer| shade(drawer, &mut image))?;
            return Ok(image);
        }
        let (mut sums, pattern) = (Vec::new(), Vec::from_iter(Sample::pattern(samples.into())));
        self.expect_samples(&pattern);
        for (done, sample) in (1..=samples).zip(pattern) {
            self.drawn(Frame { sample, ..self.frame }, |drawer| shade(drawer, &mut image))?;
            let values = image.pixels.as_flattened_mut();
            if sums.is_empty() {
                sums = vec![Sum::default(); values.len()];
            }
            sums.par_chunks_mut(CHUNK).zip(values.par_chunks_mut(CHUNK)).for_each(
                |(sums, values)| {
                    // Writing before reading saves each new page a second, far dearer fault.
                    if done == 1 {
                        sums.fill(Sum::default());
                    }
                    sums.iter_mut().zip(&*values).for_each(|(sum, &value)| add(sum, value));
                    if done == samples {
                        values
                            .iter_mut()
                            .zip(sums)
                            .for_each(|(value, sum)| *value = divide(*sum, samples.into()));
                    }
                },
            );
        }
        Ok(image)
    }
}

fn from_fn<P: Send>(size: [u32; 2], pixel: impl Fn(u32, u32) -> P + Sync) -> Image<P> {
    let pixels = (0..size[0] * size[1]).into_par_iter().map(|at| pixel(at % size[0], at / size[0]));
    Image { size, pixels: pixels.collect() }
}

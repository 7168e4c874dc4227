//! Pictures of what a frame holds besides light.

use glam::Vec3;
use rayon::prelude::*;
use soulslight_cpu::{self as cpu, Surface};
use soulslight_engine::{DepthRange, LightSet, Slices, TILE_SIZE, shadow::DEPTH_STEPS};
use soulslight_scene::Image;

use super::{Show, overlay};

/// A view that is not of light. The heat map of tiles lies over the `lit` picture.
pub(super) fn debug_picture(
    cpu: &cpu::Renderer,
    show: Show,
    lit: Option<Image<[u8; 4]>>,
) -> Image<[u8; 4]> {
    let opaque = |color: Vec3| (color * 255.0).round().extend(255.0).to_array().map(|it| it as u8);
    let (view, black) = (&cpu.plan().frame().view, opaque(Vec3::ZERO));
    match (show, lit) {
        (_, Some(mut picture)) => {
            overlay::heat_map(&mut picture, &lights_per_tile(cpu));
            picture
        }
        (Show::Normal, _) => {
            surfaces(cpu, black, |_, it| opaque(world_normal(cpu, it) * 0.5 + 0.5))
        }
        (Show::Depth, _) => {
            let DepthRange { near, far } =
                cpu.gbuffer().depth_ranges().iter().fold(DepthRange::EMPTY, |all, tile| {
                    DepthRange { near: all.near.min(tile.near), far: all.far.max(tile.far) }
                });
            let stops = (far / near).log2().max(0.01);
            surfaces(cpu, black, |at, _| {
                opaque(Vec3::splat(1.0 - 0.9 * (at.z / near).log2() / stops))
            })
        }
        (Show::Slices, _) => {
            let slices = Slices::new(view);
            let mut picture = surfaces(cpu, black, |at, surface| {
                let facing = -at.normalize().dot(surface.normal.0.into());
                opaque(overlay::slice_color(slices.at(at.z)) / 255.0 * (0.6 + 0.4 * facing))
            });
            overlay::legend(&mut picture, "DEPTH SLICE", Slices::COUNT - 1, overlay::slice_color);
            picture
        }
        _ => atlas_picture(cpu),
    }
}

pub(super) fn debug_values(cpu: &cpu::Renderer, show: Show) -> Image<[f32; 3]> {
    let view = &cpu.plan().frame().view;
    match show {
        Show::Normal => surfaces(cpu, [0.0; 3], |_, surface| world_normal(cpu, surface).into()),
        Show::Depth => grey(cpu.gbuffer().depths(), |depth| depth),
        Show::Slices => {
            let slices = Slices::new(view);
            surfaces(cpu, [-1.0; 3], |at, _| [slices.at(at.z) as f32; 3])
        }
        Show::Atlas => grey(atlas(cpu), |steps| f32::from(steps) / DEPTH_STEPS),
        _ => {
            let counts = lights_per_tile(cpu);
            let tile = |x, y| y as usize / TILE_SIZE * view.tile_grid()[0] + x as usize / TILE_SIZE;
            from_fn(view.size, |x, y| [counts[tile(x, y)] as f32; 3])
        }
    }
}

pub(crate) fn grey<T>(
    Image { size, pixels }: Image<T>,
    value: impl Fn(T) -> f32,
) -> Image<[f32; 3]> {
    Image { size, pixels: pixels.into_iter().map(|pixel| [value(pixel); 3]).collect() }
}

fn world_normal(cpu: &cpu::Renderer, surface: Surface) -> Vec3 {
    cpu.plan().frame().view.rotation.transpose() * Vec3::from(surface.normal.0)
}

fn atlas(cpu: &cpu::Renderer) -> Image<u16> {
    cpu.atlas().to_image().padded([cpu.plan().atlas().cell_size(); 2])
}

fn atlas_picture(cpu: &cpu::Renderer) -> Image<[u8; 4]> {
    let atlas = atlas(cpu);
    let faces = &cpu.plan().records(LightSet::Listed).faces;
    let zoom = (cpu.plan().frame().view.size[0] / atlas.size[0]).max(1);
    from_fn(atlas.size.map(|edge| edge * zoom), |x, y| {
        let texel = [x / zoom, y / zoom];
        let Some(face) = cpu.atlas().region_at(texel).map(|index| &faces[index]) else {
            return [16, 20, 48, u8::MAX];
        };
        let steps = atlas.at(texel[0], texel[1]);
        let distance = face.view.view_depth(f32::from(steps) / DEPTH_STEPS) / face.view.far;
        let grey = if steps == 0 { 0 } else { (255.0 - 215.0 * distance) as u8 };
        [grey, grey, grey, u8::MAX]
    })
}

fn lights_per_tile(cpu: &cpu::Renderer) -> Vec<usize> {
    let lookup = cpu.lists(LightSet::Listed).lookup();
    lookup.iter().map(|tile| usize::from(tile.points + tile.spots)).collect()
}

/// An image of `pixel` of each view-space position and surface.
fn surfaces<P: Copy + Send + Sync>(
    cpu: &cpu::Renderer,
    sky: P,
    pixel: impl Fn(Vec3, Surface) -> P + Sync,
) -> Image<P> {
    let gbuffer = cpu.gbuffer();
    from_fn(gbuffer.view().size, |x, y| {
        gbuffer.pixel(x, y).map_or(sky, |(at, surface)| pixel(at, surface))
    })
}

fn from_fn<P: Send>(size: [u32; 2], pixel: impl Fn(u32, u32) -> P + Sync) -> Image<P> {
    let pixels = (0..size[0] * size[1]).into_par_iter().map(|at| pixel(at % size[0], at / size[0]));
    Image { size, pixels: pixels.collect() }
}

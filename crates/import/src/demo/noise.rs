//! Seeded chance, and the textures painted from it.

use std::sync::Arc;

use glam::{FloatExt, Vec2, Vec3, Vec4, vec2};
use rayon::prelude::*;
use soulslight_scene::{Encoding, Texture, TextureMap};

use crate::shapes::grid;

/// Random numbers that are the same on every run.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.0.f32())
    }

    /// Up to `reach` either way along each axis.
    pub fn offset(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }
}

/// Cloudy values about 0.5, which repeat every 1 along both axes.
pub struct Noise(Vec<f32>);

impl Noise {
    const EDGE: u32 = 256;

    pub fn new() -> Self {
        let mut dice = Dice::new(1);
        let mut values = vec![0.5; 4];
        // Each octave is the last at twice the size, plus finer and fainter chance.
        for edge in (2..=Self::EDGE.ilog2()).map(|octave| 1_u32 << octave) {
            let reach = 0.3 * (4.0 / edge as f32).powf(0.45);
            let finer = grid(edge, edge).map(|[x, y]| {
                let at = (vec2(x as f32, y as f32) - 0.5) / 2.0;
                blend(&values, edge / 2, at) + dice.between(-reach, reach)
            });
            values = finer.collect();
        }
        Self(values)
    }

    pub fn at(&self, point: Vec2) -> f32 {
        blend(&self.0, Self::EDGE, point * Self::EDGE as f32)
    }
}

/// Between the four nearest of a repeating square of `values`, whose `edge` is a power of two.
fn blend(values: &[f32], edge: u32, point: Vec2) -> f32 {
    let cell = point.floor();
    let within = point - cell;
    let wrapped = |start: f32, step: i32| (start as i32 + step) as u32 & (edge - 1);
    let value = |x, y| values[(wrapped(cell.y, y) * edge + wrapped(cell.x, x)) as usize];
    let row = |y| value(0, y).lerp(value(1, y), within.x);
    row(0).lerp(row(1), within.y)
}

/// Rises smoothly from 0 where `value` is `from` to 1 where it is `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A square map of `edge` texels, whose stored values from 0 to 1 are `texel(uv)`.
pub fn paint(
    edge: u32,
    encoding: Encoding,
    texel: impl Fn(Vec2) -> Vec4 + Sync,
) -> Option<TextureMap> {
    let bytes = |index: u32| {
        let uv = (vec2((index % edge) as f32, (index / edge) as f32) + 0.5) / edge as f32;
        (texel(uv) * 255.0 + 0.5).to_array().map(|value| value as u8)
    };
    let texels: Vec<[u8; 4]> = (0..edge * edge).into_par_iter().map(bytes).collect();
    let texture =
        Texture::new([edge; 2], &texels, encoding).expect("it has a texel for each place");
    Some(Arc::new(texture).into())
}

/// The normal map of a surface that stands `height(uv)` proud, in widths of the map.
pub fn emboss(edge: u32, height: impl Fn(Vec2) -> f32 + Sync) -> Option<TextureMap> {
    let step = 1.0 / edge as f32;
    paint(edge, Encoding::Linear, |uv| {
        let fall = height(uv) - vec2(height(uv + Vec2::X * step), height(uv - Vec2::Y * step));
        (fall.extend(step).normalize() * 0.5 + 0.5).extend(1.0)
    })
}

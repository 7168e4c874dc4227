//! From the light targets to scene values, and from those to pixels.

use glam::Vec3;
use soulslight_engine::{
    lanes::{Ints, Kernel, Lanes, SimdLevel, Vector},
    shading::{ambient_reflection, diffuse_albedo, reflectance},
};
use soulslight_scene::{Frame, Target};

use super::accumulate::LightTargets;
use crate::{
    gbuffer::{Summary, Tile},
    surface::Surface,
    tile::{ColorPlanes, Place, Plane, Window, vectors},
};

/// Above any real value, and low enough that sums and exposure leave it finite.
const BRIGHTEST: f32 = 1e30;

#[inline(always)]
pub(super) fn compose<F: Lanes>(
    zero: F,
    targets: &LightTargets,
    (tile, summary, place): (&Tile, Summary, &Place),
    frame: &Frame,
    target: Target,
    color: &mut ColorPlanes,
) {
    let sky = Vector([zero.splat(if target == Target::Lit { frame.sky() } else { 0.0 }); 3]);
    for at in vectors::<F>() {
        let surface = tile.load(zero, at, summary.has_extras);
        let (diffuse, specular) = (targets.diffuse.load(zero, at), targets.specular.load(zero, at));
        let value = match target {
            Target::Lit => {
                let ray = place.position(at, zero.splat(1.0));
                let facing = -surface.normal.dot(ray) / ray.dot(ray).sqrt();
                lit(frame, &surface, facing, diffuse, specular)
            }
            Target::Diffuse => diffuse,
            Target::Specular => {
                specular * reflectance(frame.profile, surface.albedo, surface.metal)
            }
        };
        let covered = zero.load(&tile.depths[at..]).positive();
        color.store(at, Vector::select(covered, finite(value), sky));
    }
}

/// The scene value of a surface under its local light and the ambient stand-in. `facing` is N·V.
#[inline(always)]
pub(super) fn lit<F: Lanes>(
    frame: &Frame,
    surface: &Surface<F>,
    facing: F,
    diffuse: Vector<F>,
    specular: Vector<F>,
) -> Vector<F> {
    let up = Vector::splat(surface.gloss, &(frame.view.rotation * Vec3::Y).to_array());
    let [slope, middle] = frame.hemisphere();
    let ambient = surface.normal.dot(up).affine(slope, middle);
    let Surface { albedo, gloss, metal, emission, .. } = *surface;
    let reflectance = reflectance(frame.profile, albedo, metal);
    let mut value = (diffuse + ambient) * diffuse_albedo(frame.profile, albedo, metal)
        + specular * reflectance
        + ambient_reflection(facing, gloss, reflectance) * ambient
        + emission;
    for channel in &mut value.0 {
        *channel = channel.max_scalar(0.0);
    }
    value
}

/// NaN becomes 0, and infinity [`BRIGHTEST`].
#[inline(always)]
pub(super) fn finite<F: Lanes>(mut color: Vector<F>) -> Vector<F> {
    for channel in &mut color.0 {
        *channel =
            channel.only(channel.at_most(*channel)).max_scalar(-BRIGHTEST).min_scalar(BRIGHTEST);
    }
    color
}

/// A form that an image's pixels can take.
pub trait Pixel: Copy + Default + Send {
    fn write(simd: SimdLevel, frame: &Frame, color: &ColorPlanes, window: &mut Window<'_, Self>);
}

/// Scene values as they are.
impl Pixel for [f32; 3] {
    fn write(_: SimdLevel, _: &Frame, color: &ColorPlanes, window: &mut Window<'_, Self>) {
        window.fill(|at| color.pixel(at));
    }
}

/// Exposed, through the tone curve, and opaque.
impl Pixel for [u8; 4] {
    fn write(simd: SimdLevel, frame: &Frame, color: &ColorPlanes, window: &mut Window<'_, Self>) {
        simd.run(Display { frame, color, window });
    }
}

struct Display<'a, 'image> {
    frame: &'a Frame,
    color: &'a ColorPlanes,
    window: &'a mut Window<'image, [u8; 4]>,
}

impl Kernel for Display<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Frame { exposure, profile, .. } = *self.frame;
        let mut words = Plane::<u32>::default();
        for at in vectors::<F>() {
            let mut word = zero.splat_int(0xFF << 24);
            for (channel, value) in self.color.load(zero, at).0.into_iter().enumerate() {
                let display = profile.tone_curve.display(value.max_scalar(0.0) * exposure);
                word = word | display.affine(255.0, 0.5).truncate() << (8 * channel);
            }
            word.store(&mut words[at..]);
        }
        self.window.fill(
            #[inline(always)]
            |at| words[at].to_le_bytes(),
        );
    }
}

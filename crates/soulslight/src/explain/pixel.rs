//! What each light adds to one pixel.

use glam::Vec3;
use serde::{Serialize, Serializer};
use soulslight_cpu::{self as cpu, Contribution, RecordKind};
use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::{Entry, LightPass, LightSet, Slices, TILE_SIZE};
use soulslight_import::Subject;
use soulslight_scene::{Image, Target};

use super::{SourceAtPixel, baked_bank};
use crate::serialize::{Floats, floats};

/// The names of a light's terms at a pixel. `docs/lighting.md` gives the formula of each.
pub const TERM_NAMES: [&str; 9] = [
    "distance",
    "window",
    "cone",
    "attenuation",
    "wrap",
    "lambert",
    "back_light",
    "lobe",
    "shadow",
];

/// One pixel's tile, surface and lights. Light is in scene units, before exposure.
#[derive(Debug, Clone, Serialize)]
pub struct PixelReport {
    /// The pixel's column and row, from the top left.
    pub pixel: [u32; 2],
    /// The column and row of the pixel's tile.
    pub tile: [usize; 2],
    /// The opaque surface at the pixel, or `None` for sky.
    pub surface: Option<SurfaceAtPixel>,
    /// Where that surface comes from, if it is of one of the game's models.
    pub source: Option<SourceAtPixel>,
    /// The lights that the tile lists or that light the pixel, and then the baked ones.
    pub lights: Vec<LightAtPixel>,
    /// The sum of the diffuse light of the listed lights.
    #[serde(serialize_with = "floats")]
    pub diffuse: Vec3,
    /// The sum of the specular light of the listed lights.
    #[serde(serialize_with = "floats")]
    pub specular: Vec3,
    /// The sum of the baked light.
    #[serde(serialize_with = "floats")]
    pub baked_diffuse: Vec3,
    /// The pixel's linear value.
    #[serde(serialize_with = "floats")]
    pub scene_value: Vec3,
    /// The pixel's red, green and blue on the display.
    pub display: [u8; 3],
}

/// The surface at a pixel, in the world: left-handed, +Y up, metres.
#[derive(Debug, Clone, Serialize)]
pub struct SurfaceAtPixel {
    /// Where the surface is.
    #[serde(serialize_with = "floats")]
    pub position: Vec3,
    /// The surface's unit normal.
    #[serde(serialize_with = "floats")]
    pub normal: Vec3,
    /// The distance from the camera, along the direction that it looks in.
    #[serde(serialize_with = "floats")]
    pub depth: f32,
    /// The depth slice, a whole number from 0.
    #[serde(serialize_with = "floats")]
    pub slice: f32,
    /// The surface's linear colour.
    #[serde(serialize_with = "floats")]
    pub albedo: Vec3,
    /// From 0 for matte to 1 for polished.
    #[serde(serialize_with = "floats")]
    pub gloss: f32,
    /// From 0 for no metal to 1 for bare metal.
    #[serde(serialize_with = "floats")]
    pub metal: f32,
    /// From 0 for opaque to 1 for cloth and leaves that light shines through.
    #[serde(serialize_with = "floats")]
    pub translucency: f32,
    /// The light that the surface gives off, in scene units.
    #[serde(serialize_with = "floats")]
    pub emission: Vec3,
}

/// What one light adds to a pixel.
#[derive(Debug, Clone, Serialize)]
pub struct LightAtPixel {
    /// The light's index, or `None` for baked light whose own light has been removed from the bank.
    pub light: Option<usize>,
    /// The light's name.
    pub name: String,
    /// `point` or `spot`.
    pub kind: &'static str,
    /// Whether this is baked light.
    pub baked: bool,
    /// The index of the light's record among those of its kind.
    pub record_index: usize,
    /// `tiled` or `per-light`: the pass that draws the light on the tile's opaque surfaces.
    pub pass: Option<&'static str>,
    /// The slice bits of the light's entry in the tile's list, if it has one.
    pub slices: Option<u16>,
    /// Whether that entry says that the light reaches opaque surfaces.
    pub bit_31: Option<bool>,
    /// The values of [`TERM_NAMES`], unless there is no surface or the record is not finite.
    #[serde(serialize_with = "named")]
    pub terms: Option<[f32; TERM_NAMES.len()]>,
    /// What the light adds to the diffuse target.
    #[serde(serialize_with = "floats")]
    pub diffuse: Vec3,
    /// What the light adds to the specular target.
    #[serde(serialize_with = "floats")]
    pub specular: Vec3,
}

fn named<S: Serializer>(
    terms: &Option<[f32; TERM_NAMES.len()]>,
    out: S,
) -> Result<S::Ok, S::Error> {
    match terms {
        Some(terms) => out.collect_map(TERM_NAMES.into_iter().zip(terms.iter().map(f32::exact))),
        None => out.serialize_none(),
    }
}

impl SurfaceAtPixel {
    /// Each field's name and numbers, in order.
    pub fn values(&self) -> [(&'static str, Vec<f32>); 9] {
        let parts = |vector: Vec3| vector.to_array().into();
        [
            ("position", parts(self.position)),
            ("normal", parts(self.normal)),
            ("depth", vec![self.depth]),
            ("slice", vec![self.slice]),
            ("albedo", parts(self.albedo)),
            ("gloss", vec![self.gloss]),
            ("metal", vec![self.metal]),
            ("translucency", vec![self.translucency]),
            ("emission", parts(self.emission)),
        ]
    }
}

/// Explains the centre of the pixel in column `x` of row `y` of the frame that `cpu` holds.
pub(crate) fn explain_pixel(
    cpu: &mut cpu::Renderer,
    subject: &Subject,
    x: u32,
    y: u32,
) -> Result<PixelReport> {
    let (frame, lighting) = (*cpu.plan().frame(), &subject.lighting);
    let view = &frame.view;
    let contributions = cpu.contributions(x, y).ok_or_else(|| {
        let range = format!("0,0 at the top left to {},{}", view.size[0] - 1, view.size[1] - 1);
        Error::new(
            ErrorKind::Invalid,
            format!("pixel {x},{y} is outside the picture, which runs from {range}"),
        )
    })?;
    let (baked, matching) = baked_bank(cpu, lighting);
    let named = |it: &Contribution| match it.set {
        LightSet::Listed => {
            at_pixel(it, Some(it.light), lighting.name_of(it.light).unwrap_or_default())
        }
        LightSet::Baked => {
            at_pixel(it, matching.new_of_old[it.light], baked.lights[it.light].name.clone())
        }
    };
    let lights = Vec::from_iter(contributions.iter().map(named));
    let of_set = |baked| lights.iter().filter(move |light| light.baked == baked);
    let mut linear = Image::default();
    cpu.linear(Target::Lit, &mut linear);
    let shown = |value: f32| {
        (frame.profile.tone_curve.display(value * frame.exposure) * 255.0).round() as u8
    };
    Ok(PixelReport {
        pixel: [x, y],
        tile: [x as usize / TILE_SIZE, y as usize / TILE_SIZE],
        surface: cpu.gbuffer().pixel(x, y).map(|(position, it)| SurfaceAtPixel {
            position: view.to_world(position),
            normal: view.rotation.transpose() * Vec3::from(it.normal.0),
            depth: position.z,
            slice: Slices::new(view).at(position.z) as f32,
            albedo: it.albedo.0.into(),
            gloss: it.gloss,
            metal: it.metal,
            translucency: it.translucency,
            emission: it.emission.0.into(),
        }),
        source: cpu.instance_at(x, y).and_then(|it| SourceAtPixel::of(it, subject.map.as_ref())),
        diffuse: of_set(false).map(|light| light.diffuse).sum(),
        specular: of_set(false).map(|light| light.specular).sum(),
        baked_diffuse: of_set(true).map(|light| light.diffuse).sum(),
        scene_value: linear.at(x, y).into(),
        display: linear.at(x, y).map(shown),
        lights,
    })
}

fn at_pixel(it: &Contribution, light: Option<usize>, name: String) -> LightAtPixel {
    LightAtPixel {
        light,
        name,
        kind: if it.kind == RecordKind::Point { "point" } else { "spot" },
        baked: it.set == LightSet::Baked,
        record_index: it.record,
        pass: it.pass.map(|pass| if pass == LightPass::Tiled { "tiled" } else { "per-light" }),
        slices: it.entry.map(Entry::slices),
        bit_31: it.entry.map(Entry::reaches_opaque),
        terms: it.terms.map(|of| {
            let (window, cone) = (of.range_and_cone.window, of.range_and_cone.cone);
            [
                of.distance,
                window,
                cone,
                of.attenuation,
                of.wrap,
                of.lambert,
                of.back_light,
                of.lobe,
                it.visibility,
            ]
        }),
        diffuse: it.diffuse,
        specular: it.specular,
    }
}

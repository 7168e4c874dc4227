use std::fmt;

use glam::Vec3;
use serde_json::{Value, json};
use soulslight_cpu::{Renderer, Surface};
use soulslight_engine::{
    Entry, LightSet, Slices, TILE_SIZE,
    lanes::Vector,
    shading::{Source, SurfacePoint, Terms, reflectance},
};
use soulslight_scene::{Frame, Image, Target};

use super::{
    Report,
    json::{number, numbers},
    table::{Table, rounded},
};
use crate::{Error, Preview, Result};

/// One pixel's tile, surface and lights.
#[derive(Debug, Clone)]
pub struct PixelReport {
    /// Its column and row.
    pub pixel: [u32; 2],
    /// Its tile's column and row.
    pub tile: [usize; 2],
    /// The view-space position in metres and the surface there; nothing for sky.
    pub surface: Option<(Vec3, Surface)>,
    /// The lights that its tile lists or that light it, then those of the baked set.
    pub lights: Vec<Contribution>,
    /// Its linear scene value.
    pub scene_value: [f32; 3],
    /// Its red, green and blue on the display.
    pub display: [u8; 3],
    frame: Frame,
    names: Vec<String>,
}

/// What one light adds to a pixel.
#[derive(Debug, Clone)]
pub struct Contribution {
    /// The light's index in the bank, or `None` for baked light whose own light has been removed.
    pub light: Option<usize>,
    /// `point` or `spot`.
    pub kind: &'static str,
    /// Which set's list it is in.
    pub set: LightSet,
    /// The index of its record.
    pub record: usize,
    /// Its entry in the tile's list.
    pub entry: Option<Entry>,
    /// `tiled` or `per-light`: the pass that draws it on this tile's opaque surfaces.
    pub pass: Option<&'static str>,
    /// The factor that its shadow puts on all but the back light.
    pub visibility: f32,
    /// Its terms, unless there is no surface or its record is not finite.
    pub terms: Option<Terms<f32>>,
    /// What it adds to the diffuse target.
    pub diffuse: Vec3,
    /// What it adds to the specular target.
    pub specular: Vec3,
}

impl Preview {
    /// What each light adds at the centre of the pixel in column `x` of row `y`.
    pub fn explain_pixel(&mut self, x: u32, y: u32) -> Result<PixelReport> {
        let frame = self.frame();
        let [width, height] = frame.view.size;
        if x >= width || y >= height {
            let range = format!("0,0 at the top left to {},{}", width - 1, height - 1);
            return Err(Error::Request(format!(
                "pixel {x},{y} is outside the picture, which runs from {range}"
            )));
        }
        let tile = [x as usize / TILE_SIZE, y as usize / TILE_SIZE];
        let renderer = self.renderer();
        let surface = renderer.gbuffer().pixel(x, y);
        let mut lights = Vec::new();
        for set in [LightSet::Listed, LightSet::Baked] {
            let index = tile[1] * frame.view.tile_grid()[0] + tile[0];
            lights.extend(contributions(renderer, set, index, surface));
        }
        let mut linear = Image::default();
        renderer.linear(Target::Lit, &mut linear);
        let scene_value = linear.at(x, y);
        let display = scene_value.map(|value| {
            (frame.profile.tone_curve.display(value * frame.exposure) * 255.0).round() as u8
        });
        let (matching, mut names) = (self.baked_matching(), Vec::new());
        for Contribution { light, set, .. } in &mut lights {
            let Some(index) = *light else { continue };
            names.push(match set {
                LightSet::Listed => self.name_of(index),
                LightSet::Baked => {
                    *light = matching.new_of_old[index];
                    self.baked_name(index).into()
                }
            });
        }
        Ok(PixelReport { pixel: [x, y], tile, surface, lights, scene_value, display, frame, names })
    }
}

fn contributions(
    renderer: &Renderer,
    set: LightSet,
    tile: usize,
    surface: Option<(Vec3, Surface)>,
) -> Vec<Contribution> {
    let (frame, records, lists) =
        (&renderer.frame, renderer.lights(set).records(), renderer.lights(set).lists());
    let points = records.points.iter().map(|point| (Source::from(point), point.light_type));
    let spots = records.spots.iter().map(|spot| (Source::from(spot), spot.light_type));
    let kinds = [
        ("point", Vec::from_iter(points), &records.point_lights, lists.points(tile)),
        ("spot", spots.collect(), &records.spot_lights, lists.spots(tile)),
    ];
    let mut all = Vec::new();
    for (kind, sources, lights, entries) in kinds {
        for (record, (source, light_type)) in sources.iter().enumerate() {
            let entry = entries.iter().copied().find(|entry| entry.record() == record);
            let pass = match entry {
                _ if !frame.passes.tiles(*light_type) => Some("per-light"),
                Some(entry) if entry.reaches_opaque() => Some("tiled"),
                _ => None,
            };
            let (light, zero) = (Some(lights[record] as usize), Vec3::ZERO);
            let mut found = Contribution {
                light,
                kind,
                set,
                record,
                entry,
                pass,
                terms: None,
                visibility: 1.0,
                diffuse: zero,
                specular: zero,
            };
            if let Some(surface) = surface.filter(|_| source.is_finite()) {
                found.shade(renderer, source, surface);
            }
            if entry.is_some() || found.diffuse != zero || found.specular != zero {
                all.push(found);
            }
        }
    }
    all
}

impl Contribution {
    fn shade(
        &mut self,
        renderer: &Renderer,
        source: &Source<'_>,
        (position, surface): (Vec3, Surface),
    ) {
        let Surface { normal, albedo, gloss, metal, translucency, .. } = surface;
        let point = SurfacePoint::new(Vector(position.into()), normal, gloss, translucency);
        let terms = Terms::of::<true, true>(source, &point, source.reach(point.position));
        self.terms = Some(terms);
        if let Some(shadow) = source.shadow.filter(|_| terms.reach.factor() > 0.0) {
            self.visibility = renderer.atlas().visibility(
                &shadow,
                &renderer.frame.view.rotation,
                point.position,
                1,
            );
        }
        if self.pass.is_some() {
            let reflectance = Vec3::from(reflectance(renderer.frame.profile, albedo, metal).0);
            self.diffuse = Vec3::from_slice(&source.diffuse)
                * (terms.diffuse() * self.visibility + terms.transmitted());
            self.specular = Vec3::from_slice(&source.specular)
                * reflectance
                * terms.specular()
                * self.visibility;
        }
    }

    fn term_values(&self) -> Option<[f32; TERM_NAMES.len()]> {
        let Terms { distance, reach, attenuation, wrap, lambert, back_light, lobe } = self.terms?;
        Some([
            distance,
            reach.window,
            reach.cone,
            attenuation,
            wrap,
            lambert,
            back_light,
            lobe,
            self.visibility,
        ])
    }
}

const TERM_NAMES: [&str; 9] = [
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

impl PixelReport {
    /// The surface's properties by name, in the world frame.
    fn surface_values(&self) -> Vec<(&'static str, Vec<f32>)> {
        let Some((position, surface)) = self.surface else { return Vec::new() };
        let view = &self.frame.view;
        vec![
            ("position", view.to_world(position).to_array().into()),
            (
                "normal",
                (view.rotation.transpose() * Vec3::from(surface.normal.0)).to_array().into(),
            ),
            ("depth", vec![position.z]),
            ("slice", vec![Slices::new(view).at(position.z) as f32]),
            ("albedo", surface.albedo.0.into()),
            ("gloss", vec![surface.gloss]),
            ("metal", vec![surface.metal]),
            ("translucency", vec![surface.translucency]),
            ("emission", surface.emission.0.into()),
        ]
    }

    /// The sums of one set's diffuse and specular light.
    pub fn totals(&self, set: LightSet) -> [Vec3; 2] {
        let of_set = || self.lights.iter().filter(move |light| light.set == set);
        [of_set().map(|light| light.diffuse).sum(), of_set().map(|light| light.specular).sum()]
    }
}

impl Report for PixelReport {
    fn to_json(&self) -> Value {
        let color = |color: Vec3| numbers(&color.to_array());
        let property = |(name, values): (&'static str, Vec<f32>)| {
            (name, if let [one] = values[..] { number(one) } else { numbers(&values) })
        };
        let lights = self.lights.iter().zip(&self.names).map(|(light, name)| {
            let terms: Option<Value> = light
                .term_values()
                .map(|terms| TERM_NAMES.into_iter().zip(terms.map(number)).collect());
            json!({
                "light": light.light,
                "name": name,
                "kind": light.kind,
                "baked": light.set == LightSet::Baked,
                "record_index": light.record,
                "pass": light.pass,
                "slices": light.entry.map(Entry::slices),
                "bit_31": light.entry.map(Entry::reaches_opaque),
                "terms": terms,
                "diffuse": color(light.diffuse),
                "specular": color(light.specular),
            })
        });
        let [diffuse, specular] = self.totals(LightSet::Listed).map(color);
        json!({
            "pixel": self.pixel,
            "tile": self.tile,
            "surface": self.surface.map(|_| self.surface_values().into_iter().map(property).collect::<Value>()),
            "lights": lights.collect::<Value>(),
            "diffuse": diffuse,
            "specular": specular,
            "baked_diffuse": color(self.totals(LightSet::Baked)[0]),
            "scene_value": numbers(&self.scene_value),
            "display": self.display,
        })
    }
}

impl fmt::Display for PixelReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], [column, row]) = (self.pixel, self.tile);
        let sky = if self.surface.is_none() { ": no surface is there" } else { "" };
        writeln!(out, "pixel {x},{y} in tile {column},{row}{sky}")?;
        let mut surface = Table::default();
        for (name, values) in self.surface_values() {
            surface.row([name, &rounded(&values, 4)]);
        }
        writeln!(out, "{surface}")?;

        let color = |color: Vec3| rounded(&color.to_array(), 5);
        let mut lights = Table::default();
        lights.row(
            [&["light", "type", "pass"], &TERM_NAMES[..], &["diffuse", "specular", "name"]]
                .concat(),
        );
        for (light, name) in self.lights.iter().zip(&self.names) {
            let baked = if light.set == LightSet::Baked { "baked " } else { "" };
            let terms = light.term_values().map_or(TERM_NAMES.map(|_| "-".into()), |terms| {
                terms.map(|term| rounded(&[term], 4))
            });
            let start = [
                light.light.map_or("-".into(), |index| index.to_string()),
                format!("{baked}{}", light.kind),
                light.pass.unwrap_or("-").into(),
            ];
            lights.row(start.into_iter().chain(terms).chain([
                color(light.diffuse),
                color(light.specular),
                name.clone(),
            ]));
        }
        if self.lights.is_empty() {
            writeln!(out, "its tile lists no light\n")
        } else {
            writeln!(out, "{lights}")
        }?;

        let ([diffuse, specular], mut totals) = (self.totals(LightSet::Listed), Table::default());
        totals.row(["diffuse target", &color(diffuse)]);
        totals.row(["specular target", &color(specular)]);
        totals.row(["baked diffuse", &color(self.totals(LightSet::Baked)[0])]);
        totals.row(["scene value", &color(self.scene_value.into())]);
        totals.row(["display", &rounded(&self.display.map(f32::from), 0)]);
        write!(out, "{totals}")
    }
}

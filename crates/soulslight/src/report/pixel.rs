use std::fmt;

use glam::Vec3;
use serde_json::{Value, json};
use soulslight_cpu::{SortedLights, Surface, Target};
use soulslight_engine::{
    Entry, LightSet, Slices, TILE_SIZE,
    lanes::Vector,
    shading::{Source, SurfacePoint, Terms, reflectance},
};
use soulslight_scene::{Frame, Image, Sample};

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
    /// Its tile's entries in order, then those of the baked set.
    pub lights: Vec<Contribution>,
    /// Its linear scene value.
    pub scene_value: [f32; 3],
    /// Its red, green and blue on the display.
    pub display: [u8; 3],
    frame: Frame,
    names: Vec<String>,
}

/// What one entry of a tile's list adds to a pixel.
#[derive(Debug, Clone)]
pub struct Contribution {
    /// The light's index in the bank.
    pub light: usize,
    /// `point` or `spot`.
    pub kind: &'static str,
    /// Which set's list it is in.
    pub set: LightSet,
    /// The entry.
    pub entry: Entry,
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
        let renderer = self.draw(Sample::CENTER);
        let surface = renderer.gbuffer().pixel(x, y);
        let mut lights = Vec::new();
        for set in [LightSet::Listed, LightSet::Baked] {
            let index = tile[1] * frame.view.tile_grid()[0] + tile[0];
            lights.extend(contributions((set, renderer.lights(set)), index, surface, &frame));
        }
        let mut linear = Image::default();
        renderer.linear(Target::Lit, &mut linear);
        let scene_value = linear.at(x, y);
        let display = scene_value.map(|value| {
            (frame.profile.tone_curve.display(value * frame.exposure) * 255.0).round() as u8
        });
        let names =
            lights.iter().map(|light| self.bank().lights[light.light].name.clone()).collect();
        Ok(PixelReport { pixel: [x, y], tile, surface, lights, scene_value, display, frame, names })
    }
}

fn contributions(
    (set, sorted): (LightSet, &SortedLights),
    tile: usize,
    surface: Option<(Vec3, Surface)>,
    frame: &Frame,
) -> Vec<Contribution> {
    let (records, lists) = (sorted.records(), sorted.lists());
    let contribution = |entry: Entry, kind: &'static str, lights: &[u32], source: Source<'_>| {
        let light = lights[entry.record()] as usize;
        let mut found = Contribution {
            light,
            kind,
            set,
            entry,
            terms: None,
            diffuse: Vec3::ZERO,
            specular: Vec3::ZERO,
        };
        if let Some((position, surface)) = surface.filter(|_| source.is_finite()) {
            let Surface { normal, albedo, gloss, metal, translucency, .. } = surface;
            let point = SurfacePoint::new(Vector(position.into()), normal, gloss, translucency);
            let terms = Terms::of::<true, true>(&source, &point, source.reach(point.position));
            found.terms = Some(terms);
            if entry.reaches_opaque() {
                let reflectance = Vec3::from(reflectance(frame.profile, albedo, metal).0);
                found.diffuse =
                    Vec3::from_slice(&source.diffuse) * (terms.diffuse() + terms.transmitted());
                found.specular =
                    Vec3::from_slice(&source.specular) * reflectance * terms.specular();
            }
        }
        found
    };
    let points = (lists.points(tile).iter()).map(|&entry| {
        contribution(
            entry,
            "point",
            &records.point_lights,
            (&records.points[entry.record()]).into(),
        )
    });
    let spots = (lists.spots(tile).iter()).map(|&entry| {
        contribution(entry, "spot", &records.spot_lights, (&records.spots[entry.record()]).into())
    });
    points.chain(spots).collect()
}

const TERM_NAMES: [&str; 8] =
    ["distance", "window", "cone", "attenuation", "wrap", "lambert", "back_light", "lobe"];

fn term_values(terms: &Terms<f32>) -> [f32; TERM_NAMES.len()] {
    let Terms { distance, reach, attenuation, wrap, lambert, back_light, lobe } = *terms;
    [distance, reach.window, reach.cone, attenuation, wrap, lambert, back_light, lobe]
}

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
                .terms
                .map(|terms| TERM_NAMES.into_iter().zip(term_values(&terms).map(number)).collect());
            json!({
                "light": light.light,
                "name": name,
                "kind": light.kind,
                "baked": light.set == LightSet::Baked,
                "record_index": light.entry.record(),
                "slices": light.entry.slices(),
                "bit_31": light.entry.reaches_opaque(),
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
            [&["light", "type", "bit 31"], &TERM_NAMES[..], &["diffuse", "specular", "name"]]
                .concat(),
        );
        for (light, name) in self.lights.iter().zip(&self.names) {
            let baked = if light.set == LightSet::Baked { "baked " } else { "" };
            let bit = if light.entry.reaches_opaque() { "yes" } else { "no" };
            let terms = light.terms.map_or(TERM_NAMES.map(|_| "-".into()), |terms| {
                term_values(&terms).map(|term| rounded(&[term], 4))
            });
            let start = [light.light.to_string(), format!("{baked}{}", light.kind), bit.into()];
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

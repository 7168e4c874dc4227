use std::fmt;

use serde_json::{Value, json};
use soulslight_engine::LightSet;
use soulslight_scene::Camera;

use super::{
    Report,
    json::{self, number},
    table::{Table, camera_flags, counted},
};
use crate::{Measurement, Preview, Result};

/// What went into a frame.
#[derive(Debug, Clone)]
pub struct FrameReport {
    /// Lights in the bank.
    pub lights: usize,
    /// Point records.
    pub points: usize,
    /// Spot records.
    pub spots: usize,
    /// Baked lights that the picture adds.
    pub baked: usize,
    /// Entries in all the tile lists.
    pub entries: usize,
    /// See [`Preview::notes`].
    pub notes: Vec<String>,
    /// Its timings, if the caller has taken any.
    pub timings: Option<Measurement>,
    game: &'static str,
    camera: Camera,
    settings: Value,
}

impl Preview {
    /// A summary of the frame.
    pub fn report(&mut self) -> Result<FrameReport> {
        let (frame, camera, notes) = (self.frame(), self.camera(), self.notes()?);
        let (lights, triangles, camera_json) =
            (self.lights().len(), self.scene().triangle_count(), json::camera(self));
        self.drawn_anyhow(|drawer| {
            let (listed, baked) =
                (drawer.records(LightSet::Listed), drawer.records(LightSet::Baked));
            let (backend, device) = drawer.describe();
            Ok(FrameReport {
                lights,
                points: listed.points.len(),
                spots: listed.spots.len(),
                baked: baked.points.len() + baked.spots.len(),
                entries: drawer.lists()?.entries().len(),
                notes: notes.clone(),
                timings: None,
                game: frame.profile.name,
                camera,
                settings: json!({
                    "game": frame.profile.id,
                    "backend": backend,
                    "device": device,
                    "threads": rayon::current_num_threads(),
                    "camera": camera_json,
                    "exposure": number(frame.exposure),
                    "passes": frame.passes.name(),
                    "shadow_faces": listed.faces.len(),
                    "triangles": triangles,
                    "tiles": frame.view.tile_count(),
                    "pool_capacity": frame.profile.pool_capacity(frame.view.tile_count()),
                }),
            })
        })
    }
}

impl Report for FrameReport {
    fn to_json(&self) -> Value {
        let mut report = self.settings.clone();
        let Self { lights, points, spots, baked, entries, .. } = *self;
        let counts = [
            ("lights", lights),
            ("points", points),
            ("spots", spots),
            ("baked", baked),
            ("entries", entries),
        ];
        for (name, count) in counts {
            report[name] = count.into();
        }
        report["notes"] = self.notes.clone().into();
        if let Some(Measurement(stages)) = &self.timings {
            report["timings_ms"] =
                stages.iter().map(|&(name, time)| (name, time.as_nanos() as f64 / 1e6)).collect();
        }
        report
    }
}

impl fmt::Display for FrameReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, baked, .. } = self;
        let [lights, points, spots] =
            [(self.lights, "light"), (self.points, "point"), (self.spots, "spot")]
                .map(|(count, noun)| counted(count, noun));
        writeln!(out, "{game}, {lights}; in view: {points}, {spots}, {baked} baked")?;
        writeln!(out, "camera: {}", camera_flags(self.camera))?;
        let mut table = Table::default();
        for (name, time) in self.timings.iter().flat_map(|timings| &timings.0) {
            table.row([name.to_string(), format!("{:9.3} ms", time.as_secs_f64() * 1e3)]);
        }
        write!(out, "{table}")
    }
}

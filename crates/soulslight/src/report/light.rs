use std::fmt;

use serde_json::{Value, json};
use soulslight_cpu::SortedLights;
use soulslight_engine::{LightRecord, LightSet, PointRecord, Records, Shape, SpotRecord, Unlisted};
use soulslight_scene::Camera;

use super::{
    Report,
    json::{self, number},
    table::{Table, camera_flags, counted, printable},
};
use crate::{
    Preview, Result,
    edit::{Problem, is_clipped},
    preview::nth_light,
};

/// Whether a light has a record in a frame, why not, and what the record holds.
#[derive(Debug, Clone)]
pub struct LightReport {
    /// Its index in the bank.
    pub light: usize,
    /// The index of its record among those of its kind, or why the game gives it none.
    pub record: std::result::Result<usize, Unlisted>,
    /// The answer for the camera that there would be if the light had not been framed, where that
    /// is another camera.
    pub unframed: Option<Unframed>,
    /// How many tiles list it.
    pub tiles: usize,
    /// In how many of those it reaches the depths of opaque surfaces.
    pub opaque_tiles: usize,
    /// Whether the picture adds it with the baked set.
    pub drawn_as_baked: bool,
    /// What else may keep it from looking as expected, a sentence each.
    pub remarks: Vec<String>,
    fields: Option<Record>,
    name: String,
    source: String,
    kind: &'static str,
    stored: Value,
    fade: f32,
    camera: Camera,
}

/// Whether a light has a record through the camera that does not frame it.
#[derive(Debug, Clone, Copy)]
pub struct Unframed {
    /// That camera.
    pub camera: Camera,
    /// Why the light has no record there.
    pub reason: Option<Unlisted>,
    /// Its distance fade there, from 1 (none) to 0.
    pub fade: f32,
}

#[derive(Debug, Clone)]
enum Record {
    Point(PointRecord),
    Spot(SpotRecord),
}

/// A light's record in one set: its index, its fields, and its tiles without and with bit 31.
fn find(set: &SortedLights, light: usize) -> Option<(usize, Record, [usize; 2])> {
    let (records, lists) = (set.records(), set.lists());
    let place = |lights: &[u32]| lights.binary_search(&(light as u32)).ok();
    let (index, record) = (place(&records.point_lights)
        .map(|at| (at, Record::Point(records.points[at]))))
    .or_else(|| place(&records.spot_lights).map(|at| (at, Record::Spot(records.spots[at]))))?;
    let mut tiles = [0; 2];
    for tile in 0..lists.lookup().len() {
        let entries =
            if matches!(record, Record::Point(_)) { lists.points(tile) } else { lists.spots(tile) };
        if let Some(entry) = entries.iter().find(|entry| entry.record() == index) {
            tiles[usize::from(entry.reaches_opaque())] += 1;
        }
    }
    Some((index, record, tiles))
}

impl Preview {
    /// Why light `index` of [`Preview::lights`] is or is not drawn.
    pub fn explain_light(&mut self, index: usize) -> Result<LightReport> {
        let (light, settings) =
            (*nth_light(self.lights(), index, self.path())?, self.frame().pack_settings());
        let stored = self.bank().lights.get(index).cloned();
        let unframed = self.unframed_answer(index);
        let as_baked = self.baked_matching().old_of_new.get(index).copied().flatten();
        let renderer = &*self.renderer();
        let found = find(renderer.lights(LightSet::Listed), index);
        let drawn_as_baked =
            as_baked.and_then(|at| find(renderer.lights(LightSet::Baked), at)).is_some();
        let [others, opaque_tiles] = found.as_ref().map_or([0; 2], |found| found.2);
        let fade = settings.fade(&light);
        let no_room =
            renderer.lights(LightSet::Listed).records().unshadowed.contains(&(index as u32));
        let light_type = found.as_ref().map(|found| match found.1 {
            Record::Point(record) => record.light_type,
            Record::Spot(record) => record.light_type,
        });
        let alone = light_type.is_some_and(|kind| !renderer.frame.passes.tiles(kind));

        let mut remarks =
            Vec::from_iter(Problem::breaking(&light).map(|problem| problem.cause().to_owned()));
        let mut remark = |holds: bool, text: &str| remarks.extend(holds.then(|| text.to_owned()));
        remark(
            alone,
            "it is drawn, by a per-light pass of its own, so opaque surfaces do not need its bit 31",
        );
        remark(no_room, "it casts shadows, but nearer lights have filled the atlas");
        remark(
            light.baked,
            "the game keeps the light that was baked, so it does not show an edit of this one",
        );
        remark(drawn_as_baked && !light.baked, Problem::BakedTwice.cause());
        remark(
            light.diffuse == glam::Vec3::ZERO,
            "its diffuse light is 0, so it can make only highlights",
        );
        remark(
            0.0 < fade && fade < 1.0,
            &format!("distance fades its diffuse colour to {fade:.3} of the stored one"),
        );
        remark(!alone && is_clipped(&light), Problem::SpotClipped.cause());
        remark(
            stored.as_ref().is_some_and(|it| it.lighting_model == 1),
            "byte 0xA0 asks for an older fall-off, which is not drawn here",
        );
        Ok(LightReport {
            light: index,
            record: (found.as_ref().map(|found| found.0))
                .ok_or(settings.excludes(&light, LightSet::Listed).unwrap_or(Unlisted::CrowdedOut)),
            unframed,
            tiles: others + opaque_tiles,
            opaque_tiles,
            drawn_as_baked,
            remarks,
            fields: found.map(|found| found.1),
            name: self.name_of(index),
            source: self
                .effect_of(index)
                .map_or(self.path().display().to_string(), |it| format!("effect {}", it.effect)),
            kind: match light.shape {
                Shape::Point => "point",
                Shape::Directional => "directional",
                _ => "spot",
            },
            stored: stored.map(|_| json::light(self.bank(), index)).into(),
            fade,
            camera: self.camera(),
        })
    }

    fn unframed_answer(&self, index: usize) -> Option<Unframed> {
        let (camera, frame) = Some(self.unframed()).filter(|it| it.0 != self.camera())?;
        let (light, settings) = (&self.lights()[index], frame.pack_settings());
        let mut records = Records::default();
        records.pack(self.lights(), &settings, LightSet::Listed);
        let is_listed =
            records.point_lights.iter().chain(&records.spot_lights).any(|&it| it as usize == index);
        let reason = settings.excludes(light, LightSet::Listed).unwrap_or(Unlisted::CrowdedOut);
        Some(Unframed {
            camera,
            reason: (!is_listed).then_some(reason),
            fade: settings.fade(light),
        })
    }
}

impl Report for LightReport {
    fn to_json(&self) -> Value {
        let fields: Option<Value> = self.fields.as_ref().map(|record| match record {
            Record::Point(record) => json::record(record).collect(),
            Record::Spot(record) => json::record(record).collect(),
        });
        json!({
            "light": self.light,
            "name": self.name,
            "kind": self.kind,
            "source": self.source,
            "listed": self.record.is_ok(),
            "reason": self.record.err().map(|reason| reason.to_string()),
            "record_index": self.record.ok(),
            "record": fields,
            "unframed": self.unframed.map(|it| json!({
                "eye": json::numbers(&it.camera.eye.to_array()),
                "target": json::numbers(&it.camera.target.to_array()),
                "listed": it.reason.is_none(),
                "reason": it.reason.map(|reason| reason.to_string()),
                "fade": number(it.fade),
            })),
            "tiles": self.tiles,
            "opaque_tiles": self.opaque_tiles,
            "drawn_as_baked": self.drawn_as_baked,
            "fade": number(self.fade),
            "remarks": self.remarks,
            "stored": self.stored,
        })
    }
}

impl fmt::Display for LightReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { light, kind, opaque_tiles, .. } = self;
        writeln!(
            out,
            "light {light} \"{}\", {kind}, from {}",
            printable(self.name.clone()),
            self.source
        )?;
        writeln!(out, "camera: {}", camera_flags(self.camera))?;
        match self.record {
            Ok(index) => {
                let tiles = counted(self.tiles, "tile");
                writeln!(
                    out,
                    "listed: {kind} record {index}, in {tiles}, {opaque_tiles} of them with bit 31"
                )?;
            }
            Err(reason) => writeln!(out, "not listed: {reason}")?,
        }
        if self.drawn_as_baked {
            writeln!(out, "the picture adds its baked diffuse light, as the player would see it")?;
        }
        if let Some(Unframed { camera, reason, fade }) = self.unframed {
            let answer = match reason {
                Some(reason) => format!("not listed: {reason}"),
                None if fade < 1.0 => format!("listed, and faded to {fade:.3}"),
                None => "listed".into(),
            };
            writeln!(
                out,
                "without --light, the camera is {}\nfrom there it is {answer}",
                camera_flags(camera)
            )?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(out, "note: {remark}"))?;
        match &self.fields {
            Some(Record::Point(record)) => write!(out, "\n{}", record_table(record)),
            Some(Record::Spot(record)) => write!(out, "\n{}", record_table(record)),
            None => Ok(()),
        }
    }
}

/// A record's fields with their offsets, four words to a row.
pub(super) fn record_table(record: &impl LightRecord) -> Table {
    let (mut table, mut offset) = (Table::default(), 0);
    for (name, words) in record.fields() {
        for (row, words) in words.chunks(4).enumerate() {
            let values = words.iter().map(f32::to_string).collect::<Vec<_>>().join(", ");
            table.row([&*format!("{offset:#04X}"), if row == 0 { name } else { "" }, &values]);
            offset += size_of_val(words);
        }
    }
    table
}

//! Whether one light has a record, and why not.

use glam::Vec3;
use serde::{Serialize, Serializer};
use soulslight_cpu as cpu;
use soulslight_edit::{Error, Problem, Result, breaking_problem, is_clipped};
use soulslight_engine::{Light, LightPass, LightSet, PackSettings, Records, Shape, Unlisted};
use soulslight_import::Lighting;
use soulslight_scene::{Camera, Frame};

use super::baked_bank;
use crate::{Record, serialize::floats, summary::StoredLight};

/// Whether a light has a record in a frame, why not, and what the record holds.
#[derive(Debug, Clone, Serialize)]
pub struct LightReport {
    /// The light's index. The lights of a map's effects come after the bank's.
    pub light: usize,
    /// The light's name.
    pub name: String,
    /// `point`, `spot` or `directional`.
    pub kind: &'static str,
    /// The file or the effect that the light is from.
    pub source: String,
    /// The index of the light's record among those of its kind, or why the game gives it none. It
    /// serializes as `listed`, `reason` and `record_index`.
    #[serde(flatten, serialize_with = "listing")]
    pub record: Result<usize, Unlisted>,
    /// What the record holds.
    #[serde(rename = "record")]
    pub fields: Option<Record>,
    /// The answer for the camera that there would be if the light had not been framed, where that
    /// is another camera.
    pub unframed: Option<Unframed>,
    /// How many tiles list the light.
    pub tiles: usize,
    /// In how many of those tiles it reaches the depths of opaque surfaces.
    pub opaque_tiles: usize,
    /// Whether the picture has baked light of it.
    pub drawn_as_baked: bool,
    /// The distance fade of the light's diffuse colour, from 1 (none) to 0.
    #[serde(serialize_with = "floats")]
    pub fade: f32,
    /// What else may keep the light from looking as expected, a sentence each.
    pub remarks: Vec<String>,
    /// The light as its bank holds it, unless it is an effect's.
    pub stored: Option<StoredLight>,
    /// The camera that the answer is for.
    #[serde(skip)]
    pub camera: Camera,
}

/// Whether a light has a record through the camera that does not frame it.
#[derive(Debug, Clone, Serialize)]
pub struct Unframed {
    /// Where that camera stands in the world, in metres.
    #[serde(serialize_with = "floats")]
    pub eye: Vec3,
    /// What it looks at.
    #[serde(serialize_with = "floats")]
    pub target: Vec3,
    /// Its vertical field of view, in degrees.
    #[serde(serialize_with = "floats")]
    pub fov: f32,
    /// The index of the light's record there, or why it has none.
    #[serde(flatten, serialize_with = "listing")]
    pub record: Result<usize, Unlisted>,
    /// The light's distance fade there, from 1 (none) to 0.
    #[serde(serialize_with = "floats")]
    pub fade: f32,
}

fn listing<S: Serializer>(record: &Result<usize, Unlisted>, out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Listing {
        listed: bool,
        reason: Option<String>,
        record_index: Option<usize>,
    }
    let reason = record.err().map(|reason| reason.to_string());
    Listing { listed: record.is_ok(), reason, record_index: record.ok() }.serialize(out)
}

/// The index and the contents of the record of light `index`.
fn find(records: &Records, index: usize) -> Option<(usize, Record)> {
    let place = |lights: &[u32]| lights.iter().position(|&light| light as usize == index);
    (place(&records.point_lights).map(|at| (at, Record::Point(records.points[at]))))
        .or_else(|| place(&records.spot_lights).map(|at| (at, Record::Spot(records.spots[at]))))
}

fn why_unlisted(settings: &PackSettings, light: &Light) -> Unlisted {
    settings.excludes(light, LightSet::Listed).unwrap_or(Unlisted::CrowdedOut)
}

/// Explains light `index` of the frame that `cpu` holds, which is seen through `camera`. The camera
/// would be `unframed` if no light had been asked for.
pub(crate) fn explain_light(
    cpu: &cpu::Renderer,
    lighting: &Lighting,
    index: usize,
    camera: Camera,
    unframed: Camera,
) -> Result<LightReport> {
    let (plan, lights) = (cpu.plan(), &cpu.plan().world().lights);
    let light = lights
        .get(index)
        .ok_or_else(|| Error::no_light(index, lights.len()).in_file(&lighting.path))?;
    let settings = plan.frame().pack_settings();
    let found = find(plan.records(LightSet::Listed), index);
    let lists = cpu.lists(LightSet::Listed);
    let entries = Vec::from_iter((0..lists.lookup().len()).filter_map(|tile| {
        let (at, record) = found.as_ref()?;
        let entries =
            if matches!(record, Record::Point(_)) { lists.points(tile) } else { lists.spots(tile) };
        entries.iter().find(|entry| entry.record() == *at)
    }));
    let as_baked = baked_bank(cpu, lighting).1.old_of_new.get(index).copied().flatten();
    let mut report = LightReport {
        light: index,
        name: lighting.name_of(index).unwrap_or_default(),
        kind: match light.shape {
            Shape::Point => "point",
            Shape::Directional => "directional",
            _ => "spot",
        },
        source: match lighting.effect_of(index) {
            Some(it) => format!("effect {}", it.effect),
            None => lighting.path.display().to_string(),
        },
        record: found.map(|(at, _)| at).ok_or_else(|| why_unlisted(&settings, light)),
        fields: found.map(|(_, record)| record),
        unframed: (unframed != camera).then(|| through(unframed, plan.frame(), lights, index)),
        tiles: entries.len(),
        opaque_tiles: entries.iter().filter(|entry| entry.reaches_opaque()).count(),
        drawn_as_baked: as_baked
            .is_some_and(|at| find(plan.records(LightSet::Baked), at).is_some()),
        fade: settings.fade(light),
        remarks: Vec::new(),
        stored: StoredLight::of(&lighting.bank, index).ok(),
        camera,
    };
    report.remarks = remarks(cpu, light, &report);
    Ok(report)
}

fn through(camera: Camera, frame: &Frame, lights: &[Light], index: usize) -> Unframed {
    let settings =
        Frame { view: camera.view(frame.view.size, frame.profile), ..*frame }.pack_settings();
    let mut records = Records::default();
    records.pack(lights, &settings, LightSet::Listed);
    let record = find(&records, index)
        .map(|(at, _)| at)
        .ok_or_else(|| why_unlisted(&settings, &lights[index]));
    let Camera { eye, target, fov } = camera;
    Unframed { eye, target, fov, record, fade: settings.fade(&lights[index]) }
}

fn remarks(cpu: &cpu::Renderer, light: &Light, report: &LightReport) -> Vec<String> {
    let LightReport { fade, .. } = *report;
    let has_no_room =
        cpu.plan().records(LightSet::Listed).unshadowed.contains(&(report.light as u32));
    let has_own_pass = report.fields.is_some_and(|it| {
        cpu.plan().frame().passes.pass_for(it.is_shadowed()) == LightPass::PerLight
    });
    let Frame { view, atlas, .. } = cpu.plan().frame();
    let is_too_far = report.fields.is_some()
        && light.shadow.is_some()
        && atlas
            .is_some_and(|it| it.region_size_for(light, view.to_view(light.position).z).is_none());
    let faded = format!("distance fades its diffuse colour to {fade:.3} of the stored one");
    let remarks = [
        (
            has_own_pass,
            "it is drawn by a per-light pass, so opaque surfaces do not need its bit 31",
        ),
        (has_no_room, "it casts shadows, but lights that appear larger have filled the atlas"),
        (is_too_far, "it casts shadows, but it is too far away for its radius to have one"),
        (light.baked, "the game keeps the light that was baked, so it does not show an edit of it"),
        (report.drawn_as_baked && !light.baked, Problem::BakedTwice.cause()),
        (light.diffuse == Vec3::ZERO, "its diffuse light is 0, so it can make only highlights"),
        (0.0 < fade && fade < 1.0, &faded),
        (!has_own_pass && is_clipped(light), Problem::SpotClipped.cause()),
        (
            report.stored.as_ref().is_some_and(|it| it.light.lighting_model == 1),
            "byte 0xA0 asks for an older fall-off, which is not drawn here",
        ),
    ];
    let holding = remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark));
    breaking_problem(light)
        .map(Problem::cause)
        .into_iter()
        .chain(holding)
        .map(String::from)
        .collect()
}

//! What went into a frame.

use serde::{Serialize, Serializer};
use soulslight_edit::Warning;
use soulslight_engine::{LightSet, Profile};
use soulslight_scene::{BackendKind, Camera, RenderBackend, RenderError};

use super::warnings;
use crate::{Measurement, capture::FrameCamera, serialize::floats};

/// What went into a frame.
#[derive(Debug, Clone, Serialize)]
pub struct FrameReport {
    /// The game whose rules drew the frame. It serializes as its id.
    #[serde(serialize_with = "id")]
    pub game: &'static Profile,
    /// `cpu` or `gpu`.
    pub backend: &'static str,
    /// The name of the vector instructions or of the graphics adapter.
    pub device: String,
    /// How many threads the CPU may use.
    pub threads: usize,
    /// The camera.
    pub camera: FrameCamera,
    /// The factor from scene values to the tone curve's input.
    #[serde(serialize_with = "floats")]
    pub exposure: f32,
    /// The name of the passes that drew the listed lights.
    pub passes: &'static str,
    /// How many faces the shadow atlas holds.
    pub shadow_faces: usize,
    /// How many triangles the world has.
    pub triangles: usize,
    /// How many tiles the screen has.
    pub tiles: usize,
    /// How many list entries the game has room for.
    pub pool_capacity: usize,
    /// How many lights the world has.
    pub lights: usize,
    /// How many point records there are.
    pub points: usize,
    /// How many spot records there are.
    pub spots: usize,
    /// How many baked lights the picture adds.
    pub baked: usize,
    /// How many entries all the tile lists have.
    pub entries: usize,
    /// Whatever makes the frame differ from what the user may expect. They serialize as their
    /// texts.
    #[serde(rename = "notes", serialize_with = "texts")]
    pub warnings: Vec<Warning>,
    /// The stages' times, if the caller has measured them.
    #[serde(rename = "timings_ms", skip_serializing_if = "Option::is_none")]
    pub timings: Option<Measurement>,
}

fn id<S: Serializer>(game: &Profile, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(game.id)
}

impl FrameReport {
    /// The report on the frame that `backend` holds, which is seen through `camera`.
    pub(super) fn new(backend: &dyn RenderBackend, camera: Camera) -> Result<Self, RenderError> {
        let (plan, frame) = (backend.plan(), backend.plan().frame());
        let [listed, baked] = [LightSet::Listed, LightSet::Baked].map(|set| plan.records(set));
        let entries = backend.listed_tiles()?.entries().len();
        Ok(Self {
            game: frame.profile,
            backend: if backend.kind() == BackendKind::Cpu { "cpu" } else { "gpu" },
            device: backend.device_name(),
            threads: rayon::current_num_threads(),
            camera: FrameCamera::new(camera, &frame.view),
            exposure: frame.exposure,
            passes: frame.passes.name(),
            shadow_faces: listed.faces.len(),
            triangles: plan.world().scene.triangle_count(),
            tiles: frame.view.tile_count(),
            pool_capacity: frame.profile.pool_capacity(frame.view.tile_count()),
            lights: plan.world().lights.len(),
            points: listed.points.len(),
            spots: listed.spots.len(),
            baked: baked.points.len() + baked.spots.len(),
            entries,
            warnings: warnings::of_frame(plan, entries),
            timings: None,
        })
    }
}

fn texts<S: serde::Serializer>(warnings: &[Warning], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(warnings.iter().map(ToString::to_string))
}

//! A frame's buffers as files.

use std::path::Path;

use serde::Serialize;
use soulslight_edit::{InFile, Result};
use soulslight_engine::{LightSet, Records, Slices, TILE_SIZE, shadow::Atlas};
use soulslight_game::DumpFolder;
use soulslight_import::Lighting;
use soulslight_scene::{Camera, Frame, Image, Target, World};

use super::frame_file::{Constants, FORMAT_VERSION, FrameCamera, FrameFile};
use crate::{
    Record, Renderer,
    image_file::{exr, grey_png},
    renderer::grey,
};

const FILES: [&str; 9] = [
    "points.bin",
    "spots.bin",
    "lookup.bin",
    "indices.bin",
    "atlas.png",
    "depth.exr",
    "diffuse.exr",
    "specular.exr",
    "frame.json",
];

// The buffers are written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

#[derive(Serialize)]
struct DumpedRecord {
    light: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<i32>,
    #[serde(flatten)]
    record: Record,
}

/// Writes the buffers and light targets of `frame`, whose view is that of `camera`, into `path`.
pub(crate) fn dump(
    renderer: &mut Renderer,
    world: &World,
    lighting: &Lighting,
    camera: Camera,
    frame: Frame,
    path: &Path,
) -> Result<()> {
    let frame = Frame { baked: false, ..frame };
    let mut folder = DumpFolder::open(path, &FILES)?;
    let (records, lists) = renderer.draw(world, frame, |it| {
        Ok((it.plan().records(LightSet::Listed).clone(), it.listed_tiles()?.into_owned()))
    })?;
    folder.add("points.bin", bytemuck::cast_slice(&records.points))?;
    folder.add("spots.bin", bytemuck::cast_slice(&records.spots))?;
    folder.add("lookup.bin", bytemuck::cast_slice(lists.lookup()))?;
    folder.add("indices.bin", bytemuck::cast_slice(lists.entries()))?;
    let atlas = renderer.draw(world, frame, |it| it.atlas_image())?;
    folder.add("atlas.png", &grey_png(&atlas.padded([Atlas::GAME.size(); 2])).in_file(path)?)?;
    let mut image: Image<[f32; 3]> =
        grey(renderer.draw(world, frame, |it| it.depths())?, |depth| depth);
    folder.add("depth.exr", &exr(&image).in_file(path)?)?;
    for (name, target) in [("diffuse.exr", Target::Diffuse), ("specular.exr", Target::Specular)] {
        renderer.draw(world, frame, |it| it.linear(target, &mut image))?;
        folder.add(name, &exr(&image).in_file(path)?)?;
    }
    let file = frame_file(lighting, camera, &frame, &records, lists.entries().len());
    let text = serde_json::to_string_pretty(&file).expect("its keys are strings") + "\n";
    folder.add("frame.json", text.as_bytes())?;
    folder.finish()
}

fn frame_file(
    lighting: &Lighting,
    camera: Camera,
    frame: &Frame,
    records: &Records,
    counter: usize,
) -> FrameFile<DumpedRecord> {
    let dumped = |(record, &light): (Record, &u32)| {
        let effect = lighting.effect_of(light as usize).map(|it| it.effect);
        DumpedRecord { light: effect.is_none().then_some(light), effect, record }
    };
    let points = records.points.iter().copied().map(Record::Point).zip(&records.point_lights);
    let spots = records.spots.iter().copied().map(Record::Spot).zip(&records.spot_lights);
    FrameFile {
        version: Some(FORMAT_VERSION),
        game: Some(frame.profile.id.into()),
        camera: FrameCamera::new(camera, &frame.view),
        constants: Constants {
            tile_size: Some(TILE_SIZE),
            tiles: Some(frame.view.tile_grid()),
            point_count: Some(records.points.len()),
            spot_count: Some(records.spots.len()),
            counter: Some(counter),
            pool_capacity: Some(frame.profile.pool_capacity(frame.view.tile_count())),
            slice_starts: Some(Slices::new(&frame.view).starts.into()),
            origin: Some(frame.origin.into()),
            map_offset: Some(lighting.offset.0),
            passes: Some(frame.passes.name().into()),
            shadow_size: frame.atlas.map_or(Some(0), Atlas::region_size),
            time: frame.time,
            exposure: Some(frame.exposure),
            exposure_term: Some(frame.pack_settings().exposure_term),
        },
        points: Some(points.map(dumped).collect()),
        spots: Some(spots.map(dumped).collect()),
        _comment: None,
    }
}

//! A frame's buffers as files.

use std::path::Path;

use serde_json::{Value, json};
use soulslight_engine::{LightRecord, LightSet, Records, Slices, TILE_SIZE, shadow::Atlas};
use soulslight_scene::{Frame, Image, Target};

use super::{Drawer, Preview};
use crate::{
    Result,
    dump_folder::DumpFolder,
    error::InFile,
    image_file::{exr, grey_png},
    report::json::{self, number, numbers},
    verify::FORMAT_VERSION,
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

impl Preview {
    /// Writes the frame's buffers and light targets into `folder`, as the game would hold them:
    /// one sample a pixel, and no baked lights. `docs/commands.md` lists the files. It refuses to
    /// replace any that soulslight did not write.
    pub fn dump(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let (path, frame) = (folder.as_ref(), Frame { baked: false, ..self.frame });
        let (mut folder, records, counter) = self.drawn(frame, |drawer| buffers(drawer, path))?;
        let description = format!("{:#}\n", describe_frame(self, &records, counter));
        folder.add("frame.json", description.as_bytes())?;
        folder.finish()
    }
}

/// All the files but `frame.json`, with the records and the counter.
fn buffers(drawer: &mut dyn Drawer, path: &Path) -> Result<(DumpFolder, Records, usize)> {
    let mut folder = DumpFolder::open(path, &FILES)?;
    let (records, lists) = (drawer.records(LightSet::Listed).clone(), drawer.lists()?);
    let counter = lists.entries().len();
    folder.add("points.bin", bytemuck::cast_slice(&records.points))?;
    folder.add("spots.bin", bytemuck::cast_slice(&records.spots))?;
    folder.add("lookup.bin", bytemuck::cast_slice(lists.lookup()))?;
    folder.add("indices.bin", bytemuck::cast_slice(lists.entries()))?;
    let atlas = drawer.atlas()?.padded([Atlas::GAME.size(); 2]);
    folder.add("atlas.png", &grey_png(&atlas).in_file(path)?)?;
    let Image { size, pixels } = drawer.depths()?;
    let mut image = Image { size, pixels: pixels.into_iter().map(|depth| [depth; 3]).collect() };
    folder.add("depth.exr", &exr(&image).in_file(path)?)?;
    for (name, target) in [("diffuse.exr", Target::Diffuse), ("specular.exr", Target::Specular)] {
        drawer.linear(target, &mut image)?;
        folder.add(name, &exr(&image).in_file(path)?)?;
    }
    Ok((folder, records, counter))
}

fn describe_frame(preview: &Preview, records: &Records, counter: usize) -> Value {
    let (frame, camera) = (preview.frame(), json::camera(preview));
    json!({
        "version": FORMAT_VERSION,
        "game": frame.profile.id,
        "camera": camera,
        "constants": {
            "tile_size": TILE_SIZE,
            "tiles": frame.view.tile_grid(),
            "point_count": records.points.len(),
            "spot_count": records.spots.len(),
            "counter": counter,
            "pool_capacity": frame.profile.pool_capacity(frame.view.tile_count()),
            "slice_starts": numbers(&Slices::new(&frame.view).starts),
            "origin": numbers(&frame.origin.to_array()),
            "map_offset": numbers(&preview.set.offset),
            "passes": frame.passes.name(),
            "shadow_size": frame.atlas.map_or(0, Atlas::region_size),
            "time": frame.time,
            "exposure": number(frame.exposure),
            "exposure_term": number(frame.pack_settings().exposure_term),
        },
        "points": describe_records(preview, &records.points, &records.point_lights),
        "spots": describe_records(preview, &records.spots, &records.spot_lights),
    })
}

fn describe_records(preview: &Preview, records: &[impl LightRecord], lights: &[u32]) -> Value {
    let describe = |(record, &light): (_, &u32)| {
        let origin = match preview.effect_of(light as usize) {
            Some(it) => vec![("light", Value::Null), ("effect", it.effect.into())],
            None => vec![("light", light.into())],
        };
        Value::from_iter(origin.into_iter().chain(json::record(record)))
    };
    records.iter().zip(lights).map(describe).collect()
}

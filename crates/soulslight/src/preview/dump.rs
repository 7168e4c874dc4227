//! A frame's buffers as files.

use std::path::Path;

use serde_json::{Value, json};
use soulslight_engine::{LightRecord, LightSet, Records, Slices, TILE_SIZE, shadow::Atlas};
use soulslight_scene::{Frame, Image, Target};

use super::{Drawer, Preview};
use crate::{
    Result,
    files::{self, Worth},
    image_file::save_grey_png,
    report::json::{self, number, numbers},
    save_exr,
    verify::FORMAT_VERSION,
};

// The buffers are written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

impl Preview {
    /// Writes the frame's buffers and light targets into `folder`, as the game would hold them:
    /// one sample a pixel, and no baked lights. `docs/commands.md` lists the files.
    pub fn dump(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let (folder, frame) = (folder.as_ref(), Frame { baked: false, ..self.frame });
        let (records, counter) = self.drawn(frame, |drawer| write_buffers(drawer, folder))?;
        let description = format!("{:#}\n", describe_frame(self, &records, counter));
        files::write(&folder.join("frame.json"), description.as_bytes(), Worth::Derived)
    }
}

/// Returns the records and the counter.
fn write_buffers(drawer: &mut dyn Drawer, folder: &Path) -> Result<(Records, usize)> {
    let (records, lists) = (drawer.records(LightSet::Listed).clone(), drawer.lists()?);
    let counter = lists.entries().len();
    for (name, bytes) in [
        ("points.bin", bytemuck::cast_slice(&records.points)),
        ("spots.bin", bytemuck::cast_slice(&records.spots)),
        ("lookup.bin", bytemuck::cast_slice(lists.lookup())),
        ("indices.bin", bytemuck::cast_slice(lists.entries())),
    ] {
        files::write(&folder.join(name), bytes, Worth::Derived)?;
    }
    save_grey_png(&drawer.atlas()?.padded([Atlas::GAME.size(); 2]), &folder.join("atlas.png"))?;
    let Image { size, pixels } = drawer.depths()?;
    let mut image = Image { size, pixels: pixels.into_iter().map(|depth| [depth; 3]).collect() };
    save_exr(&image, &folder.join("depth.exr"))?;
    for (name, target) in [("diffuse.exr", Target::Diffuse), ("specular.exr", Target::Specular)] {
        drawer.linear(target, &mut image)?;
        save_exr(&image, &folder.join(name))?;
    }
    Ok((records, counter))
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

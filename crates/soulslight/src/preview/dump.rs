//! A frame's buffers as files.

use std::path::Path;

use serde_json::{Value, json};
use soulslight_cpu::Target;
use soulslight_engine::{LightRecord, LightSet, Slices, TILE_SIZE, shadow::Atlas};
use soulslight_scene::{Image, Sample};

use super::{Preview, Show};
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
        let baked = std::mem::replace(&mut self.renderer.frame.baked, false);
        self.drawn = false;
        let outcome = self.write_frame(folder.as_ref());
        (self.renderer.frame.baked, self.drawn) = (baked, false);
        outcome
    }

    fn write_frame(&mut self, folder: &Path) -> Result<()> {
        let description = format!("{:#}\n", self.describe_frame());
        let listed = self.renderer().lights(LightSet::Listed);
        for (name, bytes) in [
            ("points.bin", bytemuck::cast_slice(&listed.records().points)),
            ("spots.bin", bytemuck::cast_slice(&listed.records().spots)),
            ("lookup.bin", bytemuck::cast_slice(listed.lists().lookup())),
            ("indices.bin", bytemuck::cast_slice(listed.lists().entries())),
            ("frame.json", description.as_bytes()),
        ] {
            files::write(&folder.join(name), bytes, Worth::Derived)?;
        }
        save_grey_png(
            &self.renderer().atlas().to_image([Atlas::GAME.size(); 2]),
            &folder.join("atlas.png"),
        )?;
        let mut image = Image::default();
        for (name, target) in [("diffuse.exr", Target::Diffuse), ("specular.exr", Target::Specular)]
        {
            self.draw(Sample::CENTER).linear(target, &mut image);
            save_exr(&image, &folder.join(name))?;
        }
        save_exr(&self.values(Show::Depth, 1), &folder.join("depth.exr"))
    }

    fn describe_frame(&mut self) -> Value {
        let (frame, camera) = (self.frame(), json::camera(self));
        let listed = self.renderer().lights(LightSet::Listed);
        let records = listed.records();
        json!({
            "version": FORMAT_VERSION,
            "game": frame.profile.id,
            "camera": camera,
            "constants": {
                "tile_size": TILE_SIZE,
                "tiles": frame.view.tile_grid(),
                "point_count": records.points.len(),
                "spot_count": records.spots.len(),
                "counter": listed.lists().entries().len(),
                "pool_capacity": frame.profile.pool_capacity(frame.view.tile_count()),
                "slice_starts": numbers(&Slices::new(&frame.view).starts),
                "origin": numbers(&frame.origin.to_array()),
                "passes": frame.passes.name(),
                "shadow_size": frame.atlas.map_or(0, Atlas::region_size),
                "time": frame.time,
                "exposure": number(frame.exposure),
                "exposure_term": number(frame.pack_settings().exposure_term),
            },
            "points": describe_records(&records.points, &records.point_lights),
            "spots": describe_records(&records.spots, &records.spot_lights),
        })
    }
}

fn describe_records(records: &[impl LightRecord], lights: &[u32]) -> Value {
    let describe = |(record, &light): (_, &u32)| {
        Value::from_iter([("light", light.into())].into_iter().chain(json::record(record)))
    };
    records.iter().zip(lights).map(describe).collect()
}

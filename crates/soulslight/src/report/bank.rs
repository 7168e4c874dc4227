use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use soulslight_formats::btl::{Light, LightKind};

use super::{
    Report, json,
    table::{Table, counted, rounded},
};
use crate::{BankFile, Result, preview::light_of, text::Key};

/// A bank as a table of its lights, or one light with every field.
#[derive(Debug, Clone)]
pub struct BankReport {
    file: BankFile,
    path: PathBuf,
    light: Option<usize>,
}

impl BankReport {
    /// A report on `file`, which came from `path`, or on one `light` of it.
    pub fn new(file: BankFile, path: &Path, light: Option<usize>) -> Result<Self> {
        light.map(|index| light_of(&file.bank, index, path)).transpose()?;
        Ok(Self { file, path: path.to_owned(), light })
    }

    fn codec(&self) -> Option<&'static str> {
        self.file.wrapper.map(|header| header.codec().tag())
    }
}

impl Report for BankReport {
    fn to_json(&self) -> Value {
        let bank = &self.file.bank;
        if let Some(index) = self.light {
            return json::light(bank, index);
        }
        let mut report = json!({
            "file": self.path.to_string_lossy(),
            "codec": self.codec(),
            "version": bank.version.number(),
            "record_size": bank.layout.record_size(),
        });
        report["lights"] = (0..bank.lights.len()).map(|index| json::light(bank, index)).collect();
        report
    }
}

impl fmt::Display for BankReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bank, mut table) = (&self.file.bank, Table::default());
        if let Some(index) = self.light {
            for field in bank.fields() {
                let offset = format!("{:#04X}", bank.layout.offset_of(field.offset));
                let (key, unit) = (Key::of(field), field.unit.replace("radians", "degrees"));
                table.row([
                    offset,
                    key.to_string(),
                    format!("{} {unit}", key.show(&bank.lights[index])),
                ]);
            }
            return write!(out, "{table}");
        }

        let baked = bank.lights.iter().filter(|light| light.baked.is_set()).count();
        writeln!(
            out,
            "{}: version {} ({}), {}, {}, {baked} baked\n",
            self.path.display(),
            bank.version.number(),
            bank.version.games(),
            self.codec().unwrap_or("unpacked"),
            counted(bank.lights.len(), "light"),
        )?;
        table.row(["#", "type", "position (m)", "radius", "diffuse", "specular", "flags", "name"]);
        for (index, light) in bank.lights.iter().enumerate() {
            table.row([
                index.to_string(),
                kind(light),
                rounded(&light.position, 2),
                rounded(&[light.radius], 2),
                color(light.diffuse_color, light.diffuse_power),
                color(light.specular_color, light.specular_power),
                flags(light),
                light.name.clone(),
            ]);
        }
        write!(out, "{table}")
    }
}

fn kind(light: &Light) -> String {
    if light.kind != LightKind::Spot {
        return light.kind.name().into();
    }
    let [across, up] = [light.horizontal_angle, light.vertical_angle];
    let angle = |own: f32, other: f32| rounded(&[if own == 0.0 { other } else { own }], 1);
    format!("spot {}x{}°", angle(across, up), angle(up, across))
}

fn color([red, green, blue]: [u8; 3], power: f32) -> String {
    if power == 0.0 { "-".into() } else { format!("{red},{green},{blue} x {power}") }
}

fn flags(light: &Light) -> String {
    let flags = [
        (light.baked.is_set(), "baked"),
        (light.cast_shadows.is_set(), "shadow"),
        (light.flicker_brightness != 1.0, "flicker"),
    ];
    flags.iter().filter(|(set, _)| *set).map(|(_, name)| *name).collect::<Vec<_>>().join(" ")
}

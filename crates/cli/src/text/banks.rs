//! A bank as a table of its lights, and one light with every field.

use std::io::{self, Write};

use soulslight::{
    edit::{
        Key,
        words::{counted, rounded},
    },
    formats::btl::{Light, LightKind},
    summary::{BankSummary, StoredLight},
};

use super::{Text, table::Table};

impl Text for StoredLight {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = Table::default();
        for field in self.bank.fields() {
            let offset = format!("{:#04X}", self.bank.layout.offset_of(field.offset));
            let (key, unit) = (Key::of(field), field.unit.replace("radians", "degrees"));
            table.row([offset, key.to_string(), format!("{} {unit}", key.show(&self.light))]);
        }
        write!(out, "{table}")
    }
}

impl Text for BankSummary {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { file, version, bank, .. } = self;
        let baked = bank.lights.iter().filter(|light| light.baked.is_set()).count();
        writeln!(
            out,
            "{}: version {version} ({}), {}, {}, {baked} baked\n",
            file.display(),
            bank.version.games(),
            self.codec.unwrap_or("unpacked"),
            counted(bank.lights.len(), "light"),
        )?;
        let mut table = Table::default();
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

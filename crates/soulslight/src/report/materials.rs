//! Listings of materials, their shader files and their constants.

use std::path::Path;

use serde_json::{Value, json};
use soulslight_formats::{
    dxbc::Program,
    material::{self, Definition, Format},
    metaparam::{Kind, Metaparam},
};

use super::{Listing, json::numbers};
use crate::materials::{Bound, Census};

fn value(value: material::Value) -> Value {
    match value {
        material::Value::Bool(on) => on.into(),
        material::Value::Ints(ints) => ints[..].into(),
        material::Value::Floats(floats) => numbers(&floats),
    }
}

pub(super) fn text(shown: impl ToString) -> Value {
    shown.to_string().into()
}

pub(super) fn path(path: &Path) -> Value {
    text(path.display())
}

impl From<&Definition<'_>> for Listing {
    fn from(definition: &Definition<'_>) -> Self {
        let parameters = definition
            .parameters
            .iter()
            .map(|it| [text(&it.name), it.type_name().into(), value(it.value)]);
        let textures = definition.textures.iter().map(|it| {
            [text(&it.name), it.scale.map(|scale| numbers(&scale)).into(), text(&it.path)]
        });
        Self::default()
            .fact("format", if definition.format == Format::Mtd { "MTD" } else { "MATBIN" })
            .fact("shader", text(&definition.shader))
            .fact("description", text(&definition.description))
            .table("parameters", &["name", "type", "value"], parameters)
            .table("textures", &["name", "scale", "path"], textures)
    }
}

impl From<&Metaparam> for Listing {
    fn from(metaparam: &Metaparam) -> Self {
        let textures = metaparam
            .textures
            .iter()
            .map(|it| [it.register.into(), text(&it.name), text(&it.group), text(&it.default)]);
        let parameters = metaparam.parameters.iter().map(|it| {
            let (kind, count) = match it.kind {
                Kind::Bool => ("bool".into(), 1),
                Kind::Floats(count) => (format!("float{count}"), count.into()),
                Kind::Color { srgb } => {
                    (if srgb { "sRGB colour" } else { "linear colour" }.into(), 5)
                }
            };
            [
                it.start.into(),
                text(&it.name),
                kind.into(),
                (!it.renderer_only).into(),
                numbers(&it.default[..count]),
            ]
        });
        Self::default()
            .fact("format", "METAPARAM")
            .fact("buffer_size", metaparam.buffer_size)
            .table("textures", &["register", "name", "uv_group", "default"], textures)
            .table("parameters", &["start_word", "name", "type", "uploaded", "default"], parameters)
            .table(
                "dynamic_parameters",
                &["name", "default"],
                metaparam.dynamic.iter().map(|it| [text(&it.name), numbers(&[it.default])]),
            )
    }
}

impl From<&Program> for Listing {
    fn from(program: &Program) -> Self {
        let reflection = program.reflection.clone().unwrap_or_default();
        let members = reflection.buffers.iter().flat_map(|buffer| {
            buffer.members.iter().map(|it| {
                let kind = if it.is_float { "float" } else { "integer" };
                [
                    text(&buffer.name),
                    it.offset.into(),
                    text(&it.path),
                    kind.into(),
                    it.columns.into(),
                    it.rows.into(),
                    it.used.into(),
                ]
            })
        });
        let buffers = reflection
            .buffers
            .iter()
            .map(|it| [it.register.into(), text(&it.name), it.size.into()]);
        Self::default()
            .fact("format", "DXBC")
            .fact("has_reflection", program.reflection.is_some())
            .table(
                "parts",
                &["tag", "size"],
                program.parts.iter().map(|(tag, size)| [text(tag), (*size).into()]),
            )
            .table(
                "textures",
                &["register", "name"],
                reflection.textures.iter().map(|(name, register)| [(*register).into(), text(name)]),
            )
            .table("buffers", &["register", "name", "size"], buffers)
            .table(
                "members",
                &["buffer", "offset", "name", "type", "columns", "rows", "read"],
                members,
            )
    }
}

impl From<&Bound> for Listing {
    fn from(bound: &Bound) -> Self {
        let constants = bound.binding.constants.iter().map(|it| {
            let words = it.words().iter().map(|word| format!("{word:08x}")).collect();
            [
                it.buffer.name().into(),
                it.offset.into(),
                text(&it.name),
                value(it.value),
                words,
                text(it.origin),
                text(it.mark),
                it.rule.into(),
            ]
        });
        let tiling = bound.binding.tiling.iter().map(|it| {
            let known = |shown: Value| if it.scale.is_some() { shown } else { Value::Null };
            let origin =
                if it.scale.is_some() { text(it.origin) } else { "needs the metaparam".into() };
            [
                it.register.into(),
                text(&it.texture),
                it.row().map(|row| numbers(&row)).into(),
                origin,
                known(text(it.mark)),
            ]
        });
        let unplaced = bound
            .binding
            .unplaced
            .iter()
            .map(|it| [text(&it.name), value(it.value), text(it.reason)]);
        Self::default()
            .fact("material", path(&bound.material))
            .fact("game", bound.profile.id)
            .fact("family", text(&bound.family))
            .fact("metaparam", bound.metaparam.as_deref().map(path))
            .fact("program", bound.program.as_deref().map(path))
            .table(
                "constants",
                &["buffer", "offset", "name", "value", "words", "from", "mark", "rule"],
                constants,
            )
            .table("tiling", &["register", "texture", "row", "from", "mark"], tiling)
            .table("unplaced", &["name", "value", "reason"], unplaced)
    }
}

impl From<&Census> for Listing {
    fn from(census: &Census) -> Self {
        let findings = census
            .findings
            .iter()
            .map(|it| [text(&it.material), text(&it.name), value(it.value), text(it.gap)]);
        Self::default()
            .fact("file", path(&census.path))
            .fact("materials", census.materials)
            .fact("families", census.families.len())
            .fact("parameters", json!(census.parameters))
            .fact("textures", census.textures)
            .fact("with_wrong_lengths_or_a_stale_tail", census.untidy)
            .table("findings", &["material", "name", "value", "finding"], findings)
            .table(
                "unreadable",
                &["material", "error"],
                census.unreadable.iter().map(|(name, error)| [text(name), text(error)]),
            )
    }
}

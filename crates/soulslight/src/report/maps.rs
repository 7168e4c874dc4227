//! Listings of layouts, models, textures and effects.

use serde_json::Value;
use soulslight_formats::{
    dds::Dds,
    flver::Flver,
    fxr::{Content, Effect},
    msb::Layout,
    tpf::Tpf,
};

use super::{
    Listing,
    json::{number, numbers},
    materials::text,
};

impl From<&Layout> for Listing {
    fn from(layout: &Layout) -> Self {
        let parts = layout.parts.iter().map(|it| {
            let model = it.model.map(|model| layout.models[model].clone());
            [
                text(format_args!("{:?}", it.kind)),
                model.into(),
                numbers(&it.position),
                numbers(&it.rotation),
                numbers(&it.scale),
                it.hidden.into(),
                text(&it.name),
            ]
        });
        let effects = layout.effects.iter().map(|it| {
            [
                it.id.into(),
                numbers(&it.position),
                numbers(&it.rotation),
                it.starts_disabled.into(),
                text(&it.name),
            ]
        });
        Self::default()
            .fact("format", "MSB")
            .fact("game", if layout.is_sekiro { "sekiro" } else { "elden-ring" })
            .fact("models", layout.models.len())
            .fact("map_offset", layout.map_offset.map(|offset| numbers(&offset)))
            .table(
                "parts",
                &["type", "model", "position", "rotation_degrees", "scale", "hidden", "name"],
                parts,
            )
            .table(
                "effects",
                &["id", "position", "rotation_degrees", "starts_disabled", "name"],
                effects,
            )
    }
}

impl From<&Flver<'_>> for Listing {
    fn from(model: &Flver<'_>) -> Self {
        let meshes = model.meshes.iter().map(|it| {
            [
                it.material.into(),
                it.vertices.positions.len().into(),
                it.triangles.len().into(),
                it.two_sided.into(),
            ]
        });
        let materials = model.materials.iter().enumerate();
        let textures = materials.clone().flat_map(|(index, material)| {
            material.textures.iter().map(move |it| {
                [
                    index.into(),
                    text(&it.name),
                    it.scale.map(|scale| numbers(&scale)).into(),
                    text(&it.path),
                ]
            })
        });
        Self::default()
            .fact("format", "FLVER")
            .fact("bounds", numbers(model.bounds.as_flattened()))
            .fact("nodes", model.nodes.len())
            .table("meshes", &["material", "vertices", "triangles", "two_sided"], meshes)
            .table(
                "materials",
                &["index", "name", "definition"],
                materials.map(|(index, it)| [index.into(), text(&it.name), text(&it.definition)]),
            )
            .table("textures", &["material", "slot", "scale", "path"], textures)
    }
}

impl From<&Tpf<'_>> for Listing {
    fn from(package: &Tpf<'_>) -> Self {
        let rows = package.0.iter().map(|(name, bytes)| match Dds::parse(bytes) {
            Ok(dds) => [
                text(name),
                dds.levels[0].0[..].into(),
                dds.levels.len().into(),
                dds.srgb.into(),
                format!("{:?}", dds.format).to_uppercase().into(),
            ],
            Err(error) => [text(name), Value::Null, Value::Null, Value::Null, text(error)],
        });
        Self::default().fact("format", "TPF").table(
            "textures",
            &["name", "size", "levels", "srgb", "format"],
            rows,
        )
    }
}

impl From<&Effect> for Listing {
    fn from(effect: &Effect) -> Self {
        let (mut lights, mut others) = (Vec::new(), Vec::new());
        for (_, content) in &effect.contents {
            match content {
                Content::Effect(id) => others.push(*id),
                Content::Light(it) => {
                    let kind = if it.spot.is_some() { "spot" } else { "point" };
                    let [multiplier, radius, source, weight] =
                        [it.diffuse.1, it.radius, it.source_radius, it.exposure_weight].map(number);
                    lights.push([
                        kind.into(),
                        numbers(&it.diffuse.0),
                        multiplier,
                        radius,
                        source,
                        weight,
                        it.shadow.is_some().into(),
                    ]);
                }
            }
        }
        Self::default()
            .fact("format", "FXR")
            .fact("id", effect.id)
            .fact("stands_for", others)
            .table(
                "lights",
                &[
                    "type",
                    "color",
                    "multiplier",
                    "radius",
                    "source_radius",
                    "exposure_weight",
                    "shadow",
                ],
                lights,
            )
    }
}

//! Layouts, models, textures and effects. Positions are in the file's own frame: left-handed, +Y
//! up, metres.

use serde::Serialize;
use soulslight_formats::{
    dds::Dds,
    flver::Flver,
    fxr::{Content, Effect},
    msb::Layout,
    tpf::Tpf,
};
use soulslight_game::{Clue, identify_game};

use crate::serialize::floats;

/// What a map's layout places.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "MSB")]
pub struct LayoutSummary {
    /// `sekiro` or `elden-ring`.
    pub game: Option<&'static str>,
    /// How many models the layout names.
    pub models: usize,
    /// Sekiro's offset of the map's banks: X, Y and Z in metres, and a yaw in degrees.
    #[serde(serialize_with = "floats")]
    pub map_offset: Option<[f32; 4]>,
    /// The parts.
    pub parts: Vec<PartRow>,
    /// The effects.
    pub effects: Vec<PlacedEffectRow>,
}

/// One part of a layout.
#[derive(Debug, Clone, Serialize)]
pub struct PartRow {
    /// What the part is, such as `Asset`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The model's name.
    pub model: Option<String>,
    /// Where the part stands, in metres.
    #[serde(serialize_with = "floats")]
    pub position: [f32; 3],
    /// Its angles about X, Y and Z.
    #[serde(serialize_with = "floats")]
    pub rotation_degrees: [f32; 3],
    /// Its scale along its own axes.
    #[serde(serialize_with = "floats")]
    pub scale: [f32; 3],
    /// Whether the released game leaves it undrawn.
    pub hidden: bool,
    /// The part's name.
    pub name: String,
}

/// One effect that a layout places.
#[derive(Debug, Clone, Serialize)]
pub struct PlacedEffectRow {
    /// The effect's id.
    pub id: i32,
    /// Where the effect stands, in metres.
    #[serde(serialize_with = "floats")]
    pub position: [f32; 3],
    /// Its angles about X, Y and Z.
    #[serde(serialize_with = "floats")]
    pub rotation_degrees: [f32; 3],
    /// Whether it waits for a script to start it.
    pub starts_disabled: bool,
    /// The name of its region.
    pub name: String,
}

impl From<Layout> for LayoutSummary {
    fn from(layout: Layout) -> Self {
        let game = identify_game(Clue::Layout(&layout), None).map(|game| game.id);
        let parts = layout.parts.into_iter().map(|it| PartRow {
            kind: format!("{:?}", it.kind),
            model: it.model.map(|model| layout.models[model].clone()),
            position: it.position,
            rotation_degrees: it.rotation,
            scale: it.scale,
            hidden: it.hidden,
            name: it.name,
        });
        let effects = layout.effects.into_iter().map(|it| PlacedEffectRow {
            id: it.id,
            position: it.position,
            rotation_degrees: it.rotation,
            starts_disabled: it.starts_disabled,
            name: it.name,
        });
        let (parts, effects) = (parts.collect(), effects.collect());
        Self { game, models: layout.models.len(), map_offset: layout.map_offset, parts, effects }
    }
}

/// What a model is made of.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "FLVER")]
pub struct ModelSummary {
    /// The lowest corner of the model's stored box and then the highest, in metres.
    #[serde(serialize_with = "floats")]
    pub bounds: Vec<f32>,
    /// How many nodes it has.
    pub nodes: usize,
    /// The meshes.
    pub meshes: Vec<MeshRow>,
    /// The materials.
    pub materials: Vec<ModelMaterialRow>,
    /// The materials' texture slots.
    pub textures: Vec<ModelTextureRow>,
}

/// One mesh of a model.
#[derive(Debug, Clone, Serialize)]
pub struct MeshRow {
    /// The index of its material.
    pub material: usize,
    /// How many vertices it has.
    pub vertices: usize,
    /// How many triangles its fullest level of detail has.
    pub triangles: usize,
    /// Whether its back faces are drawn.
    pub two_sided: bool,
}

/// One material of a model.
#[derive(Debug, Clone, Serialize)]
pub struct ModelMaterialRow {
    /// The material's index.
    pub index: usize,
    /// The material's name in the model.
    pub name: String,
    /// The path of its MTD or MATBIN.
    pub definition: String,
}

/// One texture slot of a model's material.
#[derive(Debug, Clone, Serialize)]
pub struct ModelTextureRow {
    /// The material's index.
    pub material: usize,
    /// The slot's name.
    pub slot: String,
    /// The model's own scale of the texture along U and V.
    #[serde(serialize_with = "floats")]
    pub scale: Option<[f32; 2]>,
    /// The model's own path of the texture, which is usually empty.
    pub path: String,
}

impl From<Flver<'_>> for ModelSummary {
    fn from(model: Flver<'_>) -> Self {
        let meshes = model.meshes.iter().map(|it| MeshRow {
            material: it.material,
            vertices: it.vertices.positions.len(),
            triangles: it.triangles.len(),
            two_sided: it.two_sided,
        });
        let materials = model.materials.iter().enumerate();
        let textures = materials.clone().flat_map(|(material, it)| {
            it.textures.iter().map(move |it| ModelTextureRow {
                material,
                slot: it.name.to_string(),
                scale: it.scale,
                path: it.path.to_string(),
            })
        });
        let materials = materials.map(|(index, it)| ModelMaterialRow {
            index,
            name: it.name.to_string(),
            definition: it.definition.to_string(),
        });
        Self {
            bounds: model.bounds.concat(),
            nodes: model.nodes.len(),
            meshes: meshes.collect(),
            materials: materials.collect(),
            textures: textures.collect(),
        }
    }
}

/// What a texture package holds.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "TPF")]
pub struct TexturesSummary {
    /// The textures.
    pub textures: Vec<TextureRow>,
}

/// One texture of a package. One that cannot be read has only a name and a reason.
#[derive(Debug, Clone, Serialize)]
pub struct TextureRow {
    /// The texture's name.
    pub name: String,
    /// Its width and height, in texels.
    pub size: Option<[u32; 2]>,
    /// How many mip levels it has.
    pub levels: Option<usize>,
    /// Whether it is marked as sRGB.
    pub srgb: Option<bool>,
    /// Its format, such as `BC7`, or why it cannot be read.
    pub format: String,
}

impl From<Tpf<'_>> for TexturesSummary {
    fn from(package: Tpf<'_>) -> Self {
        let rows = package.0.iter().map(|(name, bytes)| {
            let parsed = Dds::parse(bytes);
            let dds = parsed.as_ref().ok();
            TextureRow {
                name: name.to_string(),
                size: dds.map(|dds| dds.levels[0].0),
                levels: dds.map(|dds| dds.levels.len()),
                srgb: dds.map(|dds| dds.srgb),
                format: parsed.map_or_else(|error| error.to_string(), |dds| dds.format.to_string()),
            }
        });
        Self { textures: rows.collect() }
    }
}

/// The lights of an effect.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "FXR")]
pub struct EffectSummary {
    /// The effect's id.
    pub id: i32,
    /// The ids of other effects that it starts.
    pub stands_for: Vec<i32>,
    /// The effect's own lights.
    pub lights: Vec<EffectLightRow>,
}

/// One light of an effect.
#[derive(Debug, Clone, Serialize)]
pub struct EffectLightRow {
    /// `point` or `spot`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Red, green, blue and alpha of the diffuse light, as they are stored.
    #[serde(serialize_with = "floats")]
    pub color: [f32; 4],
    /// The factor on that colour.
    #[serde(serialize_with = "floats")]
    pub multiplier: f32,
    /// How far the light reaches, in metres.
    #[serde(serialize_with = "floats")]
    pub radius: f32,
    /// The distance that its fall-off is scaled to, in metres.
    #[serde(serialize_with = "floats")]
    pub source_radius: f32,
    /// From 0, which follows the exposure, to 1, which keeps its brightness on screen.
    #[serde(serialize_with = "floats")]
    pub exposure_weight: f32,
    /// Whether it casts a shadow.
    pub shadow: bool,
}

impl From<Effect> for EffectSummary {
    fn from(effect: Effect) -> Self {
        let mut summary = Self { id: effect.id, stands_for: Vec::new(), lights: Vec::new() };
        for (_, content) in effect.contents {
            match content {
                Content::Effect(id) => summary.stands_for.push(id),
                Content::Light(it) => summary.lights.push(EffectLightRow {
                    kind: if it.spot.is_some() { "spot" } else { "point" },
                    color: it.diffuse.0,
                    multiplier: it.diffuse.1,
                    radius: it.radius,
                    source_radius: it.source_radius,
                    exposure_weight: it.exposure_weight,
                    shadow: it.shadow.is_some(),
                }),
            }
        }
        summary
    }
}

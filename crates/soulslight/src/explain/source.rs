//! Which of the game's files a surface comes from.

use serde::Serialize;
use soulslight_import::maps::Map;
use soulslight_scene::{Instance, MaterialSource};

/// The names of the part and of the game's files behind the surface at a pixel.
#[derive(Debug, Clone, Serialize)]
pub struct SourceAtPixel {
    /// The part of the map's layout, or `None` for a model that is drawn alone.
    pub part: Option<String>,
    /// The model.
    pub model: String,
    /// The material.
    pub material: String,
    /// The textures that are drawn.
    pub textures: Vec<String>,
    /// The textures that would be drawn, but are absent or cannot be read.
    pub missing_textures: Vec<String>,
}

impl SourceAtPixel {
    /// `None` unless `instance` is a mesh of one of the game's models.
    pub(super) fn of(instance: &Instance, map: Option<&Map>) -> Option<Self> {
        let MaterialSource { model, material, textures, missing_textures } =
            instance.material.source.as_deref()?.clone();
        let part = map.and_then(|map| map.part_of(instance)).map(|part| part.name.clone());
        Some(Self { part, model, material, textures, missing_textures })
    }

    /// The name and the text of each field that is not empty, in order.
    pub fn rows(&self) -> Vec<[String; 2]> {
        let rows = [
            ("part", self.part.clone().unwrap_or_default()),
            ("model", self.model.clone()),
            ("material", self.material.clone()),
            ("textures", self.textures.join(", ")),
            ("missing textures", self.missing_textures.join(", ")),
        ];
        let filled = rows.into_iter().filter(|row| !row.1.is_empty());
        filled.map(|(name, text)| [name.into(), text]).collect()
    }
}

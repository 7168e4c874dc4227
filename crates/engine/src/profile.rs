use soulslight_formats::btl::Version;

use crate::{Passes, mark::Mark, tone::ToneCurve};

/// Everything that differs between the games.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    /// The game's identifier: `sekiro` or `elden-ring`.
    pub id: &'static str,
    /// The game's name.
    pub name: &'static str,
    /// The version of the game's light banks.
    pub bank_version: Version,
    /// Whether a map's folder lies in one for its area, as `map/m10/m10_00_00_00` does.
    pub has_area_folders: bool,
    /// The camera's near plane, in metres.
    pub near: f32,
    /// How many entries the game's pool of list entries holds for each tile.
    pub entries_per_tile: usize,
    /// The passes with which the game draws its lights.
    pub passes: Passes,
    /// The specular reflectance of all that is not metal.
    pub plain_reflectance: f32,
    /// The share of its diffuse light that a full metal loses.
    pub metal_diffuse_loss: f32,
    /// A usual factor from scene values to the tone curve's input.
    pub exposure: f32,
    /// From exposed values to the display.
    pub tone_curve: ToneCurve,
    /// Where the game keeps a material's constants.
    pub materials: MaterialLayout,
}

/// Where one game keeps a material's constants.
#[derive(Debug, Clone, PartialEq)]
pub struct MaterialLayout {
    /// Whether the metaparam gives its parameters' offsets. If not, only the shader's reflection
    /// does.
    pub metaparam_places: bool,
    /// The fixed members of `cbMtdParam` whose places are known: name, byte, and how sure that is.
    pub fixed: &'static [(&'static str, usize, Mark)],
    /// The families whose `SAT_CAParam` has been seen: name, byte in `cbMatDynParam`, and floats.
    pub dynamic: &'static [(&'static str, usize, usize)],
    /// How sure the rules are that were measured in Sekiro alone.
    pub sekiro_rules: Mark,
    /// Whether a model's texture scale other than 1 counts even where the model names no texture.
    pub bare_model_scale: bool,
}

impl Profile {
    /// Sekiro: Shadows Die Twice.
    pub const SEKIRO: Self = Self {
        id: "sekiro",
        name: "Sekiro",
        bank_version: Version::SEKIRO,
        has_area_folders: false,
        near: 0.08,
        entries_per_tile: 64,
        passes: Passes::Tiled,
        plain_reflectance: 0.03,
        metal_diffuse_loss: 0.0,
        exposure: 1.4,
        tone_curve: ToneCurve { contrast: 1.45, white_balance: 1.7 },
        materials: MaterialLayout {
            metaparam_places: false,
            fixed: &[
                ("FC_DifMapMulCol", 0, Mark::Inferred),
                ("FC_AlphaRef", 80, Mark::Observed),
                ("FC_BloodAmount", 96, Mark::Observed),
                ("FC_GlowScale", 144, Mark::Inferred),
            ],
            dynamic: &[],
            sekiro_rules: Mark::Observed,
            bare_model_scale: false,
        },
    };

    /// Elden Ring.
    pub const ELDEN_RING: Self = Self {
        id: "elden-ring",
        name: "Elden Ring",
        bank_version: Version::ELDEN_RING,
        has_area_folders: true,
        near: 0.05,
        entries_per_tile: 96,
        passes: Passes::Tiled,
        plain_reflectance: 0.04,
        metal_diffuse_loss: 1.0,
        exposure: 18.0,
        tone_curve: ToneCurve { contrast: 1.45, white_balance: 1.0 },
        materials: MaterialLayout {
            metaparam_places: true,
            fixed: &[("FC_AlphaRef", 16, Mark::Inferred), ("FC_BloodAmount", 48, Mark::Observed)],
            dynamic: &[("M[AMSN_V]", 272, 4)],
            sekiro_rules: Mark::Inferred,
            bare_model_scale: true,
        },
    };

    /// Both games.
    pub const ALL: [&Self; 2] = [&Self::SEKIRO, &Self::ELDEN_RING];

    /// The game that draws banks of `version`, or `None` for versions below 15, which have another
    /// lighting model.
    pub fn for_bank(version: Version) -> Option<&'static Self> {
        match version.number() {
            0..=14 => None,
            16 => Some(&Self::SEKIRO),
            _ => Some(&Self::ELDEN_RING),
        }
    }

    /// How many list entries the game has room for on a screen of `tile_count` tiles.
    pub fn pool_capacity(&self, tile_count: usize) -> usize {
        self.entries_per_tile * tile_count
    }
}

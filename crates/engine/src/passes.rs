//! The ways in which the games draw their listed lights.

use crate::{PerLightRecord, Records};

/// The most lights that one unshadowed per-light pass takes.
pub const MAX_LIGHTS_PER_PASS: usize = 12;

/// Which passes light the opaque surfaces. Each draws every light once, with the same terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// The tiled pass, then a pass of its own for each shadowed light, which has no bit 31.
    Tiled,
    /// The shadowed organize and tiled programs: shadowed lights keep bit 31.
    TiledShadows,
    /// Per-light passes alone. They use no tile list, so they do not cut off a wide spot.
    PerLight,
}

impl Passes {
    /// Each one, with its name on the command line and in `frame.json`.
    pub const ALL: [(&str, Self); 3] = [
        ("tiled", Self::Tiled),
        ("tiled-shadows", Self::TiledShadows),
        ("per-light", Self::PerLight),
    ];

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// Whether a record with this `LightType` is drawn from the tile lists, not by a per-light pass.
    #[inline]
    pub fn tiles(self, light_type: f32) -> bool {
        self != Self::PerLight && self.marks(light_type)
    }

    /// Whether the organize program may give such a record bit 31.
    #[inline]
    pub fn marks(self, light_type: f32) -> bool {
        self == Self::TiledShadows || light_type == 0.0
    }
}

impl Records {
    /// The constants of the unshadowed per-light passes that draw all unshadowed points: 1 to 12
    /// records for each pass.
    pub fn per_light_passes(&self) -> impl Iterator<Item = Vec<PerLightRecord>> {
        let mut unshadowed =
            self.points.iter().filter(|record| record.light_type == 0.0).map(PerLightRecord::from);
        std::iter::from_fn(move || {
            let pass: Vec<PerLightRecord> = unshadowed.by_ref().take(MAX_LIGHTS_PER_PASS).collect();
            (!pass.is_empty()).then_some(pass)
        })
    }
}

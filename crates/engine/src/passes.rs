//! The ways in which the games draw their listed lights.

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

/// The pass that draws one light on opaque surfaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LightPass {
    /// The tiled pass, in the tiles where the light's entry has bit 31.
    Tiled,
    /// A per-light pass, over the whole screen.
    PerLight,
}

impl Passes {
    /// Every choice of passes, with its name.
    pub const ALL: [(&str, Self); 3] = [
        ("tiled", Self::Tiled),
        ("tiled-shadows", Self::TiledShadows),
        ("per-light", Self::PerLight),
    ];

    /// The name of this choice: `tiled`, `tiled-shadows` or `per-light`.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// The pass that draws a light which has, or has not, a shadow this frame.
    #[inline]
    pub fn pass_for(self, is_shadowed: bool) -> LightPass {
        if self != Self::PerLight && self.marks(is_shadowed) {
            LightPass::Tiled
        } else {
            LightPass::PerLight
        }
    }

    /// Whether the organize shader may set bit 31 in the entries of a light which has, or has
    /// not, a shadow this frame.
    #[inline]
    pub fn marks(self, is_shadowed: bool) -> bool {
        self == Self::TiledShadows || !is_shadowed
    }
}

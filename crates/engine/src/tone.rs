//! From exposed scene values to the display.

use crate::lanes::{Lanes, exp2, log2};

/// The games encode with this pure power, not with the sRGB curve.
pub const DISPLAY_GAMMA: f32 = 2.2;

/// The Reinhard curve y = t / (1 + t), with t = (white balance × x)^contrast.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ToneCurve {
    /// `ReinhardContrast`.
    pub contrast: f32,
    /// `ReinhardWhiteBalance`.
    pub white_balance: f32,
}

impl ToneCurve {
    /// The display value y^(1/2.2), from 0 to 1, of one exposed channel that is not negative.
    #[inline(always)]
    pub fn display<F: Lanes>(&self, exposed: F) -> F {
        // 1 / y = 1 + 1 / t, which needs no division.
        let inverse_t = exp2(log2(exposed * self.white_balance) * -self.contrast);
        exp2(log2(inverse_t + 1.0) * (-1.0 / DISPLAY_GAMMA))
    }
}

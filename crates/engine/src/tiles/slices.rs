use std::sync::LazyLock;

use crate::{View, lanes::Lanes};

const SCALE: f64 = 0.8;
const BIAS: f64 = -2.1;

/// The 15 depth slices: floor((log2(z - near) + 2.1) / 0.8), clamped to 0..=14.
///
/// The form is Elden Ring's, and the constants are Dark Souls III's. Comparing with where each
/// slice starts makes listing and shading agree on every processor.
#[derive(Debug, Clone, Copy)]
pub struct Slices {
    /// The view depths at which slices 1 to 14 start, in metres.
    pub starts: [f32; Self::COUNT - 1],
}

impl Slices {
    /// The number of depth slices.
    pub const COUNT: usize = 15;
    /// Every slice's bit.
    pub const ALL: u16 = (1 << Self::COUNT) - 1;

    /// The slices of `view`.
    pub fn new(view: &View) -> Self {
        static PAST_NEAR_PLANE: LazyLock<[f64; Slices::COUNT - 1]> =
            LazyLock::new(|| std::array::from_fn(|i| ((i as f64 + 1.0) * SCALE + BIAS).exp2()));
        Self { starts: PAST_NEAR_PLANE.map(|start| (start + f64::from(view.near)) as f32) }
    }

    /// The slice of a view `depth` in metres.
    pub fn at(&self, depth: f32) -> usize {
        self.bit(depth).0.trailing_zeros() as usize
    }

    /// `1 << slice` of a view `depth` in metres.
    #[inline(always)]
    pub fn bit<F: Lanes>(&self, depth: F) -> F::Ints {
        let mut bit = depth.splat(1.0);
        for start in self.starts {
            bit = bit + bit.only(depth.splat(start).at_most(depth));
        }
        bit.truncate()
    }
}

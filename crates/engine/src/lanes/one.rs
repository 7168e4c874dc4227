//! One lane: plain `f32`.

use std::num::Wrapping;

use super::{Ints, Lanes, Mask};

inlined! {
    impl Lanes for f32 {
        const WIDTH: usize = 1;
        type Mask = bool;
        type Ints = Wrapping<i32>;
    } {
        fn splat(self, value: f32) -> Self { value }
        fn splat_int(self, value: i32) -> Self::Ints { Wrapping(value) }
        fn load(self, values: &[f32]) -> Self { values[0] }
        fn load_ints(self, words: &[u32]) -> Self::Ints { Wrapping(words[0] as i32) }
        fn mask_from_bits(self, bits: u32) -> bool { bits & 1 != 0 }
        fn store(self, values: &mut [f32]) { values[0] = self }
        fn mul_add(self, factor: Self, term: Self) -> Self { self * factor + term }
        fn min(self, other: Self) -> Self { if self < other { self } else { other } }
        fn max(self, other: Self) -> Self { if self > other { self } else { other } }
        fn sqrt(self) -> Self { f32::sqrt(self) }
        fn abs(self) -> Self { f32::abs(self) }
        fn floor(self) -> Self { f32::floor(self) }
        fn less(self, other: Self) -> bool { self < other }
        fn at_most(self, other: Self) -> bool { self <= other }
        fn select(mask: bool, yes: Self, no: Self) -> Self { if mask { yes } else { no } }
        fn least(self) -> f32 { self }
        fn greatest(self) -> f32 { self }
        fn truncate(self) -> Self::Ints { Wrapping(self as i32) }
        fn from_ints(ints: Self::Ints) -> Self { ints.0 as f32 }
        fn bits(self) -> Self::Ints { Wrapping(self.to_bits() as i32) }
        fn with_bits(bits: Self::Ints) -> Self { f32::from_bits(bits.0 as u32) }
    }

    impl Mask for bool {} {
        fn to_bits(self) -> u32 { self.into() }
    }

    impl Ints for Wrapping<i32> {
        type Mask = bool;
    } {
        fn splat(self, value: i32) -> Self { Wrapping(value) }
        fn store(self, words: &mut [u32]) { words[0] = self.0 as u32 }
        fn equals(self, other: Self) -> bool { self == other }
        fn less(self, other: Self) -> bool { self < other }
        fn select(mask: bool, yes: Self, no: Self) -> Self { if mask { yes } else { no } }
        fn compress(self, _: bool) -> Self { self }
        fn map(self, word: impl Fn(u32) -> u32) -> Self { Wrapping(word(self.0 as u32) as i32) }
    }
}

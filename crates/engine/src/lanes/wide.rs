//! Many lanes: the processor's own vectors.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use super::{Ints, Lanes, Mask};

#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(S::f32s);
#[derive(Clone, Copy)]
pub struct WideInts<S: Simd>(S::i32s);
#[derive(Clone, Copy)]
pub struct WideMask<S: Simd>(S::mask32s);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self(S::f32s::splat(simd, 0.0))
    }
}

/// Forwards operators to the vector inside.
macro_rules! operators {
    ($type:ident($($argument:ident: $other:ty => $inner:expr)?):) => {};
    ($type:ident($($argument:ident: $other:ty => $inner:expr)?):
        $trait:ident $method:ident $($rest:tt)*) => {
        impl<S: Simd> $trait$(<$other>)? for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $argument: $other)?) -> Self {
                Self(self.0.$method($($inner)?))
            }
        }
        operators!($type($($argument: $other => $inner)?): $($rest)*);
    };
}

operators!(Wide(other: Self => other.0): Add add Sub sub Mul mul Div div);
operators!(Wide(other: f32 => other): Add add Sub sub Mul mul);
operators!(Wide(): Neg neg);
operators!(WideInts(other: Self => other.0): Add add Sub sub Mul mul BitAnd bitand BitOr bitor);
operators!(WideInts(count: usize => count as u32): Shl shl Shr shr);
operators!(WideMask(other: Self => other.0): BitAnd bitand BitOr bitor);
operators!(WideMask(): Not not);

inlined! {
    impl[S: Simd] Lanes for Wide<S> {
        const WIDTH: usize = S::f32s::LEN;
        type Mask = WideMask<S>;
        type Ints = WideInts<S>;
    } {
        fn splat(self, value: f32) -> Self { Self(S::f32s::splat(self.0.token(), value)) }
        fn splat_int(self, value: i32) -> WideInts<S> { self.bits().splat(value) }
        fn load(self, values: &[f32]) -> Self {
            Self(S::f32s::from_slice(self.0.token(), &values[..Self::WIDTH]))
        }
        fn load_ints(self, words: &[u32]) -> WideInts<S> {
            WideInts(S::u32s::from_slice(self.0.token(), &words[..Self::WIDTH]).bitcast())
        }
        fn mask_from_bits(self, bits: u32) -> WideMask<S> {
            WideMask(S::mask32s::from_bitmask(self.0.token(), bits.into()))
        }
        fn store(self, values: &mut [f32]) { self.0.store_slice(&mut values[..Self::WIDTH]) }
        fn mul_add(self, factor: Self, term: Self) -> Self {
            Self(self.0.mul_add(factor.0, term.0))
        }
        fn min(self, other: Self) -> Self { Self(self.0.min(other.0)) }
        fn max(self, other: Self) -> Self { Self(self.0.max(other.0)) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn abs(self) -> Self { Self(self.0.abs()) }
        fn floor(self) -> Self { Self(self.0.floor()) }
        fn less(self, other: Self) -> WideMask<S> { WideMask(self.0.simd_lt(other.0)) }
        fn at_most(self, other: Self) -> WideMask<S> { WideMask(self.0.simd_le(other.0)) }
        fn select(on: WideMask<S>, yes: Self, no: Self) -> Self { Self(on.0.select(yes.0, no.0)) }
        fn least(self) -> f32 { self.0.reduce_min() }
        fn greatest(self) -> f32 { self.0.reduce_max() }
        fn truncate(self) -> WideInts<S> { WideInts(self.0.to_int()) }
        fn from_ints(ints: WideInts<S>) -> Self { Self(ints.0.to_float()) }
        fn bits(self) -> WideInts<S> { WideInts(self.0.bitcast()) }
        fn with_bits(bits: WideInts<S>) -> Self { Self(bits.0.bitcast()) }
    }

    impl[S: Simd] Mask for WideMask<S> {} {
        fn to_bits(self) -> u32 { self.0.to_bitmask() as u32 }
    }

    impl[S: Simd] Ints for WideInts<S> {
        type Mask = WideMask<S>;
    } {
        fn splat(self, value: i32) -> Self { Self(S::i32s::splat(self.0.token(), value)) }
        fn store(self, words: &mut [u32]) {
            self.0.cast_unsigned().store_slice(&mut words[..S::u32s::LEN]);
        }
        fn equals(self, other: Self) -> WideMask<S> { WideMask(self.0.simd_eq(other.0)) }
        fn less(self, other: Self) -> WideMask<S> { WideMask(self.0.simd_lt(other.0)) }
        fn select(on: WideMask<S>, yes: Self, no: Self) -> Self { Self(on.0.select(yes.0, no.0)) }
        fn compress(self, mask: WideMask<S>) -> Self { Self(self.0.compress(mask.0)) }
        fn map(self, word: impl Fn(u32) -> u32) -> Self {
            let mut lanes = self.0;
            for lane in lanes.as_mut_slice() {
                *lane = word(*lane as u32) as i32;
            }
            Self(lanes)
        }
    }
}

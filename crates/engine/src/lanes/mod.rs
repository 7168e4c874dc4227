//! Numbers side by side. A formula is written once over [`Lanes`], and runs on one `f32` or on the
//! widest vectors that the processor has.
//!
//! A value of a vector type proves that the processor can run it, so new values are made from an
//! existing one: `x.splat(1.0)`. Whatever a [`Kernel`] calls must be `#[inline(always)]`, closures
//! included, or it is compiled without the vector instructions.

/// Trait impls in which every function of the second block is `#[inline(always)]`.
macro_rules! inlined {
    ($(impl $([$($generics:tt)*])? $trait:ident for $type:ty { $($item:tt)* } {
        $(fn $name:ident $arguments:tt $(-> $output:ty)? $body:block)*
    })*) => {$(
        impl<$($($generics)*)?> $trait for $type {
            $($item)*
            $(#[inline(always)] fn $name $arguments $(-> $output)? $body)*
        }
    )*};
}

mod level;
mod math;
mod one;
mod vector;
mod wide;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use level::{Kernel, SimdLevel};
pub use math::{exp2, log2, power};
pub use vector::Vector;

/// No [`Lanes`] type is wider than this.
pub const MAX_WIDTH: usize = 16;

/// One or more `f32`.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// The number of lanes: a power of two up to [`MAX_WIDTH`].
    const WIDTH: usize;
    /// One truth value for each lane.
    type Mask: Mask;
    /// One 32-bit integer for each lane.
    type Ints: Ints<Mask = Self::Mask>;

    /// `value` in every lane.
    fn splat(self, value: f32) -> Self;
    /// `value` in every lane of an integer vector.
    fn splat_int(self, value: i32) -> Self::Ints;
    /// The start of `values`.
    fn load(self, values: &[f32]) -> Self;
    /// The start of `words`.
    fn load_ints(self, words: &[u32]) -> Self::Ints;
    /// The mask whose lane i is bit i.
    fn mask_from_bits(self, bits: u32) -> Self::Mask;
    /// Overwrites the start of `values`.
    fn store(self, values: &mut [f32]);

    /// `self × factor + term`. Some levels round once and some twice, so keep it out of whatever
    /// must be the same on every processor.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The lesser. With a NaN it is either.
    fn min(self, other: Self) -> Self;
    /// The greater. With a NaN it is either.
    fn max(self, other: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// Rounded down.
    fn floor(self) -> Self;
    /// Where `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// Where `self <= other`.
    fn at_most(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The least lane.
    fn least(self) -> f32;
    /// The greatest lane.
    fn greatest(self) -> f32;

    /// Rounded towards zero. NaN and values out of range give some integer.
    fn truncate(self) -> Self::Ints;
    /// The nearest floats to `ints`.
    fn from_ints(ints: Self::Ints) -> Self;
    /// The bits of each lane, as an integer.
    fn bits(self) -> Self::Ints;
    /// The floats that have these bits.
    fn with_bits(bits: Self::Ints) -> Self;

    /// The greater of each lane and `low`.
    #[inline(always)]
    fn max_scalar(self, low: f32) -> Self {
        self.max(self.splat(low))
    }

    /// The lesser of each lane and `high`.
    #[inline(always)]
    fn min_scalar(self, high: f32) -> Self {
        self.min(self.splat(high))
    }

    /// Clamped to 0..1.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.max_scalar(0.0).min_scalar(1.0)
    }

    /// The lanes that are above 0.
    #[inline(always)]
    fn positive(self) -> Self::Mask {
        self.splat(0.0).less(self)
    }

    /// `self` where `mask` holds, and 0 elsewhere.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.splat(0.0))
    }

    /// `1 / self`.
    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }

    /// `self × factor + term`, for constants. See [`Lanes::mul_add`].
    #[inline(always)]
    fn affine(self, factor: f32, term: f32) -> Self {
        self.mul_add(self.splat(factor), self.splat(term))
    }

    /// The linear interpolation from `self` at `share` 0 to `other` at 1.
    #[inline(always)]
    fn mix(self, other: Self, share: Self) -> Self {
        (other - self).mul_add(share, self)
    }
}

/// One or more truth values.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Bit i is lane i.
    fn to_bits(self) -> u32;

    /// Whether any lane holds.
    #[inline(always)]
    fn any(self) -> bool {
        self.to_bits() != 0
    }
}

/// One or more signed 32-bit integers, which wrap. Slices hold their bits as `u32`.
pub trait Ints:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// One truth value for each lane.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(self, value: i32) -> Self;
    /// Overwrites the start of `words`.
    fn store(self, words: &mut [u32]);
    /// Where `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// Where `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The lanes where `mask` holds, moved to the front. The rest are left unspecified.
    fn compress(self, mask: Self::Mask) -> Self;
    /// `word` of each lane's bits, one lane at a time.
    fn map(self, word: impl Fn(u32) -> u32) -> Self;

    /// `table[self]`, where an index past the end reads the last word. `table` must not be empty.
    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = table.len().checked_sub(1).expect("the table is not empty");
        self.map(
            #[inline(always)]
            |index| table[(index as usize).min(last)],
        )
    }

    /// The `count` bits from bit `low` up, as a number.
    #[inline(always)]
    fn field(self, low: usize, count: usize) -> Self {
        (self >> low) & self.splat((1 << count) - 1)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

//! Logarithms and powers from minimax polynomials, since vectors have no instruction for them.

use super::Lanes;

const MANTISSA_BITS: usize = 23;

#[inline(always)]
fn polynomial<F: Lanes, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let mut sum = x.splat(coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum.mul_add(x, x.splat(coefficients[index]));
    }
    sum
}

/// The base-2 logarithm of a positive number, within 3e-6 and rounding. 0 gives -127.
#[inline(always)]
pub fn log2<F: Lanes>(x: F) -> F {
    // Mantissas from √½ to √2 keep the result exact at 1 and precise near it.
    let root_half = x.splat(std::f32::consts::FRAC_1_SQRT_2).bits();
    let exponent = (x.bits() - root_half) >> MANTISSA_BITS;
    let t = F::with_bits(x.bits() - (exponent << MANTISSA_BITS)) - 1.0;
    let series = [1.4427135, -0.72113186, 0.47934803, -0.36749, 0.32215476, -0.20659164];
    polynomial(t, series).mul_add(t, F::from_ints(exponent))
}

/// 2 to the power `x`, within a relative 4e-6. `x` is first clamped to ±126.
#[inline(always)]
pub fn exp2<F: Lanes>(x: F) -> F {
    let x = x.max_scalar(-126.0).min_scalar(126.0);
    let whole = x.floor();
    let fraction = polynomial(x - whole, [1.0, 0.69304484, 0.2412802, 0.052242473, 0.013426685]);
    F::with_bits(fraction.bits() + (whole.truncate() << MANTISSA_BITS))
}

/// `base` to the power `exponent`, or 0 where `base` is not above 0.
#[inline(always)]
pub fn power<F: Lanes>(base: F, exponent: f32) -> F {
    exp2(log2(base) * exponent).only(base.positive())
}

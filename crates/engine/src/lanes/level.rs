//! Choosing the vector instructions at run time.

use fearless_simd::{Level, Simd};

use super::{Lanes, wide::Wide};

/// Work that is written once for every lane type.
pub trait Kernel {
    /// What the work gives.
    type Output;

    /// Does the work. `zero` is the value to make others from. Mark this `#[inline(always)]`.
    fn run<F: Lanes>(self, zero: F) -> Self::Output;
}

/// A set of vector instructions that this processor has. The default is its widest.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel(Token);

#[derive(Debug, Clone, Copy)]
enum Token {
    OneLane,
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self::ONE_LANE)
    }
}

impl SimdLevel {
    /// No vector instructions: the same code on one `f32` at a time.
    pub const ONE_LANE: Self = Self(Token::OneLane);

    /// Every level that this processor has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let tokens = [
            Some(Token::OneLane),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Token::Sse2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Token::Neon),
        ];
        tokens.into_iter().flatten().map(Self)
    }

    /// `scalar`, `sse2`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Token::OneLane => "scalar",
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(_) => "sse2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
        }
    }

    /// Runs `kernel` on this level's lanes.
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Token::OneLane => run_on_one_lane(kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => run_wide(simd, kernel),
        }
    }
}

// Each copy of a kernel stays a function of its own, so that no call pays for another's stack.
#[inline(never)]
fn run_on_one_lane<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(0.0_f32)
}

#[inline(never)]
fn run_wide<S: Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(Wide::zero(simd)),
    )
}

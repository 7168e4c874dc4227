use std::ops::{Add, Mul, Sub};

use super::Lanes;

/// A direction, position or colour in each lane.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Vector<F>(pub [F; 3]);

impl<F: Lanes> Vector<F> {
    /// The first three of `values` in every lane of `like`'s type.
    #[inline(always)]
    pub fn splat(like: F, values: &[f32]) -> Self {
        Self([like.splat(values[0]), like.splat(values[1]), like.splat(values[2])])
    }

    /// `yes` where `mask` holds, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: F::Mask, Self(yes): Self, Self(no): Self) -> Self {
        Self([
            F::select(mask, yes[0], no[0]),
            F::select(mask, yes[1], no[1]),
            F::select(mask, yes[2], no[2]),
        ])
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, Self([x, y, z]): Self) -> F {
        self.0[0].mul_add(x, self.0[1].mul_add(y, self.0[2] * z))
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    /// Scaled to length 1. Zero stays zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * self.dot(self).max_scalar(f32::MIN_POSITIVE).sqrt().inverse()
    }

    /// `self × factor + term`. See [`Lanes::mul_add`].
    #[inline(always)]
    pub fn mul_add(self, factor: F, Self(term): Self) -> Self {
        let [x, y, z] = self.0;
        Self([x.mul_add(factor, term[0]), y.mul_add(factor, term[1]), z.mul_add(factor, term[2])])
    }

    /// This position through one row of a matrix.
    #[inline(always)]
    pub fn through(self, row: [f32; 4]) -> F {
        let [x, y, z] = self.0;
        x.mul_add(x.splat(row[0]), y.mul_add(x.splat(row[1]), z.affine(row[2], row[3])))
    }
}

macro_rules! by_component {
    ($($trait:ident $method:ident),*) => {$(
        impl<F: Lanes> $trait for Vector<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([x, y, z]): Self) -> Self {
                Self([self.0[0].$method(x), self.0[1].$method(y), self.0[2].$method(z)])
            }
        }

        impl<F: Lanes> $trait<F> for Vector<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, all: F) -> Self {
                self.$method(Self([all; 3]))
            }
        }
    )*};
}

by_component!(Add add, Sub sub, Mul mul);

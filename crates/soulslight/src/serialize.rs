//! How results write the values that JSON has no exact form for.

use std::fmt::Display;

use serde::{Serialize, Serializer};

/// Floats in any arrangement.
pub(crate) trait Floats {
    /// The same arrangement of [`Float`]s.
    fn exact(&self) -> impl Serialize;
}

/// A float with the fewest digits that give it back, or the text `inf`, `-inf` or `NaN`.
struct Float(f32);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() { out.serialize_f32(self.0) } else { out.collect_str(&self.0) }
    }
}

impl Floats for f32 {
    fn exact(&self) -> impl Serialize {
        Float(*self)
    }
}

impl<T: Floats> Floats for [T] {
    fn exact(&self) -> impl Serialize {
        Vec::from_iter(self.iter().map(T::exact))
    }
}

impl<T: Floats, const N: usize> Floats for [T; N] {
    fn exact(&self) -> impl Serialize {
        self[..].exact()
    }
}

impl<T: Floats> Floats for Vec<T> {
    fn exact(&self) -> impl Serialize {
        self[..].exact()
    }
}

impl<T: Floats> Floats for Option<T> {
    fn exact(&self) -> impl Serialize {
        self.as_ref().map(T::exact)
    }
}

impl Floats for glam::Vec3 {
    fn exact(&self) -> impl Serialize {
        self.to_array().map(Float)
    }
}

pub(crate) fn floats<S: Serializer>(values: &impl Floats, out: S) -> Result<S::Ok, S::Error> {
    values.exact().serialize(out)
}

pub(crate) fn text<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

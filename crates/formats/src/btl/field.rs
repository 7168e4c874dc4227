//! What a field of a light is: its description, its value, and how each type is stored.

use std::fmt;

use super::{Light, names::NameReader};

/// The description of one field of [`Light`]. See [`Light::FIELDS`].
#[derive(Debug, Clone, Copy)]
pub struct Field {
    /// The field's index in [`Light::FIELDS`].
    pub index: usize,
    /// The field's name, as [`Light`] spells it.
    pub name: &'static str,
    /// The field's names in SoulsFormats and Smithbox, where they differ by more than spelling.
    pub older_names: &'static [&'static str],
    /// The field's offset in a record with 64-bit name offsets, in bytes.
    pub offset: usize,
    /// The field's size in a record with 64-bit name offsets, in bytes.
    pub size: usize,
    /// The field's unit; empty if it has none.
    pub unit: &'static str,
    /// What the field does.
    pub meaning: &'static str,
    pub(super) get: for<'a> fn(&'a Light) -> Value<'a>,
    pub(super) set: fn(&mut Light, Value<'_>) -> Option<()>,
}

impl Field {
    /// This field's value in `light`.
    pub fn get<'a>(&self, light: &'a Light) -> Value<'a> {
        (self.get)(light)
    }

    /// Sets this field of `light`. Returns `None` if `value` is of another type or does not fit.
    pub fn set(&self, light: &mut Light, value: Value<'_>) -> Option<()> {
        (self.set)(light, value)
    }

    /// Copies this field from the light `from` to the light `to`.
    pub fn copy(&self, from: &Light, to: &mut Light) {
        self.set(to, self.get(from));
    }

    /// Whether two lights would store the same bytes here: -0 is not 0, and a NaN is itself.
    pub fn same(&self, a: &Light, b: &Light) -> bool {
        match (self.get(a), self.get(b)) {
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::Vector(a), Value::Vector(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
            (a, b) => a == b,
        }
    }
}

/// The value of any field.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// A name.
    Text(&'a str),
    /// The light's type.
    Kind(LightKind),
    /// A switch.
    Flag(Flag),
    /// A whole number.
    Integer(i64),
    /// A number.
    Float(f32),
    /// X, Y and Z.
    Vector([f32; 3]),
    /// A colour, an id, or bytes of unknown meaning.
    Bytes(&'a [u8]),
}

impl Value<'_> {
    /// As `==`, by which -0 is 0, but a NaN is itself.
    #[inline(always)]
    pub(super) fn equal(self, other: Self) -> bool {
        let equal = |a: f32, b: f32| a == b || a.to_bits() == b.to_bits();
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => equal(a, b),
            (Self::Vector(a), Self::Vector(b)) => a.into_iter().zip(b).all(|(a, b)| equal(a, b)),
            (a, b) => a == b,
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Kind(kind) => out.write_str(kind.name()),
            Self::Flag(flag @ Flag(0 | 1)) => write!(out, "{}", flag.is_set()),
            Self::Flag(Flag(byte)) => write!(out, "{byte}"),
            Self::Integer(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number}"),
            Self::Vector([x, y, z]) => write!(out, "{x}, {y}, {z}"),
            Self::Bytes(id) if id.len() > 4 => id.iter().try_for_each(|b| write!(out, "{b:02x}")),
            Self::Bytes(bytes) => {
                out.write_str(&bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// A light's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LightKind {
    /// Shines every way from its position.
    Point = 0,
    /// Shines along its rotated +Z.
    Spot = 1,
    /// Stored by some banks; the games make no light of it.
    Directional = 2,
}

impl LightKind {
    /// Every type of light.
    pub const ALL: [Self; 3] = [Self::Point, Self::Spot, Self::Directional];

    /// The type's name: `point`, `spot` or `directional`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Spot => "spot",
            Self::Directional => "directional",
        }
    }
}

/// A one-byte switch. It keeps its byte, so that values other than 0 and 1 survive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flag(pub u8);

impl Flag {
    /// A switch that is off: the byte 0.
    pub const OFF: Self = Self(0);
    /// A switch that is on: the byte 1.
    pub const ON: Self = Self(1);

    /// Whether the switch is on, as it is for any byte but 0.
    pub fn is_set(self) -> bool {
        self.0 != 0
    }
}

/// A type that a record can hold. `bytes` is always `SIZE` long.
pub(super) trait Stored: Sized {
    const SIZE: usize;
    fn read(bytes: &[u8], names: &mut NameReader<'_>) -> Result<Self, String>;
    fn write(&self, bytes: &mut [u8], name_offsets: &mut impl Iterator<Item = u32>);
    fn value(&self) -> Value<'_>;
    fn from_value(value: Value<'_>) -> Option<Self>;
}

/// Implements [`Stored`] for a type that any `$size` bytes are a value of.
macro_rules! stored {
    (
        $type:ty, $size:expr, |$bytes:ident| $read:expr, |$this:ident| $write:expr,
        $variant:ident($value:expr)
    ) => {
        impl Stored for $type {
            const SIZE: usize = $size;

            #[inline]
            fn read(bytes: &[u8], _: &mut NameReader<'_>) -> Result<Self, String> {
                let $bytes = bytemuck::pod_read_unaligned(bytes);
                Ok($read)
            }

            fn write(&self, bytes: &mut [u8], _: &mut impl Iterator<Item = u32>) {
                let $this = self;
                bytes.copy_from_slice(bytemuck::bytes_of(&$write));
            }

            fn value(&self) -> Value<'_> {
                let $this = self;
                Value::$variant($value)
            }

            fn from_value(value: Value<'_>) -> Option<Self> {
                if let Value::$variant(inner) = value { Self::try_from(inner).ok() } else { None }
            }
        }
    };
    (integers $($type:ty),*) => {$(
        stored!($type, size_of::<$type>(), |bytes| <$type>::from_le_bytes(bytes),
            |this| this.to_le_bytes(), Integer((*this).into()));
    )*};
    (bytes $($size:literal),*) => {$(
        stored!([u8; $size], $size, |bytes| bytes, |this| *this, Bytes(this));
    )*};
}

stored!(integers u8, i8, u16, u32, i32);
stored!(bytes 3, 4, 16);
stored!(Flag, 1, |byte| Flag(byte), |this| this.0, Flag(*this));
stored!(f32, 4, |bytes| f32::from_le_bytes(bytes), |this| this.to_le_bytes(), Float(*this));
stored!(
    [f32; 3],
    12,
    |bytes| <[[u8; 4]; 3]>::map(bytes, f32::from_le_bytes),
    |this| this.map(f32::to_le_bytes),
    Vector(*this)
);

impl Stored for LightKind {
    const SIZE: usize = 4;

    #[inline]
    fn read(bytes: &[u8], names: &mut NameReader<'_>) -> Result<Self, String> {
        match u32::read(bytes, names)? {
            0 => Ok(Self::Point),
            1 => Ok(Self::Spot),
            2 => Ok(Self::Directional),
            other => Err(format!("type is {other}, expected 0, 1 or 2")),
        }
    }

    fn write(&self, bytes: &mut [u8], name_offsets: &mut impl Iterator<Item = u32>) {
        (*self as u32).write(bytes, name_offsets);
    }

    fn value(&self) -> Value<'_> {
        Value::Kind(*self)
    }

    fn from_value(value: Value<'_>) -> Option<Self> {
        if let Value::Kind(kind) = value { Some(kind) } else { None }
    }
}

impl Stored for String {
    const SIZE: usize = 8;

    #[inline(always)]
    fn read(bytes: &[u8], names: &mut NameReader<'_>) -> Result<Self, String> {
        names.next(u64::from_le_bytes(bytemuck::pod_read_unaligned(bytes)))
    }

    fn write(&self, bytes: &mut [u8], name_offsets: &mut impl Iterator<Item = u32>) {
        let offset = name_offsets.next().expect("the block has two offsets for each light");
        bytes.copy_from_slice(&u64::from(offset).to_le_bytes());
    }

    fn value(&self) -> Value<'_> {
        Value::Text(self)
    }

    fn from_value(value: Value<'_>) -> Option<Self> {
        if let Value::Text(text) = value { Some(text.into()) } else { None }
    }
}

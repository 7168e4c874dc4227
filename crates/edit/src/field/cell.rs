//! One value of a light as text forms hold it, exact to the bit in both directions.

use std::{borrow::Cow, fmt};

use serde::Serialize;
use soulslight_formats::btl::{Flag, Light, LightKind, Value};

use super::Key;
use crate::{Error, Result, words::counted};

/// A single value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    /// A switch.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number, in the unit of its key.
    Float(f64),
    /// A name, a type, an id, `inf`, `-inf`, `nan`, or `nan:` and the bits of another NaN in hex.
    Text(Cow<'a, str>),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(on) => on.fmt(out),
            Self::Integer(number) => number.fmt(out),
            // Debug has the exponent form for very large and small numbers, and keeps `.0`.
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl From<bool> for Cell<'_> {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl From<i64> for Cell<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<&str> for Cell<'_> {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned().into())
    }
}

/// The value of a whole field.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum FieldValue<'a> {
    /// A single value.
    One(Cell<'a>),
    /// The components of a vector or a colour.
    Parts(Vec<Cell<'a>>),
}

impl Key {
    /// Stored units in one of this key's.
    fn scale(self) -> f64 {
        if self.field.unit == "radians" && !self.radians {
            std::f64::consts::PI / 180.0
        } else {
            1.0
        }
    }

    /// The value of a key that is a single one (see [`Key::parts`]).
    pub fn get(self, light: &Light) -> Cell<'_> {
        let part = self.part.unwrap_or(0);
        match self.field.get(light) {
            Value::Text(text) => Cell::Text(text.into()),
            Value::Kind(kind) => Cell::Text(kind.name().into()),
            Value::Flag(flag @ Flag(0 | 1)) => Cell::Bool(flag.is_set()),
            Value::Flag(Flag(byte)) => Cell::Integer(byte.into()),
            Value::Integer(number) => Cell::Integer(number),
            Value::Float(number) => float(number, 1.0),
            Value::Vector(numbers) => float(numbers[part], self.scale()),
            Value::Bytes(bytes) if self.part.is_some() => Cell::Integer(bytes[part].into()),
            // The prefix keeps a spreadsheet from taking it for a number.
            id @ Value::Bytes(_) => Cell::Text(format!("0x{id}").into()),
        }
    }

    /// The key's values in `light` as people read them, with commas between them.
    pub fn show(self, light: &Light) -> String {
        self.parts().map(|part| part.get(light).to_string()).collect::<Vec<_>>().join(", ")
    }

    /// The key's value in `light`, with all of its components.
    pub fn value(self, light: &Light) -> FieldValue<'_> {
        match self.parts().len() {
            1 => FieldValue::One(self.get(light)),
            _ => FieldValue::Parts(self.parts().map(|part| part.get(light)).collect()),
        }
    }

    /// Sets each value that the key names in `light`. Text is read as whatever the field holds.
    pub fn set(self, light: &mut Light, cells: &[Cell<'_>]) -> Result<()> {
        if cells.len() != self.parts().len() {
            let values = counted(self.parts().len(), "value");
            return Err(self.error(format!("`{self}` takes {values}, not {}", cells.len())));
        }
        self.parts().zip(cells).try_for_each(|(part, cell)| {
            part.set_one(light, cell).ok_or_else(|| {
                part.error(format!(
                    "`{part}` cannot be \"{cell}\"; expected {}",
                    part.expected(light)
                ))
            })
        })
    }

    /// The error for a bank whose version lacks this field.
    pub(crate) fn not_held(self) -> Error {
        self.error(format!("this bank's records are too short to hold `{self}`"))
    }

    /// An error about a value for this key.
    pub(crate) fn error(self, message: String) -> Error {
        Error::invalid(message).at(|it| it.field = Some(self.to_string()))
    }

    fn set_one(self, light: &mut Light, cell: &Cell<'_>) -> Option<()> {
        let part = self.part.unwrap_or(0);
        let text = if let Cell::Text(text) = cell { Some(&**text) } else { None };
        let mut bytes = [0; 16];
        let value = match self.field.get(light) {
            Value::Text(_) => Value::Text(text.filter(|text| !text.contains('\0'))?),
            Value::Kind(_) => {
                let named = |kind: &LightKind| {
                    text.is_some_and(|text| text.trim().eq_ignore_ascii_case(kind.name()))
                        || cell.integer() == Some(*kind as i64)
                };
                Value::Kind(LightKind::ALL.into_iter().find(named)?)
            }
            Value::Flag(_) => Value::Flag(Flag(cell.integer()?.try_into().ok()?)),
            Value::Integer(_) => Value::Integer(cell.integer()?),
            Value::Float(_) => Value::Float(cell.float(1.0)?),
            Value::Vector(mut numbers) => {
                numbers[part] = cell.float(self.scale())?;
                Value::Vector(numbers)
            }
            Value::Bytes(old) if self.part.is_some() => {
                bytes[..old.len()].copy_from_slice(old);
                bytes[part] = cell.integer()?.try_into().ok()?;
                Value::Bytes(&bytes[..old.len()])
            }
            Value::Bytes(_) => {
                let digits = text?.trim().to_lowercase();
                let digits = Some(digits.strip_prefix("0x").unwrap_or(&digits))
                    .filter(|digits| digits.len() == 32)?;
                bytes = u128::from_str_radix(digits, 16).ok()?.to_be_bytes();
                Value::Bytes(&bytes)
            }
        };
        self.field.set(light, value)
    }

    fn expected(self, light: &Light) -> &'static str {
        match self.field.get(light) {
            Value::Text(_) => "text",
            Value::Kind(_) => "point, spot or directional",
            Value::Flag(_) => "true or false",
            Value::Integer(_) => "a whole number that fits the field",
            Value::Float(_) | Value::Vector(_) => "a number such as 1.5",
            Value::Bytes(_) if self.part.is_some() => "a whole number from 0 to 255",
            Value::Bytes(_) => "32 hex digits",
        }
    }
}

/// The number with the fewest digits that gives `stored` back when it is multiplied by `scale`.
fn float(stored: f32, scale: f64) -> Cell<'static> {
    if !stored.is_finite() {
        let unusual = stored.is_nan() && stored.to_bits() != f32::NAN.to_bits();
        return Cell::Text(
            if unusual {
                format!("nan:{:08x}", stored.to_bits())
            } else {
                stored.to_string().to_lowercase()
            }
            .into(),
        );
    }
    let exact = f64::from(stored) / scale;
    if exact.fract() == 0.0 && exact.abs() < 1e7 {
        return Cell::Float(exact);
    }
    let rounded = (0..12).map(|digits| format!("{exact:.digits$e}"));
    let mut texts = (scale == 1.0).then(|| format!("{stored:e}")).into_iter().chain(rounded);
    let shortest = texts.find_map(|text| {
        text.parse().ok().filter(|number: &f64| (number * scale) as f32 == stored)
    });
    Cell::Float(shortest.unwrap_or(exact))
}

impl Cell<'_> {
    /// As a number, from text too.
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Bool(on) => Some(f64::from(*on)),
            Self::Integer(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
        }
    }

    pub(crate) fn integer(&self) -> Option<i64> {
        const SWITCHES: [(&str, i64); 6] =
            [("false", 0), ("no", 0), ("off", 0), ("true", 1), ("yes", 1), ("on", 1)];
        if let Some(number) = self.number() {
            return (number.fract() == 0.0).then_some(number as i64);
        }
        let Self::Text(text) = self else { return None };
        SWITCHES.iter().find(|(word, _)| text.trim().eq_ignore_ascii_case(word)).map(|it| it.1)
    }

    fn float(&self, scale: f64) -> Option<f32> {
        if let Self::Text(text) = self
            && let Some(bits) = text.trim().strip_prefix("nan:")
        {
            return u32::from_str_radix(bits, 16)
                .ok()
                .map(f32::from_bits)
                .filter(|float| float.is_nan());
        }
        let number = self.number().filter(|_| !matches!(self, Self::Bool(_)))?;
        let stored = if number.is_nan() { f32::NAN } else { (number * scale) as f32 };
        (stored.is_finite() == number.is_finite()).then_some(stored)
    }
}

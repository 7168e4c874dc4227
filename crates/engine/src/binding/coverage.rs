//! Values in a material for which the game's behaviour is not known.

use std::fmt;

use soulslight_formats::material::{Definition, Format, Value};

use super::{constants::INTENSITY_SUFFIX, tiling::GROUP_SUFFIX};

/// A kind of value that no known rule covers. Binding gives it a stand-in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// The value is infinite or not a number.
    NotFinite,
    /// The file holds fewer numbers than its type has.
    ShortValue,
    /// An alpha reference outside 0 to 255.
    AlphaReference,
    /// An MTD's colour with no `-Intensity` parameter.
    NoIntensity,
    /// A UV group's scale of 0.
    ZeroGroup,
    /// A texture's scale that is 0 along one axis only.
    HalfZeroScale,
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NotFinite => "the value is not finite; it is passed on as it is",
            Self::ShortValue => "the value is cut short; the metaparam's default fills it",
            Self::AlphaReference => {
                "the alpha reference is outside 0 to 255; the usual formula is applied"
            }
            Self::NoIntensity => "the colour has no -Intensity; the metaparam's default is used",
            Self::ZeroGroup => "the UV group has a scale of 0; it is used as it is",
            Self::HalfZeroScale => "the scale is 0 along one axis; 1 is used there",
        })
    }
}

pub(super) fn is_byte_range(value: Value) -> bool {
    value.to_floats().iter().all(|number| (0.0..=255.0).contains(number))
}

/// Each such value of `definition`: its kind, its parameter's or texture's name, and itself.
pub fn gaps(definition: &Definition<'_>) -> Vec<(Gap, String, Value)> {
    let mut found = Vec::new();
    let intensities: std::collections::HashSet<String> = (definition.parameters.iter())
        .filter(|parameter| {
            definition.format == Format::Mtd && parameter.name.ends_with(INTENSITY_SUFFIX)
        })
        .map(|parameter| parameter.name.to_string())
        .collect();
    for parameter in &definition.parameters {
        let (name, value) = (&parameter.name, parameter.value);
        let gap = match &value {
            _ if value.count() < parameter.declared.into() => Gap::ShortValue,
            Value::Floats(floats) if !floats.iter().all(|float| float.is_finite()) => {
                Gap::NotFinite
            }
            Value::Floats(floats) if floats.contains(&0.0) && name.ends_with(GROUP_SUFFIX) => {
                Gap::ZeroGroup
            }
            Value::Floats(floats) if floats.len() == 4 && definition.format == Format::Mtd => {
                let name = name.decode();
                if !name.contains("snp_")
                    || !name.contains("_color_")
                    || intensities.contains(&format!("{name}{INTENSITY_SUFFIX}"))
                {
                    continue;
                }
                Gap::NoIntensity
            }
            Value::Ints(_) if name.ends_with("g_AlphaRef") && !is_byte_range(value) => {
                Gap::AlphaReference
            }
            _ => continue,
        };
        found.push((gap, name.to_string(), value));
    }
    for texture in &definition.textures {
        let (gap, scale) = match texture.scale {
            Some(scale) if !scale.iter().all(|axis| axis.is_finite()) => (Gap::NotFinite, scale),
            Some(scale @ [u, v]) if (u == 0.0) != (v == 0.0) => (Gap::HalfZeroScale, scale),
            _ => continue,
        };
        found.push((gap, texture.name.to_string(), Value::floats(&scale)));
    }
    found
}

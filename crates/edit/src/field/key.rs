//! The names that text forms, `set` and `diff` give a light's fields and their parts.

use std::{collections::HashMap, fmt, sync::LazyLock};

use soulslight_formats::btl::{Field, Light, Value};

use crate::{
    Error, ErrorKind, Result,
    spelling::{nearest, plain},
};

/// A field, or one component of it, in the unit that a name asks for.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// The field.
    pub field: &'static Field,
    /// The component, if it is only one.
    pub part: Option<usize>,
    /// Whether a rotation is in radians, as it is stored, rather than in degrees.
    pub(crate) radians: bool,
}

/// Shows each field's type.
static SAMPLE: LazyLock<Light> = LazyLock::new(Light::default);

/// What the components of a field are called. A field of one value has none.
fn part_names(field: &Field) -> &'static [&'static str] {
    match field.get(&SAMPLE) {
        Value::Vector(_) => &["x", "y", "z"],
        Value::Bytes(bytes) if field.name.ends_with("color") => {
            &["r", "g", "b", "a"][..bytes.len()]
        }
        Value::Bytes(bytes) if bytes.len() <= 4 => &["0", "1", "2", "3"][..bytes.len()],
        _ => &[],
    }
}

/// Every spelling that is accepted, in its plain form.
static SPELLINGS: LazyLock<HashMap<String, Key>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    for field in Light::FIELDS {
        let whole = Key::of(field);
        let units: &[(&str, bool)] = match field.unit {
            "radians" => &[("degrees", false), ("radians", true)],
            unit => &[("", false), (unit, false)],
        };
        // Our own spellings too, to be found without being made plain.
        all.extend(whole.parts().chain([whole]).map(|key| (key.to_string(), key)));
        let names = field
            .older_names
            .iter()
            .copied()
            .chain([field.name])
            .flat_map(|name| [name.to_owned(), name.replace("color", "colour")]);
        for (name, &(unit, radians)) in
            names.flat_map(|name| units.iter().map(move |unit| (name.clone(), unit)))
        {
            all.insert(plain(&format!("{name}{unit}")), Key { radians, ..whole });
            for (part, letter) in part_names(field).iter().enumerate() {
                let key = Key { part: Some(part), radians, ..whole };
                all.extend(
                    [format!("{name}{unit}{letter}"), format!("{name}{letter}{unit}")]
                        .map(|name| (plain(&name), key)),
                );
            }
        }
    }
    all
});

impl Key {
    /// The whole of `field`.
    pub fn of(field: &'static Field) -> Self {
        Self { field, part: None, radians: false }
    }

    /// The field or component that `name` stands for: ours or an older one, in any letter case.
    pub fn parse(name: &str) -> Result<Self> {
        let found = SPELLINGS.get(name).or_else(|| SPELLINGS.get(&plain(name)));
        found.copied().ok_or_else(|| {
            Error::new(ErrorKind::UnknownField, why_unknown(name))
                .at(|it| it.field = Some(name.into()))
        })
    }

    pub(crate) fn is_known(name: &str) -> bool {
        SPELLINGS.contains_key(&plain(name))
    }

    /// Each single value that the key names: the components of a vector, or else the key itself.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        let count = if self.part.is_some() { 0 } else { part_names(self.field).len() };
        (0..count.max(1))
            .map(move |part| if count == 0 { self } else { Self { part: Some(part), ..self } })
    }

    /// Whether the field holds a name.
    pub fn is_text(self) -> bool {
        matches!(self.field.get(&SAMPLE), Value::Text(_))
    }

    /// Whether nothing is known of what the field does.
    pub fn is_unknown(self) -> bool {
        self.field.name.starts_with("unknown_")
    }

    /// A bit for each component that it names, in a word for its field.
    pub(crate) fn bits(self) -> u8 {
        self.part.map_or(u8::MAX, |part| 1 << part)
    }
}

impl fmt::Display for Key {
    /// An angle's name ends in its unit.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.field.name == "kind" { "type" } else { self.field.name })?;
        if matches!(self.field.unit, "degrees" | "radians") {
            out.write_str(if self.radians { "_radians" } else { "_degrees" })?;
        }
        self.part.map_or(Ok(()), |part| write!(out, ".{}", part_names(self.field)[part]))
    }
}

impl serde::Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

fn why_unknown(name: &str) -> String {
    if plain(name).strip_prefix("rotation").is_some_and(|rest| ["", "x", "y", "z"].contains(&rest))
    {
        let both = "`rotation_degrees` or `rotation_radians`";
        return format!("`{name}` needs its unit, since tools differ: write {both}");
    }
    let keys =
        Light::FIELDS.iter().map(Key::of).flat_map(|key| [key].into_iter().chain(key.parts()));
    let names = Vec::from_iter(keys.map(|key| key.to_string()));
    let nearest = nearest(name, names.iter().map(String::as_str), 1)[0];
    format!("there is no field `{name}`; the nearest is `{nearest}`")
}

//! What TOML and JSON share: one reader over serde, whose errors each format gives a line.

use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use soulslight_formats::btl::{Bank, Leftovers, MAX_LIGHTS};

use super::{Draft, Heading, too_many_lights};
use crate::{
    Cell, Error, Key, Result,
    spelling::{nearest, plain},
};

/// The table inside a light that its unknown fields go in.
pub(super) const OTHER: &str = "other";
/// The key of a bank's [`Leftovers`].
pub(super) const LEFTOVERS: &str = "leftovers";

pub(super) fn encode_leftovers(bank: &Bank) -> Option<String> {
    bank.leftovers().map(|leftovers| BASE64_STANDARD.encode(leftovers.0))
}

#[derive(Default)]
pub(super) struct Document {
    heading: Heading,
    lights: Vec<Draft>,
    leftovers: Option<String>,
}

impl Document {
    /// The first, with the lights of the others after its own. `None` if those are too many.
    pub fn joined(pieces: Vec<Self>) -> Option<Self> {
        let joined = pieces.into_iter().reduce(|mut first, next| {
            first.lights.extend(next.lights);
            first
        });
        joined.filter(|joined| joined.lights.len() <= MAX_LIGHTS)
    }

    pub fn finish(self) -> Result<Bank> {
        let mut bank = self.heading.finish(self.lights)?;
        if let Some(text) = self.leftovers {
            let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).ok();
            bytes.and_then(|bytes| bank.set_leftovers(&Leftovers(bytes))).ok_or_else(|| {
                Error::malformed("`leftovers` is damaged; delete it, which loses only padding")
            })?;
        }
        Ok(bank)
    }
}

/// Reads a string and makes something of it while the reader is still at its place.
struct Name<F>(F);

impl<'de, T, F: FnOnce(&str) -> Result<T>> de::DeserializeSeed<'de> for Name<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<T, D::Error> {
        self.0(&String::deserialize(reader)?).map_err(de::Error::custom)
    }
}

/// The same for a value, or a list of them.
struct Cells<F>(F);

impl<'de, F: FnOnce(&[Cell<'_>]) -> Result<()>> de::DeserializeSeed<'de> for Cells<F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<F: FnOnce(&[Cell<'_>]) -> Result<()>> Cells<F> {
    fn one<E: de::Error>(self, cell: Cell<'_>) -> Result<(), E> {
        self.0(&[cell]).map_err(E::custom)
    }
}

impl<'de, F: FnOnce(&[Cell<'_>]) -> Result<()>> Visitor<'de> for Cells<F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number, a switch, text, or a list of numbers")
    }

    fn visit_bool<E: de::Error>(self, on: bool) -> Result<(), E> {
        self.one(Cell::Bool(on))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.one(Cell::Integer(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.one(number.try_into().map_or(Cell::Float(number as f64), Cell::Integer))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.one(Cell::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.one(Cell::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let mut cells = Vec::with_capacity(4);
        while let Some(Item(cell)) = list.next_element()? {
            cells.push(cell);
        }
        self.0(&cells).map_err(de::Error::custom)
    }
}

/// One value of a list.
struct Item(Cell<'static>);

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let mut item = Self(Cell::Bool(false));
        reader.deserialize_any(Cells(|cells: &[Cell<'_>]| {
            item.0 = match cells {
                [Cell::Integer(number)] => Cell::Integer(*number),
                [Cell::Float(number)] => Cell::Float(*number),
                [other] => Cell::Text(other.to_string().into()),
                _ => return Err(Error::malformed("a list cannot hold another")),
            };
            Ok(())
        }))?;
        Ok(item)
    }
}

/// Fills a light from a table of its fields.
struct Fields<'a>(&'a mut Draft);

impl<'de> de::DeserializeSeed<'de> for Fields<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a table of a light's fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        let name = |name: &str| match name {
            _ if name.eq_ignore_ascii_case(OTHER) => Ok(Err(OTHER)),
            // `show --json` numbers its lights; their order is what counts.
            _ if name.eq_ignore_ascii_case("index") => Ok(Err("index")),
            _ => Key::parse(name).map(Ok),
        };
        while let Some(key) = table.next_key_seed(Name(name))? {
            match key {
                Ok(key) => {
                    table.next_value_seed(Cells(|cells: &[Cell<'_>]| self.0.set(key, cells)))?
                }
                Err(OTHER) => table.next_value_seed(Fields(self.0))?,
                Err(_) => drop(table.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Draft {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let mut draft = Self::new();
        reader.deserialize_map(Fields(&mut draft)).map(|()| draft)
    }
}

/// Appends a list's lights, up to the limit.
struct Lights<'a>(&'a mut Vec<Draft>);

impl<'de> de::DeserializeSeed<'de> for Lights<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Lights<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of lights, each under [[light]] in TOML")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(draft) = list.next_element()? {
            if self.0.len() == MAX_LIGHTS {
                return Err(de::Error::custom(too_many_lights()));
            }
            self.0.push(draft);
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Document {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a bank, with its `version` and its `lights`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        // The last two are what `show --json` adds.
        let known =
            || Heading::NAMES.into_iter().chain(["light", "lights", LEFTOVERS, "file", "codec"]);
        let name = |name: &str| {
            known().find(|known| plain(known) == plain(name)).ok_or_else(|| {
                Error::malformed(match Key::parse(name) {
                    Ok(_) => format!("`{name}` is a light's field, and stands outside any light"),
                    Err(_) => format!(
                        "a bank has no `{name}`; the nearest is `{}`",
                        nearest(name, known(), 1)[0]
                    ),
                })
            })
        };
        while let Some(key) = table.next_key_seed(Name(name))? {
            match key {
                "light" | "lights" => table.next_value_seed(Lights(&mut self.lights))?,
                LEFTOVERS => self.leftovers = table.next_value()?,
                "file" | "codec" => drop(table.next_value::<IgnoredAny>()?),
                _ => table.next_value_seed(Cells(|cells: &[Cell<'_>]| match cells {
                    [cell] => self.heading.set(key, cell),
                    _ => Err(Error::malformed(format!("`{key}` takes one value"))),
                }))?,
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Self::default())
    }
}

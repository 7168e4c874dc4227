//! Typed access to the document. Paths are keys joined by dots.

use std::fmt::{self, Display};

use serde::Deserialize;
use serde_json::Value;

use super::{Error, Result};

/// One object of the document, which displays as its place: `mesh 3 "Wall", primitive 0`.
#[derive(Clone)]
pub(crate) struct Object<'a> {
    /// Its position in its array.
    pub index: usize,
    value: &'a Value,
    document: &'a Value,
    place: String,
}

impl<'a> Object<'a> {
    pub fn root(document: &'a Value) -> Self {
        Self { index: 0, value: document, document, place: String::new() }
    }

    /// An object without properties, which therefore has every default.
    pub fn empty() -> Self {
        Self::root(&Value::Null)
    }

    pub fn find(&self, path: &str) -> Option<&'a Value> {
        path.split('.').try_fold(self.value, Value::get).filter(|value| !value.is_null())
    }

    pub fn get<T: Deserialize<'a>>(&self, path: &str) -> Result<Option<T>> {
        let value = self.find(path).map(T::deserialize).transpose();
        value.map_err(|error| self.invalid(format!("{path}: {:.200}", error.to_string())))
    }

    pub fn or<T: Deserialize<'a>>(&self, path: &str, default: T) -> Result<T> {
        Ok(self.get(path)?.unwrap_or(default))
    }

    pub fn need<T: Deserialize<'a>>(&self, path: &str) -> Result<T> {
        self.get(path)?.ok_or_else(|| self.invalid(format!("{path} is missing")))
    }

    /// The object at `path`, under this one's place.
    pub fn part(&self, path: &str) -> Option<Self> {
        Some(Self { value: self.find(path)?, ..self.clone() })
    }

    /// How many items the array `list` has.
    pub fn count(&self, list: &str) -> usize {
        self.find(list).and_then(Value::as_array).map_or(0, Vec::len)
    }

    /// An item of this object's array `list`.
    pub fn item(&self, list: &str, index: usize) -> Result<Self> {
        self.item_of(self.value, list, index)
    }

    /// The item of the document's array `list` whose index is at `path`.
    pub fn follow(&self, path: &str, list: &str) -> Result<Option<Self>> {
        self.get(path)?.map(|index| self.item_of(self.document, list, index)).transpose()
    }

    /// As [`Self::follow`], for an index that must be there.
    pub fn require(&self, path: &str, list: &str) -> Result<Self> {
        self.item_of(self.document, list, self.need(path)?)
    }

    pub fn invalid(&self, problem: impl Display) -> Error {
        Error::invalid(self, problem)
    }

    fn item_of(&self, owner: &'a Value, list: &str, index: usize) -> Result<Self> {
        let kind = if list == "meshes" { "mesh" } else { list.trim_end_matches('s') };
        let value = owner[list].get(index).filter(|value| value.is_object());
        let value = value.ok_or_else(|| self.invalid(format!("there is no {kind} {index}")))?;
        let uri = value["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
        let name = uri.or(value["name"].as_str());
        let name = name.map_or(String::new(), |name| format!(" {:?}", format!("{name:.200}")));
        let comma = if self.place.is_empty() { "" } else { ", " };
        let place = format!("{}{comma}{kind} {index}{name}", self.place);
        Ok(Self { index, value, document: self.document, place })
    }
}

impl Display for Object<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.place.is_empty() { "glTF document" } else { &self.place })
    }
}

//! The typed objects of a document, and errors that say where they are.

use std::fmt::{self, Display};

use gltf_json::{Index, Node};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;

use super::repair::repair;
use crate::{Error, Result};

pub(super) fn fault(place: impl Display, problem: impl Display) -> Error {
    Error::malformed(problem.to_string()).at(|it| it.part = Some(place.to_string()))
}

pub(super) fn invalid(place: impl Display, problem: impl Display) -> Error {
    fault(place, problem).adding("export the file again")
}

/// An array of a glTF file. A faulty object in it gives an error only when it is used.
pub struct List<T> {
    kind: &'static str,
    entries: Vec<Entry<T>>,
}

pub(super) struct Entry<T> {
    name: String,
    extras: Value,
    value: Result<Box<T>, String>,
}

impl<T: DeserializeOwned> Entry<T> {
    /// An item of the array `key`. One at a time: as one tree, a large bank takes gigabytes.
    pub fn new(key: &str, mut json: Value) -> Self {
        repair(key, &mut json);
        let uri = json["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
        let name = uri.or(json["name"].as_str()).unwrap_or_default().to_owned();
        let extras = json.as_object_mut().and_then(|it| it.remove("extras")).unwrap_or_default();
        let value = if json.is_object() {
            serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
        } else {
            Err("it is not an object".into())
        };
        Self { name, extras, value }
    }
}

impl<'de> Deserialize<'de> for Entry<Node> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(Self::new("nodes", Value::deserialize(json)?))
    }
}

impl<T> List<T> {
    pub(super) fn new(key: &'static str, entries: Vec<Entry<T>>) -> Self {
        Self { kind: if key == "meshes" { "mesh" } else { key.trim_end_matches('s') }, entries }
    }

    /// How many objects the array has, faulty ones included.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The object at `index`, whose errors name no other object.
    pub fn get(&self, index: Index<T>) -> Result<Item<'_, T>> {
        Item::root(&()).follow(self, index)
    }
}

/// An object of a glTF file. It displays as the way to it: `mesh 3 "Wall", primitive 0`.
pub struct Item<'a, T> {
    /// The object's properties.
    pub value: &'a T,
    /// The object's position in its array.
    pub index: usize,
    pub(super) name: &'a str,
    pub(super) extras: &'a Value,
    place: String,
}

impl<'a, T> Item<'a, T> {
    /// A `value` that is in no array, and whose errors name the whole document.
    pub fn root(value: &'a T) -> Self {
        Self { value, index: 0, name: "", extras: &Value::Null, place: String::new() }
    }

    /// The `value` at `index` of this object's own array of `kind`, such as a mesh's `primitive`.
    pub fn child<'b, U>(&self, kind: &str, index: usize, value: &'b U) -> Item<'b, U> {
        let comma = if self.place.is_empty() { "" } else { ", " };
        Item { index, place: format!("{}{comma}{kind} {index}", self.place), ..Item::root(value) }
    }

    /// The object of `list` that this one refers to by `index`.
    pub fn follow<'b, U>(&self, list: &'b List<U>, index: Index<U>) -> Result<Item<'b, U>> {
        let index = index.value();
        let missing = || self.invalid(format!("there is no {} {index}", list.kind));
        let Entry { name, extras, value } = list.entries.get(index).ok_or_else(missing)?;
        let mut place = self.child(list.kind, index, &()).place;
        if !name.is_empty() {
            place += &format!(" {:?}", format!("{name:.200}"));
        }
        let value = value.as_ref().map_err(|problem| invalid(&place, format!("{problem:.200}")))?;
        Ok(Item { value, index, name, extras, place })
    }

    /// Types the `json` of this object's property `key`, for extras and the extensions that
    /// `gltf-json` does not know. Null gives `None`.
    pub fn decode<U: Deserialize<'a>>(
        &self,
        key: &str,
        json: Option<&'a Value>,
    ) -> Result<Option<U>> {
        let value = json.map_or(Ok(None), Option::deserialize);
        value.map_err(|error| self.invalid(format!("{key}: {:.200}", error.to_string())))
    }

    /// A `Malformed` error in this object, whose `problem` already says what to do.
    pub fn fault(&self, problem: impl Display) -> Error {
        fault(self, problem)
    }

    /// A `Malformed` error in this object, with the advice to export the file again.
    pub fn invalid(&self, problem: impl Display) -> Error {
        invalid(self, problem)
    }
}

impl<T> std::ops::Deref for Item<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> Display for Item<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.place.is_empty() { "glTF document" } else { &self.place })
    }
}

//! A light's fields by name, and their values as text forms and edits hold them.

mod cell;
mod key;

pub use cell::{Cell, FieldValue};
pub use key::Key;
use serde::{Serialize, Serializer};
use soulslight_formats::btl::{Bank, Light};

/// One light with the bank that it is in. It serializes as a map of each field that the bank holds.
#[derive(Debug, Clone, Copy)]
pub struct LightFields<'a> {
    /// The bank, whose version decides which fields there are.
    pub bank: &'a Bank,
    /// The light.
    pub light: &'a Light,
}

impl Serialize for LightFields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.bank.fields().map(Key::of).map(|key| (key, key.value(self.light))))
    }
}

//! One of the game's light records, of either kind.

use serde::{Serialize, Serializer, ser::SerializeMap};
use soulslight_engine::{LightRecord, PointRecord, SpotRecord};

use crate::serialize::Floats;

/// A light's record. It serializes as a map of its fields.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Record {
    /// The 208 bytes of a point.
    Point(PointRecord),
    /// The 192 bytes of a spot.
    Spot(SpotRecord),
}

impl Record {
    /// Whether the light has a shadow in this frame.
    pub fn is_shadowed(&self) -> bool {
        match self {
            Self::Point(record) => record.is_shadowed(),
            Self::Spot(record) => record.is_shadowed(),
        }
    }

    /// Each field's name and words, in the record's order.
    pub fn fields(&self) -> Vec<(&'static str, &[f32])> {
        match self {
            Self::Point(record) => record.fields().collect(),
            Self::Spot(record) => record.fields().collect(),
        }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        for (name, words) in self.fields() {
            match words {
                [word] => map.serialize_entry(name, &word.exact()),
                _ if words.len() > 4 => {
                    map.serialize_entry(name, &words.as_chunks::<4>().0.exact())
                }
                _ => map.serialize_entry(name, &words.exact()),
            }?;
        }
        map.end()
    }
}

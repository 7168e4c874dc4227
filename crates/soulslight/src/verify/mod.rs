//! A frame captured from the game, against the prediction. `docs/capture.md` tells how to take one.

mod buffers;
mod description;
mod lists;
mod records;

use std::path::Path;

use soulslight_engine::{Light, Profile};
use soulslight_formats::btl::Bank;

use crate::{Error, Result};
use buffers::Capture;
pub use buffers::{Buffer, BufferKind};
use description::Description;
pub(crate) use description::FORMAT_VERSION;

/// What a difference says about the prediction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It breaks a rule that was observed or inferred, or the capture contradicts itself.
    Fault,
    /// It lies in a rule that is our stand-in for something unknown.
    StandIn,
}

/// One way in which the capture is not as predicted.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// What it says.
    pub weight: Weight,
    /// The bank light that it is about.
    pub light: Option<usize>,
    /// The field of that light's record.
    pub field: Option<&'static str>,
    /// The whole of it, as a sentence.
    pub text: String,
}

/// The greatest difference in one field, over all matched records of one kind.
#[derive(Debug, Clone, PartialEq)]
pub struct Largest {
    /// `point` or `spot`.
    pub kind: &'static str,
    /// The field.
    pub field: &'static str,
    /// In the field's own unit.
    pub difference: f32,
    /// The bank light that has it.
    pub light: usize,
}

/// A record that stands on no light of the bank, such as an effect's.
#[derive(Debug, Clone, PartialEq)]
pub struct Stranger {
    /// `point` or `spot`.
    pub kind: &'static str,
    /// Its index in its buffer.
    pub record: usize,
    /// In the world, in metres.
    pub position: glam::Vec3,
}

/// The outcome of [`verify`].
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    /// Records that stand within 0.01 m of a bank light of their kind.
    pub matched: usize,
    /// The other records.
    pub strangers: Vec<Stranger>,
    /// Bank lights that should have a record and have none. Each is a fault too.
    pub missing: Vec<usize>,
    /// Each field's greatest difference, however small.
    pub largest: Vec<Largest>,
    /// How many tiles' lists were compared.
    pub tiles: usize,
    /// Faults first.
    pub differences: Vec<Difference>,
    /// What the capture gave no means to check.
    pub unchecked: Vec<&'static str>,
}

impl Verdict {
    /// The differences of one weight.
    pub fn of(&self, weight: Weight) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(move |difference| difference.weight == weight)
    }

    fn add(&mut self, weight: Weight, text: String) {
        self.differences.push(Difference { weight, light: None, field: None, text });
    }
}

/// Compares the capture in `folder` with what `bank` should give.
///
/// A capture that cannot be read, or a buffer that is cut short, is an error and not a difference.
pub fn verify(folder: impl AsRef<Path>, bank: &Bank) -> Result<Verdict> {
    let folder = folder.as_ref();
    let description =
        Description::open(&folder.join("frame.json"), Profile::for_bank(bank.version))?;
    let capture = Capture::open(folder, &description)?;
    if capture.points.is_none() && capture.spots.is_none() {
        return Err(Error::file(folder, "it has neither points.bin nor spots.bin"));
    }
    let to_world = description.map_offset.map(crate::maps::Map::bank_to_world);
    let lights = bank.lights.iter().map(Light::from);
    let lights: Vec<Light> =
        lights.map(|light| to_world.map_or(light, |it| light.moved(&it))).collect();
    let mut verdict = Verdict::default();
    records::compare(&capture, &description, &lights, &mut verdict);
    lists::compare(&capture, &description, &mut verdict);
    verdict.differences.sort_by_key(|difference| difference.weight);
    Ok(verdict)
}

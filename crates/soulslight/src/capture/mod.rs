//! A frame as the game holds it: dumping ours, and checking a captured one against the prediction.
//! `docs/capture.md` tells how to take one.

mod buffers;
mod dump;
mod frame_file;
mod lists;
mod records;

use std::path::Path;

use serde::Serialize;
use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::Profile;
use soulslight_formats::btl::Bank;

use crate::serialize::floats;
use buffers::Capture;
pub use buffers::{Buffer, BufferKind};
pub(crate) use dump::dump;
use frame_file::Description;
pub use frame_file::FrameCamera;

/// What a difference says about the prediction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It breaks a rule that was observed or inferred, or the capture contradicts itself.
    Fault,
    /// It lies in a rule that is our stand-in for something unknown.
    StandIn,
}

/// One way in which the capture is not as predicted.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// The bank light that the difference is about.
    pub light: Option<usize>,
    /// The field of that light's record.
    pub field: Option<&'static str>,
    /// The difference as a sentence.
    pub text: String,
}

/// The greatest difference in one field, over all matched records of one kind.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Largest {
    /// `point` or `spot`.
    pub kind: &'static str,
    /// The field.
    pub field: &'static str,
    /// The difference, in the field's own unit.
    #[serde(serialize_with = "floats")]
    pub difference: f32,
    /// The bank light that has the difference.
    pub light: usize,
}

/// A record that stands on no light of the bank, such as an effect's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct UnmatchedRecord {
    /// `point` or `spot`.
    pub kind: &'static str,
    /// The record's index in its buffer.
    pub record: usize,
    /// Where the record stands in the world, in metres.
    #[serde(serialize_with = "floats")]
    pub position: glam::Vec3,
}

/// The outcome of [`verify`].
#[derive(Debug, Clone, Default, Serialize)]
pub struct Verdict {
    /// How many records stand within 0.01 m of a bank light of their kind.
    pub matched: usize,
    /// How many tiles' lists were compared.
    pub tiles: usize,
    /// Where the capture breaks a rule that was observed or inferred, or contradicts itself.
    pub faults: Vec<Difference>,
    /// Where the capture differs in a rule that is our stand-in for something unknown.
    pub stand_in_differences: Vec<Difference>,
    /// The records that stand on no light of the bank.
    pub records_of_no_light: Vec<UnmatchedRecord>,
    /// The bank lights that should have a record and have none. Each is a fault too.
    pub lights_with_no_record: Vec<usize>,
    /// Each field's greatest difference, however small.
    pub largest_differences: Vec<Largest>,
    /// What the capture gave no means to check.
    pub unchecked: Vec<&'static str>,
}

impl Verdict {
    fn push(&mut self, weight: Weight, difference: Difference) {
        match weight {
            Weight::Fault => self.faults.push(difference),
            Weight::StandIn => self.stand_in_differences.push(difference),
        }
    }

    fn add(&mut self, weight: Weight, text: String) {
        self.push(weight, Difference { light: None, field: None, text });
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
        return Err(Error::file(
            ErrorKind::NotFound,
            folder,
            "it has neither points.bin nor spots.bin",
        ));
    }
    let lights = description.map_offset.place(bank);
    let mut verdict = Verdict::default();
    records::compare(&capture, &description, &lights, &mut verdict);
    lists::compare(&capture, &description, &mut verdict);
    Ok(verdict)
}

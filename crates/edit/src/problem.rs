//! The kinds of mistake that a check finds, with the cause and the cure of each.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeStruct};

/// A kind of finding. It serializes as its [name](Problem::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Problem {
    /// The bank is of another game than the folder that it lies in.
    WrongGame,
    /// The bank is in a mod, under a name that no mod loader serves.
    NotServed,
    /// A light is the other side of a merge's conflict.
    UnresolvedConflict,
    /// A value is infinite or not a number.
    NotFinite,
    /// The radius is not above 0.
    NoRadius,
    /// The radius is larger than any map.
    HugeRadius,
    /// The source radius is not above 0.
    NoSourceRadius,
    /// Neither the diffuse nor the specular light has any brightness.
    NoPower,
    /// A power is below 0.
    NegativePower,
    /// A colour is so dark that it was probably given from 0 to 1.
    NearlyBlack,
    /// A light is directional.
    Directional,
    /// A spot's near plane is not inside its range.
    NearPlanePastRange,
    /// A spot has no angle.
    SpotOff,
    /// A spot has an angle of 180 degrees or more.
    SpotTooWide,
    /// A baked light is not as the game's own bank has it.
    BakedChanged,
    /// One of the game's baked lights has been removed. Its index is in the game's bank.
    BakedRemoved,
    /// One of the game's baked lights has been made live, and its baked light is still there.
    BakedTwice,
    /// One of the game's live lights has been marked as baked.
    NeverBaked,
    /// A spot is cut off by its cull sphere.
    SpotClipped,
    /// A shadow has no strength.
    NoShadowStrength,
    /// A light has the id of an earlier one.
    RepeatedId,
    /// A light stands where too many overlap.
    Crowded,
}

impl Problem {
    /// A short name for programs, such as `no-radius`.
    pub fn name(self) -> &'static str {
        self.texts()[0]
    }

    /// What is wrong, as a clause.
    pub fn cause(self) -> &'static str {
        self.texts()[1]
    }

    /// What to do about it, as a clause.
    pub fn cure(self) -> &'static str {
        self.texts()[2]
    }

    fn texts(self) -> [&'static str; 3] {
        match self {
            Self::WrongGame => [
                "wrong-game",
                "its version is that of another game than the one that its folder is for",
                "convert it to version 16 for Sekiro, or to version 18 for Elden Ring",
            ],
            Self::NotServed => [
                "not-served",
                "a mod loader serves a file only under the game's exact name, which ends in .dcx",
                "convert it to a .btl.dcx",
            ],
            Self::UnresolvedConflict => [
                "unresolved-conflict",
                "it is the other side of a conflict in a merge, so the game draws both sides",
                "remove the light that you do not want, and take ` [theirs]` off the name",
            ],
            Self::NotFinite => [
                "not-finite",
                "a value is infinite or not a number; a record that holds one is not drawn",
                "give the field a number",
            ],
            Self::NoRadius => [
                "no-radius",
                "the radius is not above 0, so a point lights nothing and a spot only 1 m",
                "set `radius`",
            ],
            Self::HugeRadius => [
                "huge-radius",
                "the radius is over 10 km, so the light is in every tile of every view",
                "set `radius`; a glTF exporter may have written its largest number as the range",
            ],
            Self::NoSourceRadius => [
                "no-source-radius",
                "the source radius (0xA4) is not above 0, and the game divides by it",
                "set `source_radius`, usually from 0.5 to 8",
            ],
            Self::NoPower => [
                "no-power",
                "it gives no light: its diffuse and specular light are each black or of power 0",
                "set `diffuse_power` and `diffuse_color`, or remove it",
            ],
            Self::NegativePower => [
                "negative-power",
                "a power is below 0, so it takes light away from what it reaches",
                "set `diffuse_power` and `specular_power` to 0 or more",
            ],
            Self::NearlyBlack => [
                "nearly-black",
                "a colour has no part above 1, and colours run from 0 to 255",
                "set the colour again; white is 255,255,255",
            ],
            Self::Directional => [
                "directional",
                "it is directional, and the game makes no light of those",
                "set `type` to point or spot",
            ],
            Self::NearPlanePastRange => [
                "near-plane-past-range",
                "the near plane is not inside the radius, which turns the game's near test round",
                "lower `near_plane`, or raise `radius`",
            ],
            Self::SpotOff => [
                "spot-off",
                "a spot with both angles 0 is switched off",
                "set `vertical_angle_degrees`",
            ],
            Self::SpotTooWide => [
                "spot-too-wide",
                "a spot's angle is 180° or more, which its projection cannot hold",
                "keep both angles under 180°, or make it a point",
            ],
            Self::BakedChanged => [
                "baked-changed",
                "it is baked and differs from the game's own, and the game keeps the light that \
                 was baked, so it will not show this",
                "undo the edit; to add light there, add a live light",
            ],
            Self::BakedRemoved => [
                "baked-removed",
                "this baked light of the game's own bank is gone, but its light stays in the \
                 map's ambient volumes",
                "none is possible in the bank",
            ],
            Self::BakedTwice => [
                "baked-twice",
                "its light is there twice: the game's bank has it baked, and that stays in the \
                 ambient volumes under the live light",
                "set `baked=true` again, or give it only the power that you want to add",
            ],
            Self::NeverBaked => [
                "never-baked",
                "it is marked as baked, but the game's bank has it live, so its light is in no \
                 ambient volume and the game shows nothing",
                "set `baked=false`",
            ],
            Self::SpotClipped => [
                "spot-clipped",
                "it is much wider than tall, and the game's cull sphere fits only the vertical \
                 angle, so its sides are cut off",
                "swap its two angles and turn it 90° about its beam",
            ],
            Self::NoShadowStrength => [
                "no-shadow-strength",
                "it casts a shadow of strength 0, which costs time and darkens nothing",
                "set `shadow_strength=1`, or `cast_shadows=false`",
            ],
            Self::RepeatedId => [
                "repeated-id",
                "it has the id of an earlier light, as an editor's copy does; no harm in the game \
                 is known, but tools may confuse the two",
                "give it another `id`",
            ],
            Self::Crowded => [
                "crowded",
                "more lights overlap here than the game's pool allows a tile on average",
                "shrink or merge the lights round it",
            ],
        }
    }
}

/// One problem, and the lights that have it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// What is wrong.
    pub problem: Problem,
    /// The lights' indices, in order. A problem of the whole bank has none.
    pub lights: Vec<usize>,
}

impl Finding {
    /// One finding for each kind of problem among `found`, whose numbers are lights' indices.
    pub fn grouped(found: impl IntoIterator<Item = (Problem, usize)>) -> Vec<Self> {
        let mut grouped: BTreeMap<Problem, Vec<usize>> = BTreeMap::new();
        found
            .into_iter()
            .for_each(|(problem, index)| grouped.entry(problem).or_default().push(index));
        grouped.into_iter().map(|(problem, lights)| Self { problem, lights }).collect()
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut finding = out.serialize_struct("Finding", 4)?;
        finding.serialize_field("problem", &self.problem)?;
        finding.serialize_field("lights", &self.lights)?;
        finding.serialize_field("cause", self.problem.cause())?;
        finding.serialize_field("cure", self.problem.cure())?;
        finding.end()
    }
}

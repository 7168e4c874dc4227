use std::{fmt, path::Path};

use soulslight_engine::Profile;

use crate::maps::MapName;

/// One bank of a map, `mAA_BB_CC_DD_NNNN`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BankName {
    /// The map.
    pub map: MapName,
    /// 0 is the map's ordinary state. Others are for events of the story.
    pub number: u16,
}

impl BankName {
    /// The bank that all of `text` names, in any letter case. A map's name stands for its bank 0000.
    pub fn parse(text: &str) -> Option<Self> {
        let (map, rest) = text.split_at_checked("m10_00_00_00".len())?;
        let digits = if rest.is_empty() { "0" } else { rest.strip_prefix('_')? };
        let number = digits.parse().ok().filter(|_| digits.len() <= 4)?;
        Some(Self { map: MapName::at_start_of(map)?, number })
    }

    /// The bank that a file is named after, whatever its endings.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::parse(path.file_prefix()?.to_str()?)
    }

    /// Its path from the top of the folder of `game`, without `.dcx`.
    pub fn path_in(self, game: &Profile) -> String {
        format!("{}/{self}.btl", self.map.folders()[usize::from(*game == Profile::SEKIRO)])
    }
}

impl fmt::Display for BankName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}_{:04}", self.map, self.number)
    }
}

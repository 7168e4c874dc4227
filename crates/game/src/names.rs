//! The names of maps and of their banks.

use std::{fmt, path::Path};

use glam::Vec3;
use soulslight_engine::Profile;

/// The edge of the open world's smallest tiles, in metres.
const TILE_SIZE: f32 = 256.0;

/// A map's name, `mAA_BB_CC_DD`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapName(pub [u8; 4]);

impl MapName {
    /// The name that `text` begins with, in any letter case.
    pub fn at_start_of(text: &str) -> Option<Self> {
        let mut parts = text
            .strip_prefix(['m', 'M'])?
            .get(..11)?
            .split('_')
            .map(|part| part.parse().ok().filter(|_| part.len() == 2));
        Some(Self([parts.next()??, parts.next()??, parts.next()??, parts.next()??]))
    }

    /// The first part of the name, such as `m10`.
    pub fn area(self) -> String {
        format!("m{:02}", self.0[0])
    }

    /// The folder of the map's pieces and banks, from the top of the folder of `game`.
    pub fn folder_in(self, game: &Profile) -> String {
        if game.has_area_folders {
            format!("map/{}/{self}", self.area())
        } else {
            format!("map/{self}")
        }
    }

    /// The map's layout, from the top of the game's folder and without `.dcx`.
    pub fn layout(self) -> String {
        format!("map/mapstudio/{self}.msb")
    }

    /// The larger open-world tiles that hold this one's large assets.
    pub fn parents(self) -> impl Iterator<Item = Self> {
        let [area, x, z, last] = self.0;
        let levels = if matches!(area, 60 | 61) { last % 10 + 1..3 } else { 0..0 };
        levels.map(move |level| {
            Self([
                area,
                x >> (level - last % 10),
                z >> (level - last % 10),
                last - last % 10 + level,
            ])
        })
    }

    /// An open-world tile's centre in the frame of its whole grid, in metres.
    pub fn center(self) -> Vec3 {
        let tiles = 2_f32.powi((self.0[3] % 10).into());
        let [x, z] = [self.0[1], self.0[2]]
            .map(|index| TILE_SIZE * (f32::from(index) * tiles + (tiles - 1.0) / 2.0));
        Vec3::new(x, 0.0, z)
    }
}

impl fmt::Display for MapName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d] = self.0;
        write!(out, "m{a:02}_{b:02}_{c:02}_{d:02}")
    }
}

/// One bank of a map, `mAA_BB_CC_DD_NNNN`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BankName {
    /// The map.
    pub map: MapName,
    /// 0 is the map's ordinary state. Others are for events of the story.
    pub number: u16,
}

impl BankName {
    /// The bank that all of `text` names, in any letter case. A map's name stands for its bank
    /// 0000.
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

    /// The bank's path from the top of the folder of `game`, without `.dcx`.
    pub fn path_in(self, game: &Profile) -> String {
        format!("{}/{self}.btl", self.map.folder_in(game))
    }
}

impl fmt::Display for BankName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}_{:04}", self.map, self.number)
    }
}

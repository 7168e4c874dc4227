use std::fmt;

use glam::Vec3;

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

    /// Such as `m10`.
    pub fn area(self) -> String {
        format!("m{:02}", self.0[0])
    }

    /// The folders that its pieces and banks may be in: Elden Ring's, then Sekiro's.
    pub(crate) fn folders(self) -> [String; 2] {
        [format!("map/{}/{self}", self.area()), format!("map/{self}")]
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

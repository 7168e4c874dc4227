//! Per-tile light lists, in the games' layout.

mod masks;
mod organizer;
mod slices;

use bytemuck::{Pod, Zeroable};

pub use organizer::Organizer;
pub use slices::Slices;

/// One tile's 12-byte record in `g_lightLookup`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable)]
pub struct Lookup {
    /// The index of the tile's first entry.
    pub first: u32,
    /// How many point entries the tile has.
    pub points: u16,
    /// How many spot entries follow the tile's point entries.
    pub spots: u16,
    /// How many of the point entries have bit 31.
    pub opaque_points: u16,
    /// How many of the spot entries have bit 31.
    pub opaque_spots: u16,
}

const _: () =
    assert!(size_of::<Lookup>() == 12 && std::mem::offset_of!(Lookup, opaque_points) == 8);

/// One word of `g_LightIndices`: a light in a tile.
#[repr(transparent)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
pub struct Entry(pub u32);

impl Entry {
    /// Bit 31. See [`Entry::reaches_opaque`].
    pub const OPAQUE: u32 = 1 << 31;

    /// The index of the light's point or spot record.
    #[inline]
    pub fn record(self) -> usize {
        self.0 as usize & 0xFFFF
    }

    /// Bit k is set if the light spans depth slice k.
    #[inline]
    pub fn slices(self) -> u16 {
        (self.0 >> 16) as u16 & Slices::ALL
    }

    /// Bit 31: the light reaches the depths of the tile's opaque surfaces, and the tiled pass
    /// draws it.
    #[inline]
    pub fn reaches_opaque(self) -> bool {
        self.0 & Self::OPAQUE != 0
    }
}

/// A span of view depths, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DepthRange {
    /// The least view depth, in metres.
    pub near: f32,
    /// The greatest view depth, in metres.
    pub far: f32,
}

impl DepthRange {
    /// Overlaps nothing: the range of a tile that shows only sky.
    pub const EMPTY: Self = Self { near: f32::INFINITY, far: f32::NEG_INFINITY };
}

/// Every tile's lights. Runs lie in tile order; in each, points and then spots, by record index.
#[derive(Debug, Clone, Default)]
pub struct TileLists {
    lookup: Vec<Lookup>,
    /// Longer than `counter`, so that whole vectors can be stored at its end.
    pool: Vec<u32>,
    counter: usize,
}

impl TileLists {
    /// Sorts runs that lie in any order into tile order. Returns `None` if a run is not inside
    /// `entries`.
    pub fn from_runs(lookup: &[Lookup], entries: &[Entry]) -> Option<Self> {
        let mut lists = Self::default();
        for tile in lookup {
            let run = entries
                .get(tile.first as usize..)?
                .get(..usize::from(tile.points) + usize::from(tile.spots))?;
            lists.lookup.push(Lookup { first: lists.pool.len() as u32, ..*tile });
            lists.pool.extend(run.iter().map(|entry| entry.0));
        }
        Some(Self { counter: lists.pool.len(), ..lists })
    }

    /// One record a tile.
    pub fn lookup(&self) -> &[Lookup] {
        &self.lookup
    }

    /// All runs, end to end. Their count is the game's counter; unlike the game's pool, this one
    /// never runs out (see [`Profile::pool_capacity`](crate::Profile::pool_capacity)).
    pub fn entries(&self) -> &[Entry] {
        bytemuck::cast_slice(&self.pool[..self.counter])
    }

    /// The point entries of `tile`.
    #[inline]
    pub fn points(&self, tile: usize) -> &[Entry] {
        let Lookup { first, points, .. } = self.lookup[tile];
        &self.entries()[first as usize..][..points.into()]
    }

    /// The spot entries of `tile`.
    #[inline]
    pub fn spots(&self, tile: usize) -> &[Entry] {
        let Lookup { first, points, spots, .. } = self.lookup[tile];
        &self.entries()[first as usize + usize::from(points)..][..spots.into()]
    }
}

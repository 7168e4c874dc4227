//! The game's raw buffers, as a frame debugger saves them.

use std::path::Path;

use bytemuck::Pod;
use exr::prelude::{MetaData, read_first_flat_layer_from_file};
use serde::{Serialize, Serializer};
use soulslight_edit::{Error, ErrorKind, InFile, Result};
use soulslight_engine::{
    DepthRange, Entry, Lookup, MAX_RECORDS, PointRecord, SpotRecord, TILE_SIZE, View,
};
use soulslight_game::files;

use super::Description;
use crate::Record;

/// Room for every light in every tile of an 8K frame.
const MAX_BUFFER_SIZE: usize = 512 << 20;

/// One of the game's four light buffers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BufferKind {
    /// `g_LightBuffer`.
    Points,
    /// `g_SpotLightBuffer`.
    Spots,
    /// `g_lightLookup`.
    Lookup,
    /// `g_LightIndices`.
    Indices,
}

impl BufferKind {
    /// Each buffer, with the stem of its file's name in a dump.
    pub const ALL: [(&str, Self); 4] = [
        ("points", Self::Points),
        ("spots", Self::Spots),
        ("lookup", Self::Lookup),
        ("indices", Self::Indices),
    ];

    /// The buffer that a file's name stands for, such as `points.bin` or `gate_spots.bin`.
    pub fn of(path: &Path) -> Option<Self> {
        let named = |(stem, _): &(&str, Self)| files::name_ends_with(path, &format!("{stem}.bin"));
        Self::ALL.into_iter().find(named).map(|(_, kind)| kind)
    }
}

/// The contents of one raw buffer.
#[derive(Debug, Clone)]
pub enum Buffer {
    /// Point records.
    Points(Vec<PointRecord>),
    /// Spot records.
    Spots(Vec<SpotRecord>),
    /// One record a tile.
    Lookup(Vec<Lookup>),
    /// List entries.
    Indices(Vec<Entry>),
}

impl Serialize for Buffer {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct TileRow {
            tile: usize,
            first: u32,
            points: u16,
            spots: u16,
            opaque_points: u16,
            opaque_spots: u16,
        }
        #[derive(Serialize)]
        struct EntryRow {
            record: usize,
            slices: u16,
            bit_31: bool,
        }
        let tile = |(tile, &Lookup { first, points, spots, opaque_points, opaque_spots })| {
            TileRow { tile, first, points, spots, opaque_points, opaque_spots }
        };
        let entry = |it: &Entry| EntryRow {
            record: it.record(),
            slices: it.slices(),
            bit_31: it.reaches_opaque(),
        };
        match self {
            Self::Points(records) => out.collect_seq(records.iter().copied().map(Record::Point)),
            Self::Spots(records) => out.collect_seq(records.iter().copied().map(Record::Spot)),
            Self::Lookup(tiles) => out.collect_seq(tiles.iter().enumerate().map(tile)),
            Self::Indices(entries) => out.collect_seq(entries.iter().map(entry)),
        }
    }
}

impl Buffer {
    /// Reads the first `count` records, or else all but the zeros at the buffer's end.
    pub fn open(path: &Path, kind: BufferKind, count: Option<usize>) -> Result<Self> {
        Ok(match kind {
            BufferKind::Points => Self::Points(read(path, count)?),
            BufferKind::Spots => Self::Spots(read(path, count)?),
            BufferKind::Lookup => Self::Lookup(read(path, count)?),
            BufferKind::Indices => Self::Indices(read(path, count)?),
        })
    }
}

fn read<T: Pod>(path: &Path, count: Option<usize>) -> Result<Vec<T>> {
    let (bytes, size) = (files::read(path, MAX_BUFFER_SIZE)?, size_of::<T>());
    let used = || bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let count = count.unwrap_or_else(|| used().div_ceil(size));
    let whole = bytes.get(..count.saturating_mul(size)).ok_or_else(|| {
        let needed =
            format!("{count} records of {size} bytes need {}", count as u128 * size as u128);
        Error::file(
            ErrorKind::Malformed,
            path,
            format!("it is cut short: it has {} bytes, and {needed}", bytes.len()),
        )
    })?;
    Ok(bytemuck::pod_collect_to_vec(whole))
}

/// Each buffer that the folder has, up to its count.
pub(super) struct Capture {
    pub points: Option<Vec<PointRecord>>,
    pub spots: Option<Vec<SpotRecord>>,
    pub lists: Option<(Vec<Lookup>, Vec<Entry>)>,
    /// Each tile's opaque depths, and whether all of its pixels have a surface.
    pub depths: Option<(Vec<DepthRange>, Vec<bool>)>,
}

impl Capture {
    pub fn open(folder: &Path, description: &Description) -> Result<Self> {
        let view = &description.settings.view;
        let (lookup, indices) = (folder.join("lookup.bin"), folder.join("indices.bin"));
        let lists = if lookup.exists() || indices.exists() {
            let lookup: Vec<Lookup> = read(&lookup, Some(view.tile_count()))?;
            let total = || {
                lookup.iter().map(|tile| usize::from(tile.points) + usize::from(tile.spots)).sum()
            };
            let entries = read(&indices, Some(description.counter.unwrap_or_else(total)))?;
            Some((lookup, entries))
        } else {
            None
        };
        let depth = folder.join("depth.exr");
        Ok(Self {
            points: records(&folder.join("points.bin"), description.point_count, "point_count")?,
            spots: records(&folder.join("spots.bin"), description.spot_count, "spot_count")?,
            lists,
            depths: depth.exists().then(|| depth_ranges(&depth, view)).transpose()?,
        })
    }
}

fn records<T: Pod>(path: &Path, count: Option<usize>, key: &str) -> Result<Option<Vec<T>>> {
    match count {
        Some(0) => return Ok(Some(Vec::new())),
        None if !path.exists() => return Ok(None),
        _ => {}
    }
    let records = read(path, count)?;
    if records.len() > MAX_RECORDS {
        return Err(Error::file(
            ErrorKind::Malformed,
            path,
            format!("it has {} records, and the game's buffer holds {MAX_RECORDS}", records.len()),
        ));
    }
    // The game leaves old records past its count, and nothing in them says so.
    if count.is_none()
        && path.metadata().in_file(path)?.len() >= (MAX_RECORDS * size_of::<T>()) as u64
    {
        return Err(Error::file(
            ErrorKind::Malformed,
            path,
            format!("it is the game's whole buffer, so frame.json needs `constants.{key}`"),
        ));
    }
    Ok(Some(records))
}

fn depth_ranges(path: &Path, view: &View) -> Result<(Vec<DepthRange>, Vec<bool>)> {
    let [width, height] = view.size.map(|pixels| pixels as usize);
    let unreadable = |cause| Error::caused_by(ErrorKind::Malformed, cause).in_file(path);
    let headers = MetaData::read_from_file(path, false).map_err(unreadable)?.headers;
    if headers.iter().any(|header| <(usize, usize)>::from(header.layer_size) != (width, height)) {
        return Err(Error::file(
            ErrorKind::Malformed,
            path,
            format!("it is not of the frame's size, {width}x{height}"),
        ));
    }
    let channels =
        read_first_flat_layer_from_file(path).map_err(unreadable)?.layer_data.channel_data.list;
    let named = channels.iter().find(|channel| channel.name.eq("R") || channel.name.eq("Z"));
    let channel = named
        .or(channels.first())
        .ok_or_else(|| Error::file(ErrorKind::Malformed, path, "it has no channel"))?;

    let (mut ranges, mut full) =
        (vec![DepthRange::EMPTY; view.tile_count()], vec![true; view.tile_count()]);
    let ([a, b], columns) = (view.depth_terms(), view.tile_grid()[0]);
    for (at, depth) in channel.sample_data.values_as_f32().enumerate().take(width * height) {
        let tile = at / width / TILE_SIZE * columns + at % width / TILE_SIZE;
        if depth > 0.0 {
            let (range, z) = (&mut ranges[tile], a / (depth + b));
            *range = DepthRange { near: range.near.min(z), far: range.far.max(z) };
        } else {
            full[tile] = false;
        }
    }
    Ok((ranges, full))
}

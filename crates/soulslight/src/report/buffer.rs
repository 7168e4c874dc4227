use std::fmt;

use serde_json::{Value, json};
use soulslight_engine::{Entry, LightRecord, Lookup};

use super::{Report, json, light::record_table, table::Table};
use crate::verify::Buffer;

const LOOKUP_COLUMNS: [&str; 6] =
    ["tile", "first", "points", "spots", "opaque_points", "opaque_spots"];

fn lookup_row((tile, lookup): (usize, &Lookup)) -> [usize; 6] {
    let Lookup { first, points, spots, opaque_points, opaque_spots } = *lookup;
    [tile, first as usize, points.into(), spots.into(), opaque_points.into(), opaque_spots.into()]
}

impl Report for Buffer {
    fn to_json(&self) -> Value {
        let entry = |entry: &Entry| json!({"record": entry.record(), "slices": entry.slices(), "bit_31": entry.reaches_opaque()});
        let tile = |row: [usize; 6]| Value::from_iter(LOOKUP_COLUMNS.into_iter().zip(row));
        match self {
            Self::Points(records) => {
                records.iter().map(|it| Value::from_iter(json::record(it))).collect()
            }
            Self::Spots(records) => {
                records.iter().map(|it| Value::from_iter(json::record(it))).collect()
            }
            Self::Lookup(tiles) => tiles.iter().enumerate().map(lookup_row).map(tile).collect(),
            Self::Indices(entries) => entries.iter().map(entry).collect(),
        }
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        match self {
            Self::Points(records) => return write_records(out, "point", records),
            Self::Spots(records) => return write_records(out, "spot", records),
            Self::Lookup(tiles) => {
                table.row(LOOKUP_COLUMNS);
                tiles.iter().enumerate().for_each(|tile| table.row(lookup_row(tile)));
            }
            Self::Indices(entries) => {
                table.row(["entry", "record", "slices 14 to 0", "bit 31"]);
                for (at, entry) in entries.iter().enumerate() {
                    let (slices, bit) =
                        (format!("{:015b}", entry.slices()), u8::from(entry.reaches_opaque()));
                    table.row([
                        at.to_string(),
                        entry.record().to_string(),
                        slices,
                        bit.to_string(),
                    ]);
                }
            }
        }
        write!(out, "{table}")
    }
}

fn write_records(
    out: &mut fmt::Formatter<'_>,
    kind: &str,
    records: &[impl LightRecord],
) -> fmt::Result {
    writeln!(out, "{}", super::table::counted(records.len(), &format!("{kind} record")))?;
    (records.iter().enumerate())
        .try_for_each(|(at, record)| write!(out, "\n{kind} record {at}\n{}", record_table(record)))
}

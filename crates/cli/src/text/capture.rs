//! Records, raw buffers, and the verdict on a capture.

use std::io::{self, Write};

use soulslight::{
    Record,
    capture::{Buffer, Verdict},
    edit::words::{counted, rounded},
    engine::Lookup,
};

use super::{Text, table::Table};

impl Text for Record {
    /// Four words to a row, with their offsets.
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = Table::default();
        let mut offset = 0;
        for (name, words) in self.fields() {
            for (row, words) in words.chunks(4).enumerate() {
                let values = words.iter().map(f32::to_string).collect::<Vec<_>>().join(", ");
                table.row([&*format!("{offset:#04X}"), if row == 0 { name } else { "" }, &values]);
                offset += size_of_val(words);
            }
        }
        write!(out, "{table}")
    }
}

impl Text for Buffer {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = Table::default();
        match self {
            Self::Points(all) => {
                return records(out, "point", all.iter().copied().map(Record::Point));
            }
            Self::Spots(all) => return records(out, "spot", all.iter().copied().map(Record::Spot)),
            Self::Lookup(tiles) => {
                table.row(["tile", "first", "points", "spots", "opaque_points", "opaque_spots"]);
                for (tile, &Lookup { first, points, spots, opaque_points, opaque_spots }) in
                    (0..).zip(tiles)
                {
                    let counts = [points, spots, opaque_points, opaque_spots].map(u32::from);
                    table.row([tile, first].into_iter().chain(counts));
                }
            }
            Self::Indices(entries) => {
                table.row(["entry", "record", "slices 14 to 0", "bit 31"]);
                for (at, entry) in entries.iter().enumerate() {
                    let slices = format!("{:015b}", entry.slices());
                    let bit = u8::from(entry.reaches_opaque()).to_string();
                    table.row([at.to_string(), entry.record().to_string(), slices, bit]);
                }
            }
        }
        write!(out, "{table}")
    }
}

fn records(
    out: &mut dyn Write,
    kind: &str,
    records: impl ExactSizeIterator<Item = Record>,
) -> io::Result<()> {
    writeln!(out, "{}", counted(records.len(), &format!("{kind} record")))?;
    records.enumerate().try_for_each(|(at, record)| {
        writeln!(out, "\n{kind} record {at}")?;
        record.write(out)
    })
}

impl Text for Verdict {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.largest_differences.is_empty() {
            let mut table = Table::default();
            table.row(["record", "field", "largest difference", "at light"]);
            for it in &self.largest_differences {
                let [difference, light] = match it.difference {
                    0.0 => ["0".into(), String::new()],
                    difference => [format!("{difference:.2e}"), it.light.to_string()],
                };
                table.row([it.kind, it.field, &difference, &light]);
            }
            writeln!(out, "{table}")?;
        }
        for it in &self.records_of_no_light {
            let place = rounded(&it.position.to_array(), 3);
            writeln!(out, "no bank light: {} record {} at {place}", it.kind, it.record)?;
        }
        self.unchecked.iter().try_for_each(|what| writeln!(out, "not checked: {what}"))?;
        self.stand_in_differences
            .iter()
            .try_for_each(|it| writeln!(out, "stand-in: {}", it.text))?;
        self.faults.iter().try_for_each(|it| writeln!(out, "fault: {}", it.text))?;
        writeln!(
            out,
            "{} matched and {} compared: {}, and {} in stand-in rules",
            counted(self.matched, "record"),
            counted(self.tiles, "tile"),
            counted(self.faults.len(), "fault"),
            counted(self.stand_in_differences.len(), "difference"),
        )
    }
}

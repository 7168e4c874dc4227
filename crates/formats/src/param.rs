//! PARAM, a table of the game's parameters. Only the table of attached effects is understood.

use std::collections::BTreeMap;

use crate::{
    Result,
    bytes::{Bytes, Record},
};

const HEADER_SIZE: usize = 0x40;
const ENTRY_SIZE: usize = 24;
/// Little-endian, with 64-bit offsets and the type as a string of its own.
const FORM: [u8; 3] = [0, 0x85, 0x07];

/// An effect that starts at some of a model's dummies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attachment {
    /// The effect's id, as in the name of its FXR file.
    pub effect: i32,
    /// The id of the dummies. The games' tables have a few of -1.
    pub dummy: i32,
}

/// The effects that are attached to models: Sekiro's `ModelSfxParam` or Elden Ring's
/// `AssetModelSfxParam`.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct EffectTable {
    /// The filled slots of each row, by the row's id. Of rows that share an id, this has the first.
    pub rows: BTreeMap<i32, Vec<Attachment>>,
}

impl EffectTable {
    /// Reads either game's table.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut table = Self::default();
        for (id, row) in rows(bytes, &["ASSET_MODEL_SFX_PARAM_ST", "MODEL_SFX_PARAM_ST"], 128)? {
            let slots = row.get::<[[i32; 4]; 8]>(0).into_iter();
            let slots = slots.map(|[effect, dummy, ..]| Attachment { effect, dummy });
            // An empty slot has -1 in Elden Ring and 0 in Sekiro.
            table.rows.entry(id).or_insert_with(|| slots.filter(|it| it.effect > 0).collect());
        }
        Ok(table)
    }
}

/// Each row's id and data, in file order. The file does not store a row's `size`, so it must have
/// one of the `types` whose rows are known to have it.
fn rows<'a>(bytes: &'a [u8], types: &[&str], size: usize) -> Result<Vec<(i32, Record<'a>)>> {
    let file = Bytes { all: bytes, format: "PARAM" };
    let header = file.record(0, HEADER_SIZE)?;
    let form: [u8; 3] = header.get(0x2C);
    if form != FORM {
        return Err(file.fault(0x2C, format!("its flags are {form:02x?}, expected {FORM:02x?}")));
    }
    let found = file.shift_jis(header.long(0x10))?.to_string();
    if !types.contains(&&*found) {
        let problem = format!("its type is {found:.64?}, expected {}", types.join(" or "));
        return Err(file.fault(header.long(0x10), problem));
    }
    let count = usize::from(header.get::<u16>(0x0A));
    let mut entries = Vec::from_iter(file.table(HEADER_SIZE, count, ENTRY_SIZE)?);
    let row = |entry: &Record<'_>| Ok((entry.get(0), file.record(entry.long(8), size)?));
    let rows = entries.iter().map(row).collect::<Result<_>>()?;

    entries.sort_by_key(|entry| entry.long(8));
    let mut end = HEADER_SIZE + count * ENTRY_SIZE;
    for entry in entries {
        let (id, start) = (entry.get::<i32>(0), entry.long(8));
        if start < end {
            let problem = format!("row {id} starts at {start:#x}, inside the index or another row");
            return Err(file.fault(entry.at + 8, problem));
        }
        end = start + size;
    }
    Ok(rows)
}

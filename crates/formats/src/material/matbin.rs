//! MATBIN: tables of offsets to strings and values, none of them aligned.

use super::{Definition, Format, Parameter, TextureSlot, Value};
use crate::{Result, Text, bytes::Bytes};

pub(super) const MAGIC: &[u8] = b"MAB\0";
const HEADER_SIZE: usize = 0x38;
const PARAMETER_SIZE: usize = 40;
const SAMPLER_SIZE: usize = 48;

pub(super) fn parse(bytes: &[u8]) -> Result<Definition<'_>> {
    let file = Bytes { all: bytes, format: "MATBIN" };
    let header = file.header(MAGIC, HEADER_SIZE)?;
    if header.word(4) != 2 {
        return Err(file.fault(4, format!("the version is {}, expected 2", header.word(4))));
    }
    let records = file.table(HEADER_SIZE, header.word(0x1C), PARAMETER_SIZE)?;
    let samplers =
        file.table(HEADER_SIZE + records.len() * PARAMETER_SIZE, header.word(0x20), SAMPLER_SIZE)?;

    // Each value is followed by the next name, or at last by the shader's path.
    let next_names = records.clone().skip(1).chain(samplers.clone()).map(|record| record.long(0));
    let mut parameters = Vec::with_capacity(records.len());
    for (record, next) in records.zip(next_names.chain([header.long(0x08)])) {
        let name = file.utf16(record.long(0))?;
        let at = record.long(0x08);
        let code = record.word(0x14);
        let declared = match code {
            0 => 1,
            4 | 5 => code - 3,
            8..=12 => code - 7,
            _ => {
                return Err(file.fault(
                    record.at + 0x14,
                    format!("{name} has type {code}, expected 0, 4, 5 or 8 to 12"),
                ));
            }
        };
        let value = if code == 0 {
            Value::Bool(file.record(at, 1)?.bytes[0] != 0)
        } else {
            let room = if next > at { next - at } else { usize::MAX };
            Value::from_words(code >= 8, file.record(at, room.min(4 * declared))?.bytes)
        };
        parameters.push(Parameter { name, value, declared: declared as u8 });
    }

    let mut textures = Vec::with_capacity(samplers.len());
    for record in samplers {
        let name = file.utf16(record.long(0))?;
        let path = file.utf16(record.long(0x08))?;
        textures.push(TextureSlot { name, path, scale: Some(record.get(0x14)) });
    }
    let shader = file.utf16(header.long(0x08))?;
    let description = file.utf16(header.long(0x10))?;
    let untidy = match description {
        Text::Utf16(units) => header.long(0x10) + 2 * units.len() + 2 < bytes.len(),
        _ => false,
    };
    Ok(Definition { format: Format::Matbin, shader, description, parameters, textures, untidy })
}

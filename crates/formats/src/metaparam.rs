//! METAPARAM version 6: what a shader family takes from a material, and where it puts it.
//!
//! No real file was at hand when this was written, so whatever the layout fixes is checked: a file
//! that differs is refused, not misread.

use crate::{
    Result,
    bytes::{Bytes, Record},
};

const MAGIC: &[u8] = b"SMD\0";
const HEADER_SIZE: usize = 0x98;
/// The most that Direct3D lets a constant buffer hold, in bytes.
pub const MAX_BUFFER_SIZE: usize = 65536;
/// The most records of each kind. A real family has a few dozen.
const MAX_RECORDS: usize = 4096;

/// A shader family's inputs.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Metaparam {
    /// The size of `cbMtdParam`, in bytes.
    pub buffer_size: usize,
    /// The textures that the family samples.
    pub textures: Vec<Texture>,
    /// The values that the family takes from a material: its `MtdParam`s.
    pub parameters: Vec<Parameter>,
    /// The family's `CAParam`s, one for each component, which the engine may set while the game
    /// runs.
    pub dynamic: Vec<Dynamic>,
}

/// A texture that a shader family samples.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Texture {
    /// The texture slot's name, as a material spells it.
    pub name: String,
    /// The number of the texture register that the slot is bound to.
    pub register: u8,
    /// The texture that is bound when the material gives none; may be empty.
    pub default: String,
    /// The texture's UV group, such as `group_2`; empty if it has none.
    pub group: String,
}

/// What kind of value a parameter is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A switch.
    Bool,
    /// One to four floats.
    Floats(u8),
    /// Red, green, blue and alpha, with an intensity.
    Color {
        /// Whether red, green and blue are raised to the power 2.2.
        srgb: bool,
    },
}

/// A value that a shader family takes from a material.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// The parameter's name, as a material spells it.
    pub name: String,
    /// The parameter's type.
    pub kind: Kind,
    /// The parameter's offset in `cbMtdParam`, in 32-bit words. Sekiro's are all 0.
    pub start: usize,
    /// Whether the parameter is for the renderer only, and never uploaded.
    pub renderer_only: bool,
    /// The value that is used when a material lacks the parameter.
    pub default: [f32; 5],
}

/// One component of a value that the engine may set while the game runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Dynamic {
    /// The component's name, which ends in its number, as `..._color_0_0` does.
    pub name: String,
    /// The component's value until the engine sets it.
    pub default: f32,
}

impl Metaparam {
    /// Whether `bytes` begin as a metaparam does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Whether `bytes` begin as a version 4 metaparam does. Its layout is not known.
    pub fn is_version_4(bytes: &[u8]) -> bool {
        Self::matches(bytes) && bytes.get(8..12) == Some(&[4, 0, 0, 0])
    }

    /// Reads a version 6 metaparam.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "METAPARAM" };
        let version = file.header(MAGIC, 12)?.word(8);
        if version != 6 {
            return Err(file
                .fault(8, format!("the version is {version}; only version 6 has a known layout")));
        }
        let header = file.record(0, HEADER_SIZE)?;
        let buffer_size = header.word(0x34);
        if buffer_size > MAX_BUFFER_SIZE {
            return Err(file.fault(
                0x34,
                format!(
                    "its buffer has {buffer_size} bytes; a constant buffer holds {MAX_BUFFER_SIZE}"
                ),
            ));
        }
        let table = |at: usize, count_at: usize, size: usize| match header.word(count_at) {
            count @ ..=MAX_RECORDS => file.table(at, count, size),
            count => Err(file.fault(
                count_at,
                format!("it has {count} records of a kind; the limit is {MAX_RECORDS}"),
            )),
        };
        let string = |record: Record<'_>, offset: usize| match record.long(offset) {
            0 if offset != 0 => Ok(String::new()),
            ..HEADER_SIZE => {
                Err(file.fault(record.at + offset, "a name's offset lies in the header"))
            }
            at => Ok(file.utf16(at)?.to_string()),
        };

        let textures = table(HEADER_SIZE, 0x0C, 48)?.map(|record| {
            Ok(Texture {
                name: string(record, 0)?,
                register: record.get(0x09),
                default: string(record, 0x10)?,
                group: string(record, 0x18)?,
            })
        });
        let parameters = table(header.long(0x20), 0x2C, 80)?.map(|record| {
            let name = string(record, 0)?;
            let [code, usage, srgb] = record.get::<[u8; 3]>(0x2C);
            let kind = match (code, usage, srgb) {
                (0, 0 | 2, 0 | 1) => Kind::Bool,
                (1..=4, 0 | 2, 0 | 1) => Kind::Floats(code),
                (12 | 13, 0 | 2, 0 | 1) => Kind::Color { srgb: srgb == 1 },
                _ => {
                    let problem = format!(
                        "{name} has type {code}, use {usage} and sRGB flag {srgb}, \
                         which the known layout has not"
                    );
                    return Err(file.fault(record.at + 0x2C, problem));
                }
            };
            Ok(Parameter {
                name,
                kind,
                start: record.word(0x24),
                renderer_only: usage == 2,
                default: record.get(0x34),
            })
        });
        let dynamic = table(header.long(0x18), 0x28, 96)?
            .map(|record| Ok(Dynamic { name: string(record, 0)?, default: record.get(0x34) }));
        Ok(Self {
            buffer_size,
            textures: textures.collect::<Result<_>>()?,
            parameters: parameters.collect::<Result<_>>()?,
            dynamic: dynamic.collect::<Result<_>>()?,
        })
    }
}

//! MTD: a stream of nested blocks. Shipped files overstate the blocks' lengths, so it is read by
//! its structure alone.

use super::{Definition, Format, Parameter, TextureSlot, Value};
use crate::{Result, Text, bytes::Bytes};

const MAGIC_AT: usize = 0x2C;
const BOOL: usize = 0x1000;
const INT: usize = 0x1001;
const FLOAT: usize = 0x1002;

pub(super) fn matches(bytes: &[u8]) -> bool {
    bytes.get(MAGIC_AT..MAGIC_AT + 4) == Some(b"MTD ")
}

pub(super) fn parse(bytes: &[u8]) -> Result<Definition<'_>> {
    let mut stream = Stream { file: Bytes { all: bytes, format: "MTD" }, at: 0, untidy: false };
    let whole = stream.open(&[0], 0x01)?;
    stream.open(&[1], 0xB0)?;
    if stream.string(0x34)? != Text::ShiftJis(b"MTD ") {
        return Err(stream.file.fault(MAGIC_AT, "expected \"MTD \""));
    }
    stream.word()?;
    stream.mark(0x01)?;
    let data = stream.open(&[2], 0xA3)?;
    let shader = stream.string(0xA3)?;
    let description = stream.string(0x03)?;
    stream.word()?;
    let lists = stream.open(&[3], 0xA3)?;
    stream.word()?;
    let parameters = stream.list(Stream::parameter)?;
    let textures = stream.list(Stream::texture)?;
    for block in [lists, data, whole] {
        stream.mark(0x04)?;
        stream.word()?;
        stream.close(block);
    }
    Ok(Definition {
        format: Format::Mtd,
        shader,
        description,
        parameters,
        textures,
        untidy: stream.untidy,
    })
}

struct Stream<'a> {
    file: Bytes<'a>,
    at: usize,
    untidy: bool,
}

#[derive(Clone, Copy)]
struct Block {
    kind: usize,
    version: usize,
    declared_end: usize,
}

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let bytes = self.file.record(self.at, count)?.bytes;
        self.at += count;
        Ok(bytes)
    }

    fn word(&mut self) -> Result<usize> {
        Ok(bytemuck::pod_read_unaligned::<u32>(self.take(4)?) as usize)
    }

    /// One known byte, then filler, which older games leave as junk.
    fn mark(&mut self, expected: u8) -> Result<()> {
        let at = self.at;
        match self.take(4 - at % 4)?[0] {
            found if found == expected => Ok(()),
            found => Err(self
                .file
                .fault(at, format!("the mark is {found:#04x}, expected {expected:#04x}"))),
        }
    }

    fn string(&mut self, mark: u8) -> Result<Text<'a>> {
        let length = self.word()?;
        let text = Text::ShiftJis(self.take(length)?);
        self.mark(mark).map(|()| text)
    }

    /// `mark` is that of the first of `kinds`; a value block's rises by 5 with each kind.
    fn open(&mut self, kinds: &[usize], mark: u8) -> Result<Block> {
        self.word()?;
        let declared_end = self.word()? + self.at;
        let at = self.at;
        let kind = self.word()?;
        let version = self.word()?;
        let Some(index) = kinds.iter().position(|&known| known == kind) else {
            return Err(self
                .file
                .fault(at, format!("a block is of kind {kind:#x}, which cannot stand here")));
        };
        self.mark(mark + 5 * index as u8).map(|()| Block { kind, version, declared_end })
    }

    fn close(&mut self, block: Block) {
        self.untidy |= block.declared_end != self.at;
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.mark(0x03)?;
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let block = self.open(&[4], 0xA3)?;
        let name = self.string(0xA3)?;
        self.string(0x04)?;
        self.word()?;
        let values = self.open(&[BOOL, INT, FLOAT], 0xC0)?;
        let value = match (values.kind, self.word()?) {
            (BOOL, 1) => Value::Bool(self.take(1)?[0] != 0),
            (INT | FLOAT, count @ 1..=4) => {
                Value::from_words(values.kind == FLOAT, self.take(4 * count)?)
            }
            (_, count) => {
                return Err(self
                    .file
                    .fault(self.at - 4, format!("{name} cannot have {count} values")));
            }
        };
        self.close(values);
        self.mark(0x04)?;
        self.word()?;
        self.close(block);
        Ok(Parameter::new(name, value))
    }

    fn texture(&mut self) -> Result<TextureSlot<'a>> {
        let block = self.open(&[0x2000], 0xA3)?;
        let mut slot = TextureSlot { name: self.string(0x35)?, path: Text::default(), scale: None };
        self.word()?;
        self.mark(0x35)?;
        self.word()?;
        match block.version {
            3 => {}
            5 => {
                self.word()?;
                slot.path = self.string(0xBA)?;
                let count = self.word()?;
                slot.scale = self.take(4 * count)?.get(..8).map(bytemuck::pod_read_unaligned);
            }
            other => {
                return Err(self.file.fault(
                    self.at,
                    format!("texture {} has version {other}, expected 3 or 5", slot.name),
                ));
            }
        }
        self.close(block);
        Ok(slot)
    }
}

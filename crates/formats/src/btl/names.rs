//! The name block: zero-terminated UTF-16LE, found by offset, with padding that may be stale.

use std::{borrow::Cow, collections::HashMap};

use super::{HEADER_SIZE, Light, MAX_NAME_LENGTH};
use crate::Error;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct NameBlock {
    pub bytes: Vec<u8>,
    /// Two for each light: its name's, then its projected texture's, where 0 means none.
    pub offsets: Vec<u32>,
}

/// Whether the `slot`th offset of a block stands for no name at all.
fn is_absent(slot: usize, offset: u64) -> bool {
    slot % 2 == 1 && offset == 0
}

/// The string at `offset`, without its terminator.
#[inline]
fn string_at(block: &[u8], offset: u64) -> Result<&[u8], String> {
    let rest = usize::try_from(offset).ok().and_then(|at| block.get(at..)).unwrap_or_default();
    let units = rest.as_chunks::<2>().0;
    match units.iter().take(MAX_NAME_LENGTH + 1).position(|&unit| unit == [0, 0]) {
        Some(length) => Ok(&rest[..2 * length]),
        None if units.len() > MAX_NAME_LENGTH => Err(too_long()),
        None => Err(format!(
            "the name at offset {offset} does not end inside the {} bytes of names",
            block.len()
        )),
    }
}

fn too_long() -> String {
    format!("the name is longer than the limit of {MAX_NAME_LENGTH} characters")
}

#[inline]
fn units(utf16: &[u8]) -> impl Iterator<Item = u16> {
    utf16.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))
}

fn decode(utf16: &[u8]) -> String {
    String::from_utf16_lossy(&Vec::from_iter(units(utf16)))
}

fn encode(name: &str) -> Vec<u8> {
    name.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Hands out a bank's names in record order, and notes where each lay.
pub(super) struct NameReader<'a> {
    block: &'a [u8],
    offsets: Vec<u32>,
    /// Names are decoded here first, so that each is allocated once and at its size.
    units: Vec<u16>,
    text: String,
}

impl<'a> NameReader<'a> {
    pub fn new(block: &'a [u8], light_count: usize) -> Self {
        let offsets = Vec::with_capacity(2 * light_count);
        let text = "\0".repeat(3 * MAX_NAME_LENGTH);
        Self { block, offsets, units: Vec::new(), text }
    }

    #[inline(always)]
    pub fn next(&mut self, offset: u64) -> Result<String, String> {
        let absent = is_absent(self.offsets.len(), offset);
        let name = if absent { String::new() } else { self.read(offset)? };
        self.offsets.push(offset as u32);
        Ok(name)
    }

    fn read(&mut self, offset: u64) -> Result<String, String> {
        self.units.clear();
        self.units.extend(units(string_at(self.block, offset)?));
        let length = encoding_rs::mem::convert_utf16_to_str(&self.units, &mut self.text);
        Ok(self.text[..length].to_owned())
    }

    pub fn finish(self) -> NameBlock {
        NameBlock { bytes: self.block.to_vec(), offsets: self.offsets }
    }
}

impl NameBlock {
    /// A block that holds the names of `lights` and is as near to this one as they allow.
    pub fn updated(&self, lights: &[Light]) -> Result<Cow<'_, Self>, Error> {
        let names: Vec<&str> =
            lights.iter().flat_map(|light| [&*light.name, &*light.texture_name]).collect();
        if self.holds(&names) {
            return Ok(Cow::Borrowed(self));
        }
        for (slot, name) in names.iter().enumerate() {
            let problem = match name {
                _ if name.contains('\0') => "a name cannot hold a zero character".into(),
                _ if name.encode_utf16().count() > MAX_NAME_LENGTH => too_long(),
                _ => continue,
            };
            return Err(Error::new(format!("light {}", slot / 2), HEADER_SIZE, problem));
        }
        Ok(Cow::Owned(self.patched(&names).unwrap_or_else(|| self.laid_out_anew(&names))))
    }

    fn stored(&self, slot: usize) -> Option<&[u8]> {
        let offset = u64::from(*self.offsets.get(slot)?);
        if is_absent(slot, offset) { Some(&[]) } else { string_at(&self.bytes, offset).ok() }
    }

    fn holds_at(&self, slot: usize, name: &str) -> bool {
        self.stored(slot).is_some_and(|stored| decode(stored) == name)
    }

    fn holds(&self, names: &[&str]) -> bool {
        names.len() == self.offsets.len()
            && names.iter().enumerate().all(|(slot, name)| self.holds_at(slot, name))
    }

    /// Each changed name written over the old one, unless that harms another.
    fn patched(&self, names: &[&str]) -> Option<Self> {
        let mut block = self.clone();
        for (slot, name) in names.iter().enumerate() {
            if !self.holds_at(slot, name) {
                let terminated = [encode(name), vec![0, 0]].concat();
                let at = *self.offsets.get(slot)? as usize;
                block.bytes.get_mut(at..at + terminated.len())?.copy_from_slice(&terminated);
            }
        }
        block.holds(names).then_some(block)
    }

    fn laid_out_anew(&self, names: &[&str]) -> Self {
        // Text cannot spell a lone surrogate, so a name that had one is copied from its old bytes.
        let ill_formed: HashMap<String, &[u8]> = (0..self.offsets.len())
            .filter_map(|slot| self.stored(slot))
            .map(|stored| (decode(stored), stored))
            .filter(|(name, _)| name.contains(char::REPLACEMENT_CHARACTER))
            .collect();
        let mut block = Self::default();
        for (slot, &name) in names.iter().enumerate() {
            if is_absent(slot, name.len() as u64) {
                block.offsets.push(0);
                continue;
            }
            block.offsets.push(block.bytes.len() as u32);
            block
                .bytes
                .extend(ill_formed.get(name).map_or_else(|| encode(name), |old| old.to_vec()));
            block.bytes.resize((block.bytes.len() + 2).next_multiple_of(16), 0);
        }
        block
    }
}

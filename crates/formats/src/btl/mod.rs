//! BTL, the bank of a map's lights.
//!
//! What is read writes back byte for byte, and changing one field changes only its bytes.
//!
//! ```
//! use soulslight_formats::btl::{Bank, Light, Version};
//!
//! let torch = Light { name: "松明".into(), radius: 8.0, ..Light::default() };
//! let bytes = Bank::new(Version::ELDEN_RING, vec![torch]).to_bytes()?;
//! assert_eq!(Bank::parse(&bytes)?.lights[0].radius, 8.0);
//! # Ok::<(), soulslight_formats::Error>(())
//! ```

mod field;
mod layout;
mod light;
mod names;

use crate::{Error, Result};
pub use field::{Field, Flag, LightKind, Value};
pub use layout::{Layout, Version};
pub use light::Light;
use names::{NameBlock, NameReader};

/// The most lights that a bank may hold. All of Elden Ring has 11,229.
pub const MAX_LIGHTS: usize = 1_000_000;
/// The longest name that a light may have, in UTF-16 units.
pub const MAX_NAME_LENGTH: usize = 1024;

const HEADER_SIZE: usize = 0x3C;
const SIGNATURE: u32 = 2;
type Header = [u32; HEADER_SIZE / 4];

/// The padding of a bank's header and names, for other forms of it to carry along unread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Leftovers(pub Vec<u8>);

/// A light bank.
#[derive(Debug, Clone)]
pub struct Bank {
    /// Which game's bank this is.
    pub version: Version,
    /// The size of the bank's records. Fields past their end are read as zero and not written.
    pub layout: Layout,
    /// The lights, in file order.
    pub lights: Vec<Light>,
    /// The header as read, for the words that have no known meaning.
    header: Header,
    /// The name block as read, for its padding.
    names: NameBlock,
}

impl Bank {
    /// A bank in the layout that the games give `version`.
    pub fn new(version: Version, lights: Vec<Light>) -> Self {
        let header = Header::default();
        let names = NameBlock::default();
        Self { version, layout: version.usual_layout(), lights, header, names }
    }

    /// Whether `bytes` begin as an unpacked bank does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(&SIGNATURE.to_le_bytes())
    }

    /// Reads an unpacked bank, which must fill `bytes` exactly.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let refuse = |offset: usize, problem: String| Error::new("bank header", offset, problem);
        if bytes.len() >= 4 && !Self::matches(bytes) {
            let found = bytes[..4].escape_ascii();
            return Err(refuse(0, format!("this is not a light bank: it begins with \"{found}\"")));
        }
        let Some((header, body)) = bytes.split_at_checked(HEADER_SIZE) else {
            return Err(Error::cut_short("bank header", bytes.len(), HEADER_SIZE as u64));
        };
        let header: Header = bytemuck::pod_read_unaligned::<Header>(header).map(u32::from_le);
        let [_, version, count, names_size, _, record_size, ..] = header;
        let version = Version::new(version).ok_or_else(|| {
            refuse(0x4, format!("the version is {version}, expected 1, 2, 5, 6, 15, 16, 18 or 19"))
        })?;
        let layout = Layout::with_record_size(record_size as usize).ok_or_else(|| {
            refuse(0x14, format!("the record size is {record_size}, expected 192, 200, 232 or 240"))
        })?;

        let records_at = HEADER_SIZE as u64 + u64::from(names_size);
        let size = records_at + u64::from(count) * u64::from(record_size);
        let contents = || format!("bank of {count} lights and {names_size} bytes of names");
        if size > bytes.len() as u64 {
            return Err(Error::cut_short(contents(), bytes.len(), size));
        }
        if size < bytes.len() as u64 {
            let problem =
                format!("{} stray bytes follow the last light", bytes.len() as u64 - size);
            return Err(Error::new(contents(), size as usize, problem));
        }
        check_count(count as usize)?;

        let (block, records) = body.split_at(names_size as usize);
        let mut names = NameReader::new(block, count as usize);
        let mut first_error = None;
        let decode = |(index, stored): (usize, &[u8])| {
            Light::decode(&layout.widen(stored), &mut names, |at, problem| {
                let at = records_at as usize + index * stored.len() + layout.offset_of(at);
                first_error
                    .get_or_insert_with(|| Error::new(format!("light {index}"), at, problem));
            })
        };
        let lights = records.chunks_exact(layout.record_size()).enumerate().map(decode).collect();
        first_error.map_or(Ok(Self { version, layout, lights, header, names: names.finish() }), Err)
    }

    /// The bytes of the bank's unpacked file.
    ///
    /// The name block stays as it was read while every name still fits its place there. Otherwise
    /// it is laid out anew, as the games' own tools do.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        check_count(self.lights.len())?;
        let names = self.names.updated(&self.lights)?;
        let record_size = self.layout.record_size();
        let names_size = u32::try_from(names.bytes.len())
            .map_err(|_| Error::new("bank header", 0xC, "the names take more than 4 GiB"))?;
        let mut header = self.header;
        let count = self.lights.len() as u32;
        header[..4].copy_from_slice(&[SIGNATURE, self.version.number(), count, names_size]);
        header[5] = record_size as u32;

        let size = HEADER_SIZE + names.bytes.len() + self.lights.len() * record_size;
        let mut bytes = Vec::with_capacity(size);
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend_from_slice(&names.bytes);
        let mut offsets = names.offsets.iter().copied();
        for light in &self.lights {
            self.layout.append(&light.encode(&mut offsets), &mut bytes);
        }
        Ok(bytes)
    }

    /// Whether two banks have one version and [the same](Light::same) lights. Padding may differ.
    pub fn same_lights(&self, other: &Self) -> bool {
        (self.version, self.layout, self.lights.len())
            == (other.version, other.layout, other.lights.len())
            && self.lights.iter().zip(&other.lights).all(|(a, b)| a.same(b))
    }

    /// The fields that this bank's records hold, in file order.
    pub fn fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        let layout = self.layout;
        Light::FIELDS.iter().filter(move |field| layout.holds(field))
    }

    /// A new light for this bank, with zeros in the fields that its game leaves so or lacks.
    pub fn new_light(&self) -> Light {
        let mut stored = Vec::new();
        let shadow_quality = u8::from(self.version >= Version::ELDEN_RING);
        self.layout
            .append(&Light { shadow_quality, ..Light::default() }.fixed_bytes(), &mut stored);
        Light::decode(&self.layout.widen(&stored), &mut NameReader::new(&[0, 0], 1), |_, _| ())
    }

    /// The bytes of the bank's file that no field holds, or `None` if a new bank with the same
    /// lights would be written identically.
    pub fn leftovers(&self) -> Option<Leftovers> {
        let names = self.names.updated(&self.lights).ok()?;
        let plain = NameBlock::default();
        let mut header = self.header;
        header[..4].fill(0);
        header[5] = 0;
        if header == Header::default()
            && plain.updated(&self.lights).is_ok_and(|plain| plain == names)
        {
            return None;
        }
        header[2] = names.offsets.len() as u32;
        let words = header.iter().chain(&names.offsets).flat_map(|word| word.to_le_bytes());
        Some(Leftovers(words.chain(names.bytes.iter().copied()).collect()))
    }

    /// Restores what [`Bank::leftovers`] gave, even if the lights have changed since. Returns
    /// `None` if the leftovers are damaged.
    pub fn set_leftovers(&mut self, Leftovers(bytes): &Leftovers) -> Option<()> {
        let (header, rest) = bytes.split_at_checked(HEADER_SIZE)?;
        let header = bytemuck::pod_read_unaligned::<Header>(header);
        let (offsets, names) = rest.split_at_checked(4 * header[2] as usize)?;
        self.header = header;
        self.names =
            NameBlock { bytes: names.to_vec(), offsets: bytemuck::pod_collect_to_vec(offsets) };
        Some(())
    }
}

fn check_count(count: usize) -> Result<()> {
    if count > MAX_LIGHTS {
        let problem = format!("it has {count} lights; the limit is {MAX_LIGHTS}");
        return Err(Error::new("bank header", 0x8, problem));
    }
    Ok(())
}

//! BND4, the archive that holds most game files, and its split twin, BHF4 with BDF4.
//!
//! Only the list of members is read at first. From a `KRAK` file, only the blocks that hold what is
//! asked for are ever unpacked.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Error, Result, Source, bytes::Bytes, dcx, file_name};

/// The most bytes that a binder or one of its members may unpack to. Elden Ring's largest has 676
/// MB.
pub const MAX_UNPACKED_SIZE: usize = 2 << 30;
/// The most bytes of member records and names. Elden Ring's 15,103 materials take 3.5 MB.
const MAX_INDEX_SIZE: usize = 256 << 20;
/// Members are read about this many bytes at a time, which stay in cache.
const BATCH_SIZE: usize = 4 << 20;

const HEADER_SIZE: usize = 0x40;
const HAS_ID: u8 = 0x40;
const HAS_NAME: u8 = 0x30;
/// Fewer names than this are decoded sooner than a thread wakes.
const MEMBERS_A_THREAD: usize = 2048;
const LONG_OFFSETS: u8 = 0x08;
const HAS_UNPACKED_SIZE: u8 = 0x04;
const COMPRESSED: u8 = 0x80;

/// One file in a binder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// The member's Windows path or bare name. It may repeat, and is not safe to write a file
    /// under.
    pub name: String,
    /// The member's id, or -1 if the binder has no ids.
    pub id: i32,
    /// Where the member's bytes are stored in the unpacked binder, or in a split binder's data.
    pub range: Range<usize>,
    compressed: bool,
}

impl Member {
    /// Whether the member's file name is `name`, in any letter case, with or without `.dcx`.
    pub fn is_named(&self, name: &str) -> bool {
        let (start, rest) = file_name(&self.name).split_at_checked(name.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(name) && (rest.is_empty() || rest.eq_ignore_ascii_case(".dcx"))
    }

    /// Whether the member's name ends with `extension`, such as `.flver`, in any letter case, with
    /// or without `.dcx`.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.is_named(&format!("{}{extension}", crate::file_stem(&self.name)))
    }
}

/// An open BND4 archive, whose members are read on demand.
pub struct Binder {
    data: Box<dyn Source>,
    members: Vec<Member>,
}

impl Binder {
    /// Whether `bytes` begin as an unpacked binder or a split binder's index does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(b"BND4") || bytes.starts_with(b"BHF4")
    }

    /// Opens a BND4, in a DCX or not.
    pub fn open(source: Box<dyn Source>) -> Result<Self> {
        let data = dcx::unwrap(source, MAX_UNPACKED_SIZE)?;
        Ok(Self { members: read_index(&*data, b"BND4", data.size())?, data })
    }

    /// Opens a split binder from its index, such as a `.tpfbhd`, and its data, the `.tpfbdt`.
    pub fn open_split(index: &dyn Source, data: Box<dyn Source>) -> Result<Self> {
        Ok(Self { members: read_index(index, b"BHF4", data.size())?, data })
    }

    /// The binder's members, in file order.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The contents of `member`, unpacked if it is a DCX.
    pub fn read(&self, member: &Member) -> Result<Vec<u8>> {
        let mut scratch = Vec::new();
        let stored = self.data.read("BND4 member", member.range.clone(), &mut scratch)?;
        Ok(unpack(member, stored)?.unwrap_or_else(|| stored.to_vec()))
    }

    /// The first `count` bytes of the contents of `member`, or all of them if it has fewer.
    pub fn start_of(&self, member: &Member, count: usize) -> Result<Vec<u8>> {
        let start = member.range.start..member.range.end.min(member.range.start + count.max(4));
        let mut bytes = self.data.read("BND4 member", start, &mut Vec::new())?.to_vec();
        if dcx::Dcx::matches(&bytes) {
            bytes = self.read(member)?;
        }
        bytes.truncate(count);
        Ok(bytes)
    }

    /// Calls `work` with each member and its contents, in parallel, and returns the results in file
    /// order.
    pub fn map<T: Send>(&self, work: impl Fn(&Member, Result<&[u8]>) -> T + Sync) -> Vec<T> {
        let batches: Vec<&[Member]> = (self.members)
            .chunk_by(|a, b| {
                a.range.end <= b.range.start
                    && a.range.start / BATCH_SIZE == b.range.start / BATCH_SIZE
            })
            .collect();
        // A buffer that has been used once has no pages left to fault in.
        let spare = std::sync::Mutex::new(Vec::new());
        let results = batches.into_par_iter().with_max_len(1).map(|batch| {
            let mut scratch =
                spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
            let start = batch[0].range.start;
            let span = self.data.read_within(start..batch[batch.len() - 1].range.end, &mut scratch);
            let one = |member: &Member| match &span {
                Ok(span) => {
                    let stored = &span[member.range.start - start..member.range.end - start];
                    match unpack(member, stored) {
                        Ok(unpacked) => work(member, Ok(unpacked.as_deref().unwrap_or(stored))),
                        Err(error) => work(member, Err(error)),
                    }
                }
                // Alone, a member outside the damaged block may still be read.
                Err(_) => work(member, self.read(member).as_deref().map_err(Error::clone)),
            };
            let results: Vec<T> = batch.iter().map(one).collect();
            spare.lock().iter_mut().for_each(|spare| spare.push(std::mem::take(&mut scratch)));
            results
        });
        results.flatten_iter().collect()
    }
}

impl std::fmt::Debug for Binder {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Binder({} members)", self.members.len())
    }
}

fn unpack(member: &Member, stored: &[u8]) -> Result<Option<Vec<u8>>> {
    if dcx::Dcx::matches(stored) {
        dcx::Dcx::parse(stored)?.unpack(MAX_UNPACKED_SIZE).map(Some)
    } else if member.compressed {
        Err(Error::new(
            "BND4 member",
            member.range.start,
            "the binder itself has compressed it, which neither game does",
        ))
    } else {
        Ok(None)
    }
}

fn read_index(source: &dyn Source, magic: &[u8], data_size: usize) -> Result<Vec<Member>> {
    let start = source.start(HEADER_SIZE)?;
    let file = Bytes { all: &start, format: "BND4" };
    let header = file.header(magic, HEADER_SIZE)?;
    if header.get::<u8>(0x09) != 0 {
        return Err(file.fault(0x09, "it is big-endian, as only console games' binders are"));
    }
    let flags = |byte: u8| if header.get::<u8>(0x0A) == 1 { byte } else { byte.reverse_bits() };
    let count = header.word(0x0C);
    let format = flags(header.get(0x31));
    let wide_names = header.get::<u8>(0x30) == 1;
    let size_if = |flag: u8, size: usize| if format & flag != 0 { size } else { 0 };
    let offset_at = 0x10 + size_if(HAS_UNPACKED_SIZE, 8);
    let id_at = offset_at + 4 + size_if(LONG_OFFSETS, 4);
    let name_at = id_at + size_if(HAS_ID, 4);
    let record_size = header.long(0x20);
    if !(name_at + size_if(HAS_NAME, 4)..=64).contains(&record_size) {
        return Err(file.fault(0x20, format!("a member's record cannot have {record_size} bytes")));
    }

    // A split binder's index gives no end: it is all index.
    let end = Some(header.long(0x28)).filter(|&end| end != 0).unwrap_or(source.size());
    if end > MAX_INDEX_SIZE {
        return Err(file.fault(
            0x28,
            format!("its list of members takes {end} bytes; the limit is {MAX_INDEX_SIZE}"),
        ));
    }
    let mut scratch = Vec::new();
    let file = Bytes { all: source.read("BND4", 0..end, &mut scratch)?, ..file };

    let member = |record: crate::bytes::Record<'_>, name_budget: &mut usize| {
        let start = if format & LONG_OFFSETS != 0 {
            record.long(offset_at)
        } else {
            record.word(offset_at)
        };
        let range = start..start.saturating_add(record.long(0x08));
        if range.end > data_size {
            return Err(Error::cut_short("BND4 members", data_size, range.end as u64));
        }
        let name = match (format & HAS_NAME != 0, wide_names) {
            (false, _) => String::new(),
            (true, true) => file.utf16(record.word(name_at))?.decode().into_owned(),
            (true, false) => file.shift_jis(record.word(name_at))?.decode().into_owned(),
        };
        *name_budget = (name_budget.checked_sub(name.len()))
            .ok_or_else(|| file.fault(record.at, "its members' names are past the limit"))?;
        let id = if format & HAS_ID != 0 { record.get(id_at) } else { -1 };
        Ok(Member { name, id, range, compressed: flags(record.get(0)) & COMPRESSED != 0 })
    };
    let records: Vec<_> = file.table(HEADER_SIZE, count, record_size)?.collect();
    let shares = records.par_chunks(MEMBERS_A_THREAD).map(|share| {
        let mut name_budget = MAX_INDEX_SIZE / count.div_ceil(MEMBERS_A_THREAD);
        share.iter().map(|&record| member(record, &mut name_budget)).collect::<Result<Vec<_>>>()
    });
    let mut members = Vec::with_capacity(count);
    for share in shares.collect::<Vec<_>>() {
        members.extend(share?);
    }
    Ok(members)
}

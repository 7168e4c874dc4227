//! The framing of an Oodle stream. Walking it first proves the declared size before anything is
//! allocated, and finds the restarts, between which the stream unpacks in parallel.

use std::{
    cell::RefCell,
    ops::{Deref, Range},
    sync::OnceLock,
};

use oozextract::Extractor;
use rayon::prelude::*;

use crate::{Error, Result, Source, contain};

const BLOCK_SIZE: usize = 0x40000;
/// A Kraken block is two chunks of this size, of which the first can be unpacked alone.
const CHUNK_SIZE: usize = 0x20000;
const LZB16_QUANTUM_SIZE: usize = 0x4000;
const RESTARTS: u8 = 0x80;
const STORED: u8 = 0x40;
const KRAKEN: u8 = 6;
const LZB16: u8 = 2;

/// Blocks that refer to nothing before them.
struct Run {
    packed: Range<usize>,
    unpacked: Range<usize>,
    /// Its bytes, once a part of them was asked for: what lies beside that is often wanted next.
    kept: OnceLock<Result<Vec<u8>>>,
}

/// A `KRAK` payload, whose blocks are unpacked as they are asked for.
pub(super) struct Stream<S> {
    source: S,
    runs: Vec<Run>,
    /// The first chunk, which holds the headers, if it can be had without the rest of its block.
    head: OnceLock<Option<Vec<u8>>>,
}

impl<S: Deref<Target: Source> + Send + Sync> Stream<S> {
    /// The `payload` of `source`, which is declared to unpack to `size` bytes.
    pub fn new(source: S, payload: Range<usize>, size: usize) -> Result<Self> {
        let mut runs: Vec<Run> = Vec::new();
        let mut walk = Walk { source: &*source, rest: payload, size, scratch: Vec::new() };
        for start in (0..size).step_by(BLOCK_SIZE) {
            let first_byte = walk.rest.start;
            let end = size.min(start + BLOCK_SIZE);
            let restarts = walk.block(end - start)?;
            match runs.last_mut() {
                Some(run) if !restarts => {
                    run.packed.end = walk.rest.start;
                    run.unpacked.end = end;
                }
                _ => runs.push(Run {
                    packed: first_byte..walk.rest.start,
                    unpacked: start..end,
                    kept: OnceLock::new(),
                }),
            }
        }
        let Walk { rest, mut scratch, .. } = walk;
        if rest.len() > super::MAX_PADDING
            || source.read_within(rest.clone(), &mut scratch)?.iter().any(|&byte| byte != 0)
        {
            return Err(fault(
                rest.start,
                format!("it unpacks to more than the declared {size} bytes"),
            ));
        }
        Ok(Self { source, runs, head: OnceLock::new() })
    }

    fn decode(&self, run: &Run, output: &mut [u8]) -> Result<()> {
        if let Some(Ok(kept)) = run.kept.get() {
            output.copy_from_slice(kept);
            return Ok(());
        }
        extract(self.source.read_within(run.packed.clone(), &mut Vec::new())?, output)
            .ok_or_else(|| fault(run.packed.start, "the KRAK stream is corrupt from this block on"))
    }

    /// Unpacks the first chunk, by framing it as a block of its own.
    fn decode_head(&self) -> Option<Vec<u8>> {
        const FRAMING: usize = 5;
        let Run { packed, unpacked, .. } = &self.runs[0];
        let mut walk =
            Walk { source: &*self.source, rest: packed.clone(), size: 0, scratch: Vec::new() };
        let [.., flags, decoder] = walk.big_endian(2).ok()?.to_be_bytes();
        let block = walk.big_endian(3).ok()?;
        let chunk = walk.big_endian(3).ok()?;
        // Only a chunk with matches, which its top bit marks, gives its length here.
        let length = 3 + (chunk & 0x7FFFF);
        let is_plain = flags & STORED == 0 && decoder == KRAKEN && block < 0x3FFFF;
        if !(is_plain && chunk >> 23 == 1 && length <= block && unpacked.len() > CHUNK_SIZE) {
            return None;
        }
        let range = packed.start..packed.start + FRAMING + length;
        let mut framed = self.source.read_within(range, &mut Vec::new()).ok()?.to_vec();
        framed[2..FRAMING].copy_from_slice(&(length as u32 - 1).to_be_bytes()[1..]);
        let mut head = vec![0; CHUNK_SIZE];
        extract(&framed, &mut head).map(|()| head)
    }
}

/// `None` unless `packed` unpacks to fill `output`.
fn extract(packed: &[u8], output: &mut [u8]) -> Option<()> {
    thread_local! {
        /// An extractor takes about as long to make as a block to decode.
        static SPARE: RefCell<Option<Extractor>> = const { RefCell::new(None) };
    }
    let mut extractor = SPARE.take().unwrap_or_else(Extractor::new);
    let length = contain(|| extractor.read_from_slice(packed, output))?.ok()?;
    (length == output.len()).then(|| SPARE.set(Some(extractor)))
}

impl<S: Deref<Target: Source> + Send + Sync> Source for Stream<S> {
    fn size(&self) -> usize {
        self.runs.last().map_or(0, |run| run.unpacked.end)
    }

    fn read_within<'a>(
        &'a self,
        range: Range<usize>,
        scratch: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        if range.is_empty() {
            return Ok(&[]);
        }
        if range.end <= CHUNK_SIZE
            && let Some(head) = self.head.get_or_init(|| self.decode_head())
        {
            return Ok(&head[range]);
        }
        let runs = &self.runs[self.runs.partition_point(|run| run.unpacked.end <= range.start)..];
        let runs = &runs[..runs.partition_point(|run| run.unpacked.start < range.end)];
        let start = runs[0].unpacked.start;
        let end = runs[runs.len() - 1].unpacked.end;
        let within = range.start - start..range.end - start;
        if let [run] = runs
            && range.len() < self.size()
        {
            let kept = run.kept.get_or_init(|| {
                let mut bytes = vec![0; run.unpacked.len()];
                self.decode(run, &mut bytes).map(|()| bytes)
            });
            return Ok(&kept.as_ref().map_err(Error::clone)?[within]);
        }
        if scratch.len() < end - start {
            *scratch = vec![0; end - start];
        }
        let mut rest = scratch.as_mut_slice();
        let jobs =
            runs.iter().filter_map(|run| Some((run, rest.split_off_mut(..run.unpacked.len())?)));
        let mut jobs: Vec<(&Run, &mut [u8])> = jobs.collect();
        let failure = match &mut jobs[..] {
            [(run, output)] => self.decode(run, output).err(),
            jobs => {
                jobs.par_iter_mut().find_map_first(|(run, output)| self.decode(run, output).err())
            }
        };
        failure.map_or(Ok(&scratch[within]), Err)
    }
}

struct Walk<'a, S: ?Sized> {
    source: &'a S,
    rest: Range<usize>,
    size: usize,
    scratch: Vec<u8>,
}

impl<S: Source + ?Sized> Walk<'_, S> {
    /// Steps over a block of `length` unpacked bytes, and tells whether it restarts the decoder.
    fn block(&mut self, length: usize) -> Result<bool> {
        let start = self.rest.start;
        let [.., flags, decoder] = self.big_endian(2)?.to_be_bytes();
        if flags & 0x3F != 0x0C {
            return Err(fault(start, "the KRAK stream is corrupt: no block begins here"));
        }
        match decoder {
            _ if flags & STORED != 0 => self.skip(length)?,
            KRAKEN => match self.big_endian(3)? {
                0x07FFFF => self.skip(1)?,
                word => self.skip((word & 0x3FFFF) + 1)?,
            },
            LZB16 => {
                for done in (0..length).step_by(LZB16_QUANTUM_SIZE) {
                    match self.big_endian(2)? {
                        // A copy of earlier bytes, from a distance of two bytes or more.
                        0x3FFF => {
                            let mut is_last = self.big_endian(2)? >= 0x8000;
                            while !is_last {
                                is_last = self.big_endian(1)? >= 0x80;
                            }
                        }
                        0x7FFF => self.skip(1)?,
                        0xBFFF => self.skip(LZB16_QUANTUM_SIZE.min(length - done))?,
                        word => self.skip((word & 0x3FFF) + 1)?,
                    }
                }
            }
            _ => {
                let problem = format!("the decoder is {decoder}, expected 6 (Kraken) or 2 (LZB16)");
                return Err(fault(start + 1, problem));
            }
        }
        Ok(flags & RESTARTS != 0)
    }

    fn big_endian(&mut self, length: usize) -> Result<usize> {
        self.skip(length)?;
        let bytes = self
            .source
            .read_within(self.rest.start - length..self.rest.start, &mut self.scratch)?;
        Ok(bytes.iter().fold(0, |word, &byte| word << 8 | usize::from(byte)))
    }

    fn skip(&mut self, length: usize) -> Result<()> {
        if length > self.rest.len() {
            let problem = format!("the KRAK stream ends before the declared {} bytes", self.size);
            return Err(fault(self.rest.start, problem));
        }
        self.rest.start += length;
        Ok(())
    }
}

fn fault(at: usize, problem: impl Into<String>) -> Error {
    Error::new("DCX payload", at, problem)
}

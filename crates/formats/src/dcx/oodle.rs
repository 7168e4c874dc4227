//! The framing of an Oodle stream. Walking it first proves the declared size before anything is
//! allocated, and finds the restarts, between which the stream unpacks in parallel.

use std::ops::Range;

use oozextract::Extractor;
use rayon::prelude::*;

use super::header::HEADER_SIZE;
use crate::{Error, Result, contain};

const BLOCK_SIZE: usize = 0x40000;
const LZB16_QUANTUM_SIZE: usize = 0x4000;
const RESTARTS: u8 = 0x80;
const STORED: u8 = 0x40;
const KRAKEN: u8 = 6;
const LZB16: u8 = 2;

/// Blocks that refer to nothing before them.
struct Run {
    packed: Range<usize>,
    unpacked: Range<usize>,
}

pub(super) fn unpack(payload: &[u8], size: usize) -> Result<Vec<u8>> {
    let runs = find_runs(payload, size)?;
    let mut unpacked = vec![0; size];
    let mut rest = unpacked.as_mut_slice();
    let mut jobs: Vec<(&Run, &mut [u8])> = (runs.iter())
        .filter_map(|run| Some((run, rest.split_off_mut(..run.unpacked.len())?)))
        .collect();
    let decode_all = |jobs: &mut [(&Run, &mut [u8])]| {
        let mut extractor = Extractor::new();
        jobs.iter_mut().find_map(|(run, output)| decode(&mut extractor, payload, run, output).err())
    };
    // An extractor takes about as long to make as a block to decode, so each serves several.
    const RUNS_PER_JOB: usize = 8;
    let failure = if jobs.len() <= RUNS_PER_JOB {
        decode_all(&mut jobs)
    } else {
        jobs.par_chunks_mut(RUNS_PER_JOB).find_map_first(decode_all)
    };
    failure.map_or(Ok(unpacked), Err)
}

fn decode(extractor: &mut Extractor, payload: &[u8], run: &Run, output: &mut [u8]) -> Result<()> {
    match contain(|| extractor.read_from_slice(&payload[run.packed.clone()], output)) {
        Some(Ok(length)) if length == run.unpacked.len() => Ok(()),
        _ => Err(fault(run.packed.start, "the KRAK stream is corrupt from this block on")),
    }
}

fn find_runs(payload: &[u8], size: usize) -> Result<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    let mut walk = Walk { payload, at: 0, size };
    for start in (0..size).step_by(BLOCK_SIZE) {
        let (first_byte, end) = (walk.at, size.min(start + BLOCK_SIZE));
        let restarts = walk.block(end - start)?;
        match runs.last_mut() {
            Some(run) if !restarts => (run.packed.end, run.unpacked.end) = (walk.at, end),
            _ => runs.push(Run { packed: first_byte..walk.at, unpacked: start..end }),
        }
    }
    if payload[walk.at..].iter().any(|&byte| byte != 0) {
        return Err(fault(walk.at, format!("it unpacks to more than the declared {size} bytes")));
    }
    Ok(runs)
}

struct Walk<'a> {
    payload: &'a [u8],
    at: usize,
    size: usize,
}

impl Walk<'_> {
    /// Steps over a block of `length` unpacked bytes, and tells whether it restarts the decoder.
    fn block(&mut self, length: usize) -> Result<bool> {
        let start = self.at;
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
        let bytes = &self.payload[self.at - length..self.at];
        Ok(bytes.iter().fold(0, |word, &byte| word << 8 | usize::from(byte)))
    }

    fn skip(&mut self, length: usize) -> Result<()> {
        if length > self.payload.len() - self.at {
            let problem = format!("the KRAK stream ends before the declared {} bytes", self.size);
            return Err(fault(self.at, problem));
        }
        self.at += length;
        Ok(())
    }
}

fn fault(at: usize, problem: impl Into<String>) -> Error {
    Error::new("DCX payload", HEADER_SIZE + at, problem)
}

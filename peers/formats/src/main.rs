//! Times the reading of a large light bank from memory, and prints a Markdown table.

mod bank;
#[path = "../../timing.rs"]
mod timing;

use std::error::Error;
use std::hint::black_box;

use fromsoft_formats::btl::LightBank;
use fromsoft_formats::dcx::Decoder;
use primase_foundations::compress::oodle::Oodle;
use soulslight_formats::btl::Bank;

const RUNS: usize = 101;
const LIGHT_COUNT: usize = 11_229;

fn main() -> Result<(), Box<dyn Error>> {
    if cfg!(debug_assertions) {
        panic!("run with --release: a debug build's times mean nothing");
    }
    let path =
        std::env::args_os().nth(1).ok_or("usage: peer-formats <version 18 .btl or .btl.dcx>")?;
    let decoder = Decoder { oodle: Some(&Oodle::portable()), max_output: 64 << 20 };
    let seed = decoder.decode_if_dcx(&std::fs::read(path)?)?;
    let bank = bank::repeat(&seed, LIGHT_COUNT)?;

    // A refusal would be quick, so make sure that the peer reads every light before timing it.
    assert_eq!(LightBank::read(&bank)?.lights.len(), LIGHT_COUNT);
    assert_eq!(Bank::parse(&bank)?.lights.len(), LIGHT_COUNT);
    let [peer, ours] = [
        timing::median(RUNS, || LightBank::read(black_box(&bank))),
        timing::median(RUNS, || Bank::parse(black_box(&bank))),
    ]
    .map(|time| time.as_secs_f64() * 1e3);

    println!("| Lights | Bytes | soulslight, ms | fromsoft-formats, ms | Ratio |");
    println!("|--:|--:|--:|--:|--:|");
    println!("| {LIGHT_COUNT} | {} | {ours:.3} | {peer:.2} | {:.1}× |", bank.len(), peer / ours);
    Ok(())
}

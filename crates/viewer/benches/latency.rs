//! The time from an edit to its picture, and from another program's save to its picture.
//!
//! `cargo bench -p soulslight-viewer -- [BANK]` edits a copy of BANK, or of the demo's.

#[path = "../tests/interface/window.rs"]
#[allow(dead_code)]
mod window;

use std::time::{Duration, Instant};

use soulslight::{BankFile, DEMO, Geometry, Options};
use window::Window;

const ROUNDS: u8 = 15;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or(DEMO.into());
    let (mut file, folder) = (BankFile::open(&input)?, tempfile::tempdir()?);
    let path = folder.path().join("bank.btl.dcx");
    file.save(&path)?;
    let geometry = (input == DEMO).then_some(Geometry::Demo);
    let options = Options { size: [1440, 900], light: Some(1), geometry, ..Options::default() };
    let mut window = Window::open(&path, options);
    let [width, height] = window.0.state().picture().ok_or("there is no picture")?.size;
    println!("{input}: {} lights, {width}x{height}, on the CPU", file.bank.lights.len());

    let mut saves = Vec::new();
    for round in 0..ROUNDS {
        file.bank.lights[1].diffuse_power = f32::from(round) + 2.0;
        file.save(&path)?;
        saves.push(until_redrawn(&mut window));
    }
    let edits = (0..ROUNDS).map(|round| {
        window.start_filling("diffuse_power", &(round + 1).to_string());
        until_redrawn(&mut window)
    });
    report("edit to picture", edits.collect());
    report("save to picture", saves);
    Ok(())
}

fn until_redrawn(window: &mut Window) -> Duration {
    let (old, start) = (window.pixels().as_ptr(), Instant::now());
    window.wait(|window| window.state().picture().is_some_and(|new| new.pixels.as_ptr() != old));
    let took = start.elapsed();
    window.settle();
    took
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what}: best {:.0?}, median {:.0?}", times[0], times[times.len() / 2]);
}

//! Times whole processes on Elden Ring's material binder, and prints a Markdown table.
//!
//! The peer's side is this same program, started again with `--peer`.

#[path = "../../../timing.rs"]
mod timing;

use std::error::Error;
use std::process::{Command, Stdio};

use fromsoft_formats::{binder::Binder, dcx::Decoder, matbin::Material};
use primase_foundations::compress::oodle::Oodle;

const RUNS: usize = 21;
const MATERIAL: &str = "AEG004_113_exLOD.matbin";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let (this, soulslight, game) = match &arguments[..] {
        [_, flag, binder, ending] if flag == "--peer" => return read_with_peer(binder, ending),
        [this, soulslight, game] => (this, soulslight, game),
        _ => return Err("usage: materials <the soulslight program> <unpacked Elden Ring>".into()),
    };
    let binder = &format!("{game}/material/allmaterial.matbinbnd.dcx");
    println!("| Work | soulslight, ms | fromsoft-formats, ms | Ratio |\n|---|--:|--:|--:|");
    for (work, ours, ending) in [
        ("every material", &["check", binder][..], ".matbin"),
        ("one material", &["bind", MATERIAL, "--game-dir", game], MATERIAL),
    ] {
        let (ours, peer) = (millis(soulslight, ours), millis(this, &["--peer", binder, ending]));
        println!("| {work} | {ours:.1} | {peer:.0} | {:.1}× |", peer / ours);
    }
    Ok(())
}

fn millis(program: &str, arguments: &[&str]) -> f64 {
    let run = || {
        let status = Command::new(program)
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        // `check` exits with 1 for its findings.
        assert!(matches!(status.map(|status| status.code()), Ok(Some(0 | 1))), "{program} failed");
    };
    timing::median(RUNS, run).as_secs_f64() * 1e3
}

/// Reads every parameter of the materials whose names end with `ending`.
fn read_with_peer(path: &str, ending: &str) -> Result<(), Box<dyn Error>> {
    let decoder = Decoder { oodle: Some(&Oodle::portable()), max_output: 1 << 30 };
    let unpacked = decoder.decode(&std::fs::read(path).expect("a binder")).expect("a DCX");
    let binder =
        Binder::read_where(&unpacked, &decoder, &|name| name.ends_with(ending)).expect("a BND4");
    let wanted = binder
        .files
        .iter()
        .filter(|file| file.name.as_ref().is_some_and(|name| name.ends_with(ending)));
    let parameters: usize =
        wanted.map(|file| Material::read(&file.bytes).expect("a MATBIN").params.len()).sum();
    assert!(parameters > 0);
    Ok(())
}

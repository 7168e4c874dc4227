//! Times the building of light lists on one thread at 1080p, and prints a Markdown table.

mod bevy;
mod ours;
mod scene;
#[path = "../../timing.rs"]
mod timing;

use scene::{EYE_AT_EDGE, EYE_IN_MIDDLE, Scene};
use std::time::Duration;

const RUNS: usize = 201;
const EYES: [(&str, [f32; 3]); 2] = [("edge", EYE_AT_EDGE), ("middle", EYE_IN_MIDDLE)];
const LIGHT_COUNTS: [usize; 4] = [32, 256, 1024, 2048];
/// The game's tiles, the same with the game's depth slices, and Bevy's default at 1080p.
const GRIDS: [[u32; 3]; 3] = [[60, 34, 1], [60, 34, 15], [17, 9, 24]];

fn main() {
    if cfg!(debug_assertions) {
        panic!("run with --release: a debug build's times mean nothing");
    }
    println!("| Eye | Lights | Entries | soulslight, µs | Bevy 60×34×1 | 60×34×15 | 17×9×24 |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (place, eye) in EYES {
        for light_count in LIGHT_COUNTS {
            let scene = Scene::new(eye, light_count);
            let mut lists = ours::Lists::new(&scene);
            let time = micros(timing::median(RUNS, || lists.run()));
            print!("| {place} | {light_count} | {} | {time:.1} |", lists.run());
            for grid in GRIDS {
                let mut clustering = bevy::Clustering::new(&scene, grid);
                let peer = micros(timing::median(RUNS, || clustering.run()));
                assert!(clustering.checked_entries() > 0);
                print!(" {peer:.0} ({:.1}×) |", peer / time);
            }
            println!();
        }
    }
}

fn micros(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}

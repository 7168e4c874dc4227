//! The one way in which every side of every comparison is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The median time of `runs` calls of `work`, after a warm-up that fills caches and grows buffers.
///
/// What `work` returns is dropped off the clock, so a reader is not charged for freeing its result.
pub fn median<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    for _ in 0..runs.div_ceil(5) {
        black_box(work());
    }
    let mut times: Vec<Duration> = (0..runs)
        .map(|_| {
            let start = Instant::now();
            let _result = black_box(work());
            start.elapsed()
        })
        .collect();
    times.sort_unstable();
    times[runs / 2]
}

//! Timing whole frames.

use std::time::{Duration, Instant};

use soulslight_cpu::{Target, Timings};
use soulslight_scene::{Image, Sample};

use super::Preview;

/// Each stage's name and median time, and last the whole `frame`'s.
#[derive(Debug, Clone)]
pub struct Measurement(pub Vec<(&'static str, Duration)>);

impl Preview {
    /// Draws `count` whole frames, and at least one, as the game does: one sample a pixel, from
    /// triangles and lights to display values. Memory is reused between them, but no result.
    pub fn measure(&mut self, count: usize) -> Measurement {
        let mut picture = Image::default();
        let mut frame = || {
            let start = Instant::now();
            self.drawn = false;
            self.renderer.forget_shadows();
            self.draw(Sample::CENTER).display(Target::Lit, &mut picture);
            let Timings { geometry, raster, pack, organize, shadows, shade } =
                self.renderer.timings();
            [
                ("geometry", geometry),
                ("raster", raster),
                ("pack", pack),
                ("organize", organize),
                ("shadows", shadows),
                ("shade", shade),
                ("frame", start.elapsed()),
            ]
        };
        let mut frames: Vec<_> = (0..count.max(1)).map(|_| frame()).collect();
        let middle = frames.len() / 2;
        let medians = (0..frames[0].len()).map(|stage| {
            frames.select_nth_unstable_by_key(middle, |frame| frame[stage].1).1[stage]
        });
        Measurement(medians.collect())
    }
}

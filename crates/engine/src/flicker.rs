/// How a light's brightness wavers. The games' waveform is not known; this one is a stand-in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flicker {
    /// The shortest and the longest time between two changes, in seconds.
    pub interval: [f32; 2],
    /// The brightness stays between this factor and 1.
    pub brightness: f32,
}

impl Flicker {
    /// The factor on a light's colours at `time` seconds. Each `seed` gives another waveform.
    ///
    /// It runs in straight lines between random levels, which are a random interval apart.
    pub fn at(&self, time: f64, seed: u32) -> f32 {
        let [low, high] = self.interval.map(|seconds| f64::from(seconds).max(0.0));
        let mean = (low + high) / 2.0;
        if !mean.is_normal() {
            return 1.0;
        }
        // Each knot strays so little from its beat that any two are a lawful interval apart, and
        // so any moment is found without walking there.
        let stray = (high - low).abs() / 2.0;
        let knot = |beat: f64| (beat * mean + random(seed, beat, 0) * stray, random(seed, beat, 1));
        let time = time + random(seed, 0.0, 2) * mean;
        let beat = (time / mean).floor();
        let beat = if knot(beat).0 > time { beat - 1.0 } else { beat };
        let ((start, from), (end, to)) = (knot(beat), knot(beat + 1.0));
        let share =
            if end > start { ((time - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };
        1.0 + (self.brightness - 1.0) * (from + (to - from) * share) as f32
    }
}

/// From 0 to 1.
fn random(seed: u32, beat: f64, stream: u64) -> f64 {
    let key = (beat as i64 as u64).wrapping_mul(4).wrapping_add(stream) ^ u64::from(seed) << 40;
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(key).u64(..)).f64()
}

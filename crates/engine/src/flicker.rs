/// How a light's brightness wavers: a triangle wave whose cycles have random lengths.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flicker {
    /// The shortest and the longest time of a rise, and of the fall after it, in seconds.
    pub interval: [f32; 2],
    /// Each cycle goes from this factor to 1 and back.
    pub brightness: f32,
}

impl Flicker {
    /// The factor on a light's colours at `time` seconds, or its mean for `None`. Each `seed` gives
    /// other lengths of cycles.
    pub fn at(&self, time: Option<f64>, seed: u32) -> f32 {
        let [low, high] = self.interval.map(|seconds| f64::from(seconds).max(0.0));
        // Cycles come in pairs whose rises add up to low + high. Each is still drawn evenly, and
        // any moment is found without walking there.
        let period = 2.0 * (low + high);
        if !period.is_normal() {
            return 1.0;
        }
        let height = time.map_or(0.5, |time| {
            // Or all lights would begin every pair together.
            let time = time + random(seed, 0.0, 1) * 2.0 * (high - low);
            let (pair, time) = (time.div_euclid(period), time.rem_euclid(period));
            let first = low + random(seed, pair, 0) * (high - low);
            let (time, rise) = match time < 2.0 * first {
                true => (time, first),
                false => (time - 2.0 * first, low + high - first),
            };
            (1.0 - (time - rise).abs() / rise).max(0.0)
        });
        self.brightness + (1.0 - self.brightness) * height as f32
    }
}

/// From 0 to 1.
fn random(seed: u32, pair: f64, stream: u64) -> f64 {
    let key = (pair as i64 as u64).wrapping_mul(4).wrapping_add(stream) ^ u64::from(seed) << 40;
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(key).u64(..)).f64()
}

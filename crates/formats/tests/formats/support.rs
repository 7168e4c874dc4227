//! Checks that every reader must pass.

use soulslight_formats::Result;
use soulslight_testkit::File;

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("the file was read, despite \"{cause}\"") };
    assert!(error.to_string().contains(cause), "\"{error}\" lacks \"{cause}\"");
}

/// `bytes` with the `u32` at `at` replaced.
pub fn with_word(bytes: &[u8], at: usize, word: usize) -> Vec<u8> {
    File(bytes.to_vec()).words(at, &[word]).0.clone()
}

/// `read` takes `bytes`, calls every truncation of them that, and never panics on damage.
#[track_caller]
pub fn assert_survives_damage(bytes: &[u8], read: impl Fn(&[u8]) -> Result<()>) {
    read(bytes).unwrap();
    for length in 0..bytes.len() {
        assert_refused(read(&bytes[..length]), "cut short");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let refused = (0..3000).filter(|_| {
        let mut bytes = bytes.to_vec();
        let at = rng.usize(..bytes.len() - 8);
        bytes[at..at + rng.usize(1..=8)].fill([0, 1, 0xFF, rng.u8(..)][rng.usize(..4)]);
        read(&bytes).is_err()
    });
    assert!(refused.count() > 100);
}

//! Telling the user how loading goes.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

/// Is told a stage's name, how much of it is done, and of how much. Any thread may call it.
#[derive(Clone)]
pub struct Progress(pub Arc<Report>);

type Report = dyn Fn(&'static str, usize, usize) + Send + Sync;

impl Default for Progress {
    fn default() -> Self {
        Self(Arc::new(|_, _, _| ()))
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

pub(super) struct Ticker<'a>(&'a Progress, &'static str, AtomicUsize, usize);

impl<'a> Ticker<'a> {
    pub fn new(progress: &'a Progress, stage: &'static str, total: usize) -> Self {
        Self(progress, stage, AtomicUsize::new(0), total)
    }

    pub fn tick<T>(&self, done: T) -> T {
        self.0.0(self.1, self.3.min(self.2.fetch_add(1, Ordering::Relaxed) + 1), self.3);
        done
    }
}

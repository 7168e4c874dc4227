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

/// Counts the steps of one stage.
pub(super) struct Ticker<'a> {
    progress: &'a Progress,
    stage: &'static str,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Ticker<'a> {
    pub fn new(progress: &'a Progress, stage: &'static str, total: usize) -> Self {
        Self { progress, stage, done: AtomicUsize::new(0), total }
    }

    /// Reports one more step, and passes on its `result`.
    pub fn tick<T>(&self, result: T) -> T {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.progress.0)(self.stage, done.min(self.total), self.total);
        result
    }
}

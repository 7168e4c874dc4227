//! Telling the caller how loading goes, and letting the caller stop it.

use std::{
    fmt,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use soulslight_edit::{Error, ErrorKind, Result};

type Listener = dyn Fn(&'static str, usize, usize) -> ControlFlow<()> + Send + Sync;

/// Who is told how loading goes. The default tells nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// Calls `listener`, from any thread, with the name of a step, how many of its items are done,
    /// and how many there are. If it breaks, loading stops with [`ErrorKind::Cancelled`].
    pub fn new(
        listener: impl Fn(&'static str, usize, usize) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(listener)))
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

/// Counts the items of one step.
pub(crate) struct Ticker<'a> {
    progress: &'a Progress,
    step: &'static str,
    done: AtomicUsize,
    total: usize,
    is_cancelled: AtomicBool,
}

impl<'a> Ticker<'a> {
    pub fn new(progress: &'a Progress, step: &'static str, total: usize) -> Self {
        Self { progress, step, done: 0.into(), total, is_cancelled: false.into() }
    }

    /// Does the `work` of one item and reports it, unless the caller has cancelled.
    pub fn item<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let go_on = || match self.is_cancelled.load(Ordering::Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "loading was stopped")),
            false => Ok(()),
        };
        go_on()?;
        let result = work();
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.progress.0.as_ref().is_some_and(|it| it(self.step, done, self.total).is_break()) {
            self.is_cancelled.store(true, Ordering::Relaxed);
        }
        go_on().map(|()| result)
    }
}

//! Turns a dependency's panic into a value, without its text reaching the user.

use std::{cell::Cell, panic, sync::Once};

thread_local! {
    static CONTAINING: Cell<bool> = const { Cell::new(false) };
}

/// The result of `work`, or `None` if it panicked: for a decoder that does so on corrupt input.
///
/// The first call wraps the process's panic hook. All other panics still reach the old one.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CONTAINING.get() {
                previous(info);
            }
        }));
    });
    let was = CONTAINING.replace(true);
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(work));
    CONTAINING.set(was);
    outcome.ok()
}

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use soulslight_edit::{Result, Warning, WarningKind, words::counted};

/// What a picture had to do without. Threads may add to it at once.
#[derive(Debug, Default)]
pub struct Missing(Mutex<Lacks>);

#[derive(Debug, Default)]
struct Lacks {
    names: BTreeMap<&'static str, BTreeSet<String>>,
    errors: BTreeSet<String>,
}

impl Missing {
    /// The thing that was `loaded`, or else a note that this `kind` of thing was absent or
    /// unreadable.
    pub(crate) fn load<T>(
        &self,
        kind: &'static str,
        name: &str,
        loaded: Option<Result<T>>,
    ) -> Option<T> {
        let error = match loaded {
            Some(Ok(thing)) => return Some(thing),
            failed => failed.and_then(Result::err),
        };
        let mut lacks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lacks.names.entry(kind).or_default().insert(name.into());
        lacks.errors.extend(error.map(|error| error.to_string()));
        None
    }

    /// One sentence for all of it, if anything was missing.
    pub fn summary(&self) -> Option<Warning> {
        const MOST_NAMED: usize = 3;
        let Lacks { names, errors } = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kind = |(kind, names): (&&str, &BTreeSet<String>)| {
            let more = (names.len() > MOST_NAMED).then_some("...");
            let named: Vec<&str> =
                names.iter().map(String::as_str).take(MOST_NAMED).chain(more).collect();
            format!("{} ({})", counted(names.len(), kind), named.join(", "))
        };
        let unreadable = errors.first().map(|first| {
            format!(". Of those, {} could not be read, such as {first}", errors.len())
        });
        let kinds: Vec<String> = names.iter().map(kind).collect();
        (!kinds.is_empty()).then(|| {
            let message =
                format!("drawn without {}{}", kinds.join(", "), unreadable.unwrap_or_default());
            Warning::new(WarningKind::MissingFiles, message)
        })
    }
}

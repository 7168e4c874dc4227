//! What differs between two banks, by light and by field.

use soulslight_formats::btl::{Bank, Light};

use super::Matching;
use crate::text::Key;

/// One light that differs. Each side is its index and itself.
#[derive(Debug, Clone)]
pub struct Change {
    /// Nothing, for a light that was added.
    pub old: Option<(usize, Light)>,
    /// Nothing, for a light that was removed.
    pub new: Option<(usize, Light)>,
}

impl Change {
    /// The fields that differ, if both sides have the light.
    pub fn keys(&self) -> impl Iterator<Item = Key> + '_ {
        let both = self.old.as_ref().zip(self.new.as_ref());
        Light::FIELDS
            .iter()
            .filter(move |field| both.is_some_and(|(old, new)| !field.same(&old.1, &new.1)))
            .map(Key::of)
    }

    /// Its index and itself: as it is now, or as it last was.
    pub fn light(&self) -> &(usize, Light) {
        self.new.as_ref().or(self.old.as_ref()).expect("a change has at least one side")
    }

    /// Whether the game would not show it, because the light is baked and stays so.
    pub fn is_unseen(&self) -> bool {
        self.old.iter().chain(&self.new).all(|(_, light)| light.baked.is_set())
    }
}

/// Everything that differs but padding.
#[derive(Debug, Clone, Default)]
pub struct Diff {
    /// The old and the new version and record size, if those differ.
    pub forms: Option<[(u32, usize); 2]>,
    /// Whether the lights that both have are in another order.
    pub reordered: bool,
    /// Removals, then changes and additions in the new bank's order.
    pub changes: Vec<Change>,
}

impl Diff {
    /// Compares `old` with `new`.
    pub fn new(old: &Bank, new: &Bank) -> Self {
        let matching = Matching::new(&old.lights, &new.lights);
        let side = |bank: &Bank, index: usize| (index, bank.lights[index].clone());
        let removed = (0..old.lights.len())
            .filter(|&at| matching.new_of_old[at].is_none())
            .map(|at| Change { old: Some(side(old, at)), new: None });
        let others = (matching.old_of_new.iter().enumerate())
            .filter(|&(at, was)| was.is_none_or(|was| !old.lights[was].same(&new.lights[at])))
            .map(|(at, was)| Change {
                old: was.map(|was| side(old, was)),
                new: Some(side(new, at)),
            });
        let forms = [old, new].map(|bank| (bank.version.number(), bank.layout.record_size()));
        Self {
            forms: (forms[0] != forms[1]).then_some(forms),
            reordered: matching.is_reordered(),
            changes: removed.chain(others).collect(),
        }
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.forms.is_none() && !self.reordered && self.changes.is_empty()
    }
}

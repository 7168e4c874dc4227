//! What people write into a text form beside the values: TOML's comments, and a sheet's notes.

use std::collections::HashMap;

use soulslight_formats::btl::Bank;

use crate::Matching;

/// One comment, note or title line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment {
    /// The index of the light that it belongs to, or `None` if it is about the whole bank.
    pub light: Option<usize>,
    /// Where it stands.
    pub place: Place,
    /// Its text, with its `#` if it has one.
    pub text: String,
}

/// Where a [`Comment`] stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// Above its light, or above the whole bank.
    Top,
    /// Above the line of this key.
    Above(String),
    /// At the end of the line of this key, or in the column that has this heading.
    Beside(String),
    /// After the last light.
    End,
}

/// The comments that the other side of a merge has added and removed.
#[derive(Debug, Clone, Default)]
pub struct CommentChanges {
    /// Those that it has and the base lacks.
    pub added: Vec<Comment>,
    /// Those that the base has and it lacks.
    pub removed: Vec<Comment>,
}

/// How to bring a text that held one bank up to date with another.
#[derive(Debug, Clone, Copy)]
pub struct Revision<'a> {
    /// The bank that the text holds.
    pub old: &'a Bank,
    /// The bank that it is to hold.
    pub new: &'a Bank,
    /// Which light is which.
    pub matching: &'a Matching,
    /// Changes to its comments, by the new bank's indices.
    pub comments: &'a CommentChanges,
}

impl CommentChanges {
    /// What `theirs` changed in `base`. Both must number their lights alike.
    pub fn between(base: &[Comment], theirs: &[Comment]) -> Self {
        Self { added: lacking(theirs, base), removed: lacking(base, theirs) }
    }

    /// Whether there is no change.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    /// `ours` with these changes. A comment that both sides added is there once.
    pub(super) fn applied_to(&self, ours: &[Comment]) -> Vec<Comment> {
        let kept = lacking(ours, &self.removed);
        let added = lacking(&self.added, &kept);
        [kept, added].concat()
    }
}

/// `comments` under the new indices of their lights. Those of a light that is gone are left out.
pub fn renumbered(comments: Vec<Comment>, new_of_old: &[Option<usize>]) -> Vec<Comment> {
    let moved = |comment: Comment| match comment.light {
        Some(light) => Some(Comment { light: Some((*new_of_old.get(light)?)?), ..comment }),
        None => Some(comment),
    };
    comments.into_iter().filter_map(moved).collect()
}

/// Those of `wanted` that `present` does not have on the same light, wherever they stand in it.
pub(super) fn lacking(wanted: &[Comment], present: &[Comment]) -> Vec<Comment> {
    let mut counts: HashMap<(Option<usize>, &str), isize> = HashMap::new();
    present.iter().for_each(|it| *counts.entry((it.light, &it.text)).or_default() += 1);
    let lacking = wanted.iter().filter(|it| {
        let count = counts.entry((it.light, &it.text)).or_default();
        *count -= 1;
        *count < 0
    });
    lacking.cloned().collect()
}

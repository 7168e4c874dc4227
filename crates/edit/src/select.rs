//! Choosing lights.

use std::{cmp::Ordering, ops::RangeInclusive, str::FromStr};

use glam::Vec3;
use soulslight_formats::btl::{Light, LightKind};
use wildmatch::WildMatch;

use crate::{Cell, Error, Key, Result};

/// The lights that meet every condition that is given; all of them, if none is.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The light's index is in one of these ranges.
    pub indices: Vec<RangeInclusive<usize>>,
    /// The light's whole name fits this pattern, in any letter case. `*` is any text and `?` is any
    /// one character.
    pub name: Option<String>,
    /// The light is of this type.
    pub kind: Option<LightKind>,
    /// The light stands within this many metres of this point of the bank's own frame.
    pub near: Option<(Vec3, f32)>,
    /// The light passes each of these tests.
    pub comparisons: Vec<Comparison>,
}

impl Selection {
    /// Whether it has no condition, and so takes every light without anyone having chosen them.
    pub fn is_everything(&self) -> bool {
        self.indices.is_empty()
            && self.comparisons.is_empty()
            && (&self.name, self.kind, self.near) == (&None, None, None)
    }

    /// The indices of the chosen lights, in order.
    pub fn of(&self, lights: &[Light]) -> Vec<usize> {
        let pattern = self.name.as_deref().map(WildMatch::new_case_insensitive);
        let chosen = |&(index, light): &(usize, &Light)| {
            (self.indices.is_empty() || self.indices.iter().any(|range| range.contains(&index)))
                && pattern.as_ref().is_none_or(|pattern| pattern.matches(&light.name))
                && self.kind.is_none_or(|kind| kind == light.kind)
                && self.near.is_none_or(|(point, distance)| {
                    point.distance(light.position.into()) <= distance
                })
                && self.comparisons.iter().all(|comparison| comparison.holds(light))
        };
        lights.iter().enumerate().filter(chosen).map(|(index, _)| index).collect()
    }
}

/// How a [`Comparison`] compares a light's value with its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

impl Relation {
    /// A sign comes before any that it begins with.
    const SIGNS: [(&str, Self); 7] = [
        ("<=", Self::LessOrEqual),
        (">=", Self::GreaterOrEqual),
        ("!=", Self::NotEqual),
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("<", Self::Less),
        (">", Self::Greater),
    ];
}

/// A test of one field. It is made with [`Comparison::new`], or parsed from text such as
/// `radius>=5` or `baked=false`. A name is tested against a pattern, as in [`Selection::name`].
#[derive(Debug, Clone)]
pub struct Comparison {
    key: Key,
    relation: Relation,
    /// Holds the value, so that it is rounded as a stored one is.
    example: Light,
    pattern: Option<WildMatch>,
}

impl FromStr for Comparison {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, relation, value) = split(text, &Relation::SIGNS, "radius>5")?;
        Self::new(key, relation, cells(key, unquoted(value.trim())))
    }
}

impl Comparison {
    /// A test of `key` against `values`, one for each of its components. Only a single number can
    /// be less or greater.
    pub fn new(
        key: Key,
        relation: Relation,
        values: impl IntoIterator<Item: Into<Cell<'static>>>,
    ) -> Result<Self> {
        let mut example = Light::default();
        key.set(&mut example, &Vec::from_iter(values.into_iter().map(Into::into)))?;
        let is_number = key.parts().len() == 1 && !matches!(key.get(&example), Cell::Text(_));
        if !is_number && !matches!(relation, Relation::Equal | Relation::NotEqual) {
            let problem = "is not one number, so it can only be tested with = and !=";
            return Err(key.error(format!("`{key}` {problem}")));
        }
        let pattern = key.is_text().then(|| WildMatch::new_case_insensitive(&key.show(&example)));
        Ok(Self { key, relation, example, pattern })
    }

    /// Whether `light` passes.
    pub fn holds(&self, light: &Light) -> bool {
        let order = |part: Key| match (part.get(light), part.get(&self.example)) {
            (Cell::Text(a), Cell::Text(b)) => {
                let fits = self.pattern.as_ref().map_or(a == b, |pattern| pattern.matches(&a));
                fits.then_some(Ordering::Equal)
            }
            (a, b) => a.number()?.partial_cmp(&b.number()?),
        };
        let equal = || self.key.parts().all(|part| order(part) == Some(Ordering::Equal));
        match self.relation {
            Relation::Equal => equal(),
            Relation::NotEqual => !equal(),
            Relation::Less => order(self.key).is_some_and(Ordering::is_lt),
            Relation::LessOrEqual => order(self.key).is_some_and(Ordering::is_le),
            Relation::Greater => order(self.key).is_some_and(Ordering::is_gt),
            Relation::GreaterOrEqual => order(self.key).is_some_and(Ordering::is_ge),
        }
    }
}

/// `text` without the quotes that a person may put round a value, and that `cmd.exe` passes on.
fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(text)
}

/// A field, the meaning of the first of `signs` after its name, and the rest of `text`.
pub(crate) fn split<'a, T: Copy>(
    text: &'a str,
    signs: &[(&str, T)],
    example: &str,
) -> Result<(Key, T, &'a str)> {
    let sign_at = |(at, _)| Some((at, signs.iter().find(|sign| text[at..].starts_with(sign.0))?));
    let (at, &(sign, meaning)) = text.char_indices().find_map(sign_at).ok_or_else(|| {
        let signs = Vec::from_iter(signs.iter().map(|sign| sign.0)).join(" ");
        Error::invalid(format!("expected a field, one of {signs}, and a value, such as {example}"))
    })?;
    Ok((Key::parse(text[..at].trim())?, meaning, &text[at + sign.len()..]))
}

/// A typed value's parts. A name is one part whatever is in it.
pub(crate) fn cells(key: Key, text: &str) -> impl Iterator<Item = Cell<'static>> {
    text.split(move |letter| letter == ',' && !key.is_text()).map(Cell::from)
}

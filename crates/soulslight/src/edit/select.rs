//! Choosing lights.

use std::{cmp::Ordering, ops::RangeInclusive, str::FromStr};

use glam::Vec3;
use soulslight_formats::btl::{Light, LightKind};
use wildmatch::WildMatch;

use crate::text::{Cell, Key};

/// The lights that meet every condition that is given; all of them, if none is.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Its index is in one of these.
    pub indices: Vec<RangeInclusive<usize>>,
    /// Its whole name fits this, in any letter case; `*` is any text and `?` any one character.
    pub name: Option<String>,
    /// It is of this type.
    pub kind: Option<LightKind>,
    /// It stands within this many metres of this point, in the bank's own frame.
    pub near: Option<(Vec3, f32)>,
    /// Each of these holds.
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

/// A test of one field, such as `radius>=5`, `baked=false` or `position.y<10`. A name is tested
/// against a pattern, as in [`Selection::name`].
#[derive(Debug, Clone)]
pub struct Comparison {
    key: Key,
    operator: &'static str,
    /// Holds the value, so that it is rounded as a stored one is.
    example: Light,
    pattern: Option<WildMatch>,
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, operator, value) =
            split(text, &["<=", ">=", "!=", "==", "=", "<", ">"], "radius>5")?;
        let value = unquoted(value.trim());
        let mut example = Light::default();
        key.set(&mut example, &cells(key, value))?;
        if operator.contains(['<', '>'])
            && (key.parts().len() > 1 || matches!(key.get(&example), Cell::Text(_)))
        {
            return Err(format!(
                "`{key}` is not one number, so it can only be tested with = and !="
            ));
        }
        let pattern = key.is_text().then(|| WildMatch::new_case_insensitive(value));
        Ok(Self { key, operator, example, pattern })
    }
}

impl Comparison {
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
        match self.operator {
            "=" | "==" => equal(),
            "!=" => !equal(),
            "<" => order(self.key).is_some_and(Ordering::is_lt),
            "<=" => order(self.key).is_some_and(Ordering::is_le),
            ">" => order(self.key).is_some_and(Ordering::is_gt),
            _ => order(self.key).is_some_and(Ordering::is_ge),
        }
    }
}

/// `text` without the quotes that a person may put round a value, and that `cmd.exe` passes on.
fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(text)
}

/// A field's name, the first of `operators` after it, and the rest.
pub(super) fn split<'a>(
    text: &'a str,
    operators: &[&'static str],
    example: &str,
) -> Result<(Key, &'static str, &'a str), String> {
    let at = |(at, _): (usize, char)| {
        Some((at, *operators.iter().find(|operator| text[at..].starts_with(**operator))?))
    };
    let (at, operator) = text.char_indices().find_map(at).ok_or_else(|| {
        format!("expected a field, one of {}, and a value, such as {example}", operators.join(" "))
    })?;
    Ok((Key::parse(text[..at].trim())?, operator, &text[at + operator.len()..]))
}

/// A typed value's parts. A name is one part whatever is in it.
pub(super) fn cells(key: Key, text: &str) -> Vec<Cell<'static>> {
    text.split(|letter| letter == ',' && !key.is_text())
        .map(|part| Cell::Text(part.to_owned().into()))
        .collect()
}

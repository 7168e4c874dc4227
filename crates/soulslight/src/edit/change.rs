//! Assigning to, adding, copying and removing lights.

use std::{str::FromStr, time::SystemTime};

use soulslight_formats::btl::{Bank, Light, Value};

use super::{
    Matching, Selection,
    select::{cells, split},
};
use crate::text::{Cell, Key};

/// A change of one field, such as `radius=8`, `diffuse_power*=1.5` or `position+=0,1,0`.
#[derive(Debug, Clone)]
pub struct Assignment {
    key: Key,
    operator: &'static str,
    cells: Vec<Cell<'static>>,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, operator, value) = split(text, &["*=", "/=", "+=", "-=", "="], "radius=8")?;
        let assignment = Self { key, operator, cells: cells(key, value) };
        assignment.apply(&mut Light::default()).map(|()| assignment)
    }
}

impl Assignment {
    /// Changes `light`. Arithmetic on a colour rounds, and stops at 0 and 255.
    pub fn apply(&self, light: &mut Light) -> Result<(), String> {
        let Self { key, operator, cells } = self;
        if *operator == "=" {
            return key.set(light, cells);
        }
        if cells.len() != 1 && cells.len() != key.parts().len() {
            return Err(format!(
                "`{key}{operator}` takes one number, or one for each of its parts"
            ));
        }
        for (part, operand) in key.parts().zip(cells.iter().cycle()) {
            let finite = operand
                .number()
                .filter(|number| number.is_finite() && (*operator != "/=" || *number != 0.0));
            let by = finite.ok_or_else(|| {
                format!(
                    "`{key}{operator}` cannot take \"{operand}\"; expected a number such as 1.5"
                )
            })?;
            let old = part.get(light).number().unwrap_or(f64::NAN);
            let new = match *operator {
                "*=" => old * by,
                "/=" => old / by,
                "+=" => old + by,
                _ => old - by,
            };
            let new = match key.field.get(light) {
                Value::Float(_) | Value::Vector(_) => new,
                Value::Integer(_) => new.round(),
                Value::Bytes(_) if part.part.is_some() => new.round().clamp(0.0, 255.0),
                _ => return Err(format!("`{key}` is not a number, so it can only be set with =")),
            };
            if !new.is_nan() {
                part.set(light, &[Cell::Float(new)])?;
            }
        }
        Ok(())
    }
}

/// What is done with the chosen lights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Action {
    /// They take the assignments.
    #[default]
    Assign,
    /// None is chosen: one new light is added at the end, and takes them.
    Add,
    /// Copies are added at the end, with new ids and not baked, and take them.
    Copy,
    /// They are removed.
    Remove,
}

/// One edit of a bank.
#[derive(Debug, Clone, Default)]
pub struct Edit {
    /// Which lights.
    pub selection: Selection,
    /// What is done with them.
    pub action: Action,
    /// In the order that they apply.
    pub assignments: Vec<Assignment>,
}

/// The outcome of [`Edit::apply`].
#[derive(Debug, Clone)]
pub struct Applied {
    /// The edited bank.
    pub bank: Bank,
    /// How many lights were chosen or added.
    pub chosen: usize,
    /// Which light of the old bank each light of the edited one was.
    pub matching: Matching,
}

impl Edit {
    /// Makes this edit in a copy of `bank`.
    pub fn apply(&self, bank: &Bank) -> Result<Applied, String> {
        if let Some(short) = self.assignments.iter().find(|it| !bank.layout.holds(it.key.field)) {
            return Err(format!("this bank's records are too short to hold `{}`", short.key));
        }
        let count = bank.lights.len();
        let highest = self.selection.indices.iter().map(|range| *range.end()).max();
        if let Some(highest) = highest.filter(|&highest| highest >= count) {
            return Err(format!("there is no light {highest}: it has {count}"));
        }
        let mut chosen = self.selection.of(&bank.lights);
        self.check_naming(chosen.len())?;
        let is_removed =
            |index: &usize| self.action == Action::Remove && chosen.binary_search(index).is_ok();
        let mut origins = Vec::from_iter((0..count).filter(|it| !is_removed(it)).map(Some));
        let mut edited = bank.clone();
        match self.action {
            Action::Assign => {}
            Action::Add => edited.lights.push(Light { id: fresh_id(), ..bank.new_light() }),
            Action::Copy => {
                edited.lights.extend(chosen.iter().map(|&index| copy_of(&bank.lights[index])))
            }
            Action::Remove => {
                let mut indices = 0..;
                edited.lights.retain(|_| indices.next().is_some_and(|index| !is_removed(&index)));
            }
        }
        if matches!(self.action, Action::Add | Action::Copy) {
            chosen = (count..edited.lights.len()).collect();
        }
        for &index in chosen.iter().filter(|_| self.action != Action::Remove) {
            let apply = |assignment: &Assignment| assignment.apply(&mut edited.lights[index]);
            self.assignments
                .iter()
                .try_for_each(apply)
                .map_err(|problem| format!("light {index}: {problem}"))?;
        }
        origins.resize(edited.lights.len(), None);
        Ok(Applied {
            bank: edited,
            chosen: chosen.len(),
            matching: Matching::known(count, origins),
        })
    }

    /// Refuses to give one name or one id to `count` lights that nobody chose. That is nearly
    /// always a slip for choosing by the name.
    pub(crate) fn check_naming(&self, count: usize) -> Result<(), String> {
        let is_for_all = self.action == Action::Assign && self.selection.is_everything();
        match self.assignments.iter().find(|it| ["name", "id"].contains(&it.key.field.name)) {
            Some(Assignment { key, .. }) if is_for_all && count > 1 => Err(format!(
                "this would give all {count} lights one {key}; to choose lights by it, write \
                 --where {key}=..., and to change them all, choose them with --name \"*\""
            )),
            _ => Ok(()),
        }
    }
}

/// A copy is in no baked volume, so a baked one would never be seen.
pub(crate) fn copy_of(light: &Light) -> Light {
    Light { id: fresh_id(), baked: Light::default().baked, ..light.clone() }
}

/// An id as the games' tools make them: the time in big-endian Unix seconds, then 12 random bytes.
pub fn fresh_id() -> [u8; 16] {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as u32);
    (u128::from(seconds) << 96 | fastrand::u128(..) >> 32).to_be_bytes()
}

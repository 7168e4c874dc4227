//! Assigning to, adding, copying and removing lights.

use std::{str::FromStr, time::SystemTime};

use soulslight_formats::btl::{Bank, Light, Value};

use crate::{
    Cell, Error, ErrorKind, Key, Matching, Result, Selection,
    select::{cells, split},
};

/// How an [`Assignment`] changes a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `*=`
    Multiply,
    /// `/=`
    Divide,
    /// `+=`
    Add,
    /// `-=`
    Subtract,
    /// `=`
    Set,
}

impl Operator {
    const SIGNS: [(&str, Self); 5] = [
        ("*=", Self::Multiply),
        ("/=", Self::Divide),
        ("+=", Self::Add),
        ("-=", Self::Subtract),
        ("=", Self::Set),
    ];
}

/// A change of one field. It is made with [`Assignment::new`], or parsed from text such as
/// `radius=8`, `diffuse_power*=1.5` or `position+=0,1,0`.
#[derive(Debug, Clone)]
pub struct Assignment {
    key: Key,
    operator: Operator,
    values: Vec<Cell<'static>>,
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, operator, value) = split(text, &Operator::SIGNS, "radius=8")?;
        Self::new(key, operator, cells(key, value))
    }
}

impl Assignment {
    /// A change of `key` by `values`: one for each of its components, or one for all of them in
    /// arithmetic. It is an error if the field cannot take them.
    pub fn new(
        key: Key,
        operator: Operator,
        values: impl IntoIterator<Item: Into<Cell<'static>>>,
    ) -> Result<Self> {
        let assignment =
            Self { key, operator, values: values.into_iter().map(Into::into).collect() };
        assignment.apply(&mut Light::default()).map(|()| assignment)
    }

    /// Changes `light`. Arithmetic on a colour rounds, and stops at 0 and 255.
    pub fn apply(&self, light: &mut Light) -> Result<()> {
        let Self { key, operator, ref values } = *self;
        let arithmetic: fn(f64, f64) -> f64 = match operator {
            Operator::Set => return key.set(light, values),
            Operator::Multiply => |old, by| old * by,
            Operator::Divide => |old, by| old / by,
            Operator::Add => |old, by| old + by,
            Operator::Subtract => |old, by| old - by,
        };
        let refuse = |problem: &str| {
            key.error(format!("`{key}{}` {problem}", Operator::SIGNS[operator as usize].0))
        };
        if values.len() != 1 && values.len() != key.parts().len() {
            return Err(refuse("takes one number, or one for each of its parts"));
        }
        for (part, operand) in key.parts().zip(values.iter().cycle()) {
            let by = operand
                .number()
                .filter(|&number| {
                    number.is_finite() && (operator, number) != (Operator::Divide, 0.0)
                })
                .ok_or_else(|| {
                    refuse(&format!("cannot take \"{operand}\"; expected a number such as 1.5"))
                })?;
            let new = arithmetic(part.get(light).number().unwrap_or(f64::NAN), by);
            let new = match key.field.get(light) {
                Value::Float(_) | Value::Vector(_) => new,
                Value::Integer(_) => new.round(),
                Value::Bytes(_) if part.part.is_some() => new.round().clamp(0.0, 255.0),
                _ => return Err(refuse("is not a number, so it can only be set with =")),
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
    /// The chosen lights take the assignments.
    #[default]
    Assign,
    /// One new light is added at the end, and takes the assignments.
    Add,
    /// Copies of the chosen lights are added at the end, and take the assignments. They have new
    /// ids and are not baked.
    Copy,
    /// The chosen lights are removed.
    Remove,
}

/// One edit of a bank.
#[derive(Debug, Clone, Default)]
pub struct Edit {
    /// Which lights are chosen.
    pub selection: Selection,
    /// What is done with the chosen lights.
    pub action: Action,
    /// The changes to make, in the order that they apply.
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
    pub fn apply(&self, bank: &Bank) -> Result<Applied> {
        if let Some(short) = self.assignments.iter().find(|it| !bank.layout.holds(it.key.field)) {
            return Err(short.key.not_held());
        }
        let count = bank.lights.len();
        let highest = self.selection.indices.iter().map(|range| *range.end()).max();
        if let Some(highest) = highest.filter(|&highest| highest >= count) {
            return Err(Error::no_light(highest, count));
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
                .map_err(|error| error.at(|it| it.light = Some(index)))?;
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
    pub fn check_naming(&self, count: usize) -> Result<()> {
        let is_for_all = self.action == Action::Assign && self.selection.is_everything();
        match self.assignments.iter().find(|it| ["name", "id"].contains(&it.key.field.name)) {
            Some(Assignment { key, .. }) if is_for_all && count > 1 => {
                let problem = format!("this would give all {count} lights one {key}");
                Err(Error { kind: ErrorKind::NotChosen, ..key.error(problem) })
            }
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

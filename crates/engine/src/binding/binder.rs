//! The state of one binding: the values at hand, which have been used, and the places found.

use std::collections::HashMap;

use soulslight_formats::{dxbc::Member, material::Value};

use super::{Binding, Buffer, Constant, Inputs, Mismatch, Origin, Reason, Unplaced};

struct Given {
    name: String,
    value: Value,
    origin: Origin,
    /// Nothing once it has been uploaded.
    reason: Option<Reason>,
}

pub(super) struct Binder<'a> {
    pub inputs: &'a Inputs<'a>,
    pub binding: Binding,
    given: Vec<Given>,
    by_name: HashMap<String, usize>,
    members: HashMap<(&'a str, String), &'a Member>,
}

/// A name as both the metaparam and the program may spell it: the program can have one underscore
/// fewer before `snp`.
fn member_key(name: &str) -> String {
    name.replace("__snp", "_snp")
}

impl<'a> Binder<'a> {
    pub fn new(inputs: &'a Inputs<'a>) -> Self {
        let buffers = inputs.program.iter().flat_map(|program| &program.buffers);
        let members = buffers.flat_map(|buffer| {
            buffer.members.iter().map(|member| ((&*buffer.name, member_key(member.name())), member))
        });

        let mut binder = Self {
            inputs,
            binding: Binding::default(),
            given: Vec::new(),
            by_name: HashMap::new(),
            members: members.collect(),
        };
        for parameter in &inputs.definition.parameters {
            binder.give(parameter.name.to_string(), parameter.value, Origin::Definition);
        }
        for (name, value) in inputs.overrides {
            binder.give(name.clone(), *value, Origin::Override);
        }
        binder
    }

    fn give(&mut self, name: String, mut value: Value, origin: Origin) {
        let at = *self.by_name.entry(name.clone()).or_insert(self.given.len());
        if let Some(old) = self.given.get_mut(at) {
            // An override of a colour's first numbers leaves its alpha and intensity.
            if let Value::Floats(rest) = old.value {
                let first = value.to_floats();
                value = Value::Floats(
                    first.iter().chain(rest.iter().skip(first.len())).copied().collect(),
                );
            }
            (old.value, old.origin) = (value, origin);
        } else {
            let unknown = self.inputs.metaparam.is_none()
                && origin == Origin::Definition
                && (name.contains("snp_") || name.ends_with(super::tiling::GROUP_SUFFIX));
            let reason = Some(if unknown { Reason::NeedsMetaparam } else { Reason::Unused });
            self.given.push(Given { name, value, origin, reason });
        }
    }

    /// The names of the parameters and overrides, in order.
    pub fn names(&self) -> Vec<String> {
        self.given.iter().map(|given| given.name.clone()).collect()
    }

    pub fn value(&self, name: &str) -> Option<(Value, Origin)> {
        self.by_name.get(name).map(|&at| (self.given[at].value, self.given[at].origin))
    }

    /// Notes that `name` was uploaded, or why not.
    pub fn settle(&mut self, name: &str, reason: Option<Reason>) {
        if let Some(&at) = self.by_name.get(name) {
            self.given[at].reason = reason;
        }
    }

    /// The program's member of this name.
    pub fn member(&self, buffer: Buffer, name: &str) -> Option<&'a Member> {
        self.members.get(&(buffer.name(), member_key(name))).copied()
    }

    /// The size that the program declares for `buffer`, in bytes.
    pub fn size_in_program(&self, buffer: Buffer) -> Option<usize> {
        Some(self.inputs.program?.buffers.iter().find(|it| it.name == buffer.name())?.size)
    }

    /// Gives `constant` its place from the program, or says why it has none.
    pub fn place_by_program(&self, constant: &mut Constant) -> Result<Option<Reason>, Mismatch> {
        let Some(member) = self.member(constant.buffer, &constant.name) else {
            return Ok(Some(if self.inputs.program.is_some() {
                Reason::NotInProgram
            } else {
                Reason::NeedsProgram
            }));
        };
        if member.is_float == matches!(constant.value, Value::Bool(_)) || member.rows != 1 {
            return Err(Mismatch(format!(
                "the program's {} is not of the type of its parameter",
                member.path
            )));
        }
        if let Value::Floats(floats) = constant.value {
            constant.value = Value::floats(&floats[..floats.len().min(member.columns)]);
        }
        constant.offset = Some(member.offset);
        Ok(None)
    }

    pub fn finish(mut self) -> Result<Binding, Mismatch> {
        for buffer in Buffer::ALL {
            let usual = self.inputs.metaparam.filter(|_| {
                buffer == Buffer::Material && self.inputs.profile.materials.metaparam_places
            });
            self.binding.sizes[buffer as usize] =
                self.size_in_program(buffer).or(usual.map(|it| it.buffer_size)).unwrap_or(0);
        }
        let constants = &mut self.binding.constants;
        constants
            .sort_by_key(|constant| (constant.offset.is_none(), constant.buffer, constant.offset));
        if let Some([a, b]) = constants.array_windows().find(|[a, b]| overlap(a, b)) {
            let place = format!("byte {} of {}", b.offset.unwrap_or(0), b.buffer.name());
            return Err(Mismatch(format!(
                "{} and {} both lie at {place}; are the shader files this game's?",
                a.name, b.name
            )));
        }
        let left = self.given.into_iter().filter_map(|Given { name, value, reason, .. }| {
            Some(Unplaced { name, value, reason: reason? })
        });
        Ok(Binding { unplaced: left.collect(), ..self.binding })
    }
}

pub(super) fn overlap(a: &Constant, b: &Constant) -> bool {
    let span = |constant: &Constant| {
        constant.offset.map(|start| start..start + 4 * constant.value.count())
    };
    a.buffer == b.buffer
        && span(a).zip(span(b)).is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
}

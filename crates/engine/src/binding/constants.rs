//! The values of `cbMtdParam` and `cbMatDynParam`.

use soulslight_formats::{
    material::Value,
    metaparam::{Kind, MAX_BUFFER_SIZE, Parameter},
};

use super::{
    Buffer, Constant, Mark, Mismatch, Origin, Reason,
    binder::{Binder, overlap},
};

pub(super) const ALPHA_REF: &str = "FC_AlphaRef";
pub(super) const BLOOD_AMOUNT: &str = "FC_BloodAmount";
pub(super) const INTENSITY_SUFFIX: &str = "-Intensity";
const GAMMA: f32 = 2.2;
const AS_STORED: &str = "as stored";

/// The power comes before the intensity, and alpha has neither.
fn color([red, green, blue, alpha, intensity]: [f32; 5], srgb: bool) -> Value {
    let [red, green, blue] =
        [red, green, blue].map(|c| if srgb { c.powf(GAMMA) } else { c } * intensity);
    Value::floats(&[red, green, blue, alpha])
}

/// The small offset keeps a texel of exactly a / 255, and -100 is no test at all.
fn alpha_reference([a, b]: [f32; 2]) -> Value {
    Value::floats(&[if a == 0.0 { -100.0 } else { (a - 0.0001) / 255.0 }, b / 255.0])
}

/// `defaults` with `value`'s numbers over its first.
fn over<const N: usize>(mut defaults: [f32; N], value: Value) -> [f32; N] {
    defaults.iter_mut().zip(value.to_floats().iter()).for_each(|(slot, &number)| *slot = number);
    defaults
}

/// A member of `cbMtdParam` that the engine fills from one of its own `g_` parameters.
struct Fixed {
    name: &'static str,
    parameter: &'static str,
    /// What a material that lacks the parameter counts as having.
    absent: Option<&'static [f32]>,
    convert: fn(Value) -> Value,
    rule: &'static str,
    /// Whether the rule was read back from Sekiro.
    measured: bool,
}

const FIXED: [Fixed; 4] = [
    Fixed {
        name: ALPHA_REF,
        parameter: "g_AlphaRef",
        absent: Some(&[0.0, 0.0]),
        convert: |value| alpha_reference(over([0.0; 2], value)),
        rule: "(a - 0.0001) / 255, or -100 for 0; b / 255",
        measured: true,
    },
    Fixed {
        name: BLOOD_AMOUNT,
        parameter: "g_BloodAmount",
        absent: Some(&[0.0]),
        convert: |value| Value::floats(&over([0.0], value)),
        rule: AS_STORED,
        measured: true,
    },
    Fixed {
        name: "FC_DifMapMulCol",
        parameter: "g_DiffuseMapColor",
        absent: None,
        convert: |value| Value::floats(&[&over([1.0; 3], value)[..], &[0.0]].concat()),
        rule: "as stored, then 0",
        measured: false,
    },
    Fixed {
        name: "FC_GlowScale",
        parameter: "g_GlowScale",
        absent: None,
        convert: |value| Value::floats(&value.to_floats()[..value.count().min(4)]),
        rule: AS_STORED,
        measured: false,
    },
];

impl Binder<'_> {
    /// The shader family's own parameters.
    pub fn bind_parameters(&mut self) -> Result<(), Mismatch> {
        let Some(metaparam) = self.inputs.metaparam else {
            return self
                .undeclared_parameters()
                .iter()
                .try_for_each(|parameter| self.bind_parameter(parameter, None));
        };
        let buffer_size =
            self.inputs.profile.materials.metaparam_places.then_some(metaparam.buffer_size);
        metaparam
            .parameters
            .iter()
            .try_for_each(|parameter| self.bind_parameter(parameter, buffer_size))
    }

    /// What a metaparam would have to say of the parameters that the program has members for. A
    /// colour is among them only if its sRGB flag makes no difference.
    fn undeclared_parameters(&self) -> Vec<Parameter> {
        let declare = |name: String| {
            self.member(Buffer::Material, &name)?;
            let kind = match self.value(&name)?.0 {
                Value::Bool(_) => Kind::Bool,
                Value::Floats(floats)
                    if floats.len() == 5
                        || floats.len() == 4
                            && (name.contains("_color_") || self.intensity(&name).is_some()) =>
                {
                    let known = floats.len() == 5 || self.intensity(&name).is_some();
                    (known && floats[..3].iter().all(|c| [0.0, 1.0].contains(c)))
                        .then_some(Kind::Color { srgb: false })?
                }
                Value::Floats(floats) => Kind::Floats(floats.len() as u8),
                Value::Ints(_) => return None,
            };
            Some(Parameter { name, kind, start: 0, renderer_only: false, default: [0.0; 5] })
        };
        self.names().into_iter().filter_map(declare).collect()
    }

    fn intensity(&self, color: &str) -> Option<(f32, Origin)> {
        let (value, origin) = self.value(&format!("{color}{INTENSITY_SUFFIX}"))?;
        Some((*value.to_floats().first()?, origin))
    }

    /// `buffer_size` is given if the parameter's start places it.
    fn bind_parameter(
        &mut self,
        parameter: &Parameter,
        buffer_size: Option<usize>,
    ) -> Result<(), Mismatch> {
        let Parameter { name, kind, start, renderer_only, default } = parameter;
        let mut reason = Some(Reason::RendererOnly);
        if !renderer_only {
            let (given, mut origin) =
                self.value(name).unwrap_or((Value::floats(default), Origin::MetaparamDefault));
            let mut numbers = over(*default, given);
            let mut count = given.count();
            let (value, rule, needed) = match *kind {
                Kind::Bool => (Value::Bool(numbers[0] != 0.0), "true is the word 1", 1),
                Kind::Floats(count) => {
                    (Value::floats(&numbers[..usize::from(count).min(4)]), AS_STORED, count.into())
                }
                Kind::Color { srgb } => {
                    if let Some((intensity, from)) = self.intensity(name) {
                        (numbers[4], count) = (intensity, count + 1);
                        origin = if from == Origin::Override { from } else { origin };
                    }
                    (
                        color(numbers, srgb),
                        if srgb { "pow(c, 2.2) × intensity" } else { "c × intensity" },
                        5,
                    )
                }
            };
            let mark = match origin {
                Origin::Definition if count < needed || matches!(given, Value::Ints(_)) => {
                    Mark::StandIn
                }
                Origin::Definition => Mark::Observed,
                _ => Mark::Inferred,
            };
            let mut constant = Constant {
                name: name.clone(),
                buffer: Buffer::Material,
                offset: None,
                value,
                origin,
                rule,
                mark,
            };
            reason = match buffer_size {
                Some(stated) => {
                    let end = start.saturating_add(value.count()).saturating_mul(4);
                    let limit = self.size_in_program(Buffer::Material).unwrap_or(MAX_BUFFER_SIZE);
                    if end > limit.min(MAX_BUFFER_SIZE) {
                        return Err(Mismatch(format!(
                            "{name} starts at word {start}, beyond a buffer of {limit} bytes"
                        )));
                    }
                    self.binding.past_stated_size.extend((end > stated).then(|| name.clone()));
                    constant.offset = Some(4 * start);
                    None
                }
                None => self.place_by_program(&mut constant)?,
            };
            self.binding.constants.push(constant);
        }
        self.settle(name, reason);
        if matches!(kind, Kind::Color { .. }) {
            self.settle(&format!("{name}{INTENSITY_SUFFIX}"), reason);
        }
        Ok(())
    }

    /// The `FC_` members that every family has.
    pub fn bind_fixed(&mut self) -> Result<(), Mismatch> {
        for Fixed { name, parameter, absent, convert, rule, measured } in FIXED {
            let mark =
                if measured { self.inputs.profile.materials.sekiro_rules } else { Mark::Inferred };
            let absent = absent.map(Value::floats);
            let alias = self.value(name).map(|_| name).unwrap_or(parameter);
            let Some((given, origin)) =
                self.value(alias).or(absent.map(|value| (value, Origin::EngineDefault)))
            else {
                continue;
            };
            let mark = if name == ALPHA_REF && !super::coverage::is_byte_range(given) {
                Mark::StandIn
            } else {
                mark
            };
            let mut constant = Constant {
                name: name.into(),
                buffer: Buffer::Material,
                offset: None,
                value: convert(given),
                origin,
                rule,
                mark,
            };
            let mut reason = self.place_by_program(&mut constant)?;
            let known = self.inputs.profile.materials.fixed.iter().find(|fixed| fixed.0 == name);
            if let (Some(Reason::NeedsProgram), Some(&(_, offset, sure))) = (reason, known) {
                let usual =
                    Constant { offset: Some(offset), mark: mark.max(sure), ..constant.clone() };
                // Not every family has these members, and its own word on a place comes first.
                if !self.binding.constants.iter().any(|other| overlap(other, &usual)) {
                    (constant, reason) = (usual, None);
                }
            }
            self.settle(parameter, reason);
            self.settle(alias, reason);
            self.binding.constants.push(constant);
        }
        Ok(())
    }

    /// `SAT_CAParam`: the metaparam's defaults, until a caller sets them.
    pub fn bind_dynamic(&mut self) -> Result<(), Mismatch> {
        let family = self.inputs.definition.family();
        let seen = self
            .inputs
            .profile
            .materials
            .dynamic
            .iter()
            .find(|known| known.0.eq_ignore_ascii_case(&family));
        for component in self.inputs.metaparam.iter().flat_map(|metaparam| &metaparam.dynamic) {
            let name = component.name.as_str();
            let (whole, index) = name
                .rsplit_once('_')
                .and_then(|(whole, index)| Some((whole, index.parse().ok()?)))
                .unwrap_or((name, 0));
            let set = [(name, 0), (whole, index)].into_iter().find_map(|(key, index)| {
                let (value, _) =
                    self.value(key).filter(|(_, origin)| *origin == Origin::Override)?;
                Some((key, *value.to_floats().get(index)?))
            });
            let (number, origin, mark) = match set {
                Some((_, number)) => (number, Origin::Override, Mark::Inferred),
                None => (component.default, Origin::MetaparamDefault, Mark::Observed),
            };
            let value = Value::floats(&[number]);
            let mut constant = Constant {
                name: name.into(),
                buffer: Buffer::Dynamic,
                offset: None,
                value,
                origin,
                rule: AS_STORED,
                mark,
            };
            let mut reason = self.place_by_program(&mut constant)?;
            if let (Some(Reason::NeedsProgram), Some(&(_, start, floats))) = (reason, seen)
                && whole.ends_with("_color_0")
                && index < floats
            {
                (constant.offset, reason) = (Some(start + 4 * index), None);
            }
            if let Some((key, _)) =
                set.filter(|(key, _)| reason.is_none() || *key == name || index == 0)
            {
                self.settle(key, reason);
            }
            self.binding.constants.push(constant);
        }
        Ok(())
    }
}

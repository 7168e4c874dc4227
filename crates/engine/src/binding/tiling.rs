//! `FC_TextureTilingScale`: one row for each texture register.

use super::{Mark, Mismatch, Origin, binder::Binder};

pub(super) const GROUP_SUFFIX: &str = "_CommonUV-UVParam";

/// What a model says about one texture slot.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelTexture {
    /// The slot's name.
    pub name: String,
    /// Whether the model names a texture for the slot.
    pub has_path: bool,
    /// Repeats along U and V.
    pub scale: [f32; 2],
}

/// How one texture is tiled.
#[derive(Debug, Clone, PartialEq)]
pub struct TilingRow {
    /// The slot's name.
    pub texture: String,
    /// The texture's register, which indexes its row, or `None` if the inputs do not say.
    pub register: Option<usize>,
    /// Repeats along U and V, or `None` if they depend on a UV group and there is no metaparam.
    pub scale: Option<[f32; 2]>,
    /// Where the scale came from.
    pub origin: Origin,
    /// The confidence of the rule that gave the scale.
    pub mark: Mark,
}

impl TilingRow {
    /// The row as it is uploaded.
    pub fn row(&self) -> Option<[f32; 4]> {
        self.scale.map(centered)
    }
}

/// The scale and the offset that tile a texture about its centre: uv × scale + offset.
pub fn centered([u, v]: [f32; 2]) -> [f32; 4] {
    [u, v, (1.0 - u) / 2.0, (1.0 - v) / 2.0]
}

/// The N of `Texture2D_N`, by which a material, a metaparam and a program know one slot.
fn number(name: &str) -> Option<&str> {
    name.split_once("Texture2D_")?.1.split('_').next()
}

pub(super) fn same_slot(a: &str, b: &str) -> bool {
    a == b || number(a).is_some_and(|a| number(b) == Some(a))
}

impl Binder<'_> {
    pub fn bind_tiling(&mut self) -> Result<(), Mismatch> {
        let inputs = self.inputs;
        // Each slot's name, its register in the metaparam, and its UV group.
        let mut slots: Vec<(String, Option<usize>, Option<&str>)> = (inputs.metaparam.iter())
            .flat_map(|metaparam| &metaparam.textures)
            .map(|texture| {
                (texture.name.clone(), Some(texture.register.into()), Some(&*texture.group))
            })
            .collect();
        if inputs.definition.textures.len() > 256 {
            return Err(Mismatch("the material has more textures than there are registers".into()));
        }
        // A material may name slots that its family lacks, which then have no register.
        for name in inputs.definition.textures.iter().map(|texture| texture.name.to_string()) {
            if !slots.iter().any(|slot| same_slot(&slot.0, &name)) {
                slots.push((name, None, inputs.metaparam.map(|_| "")));
            }
        }

        for (texture, declared, group) in slots {
            let bound = inputs
                .program
                .and_then(|program| program.textures.iter().find(|it| same_slot(&it.0, &texture)));
            let register = bound.map(|it| it.1).or(declared);
            if let Some(other) = self
                .binding
                .tiling
                .iter()
                .find(|row| register.is_some() && row.register == register)
            {
                return Err(Mismatch(format!(
                    "{} and {texture} both have register t{}",
                    other.texture,
                    register.unwrap_or(0)
                )));
            }
            let (scale, origin, mark) = self.scale(&texture, group);
            self.binding.tiling.push(TilingRow { texture, register, scale, origin, mark });
        }
        self.binding.tiling.sort_by_key(|row| (row.register.is_none(), row.register));
        Ok(())
    }

    /// The model's scale, then the material's, then the UV group's, then the default. `group` is
    /// empty for a texture that has none, and nothing if that is not known.
    fn scale(&mut self, texture: &str, group: Option<&str>) -> (Option<[f32; 2]>, Origin, Mark) {
        let inputs = self.inputs;
        let layout = &self.inputs.profile.materials;
        match inputs.model.iter().find(|binding| same_slot(&binding.name, texture)) {
            Some(binding) if binding.has_path => {
                return (Some(binding.scale), Origin::Model, layout.sekiro_rules);
            }
            Some(binding) if layout.bare_model_scale && binding.scale != [1.0; 2] => {
                return (Some(binding.scale), Origin::Model, Mark::StandIn);
            }
            _ => {}
        }
        let slot =
            inputs.definition.textures.iter().find(|slot| same_slot(&slot.name.decode(), texture));
        if let Some(scale) = slot.and_then(|slot| slot.scale).filter(|&scale| scale != [0.0; 2]) {
            let mark = if scale.contains(&0.0) { Mark::StandIn } else { Mark::Observed };
            return (
                Some(scale.map(|axis| if axis == 0.0 { 1.0 } else { axis })),
                Origin::Definition,
                mark,
            );
        }

        let pair = |numbers: &[f32]| numbers.first_chunk::<2>().copied();
        let Some(group) = group else {
            // Whichever group it is in makes no difference if they all have one scale.
            let groups = self.names().into_iter().filter(|name| name.ends_with(GROUP_SUFFIX));
            let plain = groups
                .filter_map(|name| self.value(&name))
                .all(|(value, _)| pair(&value.to_floats()) == Some([1.0; 2]));
            return if plain {
                (Some([1.0; 2]), Origin::EngineDefault, Mark::Inferred)
            } else {
                (None, Origin::UvGroup, Mark::Observed)
            };
        };
        let name = format!("{group}{GROUP_SUFFIX}");
        if let Some((scale, origin)) =
            self.value(&name).and_then(|(value, origin)| Some((pair(&value.to_floats())?, origin)))
        {
            self.settle(&name, None);
            let origin = if origin == Origin::Override { origin } else { Origin::UvGroup };
            return (
                Some(scale),
                origin,
                if scale.contains(&0.0) { Mark::StandIn } else { Mark::Observed },
            );
        }
        match inputs.metaparam.and_then(|metaparam| {
            metaparam.parameters.iter().find(|parameter| parameter.name == name)
        }) {
            Some(parameter) => (pair(&parameter.default), Origin::MetaparamDefault, Mark::Inferred),
            None => (
                Some([1.0; 2]),
                Origin::EngineDefault,
                if group.is_empty() { layout.sekiro_rules } else { Mark::StandIn },
            ),
        }
    }
}

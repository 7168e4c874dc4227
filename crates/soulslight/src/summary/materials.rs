//! Materials, their shader files and their constants.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Serialize, Serializer};
use soulslight_engine::binding::{Gap, Mark, Origin, Reason};
use soulslight_formats::{
    dxbc::Program,
    material::{Definition, Format, Value},
    metaparam::{Kind, Metaparam},
};
use soulslight_game::{
    files::serialize_path,
    materials::{Bound, Census},
};

use crate::serialize::{Floats, floats, text};

fn value<S: Serializer>(value: &Value, out: S) -> Result<S::Ok, S::Error> {
    match value {
        Value::Bool(on) => on.serialize(out),
        Value::Ints(ints) => ints[..].serialize(out),
        Value::Floats(floats) => floats[..].exact().serialize(out),
    }
}

/// What a material holds.
#[derive(Debug, Clone, Serialize)]
pub struct MaterialSummary {
    /// `MTD` or `MATBIN`.
    pub format: &'static str,
    /// The path of the material's shader.
    pub shader: String,
    /// An MTD's description, or the path that a MATBIN was made from.
    pub description: String,
    /// The parameters.
    pub parameters: Vec<ParameterRow>,
    /// The texture slots.
    pub textures: Vec<SlotRow>,
}

/// One parameter of a material.
#[derive(Debug, Clone, Serialize)]
pub struct ParameterRow {
    /// The parameter's name.
    pub name: String,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its value.
    #[serde(serialize_with = "value")]
    pub value: Value,
}

/// One texture slot of a material.
#[derive(Debug, Clone, Serialize)]
pub struct SlotRow {
    /// The slot's name.
    pub name: String,
    /// The material's scale of the texture along U and V.
    #[serde(serialize_with = "floats")]
    pub scale: Option<[f32; 2]>,
    /// The texture's path.
    pub path: String,
}

impl From<Definition<'_>> for MaterialSummary {
    fn from(definition: Definition<'_>) -> Self {
        let parameters = definition.parameters.iter().map(|it| ParameterRow {
            name: it.name.to_string(),
            kind: it.type_name(),
            value: it.value,
        });
        let textures = definition.textures.iter().map(|it| SlotRow {
            name: it.name.to_string(),
            scale: it.scale,
            path: it.path.to_string(),
        });
        Self {
            format: if definition.format == Format::Mtd { "MTD" } else { "MATBIN" },
            shader: definition.shader.to_string(),
            description: definition.description.to_string(),
            parameters: parameters.collect(),
            textures: textures.collect(),
        }
    }
}

/// What a shader family's metaparam declares.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "METAPARAM")]
pub struct MetaparamSummary {
    /// The bytes of the family's constant buffer.
    pub buffer_size: usize,
    /// The textures.
    pub textures: Vec<SamplerRow>,
    /// The parameters that materials set.
    pub parameters: Vec<DeclaredRow>,
    /// The parameters that the engine sets at run time.
    pub dynamic_parameters: Vec<DynamicRow>,
}

/// One texture of a metaparam.
#[derive(Debug, Clone, Serialize)]
pub struct SamplerRow {
    /// The texture's register.
    pub register: usize,
    /// The slot's name.
    pub name: String,
    /// The group whose scale it takes.
    pub uv_group: String,
    /// The path of the texture that serves where a material has none.
    pub default: String,
}

/// One parameter of a metaparam.
#[derive(Debug, Clone, Serialize)]
pub struct DeclaredRow {
    /// Where the parameter begins in the buffer, in words of 4 bytes.
    pub start_word: usize,
    /// The parameter's name.
    pub name: String,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it goes into the buffer.
    pub uploaded: bool,
    /// Its value where a material has none.
    #[serde(serialize_with = "floats")]
    pub default: Vec<f32>,
}

/// One run-time parameter of a metaparam.
#[derive(Debug, Clone, Serialize)]
pub struct DynamicRow {
    /// The parameter's name.
    pub name: String,
    /// Its value until the engine sets one.
    #[serde(serialize_with = "floats")]
    pub default: [f32; 1],
}

impl From<Metaparam> for MetaparamSummary {
    fn from(metaparam: Metaparam) -> Self {
        let textures = metaparam.textures.into_iter().map(|it| SamplerRow {
            register: it.register.into(),
            name: it.name,
            uv_group: it.group,
            default: it.default,
        });
        let parameters = metaparam.parameters.into_iter().map(|it| {
            let (kind, count) = match it.kind {
                Kind::Bool => ("bool".into(), 1),
                Kind::Floats(count) => (format!("float{count}"), count.into()),
                Kind::Color { srgb: true } => ("sRGB colour".into(), 5),
                Kind::Color { srgb: false } => ("linear colour".into(), 5),
            };
            let default = it.default[..count].into();
            DeclaredRow {
                start_word: it.start,
                name: it.name,
                kind,
                uploaded: !it.renderer_only,
                default,
            }
        });
        let dynamic = metaparam.dynamic.into_iter();
        Self {
            buffer_size: metaparam.buffer_size,
            textures: textures.collect(),
            parameters: parameters.collect(),
            dynamic_parameters: dynamic
                .map(|it| DynamicRow { name: it.name, default: [it.default] })
                .collect(),
        }
    }
}

/// What a compiled shader declares.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "DXBC")]
pub struct ProgramSummary {
    /// Whether the program describes its own textures and buffers.
    pub has_reflection: bool,
    /// The parts of its container.
    pub parts: Vec<ChunkRow>,
    /// The textures that it reads.
    pub textures: Vec<RegisterRow>,
    /// Its constant buffers.
    pub buffers: Vec<BufferRow>,
    /// The members of those buffers.
    pub members: Vec<BufferMemberRow>,
}

/// One part of a shader's container.
#[derive(Debug, Clone, Serialize)]
pub struct ChunkRow {
    /// The part's four letters.
    pub tag: String,
    /// Its bytes.
    pub size: usize,
}

/// One texture of a shader.
#[derive(Debug, Clone, Serialize)]
pub struct RegisterRow {
    /// The texture's register.
    pub register: usize,
    /// The texture's name.
    pub name: String,
}

/// One constant buffer of a shader.
#[derive(Debug, Clone, Serialize)]
pub struct BufferRow {
    /// The buffer's register.
    pub register: Option<usize>,
    /// The buffer's name.
    pub name: String,
    /// Its bytes.
    pub size: usize,
}

/// One member of a constant buffer.
#[derive(Debug, Clone, Serialize)]
pub struct BufferMemberRow {
    /// The buffer's name.
    pub buffer: String,
    /// Bytes from the buffer's start.
    pub offset: usize,
    /// The member's name, after those of the structures that it is in.
    pub name: String,
    /// `float` or `integer`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// How many columns it has.
    pub columns: usize,
    /// How many rows it has.
    pub rows: usize,
    /// Whether the program reads it.
    pub read: bool,
}

impl From<Program> for ProgramSummary {
    fn from(program: Program) -> Self {
        let has_reflection = program.reflection.is_some();
        let reflection = program.reflection.unwrap_or_default();
        let members = reflection.buffers.iter().flat_map(|buffer| {
            buffer.members.iter().map(|it| BufferMemberRow {
                buffer: buffer.name.clone(),
                offset: it.offset,
                name: it.path.clone(),
                kind: if it.is_float { "float" } else { "integer" },
                columns: it.columns,
                rows: it.rows,
                read: it.used,
            })
        });
        let buffers = reflection.buffers.iter().map(|it| BufferRow {
            register: it.register,
            name: it.name.clone(),
            size: it.size,
        });
        Self {
            has_reflection,
            parts: program.parts.into_iter().map(|(tag, size)| ChunkRow { tag, size }).collect(),
            buffers: buffers.collect(),
            members: members.collect(),
            textures: reflection
                .textures
                .into_iter()
                .map(|(name, register)| RegisterRow { register, name })
                .collect(),
        }
    }
}

/// The constants that the game uploads for a material.
#[derive(Debug, Clone, Serialize)]
pub struct BindingSummary {
    /// Where the material came from.
    #[serde(serialize_with = "serialize_path")]
    pub material: PathBuf,
    /// `sekiro` or `elden-ring`.
    pub game: &'static str,
    /// The shader family.
    pub family: String,
    /// Where the metaparam came from.
    pub metaparam: Option<String>,
    /// Where the pixel program came from.
    pub program: Option<String>,
    /// The constants.
    pub constants: Vec<ConstantRow>,
    /// The textures' rows of `FC_TextureTilingScale`.
    pub tiling: Vec<TilingRow>,
    /// The parameters that went into no buffer.
    pub unplaced: Vec<UnplacedRow>,
}

/// One constant of a bound material.
#[derive(Debug, Clone, Serialize)]
pub struct ConstantRow {
    /// The game's name for the buffer.
    pub buffer: &'static str,
    /// Bytes from the buffer's start, where that is known.
    pub offset: Option<usize>,
    /// The constant's name.
    pub name: String,
    /// Its value.
    #[serde(serialize_with = "value")]
    pub value: Value,
    /// Its words in hex.
    pub words: Vec<String>,
    /// Where the value came from.
    #[serde(serialize_with = "text")]
    pub from: Origin,
    /// How sure its rule and its place are.
    #[serde(serialize_with = "text")]
    pub mark: Mark,
    /// How the value was converted.
    pub rule: &'static str,
}

/// One texture's tiling. Without a metaparam it may not be known.
#[derive(Debug, Clone, Serialize)]
pub struct TilingRow {
    /// The texture's register.
    pub register: Option<usize>,
    /// The slot's name.
    pub texture: String,
    /// The scale along U and V, and then the offset.
    #[serde(serialize_with = "floats")]
    pub row: Option<[f32; 4]>,
    /// Where the scale came from.
    pub from: String,
    /// How sure its rule is.
    pub mark: Option<String>,
}

/// A parameter that went into no buffer.
#[derive(Debug, Clone, Serialize)]
pub struct UnplacedRow {
    /// The parameter's name.
    pub name: String,
    /// Its value.
    #[serde(serialize_with = "value")]
    pub value: Value,
    /// Why it has no place.
    #[serde(serialize_with = "text")]
    pub reason: Reason,
}

impl From<&Bound> for BindingSummary {
    fn from(bound: &Bound) -> Self {
        let constants = bound.binding.constants.iter().map(|it| ConstantRow {
            buffer: it.buffer.name(),
            offset: it.offset,
            name: it.name.clone(),
            value: it.value,
            words: it.words().iter().map(|word| format!("{word:08x}")).collect(),
            from: it.origin,
            mark: it.mark,
            rule: it.rule,
        });
        let tiling = bound.binding.tiling.iter().map(|it| TilingRow {
            register: it.register,
            texture: it.texture.clone(),
            row: it.row(),
            from: it.scale.map_or("needs the metaparam".into(), |_| it.origin.to_string()),
            mark: it.scale.map(|_| it.mark.to_string()),
        });
        let unplaced = bound.binding.unplaced.iter().map(|it| UnplacedRow {
            name: it.name.clone(),
            value: it.value,
            reason: it.reason,
        });
        Self {
            material: bound.material.clone(),
            game: bound.profile.id,
            family: bound.family.clone(),
            metaparam: bound.metaparam.as_ref().map(|path| path.display().to_string()),
            program: bound.program.as_ref().map(|path| path.display().to_string()),
            constants: constants.collect(),
            tiling: tiling.collect(),
            unplaced: unplaced.collect(),
        }
    }
}

/// What a binder's materials hold, and which values the known rules do not cover.
#[derive(Debug, Clone, Serialize)]
pub struct CensusSummary {
    /// The binder or the material.
    #[serde(serialize_with = "serialize_path")]
    pub file: PathBuf,
    /// How many materials were read.
    pub materials: usize,
    /// How many shader families they have.
    pub families: usize,
    /// How many parameters they have of each type.
    pub parameters: BTreeMap<&'static str, usize>,
    /// How many texture slots they have.
    pub textures: usize,
    /// How many have oddities that do no harm.
    pub with_wrong_lengths_or_a_stale_tail: usize,
    /// The values that no known rule covers.
    pub findings: Vec<UncoveredRow>,
    /// The members that could not be read.
    pub unreadable: Vec<UnreadableMaterialRow>,
}

/// A value that no known rule covers.
#[derive(Debug, Clone, Serialize)]
pub struct UncoveredRow {
    /// The material's file name.
    pub material: String,
    /// The parameter or the texture slot.
    pub name: String,
    /// Its value.
    #[serde(serialize_with = "value")]
    pub value: Value,
    /// What is not known about it.
    #[serde(serialize_with = "text")]
    pub finding: Gap,
}

/// A material that could not be read.
#[derive(Debug, Clone, Serialize)]
pub struct UnreadableMaterialRow {
    /// The material's file name.
    pub material: String,
    /// Why it could not be read.
    pub error: String,
}

impl From<Census> for CensusSummary {
    fn from(census: Census) -> Self {
        let findings = census.findings.into_iter().map(|it| UncoveredRow {
            material: it.material,
            name: it.name,
            value: it.value,
            finding: it.gap,
        });
        let unreadable = census.unreadable.into_iter();
        Self {
            file: census.path,
            materials: census.materials,
            families: census.families.len(),
            parameters: census.parameters,
            textures: census.textures,
            with_wrong_lengths_or_a_stale_tail: census.untidy,
            findings: findings.collect(),
            unreadable: unreadable
                .map(|(material, error)| UnreadableMaterialRow { material, error })
                .collect(),
        }
    }
}

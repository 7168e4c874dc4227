//! From a material to the constants that the game uploads. `docs/materials.md` gives the rules.
//!
//! ```
//! use soulslight_engine::{Profile, binding::{Buffer, Inputs, bind}};
//! use soulslight_formats::material::{Definition, Format, Parameter, Value};
//!
//! let alpha_reference = Parameter::new("g_AlphaRef", Value::ints(&[128, 0]));
//! let leaf = Definition::new(Format::Mtd, vec![alpha_reference]);
//! let binding = bind(&Inputs::new(&Profile::SEKIRO, &leaf))?;
//! let expected = (128.0_f32 - 0.0001) / 255.0;
//! assert_eq!(binding.bytes(Buffer::Material)[80..84], expected.to_le_bytes());
//! # Ok::<(), soulslight_engine::binding::Mismatch>(())
//! ```

mod binder;
mod constants;
mod coverage;
mod tiling;

use std::fmt;

use soulslight_formats::{
    dxbc::Reflection,
    material::{Definition, Value},
    metaparam::Metaparam,
};

use crate::Profile;
pub use crate::mark::Mark;
use binder::Binder;
pub use coverage::{Gap, gaps};
pub use tiling::{ModelTexture, TilingRow, centered};

/// Everything that binding may use. What is not given is never guessed.
#[derive(Debug, Clone, Copy)]
pub struct Inputs<'a> {
    /// The game.
    pub profile: &'a Profile,
    /// The material.
    pub definition: &'a Definition<'a>,
    /// The metaparam of the material's shader family: sRGB flags, defaults, UV groups, and Elden
    /// Ring's offsets.
    pub metaparam: Option<&'a Metaparam>,
    /// The reflection of the material's pixel shader, which gives Sekiro's offsets.
    pub program: Option<&'a Reflection>,
    /// The texture bindings of the model that uses the material.
    pub model: &'a [ModelTexture],
    /// Values set at run time, by the name of a parameter or a `CAParam`. They are converted as
    /// the material's own would be.
    pub overrides: &'a [(String, Value)],
}

impl<'a> Inputs<'a> {
    /// The inputs for a material with no metaparam, shader, model or overrides.
    pub fn new(profile: &'a Profile, definition: &'a Definition<'a>) -> Self {
        Self { profile, definition, metaparam: None, program: None, model: &[], overrides: &[] }
    }
}

/// One of a material's constant buffers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Buffer {
    /// `cbMtdParam`, at b3.
    Material,
    /// `cbTextureTilingScale`, at b1.
    Tiling,
    /// `cbMatDynParam`, at b2.
    Dynamic,
}

impl Buffer {
    /// All three buffers.
    pub const ALL: [Self; 3] = [Self::Material, Self::Tiling, Self::Dynamic];

    /// The game's name for the buffer.
    pub fn name(self) -> &'static str {
        ["cbMtdParam", "cbTextureTilingScale", "cbMatDynParam"][self as usize]
    }
}

/// Where a value came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The caller's run-time overrides.
    Override,
    /// The model's texture binding.
    Model,
    /// The material.
    Definition,
    /// The material's parameter for the texture's UV group.
    UvGroup,
    /// The metaparam's default.
    MetaparamDefault,
    /// What the engine uses when nothing says otherwise.
    EngineDefault,
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            ["override", "model", "material", "UV group", "metaparam default", "engine default"];
        out.write_str(names[*self as usize])
    }
}

/// A value as it is uploaded.
#[derive(Debug, Clone, PartialEq)]
pub struct Constant {
    /// The constant's name in the metaparam, or in the shader for a fixed member.
    pub name: String,
    /// The buffer that holds the constant.
    pub buffer: Buffer,
    /// Bytes from the buffer's start, or `None` if the inputs do not say.
    pub offset: Option<usize>,
    /// Floats, or a switch, which is the word 0 or 1.
    pub value: Value,
    /// Where the value came from.
    pub origin: Origin,
    /// How the value was converted.
    pub rule: &'static str,
    /// The confidence of the constant's rule or of its offset, whichever is lower.
    pub mark: Mark,
}

impl Constant {
    /// The constant's 32-bit words, as they are uploaded.
    pub fn words(&self) -> Vec<u32> {
        match self.value {
            Value::Bool(on) => vec![on.into()],
            value => value.to_floats().iter().map(|float| float.to_bits()).collect(),
        }
    }
}

/// A parameter or an override that is in no buffer.
#[derive(Debug, Clone, PartialEq)]
pub struct Unplaced {
    /// The name of the parameter or the override.
    pub name: String,
    /// The value as it was given.
    pub value: Value,
    /// Why the value is in no buffer.
    pub reason: Reason,
}

/// Why a parameter is in no buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// The metaparam says that the parameter is for the renderer only.
    RendererOnly,
    /// The parameter's offset, or a colour's sRGB flag, is in a metaparam that was not given.
    NeedsMetaparam,
    /// The parameter's offset is in a shader that was not given.
    NeedsProgram,
    /// The shader has no member with the parameter's name.
    NotInProgram,
    /// Neither the metaparam nor a known rule uses the parameter.
    Unused,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::RendererOnly => "for the renderer only",
            Self::NeedsMetaparam => "needs the metaparam",
            Self::NeedsProgram => "needs the program",
            Self::NotInProgram => "not in this program",
            Self::Unused => "no known rule uploads it",
        })
    }
}

/// The metaparam or the program does not have the layout that the rules assume.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch(String);

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mismatch {}

/// What the game uploads for one material.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Binding {
    /// The constants, by buffer and offset. Those with no known offset come last.
    pub constants: Vec<Constant>,
    /// The textures' tiling rows, by register. Those with no known register come last.
    pub tiling: Vec<TilingRow>,
    /// The parameters and overrides that found no place.
    pub unplaced: Vec<Unplaced>,
    /// The parameters that lie past the size that their metaparam states, which no program
    /// confirms. That size may not be the whole buffer's, so they are placed all the same.
    pub past_stated_size: Vec<String>,
    /// The sizes that the metaparam or the program declares, in bytes.
    sizes: [usize; 3],
}

/// Works out every constant that `inputs` allow.
pub fn bind(inputs: &Inputs<'_>) -> Result<Binding, Mismatch> {
    let mut binder = Binder::new(inputs);
    binder.bind_parameters()?;
    binder.bind_fixed()?;
    binder.bind_dynamic()?;
    binder.bind_tiling()?;
    binder.finish()
}

impl Binding {
    /// A buffer's bytes, at its declared size or else up to its last known word. Words that no
    /// known rule sets are 0.
    pub fn bytes(&self, buffer: Buffer) -> Vec<u8> {
        let mut bytes = vec![0; self.sizes[buffer as usize]];
        let constants = self.constants.iter().filter(|constant| constant.buffer == buffer);
        let rows = self.tiling.iter().filter(|_| buffer == Buffer::Tiling);
        let placed = (constants.filter_map(|constant| Some((constant.offset?, constant.words()))))
            .chain(
                rows.filter_map(|row| {
                    Some((16 * row.register?, row.row()?.map(f32::to_bits).into()))
                }),
            );
        for (offset, words) in placed {
            bytes.resize(bytes.len().max((offset + 4 * words.len()).next_multiple_of(16)), 0);
            bytes[offset..][..4 * words.len()].copy_from_slice(bytemuck::cast_slice(&words));
        }
        bytes
    }

    fn first_float(&self, wanted: impl Fn(&Constant) -> bool) -> Option<f32> {
        self.constants.iter().find(|constant| wanted(constant))?.value.to_floats().first().copied()
    }

    /// The alpha below which a pixel is discarded, or `None` if the material has no alpha test.
    pub fn alpha_reference(&self) -> Option<f32> {
        self.first_float(|constant| constant.name == constants::ALPHA_REF)
            .filter(|&reference| reference > 0.0)
    }

    /// How far a blood decal is blended in, from 0.
    pub fn blood_amount(&self) -> f32 {
        self.first_float(|constant| constant.name == constants::BLOOD_AMOUNT).unwrap_or(0.0)
    }

    /// The factor on the albedo: the first three components of the `CAParam` `color_0`, or 1.
    pub fn albedo_multiplier(&self) -> glam::Vec3 {
        let component = |ending: &str| {
            self.first_float(|it| it.buffer == Buffer::Dynamic && it.name.ends_with(ending))
        };
        ["_color_0_0", "_color_0_1", "_color_0_2"]
            .map(|ending| component(ending).unwrap_or(1.0))
            .into()
    }

    /// The row of the texture slot called `name`: scale, then offset. It is the identity if the
    /// slot or its scale is not known.
    pub fn tiling_of(&self, name: &str) -> [f32; 4] {
        let row = self.tiling.iter().find(|row| tiling::same_slot(&row.texture, name));
        row.and_then(TilingRow::row).unwrap_or(centered([1.0; 2]))
    }
}

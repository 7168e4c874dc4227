//! Material definitions: Sekiro's MTD and Elden Ring's MATBIN, read into one type.

mod matbin;
mod mtd;

use crate::{Result, Text, file_stem};

/// The `g_BlendMode` of a material that is blended over what lies behind it.
const ALPHA_BLENDED: i32 = 2;

/// Which format a definition came in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// MTD, the format of Sekiro and older games.
    Mtd,
    /// MATBIN, the format of Elden Ring.
    Matbin,
}

/// A material's authored values, borrowed from its file.
#[derive(Debug, Clone, PartialEq)]
pub struct Definition<'a> {
    /// The file format that the definition came in.
    pub format: Format,
    /// The path of the material's shader, ending in `.spx`.
    pub shader: Text<'a>,
    /// An MTD's description, or the path of a MATBIN's source.
    pub description: Text<'a>,
    /// The material's named values, in file order.
    pub parameters: Vec<Parameter<'a>>,
    /// The material's texture slots, in file order.
    pub textures: Vec<TextureSlot<'a>>,
    /// Whether the file has an MTD's overstated lengths or a MATBIN's stale tail. Neither does
    /// harm.
    pub untidy: bool,
}

/// A named value of a material.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter<'a> {
    /// The parameter's name, such as `g_AlphaRef`.
    pub name: Text<'a>,
    /// The parameter's value, as far as the file holds it.
    pub value: Value,
    /// How many numbers the parameter's type has. One shipped value holds fewer.
    pub declared: u8,
}

/// A texture that a material names, or leaves to the model.
#[derive(Debug, Clone, PartialEq)]
pub struct TextureSlot<'a> {
    /// The slot's name, such as `..._Texture2D_7_AlbedoMap`.
    pub name: Text<'a>,
    /// The texture's path, often empty.
    pub path: Text<'a>,
    /// Repeats along U and V, where (0, 0) means unset. `None` for an MTD slot that stores no
    /// scale.
    pub scale: Option<[f32; 2]>,
}

/// Up to five numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Few<T> {
    values: [T; 5],
    count: u8,
}

impl<T: Copy + Default> FromIterator<T> for Few<T> {
    /// Keeps the first five.
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let mut values = [T::default(); 5];
        let count = values.iter_mut().zip(numbers).map(|(slot, number)| *slot = number).count();
        Self { values, count: count as u8 }
    }
}

impl<T> std::ops::Deref for Few<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[..self.count.into()]
    }
}

/// A parameter's value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// A switch.
    Bool(bool),
    /// One or two integers.
    Ints(Few<i32>),
    /// One to four floats, or five for red, green, blue, alpha and intensity.
    Floats(Few<f32>),
}

impl Value {
    /// A value of the first five of `numbers`, as floats.
    pub fn floats(numbers: &[f32]) -> Self {
        Self::Floats(numbers.iter().copied().collect())
    }

    /// A value of the first five of `numbers`, as integers.
    pub fn ints(numbers: &[i32]) -> Self {
        Self::Ints(numbers.iter().copied().collect())
    }

    /// How many numbers the value has. A switch has one.
    #[inline]
    pub fn count(&self) -> usize {
        match self {
            Self::Bool(_) => 1,
            Self::Ints(numbers) => numbers.len(),
            Self::Floats(numbers) => numbers.len(),
        }
    }

    /// The value's numbers as floats. A switch is 0 or 1.
    pub fn to_floats(self) -> Few<f32> {
        match self {
            Self::Bool(on) => [f32::from(on)].into_iter().collect(),
            Self::Ints(numbers) => numbers.iter().map(|&number| number as f32).collect(),
            Self::Floats(numbers) => numbers,
        }
    }

    #[inline]
    fn from_words(floats: bool, bytes: &[u8]) -> Self {
        let words = bytes.as_chunks::<4>().0.iter().copied();
        if floats {
            Self::Floats(words.map(f32::from_le_bytes).collect())
        } else {
            Self::Ints(words.map(i32::from_le_bytes).collect())
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numbers: Vec<String> = match self {
            Self::Bool(on) => vec![on.to_string()],
            Self::Ints(numbers) => numbers.iter().map(i32::to_string).collect(),
            Self::Floats(numbers) => numbers.iter().map(f32::to_string).collect(),
        };
        out.write_str(&numbers.join(", "))
    }
}

impl<'a> Parameter<'a> {
    /// A parameter whose type has as many numbers as `value`.
    pub fn new(name: impl Into<Text<'a>>, value: Value) -> Self {
        Self { name: name.into(), value, declared: value.count() as u8 }
    }

    /// The name of the parameter's type, such as `bool`, `int2` or `float4`.
    #[inline]
    pub fn type_name(&self) -> &'static str {
        match (self.value, usize::from(self.declared).clamp(1, 5) - 1) {
            (Value::Bool(_), _) => "bool",
            (Value::Ints(_), index) => ["int", "int2", "int3", "int4", "int5"][index],
            (Value::Floats(_), index) => ["float", "float2", "float3", "float4", "float5"][index],
        }
    }
}

impl<'a> Definition<'a> {
    /// A definition with `parameters`, and no shader, description or textures.
    pub fn new(format: Format, parameters: Vec<Parameter<'a>>) -> Self {
        Self {
            format,
            shader: Text::default(),
            description: Text::default(),
            parameters,
            textures: Vec::new(),
            untidy: false,
        }
    }

    /// Whether `bytes` begin as an MTD or a MATBIN does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(matbin::MAGIC) || mtd::matches(bytes)
    }

    /// Reads an MTD or a MATBIN, whichever the bytes are.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        // An MTD begins with zeros.
        if bytes.first() == Some(&0) { mtd::parse(bytes) } else { matbin::parse(bytes) }
    }

    /// The name of the material's shader, such as `C[DetailBlend]`.
    pub fn family(&self) -> String {
        file_stem(&self.shader.decode()).to_owned()
    }

    /// Whether the material is drawn by the forward pass, rather than into the G-buffer.
    pub fn draws_forward(&self) -> bool {
        self.get("g_GX_ForwardRendering") == Some(Value::Bool(true))
            || self.get("g_BlendMode") == Some(Value::ints(&[ALPHA_BLENDED]))
    }

    /// The value of the parameter called `name`, or `None` if the material has no such parameter.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.parameters
            .iter()
            .find(|parameter| parameter.name.decode() == name)
            .map(|parameter| parameter.value)
    }
}

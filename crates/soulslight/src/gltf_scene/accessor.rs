//! Typed arrays in buffers. All bounds are checked on opening, so reading cannot fail.

use super::{Object, Result, Source};

/// Elements that an accessor may add to those that the file stores, where it alone sets a length.
const MAX_IMPLIED_ZEROS: usize = 1 << 16;

pub(super) struct Accessor<'a> {
    count: usize,
    /// Components to an element.
    width: usize,
    source: &'a Source<'a>,
    object: Object<'a>,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    /// Rising indices, and the elements that replace those.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
    /// What makes 1 of a normalized integer.
    unit: Option<f32>,
}

impl<'a> Accessor<'a> {
    /// The accessor whose index `owner` has at `path`. Its type must be one of `types`.
    pub fn open(
        source: &'a Source,
        owner: &Object<'a>,
        path: &str,
        types: &[&str],
    ) -> Result<Option<Self>> {
        let Some(object) = owner.follow(path, "accessors")? else { return Ok(None) };
        source.spend_on_objects(&object, 1)?;
        let width = match object.need("type")? {
            found if !types.contains(&found) => {
                let expected = types.join(" or ");
                return Err(object.invalid(format!("{path} is {found:?}, expected {expected}")));
            }
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 1,
        };
        let (count, component) = (object.need("count")?, Component::of(&object)?);
        let elements = |part: &Object, component, width, count| {
            Elements::open(source, part, component, width, count)
        };
        let dense = object.find("bufferView").map(|_| elements(&object, component, width, count));
        let mut sparse = None;
        if let (Some(indices), Some(values)) =
            (object.part("sparse.indices"), object.part("sparse.values"))
        {
            let length = object.need("sparse.count")?;
            let indices = elements(&indices, Component::of(&indices)?, 1, length)?;
            source.spend(&object, length, size_of::<u32>())?;
            let indices: Vec<u32> = (0..length).map(|i| indices.get::<1>(i)[0] as u32).collect();
            if !indices.is_sorted() || indices.last().is_some_and(|&last| last as usize >= count) {
                return Err(object.invalid("its sparse indices are out of order or out of range"));
            }
            sparse = Some((indices, elements(&values, component, width, length)?));
        }
        let unit = if object.or("normalized", false)? { component.unit() } else { None };
        Ok(Some(Self { count, width, source, dense: dense.transpose()?, object, sparse, unit }))
    }

    /// How many elements it has, as a length that is safe to allocate.
    pub fn count(&self) -> Result<usize> {
        let stored = self.sparse.as_ref().map_or(0, |(indices, _)| indices.len());
        if self.dense.is_none() && self.count > stored + MAX_IMPLIED_ZEROS {
            return Err(self.object.invalid(format!("it has {} elements but no data", self.count)));
        }
        Ok(self.count)
    }

    /// The elements at `picks`, or all of them, after checking that there are `count`. A component
    /// that the type lacks is 1, as a colour's alpha is.
    pub fn floats<const N: usize, T: From<[f32; N]>>(
        &self,
        count: usize,
        picks: Option<&[u32]>,
    ) -> Result<Vec<T>> {
        if self.count != count {
            let problem = format!("it has {} elements, expected {count}", self.count);
            return Err(self.object.invalid(problem));
        }
        let float = |value: f64| match self.unit {
            Some(unit) => (value as f32 / unit).clamp(-1.0, 1.0),
            None => value as f32,
        };
        let element = |index| {
            let mut element = self.get::<N>(index).map(float);
            element[self.width.min(N)..].fill(1.0);
            T::from(element)
        };
        self.source.spend(&self.object, picks.map_or(count, <[u32]>::len), size_of::<T>())?;
        Ok(match picks {
            Some(picks) => picks.iter().map(|&index| element(index as usize)).collect(),
            None => (0..count).map(element).collect(),
        })
    }

    /// All elements, as vertex indices.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.source.spend(&self.object, self.count()?, size_of::<u32>())?;
        Ok((0..self.count).map(|index| self.get::<1>(index)[0] as u32).collect())
    }

    #[inline]
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        if let Some((indices, values)) = &self.sparse
            && let Ok(slot) = indices.binary_search(&(index as u32))
        {
            return values.get(slot);
        }
        self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index))
    }
}

/// Elements that lie in a buffer view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
    width: usize,
}

impl<'a> Elements<'a> {
    fn open(
        source: &'a Source,
        owner: &Object,
        component: Component,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let view = owner.require("bufferView", "bufferViews")?;
        let size = component.size() * width;
        let stride = view.or("byteStride", 0)?.max(size);
        let start: usize = owner.or("byteOffset", 0)?;
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let (bytes, end) = (source.view(&view)?, start.saturating_add(length));
        let short = || view.invalid(format!("it has {} bytes and needs {end}", bytes.len()));
        Ok(Self { bytes: bytes.get(start..end).ok_or_else(short)?, stride, component, width })
    }

    /// An `f64` holds every kind of component exactly.
    #[inline]
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let bytes = &self.bytes[index * self.stride..];
        std::array::from_fn(|lane| match self.component {
            _ if lane >= self.width => 0.0,
            Component::I8 => i8::from_le_bytes(bytes.as_chunks().0[lane]).into(),
            Component::U8 => bytes[lane].into(),
            Component::I16 => i16::from_le_bytes(bytes.as_chunks().0[lane]).into(),
            Component::U16 => u16::from_le_bytes(bytes.as_chunks().0[lane]).into(),
            Component::U32 => u32::from_le_bytes(bytes.as_chunks().0[lane]).into(),
            Component::F32 => f32::from_le_bytes(bytes.as_chunks().0[lane]).into(),
        })
    }
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(object: &Object) -> Result<Self> {
        Ok(match object.need::<u32>("componentType")? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(object.invalid(format!("componentType {other} is unknown"))),
        })
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4][self as usize]
    }

    fn unit(self) -> Option<f32> {
        [127.0, 255.0, 32767.0, 65535.0].get(self as usize).copied()
    }
}

//! Typed arrays in buffers. All bounds are checked on opening, so reading cannot fail.

use gltf_json::{
    self as json, Index,
    accessor::{ComponentType as Component, GenericComponentType, Type, sparse::Sparse},
    buffer::View,
    validation::{Checked::Valid, USize64},
};

use super::{Assets, Item, Result};

/// Elements that an accessor may add to those that the file stores, where it alone sets a length.
const MAX_IMPLIED_ZEROS: usize = 1 << 16;

pub(super) struct Accessor<'a> {
    count: usize,
    /// Components to an element.
    width: usize,
    assets: &'a Assets<'a>,
    object: Item<'a, json::Accessor>,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    /// Rising indices, and the elements that replace those.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
    /// What makes 1 of a normalized integer.
    unit: Option<f32>,
}

impl<'a> Accessor<'a> {
    /// The accessor at `index`, if `owner` has one. Its type must be one of `types`.
    pub fn open<T>(
        assets: &'a Assets,
        owner: &Item<T>,
        index: Option<Index<json::Accessor>>,
        types: &[Type],
    ) -> Result<Option<Self>> {
        let Some(index) = index else { return Ok(None) };
        let object = owner.follow(&assets.accessors, index)?;
        assets.spend_on_objects(&object, 1)?;
        let width = match object.type_ {
            Valid(found) if types.contains(&found) => found.multiplicity(),
            _ => return Err(object.invalid(format!("its type must be one of {types:?}"))),
        };
        let unknown = || Err(object.invalid("its componentType is unknown"));
        let Valid(GenericComponentType(component)) = object.component_type else {
            return unknown();
        };
        let elements = |view, start: USize64, component, width, count| {
            let view = object.follow(&assets.views, view)?;
            Elements::open(assets, &view, start.0 as usize, component, width, count)
        };
        let count = object.count.0 as usize;
        let start = object.byte_offset.unwrap_or_default();
        let dense = object.buffer_view.map(|view| elements(view, start, component, width, count));
        let dense = dense.transpose()?;
        let mut sparse = None;
        if let Some(Sparse { count: length, indices, values, .. }) = &object.sparse {
            let length = length.0 as usize;
            let Valid(kind) = indices.component_type else { return unknown() };
            let indices = elements(indices.buffer_view, indices.byte_offset, kind.0, 1, length)?;
            assets.spend(&object, length, size_of::<u32>())?;
            let indices: Vec<u32> = (0..length).map(|i| indices.get::<1>(i)[0] as u32).collect();
            if !indices.is_sorted() || indices.last().is_some_and(|&last| last as usize >= count) {
                return Err(object.invalid("its sparse indices are out of order or out of range"));
            }
            let values = elements(values.buffer_view, values.byte_offset, component, width, length);
            sparse = Some((indices, values?));
        }
        let unit = match component {
            _ if !object.normalized => None,
            Component::I8 => Some(127.0),
            Component::U8 => Some(255.0),
            Component::I16 => Some(32767.0),
            Component::U16 => Some(65535.0),
            Component::U32 | Component::F32 => None,
        };
        Ok(Some(Self { count, width, assets, dense, object, sparse, unit }))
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
        self.assets.spend(&self.object, picks.map_or(count, <[u32]>::len), size_of::<T>())?;
        Ok(match picks {
            Some(picks) => picks.iter().map(|&index| element(index as usize)).collect(),
            None => (0..count).map(element).collect(),
        })
    }

    /// All elements, as vertex indices.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.assets.spend(&self.object, self.count()?, size_of::<u32>())?;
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
        assets: &'a Assets,
        view: &Item<View>,
        start: usize,
        component: Component,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let size = component.size() * width;
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size);
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let bytes = assets.view(view)?;
        let end = start.saturating_add(length);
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

//! Reads accessors: interleaved or packed, dense or sparse, of any component type.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned;

use super::document::Document;
use super::schema::{Accessor, Attributes, Sparse, follow};
use crate::import::MAX_VERTICES;

/// An accessor with no buffer view is all zeros, so nothing in the file bounds its size.
const MAX_ZEROS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

/// How one element is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: Component,
    width: usize,
    normalized: bool,
}

/// Which elements of some accessors are wanted. Many primitives may share one array of vertices,
/// and none should pay for it all.
pub struct Selection {
    /// How many elements each accessor has.
    pub count: usize,
    /// Rising. Without it, all are wanted.
    some: Option<Vec<u32>>,
}

impl Selection {
    pub fn all(count: usize) -> Self {
        Self { count, some: None }
    }

    /// Enough for these indices, which then count within it.
    pub fn around(indices: &mut [u32], count: usize) -> Self {
        if count <= indices.len() {
            return Self::all(count);
        }
        let mut some = indices.to_vec();
        some.sort_unstable();
        some.dedup();
        for index in indices {
            *index = some.partition_point(|it| it < index) as u32;
        }
        Self {
            count,
            some: Some(some),
        }
    }

    /// The accessor's index of what is at a place among those wanted.
    pub fn element(&self, place: usize) -> usize {
        self.some.as_ref().map_or(place, |it| it[place] as usize)
    }

    fn elements(&self) -> impl ExactSizeIterator<Item = usize> {
        let length = self.some.as_ref().map_or(self.count, Vec::len);
        (0..length).map(|place| self.element(place))
    }

    fn place_of(&self, element: u32) -> Option<usize> {
        let some = self.some.as_ref();
        some.map_or(Some(element as usize), |it| it.binary_search(&element).ok())
    }
}

impl Document<'_> {
    /// The number of elements in an accessor, without reading them.
    pub fn count(&self, index: usize) -> Result<usize> {
        let accessor = follow(&self.root.accessors, index, "accessor")?;
        let count = accessor.count;
        let stored = accessor.sparse.as_ref().map_or(0, |it| it.count);
        ensure!(
            accessor.buffer_view.is_some() || count <= MAX_ZEROS.max(stored),
            "accessor {index} claims {count} elements, and has no data for them"
        );
        Ok(count)
    }

    /// An accessor's elements, which must have `N` components. Three will do for four, with 1 as
    /// the last, since that is how a colour without alpha is stored.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        self.select(index, &Selection::all(self.count(index)?))
    }

    /// Some elements of the attribute called `name`, if there is one.
    pub fn attribute<const N: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
        wanted: &Selection,
    ) -> Result<Option<Vec<[f64; N]>>> {
        let Some(&accessor) = attributes.get(name) else {
            return Ok(None);
        };
        let (found, count) = (
            follow(&self.root.accessors, accessor, "accessor")?.count,
            wanted.count,
        );
        ensure!(
            found == count,
            "{name} has {found} elements where {count} are needed"
        );
        let elements = self.select(accessor, wanted);
        elements.map(Some).with_context(|| name.to_owned())
    }

    fn select<const N: usize>(&self, index: usize, wanted: &Selection) -> Result<Vec<[f64; N]>> {
        self.elements(&self.root.accessors[index], wanted)
            .with_context(|| format!("accessor {index}"))
    }

    fn elements<const N: usize>(
        &self,
        accessor: &Accessor,
        wanted: &Selection,
    ) -> Result<Vec<[f64; N]>> {
        let count = accessor.count;
        ensure!(
            count <= MAX_VERTICES,
            "it has {count} elements, and the limit is {MAX_VERTICES}"
        );
        let width = match (accessor.shape.as_str(), N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 4) => 3,
            (shape, _) => bail!("it is a {shape} where {N} components are needed"),
        };
        let layout = Layout {
            component: Component::new(accessor.component_type)?,
            width,
            normalized: accessor.normalized,
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.dense(view, accessor.byte_offset, wanted, layout)?,
            None => {
                vec![std::array::from_fn(|lane| f64::from(lane >= width)); wanted.elements().len()]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, layout, wanted, &mut elements)?;
        }
        Ok(elements)
    }

    fn substitute<const N: usize>(
        &self,
        sparse: &Sparse,
        layout: Layout,
        wanted: &Selection,
        elements: &mut [[f64; N]],
    ) -> Result<()> {
        let (
            Sparse {
                indices, values, ..
            },
            all,
        ) = (sparse, &Selection::all(sparse.count));
        ensure!(
            all.count <= wanted.count,
            "it has more sparse values than elements"
        );
        let index_layout = Layout {
            component: Component::new(indices.component_type)?,
            width: 1,
            normalized: false,
        };
        let indices = self.dense(indices.buffer_view, indices.byte_offset, all, index_layout)?;
        let values = self.dense(values.buffer_view, values.byte_offset, all, layout)?;
        for ([index], value) in indices.into_iter().zip(values) {
            ensure!(
                index < wanted.count as f64,
                "the sparse index {index} is out of range"
            );
            if let Some(place) = wanted.place_of(index as u32) {
                elements[place] = value;
            }
        }
        Ok(())
    }

    fn dense<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        wanted: &Selection,
        layout: Layout,
    ) -> Result<Vec<[f64; N]>> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size() * layout.width;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(
            stride >= size,
            "its elements are wider than the stride of buffer view {view}"
        );
        let bytes = bytes.get(offset..).unwrap_or_default();
        let room = bytes
            .len()
            .checked_sub(size)
            .map_or(0, |it| it / stride + 1);
        ensure!(
            wanted.count <= room,
            "it reaches past the end of buffer view {view}"
        );
        let decode = |element| layout.decode(&bytes[element * stride..][..size]);
        Ok(wanted.elements().map(decode).collect())
    }
}

impl Layout {
    fn decode<const N: usize>(self, bytes: &[u8]) -> [f64; N] {
        let (mut element, size) = ([1.0; N], self.component.size());
        for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(size)) {
            *value = match self.component.decode(bytes) {
                (raw, Some(full_scale)) if self.normalized => (raw / full_scale).max(-1.0),
                (raw, _) => raw,
            };
        }
        element
    }
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("{code} is not a component type"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value, and the one that means 1 if the accessor is normalised.
    fn decode(self, bytes: &[u8]) -> (f64, Option<f64>) {
        match self {
            Self::I8 => (bytes[0].cast_signed().into(), Some(127.0)),
            Self::U8 => (bytes[0].into(), Some(255.0)),
            Self::I16 => (
                i16::from_le(pod_read_unaligned(bytes)).into(),
                Some(32767.0),
            ),
            Self::U16 => (
                u16::from_le(pod_read_unaligned(bytes)).into(),
                Some(65535.0),
            ),
            Self::U32 => (u32::from_le(pod_read_unaligned(bytes)).into(), None),
            Self::F32 => (f32::from_le_bytes(pod_read_unaligned(bytes)).into(), None),
        }
    }
}

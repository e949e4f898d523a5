//! Reads accessors: interleaved or packed, dense or sparse, of any component type.

use anyhow::{Context, Result, bail, ensure};

use super::document::Document;
use super::schema::{Accessor, Sparse, follow};
use crate::import::MAX_VERTICES;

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

impl Document<'_> {
    /// The number of elements in an accessor, without reading them.
    pub fn count(&self, index: usize) -> Result<usize> {
        Ok(follow(&self.root.accessors, index, "accessor")?.count)
    }

    /// An accessor's elements, which must have `N` components. Three will do for four, with 1 as
    /// the last, since that is how a colour without alpha is stored.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = follow(&self.root.accessors, index, "accessor")?;
        self.elements(accessor)
            .with_context(|| format!("accessor {index}"))
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let Accessor {
            count,
            byte_offset,
            normalized,
            ..
        } = *accessor;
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
            normalized,
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.dense(view, byte_offset, count, layout)?,
            None => vec![std::array::from_fn(|lane| f64::from(lane >= width)); count],
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, layout, &mut elements)?;
        }
        Ok(elements)
    }

    fn substitute<const N: usize>(
        &self,
        Sparse {
            count,
            indices,
            values,
        }: &Sparse,
        layout: Layout,
        elements: &mut [[f64; N]],
    ) -> Result<()> {
        ensure!(
            *count <= elements.len(),
            "it has more sparse values than elements"
        );
        let component = Component::new(indices.component_type)?;
        let index_layout = Layout {
            component,
            width: 1,
            normalized: false,
        };
        let indices = self.dense(
            indices.buffer_view,
            indices.byte_offset,
            *count,
            index_layout,
        )?;
        let values = self.dense(values.buffer_view, values.byte_offset, *count, layout)?;
        for ([index], value) in indices.into_iter().zip(values) {
            let element = elements.get_mut(index as usize);
            *element.with_context(|| format!("the sparse index {index} is out of range"))? = value;
        }
        Ok(())
    }

    fn dense<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Vec<[f64; N]>> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size() * layout.width;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(
            stride >= size,
            "its elements are wider than the stride of buffer view {view}"
        );
        let chunks = bytes
            .get(offset..)
            .unwrap_or_default()
            .chunks(stride)
            .take(count);
        let elements: Vec<_> = chunks.map_while(|chunk| layout.decode(chunk)).collect();
        ensure!(
            elements.len() == count,
            "it reaches past the end of buffer view {view}"
        );
        Ok(elements)
    }
}

impl Layout {
    fn decode<const N: usize>(self, bytes: &[u8]) -> Option<[f64; N]> {
        let mut element = [1.0; N];
        for (lane, value) in element.iter_mut().enumerate().take(self.width) {
            let (raw, full_scale) = self
                .component
                .decode(bytes.get(lane * self.component.size()..)?)?;
            *value = match full_scale {
                Some(full_scale) if self.normalized => (raw / full_scale).max(-1.0),
                _ => raw,
            };
        }
        Some(element)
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
    fn decode(self, bytes: &[u8]) -> Option<(f64, Option<f64>)> {
        Some(match self {
            Self::I8 => (i8::from_le_bytes(*bytes.first_chunk()?).into(), Some(127.0)),
            Self::U8 => (u8::from_le_bytes(*bytes.first_chunk()?).into(), Some(255.0)),
            Self::I16 => (
                i16::from_le_bytes(*bytes.first_chunk()?).into(),
                Some(32767.0),
            ),
            Self::U16 => (
                u16::from_le_bytes(*bytes.first_chunk()?).into(),
                Some(65535.0),
            ),
            Self::U32 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), None),
            Self::F32 => (f32::from_le_bytes(*bytes.first_chunk()?).into(), None),
        })
    }
}

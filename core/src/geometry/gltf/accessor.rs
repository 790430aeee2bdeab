//! The values of an accessor, taken out of a document or put into one.

use glam::{Vec3, Vec4};
use serde_json::json;

use super::document::Document;
use super::schema::{self, Start};
use crate::geometry::bounds;
use crate::geometry::error::{ModelError, unreadable};
use crate::limits;

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

const SHAPES: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];

/// One element after another, with no gaps.
#[derive(Clone, PartialEq)]
pub struct Values {
    component_type: u32,
    is_normalized: bool,
    /// The components of an element.
    pub width: usize,
    bytes: Vec<u8>,
}

fn size_of_component(component_type: u32) -> Option<usize> {
    match component_type {
        BYTE | UNSIGNED_BYTE => Some(1),
        SHORT | UNSIGNED_SHORT => Some(2),
        UNSIGNED_INT | FLOAT => Some(4),
        _ => None,
    }
}

impl Values {
    pub fn of_floats<const N: usize>(elements: impl IntoIterator<Item = [f32; N]>) -> Self {
        let bytes = elements.into_iter().flatten().flat_map(f32::to_le_bytes).collect();
        Self { component_type: FLOAT, is_normalized: false, width: N, bytes }
    }

    fn component_size(&self) -> usize {
        size_of_component(self.component_type).unwrap_or(4)
    }

    fn element_size(&self) -> usize {
        self.width * self.component_size()
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.element_size()
    }

    pub fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.element_size()..][..self.element_size()]
    }

    /// Each component of an element, as a number.
    pub fn numbers(&self, index: usize) -> impl Iterator<Item = f64> {
        self.element(index).chunks(self.component_size()).map(|bytes| {
            let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
            let (number, full) = match self.component_type {
                BYTE => (f64::from(word as i8), 127.0),
                UNSIGNED_BYTE => (f64::from(word), 255.0),
                SHORT => (f64::from(word as i16), 32767.0),
                UNSIGNED_SHORT => (f64::from(word), 65535.0),
                FLOAT => return f32::from_bits(word).into(),
                _ => return word.into(),
            };
            if self.is_normalized { (number / full).max(-1.0) } else { number }
        })
    }

    /// An element, filled up from (0, 0, 0, 1).
    pub fn vector(&self, index: usize) -> Vec4 {
        let mut vector = Vec4::W;
        self.numbers(index).take(4).enumerate().for_each(|(axis, number)| vector[axis] = number as f32);
        vector
    }

    pub fn whole_numbers(&self) -> Vec<u32> {
        (0..self.count()).flat_map(|index| self.numbers(index)).map(|number| number as u32).collect()
    }

    /// The elements at these places.
    pub fn picked(&self, places: impl IntoIterator<Item = u32>) -> Self {
        let bytes = places.into_iter().flat_map(|place| self.element(place as usize)).copied().collect();
        Self { bytes, ..*self }
    }

    /// With each element taken as three floats, and changed.
    pub fn mapped(&self, change: impl Fn(Vec3) -> Vec3) -> Self {
        Self::of_floats((0..self.count()).map(|index| change(self.vector(index).truncate()).to_array()))
    }
}

impl Document {
    pub(super) fn values(&self, accessor: usize) -> Result<Values, ModelError> {
        let schema::Accessor { start, count, shape, normalized, sparse } = self.item("accessors", accessor)?;
        // A sparse one can claim any number in a few bytes.
        if count.max(sparse.as_ref().map_or(0, |sparse| sparse.count)) > 3 * limits::TRIANGLES {
            return Err(ModelError::TooLarge);
        }
        let width = SHAPES.iter().find(|(name, _)| *name == shape).map(|(_, width)| *width);
        let width = width.ok_or_else(|| unreadable(format!("a mesh's values cannot be of the type {shape:?}")))?;
        let mut values =
            Values { is_normalized: normalized, ..self.elements(&start, start.component_type, width, count)? };
        if let Some(sparse) = sparse {
            let places = self.elements(&sparse.indices, sparse.indices.component_type, 1, sparse.count)?;
            let changed = self.elements(&sparse.values, start.component_type, width, sparse.count)?;
            let size = values.element_size();
            for (number, place) in places.whole_numbers().into_iter().enumerate() {
                let element = values.bytes.chunks_mut(size).nth(place as usize).ok_or_else(cut_short)?;
                element.copy_from_slice(changed.element(number));
            }
        }
        Ok(values)
    }

    /// The values of a primitive that has this many vertices.
    pub(super) fn attribute(&self, accessor: usize, vertices: usize) -> Result<Values, ModelError> {
        let values = self.values(accessor)?;
        if values.count() == vertices { Ok(values) } else { Err(unreadable("a mesh's attributes differ in length")) }
    }

    /// Without a view they are all 0.
    fn elements(&self, start: &Start, component_type: u32, width: usize, count: usize) -> Result<Values, ModelError> {
        let size = width * size_of_component(component_type).ok_or_else(|| unreadable("a number's type is unknown"))?;
        let mut values = Values { component_type, is_normalized: false, width, bytes: Vec::new() };
        let Some(view) = start.buffer_view else { return Ok(Values { bytes: vec![0; size * count], ..values }) };
        let stride = self.item::<schema::View>("bufferViews", view)?.byte_stride.unwrap_or(size).max(size);
        let bytes = self.bytes_of(view)?.get(start.byte_offset..).unwrap_or_default();
        values.bytes =
            bytes.chunks(stride).take(count).filter_map(|chunk| chunk.get(..size)).flatten().copied().collect();
        if values.count() == count { Ok(values) } else { Err(cut_short()) }
    }

    /// Adds the accessor of a vertex attribute of this name.
    pub(super) fn add_attribute(&mut self, name: &str, values: &Values) -> usize {
        // Each element has to start on a multiple of four bytes.
        let stride = values.element_size().next_multiple_of(4);
        let padded = |index| values.element(index).iter().copied().chain([0; 3]).take(stride);
        let view = self.add_view(&Vec::from_iter((0..values.count()).flat_map(padded)));
        self.json["bufferViews"][view]["target"] = json!(34962);
        self.json["bufferViews"][view]["byteStride"] = json!(stride);

        let shape = SHAPES.iter().find(|(_, width)| *width == values.width).map(|(shape, _)| shape);
        let mut accessor =
            json!({"bufferView": view, "componentType": values.component_type, "count": values.count(), "type": shape});
        if values.is_normalized {
            accessor["normalized"] = json!(true);
        }
        if name == "POSITION" {
            let [low, high] = bounds((0..values.count()).map(|index| values.vector(index).truncate()));
            accessor["min"] = json!(low.to_array());
            accessor["max"] = json!(high.to_array());
        }
        self.push("accessors", accessor)
    }

    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        let view = self.add_view(&Vec::from_iter(indices.iter().flat_map(|index| index.to_le_bytes())));
        self.json["bufferViews"][view]["target"] = json!(34963);
        let count = indices.len();
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR"}),
        )
    }
}

fn cut_short() -> ModelError {
    unreadable("some of its values are cut short")
}

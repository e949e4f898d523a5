//! Finding a mesh's pixels again after it has been drawn, by their depth.

use core::ops::Range;

use super::plane::Plane;
use super::vertex::{DEPTH, LIGHT, SMALL_BITS, Vertex};
use super::{Canvas, Depth, Fill, Style, Triangle};
use crate::image::Format;

/// Writes `tag` and a byte of light wherever a triangle has the very depth that a canvas holds.
pub struct Tagger<'a, D> {
    depth: &'a [D],
    tags: &'a mut [u16],
    width: usize,
    top: i32,
    tag: u16,
    most_light: i32,
}

impl<'a, D: Depth> Tagger<'a, D> {
    pub fn new<F: Format>(
        canvas: &'a Canvas<'_, F, D>,
        tags: &'a mut [u16],
        tag: u16,
        is_lit: bool,
    ) -> Self {
        let window = canvas.window();
        Self {
            depth: canvas.depth(),
            tags,
            width: window.width as usize,
            top: window.top,
            tag,
            most_light: if is_lit { 255 } else { 0 },
        }
    }

    #[inline(never)]
    fn cover(&mut self, triangle: &Triangle, [nearness, light]: [Plane; 2]) {
        for (&[left, right], y) in triangle.spans().iter().zip(triangle.top..) {
            let start = ((y - self.top) as usize).wrapping_mul(self.width);
            let span = start.wrapping_add(left.into())..start.wrapping_add(right.into());
            let (Some(depth), Some(tags)) = (self.depth.get(span.clone()), self.tags.get_mut(span))
            else {
                continue;
            };
            let [mut near, mut lit] = [nearness, light].map(|plane| plane.at(left.into(), y));
            for (&depth, tag) in depth.iter().zip(tags) {
                let own = self.tag | (lit >> SMALL_BITS).max(0).min(self.most_light) as u16;
                let is_seen = near as u32 >> D::DROPPED_BITS == depth.into();
                *tag = if is_seen { own } else { *tag };
                (near, lit) = (near.wrapping_add(nearness.dx), lit.wrapping_add(light.dx));
            }
        }
    }
}

impl<D: Depth> Fill for Tagger<'_, D> {
    fn needs(&self) -> (Range<usize>, bool) {
        (LIGHT..LIGHT + 1, false)
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.cover(triangle, [DEPTH, LIGHT].map(|slot| triangle.planes[slot]));
    }

    fn fill_small(&mut self, triangle: &mut Triangle, vertices: &[&Vertex; 3], _: &Style) {
        let weights = triangle.weights.as_coarse();
        let planes = [DEPTH, LIGHT].map(|slot| weights.of_slot(vertices, slot));
        self.cover(triangle, planes);
    }
}

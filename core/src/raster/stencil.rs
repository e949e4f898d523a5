//! Finding a mesh's pixels again after it has been drawn, by their depth.

use super::coverage::Span;
use super::vertex::{DEPTH, LIGHT, SMALL_BITS};
use super::{Canvas, Depth, Fill, Needs, Triangle};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, One, Simd, Word};

/// Writes `tag` and a byte of light wherever a triangle has the very depth that a canvas holds.
pub struct Tagger<'a, D> {
    depth: &'a [D],
    tags: &'a mut [u16],
    simd: Simd,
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
        Self {
            depth: canvas.depth(),
            tags,
            simd: canvas.simd,
            tag,
            most_light: if is_lit { 255 } else { 0 },
        }
    }

    #[inline(always)]
    fn mark<L: Lanes>(
        (tag, most_light): (u16, i32),
        [near, lit]: [L; 2],
        is_inside: L::Mask,
        depth: &[D],
        tags: &mut [u16],
    ) {
        let (own, held) = (near >> D::DROPPED_BITS, D::load(near, depth));
        let is_seen = own.at_least(held) & held.at_least(own) & is_inside;
        let tag = (lit >> SMALL_BITS).clamp(0, most_light) | i32::from(tag);
        Word::store(L::select(is_seen, tag, u16::load(near, tags)), tags);
    }

    /// Tags whole vectors of a span from `index` on, and returns where it stopped.
    #[inline(always)]
    fn tag<L: Lanes>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        span: &Span,
        mut index: usize,
    ) -> usize {
        let (planes, end) = (&triangle.planes, span.end as usize);
        let mut left = zero.splat(span.end.wrapping_sub(index as u32) as i32) - zero.indices();
        let x = zero.indices() + span.x + (index as u32).wrapping_sub(span.start) as i32;
        let mut near = x * planes[DEPTH].dx + planes[DEPTH].at(0, span.y);
        let mut lit = x * planes[LIGHT].dx + planes[LIGHT].at(0, span.y);
        while index < end
            && let Some(depth) = self.depth.get(index..index + L::COUNT)
            && let Some(tags) = self.tags.get_mut(index..index + L::COUNT)
        {
            let is_inside = if L::COUNT > 1 {
                zero.less(left)
            } else {
                zero.at_least(zero)
            };
            Self::mark(
                (self.tag, self.most_light),
                [near, lit],
                is_inside,
                depth,
                tags,
            );
            let count = L::COUNT as i32;
            near = near + planes[DEPTH].dx.wrapping_mul(count);
            lit = lit + planes[LIGHT].dx.wrapping_mul(count);
            (left, index) = (left - count, index + L::COUNT);
        }
        index
    }
}

impl<D: Depth> Kernel for (&mut Tagger<'_, D>, &Triangle) {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (tagger, triangle) = self;
        for span in triangle.spans() {
            let reached = tagger.tag(zero, triangle, &span, span.start as usize);
            if L::COUNT > 1 && reached < span.end as usize {
                tagger.tag(One(0), triangle, &span, reached);
            }
        }
    }
}

impl<D: Depth> Fill for Tagger<'_, D> {
    fn needs(&self) -> Needs {
        Needs {
            slots: LIGHT..LIGHT + 1,
            has_mips: false,
            repeats: false,
            packs: false,
            has_short_depth: D::DROPPED_BITS > 0,
            divides: false,
        }
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.simd.run((self, triangle));
    }
}

//! The pixel loop: one source for every surface, format and SIMD width.

use core::slice;

use bytemuck::Zeroable;

use super::coverage::Span;
use super::plane::Plane;
use super::shader::for_each_slot;
use super::vertex::{DEPTH, LIGHT, SLOTS};
use super::{Depth, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Lanes, One, Word, hidden, keep_rolled};

/// Neighbouring pixels of a row, across which every slot is linear.
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub values: [i32; SLOTS],
    pub steps: [i32; SLOTS],
}

impl Run {
    #[inline(always)]
    pub fn new(span: &Span) -> Self {
        Self {
            start: span.start as usize,
            end: span.end as usize,
            values: [0; SLOTS],
            steps: [0; SLOTS],
        }
    }
}

/// A band's buffers, which are equally long.
pub struct Pixels<'a, F: Format, D, S> {
    pub color: &'a mut [F::Word],
    pub depth: &'a mut [D],
    pub shader: &'a S,
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    /// Planes that step evenly, as the shader wants them.
    #[inline(always)]
    fn prepare(triangle: &Triangle, detail: &S::Detail) -> [Plane; SLOTS] {
        let mut planes = [Plane::zeroed(); SLOTS];
        for_each_slot!(S, |slot| {
            let Plane { origin, dx, dy } = triangle.planes[slot];
            planes[slot] = Plane {
                origin: S::prepare(detail, slot, One(origin)).0,
                dx: S::prescale(detail, slot, One(dx)).0,
                dy: S::prescale(detail, slot, One(dy)).0,
            };
        });
        planes
    }

    #[inline(always)]
    pub fn paint_dots(self, triangle: &Triangle) {
        let detail = self.shader.detail();
        let (planes, mut slots) = (Self::prepare(triangle, &detail), [One(0); SLOTS]);
        for dot in triangle.dots() {
            let index = dot.index as usize;
            if let (Some(color), Some(depth)) =
                (self.color.get_mut(index), self.depth.get_mut(index))
            {
                for_each_slot!(S, |slot| slots[slot] = One(dot.value(&planes[slot])));
                let words = (slice::from_mut(color), slice::from_mut(depth));
                Self::plot(self.shader, &detail, words, slots[DEPTH], true, || slots);
            }
            keep_rolled();
        }
    }

    #[inline(always)]
    pub fn paint_spans<L: Lanes>(&mut self, zero: L, triangle: &Triangle, detail: &S::Detail) {
        let planes = Self::prepare(triangle, detail);
        for span in triangle.spans() {
            if span.start < span.end {
                let mut run = Run::new(span);
                for_each_slot!(S, |slot| {
                    run.values[slot] = planes[slot].at(span.x, span.y);
                    run.steps[slot] = planes[slot].dx;
                });
                self.paint(zero, &run, detail);
            }
        }
    }

    #[inline(always)]
    pub fn paint<L: Lanes>(&mut self, zero: L, run: &Run, detail: &S::Detail) {
        let (mut index, mut end) = (run.start, run.end);
        if L::COUNT > 1 {
            // At the band's end, the spare lanes go before the run.
            let length = (end - index).next_multiple_of(L::COUNT);
            end = (index + length).min(self.color.len());
            index = end.wrapping_sub(length);
        }
        let (Some(color), Some(depth)) = (self.color.get_mut(..end), self.depth.get_mut(..end))
        else {
            return;
        };
        let mut offsets = zero.indices() + index.wrapping_sub(run.start) as i32;
        let length = zero.splat((run.end - run.start) as i32);
        let mut slots = [zero; SLOTS];
        for_each_slot!(S, |slot| slots[slot] =
            offsets * run.steps[slot] + run.values[slot]);
        while index < end {
            let range = index..index + L::COUNT;
            let (Some(color), Some(depth)) = (color.get_mut(range.clone()), depth.get_mut(range))
            else {
                return;
            };
            let is_inside = match L::COUNT {
                1 => zero.at_least(zero),
                _ => offsets.less(length) & offsets.at_least(zero),
            };
            Self::plot(
                self.shader,
                detail,
                (color, depth),
                slots[DEPTH],
                is_inside,
                #[inline(always)]
                || slots,
            );
            let count = L::COUNT as i32;
            for_each_slot!(S, |slot| slots[slot] =
                slots[slot] + run.steps[slot].wrapping_mul(count));
            offsets = offsets + count;
            index = hidden(index + L::COUNT);
        }
    }

    /// Tests and shades a vector of pixels.
    #[inline(always)]
    pub fn plot<L: Lanes>(
        shader: &S,
        detail: &S::Detail,
        (color, depth): (&mut [F::Word], &mut [D]),
        nearness: L,
        is_inside: L::Mask,
        slots: impl FnOnce() -> [L; SLOTS],
    ) {
        let (new_depth, old_depth) = (nearness >> D::DROPPED_BITS, D::load(nearness, depth));
        let shows = new_depth.at_least(old_depth) & is_inside;
        // For cheap shaders, many lanes cost less than a branch that is hard to predict.
        if L::COUNT > 1 && S::IS_SIMPLE && S::SLOTS.start == LIGHT || L::any(shows) {
            // Writing depth first, where shading cannot undo it, frees a register.
            if S::IS_SIMPLE && shader.writes_depth() {
                D::store(L::select(shows, new_depth, old_depth), depth);
            }
            let old = F::Word::load(nearness, color);
            let (new, shows) = shader.shade::<F, L>(detail, &slots(), old, shows);
            Word::store(L::select(shows, new, old), color);
            if !S::IS_SIMPLE && shader.writes_depth() {
                D::store(L::select(shows, new_depth, old_depth), depth);
            }
        }
    }
}

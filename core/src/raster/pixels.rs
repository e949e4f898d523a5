//! The pixel loop: one source for every surface, format and SIMD width.

use super::plane::Plane;
use super::shader::for_each_slot;
use super::vertex::{DEPTH, LIGHT, SLOTS};
use super::{Depth, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Lanes, One, Word, hidden, keep_rolled};

/// A vector of pixels in a row across which every slot is linear.
pub struct Cursor<L> {
    /// Of the first.
    pub index: usize,
    pub slots: [L; SLOTS],
    pub steps: [i32; SLOTS],
}

impl<L: Lanes> Cursor<L> {
    #[inline(always)]
    pub fn new(zero: L, index: u32) -> Self {
        Self {
            index: index as usize,
            slots: [zero; SLOTS],
            steps: [0; SLOTS],
        }
    }

    /// Gives a slot its value at the first pixel and its step, both as the shader wants them.
    #[inline(always)]
    pub fn set<S: Shader>(&mut self, detail: &S::Detail, slot: usize, value: i32, step: i32) {
        self.steps[slot] = S::prescale(detail, slot, One(step)).0;
        self.slots[slot] =
            self.slots[slot].indices() * self.steps[slot] + S::prepare(detail, slot, One(value)).0;
    }

    #[inline(always)]
    fn advance<S: Shader>(&mut self, pixels: i32) {
        for_each_slot!(S, |slot| self.slots[slot] =
            self.slots[slot] + self.steps[slot].wrapping_mul(pixels));
    }
}

/// A band's buffers, which are equally long.
pub struct Pixels<'a, F: Format, D, S> {
    pub color: &'a mut [F::Word],
    pub depth: &'a mut [D],
    pub shader: &'a S,
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    /// Paints a linear triangle with one cursor, which needs the fewest registers.
    #[inline(always)]
    pub fn paint_spans<L: Lanes>(&mut self, zero: L, triangle: &Triangle, detail: &S::Detail) {
        let coverage = &triangle.coverage;
        let (mut cursor, mut wraps) = (Cursor::new(zero, coverage.corner), [0; SLOTS]);
        for_each_slot!(S, |slot| {
            let Plane { origin, dx, dy } = S::plane(detail, &triangle.planes, slot);
            cursor.set::<S>(detail, slot, origin, dx);
            let down = S::prescale(detail, slot, One(dy));
            cursor.slots[slot] = cursor.slots[slot] + (down * coverage.y).0;
            // What makes a row's values out of those that the row above would reach if it ran on.
            wraps[slot] = (down - One(cursor.steps[slot]) * coverage.width as i32).0;
        });
        for &[start, end] in coverage.extents() {
            if start < end {
                self.paint(&mut cursor, start as usize, end as usize, detail);
            }
            for_each_slot!(S, |slot| cursor.slots[slot] =
                cursor.slots[slot] + wraps[slot]);
        }
    }

    /// Paints some pixels of the cursor's row, at least one, and leaves it after them.
    #[inline(always)]
    pub fn paint<L: Lanes>(
        &mut self,
        cursor: &mut Cursor<L>,
        start: usize,
        end: usize,
        detail: &S::Detail,
    ) {
        let zero = cursor.slots[DEPTH].splat(0);
        let (mut first, mut last) = (start, end);
        if L::COUNT > 1 {
            // At the band's end, the spare lanes go before the run.
            let length = (end - start).div_ceil(L::COUNT) * L::COUNT;
            last = (start + length).min(self.color.len());
            first = last.wrapping_sub(length);
        }
        let (Some(color), Some(depth)) = (self.color.get_mut(..last), self.depth.get_mut(..last))
        else {
            return;
        };
        cursor.advance::<S>(first.wrapping_sub(cursor.index) as i32);
        cursor.index = first;
        let mut offsets = zero.indices() + first.wrapping_sub(start) as i32;
        let length = zero.splat((end - start) as i32);
        while cursor.index < last {
            let range = cursor.index..cursor.index + L::COUNT;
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
                cursor.slots[DEPTH],
                is_inside,
                #[inline(always)]
                || cursor.slots,
            );
            cursor.advance::<S>(L::COUNT as i32);
            offsets = offsets + L::COUNT as i32;
            cursor.index = hidden(cursor.index + L::COUNT);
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
        if L::COUNT == 1 && !L::any(shows) {
            // It is not rare, but this way a pixel that shows takes no jump.
            core::hint::cold_path();
            return;
        }
        keep_rolled();
        // For cheap shaders, many lanes cost less than a branch that is hard to predict.
        if S::IS_SIMPLE && S::SLOTS.start == LIGHT || L::any(shows) {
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

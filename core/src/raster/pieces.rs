//! The loop for steep triangles: spans in pieces, with a division at each piece's ends.

use super::coverage::Span;
use super::perspective::Divider;
use super::pixels::{Cursor, Pixels};
use super::shader::for_each_slot;
use super::vertex::{DEPTH, SLOTS};
use super::{Depth, Shader, Triangle};
use crate::image::Format;
use crate::lanes::Lanes;
use crate::math::reciprocal::INVERSES;
use crate::math::wide;

/// The corrected slots at one pixel.
#[inline(always)]
fn divide<S: Shader>(triangle: &Triangle, x: i32, y: i32) -> (Divider, [i32; SLOTS]) {
    let divider = triangle.perspective.divider(x, y);
    let mut values = [0; SLOTS];
    for_each_slot!(S, |slot| if triangle.corrects::<S>(slot) {
        let on_plane = triangle.planes[slot].at(x, y);
        values[slot] = triangle.perspective.value(slot, on_plane, divider);
    });
    (divider, values)
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    #[inline(always)]
    pub fn paint_pieces<L: Lanes>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        mut span: Span,
        detail: &mut S::Detail,
    ) {
        let (perspective, planes) = (&triangle.perspective, &triangle.planes);
        // A board has only this loop for the costliest shaders, so linear triangles come here too.
        let has_perspective =
            S::HAS_LINEAR_LOOP || cfg!(not(target_os = "none")) || triangle.corrected > 0;
        let mut here = match has_perspective {
            true => divide::<S>(triangle, span.x, span.y),
            false => Default::default(),
        };
        while span.start < span.end {
            let (start, mut end) = (span.start as usize, span.end as usize);
            let mut lines = [(0, 0); SLOTS];
            for_each_slot!(
                S,
                |slot| if !has_perspective || !triangle.corrects::<S>(slot) {
                    lines[slot] = (planes[slot].at(span.x, span.y), planes[slot].dx);
                }
            );
            if has_perspective {
                let (divider, values) = here;
                if self.shader.has_mips() && perspective.middle().is_none() {
                    let footprint = perspective.footprint(planes, span.x, span.y, divider);
                    self.shader.refine(detail, footprint);
                }
                // A piece is aimed at the next one's first pixel, and the last at its own end:
                // past the triangle's edge, q may reach zero.
                let (last, longest) = (end - start - 1, perspective.longest_piece(divider));
                let steps = last.min(longest);
                if last > longest {
                    end = start + steps;
                }
                span.x = span.x.wrapping_add(steps as i32);
                here = divide::<S>(triangle, span.x, span.y);
                let inverse = INVERSES[steps & 0xff];
                for_each_slot!(S, |slot| if triangle.corrects::<S>(slot) {
                    let change = here.1[slot].wrapping_sub(values[slot]);
                    lines[slot] = (values[slot], (wide::product(change, inverse) >> 30) as i32);
                });
            }
            let mut cursor = Cursor::new(zero, span.start);
            for_each_slot!(S, |slot| cursor.set::<S>(
                detail,
                slot,
                lines[slot].0,
                lines[slot].1
            ));
            self.paint(&mut cursor, start, end, detail);
            span.start = end as u32;
        }
    }
}

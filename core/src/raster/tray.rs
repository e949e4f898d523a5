//! A desktop's loop for costly pixels. Most spans are shorter than a vector, so it collects them
//! side by side on a tray, and shades them together.

use bytemuck::Zeroable;

use super::bend::Bend;
use super::coverage::Span;
use super::pixels::Pixels;
use super::plane::Plane;
use super::shader::for_each_slot;
use super::vertex::{DEPTH, SLOTS};
use super::{Depth, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Lanes, MOST, Word};

/// Copies of some spans' pixels, a lane each. A span is read from where its first pixel falls in
/// the first free lane, so nothing need be moved sideways.
struct Tray<L> {
    place: [L; 2],
    color: L,
    depth: L,
    /// Each lane's source, or -1.
    owners: L,
    used: usize,
    count: usize,
}

#[inline(always)]
fn at<L: Lanes>(plane: &Plane, [x, y]: [L; 2]) -> L {
    x * plane.dx + y * plane.dy + plane.origin
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    /// Paints a triangle that is bent, or linear for a shader with no loop for those.
    #[inline(always)]
    pub fn paint_bent<L: Lanes>(&mut self, zero: L, triangle: &Triangle, detail: &S::Detail) {
        let Some(last_vector) = self.color.len().checked_sub(L::COUNT) else {
            return;
        };
        let mut tray = Tray {
            place: [zero; 2],
            color: zero,
            depth: zero,
            owners: zero.splat(-1),
            used: 0,
            count: 0,
        };
        // For each source, the index of the pixel that falls in the first lane.
        let mut sources = [0; MOST];
        let (mut spans, mut span) = (triangle.spans(), Span::zeroed());
        loop {
            if span.start >= span.end {
                match spans.next() {
                    Some(next) => {
                        span = next;
                        continue;
                    }
                    None if tray.count == 0 => return,
                    None => {}
                }
            } else if let Some(first) = (span.start as usize).checked_sub(tray.used) {
                // At the band's end, some lanes stay empty.
                let first = first.min(last_vector);
                let from = span.start as usize - first;
                if from >= L::COUNT {
                    return;
                }
                let length = (span.end - span.start).min((L::COUNT - from) as u32);
                let offsets = zero.indices() - from as i32;
                let is_own = offsets.at_least(zero) & offsets.less(zero.splat(length as i32));
                let (place, depth) = (
                    [offsets + span.x, zero.splat(span.y)],
                    D::load(zero, &self.depth[first..]),
                );
                (span.start, span.x) = (span.start + length, span.x.wrapping_add(length as i32));
                if !S::IS_SIMPLE
                    && !L::any(
                        is_own
                            & (at(&triangle.planes[DEPTH], place) >> D::DROPPED_BITS)
                                .at_least(depth),
                    )
                {
                    continue;
                }
                tray.place = [
                    L::select(is_own, place[0], tray.place[0]),
                    L::select(is_own, place[1], tray.place[1]),
                ];
                tray.depth = L::select(is_own, depth, tray.depth);
                tray.color = L::select(
                    is_own,
                    F::Word::load(zero, &self.color[first..]),
                    tray.color,
                );
                tray.owners = L::select(is_own, zero.splat(tray.count as i32), tray.owners);
                sources[tray.count] = first;
                (tray.used, tray.count) = (from + length as usize, tray.count + 1);
                if tray.used < L::COUNT {
                    continue;
                }
            }
            let (mut color, mut depth) = ([F::Word::default(); MOST], [D::default(); MOST]);
            Word::store(tray.color, &mut color);
            D::store(tray.depth, &mut depth);
            Self::plot(
                self.shader,
                detail,
                (&mut color, &mut depth),
                at(&triangle.planes[DEPTH], tray.place),
                tray.owners.at_least(zero),
                #[inline(always)]
                || Self::slots(triangle, detail, tray.place),
            );
            let (color, depth) = (F::Word::load(zero, &color), D::load(zero, &depth));
            for (&first, owner) in sources.iter().take(tray.count).zip(0..) {
                let is_own = tray.owners.at_least(zero.splat(owner))
                    & tray.owners.less(zero.splat(owner + 1));
                merge(is_own, color, &mut self.color[first..]);
                if self.shader.writes_depth() {
                    merge(is_own, depth, &mut self.depth[first..]);
                }
            }
            (tray.owners, tray.used, tray.count) = (zero.splat(-1), 0, 0);
        }
    }

    #[inline(always)]
    fn slots<L: Lanes>(triangle: &Triangle, detail: &S::Detail, place: [L; 2]) -> [L; SLOTS] {
        let mut slots = [place[0]; SLOTS];
        for_each_slot!(S, |slot| slots[slot] = at(&triangle.planes[slot], place));
        if S::HAS_LINEAR_LOOP || triangle.corrected > 0 {
            let shortfall = Bend::shortfall(at(&triangle.bend.slant, place));
            for_each_slot!(S, |slot| if triangle.corrects::<S>(slot) {
                slots[slot] = triangle.bend.value(slot, slots[slot], shortfall);
            });
        }
        for_each_slot!(S, |slot| slots[slot] =
            S::prepare(detail, slot, slots[slot]));
        slots
    }
}

#[inline(always)]
fn merge<L: Lanes, W: Word>(mask: L::Mask, new: L, to: &mut [W]) {
    W::store(L::select(mask, new, W::load(new, to)), to);
}

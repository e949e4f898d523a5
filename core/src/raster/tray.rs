//! A desktop's loop for costly pixels. Most spans are shorter than a vector, so it collects the
//! short ones side by side on a tray, and shades them together.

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

/// Copies of some spans' pixels. It has room for a whole vector after any of them.
struct Tray<W, D> {
    places: [[u32; 2 * MOST]; 2],
    color: [W; 2 * MOST],
    depth: [D; 2 * MOST],
    used: usize,
    /// Where each came from, and its length.
    sources: [[u32; 2]; MOST + 1],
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
            places: [[0; 2 * MOST]; 2],
            color: [F::Word::default(); 2 * MOST],
            depth: [D::default(); 2 * MOST],
            used: 0,
            sources: [[0; 2]; MOST + 1],
            count: 0,
        };
        let (mut spans, mut span) = (triangle.spans().iter(), Span::zeroed());
        loop {
            let (start, length) = (
                span.start as usize,
                span.end.saturating_sub(span.start) as usize,
            );
            let is_short = 2 * length <= L::COUNT && start <= last_vector;
            if length == 0 {
                if let Some(next) = spans.next() {
                    span = *next;
                    continue;
                } else if tray.used == 0 {
                    return;
                }
            } else if is_short && tray.used + length <= L::COUNT {
                self.take(zero, &span, &triangle.planes[DEPTH], &mut tray);
                span.start = span.end;
                continue;
            }

            let is_tray = length == 0 || is_short;
            let (place, words, is_inside);
            if is_tray {
                place = [
                    zero.load_u32(&tray.places[0]),
                    zero.load_u32(&tray.places[1]),
                ];
                words = (&mut tray.color[..L::COUNT], &mut tray.depth[..L::COUNT]);
                is_inside = zero.indices().less(zero.splat(tray.used as i32));
            } else {
                // At the band's end, the spare lanes go before the span.
                let index = start.min(last_vector);
                let offsets = zero.indices() - (start - index) as i32;
                place = [offsets + span.x, zero.splat(span.y)];
                words = (
                    &mut self.color[index..][..L::COUNT],
                    &mut self.depth[index..][..L::COUNT],
                );
                is_inside = offsets.at_least(zero) & offsets.less(zero.splat(length as i32));
                span.start = span.start.saturating_add(L::COUNT as u32);
                span.x = span.x.wrapping_add(L::COUNT as i32);
            }
            let nearness = at(&triangle.planes[DEPTH], place);
            Self::plot(
                self.shader,
                detail,
                words,
                nearness,
                is_inside,
                #[inline(always)]
                || Self::slots(triangle, detail, place),
            );
            if is_tray {
                self.put_back(zero, &mut tray);
            }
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

    /// Copies a span to the tray, unless all of it is hidden.
    #[inline(always)]
    fn take<L: Lanes>(&self, zero: L, span: &Span, nearness: &Plane, tray: &mut Tray<F::Word, D>) {
        let (start, length, to) = (
            span.start as usize,
            span.end - span.start,
            tray.used.min(MOST),
        );
        let place = [zero.indices() + span.x, zero.splat(span.y)];
        let depth = D::load(zero, &self.depth[start..]);
        let shows = (at(nearness, place) >> D::DROPPED_BITS).at_least(depth);
        if L::any(shows & zero.indices().less(zero.splat(length as i32))) {
            place[0].store_u32(&mut tray.places[0][to..]);
            place[1].store_u32(&mut tray.places[1][to..]);
            D::store(depth, &mut tray.depth[to..]);
            Word::store(
                F::Word::load(zero, &self.color[start..]),
                &mut tray.color[to..],
            );
            tray.sources[tray.count.min(MOST)] = [span.start, length];
            (tray.used, tray.count) = (to + length as usize, tray.count + 1);
        }
    }

    #[inline(always)]
    fn put_back<L: Lanes>(&mut self, zero: L, tray: &mut Tray<F::Word, D>) {
        let mut from = 0;
        for &[start, length] in tray.sources.iter().take(tray.count) {
            let is_own = zero.indices().less(zero.splat(length as i32));
            merge(
                zero,
                is_own,
                &tray.color[from.min(MOST)..],
                &mut self.color[start as usize..],
            );
            if self.shader.writes_depth() {
                merge(
                    zero,
                    is_own,
                    &tray.depth[from.min(MOST)..],
                    &mut self.depth[start as usize..],
                );
            }
            from += length as usize;
        }
        (tray.used, tray.count) = (0, 0);
    }
}

#[inline(always)]
fn merge<L: Lanes, W: Word>(zero: L, mask: L::Mask, from: &[W], to: &mut [W]) {
    W::store(L::select(mask, W::load(zero, from), W::load(zero, to)), to);
}

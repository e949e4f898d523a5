//! The pixel loop: one source for every surface, format and SIMD width.

use bytemuck::Zeroable;

use super::coverage::Span;
use super::perspective::Divider;
use super::plane::Plane;
use super::shader::for_each_slot;
use super::vertex::{DEPTH, LIGHT, SLOTS, UV};
use super::{Canvas, Depth, Needs, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, MOST, Simd, Word, hidden};
use crate::math::reciprocal::INVERSES;
use crate::math::wide;

/// Where set-up ends and a kernel begins.
pub trait Fill {
    fn needs(&self) -> Needs;
    /// Paints the spans of a triangle that is set up.
    fn fill(&mut self, triangle: &Triangle);
    /// The same, for some rows of a large one.
    fn fill_large(&mut self, triangle: &Triangle) {
        self.fill(triangle);
    }
}

/// A shader at work on a canvas.
pub struct Brush<'b, F: Format, D, S> {
    color: &'b mut [F::Word],
    depth: &'b mut [D],
    simd: Simd,
    pub shader: S,
}

impl<'b, F: Format, D: Depth, S: Shader> Brush<'b, F, D, S> {
    pub fn new(canvas: &'b mut Canvas<'_, F, D>, shader: S) -> Self {
        // Spare lanes are read and written back unchanged, so they must be inside the band.
        let is_roomy = canvas.depth.len() >= usize::from(canvas.color.frame_size().width()) + MOST;
        Self {
            color: canvas.color.pixels_mut(),
            depth: canvas.depth,
            simd: if is_roomy { canvas.simd } else { Simd::SCALAR },
            shader,
        }
    }

    /// Another shader on the same canvas.
    #[inline(always)]
    pub fn with<T>(&mut self, shader: T) -> Brush<'_, F, D, T> {
        Brush {
            color: self.color,
            depth: self.depth,
            simd: self.simd,
            shader,
        }
    }

    #[inline(never)]
    pub fn fill_in_pieces(&mut self, triangle: &Triangle) {
        self.simd.run(Stroke::<_, false>(self, triangle));
    }
}

impl<F: Format, D: Depth, S: Shader> Fill for Brush<'_, F, D, S> {
    fn needs(&self) -> Needs {
        Needs {
            slots: S::SLOTS,
            has_mips: self.shader.has_mips(),
            repeats: S::REPEATS,
            has_short_depth: D::DROPPED_BITS > 0,
        }
    }

    #[inline(never)]
    fn fill(&mut self, triangle: &Triangle) {
        if S::IS_SIMPLE && triangle.corrected == 0 {
            self.simd.run(Stroke::<_, true>(self, triangle));
        } else {
            self.fill_in_pieces(triangle);
        }
    }
}

struct Stroke<'a, B, const IS_LINEAR: bool>(&'a mut B, &'a Triangle);

impl<F: Format, D: Depth, S: Shader, const IS_LINEAR: bool> Kernel
    for Stroke<'_, Brush<'_, F, D, S>, IS_LINEAR>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(brush, triangle) = self;
        let Some(depth) = brush.depth.get_mut(..brush.color.len()) else {
            return;
        };
        let (shader, mut detail) = (&brush.shader, brush.shader.detail());
        let mut pixels = Pixels::<F, D, S> {
            color: brush.color,
            depth,
            shader,
        };
        if shader.has_mips() && (IS_LINEAR || triangle.corrected == 0) {
            let fastest = |plane: &Plane| plane.dx.unsigned_abs().max(plane.dy.unsigned_abs());
            let planes = &triangle.planes;
            shader.refine(
                &mut detail,
                [fastest(&planes[UV]), fastest(&planes[UV + 1])],
            );
        }
        if IS_LINEAR {
            pixels.paint_spans(zero, triangle, &detail);
        } else {
            for span in triangle.spans() {
                if span.start < span.end {
                    pixels.paint_pieces(zero, triangle, *span, &mut detail);
                }
            }
        }
    }
}

/// Neighbouring pixels of a row, across which every slot is linear.
struct Run {
    start: usize,
    end: usize,
    values: [i32; SLOTS],
    steps: [i32; SLOTS],
}

impl Run {
    #[inline(always)]
    fn new(span: &Span) -> Self {
        Self {
            start: span.start as usize,
            end: span.end as usize,
            values: [0; SLOTS],
            steps: [0; SLOTS],
        }
    }
}

struct Pixels<'a, F: Format, D, S> {
    color: &'a mut [F::Word],
    depth: &'a mut [D],
    shader: &'a S,
}

/// The corrected slots at one pixel.
#[inline(always)]
fn divide<S: Shader>(triangle: &Triangle, x: i32, y: i32) -> (Divider, [i32; SLOTS]) {
    let divider = triangle.perspective.divider(x, y);
    let mut values = [0; SLOTS];
    for_each_slot!(S, |slot| if is_corrected::<S>(triangle, slot) {
        let on_plane = triangle.planes[slot].at(x, y);
        values[slot] = triangle.perspective.value(slot, on_plane, divider);
    });
    (divider, values)
}

/// For a triangle that has some corrected slots.
#[inline(always)]
fn is_corrected<S: Shader>(triangle: &Triangle, slot: usize) -> bool {
    slot < LIGHT
        || slot < DEPTH && (S::SLOTS.start >= LIGHT || triangle.corrected as usize == DEPTH)
}

/// A slot's value as the shader wants it.
#[inline(always)]
fn prepare<S: Shader>(detail: &S::Detail, slot: usize, value: i32) -> i32 {
    let bias = if (LIGHT..DEPTH).contains(&slot) {
        S::BIAS
    } else {
        0
    };
    S::prescale(detail, slot, value.wrapping_add(bias))
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    #[inline(always)]
    fn paint_spans<L: Lanes>(&mut self, zero: L, triangle: &Triangle, detail: &S::Detail) {
        if !S::can_draw(detail) {
            return;
        }
        let mut planes = [Plane::zeroed(); SLOTS];
        for_each_slot!(S, |slot| {
            let Plane { origin, dx, dy } = triangle.planes[slot];
            planes[slot] = Plane {
                origin: prepare::<S>(detail, slot, origin),
                dx: S::prescale(detail, slot, dx),
                dy: S::prescale(detail, slot, dy),
            };
        });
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
    fn paint_pieces<L: Lanes>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        mut span: Span,
        detail: &mut S::Detail,
    ) {
        let (perspective, planes) = (&triangle.perspective, &triangle.planes);
        let has_perspective = S::IS_SIMPLE || triangle.corrected > 0;
        let mut here = match has_perspective {
            true => divide::<S>(triangle, span.x, span.y),
            false => Default::default(),
        };
        while span.start < span.end {
            let mut run = Run::new(&span);
            for_each_slot!(
                S,
                |slot| if !has_perspective || !is_corrected::<S>(triangle, slot) {
                    run.values[slot] = planes[slot].at(span.x, span.y);
                    run.steps[slot] = planes[slot].dx;
                }
            );
            if has_perspective {
                let (divider, values) = here;
                if self.shader.has_mips() {
                    let footprint = perspective.footprint(planes, span.x, span.y, divider);
                    self.shader.refine(detail, footprint);
                }
                // A piece is aimed at the next one's first pixel, and the last at its own end:
                // past the triangle's edge, q may reach zero.
                let last = run.end - run.start - 1;
                let longest = perspective.longest_piece(divider);
                let steps = last.min(longest);
                if last > longest {
                    run.end = run.start + steps;
                }
                span.x = span.x.wrapping_add(steps as i32);
                here = divide::<S>(triangle, span.x, span.y);
                let inverse = INVERSES[steps & 0xff];
                for_each_slot!(S, |slot| if is_corrected::<S>(triangle, slot) {
                    let change = here.1[slot].wrapping_sub(values[slot]);
                    run.values[slot] = values[slot];
                    run.steps[slot] = (wide::product(change, inverse) >> 30) as i32;
                });
            }
            for_each_slot!(S, |slot| {
                run.values[slot] = prepare::<S>(detail, slot, run.values[slot]);
                run.steps[slot] = S::prescale(detail, slot, run.steps[slot]);
            });
            span.start = run.end as u32;
            if S::can_draw(detail) {
                self.paint(zero, &run, detail);
            }
        }
    }

    #[inline(always)]
    fn paint<L: Lanes>(&mut self, zero: L, run: &Run, detail: &S::Detail) {
        let (mut first, mut end) = (run.start, run.end);
        if L::COUNT > 1 {
            let length = (end - first).next_multiple_of(L::COUNT);
            end = (first + length).min(self.color.len());
            first = end.wrapping_sub(length);
        }
        let (Some(color), Some(depth)) = (self.color.get_mut(..end), self.depth.get_mut(..end))
        else {
            return;
        };
        let mut offsets = zero.indices() + first.wrapping_sub(run.start) as i32;
        let length = zero.splat((run.end - run.start) as i32);
        let mut slots = [zero; SLOTS];
        for_each_slot!(S, |slot| slots[slot] =
            offsets * run.steps[slot] + run.values[slot]);
        let mut index = first;
        while index < end {
            let range = index..index + L::COUNT;
            let (Some(color), Some(depth)) = (color.get_mut(range.clone()), depth.get_mut(range))
            else {
                return;
            };
            let new_depth = slots[DEPTH] >> D::DROPPED_BITS;
            let old_depth = D::load(zero, depth);
            let mut shows = new_depth.at_least(old_depth);
            if L::COUNT > 1 {
                shows = shows & offsets.less(length) & offsets.at_least(zero);
                offsets = offsets + L::COUNT as i32;
            }
            // For cheap shaders, many lanes cost less than a branch that is hard to predict.
            if L::COUNT > 1 && S::IS_SIMPLE || L::any(shows) {
                // Writing depth first, where shading cannot undo it, frees a register.
                if S::IS_SIMPLE && self.shader.writes_depth() {
                    D::store(L::select(shows, new_depth, old_depth), depth);
                }
                let old = F::Word::load(zero, color);
                let (new, shows) = self.shader.shade::<F, L>(detail, &slots, old, shows);
                Word::store(L::select(shows, new, old), color);
                if !S::IS_SIMPLE && self.shader.writes_depth() {
                    D::store(L::select(shows, new_depth, old_depth), depth);
                }
            }
            for_each_slot!(S, |slot| slots[slot] =
                slots[slot] + run.steps[slot].wrapping_mul(L::COUNT as i32));
            index = hidden(index + L::COUNT);
        }
    }
}

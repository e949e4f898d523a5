//! The pixel loop: one source for every surface, format and SIMD width.

use core::slice;

use bytemuck::Zeroable;

use super::bend::{BOOST, Bend};
use super::coverage::Span;
use super::perspective::Divider;
use super::plane::Plane;
use super::shader::for_each_slot;
use super::vertex::{DEPTH, LIGHT, SLOTS, UV};
use super::{Canvas, Depth, Needs, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, MOST, One, Simd, Word, hidden, keep_rolled};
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
    /// Paints the dots of a speck, if it [takes them](Needs::takes_specks).
    fn fill_speck(&mut self, _triangle: &Triangle) {}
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

    const TAKES_SPECKS: bool = S::IS_SIMPLE && S::SLOTS.start == LIGHT && D::DROPPED_BITS > 0;

    #[inline(never)]
    fn fill_in_perspective(&mut self, triangle: &Triangle) {
        if const { cfg!(not(target_os = "none")) }
            && (triangle.corrected == 0 || triangle.is_bent())
        {
            self.simd.run(Stroke::<_, BENT>(self, triangle));
        } else {
            self.simd.run(Stroke::<_, IN_PIECES>(self, triangle));
        }
    }

    #[inline(always)]
    fn pixels(&mut self) -> Option<Pixels<'_, F, D, S>> {
        Some(Pixels {
            depth: self.depth.get_mut(..self.color.len())?,
            color: self.color,
            shader: &self.shader,
        })
    }
}

impl<F: Format, D: Depth, S: Shader> Fill for Brush<'_, F, D, S> {
    fn needs(&self) -> Needs {
        Needs {
            slots: S::SLOTS,
            has_mips: self.shader.has_mips(),
            repeats: S::REPEATS,
            has_short_depth: D::DROPPED_BITS > 0,
            takes_specks: Self::TAKES_SPECKS,
        }
    }

    #[inline(never)]
    fn fill(&mut self, triangle: &Triangle) {
        if const { S::IS_SIMPLE } && triangle.corrected == 0 {
            self.simd.run(Stroke::<_, LINEAR>(self, triangle));
        } else {
            self.fill_in_perspective(triangle);
        }
    }

    fn fill_speck(&mut self, triangle: &Triangle) {
        if const { Self::TAKES_SPECKS }
            && let Some(pixels) = self.pixels()
        {
            pixels.paint_dots(triangle);
        }
    }
}

// The ways to step across a span.
const LINEAR: u8 = 0;
const BENT: u8 = 1;
const IN_PIECES: u8 = 2;

struct Stroke<'a, B, const WAY: u8>(&'a mut B, &'a Triangle);

impl<F: Format, D: Depth, S: Shader, const WAY: u8> Kernel for Stroke<'_, Brush<'_, F, D, S>, WAY> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(brush, triangle) = self;
        let Some(mut pixels) = brush.pixels() else {
            return;
        };
        let (shader, mut detail) = (pixels.shader, pixels.shader.detail());
        if shader.has_mips() && (WAY != IN_PIECES || triangle.corrected == 0) {
            let boost = if WAY == BENT && triangle.corrected > 0 {
                BOOST
            } else {
                0
            };
            let fastest = |plane: &Plane| {
                (plane.dx >> boost)
                    .unsigned_abs()
                    .max((plane.dy >> boost).unsigned_abs())
            };
            let planes = &triangle.planes;
            shader.refine(
                &mut detail,
                [fastest(&planes[UV]), fastest(&planes[UV + 1])],
            );
        }
        if const { WAY == IN_PIECES } {
            for span in triangle.spans() {
                if span.start < span.end {
                    pixels.paint_pieces(zero, triangle, *span, &mut detail);
                }
            }
        } else {
            pixels.paint_spans::<L, WAY>(zero, triangle, &detail);
        }
    }
}

/// Neighbouring pixels of a row, across which every slot is linear.
struct Run {
    start: usize,
    end: usize,
    values: [i32; SLOTS],
    steps: [i32; SLOTS],
    /// A bent triangle's ε, and its step.
    slant: [i32; 2],
}

impl Run {
    #[inline(always)]
    fn new(span: &Span) -> Self {
        Self {
            start: span.start as usize,
            end: span.end as usize,
            values: [0; SLOTS],
            steps: [0; SLOTS],
            slant: [0; 2],
        }
    }

    #[inline(always)]
    fn prepare<S: Shader>(&mut self, detail: &S::Detail) {
        for_each_slot!(S, |slot| {
            self.values[slot] = prepare::<S, One>(detail, slot, One(self.values[slot])).0;
            self.steps[slot] = S::prescale(detail, slot, One(self.steps[slot])).0;
        });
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
fn prepare<S: Shader, L: Lanes>(detail: &S::Detail, slot: usize, value: L) -> L {
    let is_small = (LIGHT..DEPTH).contains(&slot);
    S::prescale(detail, slot, value + if is_small { S::BIAS } else { 0 })
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    /// Planes that step evenly, as the shader wants them.
    #[inline(always)]
    fn prepare(triangle: &Triangle, detail: &S::Detail) -> [Plane; SLOTS] {
        let mut planes = [Plane::zeroed(); SLOTS];
        for_each_slot!(S, |slot| {
            let Plane { origin, dx, dy } = triangle.planes[slot];
            planes[slot] = Plane {
                origin: prepare::<S, One>(detail, slot, One(origin)).0,
                dx: S::prescale(detail, slot, One(dx)).0,
                dy: S::prescale(detail, slot, One(dy)).0,
            };
        });
        planes
    }

    #[inline(always)]
    fn paint_dots(self, triangle: &Triangle) {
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
    fn paint_spans<L: Lanes, const WAY: u8>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        detail: &S::Detail,
    ) {
        let prepared = Self::prepare(triangle, detail);
        let planes = if WAY == BENT {
            &triangle.planes
        } else {
            &prepared
        };
        for span in triangle.spans() {
            if span.start < span.end {
                let mut run = Run::new(span);
                for_each_slot!(S, |slot| {
                    run.values[slot] = planes[slot].at(span.x, span.y);
                    run.steps[slot] = planes[slot].dx;
                });
                run.slant = [
                    triangle.bend.slant.at(span.x, span.y),
                    triangle.bend.slant.dx,
                ];
                if WAY == BENT && !Self::bends(triangle) {
                    run.prepare::<S>(detail);
                }
                self.paint::<L, WAY>(zero, triangle, &run, detail);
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
        let has_perspective =
            S::IS_SIMPLE || cfg!(not(target_os = "none")) || triangle.corrected > 0;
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
            run.prepare::<S>(detail);
            span.start = run.end as u32;
            self.paint::<L, IN_PIECES>(zero, triangle, &run, detail);
        }
    }

    #[inline(always)]
    fn paint<L: Lanes, const WAY: u8>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        run: &Run,
        detail: &S::Detail,
    ) {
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
        let (mut index, mut slant) = (first, offsets * run.slant[1] + run.slant[0]);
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
                || match WAY {
                    BENT if Self::bends(triangle) => Self::unbend(triangle, detail, slots, slant),
                    _ => slots,
                },
            );
            let count = L::COUNT as i32;
            for_each_slot!(S, |slot| slots[slot] =
                slots[slot] + run.steps[slot].wrapping_mul(count));
            (offsets, slant) = (offsets + count, slant + run.slant[1].wrapping_mul(count));
            index = hidden(index + L::COUNT);
        }
    }

    /// A shader that is not simple draws linear triangles in its loop for bent ones.
    #[inline(always)]
    fn bends(triangle: &Triangle) -> bool {
        S::IS_SIMPLE || triangle.corrected > 0
    }

    #[inline(always)]
    fn unbend<L: Lanes>(
        triangle: &Triangle,
        detail: &S::Detail,
        mut slots: [L; SLOTS],
        slant: L,
    ) -> [L; SLOTS] {
        let shortfall = Bend::shortfall(slant);
        for_each_slot!(S, |slot| {
            if is_corrected::<S>(triangle, slot) {
                slots[slot] = triangle.bend.value(slot, slots[slot], shortfall);
            }
            slots[slot] = prepare::<S, L>(detail, slot, slots[slot]);
        });
        slots
    }

    /// Tests and shades a vector of pixels.
    #[inline(always)]
    fn plot<L: Lanes>(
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

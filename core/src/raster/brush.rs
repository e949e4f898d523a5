//! The pixel loop: one source for every surface, format and SIMD width.

use core::ops::Range;

use bytemuck::Zeroable;

use super::perspective::Divider;
use super::plane::Plane;
use super::triangle::{is_plainly_linear, slots_to_correct};
use super::vertex::{DEPTH, LIGHT, SLOTS, SMALL_BITS, UV, Vertex};
use super::{Canvas, Depth, Style, Triangle};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled, unsummed};
use crate::math::reciprocal::INVERSES;
use crate::math::wide;

/// Runs `body` for each slot that the shader reads, unrolled so that slots can live in registers.
macro_rules! for_each_slot {
    ($shader:ty, |$slot:ident| $body:expr) => {
        for_each_slot!($shader, $slot, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12)
    };
    ($shader:ty, $slot:ident, $body:expr, $($index:literal)*) => {
        $(if const { $index == DEPTH || <$shader>::SLOTS.start <= $index && <$shader>::SLOTS.end > $index } {
            let $slot: usize = $index;
            $body;
        })*
    };
}

/// Where set-up ends and a kernel begins.
pub trait Fill {
    /// The slots that it reads besides depth, and whether it chooses between mip levels.
    fn needs(&self) -> (Range<usize>, bool);
    /// Paints the spans of a triangle that is set up.
    fn fill(&mut self, triangle: &Triangle);
    /// Paints one that has only its spans and coarse weights so far.
    fn fill_small(&mut self, triangle: &mut Triangle, vertices: &[&Vertex; 3], style: &Style);
}

/// A kind of surface.
pub trait Shader {
    /// The slots that it reads, besides depth.
    const SLOTS: Range<usize>;
    /// A simple shader keeps every pixel, and is cheap enough to deserve a second loop for triangles that need no
    /// perspective. It does not clamp: small slots come with half a step added, which rounds them
    /// and keeps set-up's errors from taking them out of range.
    const IS_SIMPLE: bool;
    /// The mip levels in use.
    type Detail: Copy;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        false
    }

    /// Chooses levels for texture coordinates that move by `footprint` a pixel.
    fn detail(&self, footprint: [u32; 2]) -> Option<Self::Detail>;

    /// Scales a slot's start or step, to save doing so at each pixel.
    #[inline(always)]
    fn prescale(_detail: &Self::Detail, _slot: usize, value: i32) -> i32 {
        value
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        true
    }

    /// The word that replaces `old`, and where it does, given where the depth test `passed`.
    fn shade<F: Format, L: Lanes>(
        &self,
        detail: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask);
}

/// A shader at work on a canvas.
pub struct Brush<'b, 'c, F: Format, D, S> {
    pub canvas: &'b mut Canvas<'c, F, D>,
    pub shader: S,
}

impl<F: Format, D: Depth, S: Shader> Fill for Brush<'_, '_, F, D, S> {
    fn needs(&self) -> (Range<usize>, bool) {
        (S::SLOTS, self.shader.has_mips())
    }

    #[inline(never)]
    fn fill(&mut self, triangle: &Triangle) {
        self.canvas
            .simd
            .run(Stroke::<_, false>(self, triangle, &triangle.planes));
    }

    fn fill_small(&mut self, triangle: &mut Triangle, vertices: &[&Vertex; 3], style: &Style) {
        if !S::IS_SIMPLE && triangle.pixels() == 0 {
            return;
        }
        if !is_plainly_linear(vertices, S::SLOTS.start < LIGHT, style)
            && slots_to_correct(vertices, S::SLOTS, style) > 0
        {
            triangle.set_up(vertices, style);
            return self.fill(triangle);
        }
        let weights = triangle.weights.as_coarse();
        if S::IS_SIMPLE {
            // Planes of its own can stay in registers.
            let mut planes = [Plane::zeroed(); SLOTS];
            for_each_slot!(S, |slot| planes[slot] = weights.of_slot(vertices, slot));
            self.canvas
                .simd
                .run(Stroke::<_, true>(self, triangle, &planes));
        } else {
            triangle.corrected = 0;
            for_each_slot!(S, |slot| triangle.planes[slot] =
                weights.of_slot(vertices, slot));
            self.fill(triangle);
        }
    }
}

struct Stroke<'a, B, const IS_LINEAR: bool>(&'a mut B, &'a Triangle, &'a [Plane; SLOTS]);

impl<F: Format, D: Depth, S: Shader, const IS_LINEAR: bool> Kernel
    for Stroke<'_, Brush<'_, '_, F, D, S>, IS_LINEAR>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(brush, triangle, planes) = self;
        let Canvas { color, depth, .. } = &mut *brush.canvas;
        let width = usize::from(color.frame_size().width());
        let band_top = usize::from(color.range().start);
        let color = color.pixels_mut();
        let Some(depth) = depth.get_mut(..color.len()) else {
            return;
        };
        let mut pixels = Pixels::<F, D, S> {
            color,
            depth,
            shader: &brush.shader,
        };
        let fastest = |plane: &Plane| plane.dx.unsigned_abs().max(plane.dy.unsigned_abs());
        let Some(detail) = pixels
            .shader
            .detail([fastest(&planes[UV]), fastest(&planes[UV + 1])])
        else {
            return;
        };
        for (&[left, right], y) in triangle.spans().iter().zip(triangle.top..) {
            if left < right {
                let (columns, y) = (i32::from(left)..i32::from(right), unsummed(y));
                let row_start = (y as usize).wrapping_sub(band_top).wrapping_mul(width);
                if IS_LINEAR {
                    let mut run = Run::new(row_start, columns.clone());
                    run.follow_planes::<S>(planes, columns.start, y, 0);
                    pixels.paint(zero, &run, &detail);
                } else {
                    pixels.paint_pieces(zero, triangle, (row_start, y), columns, detail);
                }
            }
        }
    }
}

/// Neighbouring pixels of a row, across which every slot is linear.
#[derive(Clone, Copy)]
struct Run {
    index: usize,
    length: usize,
    start: [i32; SLOTS],
    step: [i32; SLOTS],
}

impl Run {
    #[inline(always)]
    fn new(row_start: usize, columns: Range<i32>) -> Self {
        let index = row_start.wrapping_add(columns.start as usize);
        Self {
            index,
            length: (columns.end - columns.start) as usize,
            start: [0; SLOTS],
            step: [0; SLOTS],
        }
    }

    /// Takes the slots from `first` on straight from their planes.
    #[inline(always)]
    fn follow_planes<S: Shader>(&mut self, planes: &[Plane; SLOTS], x: i32, y: i32, first: usize) {
        for_each_slot!(S, |slot| if slot == DEPTH || slot >= first {
            self.start[slot] = planes[slot].at(x, y);
            self.step[slot] = planes[slot].dx;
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
    for_each_slot!(S, |slot| if is_corrected(triangle, slot) {
        values[slot] = triangle
            .perspective
            .value(slot, triangle.planes[slot].at(x, y), divider);
    });
    (divider, values)
}

/// For a triangle that has some corrected slots.
#[inline(always)]
fn is_corrected(triangle: &Triangle, slot: usize) -> bool {
    slot < LIGHT || slot < DEPTH && triangle.corrected as usize == DEPTH
}

impl<F: Format, D: Depth, S: Shader> Pixels<'_, F, D, S> {
    #[inline(always)]
    fn paint_pieces<L: Lanes>(
        &mut self,
        zero: L,
        triangle: &Triangle,
        (row_start, y): (usize, i32),
        columns: Range<i32>,
        mut detail: S::Detail,
    ) {
        let has_perspective = triangle.corrected > 0;
        let mut x = columns.start;
        let mut here = if has_perspective {
            Some(divide::<S>(triangle, x, y))
        } else {
            None
        };
        while x < columns.end {
            let mut run = Run::new(row_start, x..columns.end);
            run.follow_planes::<S>(
                &triangle.planes,
                x,
                y,
                if has_perspective { LIGHT } else { 0 },
            );
            if let Some((divider, start)) = here {
                if self.shader.has_mips() {
                    let footprint = triangle
                        .perspective
                        .footprint(&triangle.planes, x, y, divider);
                    let Some(finer) = self.shader.detail(footprint) else {
                        return;
                    };
                    detail = finer;
                }
                // A piece is aimed at the next one's first pixel, and the last at its own end:
                // past the triangle's edge, q may reach zero.
                let bits = triangle.perspective.piece_bits(divider);
                let is_last = run.length <= 1 << bits;
                run.length = run.length.min(1 << bits);
                let steps = run.length - usize::from(is_last);
                let next = divide::<S>(triangle, x + steps as i32, y);
                for_each_slot!(S, |slot| if is_corrected(triangle, slot) {
                    let change = next.1[slot].wrapping_sub(start[slot]);
                    run.start[slot] = start[slot];
                    run.step[slot] = if is_last {
                        (wide::product(change, INVERSES[steps & 0xff]) >> 30) as i32
                    } else {
                        change >> bits
                    };
                });
                here = Some(next);
            }
            self.paint(zero, &run, &detail);
            x += run.length as i32;
        }
    }

    #[inline(always)]
    fn paint<L: Lanes>(&mut self, zero: L, run: &Run, detail: &S::Detail) {
        // Spare lanes are read and written back unchanged, so they must be inside the band.
        let range = run.index
            ..run
                .index
                .wrapping_add(run.length.next_multiple_of(L::COUNT));
        let (Some(color), Some(depth)) =
            (self.color.get_mut(range.clone()), self.depth.get_mut(range))
        else {
            if L::COUNT > 1 {
                self.paint_singly(*run, *detail);
            }
            return;
        };
        let (mut slots, mut strides) = ([zero; SLOTS], [zero; SLOTS]);
        for_each_slot!(S, |slot| {
            let half_step =
                i32::from(S::IS_SIMPLE && (LIGHT..DEPTH).contains(&slot)) << (SMALL_BITS - 1);
            let step = zero.splat(S::prescale(detail, slot, run.step[slot]));
            slots[slot] = zero.indices() * step
                + S::prescale(detail, slot, run.start[slot].wrapping_add(half_step));
            strides[slot] = step * L::COUNT as i32;
        });
        let mut remaining = zero.splat(run.length as i32) - zero.indices();
        for (color, depth) in color
            .chunks_exact_mut(L::COUNT)
            .zip(depth.chunks_exact_mut(L::COUNT))
        {
            let (new_depth, old_depth) = (slots[DEPTH] >> D::DROPPED_BITS, D::load(zero, depth));
            let mut shows = new_depth.at_least(old_depth);
            if L::COUNT > 1 {
                shows = shows & zero.less(remaining);
                remaining = remaining - L::COUNT as i32;
            }
            // For cheap shaders, eight lanes cost less than a branch that is hard to predict.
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
            for_each_slot!(S, |slot| slots[slot] = slots[slot] + strides[slot]);
            keep_rolled();
        }
    }

    #[cold]
    #[inline(never)]
    fn paint_singly(&mut self, run: Run, detail: S::Detail) {
        self.paint(One(0), &run, &detail);
    }
}

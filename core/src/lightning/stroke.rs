//! The billboard of one segment: a capsule that faces the camera.
//!
//! Its texture is a function of the distance from the segment, so it needs no texels and stays
//! smooth at any size. Segments keep the brighter of their colour and the old one: adding would
//! put a bead on every joint. Glows, which are single points, add.

use bytemuck::{Pod, Zeroable};

use super::point::{BITS, WHOLE, part, unit};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled, three};
use crate::light::UNIT_BITS;
use crate::math::reciprocal::Reciprocal;
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{Canvas, Depth, Window};

/// Distances are in radii, with so many fraction bits.
const RADIUS_BITS: u32 = 18;
const RADIUS: i32 = 1 << RADIUS_BITS;
/// What is behind a surface fades out over 2 to the minus this much of its distance.
const SEGMENT_FADE_BITS: u32 = 5;
const GLOW_FADE_BITS: u32 = 2;
const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);

/// What a stroke is a part of. At d radii a core has `(1 - d²)²` of its colour, and the others the
/// square of that.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Core,
    Sheath,
    Glow,
}

/// Room for one segment, spark or glow in a [`Sketch`](super::Sketch).
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    /// In subpixels, as are the lengths.
    pub(super) start: [i32; 2],
    pub(super) extent: [i16; 2],
    pub(super) nearness: i32,
    /// At least a pixel.
    pub(super) radius: u16,
    /// A fraction of at least 1. Above that its profile is cut off, which leaves a flat top.
    pub(super) gain: u16,
    /// The bytes at its middle.
    pub(super) color: [u8; 3],
    /// A [`Kind`].
    pub(super) kind: u8,
}

impl Stroke {
    /// The pixels that it may touch along x or y, within `first..last`.
    #[inline(always)]
    fn covers(&self, axis: usize, first: i32, last: i32) -> Option<[i32; 2]> {
        let (extent, radius) = (i32::from(self.extent[axis]), i32::from(self.radius));
        let pixel = |offset: i32| (One(self.start[axis]) + offset + HALF_PIXEL).0 >> SUBPIXEL_BITS;
        let first = pixel(extent.min(0) - radius).max(first);
        let last = pixel(extent.max(0) + radius).min(last);
        (first < last).then_some([first, last])
    }
}

pub(super) fn draw<F: Format, D: Depth>(strokes: &[Stroke], canvas: &mut Canvas<'_, F, D>) {
    let (window, simd) = (canvas.window(), canvas.simd());
    let (rows, depths) = canvas.color_and_depth();
    simd.run(Band::<F, D> {
        strokes,
        window,
        colors: rows.pixels_mut(),
        depths,
    });
}

struct Band<'a, F: Format, D> {
    strokes: &'a [Stroke],
    window: Window,
    colors: &'a mut [F::Word],
    depths: &'a [D],
}

impl<F: Format, D: Depth> Kernel for Band<'_, F, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Window { width, top, bottom } = self.window;
        for stroke in self.strokes {
            let Some([first, last]) = stroke.covers(1, top, bottom) else {
                continue;
            };
            let Some([left, right]) = stroke.covers(0, 0, width) else {
                continue;
            };
            let brush = Brush::new(stroke);
            // Lanes may run on past the stroke, and so start early enough to end within the row.
            let lanes = L::COUNT as i32;
            let span = ((right - left) as u32).next_multiple_of(lanes as u32) as i32;
            let fits = span <= width;
            let (start, span) = match fits {
                true => (left.min(width - span), span),
                false => (left, right - left),
            };
            for y in first..last {
                let offset = ((y - top) * width + start) as usize;
                let colors = &mut self.colors[offset..][..span as usize];
                let row = (colors, &self.depths[offset..][..span as usize]);
                match fits || L::COUNT == 1 {
                    true => brush.paint::<F, D, L>(zero, [start, y], [left, right], row),
                    false => brush.paint::<F, D, One>(One(0), [start, y], [left, right], row),
                }
            }
        }
    }
}

struct Brush<'a> {
    stroke: &'a Stroke,
    /// How far along the segment a subpixel right and a subpixel down are.
    gradient: [i32; 2],
    length: i32,
    fade_shift: u32,
}

impl<'a> Brush<'a> {
    #[inline(always)]
    fn new(stroke: &'a Stroke) -> Self {
        let extent = [stroke.extent[0].into(), stroke.extent[1].into(), 0];
        let axis = match stroke.extent {
            [0, 0] => [1 << UNIT_BITS, 0, 0],
            _ => unit(extent),
        };
        let per_radius = Reciprocal::coarse(stroke.radius.into());
        let in_radii =
            |it: i32| (it * per_radius.mantissa) >> (per_radius.shift + UNIT_BITS - RADIUS_BITS);
        let fade_bits = match stroke.kind == Kind::Glow as u8 {
            true => GLOW_FADE_BITS,
            false => SEGMENT_FADE_BITS,
        };
        Self {
            stroke,
            gradient: [in_radii(axis[0]), in_radii(axis[1])],
            length: part(extent, axis) * in_radii(1 << UNIT_BITS),
            fade_shift: (stroke.nearness as u32 | 1)
                .ilog2()
                .saturating_sub(8 + fade_bits),
        }
    }

    /// Paints the part from `left` to `right` of a row that starts at `[x, y]`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn paint<F: Format, D: Depth, L: Lanes>(
        &self,
        zero: L,
        [x, y]: [i32; 2],
        [left, right]: [i32; 2],
        (colors, depths): (&mut [F::Word], &[D]),
    ) {
        let (stroke, [gx, gy], lanes) = (self.stroke, self.gradient, L::COUNT as i32);
        let mut columns = zero.indices() + (x - lanes);
        let dx = (columns << SUBPIXEL_BITS) + HALF_PIXEL - stroke.start[0];
        let dy = (zero.splat(y) << SUBPIXEL_BITS) + HALF_PIXEL - stroke.start[1];
        let (mut along, mut aside) = (dx * gx + dy * gy, dx * gy - dy * gx);
        let stride = lanes << SUBPIXEL_BITS;
        let spans = (colors.chunks_exact_mut(L::COUNT)).zip(depths.chunks_exact(L::COUNT));
        for (colors, depths) in spans {
            keep_rolled();
            (columns, along, aside) = (columns + lanes, along + gx * stride, aside + gy * stride);
            let (across, radius) = (aside.abs(), zero.splat(RADIUS));
            if !L::any(across.less(radius)) {
                continue;
            }
            let beyond = (zero - along).max(along - self.length).clamp(0, RADIUS);
            let across = across.min(radius) >> (RADIUS_BITS - BITS);
            let beyond = beyond >> (RADIUS_BITS - BITS);
            let room = zero.splat(WHOLE) - ((beyond * beyond + across * across) >> BITS);
            let mut is_inside = zero.less(room);
            if L::COUNT > 1 {
                let is_within =
                    columns.at_least(zero.splat(left)) & columns.less(zero.splat(right));
                is_inside = is_inside & is_within;
            }
            if L::any(is_inside) {
                let word = F::Word::load(zero, colors);
                // Noise under the last bit hides the steps in a wide glow.
                let grain = (columns * 193 + y * 146) & 0xff;
                let new = self.lay::<F, L>(word, self.strength(room, depths), grain);
                F::Word::store(L::select(is_inside, new, word), colors);
            }
        }
    }

    /// How much of its colour shows where `1 - d²` is `room`.
    #[inline(always)]
    fn strength<D: Depth, L: Lanes>(&self, room: L, depths: &[D]) -> L {
        let bell = (room * room) >> BITS;
        let bell = match self.stroke.kind == Kind::Core as u8 {
            true => ((bell * i32::from(self.stroke.gain)) >> BITS).min(room.splat(WHOLE)),
            false => (bell * bell) >> BITS,
        };
        let behind = (D::load(room, depths) << D::DROPPED_BITS) - self.stroke.nearness;
        if !L::any(room.splat(0).less(behind)) {
            return bell;
        }
        (bell * (room.splat(256) - (behind >> self.fade_shift).clamp(0, 256))) >> 8
    }

    #[inline(always)]
    fn lay<F: Format, L: Lanes>(&self, word: L, strength: L, grain: L) -> L {
        let (old, color) = (F::unpack(word), self.stroke.color);
        let own = three!(|i| ((strength * i32::from(color[i])) >> (BITS - 8)) + grain);
        F::pack(match self.stroke.kind == Kind::Glow as u8 {
            true => three!(|i| (own[i] + (old[i] << 8)).min(word.splat(0xffff))),
            false => three!(|i| own[i].max(old[i] << 8)),
        })
    }
}

//! The billboard of one segment: a capsule that faces the camera, with a hot core in a sheath.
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
use crate::raster::{Canvas, Depth};

/// Distances are in radii, with so many fraction bits.
const RADIUS_BITS: u32 = 16;
const RADIUS: i32 = 1 << RADIUS_BITS;
/// What is behind a surface fades out over 2 to the minus this much of its distance.
const SEGMENT_FADE_BITS: u32 = 5;
const GLOW_FADE_BITS: u32 = 2;

/// Room for one segment, spark or glow in a [`Sketch`](super::Sketch).
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    /// In subpixels, as are the lengths.
    pub(super) start: [i32; 2],
    pub(super) extent: [i16; 2],
    pub(super) nearness: i32,
    pub(super) radius: u16,
    /// The square of the radius over the core's, in sixteenths.
    pub(super) narrowness: u16,
    /// The bytes at the middle of each.
    pub(super) core: [u8; 3],
    pub(super) sheath: [u8; 3],
    pub(super) adds: u16,
}

impl Stroke {
    /// The pixels that it may touch along x or y, within `first..last`.
    #[inline(always)]
    fn covers(&self, axis: usize, first: i32, last: i32) -> (i32, i32) {
        let (extent, radius) = (i32::from(self.extent[axis]), i32::from(self.radius));
        let pixel = |offset: i32| {
            (One(self.start[axis]) + offset + (1 << (SUBPIXEL_BITS - 1))).0 >> SUBPIXEL_BITS
        };
        (
            pixel(extent.min(0) - radius).max(first),
            pixel(extent.max(0) + radius).min(last),
        )
    }

    #[inline(always)]
    pub(super) fn draw<F: Format, D: Depth>(&self, canvas: &mut Canvas<'_, F, D>) {
        let window = canvas.window();
        let (top, bottom) = self.covers(1, window.top, window.bottom);
        if top < bottom {
            self.draw_rows(canvas, top, bottom);
        }
    }

    #[inline(never)]
    fn draw_rows<F: Format, D: Depth>(&self, canvas: &mut Canvas<'_, F, D>, top: i32, bottom: i32) {
        let (window, simd) = (canvas.window(), canvas.simd());
        let (left, right) = self.covers(0, 0, window.width);
        if left >= right {
            return;
        }
        let (rows, depth) = canvas.color_and_depth();
        let width = window.width as usize;
        let part = (top - window.top) as usize * width..(bottom - window.top) as usize * width;
        simd.run(Patch::<F, D> {
            brush: Brush::new(self),
            colors: &mut rows.pixels_mut()[part.clone()],
            depths: &depth[part],
            width,
            top,
            columns: [left as usize, right as usize],
        });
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
    fn new(stroke: &'a Stroke) -> Self {
        let extent = [stroke.extent[0].into(), stroke.extent[1].into(), 0];
        let axis = if extent == [0; 3] {
            [1 << UNIT_BITS, 0, 0]
        } else {
            unit(extent)
        };
        let per_radius = Reciprocal::coarse(stroke.radius.max(1 << SUBPIXEL_BITS).into());
        let in_radii =
            |it: i32| (it * per_radius.mantissa) >> (per_radius.shift + UNIT_BITS - RADIUS_BITS);
        let gradient = [in_radii(axis[0]), in_radii(axis[1])];
        let fade_bits = if stroke.adds == 0 {
            SEGMENT_FADE_BITS
        } else {
            GLOW_FADE_BITS
        };
        Self {
            stroke,
            gradient,
            length: part(extent, axis) * in_radii(1 << UNIT_BITS),
            fade_shift: (stroke.nearness as u32 | 1)
                .ilog2()
                .saturating_sub(8 + fade_bits),
        }
    }

    /// Paints a lane's worth of a row from `x` on, but nothing from `right` on.
    #[inline(always)]
    fn paint<F: Format, D: Depth, L: Lanes>(
        &self,
        zero: L,
        [x, right]: [usize; 2],
        y: i32,
        colors: &mut [F::Word],
        depths: &[D],
    ) {
        let (stroke, [gx, gy]) = (self.stroke, self.gradient);
        let columns = zero.indices() + x as i32;
        let half = 1 << (SUBPIXEL_BITS - 1);
        let dx = (columns << SUBPIXEL_BITS) + half - stroke.start[0];
        let dy = (zero.splat(y) << SUBPIXEL_BITS) + half - stroke.start[1];
        let along = dx * gx + dy * gy;
        let beyond = (zero - along).max(along - self.length).clamp(0, RADIUS) >> 4;
        let aside = (dx * gy - dy * gx).clamp(-RADIUS, RADIUS) >> 4;
        let square = (beyond * beyond + aside * aside) >> 8;
        let mut is_inside = square.less(zero.splat(RADIUS));
        if L::COUNT > 1 {
            is_inside = is_inside & columns.less(zero.splat(right as i32));
        }
        if !L::any(is_inside) {
            return;
        }
        let (colors, depths) = (&mut colors[x..], &depths[x..]);
        let behind = (D::load(zero, depths) << D::DROPPED_BITS) - stroke.nearness;
        let seen = zero.splat(256) - (behind >> self.fade_shift).clamp(0, 256);
        let sheath = bell(square >> 4);
        let sheath = (((sheath * sheath) >> BITS) * seen) >> 8;
        let core = (bell((square * i32::from(stroke.narrowness)) >> 8) * seen) >> 8;
        // Noise under the last bit hides the steps in a wide glow.
        let grain = (columns * 193 + y * 146) & 0xff;
        let word = F::Word::load(zero, colors);
        let old = F::unpack(word);
        let new = F::pack(three!(|i| {
            let own = core * i32::from(stroke.core[i]) + sheath * i32::from(stroke.sheath[i]);
            let (own, old) = ((own >> (BITS - 8)) + grain, old[i] << 8);
            let both = if stroke.adds == 0 {
                own.max(old)
            } else {
                own + old
            };
            both.min(zero.splat(0xffff))
        }));
        F::Word::store(L::select(is_inside, new, word), colors);
    }
}

/// `(1 - d²)²` of a fraction d².
#[inline(always)]
fn bell<L: Lanes>(square: L) -> L {
    let left = (square.splat(WHOLE) - square).max(square.splat(0));
    (left * left) >> BITS
}

/// The whole rows that a stroke touches.
struct Patch<'a, F: Format, D> {
    brush: Brush<'a>,
    colors: &'a mut [F::Word],
    depths: &'a [D],
    width: usize,
    top: i32,
    columns: [usize; 2],
}

impl<F: Format, D: Depth> Kernel for Patch<'_, F, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (brush, [left, right]) = (&self.brush, self.columns);
        let rows = (self.colors.chunks_mut(self.width)).zip(self.depths.chunks(self.width));
        for (y, (colors, depths)) in (self.top..).zip(rows) {
            let mut x = left;
            while x < right {
                keep_rolled();
                if L::COUNT == 1 || x + L::COUNT <= self.width {
                    brush.paint::<F, D, L>(zero, [x, right], y, colors, depths);
                    x += L::COUNT;
                } else {
                    brush.paint::<F, D, One>(One(0), [x, right], y, colors, depths);
                    x += 1;
                }
            }
        }
    }
}

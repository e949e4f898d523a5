//! One row of pixels: the sky where nothing is drawn, and haze over the rest.
//!
//! The row is cut into stretches of one kind, and each goes through short loops of its own. One
//! loop for all kinds would have more to hold than a Cortex-M0+ has registers.

use super::grid::{Line, RUN, Side};
use super::haze::{Haze, Ruler};
use crate::lanes::{Kernel, Lanes, One, Word, three};
use crate::raster::Depth;

pub struct Row<'a, D> {
    pub pixels: &'a mut [u32],
    pub depths: &'a [D],
    /// Room for a row of colours.
    pub behind: &'a mut [[u32; RUN]],
    pub brush: Brush<'a>,
}

pub struct Brush<'a> {
    pub line: Line,
    pub air: &'a [Side],
    /// The same with clouds, if there are any.
    pub clouded: Option<&'a [Side]>,
    pub ruler: &'a Ruler,
    pub haze: &'a Haze,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Open,
    /// Something is drawn there, and any gaps in it show bare air.
    Hazy,
    /// Clouds show through the gaps.
    Mixed,
}

impl<D: Depth> Kernel for Row<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let brush = &self.brush;
        let (pixels, last_pixels) = self.pixels.as_chunks_mut::<RUN>();
        let (depths, last_depths) = self.depths.as_chunks::<RUN>();
        let mut start = 0;
        while let Some(first) = depths.get(start) {
            let (kind, mut end) = (brush.kind(zero, first), start + 1);
            while end < depths.len() && brush.kind(zero, &depths[end]) == kind {
                end += 1;
            }
            let (pixels, depths) = (&mut pixels[start..end], &depths[start..end]);
            brush.stretch(zero, kind, start, pixels, depths, self.behind);
            start = end;
        }
        if !last_pixels.is_empty() {
            brush.short_run(start, last_pixels, last_depths);
        }
    }
}

impl Brush<'_> {
    #[inline(always)]
    fn kind<L: Lanes, D: Depth>(&self, zero: L, depths: &[D; RUN]) -> Kind {
        let mut all = zero;
        for step in 0..RUN / L::COUNT {
            all = all | Word::load(zero, &depths[step * L::COUNT..]);
        }
        if !L::any(zero.less(all)) {
            Kind::Open
        } else if self.clouded.is_some() && depths.contains(&D::default()) {
            Kind::Mixed
        } else {
            Kind::Hazy
        }
    }

    #[inline(never)]
    fn short_run<D: Depth>(&self, start: usize, pixels: &mut [u32], depths: &[D]) {
        let (mut run, mut deep) = ([[0; RUN]], [[D::default(); RUN]]);
        run[0][..pixels.len()].copy_from_slice(pixels);
        deep[0][..depths.len()].copy_from_slice(depths);
        self.stretch(One(0), Kind::Mixed, start, &mut run, &deep, &mut [[0; RUN]]);
        pixels.copy_from_slice(&run[0][..pixels.len()]);
    }

    #[inline(always)]
    fn stretch<L: Lanes, D: Depth>(
        &self,
        zero: L,
        kind: Kind,
        start: usize,
        pixels: &mut [[u32; RUN]],
        depths: &[[D; RUN]],
        behind: &mut [[u32; RUN]],
    ) {
        let sky = &self.clouded.unwrap_or(self.air)[start..];
        if kind == Kind::Open {
            return self.line.paint(zero, sky, pixels);
        }
        let behind = &mut behind[..pixels.len()];
        self.line.paint(zero, &self.air[start..], behind);
        self.veil(zero, pixels, depths, behind);
        if kind == Kind::Mixed {
            self.line.paint(zero, sky, behind);
            let beneath = depths.as_flattened().iter().zip(behind.as_flattened());
            for (pixel, (&depth, &sky)) in pixels.as_flattened_mut().iter_mut().zip(beneath) {
                *pixel = if depth == D::default() { sky } else { *pixel };
            }
        }
    }

    /// Moves each channel toward the air's by as much as the air hides.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn veil<L: Lanes, D: Depth>(
        &self,
        zero: L,
        pixels: &mut [[u32; RUN]],
        depths: &[[D; RUN]],
        air: &[[u32; RUN]],
    ) {
        let (mut earlier, mut place) = (zero, zero);
        for ((pixels, depths), air) in pixels.iter_mut().zip(depths).zip(air) {
            for step in 0..RUN / L::COUNT {
                let at = step * L::COUNT;
                let (pixels, air) = (&mut pixels[at..], &air[at..]);
                let depth = Word::load(zero, &depths[at..]);
                if !L::any(zero.less(depth)) {
                    zero.load_u32(air).store_u32(pixels);
                    continue;
                }
                // Level ground has one depth all along a row.
                if L::any(zero.less((depth - earlier).abs())) {
                    (earlier, place) = (depth, self.ruler.place(depth << D::DROPPED_BITS));
                }
                let threshold = zero.load_u32(&self.line.thresholds[at..]) & 0xff;
                let index = (place + (threshold >> 4)) >> 4;
                let hidden = index.look_up(&self.haze.opacities, |it| it);
                let [blue, green, red] = three!(|i| {
                    let own = byte(zero, pixels, i);
                    let hidden = (hidden >> (8 * i as u32)) & 0xff;
                    own + (((byte(zero, air, i) - own) * hidden + threshold) >> 8)
                });
                let hazed = (red << 16) | (green << 8) | blue;
                L::select(zero.less(depth), hazed, zero.load_u32(air)).store_u32(pixels);
            }
        }
    }
}

/// One channel, counted from blue. A single lane reads it from memory, and so spares a register.
#[inline(always)]
fn byte<L: Lanes>(zero: L, words: &[u32], index: usize) -> L {
    if L::COUNT == 1 {
        zero.splat(bytemuck::bytes_of(&words[0])[index].into())
    } else {
        (zero.load_u32(words) >> (8 * index as u32)) & 0xff
    }
}

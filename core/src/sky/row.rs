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
    /// Room for two rows.
    pub room: &'a mut [[u32; RUN]],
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
            brush.stretch(zero, kind, start, pixels, depths, self.room);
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
        self.stretch(
            One(0),
            Kind::Mixed,
            start,
            &mut run,
            &deep,
            &mut [[0; RUN]; 2],
        );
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
        room: &mut [[u32; RUN]],
    ) {
        let sky = &self.clouded.unwrap_or(self.air)[start..];
        if kind == Kind::Open {
            return self.line.paint(zero, sky, pixels);
        }
        let (behind, hidden) = room[..2 * pixels.len()].split_at_mut(pixels.len());
        self.line.paint(zero, &self.air[start..], behind);
        if self.gauge(zero, depths, hidden) {
            fill_gaps(pixels, depths, behind);
        }
        veil(zero, pixels, behind, hidden);
        if kind == Kind::Mixed {
            self.line.paint(zero, sky, behind);
            fill_gaps(pixels, depths, behind);
        }
    }

    /// Looks up what the air hides, with a threshold in the top byte. Says whether there are gaps.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn gauge<L: Lanes, D: Depth>(
        &self,
        zero: L,
        depths: &[[D; RUN]],
        hidden: &mut [[u32; RUN]],
    ) -> bool {
        let (mut earlier, mut place, mut has_gaps) = (zero - 1, zero, false);
        for (depths, hidden) in depths.iter().zip(hidden) {
            for step in 0..RUN / L::COUNT {
                let at = step * L::COUNT;
                let depth = Word::load(zero, &depths[at..]);
                // Level ground has one depth all along a row.
                if L::any(depth.less(earlier)) || L::any(earlier.less(depth)) {
                    (earlier, place) = (depth, self.place(depth << D::DROPPED_BITS));
                    has_gaps |= L::any(depth.less(zero + 1));
                }
                let threshold = byte(zero, &self.line.thresholds[at..], 0);
                let index = (place + (threshold >> 4)) >> 4;
                let opacities = index.look_up(&self.haze.opacities, |it| it);
                (opacities | (threshold << 24)).store_u32(&mut hidden[at..]);
            }
        }
        has_gaps
    }

    /// Out of line, it leaves a board's loop short enough to unroll.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn place<L: Lanes>(&self, nearness: L) -> L {
        self.ruler.place(nearness)
    }
}

#[inline(always)]
fn fill_gaps<D: Depth>(pixels: &mut [[u32; RUN]], depths: &[[D; RUN]], behind: &[[u32; RUN]]) {
    for ((pixels, depths), behind) in pixels.iter_mut().zip(depths).zip(behind) {
        for i in 0..RUN {
            let is_gap = depths[i] == D::default();
            pixels[i] = if is_gap { behind[i] } else { pixels[i] };
        }
    }
}

/// Moves each channel toward the air's by as much as the air hides.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn veil<L: Lanes>(zero: L, pixels: &mut [[u32; RUN]], air: &[[u32; RUN]], hidden: &[[u32; RUN]]) {
    for ((pixels, air), hidden) in pixels.iter_mut().zip(air).zip(hidden) {
        for step in 0..RUN / L::COUNT {
            let at = step * L::COUNT;
            let (pixels, air, hidden) = (&mut pixels[at..], &air[at..], &hidden[at..]);
            let [blue, green, red] = three!(|i| {
                let gap = byte(zero, air, i) - byte(zero, pixels, i);
                (gap * byte(zero, hidden, i) + byte(zero, hidden, 3)) >> 8
            });
            (zero.load_u32(pixels) + (red << 16) + (green << 8) + blue).store_u32(pixels);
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

//! Laying a small picture over a band of pixels, by some [`Rule`].
//!
//! The band is cut into courses. Only the stretch of each that the picture's light reaches pays
//! for enlarging it.

use core::ops::Range;

use super::columns::{self, each_column, vectorised};
use super::course::{Course, Height, Post, Strip, TEXELS, Walk};
use super::level::{Level, either, lit};
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::{Kernel, Lanes, MOST, One, Packed, Simd, Word, afresh, keep_rolled};

/// Stretches of pixels start at multiples of this, which keeps whole runs and the dither's place.
const ALIGNMENT: usize = if MOST > 1 { MOST } else { 4 };

/// What becomes of pixels under a picture of `P` planes, one or two. Its methods must be
/// `#[inline(always)]`.
pub trait Rule<const P: usize>: Copy {
    /// Of the output.
    type Word: Word;
    /// The bits that hold the channels of a word of the picture, once it is divided by 8.
    const EIGHTHS: u32;
    /// Whether it has no input, and leaves the output as it is where the picture is empty.
    const IN_PLACE: bool;
    /// Whether one lane gains by looking for black where there is no picture. That stays black.
    const SKIPS_BLACK: bool = false;

    /// The words to enlarge, from a plane's texel and the one below.
    #[inline(always)]
    fn words(self, _plane: usize, texels: [u32; 2]) -> [u32; 2] {
        texels
    }

    /// The dither of row `y`, which repeats across it.
    fn noise(self, y: usize) -> [i32; 4];

    /// Finishes the first pixel in each lane, under its words of the picture if that is not empty.
    fn pixel<L: Lanes>(self, input: &[u32], output: &mut [Self::Word], laid: Laid<L, P>, noise: L);

    /// Does [`Self::pixel`] twice in one lane.
    #[inline(always)]
    fn two(
        self,
        input: &[u32; 2],
        output: &mut [Self::Word; 2],
        laid: [Laid<One, P>; 2],
        noise: [One; 2],
    ) {
        each_column!(2, |i| self.pixel(
            &input[i..],
            &mut output[i..],
            laid[i],
            noise[i]
        ));
    }

    /// Where the last plane has none of these bits, the picture counts as empty.
    fn visible_bits(self) -> u32 {
        u32::MAX
    }

    /// Runs one of its kernels out of line.
    fn run(simd: Simd, kernel: impl Kernel) {
        columns::run(simd, kernel);
    }
}

/// A pixel's words of a picture.
pub type Laid<L, const P: usize> = Option<[L; P]>;

/// A small picture: the frame, halved `shift` times.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a, const P: usize> {
    pub planes: [&'a [u32]; P],
    pub level: Level,
    pub shift: u32,
}

/// Some whole rows of a frame.
pub struct Band<'a, W> {
    pub top: usize,
    pub width: usize,
    /// Empty if the output is finished in place.
    pub input: &'a [u32],
    pub output: &'a mut [W],
}

impl<'a, W: Word> Band<'a, W> {
    /// Rows that are finished in place. `W` is their format's word.
    pub fn in_place<F: Format>(output: &'a mut Rows<F>) -> Self {
        Self {
            top: output.range().start.into(),
            width: output.frame_size().width().into(),
            input: &[],
            output: bytemuck::cast_slice_mut(output.pixels_mut()),
        }
    }

    /// Fails unless both are the same rows of frames of one size.
    pub fn new<F: Format>(
        hdr: &'a Rows<Xrgb8888>,
        output: &'a mut Rows<F>,
    ) -> Result<Self, BufferError> {
        if hdr.range() != output.range() || hdr.frame_size() != output.frame_size() {
            return Err(BufferError);
        }
        Ok(Self {
            input: hdr.pixels(),
            ..Self::in_place(output)
        })
    }

    /// Splits off the first so many rows, or as many as there are.
    #[inline(always)]
    pub fn take(&mut self, rows: usize) -> Option<Self> {
        let (top, count) = (self.top, self.output.len().min(rows * self.width));
        self.top += rows;
        Some(Self {
            top,
            width: self.width,
            input: self.input.split_off(..count).unwrap_or_default(),
            output: self.output.split_off_mut(..count).filter(|_| count > 0)?,
        })
    }

    pub fn reborrow(&mut self) -> Band<'_, W> {
        let output = &mut *self.output;
        Band { output, ..*self }
    }

    /// Finishes some columns, from a multiple of four, that no picture reaches.
    pub fn finish<R, const P: usize>(&mut self, rule: R, columns: Range<usize>, simd: Simd)
    where
        R: Rule<P, Word = W>,
    {
        if !R::IN_PLACE && !columns.is_empty() {
            R::run(simd, self.stretch::<R, P, 0>(rule, columns, None));
        }
    }

    /// Finishes every pixel, under a picture.
    #[inline(never)]
    pub fn lay<R, const P: usize>(mut self, rule: R, picture: Picture<'_, P>, simd: Simd)
    where
        R: Rule<P, Word = W>,
    {
        let Picture { level, shift, .. } = picture;
        let (width, side, planes) = (self.width, 1 << shift, picture.planes);
        let (course, strip) = (&mut Course::new(), &mut Strip::new());
        let lit = |row| lit(row, rule.visible_bits());
        let mut above = lit(level.around(planes[P - 1], shift, self.top)[0]);
        while let Some(mut band) = self.take(side - ((self.top + side / 2) & (side - 1))) {
            let rows = planes.map(|plane| level.around(plane, shift, band.top));
            let below = lit(rows[P - 1][1]);
            let reach = reach(either(above, below.clone()), shift, width);
            above = below;
            band.finish(rule, 0..reach.start, simd);
            let mut left = reach.start;
            while left < reach.end {
                let columns = left..reach.end.min(left + (TEXELS << shift));
                let texels = left >> shift..((columns.end - 1) >> shift) + 1;
                left = columns.end;
                let filled = &mut *course;
                vectorised!(simd, {
                    filled.fill(rows, texels, R::EIGHTHS, |plane, it| rule.words(plane, it));
                });
                let over = Some((&*course, &mut *strip));
                match shift {
                    1 => R::run(simd, band.stretch::<R, P, 2>(rule, columns, over)),
                    _ => R::run(simd, band.stretch::<R, P, 4>(rule, columns, over)),
                }
            }
            band.finish(rule, reach.end..width, simd);
        }
    }

    fn stretch<'s, R: Rule<P, Word = W>, const P: usize, const N: usize>(
        &'s mut self,
        rule: R,
        columns: Range<usize>,
        over: Over<'s, P>,
    ) -> Stretch<'s, R, P, N> {
        Stretch {
            rule,
            band: self.reborrow(),
            columns,
            over,
        }
    }
}

/// The pixels of a row, `width` long, that some texels reach.
fn reach(texels: Range<usize>, shift: u32, width: usize) -> Range<usize> {
    if texels.is_empty() {
        return 0..0;
    }
    let spill = 1 << (shift - 1);
    let start = (texels.start << shift).saturating_sub(spill) / ALIGNMENT * ALIGNMENT;
    start..width.min(((texels.end << shift) + spill).next_multiple_of(ALIGNMENT))
}

/// What lies over a stretch, and room to lay its rows out.
type Over<'a, const P: usize> = Option<(&'a Course<P>, &'a mut Strip<P>)>;

/// Some columns of a course, under texels that are `N` pixels wide, or under none if that is 0.
struct Stretch<'a, R: Rule<P>, const P: usize, const N: usize> {
    rule: R,
    band: Band<'a, R::Word>,
    columns: Range<usize>,
    over: Over<'a, P>,
}

impl<R: Rule<P>, const P: usize, const N: usize> Kernel for Stretch<'_, R, P, N> {
    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let (rule, whole) = (self.rule, columns::in_vectors::<L>(self.columns.len()));
        let (texels, eighths) = (whole.checked_div(N), One(R::EIGHTHS as i32).opaque().0);
        let (posts, mut strip) = match (N, self.over) {
            (0, _) => (&[][..], None),
            (_, Some((course, strip))) => (&course.0[..], Some(strip)),
            (_, None) => return,
        };
        while let Some(row) = self.band.take(1) {
            let input = match R::IN_PLACE {
                true => &[],
                false => &row.input[self.columns.clone()],
            };
            let (output, rest) = row.output[self.columns.clone()].split_at_mut(whole);
            let row = Row::<R, P, N> {
                rule,
                noise: rule.noise(row.top),
                height: Height::new::<N>(row.top, eighths),
            };
            if whole > 0 {
                if let (Some(strip), Some(texels)) = (&mut strip, texels) {
                    strip.fill(&posts[..texels + 2], row.height);
                }
                row.by_vectors(zero, input, output, strip.as_deref());
            }
            if !rest.is_empty() {
                let input = input.get(whole..).unwrap_or_default();
                row.by_fours(input, rest, &posts[texels.unwrap_or(0)..]);
            }
        }
    }
}

/// One row of a [`Stretch`].
struct Row<R, const P: usize, const N: usize> {
    rule: R,
    noise: [i32; 4],
    height: Height,
}

impl<R: Rule<P>, const P: usize, const N: usize> Row<R, P, N> {
    #[inline(always)]
    fn by_vectors<L: Lanes>(
        &self,
        zero: L,
        input: &[u32],
        output: &mut [R::Word],
        strip: Option<&Strip<P>>,
    ) {
        let noise = columns::laid_out(zero, &self.noise);
        for (index, output) in output.chunks_exact_mut(L::COUNT).enumerate() {
            let x = index * L::COUNT;
            let input = match R::IN_PLACE {
                true => &[],
                false => &input[x..x + L::COUNT],
            };
            let laid = match (N, strip) {
                (0, _) => None,
                (_, Some(strip)) => Some(strip.sample::<L, N>(zero, x)),
                (_, None) => return,
            };
            self.rule.pixel(input, output, laid, noise);
        }
    }

    #[inline(always)]
    fn by_fours(&self, input: &[u32], output: &mut [R::Word], posts: &[Post<P>]) {
        let (rule, noise, step) = (self.rule, &self.noise, 4_usize.checked_div(N).unwrap_or(0));
        let ((outputs, rest), (inputs, input_rest)) = (output.as_chunks_mut(), input.as_chunks());
        let (mut walk, ahead) = match (N, posts.split_first_chunk()) {
            (0, _) => (None, posts),
            (_, Some((first, ahead))) => (Some(Walk::new(first, self.height)), ahead),
            (_, None) => return,
        };
        let (ahead, last) = ahead.split_at(outputs.len() * step);
        let (outputs, aheads) = (outputs.iter_mut(), ahead.chunks_exact(step.max(1)));
        let mut four = |output: &mut [R::Word; 4], mut input: &[u32; 4], ahead| {
            keep_rolled();
            if N == 0 && R::SKIPS_BLACK {
                if input[0] == 0 && input[1] | input[2] | input[3] == 0 {
                    return *output = [R::Word::default(); 4];
                }
                input = afresh(input);
            }
            each_column!(2, |i| rule.two(
                &input.as_chunks().0[i],
                &mut output.as_chunks_mut().0[i],
                two::<P, N>(&mut walk, i, ahead),
                [One(noise[2 * i]), One(noise[2 * i + 1])],
            ));
        };
        match (R::IN_PLACE, N) {
            (true, _) => (outputs.zip(aheads)).for_each(|(out, ahead)| four(out, &[0; 4], ahead)),
            (_, 0) => (outputs.zip(inputs)).for_each(|(out, input)| four(out, input, &[])),
            _ => (outputs.zip(inputs).zip(aheads))
                .for_each(|((out, input), ahead)| four(out, input, ahead)),
        }
        if !rest.is_empty() {
            let laid = [0, 1].map(|pair| two::<P, N>(&mut walk, pair, last));
            for x in 0..rest.len() {
                keep_rolled();
                let input = input_rest.get(x..).unwrap_or_default();
                rule.pixel(input, &mut rest[x..], laid[x / 2][x % 2], One(noise[x]));
            }
        }
    }
}

#[inline(always)]
fn two<const P: usize, const N: usize>(
    walk: &mut Option<Walk<P>>,
    pair: usize,
    ahead: &[Post<P>],
) -> [Laid<One, P>; 2] {
    match walk {
        Some(walk) => walk.two::<N>(pair, ahead).map(Some),
        None => [None; 2],
    }
}

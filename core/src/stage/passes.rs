//! The passes that make a frame.
//!
//! With no effect on there is one, straight into the output format where that can be drawn. Bloom,
//! star glare and depth of field need two: the first gathers small pictures from HDR bands, and the
//! second lays them over those bands. If the arena cannot hold the HDR frame in between, the second
//! pass draws each band again, and gets the same bytes.

use super::arena::{Easel, Layout, Worker};
use super::crew::{Crew, Outcome};
use super::frame::Frame;
use super::lens::Shot;
use super::world::World;
use super::{StageError, State, Statistics};
use crate::image::{BufferError, Format, Ratio, Rgb565, Rgb565Swapped, Rows, Xrgb8888};
use crate::math::{Fx, recip};
use crate::post::{Bloom, Curve, Defocus, DepthOfField, Glow, Tone};

/// Where finished rows go.
pub enum Target<'a, F: Format> {
    Whole(&'a mut [F::Word]),
    Bands(&'a mut dyn FnMut(Rows<'_, F>)),
}

/// A format that a stage can finish its frames in.
pub trait Output: Format {
    /// Not generic, so that the renderer is compiled once, here, and not in every dependant.
    #[doc(hidden)]
    fn render(state: &State<'_>, arena: &mut [u32], target: Target<'_, Self>) -> Outcome;
}

macro_rules! outputs {
    ($($format:ty),+) => {$(
        impl Output for $format {
            #[inline(never)]
            fn render(state: &State<'_>, arena: &mut [u32], target: Target<'_, Self>) -> Outcome {
                render(state, arena, target)
            }
        }
    )+};
}

outputs!(Xrgb8888, Rgb565, Rgb565Swapped);

/// Evaluates an expression with the depth that was last drawn in an easel.
macro_rules! with_depth {
    ($frame:expr, $easel:expr, |$depth:ident| $body:expr) => {
        match $frame.state.settings.preset {
            #[cfg(feature = "desktop-preset")]
            super::Preset::Desktop => {
                let $depth: &[u32] = $easel.depth;
                $body
            }
            _ => {
                let $depth: &[u16] = bytemuck::cast_slice($easel.depth);
                $body
            }
        }
    };
}

fn render<F: Format>(state: &State<'_>, arena: &mut [u32], target: Target<'_, F>) -> Outcome {
    let (mut layout, mut tone) = (Layout::new(&state.settings, &state.plan), Shot::tone(state));
    let is_linear = layout.lens.is_empty() && tone.curve == Curve::Clamp;
    let mut ratio = tone.ratio;
    if is_linear {
        // Drawing exposes and clamps by itself.
        ratio = Ratio::new(recip(tone.exposure));
        (tone.ratio, tone.exposure) = (Ratio::ONE, Fx::ONE);
    }
    let (world, memory, mut arena) = World::open(state, arena).ok_or(StageError::Arena)?;
    let frame = Frame::new(world, memory, ratio, &mut arena).ok_or(StageError::Arena)?;

    let holding = layout.holding();
    if arena.0.len() >= holding.words() {
        layout = holding;
    }
    let shot = Shot::new(&frame.scenery, layout.lens, tone, &mut arena)?;
    let mut take = |words| arena.take::<u32>(words).ok_or(StageError::Arena);
    let held = take(layout.held)?;
    let mut crew = Crew {
        layout: &layout,
        memory: take(layout.worker() * layout.workers)?,
    };
    let mut finish = Finish {
        frame: &frame,
        tone,
        glow: None,
        defocus: None,
    };
    let first_pass = match layout.lens.is_empty() {
        true => Statistics::default(),
        false => finish.gather(shot, &mut crew, held)?,
    };

    let last_pass = match is_linear && (size_of::<F::Word>() == 4 || !layout.is_wide) {
        true => draw_directly(&frame, &mut crew, target),
        false => finish.develop(&mut crew, held, target),
    };
    Ok(first_pass + last_pass?)
}

/// Each band's top row, and its part of a frame of `pixels`. That is empty if they are.
fn bands<'a, T>(
    state: &State<'_>,
    rows: u16,
    pixels: &'a mut [T],
) -> impl Iterator<Item = (u16, &'a mut [T])> + use<'a, T> {
    let (size, rows) = (state.settings.size, usize::from(rows));
    let mut parts = pixels.chunks_mut(rows * usize::from(size.width()));
    (0..size.height())
        .step_by(rows)
        .map(move |top| (top, parts.next().unwrap_or_default()))
}

fn draw_directly<F: Format>(
    frame: &Frame<'_>,
    crew: &mut Crew<'_>,
    target: Target<'_, F>,
) -> Outcome {
    let (state, size) = (frame.state, frame.state.settings.size);
    let finish = |rows: &mut Rows<'_, F>, easel: &mut Easel<'_>| {
        let statistics = if const { size_of::<F::Word>() == 4 } {
            let top = rows.range().start;
            let pixels = bytemuck::cast_slice_mut(rows.pixels_mut());
            draw(frame, top, pixels, easel).map(|(_, statistics)| statistics)
        } else {
            frame.draw_narrow(rows.reborrow(), easel)
        };
        frame.overlay(rows);
        statistics
    };
    match target {
        Target::Whole(pixels) => {
            let pixels = pixels.get_mut(..size.pixels()).ok_or(StageError::Frame)?;
            let bands = bands(state, crew.layout.band_rows, pixels);
            crew.together(bands, |worker, (top, pixels)| {
                finish(&mut Rows::new(size, top, pixels)?, &mut worker.easel)
            })
        }
        Target::Bands(send) => {
            let count = crew.layout.color_rows::<F>();
            crew.in_order((0..size.height()).step_by(count.into()), |worker, top| {
                let pixels = bytemuck::cast_slice_mut(worker.color);
                let pixels = &mut pixels[..usize::from(count) * usize::from(size.width())];
                let mut rows = Rows::new(size, top, pixels)?;
                let statistics = finish(&mut rows, &mut worker.easel)?;
                send(rows);
                Ok(statistics)
            })
        }
    }
}

/// What turns HDR bands into the output.
struct Finish<'a> {
    frame: &'a Frame<'a>,
    tone: Tone,
    glow: Option<Glow<'a>>,
    defocus: Option<Defocus<'a>>,
}

impl<'a> Finish<'a> {
    /// The first pass, and the blurs.
    #[inline(never)]
    fn gather(&mut self, mut shot: Shot<'a>, crew: &mut Crew<'_>, held: &mut [u32]) -> Outcome {
        let (frame, rows) = (self.frame, crew.layout.band_rows);
        let mut glowing = shot.bloom.as_mut().map(|it| it.extractors(rows));
        let mut starry = shot.star.as_mut().map(|it| it.extractors(rows));
        let mut splitters = shot.dof.as_mut().map(|it| it.splitters(rows));
        let bands = bands(frame.state, rows, held).map(move |band| {
            let extractors = [next(&mut glowing), next(&mut starry)];
            (band, extractors, next(&mut splitters))
        });
        let statistics = crew.together(bands, |worker, ((top, held), extractors, splitter)| {
            let (mut hdr, statistics) = draw(
                frame,
                top,
                if held.is_empty() { worker.color } else { held },
                &mut worker.easel,
            )?;
            for mut extractor in extractors.into_iter().flatten() {
                extractor.extract(&hdr)?;
            }
            if let Some(mut splitter) = splitter {
                with_depth!(frame, worker.easel, |depth| splitter.split(&mut hdr, depth))?;
            }
            Ok(statistics)
        })?;

        let Shot { bloom, star, dof } = shot;
        let glow = || match star {
            Some(star) => star.streak(bloom).map(Some),
            None => Ok(bloom.map(Bloom::blur)),
        };
        let (glow, defocus) = match dof {
            Some(dof) => crew.both(glow, || Some(DepthOfField::blur(dof))),
            None => (glow(), None),
        };
        (self.glow, self.defocus) = (glow?, defocus);
        Ok(statistics)
    }

    /// The last pass.
    fn develop<F: Format>(
        &self,
        crew: &mut Crew<'_>,
        held: &mut [u32],
        target: Target<'_, F>,
    ) -> Outcome {
        let (state, size) = (self.frame.state, self.frame.state.settings.size);
        let rows = match held.is_empty() {
            true => crew.layout.color_rows::<Xrgb8888>(),
            false => crew.layout.band_rows,
        };
        let held = bands(state, rows, held);
        match target {
            Target::Whole(pixels) => {
                let pixels = pixels.get_mut(..size.pixels()).ok_or(StageError::Frame)?;
                crew.together(
                    held.zip(bands(state, rows, pixels)),
                    |worker, (band, (top, pixels))| {
                        let (hdr, _, statistics) = self.expose(worker, band)?;
                        self.resolve(&hdr, &mut Rows::<F>::new(size, top, pixels)?)?;
                        Ok(statistics)
                    },
                )
            }
            Target::Bands(send) => crew.in_order(held, |worker, band| {
                // The band's depth is spent, so finished rows take its place.
                let (mut hdr, spent, statistics) = self.expose(worker, band)?;
                let output: &mut [F::Word] = bytemuck::cast_slice_mut(spent);
                let (width, top) = (usize::from(size.width()), hdr.range().start);
                let count = output.len() / width;
                for (pixels, top) in hdr
                    .pixels_mut()
                    .chunks_mut(count * width)
                    .zip((usize::from(top)..).step_by(count))
                {
                    let mut rows = Rows::new(size, top as u16, &mut output[..pixels.len()])?;
                    self.resolve(&Rows::new(size, top as u16, pixels)?, &mut rows)?;
                    send(rows);
                }
                Ok(statistics)
            }),
        }
    }

    /// A band of the HDR frame, drawn unless it is held, with its depth of field. The worker's
    /// depth is returned too.
    fn expose<'w>(
        &self,
        worker: &'w mut Worker<'_>,
        (top, held): (u16, &'w mut [u32]),
    ) -> Result<(Rows<'w, Xrgb8888>, &'w mut [u32], Statistics), StageError> {
        let (frame, easel, is_held) = (self.frame, &mut worker.easel, !held.is_empty());
        let (mut hdr, statistics) = match is_held {
            true => (
                Rows::new(frame.state.settings.size, top, held)?,
                Statistics::default(),
            ),
            false => draw(frame, top, worker.color, easel)?,
        };
        if let Some(defocus) = &self.defocus {
            if !is_held {
                with_depth!(frame, easel, |depth| defocus.mark(&mut hdr, depth))?;
            }
            defocus.blend(&mut hdr, self.tone.dither)?;
        }
        Ok((hdr, easel.depth, statistics))
    }

    fn resolve<F: Format>(
        &self,
        hdr: &Rows<Xrgb8888>,
        rows: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        match &self.glow {
            Some(glow) => glow.resolve(hdr, rows)?,
            None => self.tone.map(hdr, rows, self.frame.state.settings.simd)?,
        }
        self.frame.overlay(rows);
        Ok(())
    }
}

fn next<I: Iterator>(parts: &mut Option<I>) -> Option<I::Item> {
    parts.as_mut()?.next()
}

/// Draws as many rows from `top` down as `pixels` holds, through the lens filters.
fn draw<'p>(
    frame: &Frame<'_>,
    top: u16,
    pixels: &'p mut [u32],
    easel: &mut Easel<'_>,
) -> Result<(Rows<'p, Xrgb8888>, Statistics), StageError> {
    let mut hdr = Rows::new(frame.state.settings.size, top, pixels)?;
    let statistics = frame.draw(hdr.reborrow(), easel)?;
    Shot::filter(frame.state, &mut hdr);
    Ok((hdr, statistics))
}

//! The passes that make a frame.
//!
//! With no effect on there is one, straight into the output format. With bloom, the first
//! gathers the glow from HDR bands and the second adds it to them. If the arena cannot hold the
//! HDR frame in between, the second pass draws each band again, and gets the same bytes.

use super::arena::{Layout, Worker};
use super::crew::{Crew, Outcome};
use super::frame::Frame;
use super::world::World;
use super::{Effects, Preset, StageError, State, Statistics};
use crate::cartridge::lens::{BloomRecord, Exposure};
use crate::image::{Format, Ratio, Rgb565, Rgb565Swapped, Rows, Xrgb8888};
use crate::math::{Fx, recip};
use crate::post::{Bloom, BloomSettings, Glow, Pyramid, Tone};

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

fn render<F: Format>(state: &State<'_>, arena: &mut [u32], target: Target<'_, F>) -> Outcome {
    let settings = &state.settings;
    let (size, layout) = (settings.size, Layout::new(settings, &state.plan));
    let dither = settings.dither && !settings.plain;
    let (exposure, ratio) = match state.unless_plain() {
        Some(Exposure { gain, ratio }) => (gain, Ratio::new(ratio)),
        None => (Fx::ONE, Ratio::default()),
    };
    let bloom = state
        .single::<BloomRecord>()
        .filter(|_| settings.allows(Effects::BLOOM));
    let stored_ratio = if bloom.is_some() {
        ratio
    } else {
        Ratio::new(recip(exposure))
    };

    let (world, memory, mut arena) = World::open(state, arena).ok_or(StageError::Arena)?;
    let frame = Frame::new(world, memory, stored_ratio, &mut arena).ok_or(StageError::Arena)?;
    let mut take = |words| arena.take::<u32>(words).ok_or(StageError::Arena);
    let output = take(layout.output)?;
    let memory = take(layout.worker() * layout.workers)?;
    let mut crew = Crew {
        layout: &layout,
        memory,
    };

    let mut statistics = Statistics::default();
    let (mut glow, mut held) = (None, None);
    if let Some(BloomRecord {
        threshold,
        strength,
    }) = bloom
    {
        let (pyramid, look) = (
            Pyramid::for_size(size),
            BloomSettings {
                threshold,
                strength,
            },
        );
        let tone = Tone {
            ratio,
            exposure,
            dither,
        };
        let mut bloom = Bloom::new(pyramid, look, tone, take(layout.glow)?, settings.simd)?;
        held = take(layout.held).ok();
        statistics = gather(&frame, &mut crew, &mut bloom, held.as_deref_mut())?;
        glow = Some(bloom.blur());
    }

    let finish = |worker: &mut Worker<'_>, rows: &mut Rows<'_, F>, held: Option<&mut [u32]>| {
        let statistics = match &glow {
            Some(glow) => resolve(&frame, worker, glow, held, rows),
            None => draw_directly(&frame, worker, rows, dither),
        };
        frame.overlay(rows);
        statistics
    };
    let width = usize::from(size.width());
    let last_pass = match target {
        Target::Whole(pixels) => {
            let pixels = pixels.get_mut(..size.pixels()).ok_or(StageError::Frame)?;
            let chunks = pixels.chunks_mut(usize::from(layout.band_rows) * width);
            let bands = bands(state, layout.band_rows, held).zip(chunks);
            crew.together(bands, |worker, ((top, held), pixels)| {
                finish(worker, &mut Rows::new(size, top, pixels)?, held)
            })
        }
        Target::Bands(send) => {
            let output: &mut [F::Word] = bytemuck::cast_slice_mut(output);
            let count = (output.len() / width).min(layout.band_rows.into());
            crew.in_order(bands(state, count as u16, held), |worker, (top, held)| {
                let mut rows = Rows::new(size, top, &mut output[..count * width])?;
                let statistics = finish(worker, &mut rows, held)?;
                send(rows);
                Ok(statistics)
            })
        }
    };
    Ok(statistics + last_pass?)
}

/// Each band's top row, and its part of the HDR frame if that is held.
fn bands<'a>(
    state: &State<'_>,
    rows: u16,
    held: Option<&'a mut [u32]>,
) -> impl Iterator<Item = (u16, Option<&'a mut [u32]>)> + use<'a> {
    let (size, rows) = (state.settings.size, usize::from(rows));
    let mut parts = held
        .unwrap_or_default()
        .chunks_mut(rows * usize::from(size.width()));
    (0..size.height())
        .step_by(rows)
        .map(move |top| (top, parts.next()))
}

fn gather(
    frame: &Frame<'_>,
    crew: &mut Crew<'_>,
    bloom: &mut Bloom<'_>,
    held: Option<&mut [u32]>,
) -> Outcome {
    let (size, band_rows) = (frame.state.settings.size, crew.layout.band_rows);
    let bands = bands(frame.state, band_rows, held).zip(bloom.extractors(band_rows));
    crew.together(bands, |worker, ((top, held), mut extractor)| {
        let mut hdr = Rows::new(size, top, held.unwrap_or(worker.hdr))?;
        let statistics = frame.draw(hdr.reborrow(), &mut worker.easel)?;
        extractor.extract(&hdr)?;
        Ok(statistics)
    })
}

fn resolve<F: Format>(
    frame: &Frame<'_>,
    worker: &mut Worker<'_>,
    glow: &Glow<'_>,
    held: Option<&mut [u32]>,
    rows: &mut Rows<'_, F>,
) -> Outcome {
    let must_draw = held.is_none();
    let mut hdr = beside(rows, held.unwrap_or(worker.hdr))?;
    let mut statistics = Statistics::default();
    if must_draw {
        statistics = frame.draw(hdr.reborrow(), &mut worker.easel)?;
    }
    glow.resolve(&hdr, rows)?;
    Ok(statistics)
}

fn draw_directly<F: Format>(
    frame: &Frame<'_>,
    worker: &mut Worker<'_>,
    rows: &mut Rows<'_, F>,
    dither: bool,
) -> Outcome {
    let (settings, top) = (&frame.state.settings, rows.range().start);
    if const { size_of::<F::Word>() == 4 } {
        let pixels = bytemuck::cast_slice_mut(rows.pixels_mut());
        return frame.draw(Rows::new(settings.size, top, pixels)?, &mut worker.easel);
    }
    if settings.preset == Preset::Board && !frame.state.plan.has_acts() {
        return frame.draw_narrow(rows.reborrow(), &mut worker.easel);
    }
    // Acts draw only 32-bit colour, and 16-bit colour with 32-bit depth is too rare for kernels.
    let mut wide = beside(rows, worker.hdr)?;
    let statistics = frame.draw(wide.reborrow(), &mut worker.easel)?;
    let tone = Tone {
        ratio: Ratio::ONE,
        exposure: Fx::ONE,
        dither,
    };
    tone.map(&wide, rows, settings.simd)?;
    Ok(statistics)
}

/// The same rows of the frame as `rows`, in `words`.
fn beside<'a, F: Format>(
    rows: &Rows<'_, F>,
    words: &'a mut [u32],
) -> Result<Rows<'a, Xrgb8888>, StageError> {
    let words = words
        .get_mut(..rows.pixels().len())
        .ok_or(StageError::Arena)?;
    Ok(Rows::new(rows.frame_size(), rows.range().start, words)?)
}

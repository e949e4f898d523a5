//! How the caller's memory is shared out.

use super::acts::Plan;
use super::items::Item;
use super::lens::Fitted;
use super::{Preset, Settings};
use crate::cartridge::Cartridge;
use crate::geometry::Scratch;
use crate::image::{Format, Size};
pub(super) use crate::memory::Arena;
use crate::post::Pyramid;

/// How many bytes of arena a stage can use. Both are multiples of 4, and give the same pixels.
///
/// ```
/// use halation_core::{image::Size, stage::{ArenaSize, Settings}};
///
/// const SETTINGS: Settings = Settings::board(Size::new(240, 240).unwrap());
/// static ARENA: [u32; ArenaSize::new(&SETTINGS, 100).least / 4] = [0; _];
/// assert!(size_of_val(&ARENA) < 100 * 1024);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ArenaSize {
    /// Enough to draw. With bloom, star glare or depth of field, the scene is drawn twice.
    pub least: usize,
    /// Enough to hold a whole HDR frame as well, so that the scene is drawn once.
    pub fastest: usize,
}

impl ArenaSize {
    /// The sizes for any cartridge with up to so many [places](Cartridge::places), and with no
    /// effect but bloom: no sky, shadows, simulation or automatic exposure either.
    pub const fn new(settings: &Settings, places: usize) -> Self {
        Self::planned(settings, &Plan::of_places(places))
    }

    /// The sizes for one cartridge, whatever it has.
    pub fn of(cartridge: &Cartridge<'_>, settings: &Settings) -> Self {
        Self::planned(settings, &Plan::new(cartridge, settings))
    }

    pub(super) const fn planned(settings: &Settings, plan: &Plan) -> Self {
        let layout = Layout::new(settings, plan);
        let scene = (plan.places.saturating_mul(size_of::<Item>() / 4))
            .saturating_add(plan.needs.lasting)
            .saturating_add(plan.needs.frame);
        let least = scene.saturating_add(layout.words()).saturating_mul(4);
        let holding = scene
            .saturating_add(layout.holding().words())
            .saturating_mul(4);
        let least = greater(least, plan.lens.probe_bytes);
        Self {
            least,
            fastest: greater(least, holding),
        }
    }
}

const fn greater(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

/// The parts of the arena that follow from the settings, in 32-bit words.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub band_rows: u16,
    pub workers: usize,
    pub lens: Fitted,
    /// Whether bands have to be drawn in 32-bit colour.
    pub is_wide: bool,
    /// The whole HDR frame, if it is held.
    pub held: usize,
    size: Size,
    depth: usize,
    color: usize,
    spare: usize,
}

impl Layout {
    pub const fn band_rows(settings: &Settings) -> u16 {
        between(settings.band_rows, settings.size.height()).next_multiple_of(Pyramid::BAND_ROWS)
    }

    pub const fn new(settings: &Settings, plan: &Plan) -> Self {
        let (height, band_rows) = (settings.size.height(), Self::band_rows(settings));
        let band = band_rows as usize * settings.size.width() as usize;
        let lens = plan.lens.fitted(settings);
        let desktop = matches!(settings.preset, Preset::Desktop);
        let threads = if cfg!(feature = "threads") {
            settings.threads
        } else {
            1
        };
        // Acts and filters take only 32-bit colour, and 32-bit depth with less is too rare for kernels.
        let is_wide = desktop || plan.has_acts() || lens.has_filters || !lens.is_empty();
        Self {
            band_rows,
            workers: between(threads, height.div_ceil(band_rows)) as usize,
            lens,
            is_wide,
            held: 0,
            size: settings.size,
            depth: if desktop { band } else { band / 2 },
            // Where a board draws 16-bit pixels directly, 32-bit ones go half as many rows at a time.
            color: if is_wide { band } else { band / 2 },
            spare: plan.needs.spare,
        }
    }

    /// The same with the HDR frame held between the passes, if there are two. Bands are then drawn
    /// in it, and workers need no colours of their own.
    pub const fn holding(mut self) -> Self {
        if !self.lens.is_empty() {
            (self.held, self.color) = (self.size.pixels(), 0);
        }
        self
    }

    pub const fn words(&self) -> usize {
        let workers = self.worker().saturating_mul(self.workers);
        workers
            .saturating_add(self.lens.words)
            .saturating_add(self.held)
    }

    pub const fn worker(&self) -> usize {
        (size_of::<Scratch>().div_ceil(4) + self.depth + self.color).saturating_add(self.spare)
    }

    /// How many rows of some format a worker can draw in its own colours.
    pub fn color_rows<F: Format>(&self) -> u16 {
        let row_bytes = usize::from(self.size.width()) * size_of::<F::Word>();
        (4 * self.color / row_bytes).min(self.band_rows.into()) as u16
    }

    /// Shares out `words`, which are [`Self::worker`] long.
    pub fn equip<'a>(&self, words: &'a mut [u32]) -> Option<Worker<'a>> {
        let mut arena = Arena(words);
        Some(Worker {
            easel: Easel {
                scratch: arena.take(1)?.first_mut()?,
                depth: arena.take(self.depth)?,
                spare: arena.take(self.spare)?,
            },
            color: arena.take(self.color)?,
        })
    }
}

const fn between(value: u16, most: u16) -> u16 {
    match value {
        0 => 1,
        _ if value > most => most,
        _ => value,
    }
}

/// What drawing a band needs, beside its colours.
pub(super) struct Easel<'a> {
    pub scratch: &'a mut Scratch,
    pub depth: &'a mut [u32],
    pub spare: &'a mut [u32],
}

/// One thread's memory.
pub(super) struct Worker<'a> {
    pub easel: Easel<'a>,
    pub color: &'a mut [u32],
}

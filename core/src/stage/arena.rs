//! How the caller's memory is shared out.

use bytemuck::Pod;

use super::acts::Plan;
use super::items::Item;
use super::{Effects, Preset, Settings};
use crate::cartridge::Cartridge;
use crate::geometry::Scratch;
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
    /// Enough to draw. With bloom, the scene is drawn twice.
    pub least: usize,
    /// Enough to hold a whole HDR frame as well, so that the scene is drawn once.
    pub fastest: usize,
}

impl ArenaSize {
    /// The sizes for any cartridge with up to so many [places](Cartridge::places), and with no
    /// sky, shadows or simulation.
    pub const fn new(settings: &Settings, places: usize) -> Self {
        Self::planned(settings, &Plan::of_places(places))
    }

    /// The sizes for one cartridge, whatever it has.
    pub fn of(cartridge: &Cartridge<'_>, settings: &Settings) -> Self {
        Self::planned(settings, &Plan::new(cartridge, settings))
    }

    pub(super) const fn planned(settings: &Settings, plan: &Plan) -> Self {
        let layout = Layout::new(settings, plan);
        let least = plan
            .places
            .saturating_mul(size_of::<Item>() / 4)
            .saturating_add(plan.needs.lasting)
            .saturating_add(plan.needs.frame)
            .saturating_add(layout.glow + layout.output)
            .saturating_add(layout.worker().saturating_mul(layout.workers));
        Self {
            least: least.saturating_mul(4),
            fastest: least.saturating_add(layout.held).saturating_mul(4),
        }
    }
}

/// The parts of the arena that follow from the settings, in 32-bit words.
pub(super) struct Layout {
    pub band_rows: u16,
    pub workers: usize,
    pub glow: usize,
    /// A band of finished rows, when they are streamed.
    pub output: usize,
    /// The whole HDR frame.
    pub held: usize,
    depth: usize,
    hdr: usize,
    spare: usize,
}

impl Layout {
    pub const fn band_rows(settings: &Settings) -> u16 {
        between(settings.band_rows, settings.size.height()).next_multiple_of(Pyramid::BAND_ROWS)
    }

    pub const fn new(settings: &Settings, plan: &Plan) -> Self {
        let (height, band_rows) = (settings.size.height(), Self::band_rows(settings));
        let band = band_rows as usize * settings.size.width() as usize;
        let bloom = settings.allows(Effects::BLOOM) && plan.lens.contains(Effects::BLOOM);
        let desktop = matches!(settings.preset, Preset::Desktop);
        let threads = if cfg!(feature = "threads") {
            settings.threads
        } else {
            1
        };
        let depth = if desktop { band } else { band / 2 };
        Self {
            band_rows,
            workers: between(threads, height.div_ceil(band_rows)) as usize,
            glow: if bloom {
                Pyramid::for_size(settings.size).words()
            } else {
                0
            },
            // A board streams 16-bit pixels; 32-bit ones go half as many rows at a time.
            output: depth,
            held: if bloom { settings.size.pixels() } else { 0 },
            depth,
            hdr: if bloom || desktop || plan.has_acts() {
                band
            } else {
                0
            },
            spare: plan.needs.spare,
        }
    }

    pub const fn worker(&self) -> usize {
        (size_of::<Scratch>().div_ceil(4) + self.depth + self.hdr).saturating_add(self.spare)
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
            hdr: arena.take(self.hdr)?,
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
    pub hdr: &'a mut [u32],
}

/// Memory that has not been handed out yet.
pub(super) struct Arena<'a>(pub &'a mut [u32]);

impl<'a> Arena<'a> {
    /// The next so many items, if there is room. They hold whatever was there before.
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a mut [T]> {
        let bytes = count.checked_mul(size_of::<T>())?;
        let words = self.0.split_off_mut(..bytes.div_ceil(4))?;
        let all: &mut [u8] = bytemuck::cast_slice_mut(words);
        bytemuck::try_cast_slice_mut(all.get_mut(..bytes)?).ok()
    }
}

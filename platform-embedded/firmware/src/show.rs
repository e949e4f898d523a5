//! A scene in play, and what its frames cost.

use halation_core::cartridge::Cartridge;
use halation_core::stage::{ArenaSize, Control, Effects, Stage, Statistics};

use crate::library::Trouble;
use crate::text::Text;

/// What the latest frame took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub work_micros: u32,
    pub rest_micros: u32,
    pub statistics: Statistics,
}

/// A scene in play.
pub struct Show<'a, 'm> {
    pub cartridge: Cartridge<'a>,
    pub stage: Stage<'a, &'m mut [u32]>,
    pub arena_bytes: usize,
}

impl Show<'_, '_> {
    pub fn used_bytes(&self) -> usize {
        let size = ArenaSize::of(&self.cartridge, self.stage.settings());
        if size.fastest <= self.arena_bytes {
            size.fastest
        } else {
            size.least
        }
    }

    pub fn switch(&mut self, effect: Effects) -> Option<()> {
        let mut settings = *self.stage.settings();
        settings.effects = settings.effects.toggled(effect);
        let settings = settings.within(&self.cartridge, self.arena_bytes).ok()?;
        self.stage.set_settings(settings).ok()
    }
}

pub type Opened<'a, 'm> = Result<Show<'a, 'm>, Trouble>;

pub fn controls_of(show: &Opened<'_, '_>) -> impl Iterator<Item = (Control, &'static str)> {
    show.iter().flat_map(|show| show.stage.controls())
}

impl Cost {
    fn frames_per_second(&self) -> u32 {
        let period = self.work_micros.saturating_add(self.rest_micros);
        (1_000_000 + period / 2).checked_div(period).unwrap_or(0)
    }

    pub fn log(&self) {
        let (rate, work) = (self.frames_per_second(), self.work_micros);
        defmt::info!("{} fps, {} us of work, {}", rate, work, self.statistics);
    }

    pub fn write(&self, text: &mut Text, show: &Show<'_, '_>) {
        let (rate, tenths) = (self.frames_per_second(), self.work_micros / 100);
        let (used, all) = (
            show.used_bytes().div_ceil(1024),
            show.arena_bytes.div_ceil(1024),
        );
        let painted = self.statistics.painted;
        text.line(
            format_args!("{rate} fps, {}.{} ms", tenths / 10, tenths % 10),
            false,
        );
        text.line(format_args!("RAM {used} of {all} KiB"), false);
        text.line(format_args!("{} triangles", painted.triangles), false);
        text.line(
            format_args!("{} shortfalls", painted.shortfalls),
            painted.shortfalls > 0,
        );
    }
}

//! Automatic exposure, metered from a probe: a tiny frame of its own, drawn on fixed ticks.
//!
//! Metering the frames that are shown would make the picture depend on their size and on which
//! were drawn. The probe is drawn a band at a time, so that no one frame pays for all of it.

use super::TICK;
use crate::cartridge::Cartridge;
use crate::cartridge::lens::{Exposure, Metering};
use crate::image::{Ratio, Rows, Size};
use crate::math::Fx;
use crate::post::{AutoExposure, brightness};
use crate::stage::acts::Plan;
use crate::stage::arena::Layout;
use crate::stage::frame::Frame;
use crate::stage::world::World;
use crate::stage::{ArenaSize, Effects, Settings, State};

const BANDS: usize = 6;
const BAND_ROWS: u16 = 4;
const WIDTH: u16 = 32;
const SIZE: Size = Size::new(WIDTH, BANDS as u16 * BAND_ROWS).unwrap();
/// From one band to the next.
const TICKS_APART: u32 = 4;
/// Far apart, so that a change anywhere is soon noticed.
const ORDER: [usize; BANDS] = [2, 5, 1, 3, 0, 4];

#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// The brightness of each band when it was last drawn.
    bands: [Fx; BANDS],
    /// How many stops darker it makes the picture.
    pub ev: Fx,
}

impl Meter {
    pub fn tick(&mut self, state: &State<'_>, record: &Metering, arena: &mut [u32]) {
        let auto = AutoExposure {
            grey: state.dial(record.grey),
            range: state.dial(record.range),
            time: state.dial(record.time),
        };
        if state.ticks == 0 {
            self.probe(state, &ORDER, arena);
            self.ev = auto.target(self.mean());
            return;
        }
        if state.ticks.is_multiple_of(TICKS_APART) {
            let turn = state.ticks / TICKS_APART % BANDS as u32;
            self.probe(state, &[ORDER[turn as usize]], arena);
        }
        self.ev = auto.adapt(self.ev, self.mean(), TICK);
    }

    fn mean(&self) -> Fx {
        self.bands.iter().sum::<Fx>() / BANDS as i32
    }

    /// Draws and measures some bands. It can fail only if the arena has shrunk.
    #[inline(never)]
    fn probe(&mut self, state: &State<'_>, bands: &[usize], arena: &mut [u32]) -> Option<()> {
        let settings = probing(&state.settings);
        let state = State {
            settings,
            plan: Plan::new(&state.cartridge, &settings),
            ..state.clone()
        };
        // The ratio as it was packed, so that comparing ratios does not change the exposure.
        let ratio =
            (state.single()).map_or(Ratio::default(), |it: Exposure| Ratio::new(it.ratio.value));
        let (world, memory, mut arena) = World::open(&state, arena)?;
        let frame = Frame::new(world, memory, ratio, &mut arena)?;
        let layout = Layout::new(&settings, &state.plan);
        let mut worker = layout.equip(arena.take(layout.worker())?)?;
        let mut pixels = [0; (WIDTH * BAND_ROWS) as usize];
        for &band in bands {
            let mut rows = Rows::new(SIZE, band as u16 * BAND_ROWS, &mut pixels).ok()?;
            frame.draw(rows.reborrow(), &mut worker.easel).ok()?;
            self.bands[band] = brightness(&rows, ratio);
        }
        Some(())
    }
}

/// The probe sees the sky and the haze, whether or not the frame does, and no shadows.
const fn probing(settings: &Settings) -> Settings {
    Settings {
        preset: settings.preset,
        seed: settings.seed,
        simd: settings.simd,
        effects: Effects::SCATTERING,
        band_rows: BAND_ROWS,
        ..Settings::board(SIZE)
    }
}

/// The arena that the probe takes, unless `settings` are the probe's own.
pub fn probe_bytes(cartridge: &Cartridge<'_>, settings: &Settings) -> usize {
    let probe = probing(settings);
    let shape = |it: &Settings| (it.size, it.effects, it.band_rows, it.plain, it.dither);
    match shape(settings) == shape(&probe) {
        true => 0,
        false => ArenaSize::of(cartridge, &probe).least,
    }
}

//! The camera's lens: which effects it has, what it remembers from tick to tick, and how it is set
//! for a frame.

mod focus;
mod meter;
mod shot;

pub(super) use shot::Shot;

use self::focus::Focus;
use self::meter::Meter;
use super::hands::Gestures;
use super::world::World;
use super::{Effects, Preset, Settings, State};
use crate::cartridge::Cartridge;
use crate::cartridge::lens::{BloomRecord, FilterRecord, FocusRecord, Metering, StarRecord};
use crate::math::Fx;
use crate::post::{LayerSettings, Layers, Pyramid, StarGrid};

/// A tick, in seconds.
const TICK: Fx = Fx::lit("0.016667");

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lens {
    meter: Meter,
    focus: Focus,
}

impl Lens {
    /// The lens once the simulations have moved on to `state`'s tick. It is called for tick 0 too.
    pub fn after(state: &State<'_>, gestures: &Gestures, arena: &mut [u32]) -> Self {
        let mut lens = state.lens;
        if let Some(record) = state.single() {
            lens.meter.tick(state, &record, arena);
        }
        if let (Some(record), Some((world, ..))) = (state.single(), World::open(state, arena)) {
            lens.focus.tick(world, &record, gestures);
        }
        lens
    }
}

/// What a cartridge's lens has, as far as memory goes by it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kit {
    has_bloom: bool,
    has_star: bool,
    has_filters: bool,
    layers: LayerSettings,
    /// The bytes of arena that metering takes, whatever the frame does.
    pub probe_bytes: usize,
}

impl Kit {
    /// Bloom and nothing else.
    pub const BLOOM: Self = Self {
        has_bloom: true,
        has_star: false,
        has_filters: false,
        layers: LayerSettings {
            back: 0,
            front: 0,
            ..LayerSettings::DEFAULT
        },
        probe_bytes: 0,
    };

    pub fn of(cartridge: &Cartridge<'_>, settings: &Settings) -> Self {
        let layers = cartridge
            .single()
            .map_or(Self::BLOOM.layers, |it: &FocusRecord| {
                let [back, front] = it.layers.map(|count| count.try_into().unwrap_or(u8::MAX));
                LayerSettings {
                    back,
                    front,
                    widest: it.widest,
                }
            });
        let metering = cartridge.single::<Metering>();
        Self {
            has_bloom: cartridge.single::<BloomRecord>().is_some(),
            has_star: cartridge.single::<StarRecord>().is_some(),
            has_filters: cartridge.single::<FilterRecord>().is_some(),
            layers,
            probe_bytes: metering.map_or(0, |_| meter::probe_bytes(cartridge, settings)),
        }
    }

    /// The effects that are on.
    pub const fn fitted(&self, settings: &Settings) -> Fitted {
        let size = settings.size;
        let (pyramid, mut grid, layers) = match settings.preset {
            Preset::Desktop => (
                Pyramid::for_size(size),
                StarGrid::for_size(size),
                Layers::for_size(size, self.layers),
            ),
            Preset::Board => (
                Pyramid::coarse(size),
                StarGrid::coarse(size),
                Layers::coarse(size, self.layers),
            ),
        };
        let mut fitted = Fitted {
            pyramid: None,
            grid: None,
            layers: None,
            words: 0,
            has_filters: self.has_filters && !settings.plain,
        };
        if self.has_bloom && settings.allows(Effects::BLOOM) {
            (fitted.pyramid, fitted.words) = (Some(pyramid), pyramid.words());
            grid = grid.over(pyramid);
        }
        if self.has_star && settings.allows(Effects::STAR) {
            (fitted.grid, fitted.words) = (Some(grid), fitted.words + grid.words());
        }
        if layers.words() > 0 && settings.allows(Effects::DOF) {
            (fitted.layers, fitted.words) = (Some(layers), fitted.words + layers.words());
        }
        fitted
    }
}

/// The small pictures of the effects that need the whole frame before they can finish any of it.
#[derive(Clone, Copy)]
pub(super) struct Fitted {
    pub pyramid: Option<Pyramid>,
    pub grid: Option<StarGrid>,
    pub layers: Option<Layers>,
    /// The memory of them all.
    pub words: usize,
    /// Whether there are lens filters too, which need no memory.
    pub has_filters: bool,
}

impl Fitted {
    pub const fn is_empty(&self) -> bool {
        self.words == 0
    }
}

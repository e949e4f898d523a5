//! Plays a cartridge: input in, one tick, one frame out.
//!
//! A stage's state follows from its cartridge, its seed and each tick's [`Input`], and from
//! nothing else: not from the frame's size, nor from which frames were drawn. Drawing reads that
//! state and uses the arena only as scratch memory.

mod arena;
mod backdrop;
mod crew;
mod flags;
mod frame;
mod input;
mod labels;
mod motion;
mod orbit;
mod overlay;
mod passes;
mod picture;
mod recording;
mod report;
mod settings;
mod sheet;
mod state;

pub use arena::ArenaSize;
pub use input::{Buttons, Grip, Input, Pointer};
pub use passes::Output;
pub use recording::{Recording, RecordingError};
pub use report::{StageError, Statistics};
pub use settings::{Effects, Settings};

pub use crate::cartridge::Preset;

use self::orbit::Orbit;
use self::passes::Target;
use self::state::State;
use crate::cartridge::Cartridge;
use crate::image::Rows;

/// A cartridge in play. `A` is the arena: a `&mut [u32]` on a board, or a `Vec<u32>`.
///
/// ```no_run
/// use halation_core::cartridge::Cartridge;
/// use halation_core::image::{Rgb565, Size};
/// use halation_core::stage::{ArenaSize, Input, Settings, Stage};
///
/// # let flash: &[u8] = &[];
/// const SETTINGS: Settings = Settings::board(Size::new(240, 240).unwrap());
/// let mut arena = [0; ArenaSize::new(&SETTINGS, 100).least / 4];
/// let mut stage = Stage::new(Cartridge::new(flash)?, SETTINGS, &mut arena[..])?;
/// stage.tick(&Input::default());
/// stage.render_bands::<Rgb565>(|rows| { /* send rows.pixels() to the panel */ })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Stage<'a, A> {
    state: State<'a>,
    arena: A,
}

impl<'a, A: AsMut<[u32]>> Stage<'a, A> {
    /// A stage at tick 0. [`ArenaSize`] says how large the arena must be; it need not be cleared.
    ///
    /// # Errors
    /// If the arena is too small, or the cartridge has no camera.
    pub fn new(cartridge: Cartridge<'a>, settings: Settings, arena: A) -> Result<Self, StageError> {
        let camera = cartridge.records().first().ok_or(StageError::NoCamera)?;
        let state = State {
            cartridge,
            settings,
            orbit: Orbit::new(*camera),
            ticks: 0,
        };
        let mut stage = Self { state, arena };
        stage.set_settings(settings)?;
        Ok(stage)
    }

    /// How it draws.
    pub const fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes how it draws, and keeps its state.
    ///
    /// # Errors
    /// If the arena is too small for them. The old settings then stay.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), StageError> {
        let needed = ArenaSize::new(&settings, self.state.cartridge.places()).least;
        if size_of_val(self.arena.as_mut()) < needed {
            return Err(StageError::Arena);
        }
        self.state.settings = settings;
        Ok(())
    }

    /// The arena, to resize before [`Self::set_settings`].
    pub const fn arena_mut(&mut self) -> &mut A {
        &mut self.arena
    }

    /// Moves on by 1/60 of a second.
    pub fn tick(&mut self, input: &Input) {
        self.state.tick(input);
    }

    /// How many ticks have passed.
    pub const fn ticks(&self) -> u32 {
        self.state.ticks
    }

    /// Draws the whole frame into `pixels`, row after row with no padding.
    ///
    /// # Errors
    /// If `pixels` is too short, or the arena has shrunk.
    pub fn render<F: Output>(&mut self, pixels: &mut [F::Word]) -> Result<Statistics, StageError> {
        F::render(&self.state, self.arena.as_mut(), Target::Whole(pixels))
    }

    /// Draws the frame from the top down, and lends each finished band to `send`.
    ///
    /// # Errors
    /// If the arena has shrunk.
    pub fn render_bands<F: Output>(
        &mut self,
        mut send: impl FnMut(Rows<'_, F>),
    ) -> Result<Statistics, StageError> {
        F::render(&self.state, self.arena.as_mut(), Target::Bands(&mut send))
    }
}

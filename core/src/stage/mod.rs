//! Plays a cartridge: input in, one tick, one frame out.
//!
//! A stage's state follows from its cartridge, its seed and each tick's [`Input`], and from
//! nothing else: not from the frame's size, nor from which frames were drawn. Simulations keep their
//! state at the start of the arena, and the rest of it is scratch memory.

mod acts;
mod arena;
mod backdrop;
mod band;
mod crew;
mod flags;
mod frame;
mod hands;
mod input;
mod items;
mod labels;
mod lens;
mod orbit;
mod overlay;
mod passes;
mod picture;
mod recording;
mod report;
mod scenery;
mod settings;
mod sheet;
mod state;
mod survey;
mod world;

pub use acts::{Artwork, Control};
pub use arena::ArenaSize;
pub use input::{Buttons, Grip, Input, Pointer, Turn};
pub use passes::Output;
pub use recording::{Recording, RecordingError};
pub use report::{Parameter, StageError, Statistics};
pub use settings::{Effects, Settings};
pub use survey::{Survey, Thing};

pub use crate::cartridge::Preset;

use self::acts::{Memory, Moment, Plan};
use self::arena::Arena;
use self::hands::Gestures;
use self::lens::Lens;
use self::orbit::Orbit;
use self::passes::Target;
use self::state::State;
use crate::cartridge::{Cartridge, Dial, DialRecord};
use crate::image::Rows;
use crate::math::Fx;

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
#[derive(Clone, Debug)]
pub struct Stage<'a, A> {
    state: State<'a>,
    arena: A,
    rumble: [bool; Input::PLAYERS],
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
            plan: Plan::of_places(0),
            orbit: Orbit::new(*camera),
            hands: Default::default(),
            lens: Lens::default(),
            turned: heapless::Vec::new(),
            ticks: 0,
        };
        let mut stage = Self {
            state,
            arena,
            rumble: Default::default(),
        };
        stage.set_settings(settings)?;
        stage.state.follow_path();
        stage.rumble = perform(
            &mut stage.state,
            stage.arena.as_mut(),
            &Gestures::default(),
            acts::start,
        );
        Ok(stage)
    }

    /// How it draws.
    pub const fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes how it draws, and keeps its state.
    ///
    /// # Errors
    /// See [`StageError`]. The old settings then stay.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), StageError> {
        if settings.preset == Preset::Desktop && !cfg!(feature = "desktop-preset") {
            return Err(StageError::Preset);
        }
        let plan = Plan::new(&self.state.cartridge, &settings);
        if size_of_val(self.arena.as_mut()) < ArenaSize::planned(&settings, &plan).least {
            return Err(StageError::Arena);
        }
        (self.state.settings, self.state.plan) = (settings, plan);
        Ok(())
    }

    /// The arena, to resize before [`Self::set_settings`]. What it holds must be kept.
    pub const fn arena_mut(&mut self) -> &mut A {
        &mut self.arena
    }

    /// Moves on by 1/60 of a second.
    pub fn tick(&mut self, input: &Input) {
        let gestures = self.state.tick(input);
        self.rumble = perform(&mut self.state, self.arena.as_mut(), &gestures, acts::tick);
    }

    /// Which players' remotes should shake until the next tick.
    pub const fn rumble(&self) -> [bool; Input::PLAYERS] {
        self.rumble
    }

    /// The width of the camera's picture over its height, for [`Pointer::at`].
    pub fn aspect(&self) -> Fx {
        self.state.orbit.aspect()
    }

    /// What the user can do in this scene beside moving the camera, and what each does.
    pub fn controls(&self) -> impl Iterator<Item = (Control, &'static str)> {
        self.state.plan.controls(&self.state.cartridge)
    }

    /// The parameters that [`Input::turn`] can set, as they are now.
    pub fn dials(&self) -> impl Iterator<Item = Parameter<'a>> {
        let cartridge = &self.state.cartridge;
        let records = (0..=u16::MAX).zip(cartridge.records::<DialRecord>());
        records.filter_map(|(dial, record)| {
            Some(Parameter {
                dial,
                name: cartridge.dial_name(record)?,
                value: self.state.dial(Dial {
                    value: record.value,
                    record: dial.into(),
                }),
                range: record.range,
                step: record.step,
                words: str::from_utf8(cartridge.array(record.words)?).ok()?,
            })
        })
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

/// Lets the acts, and then the lens, catch up with the state. Returns whose remotes shake.
fn perform(
    state: &mut State<'_>,
    arena: &mut [u32],
    gestures: &Gestures,
    step: fn(&mut Moment<'_>, Memory<'_>),
) -> [bool; Input::PLAYERS] {
    let (mut rumble, mut rest) = (Default::default(), Arena(arena));
    if let Some((driven, memory)) = state.plan.share_out(&mut rest) {
        let mut moment = Moment {
            state,
            gestures,
            driven,
            rumble: &mut rumble,
            scratch: rest.0,
        };
        step(&mut moment, memory);
    }
    state.lens = Lens::after(state, gestures, arena);
    rumble
}

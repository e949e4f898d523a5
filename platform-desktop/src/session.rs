//! A scene being played. The window and `render` both go through this, so their frames agree.

use std::iter;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use halation_core::cartridge::Cartridge;
use halation_core::image::{Format, Rgb565, Xrgb8888};
use halation_core::stage::{ArenaSize, Artwork, Input, Recording, Settings};

use crate::interrupt;
use crate::options::{Look, Playback};
use crate::picture::Picture;
use crate::recorder::Recorder;
use crate::scene::Scene;
use crate::split::{Comparison, Split};

/// The longest that a reloaded scene spends on getting back to where the old one was.
const CATCH_UP: Duration = Duration::from_secs(1);
/// More input than it could play in that time is not kept.
const HISTORY_BYTES: usize = 1 << 20;

/// A stage that owns its memory.
pub type Stage<'a> = halation_core::stage::Stage<'a, Vec<u32>>;

/// A stage with its source of input and its recorder.
pub struct Session<'a> {
    scene: &'a Scene,
    cartridge: Cartridge<'a>,
    look: Look,
    stage: Stage<'a>,
    split: Option<Split<'a>>,
    replay: Box<dyn Iterator<Item = Input> + Send + 'a>,
    recorder: Option<Recorder>,
    /// The ticks so far as a recording, less the dials, which a changed file overrules.
    history: Vec<u8>,
    /// The frame before it is widened from RGB565, and before it is enlarged.
    narrow: Vec<u16>,
    small: Picture,
}

/// Starts the threads that sessions draw on. Call it once.
pub fn start_threads(playback: &Playback) -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(playback.threads().into())
        .build_global()
        .context("cannot start the drawing threads; ask for fewer with --threads")
}

impl<'a> Session<'a> {
    /// A scene at frame 0.
    pub fn new(scene: &'a Scene, look: &Look, playback: &Playback) -> Result<Self> {
        let replay = scene.replay();
        let seed = replay.map(|recording| recording.seed()).or(playback.seed);
        let cartridge = scene.packed.cartridge();
        let settings = settings(cartridge, look, seed.unwrap_or(0), playback.threads());
        let arena = vec![0; arena_words(cartridge, &settings)];
        Ok(Self {
            scene,
            cartridge,
            look: look.clone(),
            stage: Stage::new(cartridge, settings, arena)?,
            split: None,
            replay: match replay {
                Some(recording) => Box::new(recording.inputs()),
                None => Box::new(iter::empty()),
            },
            recorder: None,
            history: Recording::header(settings.seed, cartridge.checksum()).into(),
            narrow: Vec::new(),
            small: Picture::default(),
        })
    }

    /// Records every tick to the file that `--record` names, if it names one.
    pub fn with_recorder(mut self) -> Result<Self> {
        if let Some(output) = &self.scene.record {
            let checksum = self.cartridge.checksum();
            let seed = self.stage.settings().seed;
            self.recorder = Some(Recorder::new(output, seed, checksum)?);
        }
        Ok(self)
    }

    /// How many ticks have passed.
    pub fn frame(&self) -> u32 {
        self.stage.ticks()
    }

    /// How frames look now.
    pub fn look(&self) -> &Look {
        &self.look
    }

    /// The stage, to ask things of.
    pub fn stage(&self) -> &Stage<'a> {
        &self.stage
    }

    /// The scene's whiteboard, if it has one.
    pub fn artwork(&mut self) -> Option<Artwork<'_>> {
        self.stage.artwork()
    }

    /// The panes that frames are split into, if they are.
    pub fn split(&self) -> Option<&Split<'a>> {
        self.split.as_ref()
    }

    /// How many times each of the stage's pixels is shown, across and down.
    pub fn magnification(&self) -> u16 {
        self.look.scale * self.look.doubling(self.cartridge)
    }

    /// Changes the size or the effects, and keeps the state.
    pub fn set_look(&mut self, look: Look) -> Result<()> {
        let before = self.stage.settings();
        let settings = settings(self.cartridge, &look, before.seed, before.threads);
        self.look = look;
        configure(&mut self.stage, self.cartridge, settings)?;
        for pane in self.split.iter_mut().flat_map(|split| &mut split.panes) {
            let settings = pane.settings(settings);
            configure(&mut pane.stage, self.cartridge, settings)?;
        }
        Ok(())
    }

    /// Splits frames from now on, or with `None` stops. Says whether the scene can do as asked.
    pub fn compare(&mut self, comparison: Option<Comparison>) -> Result<bool> {
        self.split = comparison.and_then(|it| Split::new(it, &self.stage));
        self.set_look(self.look.clone())?;
        Ok(self.split.is_some() == comparison.is_some())
    }

    /// Plays one tick: from the recording while that lasts, and otherwise from `live`.
    pub fn tick(&mut self, live: impl FnOnce() -> Input) -> Result<()> {
        let mut input = self.replay.next().unwrap_or_else(live);
        if let Some(recorder) = &mut self.recorder {
            recorder.add(&input)?;
        }
        self.stage.tick(&input);
        if let Some(split) = &mut self.split {
            split.tick(&input);
        }
        input.turn = None;
        if self.history.len() < HISTORY_BYTES {
            self.history.extend(Recording::encode(&input));
        }
        Ok(())
    }

    /// Plays up to a frame with no live input.
    pub fn skip_to(&mut self, frame: u32) -> Result<()> {
        interrupt::check()?;
        while self.frame() < frame {
            self.tick(Input::default)?;
            interrupt::check()?;
        }
        Ok(())
    }

    /// Ends the session, and keeps what [`Self::catch_up`] needs.
    pub fn into_history(self) -> Vec<u8> {
        self.history
    }

    /// Plays another session's input again, as far as a moment allows.
    pub fn catch_up(&mut self, history: &[u8]) -> Result<()> {
        let start = Instant::now();
        let inputs = Recording::new(history)?.inputs();
        let mut inputs = inputs.take_while(|_| start.elapsed() < CATCH_UP);
        inputs.try_for_each(|input| self.tick(|| input))
    }

    /// Draws the current frame at its scaled size.
    pub fn draw(&mut self, picture: &mut Picture) -> Result<()> {
        let magnification = self.magnification();
        let frame = match magnification {
            1 => &mut *picture,
            _ => &mut self.small,
        };
        let mut render = |stage: &mut Stage, frame: &mut Picture| {
            frame.resize(stage.settings().size);
            if !self.look.rgb565 {
                return stage.render::<Xrgb8888>(&mut frame.pixels).map(drop);
            }
            self.narrow.resize(frame.pixels.len(), 0);
            stage.render::<Rgb565>(&mut self.narrow)?;
            for (wide, &narrow) in frame.pixels.iter_mut().zip(&self.narrow) {
                *wide = Xrgb8888::from_rgb(Rgb565::to_rgb(narrow));
            }
            Ok(())
        };
        match &mut self.split {
            Some(split) => split.draw(frame, render)?,
            None => render(&mut self.stage, frame)?,
        }
        if magnification > 1 {
            picture.resize(self.look.scaled_size()?);
            picture.enlarge(&self.small, magnification.into());
        }
        Ok(())
    }
}

/// The look's pixels at the desktop's speed, whatever the preset.
fn settings(cartridge: Cartridge, look: &Look, seed: u32, threads: u16) -> Settings {
    let desktop = Settings::desktop(look.size);
    Settings {
        seed,
        threads,
        simd: desktop.simd,
        band_rows: desktop.band_rows,
        ..look.settings(cartridge)
    }
}

fn configure(stage: &mut Stage, cartridge: Cartridge, settings: Settings) -> Result<()> {
    let words = arena_words(cartridge, &settings);
    stage.arena_mut().resize(words, 0);
    Ok(stage.set_settings(settings)?)
}

fn arena_words(cartridge: Cartridge, settings: &Settings) -> usize {
    let bytes = ArenaSize::of(&cartridge, settings).fastest;
    bytes.div_ceil(size_of::<u32>())
}

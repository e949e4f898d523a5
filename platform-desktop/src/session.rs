//! A scene being played. The window and `render` both go through this, so their frames agree.

use std::iter;

use anyhow::{Context, Result};
use halation_core::cartridge::Cartridge;
use halation_core::image::{Format, Rgb565, Xrgb8888};
use halation_core::stage::{ArenaSize, Input, Settings, Stage};

use crate::interrupt;
use crate::options::{Look, Playback};
use crate::picture::Picture;
use crate::recorder::Recorder;
use crate::scene::Scene;

/// A stage with its memory, its source of input and its recorder.
pub struct Session<'a> {
    scene: &'a Scene,
    cartridge: Cartridge<'a>,
    look: Look,
    stage: Stage<'a, Vec<u32>>,
    replay: Box<dyn Iterator<Item = Input> + 'a>,
    recorder: Option<Recorder>,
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
            replay: match replay {
                Some(recording) => Box::new(recording.inputs()),
                None => Box::new(iter::empty()),
            },
            recorder: None,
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

    /// Changes the size or the effects, and keeps the state.
    pub fn set_look(&mut self, look: Look) -> Result<()> {
        let before = self.stage.settings();
        let settings = settings(self.cartridge, &look, before.seed, before.threads);
        let words = arena_words(self.cartridge, &settings);
        self.stage.arena_mut().resize(words, 0);
        self.look = look;
        Ok(self.stage.set_settings(settings)?)
    }

    /// Plays one tick: from the recording while that lasts, and otherwise from `live`.
    pub fn tick(&mut self, live: impl FnOnce() -> Input) -> Result<()> {
        let input = self.replay.next().unwrap_or_else(live);
        if let Some(recorder) = &mut self.recorder {
            recorder.add(&input)?;
        }
        self.stage.tick(&input);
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

    /// Draws the current frame at its scaled size.
    pub fn draw(&mut self, picture: &mut Picture) -> Result<()> {
        let scale = self.look.scale * self.look.doubling(self.cartridge);
        let enlarged = scale > 1;
        let frame = if enlarged {
            &mut self.small
        } else {
            &mut *picture
        };
        frame.resize(self.stage.settings().size);
        if self.look.rgb565 {
            self.narrow.resize(frame.pixels.len(), 0);
            self.stage.render::<Rgb565>(&mut self.narrow)?;
            for (wide, &narrow) in frame.pixels.iter_mut().zip(&self.narrow) {
                *wide = Xrgb8888::from_rgb(Rgb565::to_rgb(narrow));
            }
        } else {
            self.stage.render::<Xrgb8888>(&mut frame.pixels)?;
        }
        if enlarged {
            picture.resize(self.look.scaled_size()?);
            picture.enlarge(&self.small, scale.into());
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

fn arena_words(cartridge: Cartridge, settings: &Settings) -> usize {
    let bytes = ArenaSize::of(&cartridge, settings).fastest;
    bytes.div_ceil(size_of::<u32>())
}

//! The window's loop: draw, wait for the sixtieth, show, read the controls, tick.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use halation_core::stage::Effects;
use halation_packer::output;

use super::controls::{Action, Controls, HELP};
use super::overlay::{Overlay, Status};
use super::pacing::Pacer;
use super::screen::Screen;
use crate::cli::Play;
use crate::export::png;
use crate::options::{Look, Playback, render_command, size_text};
use crate::picture::Picture;
use crate::scene::Scene;
use crate::session::Session;
use crate::{console, interrupt};

/// minifb does not say when the window is uncovered, so a still picture is shown again this often.
const REFRESH: Duration = Duration::from_millis(200);

/// Why a scene stopped.
#[derive(PartialEq)]
pub enum Exit {
    /// The user has finished.
    Quit,
    /// The user asked for the tour's next scene.
    NextScene,
}

/// One scene in the window.
pub struct Player<'a> {
    screen: &'a mut Screen,
    scene: &'a Scene,
    playback: &'a Playback,
    has_next: bool,
    session: Session<'a>,
    controls: Controls,
    overlay: Overlay,
    paused: bool,
    /// The frame at which the replay ends; 0 without one.
    replay_end: u32,
    picture: Picture,
    /// Whether the picture must be drawn again.
    stale: bool,
}

impl<'a> Player<'a> {
    /// Plays up to the first frame to show. `has_next` says that a tour has another scene.
    pub fn new(
        screen: &'a mut Screen,
        scene: &'a Scene,
        look: &Look,
        arguments: &'a Play,
        has_next: bool,
    ) -> Result<Self> {
        let playback = &arguments.playback;
        let mut session = Session::new(scene, look, playback)?.with_recorder()?;
        session.skip_to(playback.frame.unwrap_or(0))?;
        let mut overlay = Overlay::default();
        overlay.quiet = arguments.no_overlay;
        if arguments.scene.is_none() {
            overlay.greet();
        }
        Ok(Self {
            screen,
            scene,
            playback,
            has_next,
            session,
            controls: Controls::default(),
            overlay,
            paused: arguments.paused,
            replay_end: scene.replay().map_or(0, |recording| recording.ticks()),
            picture: Picture::default(),
            stale: true,
        })
    }

    /// Plays until the user leaves.
    pub fn run(mut self) -> Result<Exit> {
        let (start, mut pacer) = (Instant::now(), Pacer::default());
        let mut shown = start;
        while self.screen.is_open() && !interrupt::requested() {
            self.follow_window_size()?;
            let fresh = std::mem::take(&mut self.stale) | self.overlay.expire();
            let drawing = fresh.then(|| self.draw()).transpose()?;
            let (wait, ticks) = pacer.schedule(start.elapsed());
            if let Some(drawing) = drawing {
                self.overlay.measure(drawing, ticks);
            }
            thread::sleep(wait);

            let due = fresh || shown.elapsed() > REFRESH;
            let events = self.screen.update(due.then_some(&self.picture))?;
            if due {
                shown = Instant::now();
            }
            for action in self.controls.observe(&events, self.session.look()) {
                if let Some(exit) = self.act(action)? {
                    return Ok(exit);
                }
            }
            for _ in 0..ticks {
                if !self.paused {
                    self.tick()?;
                }
            }
        }
        Ok(Exit::Quit)
    }

    fn follow_window_size(&mut self) -> Result<()> {
        let look = self.session.look();
        let wanted = self.screen.frame_size(look.scale);
        if let Some(size) = wanted.filter(|&size| size != look.size && look.board.is_none()) {
            self.session.set_look(Look {
                size,
                ..look.clone()
            })?;
            self.stale = true;
        }
        Ok(())
    }

    /// Draws the scene and the overlay, and says how long the scene took.
    fn draw(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.session.draw(&mut self.picture)?;
        let drawing = start.elapsed();
        let frame = self.session.frame();
        let modes = [
            (self.paused, "Paused"),
            (frame < self.replay_end, "Replay"),
            (self.playback.record.is_some(), "Recording"),
        ];
        let status = Status {
            title: &self.scene.name(),
            frame,
            size: self.session.look().size,
            mode: modes.into_iter().find_map(|(on, name)| on.then_some(name)),
            controls: &HELP[..HELP.len() - usize::from(!self.has_next)],
        };
        self.overlay.draw(&mut self.picture, &status);
        Ok(drawing)
    }

    fn tick(&mut self) -> Result<()> {
        self.session.tick(|| self.controls.input())?;
        self.stale = true;
        if self.session.frame() == self.replay_end {
            self.paused = true;
            self.overlay
                .say("The replay has ended. Space plays on".into());
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<Option<Exit>> {
        self.stale = true;
        match action {
            Action::Pause => self.paused ^= true,
            Action::Step => {
                self.paused = true;
                self.tick()?;
            }
            Action::Bloom => self.toggle_bloom()?,
            Action::Screenshot => {
                // A failed screenshot is no reason to end what is being recorded.
                let message = self.screenshot().unwrap_or_else(|error| {
                    let message = format!("cannot save a screenshot in this folder: {error:#}");
                    console::warn(&message);
                    message
                });
                self.overlay.say(message);
            }
            Action::Timing => self.overlay.timing ^= true,
            Action::Help => self.overlay.help ^= true,
            Action::Quit => return Ok(Some(Exit::Quit)),
            Action::NextScene => return Ok(self.has_next.then_some(Exit::NextScene)),
        }
        Ok(None)
    }

    fn toggle_bloom(&mut self) -> Result<()> {
        let mut look = self.session.look().clone();
        let effects = look
            .effects(self.scene.packed.cartridge())
            .toggled(Effects::BLOOM);
        let message = if self.playback.record.is_some() {
            "A recording cannot hold this key; use --off bloom"
        } else if look.plain {
            "--plain has no bloom"
        } else {
            (look.on, look.off) = (vec![effects], vec![Effects::ALL.without(effects)]);
            self.session.set_look(look)?;
            match effects.contains(Effects::BLOOM) {
                true => "Bloom on",
                false => "Bloom off",
            }
        };
        self.overlay.say(message.into());
        Ok(())
    }

    /// Saves the frame without the overlay, and returns a line for the overlay.
    fn screenshot(&mut self) -> Result<String> {
        let (mut picture, mut bytes) = (Picture::default(), Vec::new());
        self.session.draw(&mut picture)?;
        png::write_still(&mut bytes, &picture, png::QUICK)?;
        let frame = self.session.frame();
        let path = output::write_new(&self.scene.picture_stem(frame), "png", &bytes)?;

        let saved = format!("Saved {}", path.display());
        let size = size_text(picture.size);
        console::note(format_args!("{saved} ({size}, frame {frame})"));
        let replay = self.playback.replay.as_ref();
        let replay = replay.filter(|_| frame <= self.replay_end);
        if let Some(recording) = self.playback.record.as_ref().or(replay) {
            let mut playback = self.playback.clone();
            (playback.frame, playback.replay) = (Some(frame), Some(recording.clone()));
            let look = self.session.look();
            let command = render_command(&self.scene.argument, &path, look, &playback);
            console::note(format_args!("To draw it again: {command}"));
        }
        Ok(saved)
    }
}

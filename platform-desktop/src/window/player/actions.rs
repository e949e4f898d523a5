//! What the player does when a key asks.

use anyhow::{Context, Result};
use halation_core::stage::Effects;
use halation_packer::output;

use super::{Exit, Player, parameters};
use crate::console;
use crate::export::png;
use crate::options::{effect_names, render_command, size_text};
use crate::picture::Picture;
use crate::split::Comparison;
use crate::window::dials::setting;
use crate::window::keys::Action;

impl Player<'_> {
    pub(super) fn act(&mut self, action: Action) -> Result<Option<Exit>> {
        self.stale = true;
        self.hold_tour();
        let all = parameters(&self.session);
        match action {
            Action::Pause => self.theatre.paused ^= true,
            Action::Step => {
                self.theatre.paused = true;
                self.tick(1)?;
            }
            Action::Toggle(effect) => self.toggle(effect)?,
            Action::Compare => self.compare(match self.theatre.comparison {
                None => Some(Comparison::AllEffects),
                Some(Comparison::Ratios) => None,
                Some(_) => Some(Comparison::Ratios),
            })?,
            Action::Dials if self.theatre.controls.has_dials => {}
            Action::Dials => {
                for it in all.iter().filter(|it| self.dials.is_turned(it)) {
                    console::note(format_args!("{} = {}", it.name, setting(it)));
                }
            }
            Action::Pick(lines) => self.dials.pick(lines, all.len()),
            Action::Adjust(steps) => {
                self.dials.adjust(&all, steps);
                self.step_if_paused()?;
            }
            Action::Restore => {
                self.dials.restore(&all);
                self.step_if_paused()?;
            }
            Action::Screenshot => {
                let screenshot = self
                    .screenshot()
                    .context("cannot save a screenshot in this folder");
                for outcome in [screenshot, self.save_drawing()] {
                    // A failure is no reason to end what is being drawn or recorded.
                    if let Err(error) = outcome {
                        console::warn(format_args!("{error:#}"));
                        self.theatre.overlay.say(format!("{error:#}"));
                    }
                }
            }
            Action::Timing => self.theatre.overlay.timing ^= true,
            Action::Help => self.theatre.overlay.turn_help_page(),
            Action::Quit => return Ok(Some(Exit::Quit)),
            Action::NextScene => return Ok(self.theatre.tour.as_ref().map(|_| Exit::NextScene)),
        }
        Ok(None)
    }

    /// A dial is input, so it shows only after a tick.
    fn step_if_paused(&mut self) -> Result<()> {
        match self.theatre.paused {
            true => self.tick(1),
            false => Ok(()),
        }
    }

    pub(super) fn compare(&mut self, comparison: Option<Comparison>) -> Result<()> {
        let can = self.session.compare(comparison)?;
        self.theatre.comparison = comparison.filter(|_| can);
        match comparison {
            _ if !can => (self.theatre.overlay).say("This scene has no HDR ratio to compare"),
            Some(Comparison::Ratios) => self.step_if_paused()?,
            _ => {}
        }
        Ok(())
    }

    /// While effects are being compared, it picks the one to compare.
    fn toggle(&mut self, effect: Effects) -> Result<()> {
        let (mut look, name) = (self.session.look().clone(), effect_names(effect));
        let effects = self.session.stage().settings().effects.toggled(effect);
        let message = match self.theatre.comparison {
            _ if look.plain => "--plain has no effects".into(),
            Some(Comparison::Effect(compared)) if compared == effect => {
                return self.compare(Some(Comparison::AllEffects));
            }
            Some(Comparison::AllEffects | Comparison::Effect(_)) => {
                return self.compare(Some(Comparison::Effect(effect)));
            }
            _ if self.playback.record.is_some() => {
                format!("A recording cannot hold this key; use --on or --off {name}")
            }
            _ => {
                let is_on = effects.contains(effect);
                look.switch(effect, is_on);
                self.session.set_look(look)?;
                format!("{name} {}", if is_on { "on" } else { "off" })
            }
        };
        self.theatre.overlay.say(message);
        Ok(())
    }

    /// Saves the frame without the overlay, and says where.
    fn screenshot(&mut self) -> Result<()> {
        let (mut picture, mut bytes) = (Picture::default(), Vec::new());
        self.session.draw(&mut picture)?;
        png::write_still(&mut bytes, &picture, png::QUICK)?;
        let frame = self.session.frame();
        let path = output::write_new(self.scene.picture_stem(frame).as_ref(), "png", &bytes)?;

        let saved = format!("Saved {}", path.display());
        let size = size_text(picture.size);
        console::note(format_args!("{saved} ({size}, frame {frame})"));
        let replay = self.playback.replay.as_ref();
        let replay = replay.filter(|_| frame <= self.replay_end);
        let recording = self.playback.record.as_ref().or(replay);
        if let Some(recording) = recording.filter(|_| self.session.split().is_none()) {
            let mut playback = self.playback.clone();
            (playback.frame, playback.replay) = (Some(frame), Some(recording.clone()));
            let look = self.session.look();
            let command = render_command(&self.scene.argument, &path, look, &playback);
            console::note(format_args!("To draw it again: {command}"));
        }
        self.theatre.overlay.say(saved);
        Ok(())
    }
}

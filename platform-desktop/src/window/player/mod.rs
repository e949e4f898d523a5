//! The window's loop: show one frame while the next is drawn, wait for the sixtieth, read the
//! controls, tick.

mod actions;

use std::mem;
use std::time::{Duration, Instant};

use anyhow::Result;
use halation_core::stage::Parameter;

use super::controls::Controls;
use super::dials::Dials;
use super::keeper::Keeper;
use super::keys::{self, Action, Topic};
use super::overlay::{Overlay, Status};
use super::pacing::Pacer;
use super::party::Party;
use super::screen::Screen;
use super::surface::Surface;
use super::tour::Tour;
use super::watch::Watcher;
use crate::cli::Play;
use crate::options::{Look, Playback};
use crate::remotes::{self, News, Remotes};
use crate::scene::Scene;
use crate::session::Session;
use crate::split::Comparison;
use crate::{console, interrupt};

/// Why a scene stopped.
pub enum Exit {
    /// The user has finished.
    Quit,
    /// The tour goes on to its next scene.
    NextScene,
    /// Its files were saved, and this is what they hold now.
    Reloaded(Box<Scene>),
}

/// All that outlasts a scene.
pub struct Theatre {
    pub screen: Screen,
    /// The tour that the scenes belong to, if any.
    pub tour: Option<Tour>,
    look: Look,
    remotes: Remotes,
    was_locked_out: bool,
    controls: Controls,
    party: Party,
    overlay: Overlay,
    paused: bool,
    comparison: Option<Comparison>,
    /// The input that a reloaded scene is to catch up with.
    history: Option<Vec<u8>>,
    frames_to_time: Option<u32>,
}

impl Theatre {
    /// Starts looking for remotes.
    pub fn new(screen: Screen, look: &Look, arguments: &Play) -> Result<Self> {
        let mut overlay = Overlay::default();
        overlay.quiet = arguments.no_overlay;
        Ok(Self {
            screen,
            tour: None,
            look: look.clone(),
            remotes: Remotes::start(arguments.remotes.sensor_bar)?,
            was_locked_out: false,
            controls: Controls::default(),
            party: Party::default(),
            overlay,
            paused: arguments.paused,
            comparison: None,
            history: None,
            frames_to_time: arguments.time_frames,
        })
    }

    /// Prints a frame's times if that was asked for, and says whether it was the last.
    fn report(&mut self, drawing: Duration) -> Result<bool> {
        let Some((left, showing)) = self.frames_to_time.as_mut().zip(self.screen.show_time) else {
            return Ok(false);
        };
        let [drawing, showing] = [drawing, showing].map(|it| it.as_secs_f64() * 1000.0);
        console::answer(format_args!("{drawing:.3} {showing:.3}"))?;
        *left -= 1;
        Ok(*left == 0)
    }
}

/// One scene in the window.
pub struct Player<'a> {
    theatre: &'a mut Theatre,
    scene: &'a Scene,
    playback: &'a Playback,
    session: Session<'a>,
    dials: Dials,
    keeper: Keeper,
    /// The frame at which the replay ends; 0 without one.
    replay_end: u32,
    /// Whether the picture must be drawn again.
    stale: bool,
}

impl<'a> Player<'a> {
    /// Plays up to the first frame to show.
    pub fn new(theatre: &'a mut Theatre, scene: &'a Scene, playback: &'a Playback) -> Result<Self> {
        let mut session = Session::new(scene, &theatre.look, playback)?.with_recorder()?;
        match theatre.history.take() {
            Some(history) => session.catch_up(&history)?,
            None => session.skip_to(playback.frame.unwrap_or(0))?,
        }
        let mut player = Self {
            theatre,
            scene,
            playback,
            session,
            dials: Dials::default(),
            keeper: Keeper::default(),
            replay_end: scene.replay().map_or(0, |recording| recording.ticks()),
            stale: true,
        };
        if player.theatre.paused {
            player.hold_tour();
        }
        player.accept_drawing();
        player.compare(player.theatre.comparison)?;
        Ok(player)
    }

    /// Plays until the user leaves, or `watcher` has a new version of the scene.
    pub fn run(mut self, watcher: &Watcher) -> Result<Exit> {
        let exit = self.play(watcher);
        let saved = self.save_drawing();
        if let (Err(_), Err(error)) = (&exit, &saved) {
            console::warn(format_args!("{error:#}"));
        }
        let exit = exit?;
        saved?;
        self.theatre.look = self.session.look().clone();
        if let Exit::Reloaded(_) = exit {
            self.theatre.history = Some(self.session.into_history());
        }
        Ok(exit)
    }

    fn play(&mut self, watcher: &Watcher) -> Result<Exit> {
        let (start, mut pacer) = (Instant::now(), Pacer::default());
        while self.theatre.screen.is_open() && !interrupt::requested() {
            if let Some(scene) = self.reloaded(watcher) {
                return Ok(Exit::Reloaded(Box::new(scene)));
            }
            self.follow_window_size()?;
            let fresh = mem::take(&mut self.stale) | self.theatre.overlay.expire();
            let drawing = match fresh {
                true => Some(self.draw()?),
                false => self.theatre.screen.refresh().map(|()| None)?,
            };
            let (wait, ticks) = pacer.schedule(start.elapsed());
            if let Some(drawing) = drawing {
                self.theatre.overlay.measure(drawing, ticks);
                if self.theatre.report(drawing)? {
                    break;
                }
            }
            self.theatre.screen.wait_until(Instant::now() + wait);

            let events = self.theatre.screen.events();
            let surface = Surface::of(&self.session);
            let mut actions = self.theatre.controls.observe(&events, &surface);
            actions.extend(self.hear_remotes(&surface));
            for action in actions {
                if let Some(exit) = self.act(action)? {
                    return Ok(exit);
                }
            }
            for ticks_left in (1..=ticks as usize).rev() {
                if !self.theatre.paused {
                    self.tick(ticks_left)?;
                }
            }
            if let Some(artwork) = self.session.artwork() {
                self.keeper.autosave(&artwork);
            }
            if self.theatre.tour.as_ref().is_some_and(Tour::is_due) {
                return Ok(Exit::NextScene);
            }
        }
        Ok(Exit::Quit)
    }

    /// The scene as it was last saved, if that can be played. Otherwise the old one stays.
    fn reloaded(&mut self, watcher: &Watcher) -> Option<Scene> {
        let (packed, overlay) = (watcher.poll()?, &mut self.theatre.overlay);
        self.stale = true;
        if self.playback.record.is_some() {
            overlay.say("A recording is of one scene, so it is not reloaded");
            return None;
        }
        let tried = packed.and_then(|packed| {
            let scene = self.scene.repacked(packed, self.session.look());
            Session::new(&scene, self.session.look(), self.playback)?;
            Ok(scene)
        });
        let error = tried.as_ref().err().map(|error| format!("{error:#}"));
        let before = mem::replace(&mut overlay.error, error);
        match &overlay.error {
            Some(_) if overlay.error == before => {}
            Some(error) => console::note(format_args!("error: {error}")),
            None => overlay.say("Reloaded"),
        }
        tried.ok()
    }

    fn hear_remotes(&mut self, surface: &Surface) -> Option<Action> {
        let is_locked_out = self.theatre.remotes.is_locked_out();
        if !mem::replace(&mut self.theatre.was_locked_out, is_locked_out) && is_locked_out {
            let message = "Cannot open a Wii Remote; `halation wiimote` says what to do";
            self.theatre.overlay.say(message);
            self.stale = true;
        }
        let news = self.theatre.remotes.take_news();
        for (seat, news) in &news {
            let verb = match news {
                News::Joined => "has joined",
                News::Left => "has gone",
                News::Read(_) => continue,
            };
            (self.theatre.overlay).say(format!("Remote {} {verb}", seat + 1));
            self.stale = true;
        }
        let wants_next = self.theatre.party.observe(&news, surface);
        wants_next.then_some(Action::NextScene)
    }

    /// The frame follows the window. A board's cannot, so it is enlarged instead.
    fn follow_window_size(&mut self) -> Result<()> {
        let (look, screen) = (self.session.look(), &self.theatre.screen);
        let (size, scale) = match look.board {
            Some(_) => (look.size, screen.scale_for(look.size)),
            None => (
                screen.frame_size(look.scale).unwrap_or(look.size),
                look.scale,
            ),
        };
        if (size, scale) != (look.size, look.scale) {
            self.session.set_look(Look {
                size,
                scale,
                ..look.clone()
            })?;
            self.stale = true;
        }
        Ok(())
    }

    /// Draws the scene and the overlay while the last picture goes out, and says how long the
    /// scene took.
    fn draw(&mut self) -> Result<Duration> {
        let drawing = self.theatre.screen.draw_next(|picture| {
            let start = Instant::now();
            self.session.draw(picture)?;
            Ok(start.elapsed())
        })?;
        let frame = self.session.frame();
        let modes = [
            (self.theatre.paused, "Paused"),
            (frame < self.replay_end, "Replay"),
            (self.playback.record.is_some(), "Recording"),
        ];
        let panes = self.session.split().into_iter().flat_map(|it| &it.panes);
        let has_dials = self.theatre.controls.has_dials;
        let status = Status {
            frame,
            size: self.session.stage().settings().size,
            mode: modes.into_iter().find_map(|(on, name)| on.then_some(name)),
            help: self.help(),
            tour: self.theatre.tour.as_ref(),
            dials: has_dials.then(|| (parameters(&self.session), &self.dials)),
            panes: panes.map(|pane| pane.label.as_str()).collect(),
        };
        (self.theatre.overlay).draw(self.theatre.screen.picture(), &status);
        Ok(drawing)
    }

    fn help(&self) -> Vec<Topic> {
        let stage = self.session.stage();
        let controls: Vec<_> = stage.controls().collect();
        let mut topics = vec![
            keys::scene_help(&self.scene.name(), &controls),
            keys::player_help(stage.settings().effects, self.theatre.tour.is_some()),
        ];
        if self.theatre.remotes.survey().players().next().is_some() {
            topics.push(Topic::new("Wii Remote", remotes::HELP));
        }
        topics
    }

    /// `ticks_left` counts this tick and those that follow it before the next frame.
    fn tick(&mut self, ticks_left: usize) -> Result<()> {
        let theatre = &mut *self.theatre;
        self.session.tick(|| {
            let mut input = theatre.controls.input(ticks_left);
            theatre.party.add_to(&mut input, ticks_left);
            input.turn = self.dials.take_turn();
            theatre.tour.iter_mut().for_each(|it| it.tick(&input));
            input
        })?;
        let [_, rumble @ ..] = self.session.stage().rumble();
        for seat in (0..rumble.len()).filter(|&seat| rumble[seat]) {
            theatre.remotes.shake(seat);
        }
        self.stale = true;
        if self.session.frame() == self.replay_end {
            theatre.paused = true;
            theatre.overlay.say("The replay has ended. Space plays on");
        }
        if self.session.frame() <= self.replay_end {
            self.accept_drawing();
        }
        Ok(())
    }

    fn hold_tour(&mut self) {
        self.theatre.tour.iter_mut().for_each(Tour::hold);
    }

    fn accept_drawing(&mut self) {
        if let Some(artwork) = self.session.artwork() {
            self.keeper.accept(&artwork);
        }
    }

    /// Saves what is unsaved on the whiteboard, and says where.
    fn save_drawing(&mut self) -> Result<()> {
        let saved = self.session.artwork().map(|it| self.keeper.save(it));
        if let Some(message) = saved.transpose()?.flatten() {
            console::note(&message);
            self.theatre.overlay.say(message);
        }
        Ok(())
    }
}

/// By name, which keeps each table's together.
fn parameters<'a>(session: &Session<'a>) -> Vec<Parameter<'a>> {
    let mut all: Vec<_> = session.stage().dials().collect();
    all.sort_by_key(|it| it.name);
    all
}

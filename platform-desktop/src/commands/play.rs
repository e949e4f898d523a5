//! `halation play`.

use std::path::Path;

use anyhow::{Result, anyhow};
use halation_packer::BUILT_IN;

use crate::cli::Play;
use crate::options::render_command;
use crate::scene::Scene;
use crate::window::{Exit, Player, Screen, Theatre, Watcher};
use crate::{interrupt, session};

/// Shows a scene, or the built-in scenes in turn, until the user quits.
pub fn run(arguments: &Play) -> Result<()> {
    let (look, playback) = (&arguments.look.resolved()?, &arguments.playback);
    let size = look.scaled_size()?;
    let mut tour: Vec<&Path> = match &arguments.scene {
        Some(scene) => vec![scene],
        None => BUILT_IN.iter().map(|scene| scene.name.as_ref()).collect(),
    };
    if playback.record.is_some() || playback.replay.is_some() {
        // A recording is of one scene.
        tour.truncate(1);
    }
    let load = |argument| Scene::load(argument, look)?.with_recordings(playback);

    let mut scene = load(tour[0])?;
    let mut watcher = Watcher::new(&scene, look.target());
    let screen = Screen::open(&scene.name(), size).map_err(|cause| {
        let output = scene.picture_stem(playback.frame.unwrap_or(0)) + ".png";
        let command = render_command(&scene.argument, output.as_ref(), look, playback);
        anyhow!(
            "there is no display to open a window on ({cause})\n\
             To save the picture in a file instead, run:\n\n    {command}\n"
        )
    })?;
    session::start_threads(playback)?;
    interrupt::watch()?;
    let theatre = &mut Theatre::new(screen, look, arguments)?;
    theatre.has_next = tour.len() > 1;
    loop {
        let exit = Player::new(theatre, &scene, playback)?.run(&watcher)?;
        match exit {
            Exit::Quit => return Ok(()),
            Exit::Reloaded(saved) => scene = *saved,
            Exit::NextScene => {
                tour.rotate_left(1);
                scene = load(tour[0])?;
                watcher = Watcher::new(&scene, look.target());
                theatre.screen.set_title(&scene.name());
            }
        }
    }
}

//! `halation play`.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::cli::Play;
use crate::options::render_command;
use crate::scene::Scene;
use crate::window::{Exit, Player, Screen, Theatre, Tour, Watcher};
use crate::{interrupt, session};

/// Shows a scene, or the built-in scenes in turn, until the user quits.
pub fn run(arguments: &Play) -> Result<()> {
    let (look, playback) = (&arguments.look.resolved()?, &arguments.playback);
    let size = look.scaled_size()?;
    let first = Tour::default().scene().name.as_ref();
    let load = |argument: &Path| Scene::load(argument, look)?.with_recordings(playback);

    let mut scene = load(arguments.scene.as_deref().unwrap_or(first))?;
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
    // A recording is of one scene.
    let named = [&arguments.scene, &playback.record, &playback.replay];
    theatre.tour = named.iter().all(|it| it.is_none()).then(Tour::default);
    loop {
        let exit = Player::new(theatre, &scene, playback)?.run(&watcher)?;
        match exit {
            Exit::Quit => return Ok(()),
            Exit::Reloaded(saved) => scene = *saved,
            Exit::NextScene => {
                let tour = theatre.tour.get_or_insert_default();
                tour.advance();
                scene = load(tour.scene().name.as_ref())?;
                watcher = Watcher::new(&scene, look.target());
                theatre.screen.set_title(&scene.name());
            }
        }
    }
}

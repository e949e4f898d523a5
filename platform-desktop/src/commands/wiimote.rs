//! `halation wiimote`.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use halation_core::wiimote::Key;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::Wiimote;
use crate::remotes::advice::{self, Advice};
use crate::remotes::{Remotes, Survey};
use crate::window::Monitor;
use crate::{console, interrupt};

/// How long it looks when there is nobody to watch.
const UNWATCHED_SECONDS: u16 = 3;
const FRAME: Duration = Duration::from_millis(16);
const COLUMNS: usize = 80;

/// Shows the remotes live, in a window and in the terminal, and at the end prints how they were.
pub fn run(arguments: &Wiimote) -> Result<()> {
    interrupt::watch()?;
    let remotes = Remotes::start(arguments.remotes.sensor_bar)?;
    let mut monitor = Monitor::open();
    let is_watched = monitor.is_some() || io::stdout().is_terminal();
    let seconds = arguments
        .seconds
        .or((!is_watched).then_some(UNWATCHED_SECONDS));
    let end = seconds.map(|it| Instant::now() + Duration::from_secs(it.into()));
    let terminal = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);

    let (survey, text) = loop {
        thread::sleep(FRAME);
        let survey = remotes.survey();
        let advice = [advice::on_connections(&survey), advice::on_players(&survey)].concat();
        let trying = survey
            .players()
            .filter(|it| it.1.latest.sample.keys.holds(Key::A));
        trying.for_each(|(seat, _)| remotes.shake(seat));
        let text = describe(&survey, &advice);
        terminal.set_message(text.clone());
        let is_wanted = match &mut monitor {
            Some(monitor) => monitor.show(&survey, &advice)?,
            None => true,
        };
        if !is_wanted || interrupt::requested() || end.is_some_and(|end| Instant::now() > end) {
            break (survey, text);
        }
    };
    terminal.finish_and_clear();
    console::answer(text)?;
    ensure!(
        survey.players().next().is_some(),
        "no Wii Remote is working"
    );
    Ok(())
}

fn describe(survey: &Survey, advice: &[Advice]) -> String {
    let list = |words: Vec<String>| match words.is_empty() {
        true => "none".into(),
        false => words.join(" "),
    };
    let mut lines = Vec::new();
    for (seat, device) in survey.players() {
        let sample = device.latest.sample;
        let dots = sample
            .dots
            .iter()
            .flatten()
            .map(|[x, y]| format!("({x}, {y})"));
        let [x, y, z] = sample.acceleration.to_array().map(|it| it.to_num::<f32>());
        let [right, up] = device.latest.aim.position.map(|it| it.to_num::<f32>());
        let down = Key::NAMED.iter().filter(|it| sample.keys.holds(it.0));
        lines.extend([
            format!(
                "Remote {}: {}, {}",
                seat + 1,
                device.name,
                device.condition()
            ),
            format!("  Dots     {}", list(dots.collect())),
            format!(
                "  Aim      {right:+.2} right, {up:+.2} up, {}",
                device.pointing()
            ),
            format!("  Axes     {x:+.2} {y:+.2} {z:+.2} g"),
            format!("  Buttons  {}", list(down.map(|it| it.1.into()).collect())),
        ]);
        lines.extend(sample.nunchuk.map(|it| {
            let down = [("C", it.c), ("Z", it.z)].into_iter().filter(|it| it.1);
            let down = list(down.map(|it| it.0.into()).collect());
            format!("  Nunchuk  stick {:?}, buttons {down}", it.stick)
        }));
    }
    for Advice { problem, cure } in advice {
        lines.push(format!("{problem}."));
        lines.extend(cure.iter().map(|text| match text.starts_with(' ') {
            true => text.clone(),
            false => textwrap::indent(&textwrap::fill(text, COLUMNS - 2), "  "),
        }));
    }
    lines.join("\n")
}

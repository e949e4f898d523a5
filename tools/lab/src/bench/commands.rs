//! What users wait for: packing, the first frame, a GIF, and a large window.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xtask::packages;

use super::player::{Player, Timing, numbers};
use super::target::Target;
use super::{report, scenes};

/// Each column's heading, and its words for [`Player::run`].
const COMMANDS: [(&str, &str); 3] = [
    ("pack", "pack a.cart"),
    ("pack for a Pico", "pack --board pico-lcd-1.3 a.uf2"),
    ("GIF", "render --frames 90 a.gif"),
];
const WINDOW_FRAMES: usize = 30;

/// Measures and prints each scene's row.
pub(super) fn measure(scenes: &[PathBuf]) -> Result<Vec<Timing>> {
    let (player, screen) = (Player::build()?, Screen::start()?);
    let (mut timings, mut rows) = (Vec::new(), Vec::new());
    for scene in scenes {
        let mut figures = Vec::new();
        for (heading, words) in COMMANDS {
            let cost = player.run(scene, words, 0)?;
            figures.push((heading, cost.seconds, Some(cost)));
        }
        let [first, ..] = screen.play(&player, scene, "640x448", 1)?;
        let [_, draw, show] = screen.play(&player, scene, "1920x1080", WINDOW_FRAMES)?;
        let shown = [("first frame", first), ("draw", draw), ("show", show)];
        figures.extend(shown.map(|(heading, seconds)| (heading, seconds, None)));

        let name = scenes::name(scene);
        let mut row = vec![("", name.clone())];
        for (heading, seconds, cost) in figures {
            row.push((heading, format!("{:.1}", seconds * 1e3)));
            timings.push(Timing {
                target: Target::Commands,
                workload: format!("{name}: {heading}"),
                seconds,
                cost,
            });
        }
        rows.push(row);
    }
    println!(
        "\ncommands: milliseconds. The GIF has 90 pictures. The first frame counts from the program's \
         start.\nDraw and show are medians for a 1920x1080 window on Xvfb.\n\n{}\n",
        report::table(rows.into_iter())
    );
    Ok(timings)
}

/// An X server of our own.
struct Screen {
    server: Child,
    display: String,
}

impl Screen {
    fn start() -> Result<Self> {
        packages::ensure(&[packages::XVFB])?;
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1920x1080x24 -noreset -nolisten tcp".split(' '));
        let (server, output) = start(&mut command)?;
        let number = output.lines().next().context("Xvfb did not start")??;
        let display = format!(":{number}");
        Ok(Self { server, display })
    }

    /// The seconds until the first frame is shown, and the median to draw a frame and to show it.
    fn play(&self, player: &Player, scene: &Path, size: &str, frames: usize) -> Result<[f64; 3]> {
        let mut command = Command::new(player.program());
        command.env("DISPLAY", &self.display).arg("play").arg(scene);
        command.args(["--size", size, "--time-frames", &frames.to_string()]);
        let (began, mut first, mut times) = (Instant::now(), None, Vec::new());
        let (mut window, output) = start(&mut command)?;
        for line in output.lines() {
            first.get_or_insert(began.elapsed().as_secs_f64());
            times.push(numbers::<2>(&line?)?);
        }
        let is_done = window.wait()?.success() && times.len() == frames;
        ensure!(is_done, "the window of {} failed", scene.display());
        let [draw, show] = [0, 1].map(|part| {
            times.sort_by(|a, b| a[part].total_cmp(&b[part]));
            times[frames / 2][part] / 1e3
        });
        Ok([first.unwrap_or_default(), draw, show])
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Asked politely, it removes its socket.
        let id = self.server.id().to_string();
        if Command::new("kill").arg(id).status().is_ok() {
            let _ = self.server.wait();
        }
    }
}

fn start(command: &mut Command) -> Result<(Child, BufReader<ChildStdout>)> {
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let output = child.stdout.take().context("it has no output")?;
    Ok((child, BufReader::new(output)))
}

//! `halation render`.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use halation_packer::output::{Output, has_extension};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::{Render, UsageError};
use crate::export::gif::{self, Gif};
use crate::export::numbered::Numbered;
use crate::export::palette::{Census, Palette};
use crate::export::png::{self, Png};
use crate::options::size_text;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::session::{self, Session};
use crate::{console, export, interrupt};

/// A GIF's palette is chosen from at most so many pictures, spread over its length.
const PALETTE_PICTURES: u32 = 12;

/// What the output's name and `--frames` ask for.
enum Kind<'a> {
    Still,
    AnimatedPng,
    Numbered(Numbered<'a>),
    Gif,
    Strokes,
}

impl<'a> Kind<'a> {
    fn of(arguments: &'a Render) -> Result<Self, UsageError> {
        let path = &arguments.output;
        let (name, numbered) = (path.display(), Numbered::new(path));
        if has_extension(path, "gif") {
            if numbered.is_some() {
                return Err(UsageError(format!(
                    "{name} has a place for a number, but a GIF is one file; \
                     take the % out, or end the name with .png for numbered pictures"
                )));
            }
            return match arguments.step {
                Some(..gif::MIN_STEP) => Err(UsageError(
                    "a GIF cannot show 60 pictures a second; \
                     use --step 2, or save an animated .png"
                        .into(),
                )),
                _ => Ok(Self::Gif),
            };
        }
        if has_extension(path, "strokes") && arguments.frames.is_none() {
            return Ok(Self::Strokes);
        }
        if !has_extension(path, "png") {
            return Err(UsageError(format!(
                "cannot render to {name}; end the name with .png or .gif"
            )));
        }
        match (arguments.frames, numbered) {
            (Some(_), Some(names)) => Ok(Self::Numbered(names)),
            (Some(_), None) => Ok(Self::AnimatedPng),
            (None, None) => Ok(Self::Still),
            (None, Some(_)) => Err(UsageError(format!(
                "{name} has a place for a number; add --frames N, or take the % out"
            ))),
        }
    }
}

/// The frames to draw: `count` of them, `step` ticks apart.
#[derive(Clone, Copy)]
struct Shots {
    first: u32,
    count: u32,
    step: u32,
}

impl Shots {
    fn last(self) -> u32 {
        self.first + (self.count - 1) * self.step
    }

    /// At most `most` of these frames, evenly spread.
    fn thinned(self, most: u32) -> Self {
        let stride = self.count.div_ceil(most);
        Self {
            count: self.count.div_ceil(stride),
            step: self.step * stride,
            ..self
        }
    }

    /// Hands each picture to `keep` while the next is drawn. A terminal sees a progress bar.
    fn take(
        self,
        session: &mut Session,
        job: &'static str,
        mut keep: impl FnMut(u32, &Picture) -> Result<()>,
    ) -> Result<()> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(self.count.into())
            .with_style(style)
            .with_message(job)
            .with_finish(ProgressFinish::AndClear);
        let mut draw = |number: u32, picture: &mut Picture| {
            session.skip_to(self.first + number * self.step)?;
            session.draw(picture)
        };
        let (mut picture, mut next) = Default::default();
        draw(0, &mut picture)?;
        for number in 0..self.count {
            let mut drawn = Ok(());
            rayon::in_place_scope(|scope| {
                if number + 1 < self.count {
                    scope.spawn(|_| drawn = draw(number + 1, &mut next));
                }
                keep(number, &picture)
            })?;
            drawn?;
            std::mem::swap(&mut picture, &mut next);
            progress.inc(1);
        }
        Ok(())
    }
}

/// Saves a picture or an animation.
pub fn run(arguments: &Render) -> Result<()> {
    let (look, playback) = (&arguments.look.resolved()?, &arguments.playback);
    let (kind, size) = (Kind::of(arguments)?, look.scaled_size()?);
    let place = |path: &Path| path::absolute(path).ok();
    ensure!(
        playback.record.as_deref().and_then(place) != place(&arguments.output),
        UsageError("--record and -o name the same file; change one".into())
    );
    let scene = Scene::load(&arguments.scene, look)?.with_recordings(playback)?;
    let step = arguments.step.unwrap_or(match kind {
        Kind::Gif => gif::MIN_STEP,
        _ => 1,
    });
    let shots = plan(arguments, &scene, step);
    let check = |path: &Path| Output::new(path, &scene.inputs);
    let outputs: Vec<Output> = match &kind {
        Kind::Numbered(names) => (0..shots.count).map(|n| check(&names.path(n))).collect(),
        _ => check(&arguments.output).map(|output| vec![output]),
    }?;

    session::start_threads(playback)?;
    interrupt::watch()?;
    let start = || Session::new(&scene, look, playback);
    let session = &mut start()?.with_recorder()?;
    match kind {
        Kind::Still | Kind::Numbered(_) => shots.take(session, "Rendering", |number, picture| {
            let effort = if shots.count == 1 {
                png::SMALL
            } else {
                png::QUICK
            };
            interrupt::write(&outputs[number as usize], |file| {
                png::write_still(file, picture, effort)
            })
        }),
        Kind::AnimatedPng => interrupt::write(&outputs[0], |file| {
            let mut png = Png::animated(file, size, shots.count, step)?;
            shots.take(session, "Rendering", |_, picture| png.add(picture))?;
            png.finish()
        }),
        Kind::Strokes => return save_strokes(session, shots.first, &outputs[0]),
        Kind::Gif => interrupt::write(&outputs[0], |file| {
            let mut gif = Gif::new(file, size, choose_palette(&mut start()?, shots)?, step)?;
            shots.take(session, "Rendering", |_, picture| gif.add(picture))?;
            gif.finish()
        }),
    }?;

    let frames = match shots.count {
        1 => format!("frame {}", shots.first),
        count => format!(
            "{count} pictures of frames {} to {}",
            shots.first,
            shots.last()
        ),
    };
    let (name, size) = (arguments.output.display(), size_text(size));
    console::note(format_args!("Saved {name} ({size}, {frames})"));
    Ok(())
}

fn save_strokes(session: &mut Session, frame: u32, output: &Output) -> Result<()> {
    let name = output.path().display();
    ensure!(
        !output.path().exists(),
        "{name} already exists, and a drawing never replaces another; choose another name"
    );
    session.skip_to(frame)?;
    let artwork = session.artwork().context("this scene has no whiteboard")?;
    interrupt::write(output, |file| {
        Ok(file.write_all(&export::strokes(&artwork))?)
    })?;
    console::note(format_args!("Saved {name} (frame {frame})"));
    Ok(())
}

fn plan(arguments: &Render, scene: &Scene, step: u16) -> Shots {
    let recorded = scene.replay().map(|recording| recording.ticks());
    // Frame 0 comes before any input, so one picture of a replay is of its end.
    let ending = recorded.filter(|_| arguments.frames.is_none());
    let shots = Shots {
        first: arguments.playback.frame.or(ending).unwrap_or(0),
        count: arguments.frames.unwrap_or(1),
        step: step.into(),
    };
    if let Some(end) = recorded.filter(|&end| end < shots.last()) {
        console::warn(format_args!(
            "the recording ends at frame {end}; later frames have no input"
        ));
    }
    shots
}

fn choose_palette(session: &mut Session, shots: Shots) -> Result<Palette> {
    let mut census = Census::default();
    let samples = shots.thinned(PALETTE_PICTURES);
    samples.take(session, "Choosing colours", |_, picture| {
        census.add(picture);
        Ok(())
    })?;
    Ok(Palette::new(census))
}

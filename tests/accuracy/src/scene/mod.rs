//! One frame of a user's scene, against the ray caster.
//!
//! The frame is made six ways, from all in floats to all in the engine, with one more stage handed
//! over each time. What a stage loses is the difference between two neighbours.

mod finish;
mod ladder;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use halation_core::cartridge::lens::{FilterRecord, FocusRecord};
use halation_core::cartridge::lightning::LightningRecord;
use halation_core::cartridge::sand::SandRecord;
use halation_core::cartridge::shadows::ShadowRecord;
use halation_core::cartridge::sky::SkyRecord;
use halation_core::cartridge::whiteboard::WhiteboardRecord;
use halation_core::cartridge::{Cartridge, Label, Record, ScrollRecord};
use halation_core::image::{Rgb565, Size, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Input, Output, Preset, Settings, Stage};
use halation_packer::board::Board;
use halation_packer::output::has_extension;
use halation_packer::{Packed, Target, import};
use halation_tests::accuracy::{Bound, COVERAGE, Check, Image, LEVELS, WHOLE_FRAME};

use self::ladder::{Ladder, STAGES};
use self::sources::Sources;
use crate::counts::Counts;
use crate::findings::{Findings, Section};

/// Six frames of floats of this many pixels take about 1 GiB.
const MOST_PIXELS: usize = 1920 * 1200;
/// An hour of ticks.
const LAST_FRAME: i64 = 60 * 60 * 60;

/// Which frame of a scene.
#[derive(Args)]
#[command(next_help_heading = "With a scene")]
pub struct Shot {
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = "640x448", value_parser = parse_size, requires = "scene")]
    size: Size,
    /// Ticks of 1/60 s before the frame
    #[arg(long, value_name = "N", default_value_t = 0, requires = "scene")]
    #[arg(value_parser = value_parser!(u32).range(..=LAST_FRAME))]
    frame: u32,
    /// Starts whatever is random in the scene
    #[arg(long, value_name = "N", default_value_t = 0, requires = "scene")]
    seed: u32,
    /// A board's size and preset, for which no bound is promised
    #[arg(
        long,
        value_name = "NAME|FILE",
        conflicts_with = "size",
        requires = "scene"
    )]
    board: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once(['x', 'X']);
    let size =
        sides.and_then(|(width, height)| Size::new(width.parse().ok()?, height.parse().ok()?));
    size.filter(|it| it.pixels() <= MOST_PIXELS)
        .ok_or("give a size such as 640x448, with no more pixels than 1920x1200")
}

/// A scene with what it was baked from.
pub struct Loaded<'a> {
    shot: &'a Shot,
    path: &'a Path,
    board: Option<Board>,
    packed: Packed,
}

impl Shot {
    pub fn load<'a>(&'a self, path: &'a Path) -> Result<Loaded<'a>> {
        ensure!(
            !has_extension(path, "cart"),
            "a cartridge has no floats left to compare with; name the model or scene file that {} was packed from",
            path.display()
        );
        let board = self.board.as_ref().map(Board::find).transpose()?;
        let target = Target {
            keeps_originals: true,
            ..board
                .as_ref()
                .map_or(Preset::Desktop.into(), |it| it.budget().into())
        };
        let packed = halation_packer::pack(path, target)?;
        Ok(Loaded {
            shot: self,
            path,
            board,
            packed,
        })
    }
}

/// Something that a scene may have and the ray caster cannot draw, and the switch that hides it.
type Gap = (&'static str, fn(&Cartridge<'_>) -> bool, Effects);

fn has<T: Record>(cartridge: &Cartridge<'_>) -> bool {
    cartridge.single::<T>().is_some()
}

const GAPS: [Gap; 9] = [
    (
        "the sky and its haze",
        has::<SkyRecord>,
        Effects::SCATTERING,
    ),
    ("shadows", has::<ShadowRecord>, Effects::SHADOWS),
    ("depth of field", has::<FocusRecord>, Effects::DOF),
    ("sand", has::<SandRecord>, Effects::NONE),
    ("bolts", has::<LightningRecord>, Effects::NONE),
    (
        "the whiteboard's surface",
        has::<WhiteboardRecord>,
        Effects::NONE,
    ),
    ("lens filters", has::<FilterRecord>, Effects::NONE),
    ("labels", has::<Label>, Effects::NONE),
    ("raster scroll", has::<ScrollRecord>, Effects::NONE),
];

impl Loaded<'_> {
    pub fn sources(&self) -> &[PathBuf] {
        &self.packed.sources
    }

    fn stage(&self, gaps: &[&Gap]) -> Result<Stage<'_, Vec<u32>>> {
        let cartridge = self.packed.cartridge();
        let settings = Settings {
            effects: gaps
                .iter()
                .fold(Effects::of(&cartridge), |on, it| on.without(it.2)),
            dither: false,
            seed: self.shot.seed,
            ..match &self.board {
                Some(board) => Settings::panel(&cartridge, board.panel()),
                None => Settings::desktop(self.shot.size),
            }
        };
        let arena = vec![0; ArenaSize::of(&cartridge, &settings).fastest / 4];
        let mut stage = Stage::new(cartridge, settings, arena)?;
        (0..self.shot.frame).for_each(|_| stage.tick(&Input::default()));
        Ok(stage)
    }

    pub fn measure(&self) -> Result<Findings> {
        let gaps: Vec<_> = GAPS
            .iter()
            .filter(|it| it.1(&self.packed.cartridge()))
            .collect();
        let mut stage = self.stage(&gaps)?;
        let (settings, seconds) = (*stage.settings(), f64::from(self.shot.frame) / 60.0);
        let is_bare = import::is_model(self.path) && self.board.is_none();
        let model = is_bare.then(|| import::load(self.path)).transpose()?;
        let sources = Sources::new(&self.packed, model, seconds);
        let ladder = stage.survey(|survey| Ladder::climb(survey, &settings, &sources))??;

        let (exact, ours) = (&ladder.frames[0], &ladder.frames[STAGES.len()]);
        let loss = |name: &str, after: &Image, before: &Image| {
            Check::pictures(name, Bound::None, after.clone(), before.clone())
        };
        let steps = STAGES.iter().zip(ladder.frames.windows(2));
        let mut stages: Vec<_> = steps
            .map(|(name, pair)| loss(name, &pair[1], &pair[0]))
            .collect();
        let player = render::<Xrgb8888>(&mut stage)?;
        let mut whole = vec![loss("the whole frame", ours, exact)];
        if self.board.is_some() {
            stages.push(loss(
                "RGB565, undithered",
                &render::<Rgb565>(&mut stage)?,
                &player,
            ));
        } else {
            whole[0] = Check::pictures("the whole frame", WHOLE_FRAME, ours.clone(), exact.clone());
            whole.push(Check::new(
                "coverage",
                "% of pixels",
                COVERAGE,
                [100.0 * ladder.coverage_error],
            ));
        }
        if gaps.iter().all(|it| it.2 != Effects::NONE) {
            let name = "ours against the player's frame";
            whole.push(Check::new(
                name,
                LEVELS,
                Bound::Worst(0.0),
                ours.differences(&player),
            ));
        }

        let [width, height] = [settings.size.width(), settings.size.height()];
        let about = format!(
            "Frame {} at {width}x{height}, {} preset, undithered XRGB8888. The reference casts a ray through each pixel \
             at the file's own float meshes and images, with the engine's camera, lights and shading model.",
            self.shot.frame,
            settings.preset.name()
        );
        let notes = self.notes(&stages, &gaps, &ladder)?;
        let steps = "Each row hands one more stage from floats to the engine, and shows what that alone changes.";
        Ok(Findings {
            title: self
                .path
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            sections: vec![
                Section::new("frame", about, whole),
                Section {
                    is_breakdown: true,
                    ..Section::new("stages", steps, stages)
                },
            ],
            counts: Counts::default(),
            notes,
        })
    }

    fn notes(&self, stages: &[Check], gaps: &[&Gap], ladder: &Ladder) -> Result<Vec<String>> {
        let worst = stages
            .iter()
            .max_by(|a, b| a.errors.rms().total_cmp(&b.errors.rms()));
        let worst = worst.context("there are no stages")?;
        let mut notes = vec![match ladder.things {
            0 => "No mesh, line or billboard is in view, so only the backdrop is compared.".into(),
            _ => format!(
                "The stage that loses most is {}: {:.1} dB alone.",
                worst.name,
                worst.errors.psnr()
            ),
        }];
        if !gaps.is_empty() {
            let names = Vec::from_iter(gaps.iter().map(|it| it.0)).join(", ");
            notes.push(format!(
                "Not compared, and left out of both pictures: {names}."
            ));
        }
        if ladder.unsourced > 0 {
            notes.push(format!(
                "{} of the {} things in view are meshes that a simulation poses. Both pictures take their vertices from the engine.",
                ladder.unsourced, ladder.things
            ));
        }
        let changes = self
            .packed
            .changes
            .iter()
            .map(|it| format!("For the board: {it}."));
        notes.extend(changes);
        if !self.packed.changes.is_empty() {
            notes.push("The reference starts from the simplified model, so what simplifying loses is not measured.".into());
        }
        notes.extend(
            self.packed
                .warnings
                .iter()
                .map(|it| format!("In both pictures: {it}.")),
        );
        Ok(notes)
    }
}

fn render<F: Output>(stage: &mut Stage<'_, Vec<u32>>) -> Result<Image> {
    let size = stage.settings().size;
    let mut pixels = vec![F::Word::default(); size.pixels()];
    stage.render::<F>(&mut pixels)?;
    Ok(Image::of_words::<F>(size, &pixels))
}

//! Options that several commands share. The doc comments on fields are the `--help` text.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use halation_core::cartridge::Cartridge;
use halation_core::image::Size;
use halation_core::stage::{Effects, Preset, Settings};
use halation_core::wiimote::Bar;
use halation_packer::Target;
use halation_packer::board::Board;

use crate::cli::UsageError;

const DEFAULT_SIZE: &str = "640x448";
/// A day of ticks.
const MAX_FRAME: i64 = 24 * 60 * 60 * 60;
const MAX_SCALE: i64 = 16;
const MAX_THREADS: u16 = 256;

/// How a frame looks.
#[derive(Args, Clone)]
#[command(next_help_heading = "Picture")]
pub struct Look {
    /// Exactly a board's pixels: a name from `halation boards`, or a .toml board file
    #[arg(long = "board", value_name = "NAME|FILE")]
    #[arg(conflicts_with_all = ["size", "preset", "rgb565"])]
    pub board_name: Option<PathBuf>,
    /// That board, once the look is resolved.
    #[arg(skip)]
    pub board: Option<Board>,
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = parse_size)]
    pub size: Size,
    /// Show each pixel as a square of N by N
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_SCALE))]
    pub scale: u16,
    /// The level of quality; `board` is what a microcontroller draws [default: desktop, or a
    /// cartridge's own]
    #[arg(long, value_parser = preset_parser())]
    pub preset: Option<Preset>,
    /// Draw 16-bit pixels, as a board's panel takes them
    #[arg(long)]
    pub rgb565: bool,
    /// Black background, no floor, no effects, no dither, exposure 1
    #[arg(long)]
    pub plain: bool,
    /// Effects to leave out, with commas between
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = effect_parser())]
    pub off: Vec<Effects>,
    /// Effects that the scene starts with switched off, to switch on
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = effect_parser())]
    pub on: Vec<Effects>,
}

impl Look {
    /// Checks the options against each other, and fills in what `--board` stands for.
    pub fn resolved(&self) -> Result<Self> {
        let [on, off] = [&self.on, &self.off].map(|list| union(list));
        let both = effect_names(on.without(on.without(off)));
        ensure!(
            both.is_empty(),
            UsageError(format!(
                "--on and --off both name {both}; take it out of one"
            ))
        );
        let board = self.board_name.as_ref().map(Board::find).transpose()?;
        Ok(Self {
            size: board.as_ref().map_or(self.size, Board::panel),
            rgb565: self.rgb565 || board.is_some(),
            board,
            ..self.clone()
        })
    }

    /// What a scene is packed for.
    pub fn target(&self) -> Target {
        match &self.board {
            Some(board) => board.budget().into(),
            None => self.preset.unwrap_or_default().into(),
        }
    }

    /// How many times across and down a board's panel shows each pixel; 1 without a board.
    pub fn doubling(&self, cartridge: Cartridge) -> u16 {
        self.board.as_ref().map_or(1, |_| cartridge.scale())
    }

    /// The size on screen or in a file.
    pub fn scaled_size(&self) -> Result<Size, UsageError> {
        let [width, height] = [self.size.width(), self.size.height()];
        let scale = self.scale;
        Size::new(width.saturating_mul(scale), height.saturating_mul(scale)).ok_or_else(|| {
            UsageError(format!(
                "{width}x{height} at --scale {scale} passes the limit of {} pixels a side; \
                 lower --size or --scale",
                Size::MAX_SIDE
            ))
        })
    }

    /// Puts an effect on or off, whatever the scene starts with.
    pub fn switch(&mut self, effect: Effects, is_on: bool) {
        for (list, belongs) in [(&mut self.on, is_on), (&mut self.off, !is_on)] {
            list.retain(|&it| it != effect);
            list.extend(belongs.then_some(effect));
        }
    }

    /// The effects that are on.
    fn effects(&self, cartridge: Cartridge) -> Effects {
        (Effects::of(&cartridge) | union(&self.on)).without(union(&self.off))
    }

    /// The stage's settings for a cartridge with this look, on one thread.
    pub fn settings(&self, cartridge: Cartridge) -> Settings {
        let preset = match self.preset.unwrap_or(cartridge.preset()) {
            _ if self.board.is_some() => Settings::panel(&cartridge, self.size),
            Preset::Desktop => Settings::desktop(self.size),
            Preset::Board => Settings::board(self.size),
        };
        Settings {
            plain: self.plain,
            effects: self.effects(cartridge),
            ..preset
        }
    }

    /// The options that ask for this look, less those at their defaults.
    fn words(&self) -> Vec<String> {
        let size = size_text(self.size);
        let [on, off] = [&self.on, &self.off].map(|list| effect_names(union(list)));
        let scale = self.scale.to_string();
        let preset = self.preset.unwrap_or_default().name();
        let board = self.board_name.as_deref().map(path_word);
        let options: [(bool, &[&str]); 8] = [
            (
                board.is_some(),
                &["--board", board.as_deref().unwrap_or("")],
            ),
            (board.is_none() && size != DEFAULT_SIZE, &["--size", &size]),
            (self.scale != 1, &["--scale", &scale]),
            (self.preset.is_some(), &["--preset", preset]),
            (board.is_none() && self.rgb565, &["--rgb565"]),
            (self.plain, &["--plain"]),
            (!off.is_empty(), &["--off", &off]),
            (!on.is_empty(), &["--on", &on]),
        ];
        let given = options.into_iter().filter(|(given, _)| *given);
        given
            .flat_map(|(_, words)| words)
            .map(|&word| word.into())
            .collect()
    }
}

/// Which frame is drawn, and from what input.
#[derive(Args, Clone)]
#[command(next_help_heading = "Playback")]
pub struct Playback {
    /// Start after N ticks of 1/60 s [default: 0; for one picture of a replay, its last]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=MAX_FRAME))]
    pub frame: Option<u32>,
    /// Start whatever is random from N [default: 0, or the replay's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// Save each tick's input in FILE
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Take each tick's input from FILE
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Draw on N threads; the pixels stay the same [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
}

impl Playback {
    /// How many threads draw.
    pub fn threads(&self) -> u16 {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads
            .unwrap_or_else(|| cores().min(MAX_THREADS.into()) as u16)
    }
}

/// How Wii Remotes point.
#[derive(Args)]
pub struct Pointing {
    /// Where a Wii Remote's sensor bar stands, relative to the screen
    #[arg(long, value_name = "PLACE", default_value = "below", value_parser = bar_parser())]
    pub sensor_bar: Bar,
}

/// The shell command that renders a frame with these options to `output`.
pub fn render_command(scene: &Path, output: &Path, look: &Look, playback: &Playback) -> String {
    let mut words = vec!["render".into(), path_word(scene)];
    words.extend(look.words());
    let values = [
        ("--frame", playback.frame.map(|frame| frame.to_string())),
        ("--seed", playback.seed.map(|seed| seed.to_string())),
        ("--replay", playback.replay.as_deref().map(path_word)),
        ("-o", Some(path_word(output))),
    ];
    for (option, value) in values {
        words.extend(value.into_iter().flat_map(|value| [option.into(), value]));
    }
    shell_command(words)
}

/// The shell command that runs this program with some arguments.
pub fn shell_command(arguments: impl IntoIterator<Item = String>) -> String {
    // The name that this program was started by works where `halation` is not on the PATH.
    let program = std::env::args_os().next().unwrap_or("halation".into());
    let mut words = vec![path_word(program.as_ref())];
    words.extend(arguments);
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}

/// A path as an argument that is not taken for an option.
pub fn path_word(path: &Path) -> String {
    match path.to_string_lossy() {
        name if name.starts_with('-') => format!("./{name}"),
        name => name.into_owned(),
    }
}

fn union(list: &[Effects]) -> Effects {
    list.iter().fold(Effects::NONE, |all, &one| all | one)
}

/// Effects as `--off` takes them.
pub fn effect_names(effects: Effects) -> String {
    let named = Effects::NAMED.iter().filter(|it| effects.contains(it.1));
    named.map(|it| it.0).collect::<Vec<_>>().join(",")
}

/// A size as `--size` takes it.
pub fn size_text(size: Size) -> String {
    format!("{}x{}", size.width(), size.height())
}

fn parse_size(text: &str) -> Result<Size, String> {
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Size::new(width.parse().ok()?, height.parse().ok()?))
        .ok_or_else(|| {
            let most = Size::MAX_SIDE;
            format!("give a width and a height from 1 to {most}, as in {DEFAULT_SIZE}")
        })
}

/// Reads a preset's name.
pub fn preset_parser() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.map(Preset::name)).map(|name| {
        let found = Preset::ALL.into_iter().find(|preset| preset.name() == name);
        found.unwrap_or_default()
    })
}

fn effect_parser() -> impl TypedValueParser<Value = Effects> {
    PossibleValuesParser::new(Effects::NAMED.map(|(name, _)| name)).map(|name| {
        let found = Effects::NAMED.iter().find(|(known, _)| *known == name);
        found.map_or(Effects::NONE, |&(_, effect)| effect)
    })
}

fn bar_parser() -> impl TypedValueParser<Value = Bar> {
    PossibleValuesParser::new(["above", "below"]).map(|place| match place.as_str() {
        "above" => Bar::Above,
        _ => Bar::Below,
    })
}

//! The commands and their own arguments. The doc comments here are the `--help` text.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};
use halation_core::stage::Preset;
use halation_packer::BUILT_IN;

use crate::options::{Look, Playback, Pointing, preset_parser};

/// Ten minutes at sixty pictures a second.
const MAX_FRAMES: i64 = 36_000;
const MAX_STEP: i64 = 3600;
/// A word this many slips from a command is taken for a try at it.
const MAX_SLIPS: usize = 2;

const SCENE: &str = "A built-in scene's name, a .toml scene file, a .glb, .gltf or .obj model, \
     a .strokes drawing or a .cart";
const EXAMPLES: &str = "\
Examples:
  halation                                            tour the built-in scenes
  halation truck.glb                                  look at a model
  halation render truck.glb -o truck.png              save a picture
  halation render truck.glb -o truck.gif --frames 90  save three seconds
  halation truck.glb --board pico-display-2           see a board's own pixels
  halation pack truck.glb --board pico-display-2 -o truck.uf2
                                                      put it on that board";

/// Plays 3D models and scenes with HDR and bloom, pixel for pixel as a microcontroller does.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

impl Cli {
    /// The command on the command line. With bad usage or `--help`, it prints and exits.
    pub fn read() -> Command {
        let mut command = take_negative_numbers(Self::command());
        let parsed = command.try_get_matches_from_mut(std::env::args_os());
        let parsed = parsed.and_then(|matches| Self::from_arg_matches(&matches));
        // clap takes a mistyped command for SCENE, and then blames the word after it.
        let has_two_scenes = parsed.as_ref().is_err_and(|error| {
            error.kind() == ErrorKind::ArgumentConflict
                && error.get(ContextKind::InvalidSubcommand).is_some()
        });
        let names: Vec<_> = command.get_subcommands().map(|it| it.get_name()).collect();
        let order = format!("a command ({}) goes before all else", names.join(", "));
        let stray = stray_word(&command);
        let meant = stray.as_ref().and_then(|word| nearest(&command, word));
        let complaint = match (stray, meant) {
            (Some(word), Some(meant)) => {
                format!("'{word}' is not a command or a scene; did you mean '{meant}'?")
            }
            (Some(word), None) if has_two_scenes => {
                format!("'{word}' is not a command or a scene; {order}")
            }
            _ if has_two_scenes => format!("give one SCENE; {order}"),
            _ => {
                let cli = parsed.unwrap_or_else(|error| error.exit());
                return cli.command.unwrap_or(Command::Play(cli.play));
            }
        };
        let kind = ErrorKind::InvalidSubcommand;
        command.error(kind, complaint).exit()
    }
}

/// Lets `--frame -1` reach its range check, where clap would take `-1` for an unknown option.
fn take_negative_numbers(command: clap::Command) -> clap::Command {
    let take = |option: Arg| {
        let has_value = option.get_action().takes_values();
        option.allow_negative_numbers(has_value)
    };
    command
        .mut_args(take)
        .mut_subcommands(take_negative_numbers)
}

/// The first argument, if it is no option, command or built-in scene, and no file's name.
fn stray_word(command: &clap::Command) -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let is_known = word.starts_with('-')
        || command.find_subcommand(&word).is_some()
        || BUILT_IN.iter().any(|scene| scene.name == word)
        || Path::new(&word).extension().is_some();
    (!is_known).then_some(word)
}

/// The command that `word` is a slip for.
fn nearest<'a>(command: &'a clap::Command, word: &str) -> Option<&'a str> {
    let slips = |name: &&str| strsim::osa_distance(&word.to_lowercase(), name);
    let names = command.get_subcommands().map(clap::Command::get_name);
    let best = names.min_by_key(slips);
    best.filter(|name| slips(name) <= MAX_SLIPS)
}

#[derive(Subcommand)]
pub enum Command {
    /// Show a scene in a window (the default command)
    Play(Play),
    /// Save a picture or an animation
    Render(Render),
    /// Say what a scene holds, and how much flash and RAM it needs
    Info(Info),
    /// Save a scene as a cartridge, or as an image for a board
    Pack(Pack),
    /// Write a commented scene file around a model
    New(New),
    /// List the built-in scenes
    Scenes,
    /// List the built-in boards, and how far each has been verified
    Boards,
    /// Show Wii Remotes live, and say what is wrong with them
    Wiimote(Wiimote),
}

#[derive(Args)]
pub struct Play {
    #[arg(help = format!("{SCENE} [default: a tour of the built-in scenes]"))]
    pub scene: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    pub paused: bool,
    /// Draw nothing over the scene until a key asks for it
    #[arg(long)]
    pub no_overlay: bool,
    /// For benchmarks: print the milliseconds of drawing and of showing N frames, and quit
    #[arg(long, value_name = "N", hide = true, value_parser = value_parser!(u32).range(1..))]
    pub time_frames: Option<u32>,
    #[command(flatten)]
    pub remotes: Pointing,
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub playback: Playback,
}

#[derive(Args)]
pub struct Render {
    #[arg(help = SCENE)]
    pub scene: PathBuf,
    /// A .png or .gif file. With --frames, a name such as shot-%04d.png gives numbered PNGs.
    /// A .strokes file takes what is on a whiteboard
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Save an animation of so many pictures, starting at --frame
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    pub frames: Option<u32>,
    /// Ticks from one picture to the next [default: 1; for a GIF, 2, which is its least]
    #[arg(long, value_name = "N", requires = "frames")]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_STEP))]
    pub step: Option<u16>,
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub playback: Playback,
}

#[derive(Args)]
pub struct Info {
    #[arg(help = SCENE)]
    pub scene: PathBuf,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
pub struct Pack {
    #[arg(help = SCENE)]
    pub scene: PathBuf,
    /// A .cart file; or with --board, a .uf2 (.bin for an ESP32) to put in its flash
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Fit it to a board: a name from `halation boards`, or a .toml board file
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "preset")]
    pub board: Option<PathBuf>,
    /// The level of quality to pack for [default: desktop, or a cartridge's own]
    #[arg(long, value_parser = preset_parser())]
    pub preset: Option<Preset>,
}

#[derive(Args)]
pub struct New {
    /// A .glb, .gltf or .obj file
    pub model: PathBuf,
    /// The .toml file to write, which must not exist [default: the model's name, beside it]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Wiimote {
    /// Stop after N seconds [default: when closed; 3 with no window and no terminal]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub seconds: Option<u16>,
    #[command(flatten)]
    pub remotes: Pointing,
}

/// Arguments that parse but do not go together. It gives exit status 2, as clap's errors do.
#[derive(Debug)]
pub struct UsageError(pub String);

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

//! The commands and their own arguments. The doc comments here are the `--help` text.

use std::fmt;
use std::path::PathBuf;

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};

use crate::options::{Look, Playback, Quality};

/// Ten minutes at sixty pictures a second.
const MAX_FRAMES: i64 = 36_000;
const MAX_STEP: i64 = 3600;

const SCENE: &str =
    "A built-in scene's name, a .toml scene file, a .glb, .gltf or .obj model, or a .cart";
const EXAMPLES: &str = "\
Examples:
  halation                                            tour the built-in scenes
  halation truck.glb                                  look at a model
  halation render truck.glb -o truck.png              save a picture
  halation render truck.glb -o truck.gif --frames 90  save three seconds
  halation truck.glb --preset board --rgb565 --size 320x240 --scale 2
                                                      see a microcontroller's pixels";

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
        match Self::try_parse() {
            Ok(cli) => cli.command.unwrap_or(Command::Play(cli.play)),
            // clap takes a mistyped command for SCENE, and then blames the word after it.
            Err(error)
                if error.kind() == ErrorKind::ArgumentConflict
                    && error.get(ContextKind::InvalidSubcommand).is_some() =>
            {
                let cure = "give one SCENE; a command (play, render, info, pack or scenes) \
                            goes before all else";
                Self::command().error(error.kind(), cure).exit()
            }
            Err(error) => error.exit(),
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Show a scene in a window (the default command)
    Play(Play),
    /// Save a picture or an animation
    Render(Render),
    /// Say what a scene holds, and how much flash and RAM it needs
    Info(Info),
    /// Save a scene as a cartridge
    Pack(Pack),
    /// List the built-in scenes
    Scenes,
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
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub playback: Playback,
}

#[derive(Args)]
pub struct Render {
    #[arg(help = SCENE)]
    pub scene: PathBuf,
    /// A .png or .gif file. With --frames, a name such as shot-%04d.png gives numbered PNGs
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Save an animation of so many pictures, starting at --frame
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    pub frames: Option<u32>,
    /// Ticks from one picture to the next [default: 1; for a GIF, 2]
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
    /// The .cart file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The level of quality to pack for
    #[arg(long, value_enum, default_value_t)]
    pub preset: Quality,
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

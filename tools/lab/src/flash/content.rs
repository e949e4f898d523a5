//! What the user asks a board to play.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use halation_board::Start;
use halation_packer::board::Board;
use halation_packer::output::{Output, has_extension};
use halation_packer::{Budget, Packed, Replay};

/// The options that `flash` and `emulate` share, so that both make the same image.
#[derive(Args)]
pub struct Choice {
    /// A built-in scene's name, a .toml scene, a .glb, .gltf or .obj model, or a .cart. Without
    /// one there are only the built-in scenes
    scene: Option<PathBuf>,
    /// A name from `halation boards`, or a .toml board file
    #[arg(long, value_name = "NAME|FILE")]
    board: PathBuf,
    /// Ticks of 1/60 s to play before the first frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// Take each tick's input, and the seed, from a recording
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Starts whatever is random in the scene
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "replay")]
    seed: u32,
    /// A black background, no floor, no effects, no dither and an exposure of 1
    #[arg(long)]
    plain: bool,
    /// Play so many ticks for each frame, however long it takes [default: keep real time]
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u16).range(1..=60))]
    pace: Option<u16>,
    /// Start with the test card
    #[arg(long)]
    test_card: bool,
}

/// What goes into flash beside the player and the built-in scenes.
#[derive(Clone, Default)]
pub struct Content {
    /// The user's cartridge.
    pub packed: Option<Packed>,
    /// A recording's bytes, or none.
    pub recording: Vec<u8>,
    /// How the player starts.
    pub start: Start,
    /// Every file that was read, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

impl Choice {
    /// The board.
    pub fn board(&self) -> Result<Board> {
        Board::find(&self.board)
    }

    /// Packs the scene, and says what that changed.
    pub fn load(&self, board: &Board, budget: Budget) -> Result<Content> {
        let packed = self
            .scene
            .as_ref()
            .map(|it| halation_packer::pack(it, budget));
        let mut content = Content {
            packed: packed.transpose()?,
            recording: Vec::new(),
            start: Start {
                seed: self.seed,
                tick: self.frame,
                pace: self.pace.unwrap_or(0),
                test_card: self.test_card.into(),
                plain: self.plain.into(),
                ..Start::default()
            },
            inputs: board.source.iter().chain(&self.replay).cloned().collect(),
        };
        if let Some(packed) = &content.packed {
            packed.warnings.iter().cloned().for_each(warn);
            packed.changes.iter().for_each(|it| eprintln!("{it}"));
            content.inputs.extend(packed.sources.iter().cloned());
        }
        if let Some(path) = &self.replay {
            let replay = Replay::read(path, content.packed.as_ref(), warn)?;
            content.start.seed = replay.recording().seed();
            content.recording = replay.into_bytes();
        }
        Ok(content)
    }
}

impl Content {
    /// Checks that a file of this kind can be written, and is none of the inputs.
    pub fn output(&self, path: &Path, extension: &str) -> Result<Output> {
        let name = path.display();
        ensure!(
            has_extension(path, extension),
            "{name} must end in .{extension}"
        );
        Output::new(path, &self.inputs)
    }

    /// The user's cartridge, or no bytes.
    pub fn cartridge(&self) -> &[u8] {
        self.packed.as_ref().map_or(&[], Packed::bytes)
    }
}

fn warn(text: String) {
    eprintln!("warning: {text}");
}

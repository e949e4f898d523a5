//! The README's moving picture. It is a WebP, because a GIF of this size could last only seconds.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::command::Run;
use xtask::packages;

pub const NAME: &str = "tour.webp";

/// Each scene, the tick at which its stretch starts, how many pictures it has, and their quality
/// out of 100. Dark scenes are cheap, and show blocks sooner.
const SHOTS: [(&str, u32, u32, &str); 6] = [
    ("shrine", 450, 40, "65"),
    ("storm", 60, 32, "85"),
    ("desert", 0, 24, "70"),
    ("sandbox", 880, 30, "70"),
    ("whiteboard", 0, 34, "90"),
    ("affine", 0, 24, "85"),
];
const SIZE: &str = "640x360";
/// The ticks from one picture to the next.
const STEP: u32 = 4;
/// Every version stays in the repository's history.
const MAX_BYTES: u64 = 2_600_000;

/// Renders the shots into `scratch`, and joins them.
pub fn make(halation: &Path, scratch: &Path, file: &Path) -> Result<()> {
    packages::ensure(&[packages::WEBP])?;
    let mut join = Command::new(packages::WEBP.file());
    let milliseconds = (STEP * 1000).div_ceil(60).to_string();
    join.args(["-lossy", "-d", &milliseconds]);
    for (scene, start, count, quality) in SHOTS {
        let options = format!("--size {SIZE} --frame {start} --frames {count} --step {STEP}");
        let mut render = Command::new(halation);
        render.args(["render", scene]).args(options.split(' '));
        render.args(["-o", &format!("{scene}-%d.png")]);
        render.current_dir(scratch).run()?;
        join.args(["-q", quality]);
        join.args((0..count).map(|number| format!("{scene}-{number}.png")));
    }
    join.args(["-o", NAME]).current_dir(scratch).run()?;

    let bytes = fs::metadata(scratch.join(NAME))?.len();
    ensure!(
        bytes <= MAX_BYTES,
        "it takes {bytes} bytes, over the limit of {MAX_BYTES}; shorten it in {}",
        file!()
    );
    fs::copy(scratch.join(NAME), file)?;
    Ok(())
}

//! How time and memory grow with each dimension of the input, and what a refusal costs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::player::{Cost, Player, Timing};
use super::target::Target;
use super::{report, samples};

/// Writes an input of some size into a folder.
type Sample = fn(&Path, usize) -> Result<PathBuf>;

const PICTURE: &str = "render a.png";
const PICO: &str = "pack --board pico-lcd-1.3 a.uf2";

/// What is counted, its usual number, its input, and the words for [`Player::run`]. There, `N`
/// stands for the number, and `SIZE` for a frame of so many pixels.
const DIMENSIONS: [(&str, usize, Sample, &str); 16] = [
    ("triangles, glTF", 100_000, samples::torus, PICTURE),
    ("triangles, OBJ", 100_000, samples::obj_torus, PICTURE),
    ("triangles, for a Pico", 100_000, samples::torus, PICO),
    ("texels", 8192 * 8192 / 10, samples::texture, PICTURE),
    ("textures", 20, samples::textures, PICTURE),
    ("materials on one texture", 100, samples::atlas, PICTURE),
    ("primitives", 1000, samples::primitives, PICTURE),
    ("nodes with a mesh each", 6000, samples::nodes, PICTURE),
    ("nodes, for a Pico", 6000, samples::nodes, PICO),
    (
        "nodes, in a scene file",
        6000,
        samples::placed_nodes,
        PICTURE,
    ),
    ("levels of nesting", 20_000, samples::chain, PICTURE),
    ("joints", 25, samples::joints, PICTURE),
    ("objects in a scene file", 400, samples::objects, PICTURE),
    ("pixels", 1920 * 1080, affine, "render --size SIZE a.png"),
    ("pictures in a GIF", 90, affine, "render --frames N a.gif"),
    ("ticks", 21_600, affine, "render --frame N a.png"),
];

/// What is past a limit, and how many of it.
const EXCESSES: [(&str, usize, Sample); 4] = [
    ("triangles, glTF", 5_000_000, samples::torus),
    ("triangles, OBJ", 5_000_000, samples::obj_torus),
    ("nodes with a mesh each", 100_000, samples::nodes),
    ("levels of nesting", 1_000_000, samples::chain),
];

fn affine(_: &Path, _: usize) -> Result<PathBuf> {
    Ok("affine".into())
}

/// Measures and prints both tables.
pub(super) fn measure() -> Result<Vec<Timing>> {
    let (player, mut timings) = (Player::build()?, Vec::new());
    let mut run = |name, count: usize, sample: Sample, words: &str, status| {
        let side = |ratio: f64| (count as f64 * ratio).sqrt().round();
        let size = format!("{}x{}", side(16.0 / 9.0), side(9.0 / 16.0));
        let words = words
            .replace('N', &count.to_string())
            .replace("SIZE", &size);
        let cost = player.run(&sample(player.folder(), count)?, &words, status)?;
        timings.push(Timing::of(Target::Limits, format!("{count} {name}"), cost));
        anyhow::Ok(cost)
    };
    let seconds = |cost: Cost| format!("{:.2}", cost.processor_seconds);
    let memory = |cost: Cost| format!("{:.0}", cost.peak_mib);
    let (mut growth, mut refusals) = (Vec::new(), Vec::new());
    for (name, count, sample, words) in DIMENSIONS {
        let usual = run(name, count, sample, words, 0)?;
        let large = run(name, 10 * count, sample, words, 0)?;
        growth.push(vec![
            ("", name.into()),
            ("usual", count.to_string()),
            ("seconds", seconds(usual)),
            ("x10", seconds(large)),
            ("MiB", memory(usual)),
            ("x10", memory(large)),
        ]);
    }
    for (name, count, sample) in EXCESSES {
        let cost = run(name, count, sample, PICTURE, 1)?;
        refusals.push(vec![
            ("refused", format!("{count} {name}")),
            ("seconds", seconds(cost)),
            ("MiB", memory(cost)),
        ]);
    }
    let [growth, refusals] = [growth, refusals].map(|rows| report::table(rows.into_iter()));
    println!("\nlimits: processor time and peak memory\n\n{growth}\n\n{refusals}\n");
    Ok(timings)
}

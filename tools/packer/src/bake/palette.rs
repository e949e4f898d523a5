//! Stores texels as indices into at most 256 colours.

use std::cell::RefCell;
use std::collections::HashMap;

use color_quant::NeuQuant;

type Rgba = [u8; 4];
/// Indices, and their colours.
type Indexed = (Vec<u8>, Vec<Rgba>);

const MAX_COLORS: usize = 256;
/// The quantiser learns from this many texels, whatever the image's size.
const TRAINING_TEXELS: usize = 1 << 17;

/// Indices and their colours, if there are few enough colours to lose none.
pub fn exact(texels: &[Rgba]) -> Option<Indexed> {
    let colors: Vec<_> = distinct(texels).take(MAX_COLORS + 1).collect();
    (colors.len() <= MAX_COLORS).then(|| (nearest(texels, &colors), colors))
}

/// The textures that have been reduced. Fitting a board bakes the same ones many times over, and
/// choosing their colours would be most of its work.
#[derive(Default)]
pub struct Palettes(RefCell<HashMap<(Vec<Rgba>, usize), Indexed>>);

impl Palettes {
    /// Indices and their colours, however many there were. If the first `detailed` texels, the
    /// largest mip level, fit a palette, they stay exact and only the smaller levels are approximated.
    pub(super) fn reduce(&self, texels: &[Rgba], detailed: usize) -> Indexed {
        let reduce = || {
            let colors = match distinct(&texels[..detailed]).nth(MAX_COLORS) {
                None => distinct(texels).take(MAX_COLORS).collect(),
                Some(_) => quantise(texels),
            };
            (nearest(texels, &colors), colors)
        };
        let mut known = self.0.borrow_mut();
        known
            .entry((texels.into(), detailed))
            .or_insert_with(reduce)
            .clone()
    }
}

/// Each colour once, in the order of first use.
fn distinct(texels: &[Rgba]) -> impl Iterator<Item = Rgba> {
    let mut seen = std::collections::HashSet::new();
    texels
        .chunk_by(|a, b| a == b)
        .map(|run| run[0])
        .filter(move |&color| seen.insert(color))
}

fn quantise(texels: &[Rgba]) -> Vec<Rgba> {
    let stride = (texels.len() / TRAINING_TEXELS) | 1;
    let samples: Vec<_> = texels
        .iter()
        .step_by(stride)
        .cycle()
        .take(TRAINING_TEXELS)
        .copied()
        .collect();
    let learned = NeuQuant::new(1, MAX_COLORS, samples.as_flattened()).color_map_rgba();
    // Learning only comes close, but solid must stay solid and clear must stay clear.
    let is_solid = texels.iter().all(|texel| texel[3] == 255);
    let snapped = |&[red, green, blue, alpha]: &Rgba| match alpha {
        _ if is_solid => [red, green, blue, 255],
        ..8 => [red, green, blue, 0],
        248.. => [red, green, blue, 255],
        _ => [red, green, blue, alpha],
    };
    learned.as_chunks().0.iter().map(snapped).collect()
}

fn nearest(texels: &[Rgba], colors: &[Rgba]) -> Vec<u8> {
    let search = |texel: &Rgba| {
        let distance = |color: &Rgba| -> u32 {
            texel
                .iter()
                .zip(color)
                .map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2))
                .sum()
        };
        colors
            .iter()
            .map(distance)
            .zip(0..=u8::MAX)
            .min()
            .map_or(0, |(_, index)| index)
    };
    let mut known = HashMap::new();
    let runs = texels.chunk_by(|a, b| a == b);
    runs.flat_map(|run| {
        std::iter::repeat_n(*known.entry(run[0]).or_insert_with_key(search), run.len())
    })
    .collect()
}

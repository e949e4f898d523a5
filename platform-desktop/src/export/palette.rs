//! One palette for a whole animation, and a dither that does not crawl.
//!
//! A palette for each frame makes still parts flicker, and error diffusion makes them boil. Here a
//! pixel's index depends only on its colour and place, so what is still costs a GIF nothing.

use color_quant::NeuQuant;
use halation_core::image::{BAYER, Format, Xrgb8888};

use crate::picture::Picture;

/// How many colours a palette has. GIF's last index is left to mean "unchanged".
pub const COLORS: u8 = 255;

/// How many colours the quantiser learns from.
const LESSONS: f64 = 150_000.0;
/// How many pixels of a picture are counted.
const SAMPLES: usize = 100_000;
/// Steps between two palette colours: one for each cell of the dither pattern.
const SHARES: i32 = 16;

/// Samples of some pictures' colours.
#[derive(Default)]
pub struct Census(Vec<u32>);

impl Census {
    /// Counts a picture's colours.
    pub fn add(&mut self, picture: &Picture) {
        // An odd step does not lock on to a dither pattern.
        let step = (picture.pixels.len() / SAMPLES) | 1;
        self.0.extend(picture.pixels.iter().step_by(step));
    }

    fn choose(mut self) -> Vec<[u8; 3]> {
        self.0.sort_unstable();
        let runs = self.0.chunk_by(u32::eq);
        let counts: Vec<_> = runs.map(|run| (run[0], run.len())).collect();
        if counts.len() <= usize::from(COLORS) {
            return counts.iter().map(|it| Xrgb8888::to_rgb(it.0)).collect();
        }
        // The square root keeps a wide background from taking the colours of a small lamp.
        let weight = |count: usize| (count as f64).sqrt();
        let scale = LESSONS / counts.iter().map(|it| weight(it.1)).sum::<f64>();
        let (mut lessons, mut due) = (Vec::new(), 0.0);
        for &(pixel, count) in &counts {
            let [r, g, b] = Xrgb8888::to_rgb(pixel);
            due += weight(count) * scale;
            lessons.resize(due as usize, [r, g, b, 255]);
        }
        let learned = NeuQuant::new(1, usize::from(COLORS) - 1, lessons.as_flattened());
        let mut colors = learned.color_map_rgb().as_chunks().0.to_vec();
        // A flat background must be exact, or all of it is dithered.
        let commonest = counts.iter().max_by_key(|it| it.1);
        colors.extend(commonest.map(|it| Xrgb8888::to_rgb(it.0)));
        colors
    }
}

/// At most [`COLORS`] colours.
pub struct Palette {
    colors: Vec<[u8; 3]>,
    /// For each 24-bit colour: two indices, the second's share, and 1 once these are known.
    /// Zeroed pages cost nothing until they are touched.
    mixes: Vec<[u8; 4]>,
}

impl Palette {
    /// The palette that suits the counted colours.
    pub fn new(census: Census) -> Self {
        Self {
            colors: census.choose(),
            mixes: vec![[0; 4]; 1 << 24],
        }
    }

    /// Red, green and blue of each colour.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.colors
    }

    /// An index for each pixel.
    pub fn indices(&mut self, picture: &Picture) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.pixels.len());
        for (row, thresholds) in picture
            .pixels
            .chunks(picture.width())
            .zip(BAYER.iter().cycle())
        {
            indices.extend(row.iter().enumerate().map(|(x, &pixel)| {
                let known = &mut self.mixes[pixel as usize & 0xff_ffff];
                if known[3] == 0 {
                    *known = mix(&self.colors, Xrgb8888::to_rgb(pixel));
                }
                known[usize::from(thresholds[x % 4] < known[2])]
            }));
        }
        indices
    }
}

/// The nearest colour, and one on the far side of `wanted` to mix with it.
fn mix(colors: &[[u8; 3]], wanted: [u8; 3]) -> [u8; 4] {
    let wanted = wanted.map(i32::from);
    let (first, near) = nearest(colors, wanted);
    let error = minus(wanted, near);
    let (second, far) = nearest(colors, [0, 1, 2].map(|i| wanted[i] + 2 * error[i]));
    let span = minus(far, near);
    let length = dot(span, span).max(1);
    let share = (dot(error, span) * SHARES + length / 2) / length;
    [first, second, share.clamp(0, SHARES) as u8, 1]
}

fn nearest(colors: &[[u8; 3]], wanted: [i32; 3]) -> (u8, [i32; 3]) {
    let ranks = colors.iter().enumerate().map(|(index, color)| {
        let error = minus(wanted, color.map(i32::from));
        (dot(error, error) << 8) | index as i32
    });
    let index = ranks.min().unwrap_or(0) as u8;
    (index, colors[usize::from(index)].map(i32::from))
}

fn minus(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: [i32; 3], b: [i32; 3]) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg(test)]
mod tests {
    use halation_core::image::Size;

    use super::*;

    fn through_palette(pixels: Vec<u32>) -> Vec<[u8; 3]> {
        let size = Size::new(256, (pixels.len() / 256) as u16).unwrap();
        let picture = Picture { size, pixels };
        let mut census = Census::default();
        census.add(&picture);
        let mut palette = Palette::new(census);
        let indices = palette.indices(&picture).into_iter();
        indices.map(|i| palette.colors()[usize::from(i)]).collect()
    }

    #[test]
    fn a_few_colours_stay_exact() {
        let pixels: Vec<u32> = (0..512).map(|i| i % 200 * 0x01_0203).collect();
        let expected: Vec<_> = pixels.iter().map(|&p| Xrgb8888::to_rgb(p)).collect();
        assert_eq!(through_palette(pixels), expected);
    }

    #[test]
    fn a_small_lamp_keeps_its_colour_beside_a_wide_gradient() {
        let mut pixels: Vec<u32> = (0..1 << 16).map(|i| i & 0x7f7f).collect();
        pixels[..128].fill(0xff_2000);
        let [r, g, b] = through_palette(pixels)[0];
        assert!(r > 240 && g < 48 && b < 16, "{r} {g} {b}");
    }
}

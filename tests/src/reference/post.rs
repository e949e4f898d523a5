//! Tone mapping and Kawase's bloom in `f64`, written for clarity alone.

/// One channel of a picture. Beyond its edges it repeats the nearest value.
#[derive(Clone, Debug)]
pub struct Plane {
    /// Values in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Row after row.
    pub values: Vec<f64>,
}

impl Plane {
    /// A plane from the value at each x and y.
    pub fn from_fn(width: usize, height: usize, value: impl Fn(isize, isize) -> f64) -> Self {
        let values = (0..width * height)
            .map(|i| value((i % width) as isize, (i / width) as isize))
            .collect();
        Self {
            width,
            height,
            values,
        }
    }

    /// The value at a position, which may be outside.
    pub fn at(&self, x: isize, y: isize) -> f64 {
        let inside = |i: isize, count: usize| (i.max(0) as usize).min(count - 1);
        self.values[inside(y, self.height) * self.width + inside(x, self.width)]
    }

    /// The sum of all values.
    pub fn energy(&self) -> f64 {
        self.values.iter().sum()
    }

    /// The centre of the light along x, and its standard deviation.
    pub fn spread(&self) -> (f64, f64) {
        let moment = |power: i32| {
            let weighted =
                |(i, value): (usize, &f64)| ((i % self.width) as f64).powi(power) * value;
            self.values.iter().enumerate().map(weighted).sum::<f64>() / self.energy()
        };
        (moment(1), (moment(2) - moment(1).powi(2)).sqrt())
    }

    fn map(&self, value: impl Fn(isize, isize) -> f64) -> Self {
        Self::from_fn(self.width, self.height, value)
    }

    /// The means of square blocks.
    pub fn reduced(&self, by: usize) -> Self {
        let side = by as isize;
        Self::from_fn(self.width.div_ceil(by), self.height.div_ceil(by), |x, y| {
            let block = (0..side * side).map(|i| self.at(x * side + i % side, y * side + i / side));
            block.sum::<f64>() / (side * side) as f64
        })
    }

    /// Blurred by [1 4 6 4 1] / 16 each way.
    pub fn blurred(&self) -> Self {
        let taps = || (-2..=2).zip([1.0, 4.0, 6.0, 4.0, 1.0]);
        let across = self.map(|x, y| taps().map(|(d, w)| self.at(x + d, y) * w / 16.0).sum());
        self.map(|x, y| taps().map(|(d, w)| across.at(x, y + d) * w / 16.0).sum())
    }

    /// Enlarged bilinearly, with pixel centres aligned, and cut to the size of `like`.
    pub fn enlarged(&self, by: usize, like: &Self) -> Self {
        let source = |i: isize| {
            let position = (i as f64 + 0.5) / by as f64 - 0.5;
            (position.floor() as isize, position - position.floor())
        };
        like.map(|x, y| {
            let ((x, s), (y, t)) = (source(x), source(y));
            let row = |y| self.at(x, y) * (1.0 - s) + self.at(x + 1, y) * s;
            row(y) * (1.0 - t) + row(y + 1) * t
        })
    }

    /// The textbook filter: each level is blurred, enlarged in one step, and added by its weight.
    pub fn multiple_gaussian(&self, weights: &[f64]) -> Self {
        let (mut sum, mut level) = (self.map(|_, _| 0.0), self.clone());
        for (index, weight) in weights.iter().enumerate() {
            let glow = level.blurred().enlarged(1 << index, self);
            sum = sum.map(|x, y| sum.at(x, y) + weight * glow.at(x, y));
            level = level.reduced(2);
        }
        sum
    }
}

/// The parameters of the whole chain, in display units.
#[derive(Clone, Debug)]
pub struct Post {
    /// What a byte of 255 means, after exposure.
    pub range: f64,
    /// Where glow begins.
    pub threshold: f64,
    /// What the glow is multiplied by.
    pub strength: f64,
    /// How much smaller than the frame the first level is.
    pub reduction: usize,
    /// Of each level, finest first.
    pub weights: Vec<f64>,
}

impl Post {
    /// From one channel of HDR bytes to unrounded display bytes.
    pub fn apply(&self, bytes: &Plane) -> Plane {
        let glow = self.glow(bytes);
        bytes.map(|x, y| (bytes.at(x, y) * self.range + glow.at(x, y)).min(255.0))
    }

    /// The glow alone, in the same units.
    pub fn glow(&self, bytes: &Plane) -> Plane {
        let bright =
            bytes.map(|x, y| (bytes.at(x, y) * self.range - 255.0 * self.threshold).max(0.0));
        let small = bright.reduced(self.reduction);
        let glow = small
            .multiple_gaussian(&self.weights)
            .enlarged(self.reduction, bytes);
        glow.map(|x, y| self.strength * glow.at(x, y))
    }
}

/// An even mix of four octaves, of which the finest has 60 rows, placed to an eighth of an octave.
/// The first level stands in for any that would be finer.
pub fn bloom_weights(height: u16, reduction: usize) -> Vec<f64> {
    let finest =
        (8.0 * f64::from(height).log2()).floor() - (8.0 * (60.0 * reduction as f64).log2()).floor();
    let finer_than = |level: u32| match level {
        0 => 0.0,
        _ => ((8.0 * f64::from(level) - finest) / 32.0).clamp(0.0, 1.0),
    };
    let levels = (0..).take_while(|&it| finer_than(it) < 1.0);
    levels
        .map(|it| finer_than(it + 1) - finer_than(it))
        .collect()
}

/// The peak signal-to-noise ratio of two pictures of bytes, in decibels.
pub fn psnr(a: &Plane, b: &Plane) -> f64 {
    let squares = a.map(|x, y| (a.at(x, y) - b.at(x, y)).powi(2));
    10.0 * (255.0 * 255.0 * a.values.len() as f64 / squares.energy()).log10()
}

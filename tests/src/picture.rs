//! Finished frames, and how far apart two of them are.

use halation_core::image::Size;

/// A frame's bytes, and which pixels have a surface that hides what is behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The frame's size.
    pub size: Size,
    /// Red, green and blue, row after row.
    pub colors: Vec<[u8; 3]>,
    /// Whether depth was written.
    pub covered: Vec<bool>,
}

impl Picture {
    /// The peak signal-to-noise ratio over all pixels and channels, in decibels.
    pub fn psnr(&self, other: &Self) -> f64 {
        let (ours, theirs) = (self.colors.as_flattened(), other.colors.as_flattened());
        let squares = ours
            .iter()
            .zip(theirs)
            .map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
        10.0 * (255.0 * 255.0 * ours.len() as f64 / squares.sum::<f64>()).log10()
    }

    /// The fraction of the frame's pixels that one picture covers and the other does not.
    pub fn coverage_error(&self, other: &Self) -> f64 {
        let disputed = self
            .covered
            .iter()
            .zip(&other.covered)
            .filter(|(a, b)| a != b);
        disputed.count() as f64 / self.covered.len() as f64
    }

    /// The column and the row of the first pixel whose index passes a test.
    pub fn find(&self, test: impl Fn(usize) -> bool) -> Option<[usize; 2]> {
        let width = usize::from(self.size.width());
        let index = (0..self.colors.len()).find(|&index| test(index))?;
        Some([index % width, index / width])
    }
}

//! Pictures whose bytes need not be whole.

use glam::DVec3;
use halation_core::image::{Format, Size};

use crate::picture::Picture;
use crate::reference::post::Plane;

/// Red, green and blue from 0 to 255, row after row.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The frame's size.
    pub size: Size,
    /// One for each pixel.
    pub colors: Vec<DVec3>,
}

impl Image {
    /// From the core's pixels.
    pub fn of_words<F: Format>(size: Size, words: &[F::Word]) -> Self {
        let color = |&word| DVec3::from(F::to_rgb(word).map(f64::from));
        Self {
            size,
            colors: words.iter().map(color).collect(),
        }
    }

    /// From levels between 0 and 1.
    pub fn grey(size: Size, levels: impl IntoIterator<Item = f64>) -> Self {
        let colors = levels.into_iter().map(|it| DVec3::splat(255.0 * it));
        Self {
            size,
            colors: colors.collect(),
        }
    }

    /// One channel.
    pub fn plane(&self, channel: usize) -> Plane {
        Plane {
            width: self.size.width().into(),
            height: self.size.height().into(),
            values: self.colors.iter().map(|it| it[channel]).collect(),
        }
    }

    /// With each channel put through a filter.
    pub fn filtered(&self, filter: impl Fn(&Plane) -> Plane) -> Self {
        let planes = [0, 1, 2].map(|channel| filter(&self.plane(channel)));
        let color = |index| DVec3::from(planes.each_ref().map(|it| it.values[index]));
        Self {
            size: self.size,
            colors: (0..self.colors.len()).map(color).collect(),
        }
    }

    /// With each colour changed.
    pub fn map(&self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self {
            size: self.size,
            colors: self.colors.iter().copied().map(change).collect(),
        }
    }

    /// Each channel of each pixel less the other's.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = f64> {
        assert_eq!(self.colors.len(), other.colors.len());
        let pairs = self.colors.iter().zip(&other.colors);
        pairs.flat_map(|(a, b)| (a - b).to_array())
    }
}

impl From<&Picture> for Image {
    fn from(picture: &Picture) -> Self {
        let colors = picture
            .colors
            .iter()
            .map(|it| DVec3::from(it.map(f64::from)));
        Self {
            size: picture.size,
            colors: colors.collect(),
        }
    }
}

//! Star glare by a true rotation of the whole picture.

use std::f64::consts::PI;

use glam::DVec2;
use halation_core::post::StarSettings;

use super::combine;
use crate::reference::numbers::Real;
use crate::reference::post::Plane;

/// The parameters, in display units.
#[derive(Clone, Copy, Debug)]
pub struct Star {
    /// What a byte of 255 means, after exposure.
    pub range: f64,
    /// Where rays begin.
    pub threshold: f64,
    /// What they are multiplied by.
    pub strength: f64,
    /// How many.
    pub rays: u8,
    /// Of the first, in degrees anticlockwise.
    pub angle: f64,
    /// Where they have faded to a sixteenth, over the frame's height.
    pub length: f64,
    /// How much smaller than the frame they are drawn.
    pub reduction: usize,
}

impl Star {
    /// The star that some settings describe.
    pub fn new(settings: &StarSettings, range: f64, reduction: usize) -> Self {
        Self {
            range,
            threshold: settings.threshold.real(),
            strength: settings.strength.real(),
            rays: settings.rays,
            angle: settings.angle.real().to_degrees(),
            length: settings.length.real(),
            reduction,
        }
    }

    /// From one channel of HDR bytes to its rays alone, in unrounded display bytes.
    pub fn rays(&self, bytes: &Plane) -> Plane {
        let excess = |byte: f64, _| (byte / 255.0 * self.range - self.threshold).max(0.0);
        let bright = combine(bytes, bytes, excess).reduced(self.reduction);
        let (pairs, mut sum) = (
            f64::from(self.rays / 2),
            combine(&bright, &bright, |_, _| 0.0),
        );
        let length = self.length * bytes.height as f64 / self.reduction as f64;
        for pair in 0..self.rays / 2 {
            let angle = self.angle.to_radians() + PI * f64::from(pair) / pairs;
            let streak = streak(&bright, DVec2::from_angle(-angle), length);
            sum = combine(&sum, &streak, |sum, ray| sum + ray * self.strength / pairs);
        }
        combine(&sum, &sum, |it, _| 255.0 * it.min(1.0)).enlarged(self.reduction, bytes)
    }
}

/// Rotates so that `direction` is along x, squashes 4:1, blurs, expands and rotates back.
fn streak(bright: &Plane, direction: DVec2, length: f64) -> Plane {
    let middle = DVec2::new(bright.width as f64, bright.height as f64) / 2.0;
    let side = (2.0 * middle.length()) as usize + 12;
    let half = DVec2::splat(side as f64 / 2.0);
    let point = |x: isize, y: isize| DVec2::new(x as f64, y as f64);
    let turned = Plane::from_fn(side, side, |x, y| {
        sample(bright, direction.rotate(point(x, y) - half) + middle)
    });
    let squashed = Plane::from_fn(side / 4, side, |x, y| {
        let tent = (-3..=3).map(|d: isize| turned.at(4 * x + d, y) * (4 - d.abs()) as f64);
        tent.sum::<f64>() / 16.0
    });
    let kept = 16_f64.powf(-4.0 / length);
    let blurred = Plane::from_fn(side / 4, side, |x, y| {
        let cells = 0..squashed.width as isize;
        let sum = cells.map(|i| squashed.at(i, y) * kept.powi((i - x).abs() as i32));
        sum.sum::<f64>() * (1.0 - kept) / (1.0 + kept)
    });
    let back = direction * DVec2::new(1.0, -1.0);
    Plane::from_fn(bright.width, bright.height, |x, y| {
        let at = back.rotate(point(x, y) - middle) + half;
        sample(&blurred, at / DVec2::new(4.0, 1.0))
    })
}

/// Bilinear, and black outside.
fn sample(plane: &Plane, at: DVec2) -> f64 {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| at.floor() + it);
    let size = DVec2::new(plane.width as f64, plane.height as f64);
    let inside = corners
        .iter()
        .filter(|it| it.min_element() >= 0.0 && it.cmplt(size).all());
    let weight = |corner: &DVec2| (1.0 - (*corner - at).abs()).element_product();
    inside
        .map(|it| plane.at(it.x as isize, it.y as isize) * weight(it))
        .sum()
}

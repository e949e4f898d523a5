//! The thin lens, and depth of field in layers.

use super::combine;
use crate::reference::post::Plane;

/// A lens on film that is 24 mm high.
#[derive(Clone, Copy, Debug)]
pub struct ThinLens {
    /// In millimetres.
    pub focal_length: f64,
    /// The focal length over the aperture's diameter.
    pub f_number: f64,
    /// In metres.
    pub focus: f64,
}

impl ThinLens {
    /// The diameter in millimetres of a point so many metres away. It is negative in front of the
    /// focus.
    pub fn blur(&self, distance: f64) -> f64 {
        let aperture = self.focal_length / self.f_number;
        let magnification = self.focal_length / (1000.0 * self.focus - self.focal_length);
        aperture * magnification * (1.0 - self.focus / distance)
    }
}

/// The levels on one side of the focus, by how many times the frame is halved for each.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// Otherwise it is behind.
    pub is_front: bool,
    /// The first level, the first that is a layer, and the last.
    pub levels: [i32; 3],
    /// The diameter of the last layer's blur, in pixels.
    pub widest: f64,
}

/// A colour that is multiplied by its cover, and that cover.
type Layer = [Plane; 2];

impl Side {
    /// Blurs one channel, given each pixel's signed blur in pixels.
    pub fn apply(&self, sharp: &Plane, blur: &Plane) -> Plane {
        let [finest, first, _] = self.levels;
        let sign = if self.is_front { -1.0 } else { 1.0 };
        let blur = combine(blur, blur, |it, _| {
            (sign * it).clamp(0.0, 2.0 * self.widest)
        });
        let mask = combine(&blur, &blur, |it, _| self.mask(first, it));
        let layer = [combine(sharp, &mask, |it, mask| it * mask), mask.clone()];
        let small = layer.map(|it| it.reduced(1 << finest));
        let layer = self.finish(finest, small, &blur.reduced(1 << finest));
        self.over(
            sharp,
            &layer.map(|it| it.enlarged(1 << finest, sharp)),
            0,
            &mask,
        )
    }

    fn diameter(&self, level: i32) -> f64 {
        self.widest * 2_f64.powi(level - self.levels[2])
    }

    fn mask(&self, level: i32, blur: f64) -> f64 {
        let onset = match level > self.levels[1] {
            true => self.diameter(level - 1),
            false => 0.0,
        };
        let slope = if self.is_front { 0.5 } else { 1.0 };
        (slope * (blur - onset) / (self.diameter(level) - onset)).clamp(0.0, 1.0)
    }

    /// One level with all the coarser ones over it.
    fn finish(&self, level: i32, layer: Layer, blur: &Plane) -> Layer {
        let [_, first, last] = self.levels;
        let [color, cover] = layer.each_ref().map(|it| self.blurred(level, it));
        let most = if self.is_front { 2.0 } else { 4.0 };
        let own =
            [&color, &cover].map(|it| combine(it, &cover, |it, cover| it / cover.max(1.0 / most)));
        if level == last {
            return own;
        }
        let takes = |blur, _| {
            if level < first {
                1.0
            } else {
                self.mask(level + 1, blur)
            }
        };
        let mask = combine(blur, blur, takes);
        let next = layer.map(|it| combine(&it, &mask, |it, mask| it * mask).reduced(2));
        let coarse =
            (self.finish(level + 1, next, &blur.reduced(2))).map(|it| it.enlarged(2, blur));
        if level < first {
            return coarse;
        }
        [0, 1].map(|part| self.over(&own[part], &coarse, part, &mask))
    }

    /// Lays one `part` of a layer over a plane. Behind the focus it shows only through the mask.
    fn over(&self, under: &Plane, layer: &Layer, part: usize, mask: &Plane) -> Plane {
        Plane::from_fn(under.width, under.height, |x, y| {
            let share = if self.is_front { 1.0 } else { mask.at(x, y) };
            under.at(x, y) * (1.0 - share * layer[1].at(x, y)) + share * layer[part].at(x, y)
        })
    }

    /// Five taps that make up what reducing and enlarging leave of a variance of (diameter / 4)².
    fn blurred(&self, level: i32, plane: &Plane) -> Plane {
        let texel = 4_f64.powi(level);
        let resampling = (texel - 4_f64.powi(self.levels[0] - 1)) / 3.0;
        let variance = ((self.diameter(level) / 4.0).powi(2) - resampling) / texel;
        let variance = variance.clamp(0.125, 2.0);
        let outer = (variance - 0.5).max(0.0) / 8.0;
        let inner = variance / 2.0 - 4.0 * outer;
        let taps = || (-2..=2).zip([outer, inner, 1.0 - 2.0 * (inner + outer), inner, outer]);
        let (width, height) = (plane.width, plane.height);
        let across = Plane::from_fn(width, height, |x, y| {
            taps().map(|(d, w)| plane.at(x + d, y) * w).sum()
        });
        Plane::from_fn(width, height, |x, y| {
            taps().map(|(d, w)| across.at(x, y + d) * w).sum()
        })
    }
}

//! Foliage with holes, for cards. Each grows from the middle of its bottom edge, and fills the
//! outline of its card, since a clear pixel costs as much to draw as a leaf does.

use glam::DVec2;

use super::Texel;
use crate::shapes::noise::Dice;

const ROOT: DVec2 = DVec2::new(0.5, 0.99);

/// A square, from 0 to 1, to draw leaves on. They wrap round its edges.
pub struct Sheet {
    side: usize,
    pub texels: Vec<Texel>,
}

impl Sheet {
    pub fn over(side: usize, texels: Vec<Texel>) -> Self {
        Self { side, texels }
    }

    fn clear(side: usize) -> Self {
        Self::over(side, vec![Texel::default(); side * side])
    }

    /// A pointed leaf that reaches `width` times its length to each side, with a shaded half.
    pub fn leaf(&mut self, stem: DVec2, along: DVec2, width: f64, [tone, accent]: [f64; 2]) {
        let side = self.side as f64;
        let (stem, along) = (stem * side, along * side);
        let length = along.length();
        let reach = (width * length).max(0.7);
        let low = (stem.min(stem + along) - reach).floor();
        let high = (stem.max(stem + along) + reach).ceil();
        for y in low.y as i32..high.y as i32 {
            for x in low.x as i32..high.x as i32 {
                let offset = DVec2::new(x.into(), y.into()) + 0.5 - stem;
                let (far, aside) = (
                    offset.dot(along) / (length * length),
                    offset.perp_dot(along) / length,
                );
                if aside.abs() < reach * far * (1.0 - far) * (5.2 - 2.4 * far)
                    && (0.0..1.0).contains(&far)
                {
                    let [x, y] = [x, y].map(|it| it.rem_euclid(self.side as i32) as usize);
                    let tone = tone + 0.22 * (far - 0.5) + 0.06 * aside.signum();
                    self.texels[y * self.side + x] = Texel {
                        tone,
                        accent,
                        alpha: 1.0,
                    };
                }
            }
        }
    }

    fn twig(&mut self, from: DVec2, to: DVec2) {
        self.leaf(from, to - from, 0.012, [0.05, 0.3]);
    }
}

/// Up, turned clockwise by some radians.
fn heading(angle: f64) -> DVec2 {
    DVec2::new(angle.sin(), -angle.cos())
}

/// Sprays of small leaves, darker behind.
pub fn leaves(side: usize, seed: u32) -> Vec<Texel> {
    const SPRAYS: u32 = 44;
    let (mut sheet, mut dice) = (Sheet::clear(side), Dice::new(seed));
    for spray in 0..SPRAYS {
        let depth = f64::from(spray) / f64::from(SPRAYS);
        let out =
            heading(f64::from(spray) * 2.4) * (1.0 - depth).powf(0.4) * dice.between(0.35, 0.42);
        let tip = DVec2::splat(0.5) + out;
        let fork = ROOT.lerp(DVec2::new(0.5, tip.y), 0.7);
        sheet.twig(ROOT, fork);
        sheet.twig(fork, tip);
        let (angle, accent) = ((tip - fork).to_angle(), dice.fraction().powi(2));
        for _ in 0..17 {
            let stem = tip.lerp(fork, dice.between(0.0, 0.45)) + dice.in_cube().truncate() * 0.03;
            let along =
                DVec2::from_angle(angle + dice.between(-1.7, 1.7)) * dice.between(0.06, 0.095);
            let tone = 0.2 + 0.38 * depth + dice.between(0.0, 0.38);
            let offset = (stem + along - 0.5).abs();
            if offset.y < 0.49 && offset.x + 0.5 * offset.y < 0.49 {
                sheet.leaf(stem, along, 0.26, [tone, accent]);
            }
        }
    }
    sheet.texels
}

/// A bough of a conifer.
pub fn needles(side: usize, seed: u32) -> Vec<Texel> {
    let (mut sheet, mut dice) = (Sheet::clear(side), Dice::new(seed));
    sheet.twig(ROOT, DVec2::new(0.5, 0.1));
    for shoot in 0..28 {
        let up = f64::from(shoot) / 28.0;
        let angle =
            (0.72 - 0.3 * up + dice.between(-0.1, 0.1)) * if shoot % 2 == 0 { 1.0 } else { -1.0 };
        let (start, tone) = (ROOT - DVec2::Y * (0.04 + 0.8 * up), dice.between(0.1, 0.4));
        // As far as the edge of a diamond.
        let length = (start.y - 0.07) / (angle.sin().abs() + angle.cos()) * dice.between(0.78, 1.0);
        for needle in 0..60 {
            let far = f64::from(needle) / 60.0;
            let stem = start + heading(angle) * length * far;
            let along = heading(angle + dice.between(-0.9, 0.9)) * dice.between(0.05, 0.085);
            let colour = [
                tone + 0.45 * far + dice.between(-0.1, 0.1),
                far * dice.fraction().powi(3),
            ];
            if (stem + along - 0.5).abs().element_sum() < 0.49 {
                sheet.leaf(stem, along, 0.1, colour);
            }
        }
    }
    sheet.texels
}

/// One frond.
pub fn fern(side: usize, seed: u32) -> Vec<Texel> {
    let (mut sheet, mut dice) = (Sheet::clear(side), Dice::new(seed));
    sheet.leaf(ROOT, DVec2::Y * -0.97, 0.012, [0.4, 0.5]);
    for pair in 0..17 {
        let up = f64::from(pair) / 17.0;
        let length = 0.47
            * (0.3 + 2.6 * up)
                .min(1.0 - 0.9 * (up - 0.27))
                .min(1.7 * (1.02 - up));
        for side in [-1.0, 1.0] {
            let along = heading(side * (1.42 - 0.3 * up)) * length * dice.between(0.9, 1.0);
            let colour = [
                0.4 + 0.3 * up + dice.between(0.0, 0.2),
                up * dice.fraction(),
            ];
            sheet.leaf(
                ROOT - DVec2::Y * (0.1 + 0.85 * up),
                along,
                0.023 / length.max(0.12),
                colour,
            );
        }
    }
    sheet.texels
}

/// A tuft of blades.
pub fn grass(side: usize, seed: u32) -> Vec<Texel> {
    let (mut sheet, mut dice) = (Sheet::clear(side), Dice::new(seed));
    for _ in 0..52 {
        let aside = dice.between(-1.0, 1.0);
        let along = heading(0.24 * aside + dice.between(-0.14, 0.14))
            * dice.between(0.42, 0.97 - 0.25 * aside.abs());
        sheet.leaf(
            ROOT + DVec2::X * 0.22 * aside,
            along,
            0.016,
            [dice.between(0.25, 0.85), dice.fraction().powi(3)],
        );
    }
    sheet.texels
}

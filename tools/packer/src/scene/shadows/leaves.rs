//! The picture that foliage shade projects: a byte for how much light each texel stops.

use std::f32::consts::TAU;

use glam::Vec2;
use halation_core::math::Random;
use image::{GrayImage, Luma, imageops};

use crate::model::RgbaImage;

/// Leaves are drawn at this size, and then scaled down.
const SIDE: i32 = 256;

/// Dark or, in a picture that has any transparency, opaque parts stop the light.
pub fn from_image(image: &RgbaImage, side: u32) -> Vec<u8> {
    let mut stopped = imageops::grayscale(image);
    imageops::invert(&mut stopped);
    if image.pixels().any(|it| it[3] < u8::MAX) {
        let alpha = |x, y| Luma([image[(x, y)][3]]);
        stopped = GrayImage::from_fn(image.width(), image.height(), alpha);
    }
    imageops::resize(&stopped, side, side, imageops::FilterType::Triangle).into_raw()
}

/// Sprays of leaves at several heights, which stop about `cover` of the light and repeat at the
/// edges. High ones are blurred by the sun's width, and gaps in them throw round flecks.
pub fn grow(side: u32, cover: f32, seed: u32) -> Vec<u8> {
    let mut canopy = Canopy {
        light: vec![1.0; (SIDE * SIDE) as usize],
        random: Random::new(seed),
    };
    // Flecks let some light back in, so the leaves take a little more.
    let wanted = ((1.0 - cover) * (1.0 - 0.2 * cover)).max(0.005) * (SIDE * SIDE) as f32;
    while canopy.light.iter().sum::<f32>() > wanted {
        canopy.bough();
    }
    for _ in 0..(1400.0 * cover * (1.0 - cover)) as u32 {
        let (place, radius) = (canopy.anywhere(), canopy.between(1.3, 3.4));
        let brightness = canopy.between(0.3, 1.0);
        canopy.paint(place, radius + 1.5, |offset, light| {
            light + (1.0 - light) * brightness * inside(radius - offset.length(), 1.2)
        });
    }
    let stopped = |x: u32, y: u32| {
        let light = canopy.light[(y * SIDE as u32 + x) as usize];
        Luma([(255.0 * (1.0 - light)).round() as u8])
    };
    let image = GrayImage::from_fn(SIDE as u32, SIDE as u32, stopped);
    imageops::thumbnail(&image, side, side).into_raw()
}

struct Canopy {
    light: Vec<f32>,
    random: Random,
}

impl Canopy {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.random.fraction().to_num::<f32>()
    }

    fn anywhere(&mut self) -> Vec2 {
        Vec2::new(self.between(0.0, 1.0), self.between(0.0, 1.0)) * SIDE as f32
    }

    /// A unit vector within `turns` of a heading.
    fn veer(&mut self, heading: Vec2, turns: f32) -> Vec2 {
        Vec2::from_angle(TAU * self.between(-turns, turns)).rotate(heading)
    }

    /// Twigs that fan out from one place, each with leaves to both sides.
    fn bough(&mut self) {
        let (root, heading) = (self.anywhere(), self.veer(Vec2::X, 0.5));
        let blur = self.between(0.6, 2.0);
        for _ in 0..5 {
            let (mut place, mut heading) = (root, self.veer(heading, 0.3));
            for leaf in 0..self.between(7.0, 15.0) as u32 {
                heading = self.veer(heading, 0.04);
                place += heading * 2.8;
                let aside = heading + heading.perp() * if leaf % 2 == 0 { 1.2 } else { -1.2 };
                let (along, length) = (self.veer(aside.normalize(), 0.06), self.between(3.2, 5.2));
                self.paint(place + along * length, length + blur, |offset, light| {
                    let (x, y) = (offset.dot(along) / length, offset.perp_dot(along));
                    light * (1.0 - inside(0.48 * length * (1.0 - x * x) - y.abs(), blur))
                });
            }
        }
    }

    /// Changes the light within `reach` of a place.
    fn paint(&mut self, place: Vec2, reach: f32, change: impl Fn(Vec2, f32) -> f32) {
        let (low, high) = ((place - reach).floor(), (place + reach).ceil());
        for y in low.y as i32..=high.y as i32 {
            for x in low.x as i32..=high.x as i32 {
                let light =
                    &mut self.light[(y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize];
                *light = change(Vec2::new(x as f32, y as f32) - place, *light);
            }
        }
    }
}

/// From 0 to 1, as `depth` goes from `-blur` to `blur`.
fn inside(depth: f32, blur: f32) -> f32 {
    let part = (0.5 + 0.5 * depth / blur).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

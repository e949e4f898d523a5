//! Textures that need no image file.
//!
//! A pattern says for each texel how light it is, between a dark and a light colour, and how much
//! a third colour covers it, such as moss on stone.

mod cutouts;
mod field;
mod tilings;

use glam::{DVec2, Vec3};
use image::Rgba;
use serde::Deserialize;

use super::noise::ease;
use crate::model::{Alpha, RgbaImage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    Checker,
    Noise,
    Stone,
    Paving,
    Bricks,
    Moss,
    Wood,
    Planks,
    Bark,
    Tiles,
    Paper,
    Leaves,
    Needles,
    Fern,
    Grass,
    Glow,
    Fade,
    Beam,
}

/// Each part is from 0 to 1.
#[derive(Clone, Copy, Default)]
struct Texel {
    tone: f64,
    accent: f64,
    alpha: f64,
}

/// What a pattern is drawn with.
pub struct Brush {
    /// The dark, the light and the accent.
    pub colors: [Vec3; 3],
    pub side: u32,
    pub seed: u32,
    /// Whether to keep to 256 colours.
    pub is_paletted: bool,
}

impl Pattern {
    /// What its alpha is for. Only opaque patterns tile.
    pub fn alpha(self) -> Alpha {
        match self {
            Self::Leaves | Self::Needles | Self::Fern | Self::Grass => Alpha::Mask(0.5),
            Self::Glow | Self::Fade | Self::Beam => Alpha::Blend,
            _ => Alpha::Opaque,
        }
    }

    /// The texels along a side that show all there is to it.
    pub fn side(self) -> u32 {
        if self == Self::Checker || self.alpha() == Alpha::Blend {
            64
        } else {
            256
        }
    }

    pub fn colors(self) -> [Vec3; 3] {
        let colors: [u32; 3] = match self {
            Self::Checker | Self::Noise => [0x808080, 0xffffff, 0xffffff],
            Self::Stone => [0x45464a, 0xb8b4a8, 0x6d7d48],
            Self::Paving => [0x34353a, 0xbdb5a4, 0x4c6230],
            Self::Bricks => [0x4a2a22, 0xc07858, 0xa8a090],
            Self::Moss => [0x182610, 0x7a9640, 0x8a6234],
            Self::Wood | Self::Planks => [0x3c2616, 0xb88a58, 0x70685c],
            Self::Bark => [0x1c140f, 0x9a7c60, 0x566a38],
            Self::Tiles => [0x181c22, 0x8894a0, 0x5c7048],
            Self::Paper => [0xd8c8a0, 0xfff8e4, 0x382414],
            Self::Leaves | Self::Fern | Self::Grass => [0x1c3814, 0x8cb848, 0xc8b848],
            Self::Needles => [0x10281a, 0x5c8c48, 0x8c8440],
            Self::Glow | Self::Fade | Self::Beam => [0xffffff; 3],
        };
        colors.map(|color| {
            let [_, rgb @ ..] = color.to_be_bytes();
            Vec3::from(rgb.map(f32::from)) / 255.0
        })
    }

    pub fn draw(self, brush: &Brush) -> RgbaImage {
        let (side, seed) = (brush.side as usize, brush.seed);
        let texels = match self {
            Self::Checker => tilings::checker(side),
            Self::Noise => tilings::noise(side, seed),
            Self::Stone => tilings::stone(side, seed),
            Self::Paving => tilings::paving(side, seed),
            Self::Bricks => tilings::bricks(side, seed),
            Self::Moss => tilings::moss(side, seed),
            Self::Wood => tilings::wood(side, None, seed),
            Self::Planks => tilings::wood(side, Some(6.0), seed),
            Self::Bark => tilings::bark(side, seed),
            Self::Tiles => tilings::tiles(side, seed),
            Self::Paper => tilings::paper(side, seed),
            Self::Leaves => cutouts::leaves(side, seed),
            Self::Needles => cutouts::needles(side, seed),
            Self::Fern => cutouts::fern(side, seed),
            Self::Grass => cutouts::grass(side, seed),
            Self::Glow => veil(side, |place| {
                let squared = (2.0 * place - 1.0).length_squared();
                (1.0 - squared).max(0.0).powi(2) / (1.0 + 6.0 * squared)
            }),
            Self::Fade => veil(side, |place| place.y * place.y),
            Self::Beam => veil(side, |DVec2 { x, y }| {
                let streak = super::noise::fractal(glam::DVec3::X * x * 7.0, 2, seed);
                let across = ease(0.0, 0.4, x.min(1.0 - x)) * (0.6 + 0.6 * streak);
                across * ease(0.0, 0.25, y) * ease(1.0, 0.35, y)
            }),
        };
        RgbaImage::from_fn(brush.side, brush.side, |x, y| {
            brush.color(texels[y as usize * side + x as usize])
        })
    }
}

impl Brush {
    fn color(&self, texel: Texel) -> Rgba<u8> {
        let level = |part: f64, steps: f32| {
            let part = part.clamp(0.0, 1.0) as f32;
            if self.is_paletted {
                (part * steps).round() / steps
            } else {
                part
            }
        };
        let (tone, [dark, light, accent]) = (level(texel.tone, 31.0), self.colors);
        let color = dark
            .lerp(light, tone)
            .lerp(accent * (0.45 + tone), level(texel.accent, 5.0));
        let color = color.extend(texel.alpha as f32);
        Rgba(
            color
                .to_array()
                .map(|channel| (255.0 * channel).round() as u8),
        )
    }
}

/// The light colour with some alpha, from one edge's texels to the other's.
fn veil(side: usize, alpha: impl Fn(DVec2) -> f64) -> Vec<Texel> {
    let texel = |index: usize| Texel {
        tone: 1.0,
        accent: 0.0,
        alpha: alpha(DVec2::new((index % side) as f64, (index / side) as f64) / (side - 1) as f64),
    };
    (0..side * side).map(texel).collect()
}

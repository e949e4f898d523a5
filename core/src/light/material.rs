//! What a surface is made of.

use crate::image::{Color, Texture};
use crate::math::Fx;
pub use crate::raster::Blend;

/// How often light is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// Never: the surface shows its own colour.
    Unlit,
    /// Once a triangle, at its centre and with its own normal.
    Flat,
    /// At each vertex. As on the PlayStation 2, light there is limited to the HDR ratio.
    #[default]
    Gouraud,
    /// At each pixel.
    Phong,
}

/// A surface shows `texture × color × vertex colour × diffuse light + specular × highlights +
/// emission × emission texture`, all display-referred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material<'a> {
    /// At most 8 a channel; above 1 is for unlit surfaces that glow.
    pub color: Color,
    /// Multiplies the texture's and the vertices' alpha. [`Blend::Opaque`] ignores it.
    pub alpha: Fx,
    /// Colour and alpha, at the mesh's texture coordinates.
    pub texture: Option<Texture<'a>>,
    /// The colour of highlights, at most 1 a channel. Black skips the work.
    pub specular: Color,
    /// Phong's exponent, from 1 to 1024: higher is tighter.
    pub shininess: u16,
    /// Light of its own. Above 1 it blooms.
    pub emission: Color,
    /// Multiplies the emission, at the same coordinates as `texture`.
    pub emission_texture: Option<Texture<'a>>,
    /// Where light is worked out.
    pub shading: Shading,
    /// How it covers what is behind it.
    pub blend: Blend,
    /// Whether back faces are drawn too, lit with their normals reversed.
    pub double_sided: bool,
}

impl Material<'_> {
    /// An opaque, matt, Gouraud-shaded surface.
    pub const fn matt(color: Color) -> Self {
        Self {
            color,
            alpha: Fx::ONE,
            texture: None,
            specular: Color::BLACK,
            shininess: 16,
            emission: Color::BLACK,
            emission_texture: None,
            shading: Shading::Gouraud,
            blend: Blend::Opaque,
            double_sided: false,
        }
    }
}

impl Default for Material<'_> {
    fn default() -> Self {
        Self::matt(Color::WHITE)
    }
}

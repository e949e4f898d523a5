//! Surfaces, in the terms of the engine's lighting.

use glam::{Vec3, Vec4};
pub use halation_core::image::{Filter, Wrap};

/// How a surface looks. Colours are display-referred.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name in the file; it may be empty.
    pub name: String,
    /// Diffuse colour and straight alpha, from 0 to 1.
    pub color: Vec4,
    /// Multiplies `color`.
    pub texture: Option<TextureUse>,
    /// Light that the surface gives off. Above 1 it glows.
    pub emission: Vec3,
    /// Multiplies `emission`.
    pub emission_texture: Option<TextureUse>,
    /// The colour of highlights; black for none.
    pub specular: Vec3,
    /// Phong's exponent: higher makes smaller highlights.
    pub shininess: f32,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the colour shows as it is, whatever the lights.
    pub unlit: bool,
}

impl Material {
    /// The textures that it has.
    pub fn textures(&self) -> impl Iterator<Item = TextureUse> {
        self.texture.into_iter().chain(self.emission_texture)
    }
}

impl Default for Material {
    /// Matte, opaque white.
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::ONE,
            texture: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            specular: Vec3::ZERO,
            shininess: 32.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Pixels whose alpha is below this cutoff are not drawn.
    Mask(f32),
    /// It mixes the surface with what lies behind.
    Blend,
    /// It scales the surface, which is added to what lies behind.
    Add,
}

/// An image and the way to sample it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureUse {
    /// An index into [`Model::images`](super::Model::images).
    pub image: usize,
    /// What lies beyond the edges, across and down.
    pub wrap: [Wrap; 2],
    /// What lies between texels.
    pub filter: Filter,
    /// Whether smaller copies are used from afar.
    pub mipmaps: bool,
}

impl TextureUse {
    /// Repeating, bilinear and with mip levels.
    pub fn new(image: usize) -> Self {
        Self {
            image,
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Bilinear,
            mipmaps: true,
        }
    }
}

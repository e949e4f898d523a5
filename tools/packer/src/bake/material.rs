//! Materials, with their textures named by index.

use glam::{Vec2, Vec3};
use halation_core::image::{Filter, Texture, Wrap};
use halation_core::light::{Blend, Material, Shading};

use super::numbers::{color, level};
use super::texture::{BakedTexture, Coverage, TextureSet};
use crate::model::{self, Alpha, TextureUse};

/// The most that the core takes in a channel of [`Material::color`].
const BRIGHTEST_COLOR: f32 = 8.0;

/// A material that does not borrow its textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakedMaterial {
    /// Everything but the textures.
    pub surface: Material<'static>,
    /// Stands for [`Material::texture`].
    pub texture: Option<BakedSampler>,
    /// Stands for [`Material::emission_texture`].
    pub emission_texture: Option<BakedSampler>,
}

/// A texture and the way to sample it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakedSampler {
    /// An index into [`BakedModel::textures`](super::BakedModel::textures).
    pub texture: usize,
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// How a level is read.
    pub filter: Filter,
}

impl BakedMaterial {
    pub(super) fn new(source: &model::Material, lit: Shading, textures: &mut TextureSet) -> Self {
        let least = |cutoff: f32| (cutoff * 255.0).ceil() as u8;
        let (blend, coverage) = match source.alpha {
            Alpha::Opaque => (Blend::Opaque, Coverage::Full),
            Alpha::Mask(cutoff) => (
                Blend::Mask {
                    cutoff: least(cutoff),
                },
                Coverage::Cut(least(cutoff / source.color.w)),
            ),
            Alpha::Blend => (Blend::Alpha, Coverage::Partial),
            Alpha::Add => (Blend::Add, Coverage::Partial),
        };
        let surface = Material {
            color: color(source.color.truncate().min(Vec3::splat(BRIGHTEST_COLOR))),
            alpha: level(source.color.w, 1.0),
            specular: color(source.specular.min(Vec3::ONE)),
            shininess: (source.shininess.round() as u16).clamp(1, 1024),
            emission: color(source.emission),
            shading: if source.unlit { Shading::Unlit } else { lit },
            blend,
            double_sided: source.double_sided,
            ..Material::default()
        };
        Self {
            surface,
            texture: source
                .texture
                .map(|it| BakedSampler::new(it, coverage, textures)),
            emission_texture: source
                .emission_texture
                .map(|it| BakedSampler::new(it, Coverage::Full, textures)),
        }
    }

    /// Reads the nearest texel. An edge that none of `uvs` passes repeats, as the fast kernels need.
    pub(super) fn unfilter(&mut self, uvs: impl Iterator<Item = Vec2>) {
        let reach = uvs.fold(Vec2::ZERO, |reach, uv| reach.max((uv - 0.5).abs()));
        for sampler in self.texture.iter_mut().chain(&mut self.emission_texture) {
            sampler.filter = Filter::Nearest;
            for (wrap, reach) in sampler.wrap.iter_mut().zip(reach.to_array()) {
                if reach <= 0.5001 {
                    *wrap = Wrap::Repeat;
                }
            }
        }
    }

    pub(super) fn view<'a>(&self, textures: &'a [BakedTexture]) -> Material<'a> {
        Material {
            texture: self.texture.map(|sampler| sampler.view(textures)),
            emission_texture: self.emission_texture.map(|sampler| sampler.view(textures)),
            ..self.surface
        }
    }
}

impl BakedSampler {
    fn new(source: TextureUse, coverage: Coverage, textures: &mut TextureSet) -> Self {
        Self {
            texture: textures.add(source, coverage),
            wrap: source.wrap,
            filter: source.filter,
        }
    }

    fn view(self, textures: &[BakedTexture]) -> Texture<'_> {
        let mut texture = textures[self.texture].view();
        texture.wrap = self.wrap;
        texture.filter = self.filter;
        texture
    }
}

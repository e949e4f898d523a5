//! Named materials, and the patterns that need no image file.

use anyhow::Result;
use glam::{Vec2, Vec3};
use halation_core::light::Shading;
use image::Rgba;
use toml::Spanned;

use super::Builder;
use super::schema::{self, Blend, Name, Pattern};
use crate::model::{Alpha, Material, Model, RgbaImage, TextureUse, Wrap};
use crate::{import, shapes};

const PATTERN_SIDE: u32 = 64;

impl Builder<'_> {
    /// Gives every surface of a model the named material. Returns its shading, if it sets one.
    pub(super) fn dress(&mut self, model: &mut Model, name: &Name) -> Result<Option<Shading>> {
        let materials = &self.file.material;
        let at = materials.get(name.get_ref());
        let at = at.ok_or_else(|| self.source.unknown(name, "material", materials.keys()))?;
        let (image, wrap) = self.image(at)?.unzip();
        let table = at.get_ref();
        let shading = table.shading.map(|shading| match shading {
            schema::Shading::Unlit => Shading::Unlit,
            schema::Shading::Flat => Shading::Flat,
            schema::Shading::Gouraud => Shading::Gouraud,
            schema::Shading::Phong => Shading::Phong,
        });
        let unlit = shading == Some(Shading::Unlit);
        let strength = table.strength.map_or(1.0, |it| it.0 as f32);
        let color = table.color.map_or(Vec3::ONE, |it| it.0) * if unlit { strength } else { 1.0 };
        let alpha = table.alpha.map_or(1.0, |it| it.0 as f32);
        let default = Material::default();
        let material = Material {
            color: color.extend(alpha),
            texture: wrap.map(|wrap| TextureUse {
                wrap: [wrap; 2],
                ..TextureUse::new(0)
            }),
            emission: table.emission.unwrap_or_default().0 * strength,
            specular: table.specular.unwrap_or_default().0,
            shininess: table.shininess.map_or(default.shininess, |it| it.0 as f32),
            alpha: match table.blend {
                None if alpha < 1.0 || wrap == Some(Wrap::Clamp) => Alpha::Blend,
                None | Some(Blend::Opaque) => Alpha::Opaque,
                Some(Blend::Mask) => Alpha::Mask(0.5),
                Some(Blend::Alpha) => Alpha::Blend,
                Some(Blend::Add) => Alpha::Add,
            },
            double_sided: table.double_sided.unwrap_or_default(),
            unlit,
            ..default
        };
        self.brightest = self
            .brightest
            .max(material.emission.max(color).max_element());
        (model.materials, model.images) = (vec![material], Vec::from_iter(image));
        for primitive in model
            .meshes
            .iter_mut()
            .flat_map(|mesh| &mut mesh.primitives)
        {
            primitive.material = 0;
        }
        Ok(shading)
    }

    fn image(&mut self, at: &Spanned<schema::Material>) -> Result<Option<(RgbaImage, Wrap)>> {
        let schema::Material {
            texture, pattern, ..
        } = at.get_ref();
        let Some(name) = texture else {
            return Ok(pattern.map(draw));
        };
        self.source.require(
            pattern.is_none(),
            name,
            "a material has `texture` or `pattern`, not both",
        )?;
        let path = import::files::locate(self.folder, name.get_ref());
        let image = import::load_image(&path);
        let image = image.map_err(|error| self.source.error(name.span(), format!("{error:#}")))?;
        self.writer.sources.push(path);
        Ok(Some((image, Wrap::Repeat)))
    }
}

/// Multiplies every colour that a model shows.
pub fn tint(model: &mut Model, tint: Vec3) {
    for material in &mut model.materials {
        material.color *= tint.extend(1.0);
        material.emission *= tint;
        material.specular *= tint;
    }
}

fn draw(pattern: Pattern) -> (RgbaImage, Wrap) {
    let white = |alpha: fn(Vec2) -> f32| {
        let texel = |x, y| {
            let place = Vec2::new(x as f32, y as f32) / (PATTERN_SIDE - 1) as f32;
            Rgba([255, 255, 255, (255.0 * alpha(place)).round() as u8])
        };
        (
            RgbaImage::from_fn(PATTERN_SIDE, PATTERN_SIDE, texel),
            Wrap::Clamp,
        )
    };
    match pattern {
        Pattern::Checker => {
            let colors = [[255; 4], [128, 128, 128, 255]];
            (
                shapes::checker(PATTERN_SIDE, PATTERN_SIDE / 4, colors),
                Wrap::Repeat,
            )
        }
        Pattern::Glow => white(|place| {
            let squared = (2.0 * place - 1.0).length_squared();
            (1.0 - squared).max(0.0).powi(2) / (1.0 + 6.0 * squared)
        }),
        Pattern::Fade => white(|place| place.y * place.y),
    }
}

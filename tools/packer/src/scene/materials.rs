//! Named materials and their textures.

use anyhow::Result;
use glam::{Vec3, Vec4};
use halation_core::light::Shading;
use halation_core::stage::Preset;
use toml::Spanned;

use super::Builder;
use super::schema::{self, Blend, Name};
use crate::import;
use crate::model::{Alpha, Filter, Material, RgbaImage, TextureUse, Wrap};
use crate::shapes::cutout::Cutout;
use crate::shapes::patterns::{Brush, Pattern};

/// The largest pattern that a board gets unless it asks.
const BOARD_SIDE: u32 = 64;

/// A material whose images are the world's, and the table that it came from, if any.
#[derive(Clone, Default)]
pub struct Finish<'a> {
    pub material: Material,
    pub table: Option<&'a schema::Material>,
    /// Its mesh is so fine that lighting each pixel would not show.
    pub is_dense: bool,
}

impl Finish<'_> {
    pub fn plain(color: Vec3) -> Self {
        let material = Material {
            color: color.extend(1.0),
            ..Material::default()
        };
        Self {
            material,
            ..Self::default()
        }
    }

    /// Whether all of its light is worked into its vertex colours.
    pub fn is_baked(&self) -> bool {
        self.table
            .is_some_and(|it| it.shading == Some(schema::Shading::Baked))
    }

    /// The outline of its texture, if that has holes.
    pub fn cutout(&self, images: &[RgbaImage]) -> Option<Cutout> {
        let texture = self.material.texture.as_ref();
        let texture = texture.filter(|_| self.material.alpha != Alpha::Opaque)?;
        Some(
            match self
                .table
                .is_some_and(|it| it.tile.is_some() || it.repeat.is_some())
            {
                true => Cutout::whole(),
                false => Cutout::new(&images[texture.image]),
            },
        )
    }

    /// The way that it asks to be lit in each frame.
    pub fn shading(&self) -> Option<Shading> {
        if self.is_dense && !self.material.unlit {
            return Some(Shading::Gouraud);
        }
        Some(match self.table?.shading? {
            schema::Shading::Unlit | schema::Shading::Baked => Shading::Unlit,
            schema::Shading::Flat => Shading::Flat,
            schema::Shading::Gouraud => Shading::Gouraud,
            schema::Shading::Phong => Shading::Phong,
        })
    }
}

impl<'a> Builder<'a> {
    pub(super) fn finish(&mut self, name: &Name) -> Result<Finish<'a>> {
        let materials = &self.file.material;
        let at = materials.get_key_value(name.get_ref());
        let (name, at) =
            at.ok_or_else(|| self.source.unknown(name, "material", materials.keys()))?;
        if let Some(finish) = self.store.named.get(name) {
            return Ok(finish.clone());
        }
        let finish = Finish {
            material: Material {
                name: name.clone(),
                ..self.material(at)?
            },
            table: Some(at.get_ref()),
            is_dense: false,
        };
        self.store.named.insert(name, finish.clone());
        Ok(finish)
    }

    fn material(&mut self, at: &Spanned<schema::Material>) -> Result<Material> {
        self.check_material(at)?;
        let table = at.get_ref();
        let unlit = table.shading == Some(schema::Shading::Unlit);
        let strength = table.strength.map_or(1.0, |it| it.0 as f32);
        let mut color =
            table.color.map_or(Vec3::ONE, |it| it.0) * if unlit { strength } else { 1.0 };
        let alpha = table.alpha.map_or(1.0, |it| it.0 as f32);
        let mut image = self.image(table)?;
        let flat = image.take_if(|_| table.flatten == Some(true));
        color *= flat.as_ref().map_or(Vec3::ONE, mean);
        let pattern = table.pattern.filter(|_| flat.is_none());
        let holes = pattern.map_or(Alpha::Opaque, Pattern::alpha);
        let texture = image.map(|image| {
            self.world.images.push(image);
            TextureUse {
                wrap: [if holes == Alpha::Opaque {
                    Wrap::Repeat
                } else {
                    Wrap::Clamp
                }; 2],
                filter: match table.filter {
                    Some(schema::Filter::Nearest) => Filter::Nearest,
                    _ => Filter::Bilinear,
                },
                ..TextureUse::new(self.world.images.len() - 1)
            }
        });
        let default = Material::default();
        let material = Material {
            color: color.extend(alpha),
            texture,
            emission: table.emission.unwrap_or_default().0 * strength,
            specular: table.specular.unwrap_or_default().0,
            shininess: table.shininess.map_or(default.shininess, |it| it.0 as f32),
            alpha: match table.blend {
                None if alpha < 1.0 => Alpha::Blend,
                None => holes,
                Some(Blend::Mask) if flat.is_some() => Alpha::Opaque,
                Some(Blend::Opaque) => Alpha::Opaque,
                Some(Blend::Mask) => Alpha::Mask(0.5),
                Some(Blend::Alpha) => Alpha::Blend,
                Some(Blend::Add) => Alpha::Add,
            },
            double_sided: table
                .double_sided
                .unwrap_or(matches!(holes, Alpha::Mask(_))),
            unlit,
            ..default
        };
        self.brightest = self
            .brightest
            .max(material.emission.max(color).max_element());
        Ok(material)
    }

    fn check_material(&self, at: &Spanned<schema::Material>) -> Result<()> {
        let (table, source) = (at.get_ref(), self.source);
        if let Some(name) = &table.texture {
            source.require(
                table.pattern.is_none(),
                name,
                "a material has `texture` or `pattern`, not both",
            )?;
        }
        let draws = table.colors.is_some() || table.resolution.is_some();
        source.require(
            table.pattern.is_some() || !draws,
            at,
            "`colors` and `resolution` go with `pattern`",
        )?;
        source.require(
            table.tile.is_none() || table.repeat.is_none(),
            at,
            "a material has `tile` or `repeat`, not both",
        )?;
        if let Some(colors) = &table.colors {
            let message = "`colors` has a dark colour, a light one and perhaps an accent";
            source.require((2..=3).contains(&colors.get_ref().len()), colors, message)?;
        }
        if let Some(side) = &table.resolution {
            source.require(
                side.get_ref().0.is_power_of_two(),
                side,
                "`resolution` is a power of two from 8 to 1024",
            )?;
        }
        if let Some(stops) = &table.gradient {
            let rises =
                stops.get_ref().len() >= 2 && stops.get_ref().is_sorted_by(|a, b| a.0.0 < b.0.0);
            source.require(
                rises,
                stops,
                "`gradient` has two or more pairs of a height and a colour, and the heights rise",
            )?;
        }
        Ok(())
    }

    fn image(&mut self, table: &schema::Material) -> Result<Option<RgbaImage>> {
        let Some(name) = &table.texture else {
            return Ok(table
                .pattern
                .map(|pattern| pattern.draw(&self.brush(pattern, table))));
        };
        let path = import::files::locate(self.folder, name.get_ref());
        let image = import::load_image(&path);
        let image = image.map_err(|error| self.source.error(name.span(), format!("{error:#}")))?;
        self.writer.sources.push(path);
        Ok(Some(image))
    }

    fn brush(&self, pattern: Pattern, table: &schema::Material) -> Brush {
        let is_for_board = self.preset == Preset::Board;
        let is_small = is_for_board || table.flatten == Some(true);
        let side = if is_small { BOARD_SIDE } else { pattern.side() };
        Brush {
            colors: match table.colors.as_ref().map(|it| &it.get_ref()[..]) {
                Some([dark, light, accent]) => [dark.0, light.0, accent.0],
                Some([dark, light]) => [dark.0, light.0, dark.0.midpoint(light.0)],
                _ => pattern.colors(),
            },
            side: table.resolution.as_ref().map_or(side, |it| it.get_ref().0),
            seed: table.seed.map_or(0, |it| it.0),
            is_paletted: is_for_board,
        }
    }
}

/// The mean colour of what is not clear.
fn mean(image: &RgbaImage) -> Vec3 {
    let texels = image
        .pixels()
        .map(|texel| Vec4::from(texel.0.map(f32::from)).as_dvec4() / 255.0);
    let sum: glam::DVec4 = texels.map(|texel| texel.with_w(1.0) * texel.w).sum();
    (sum.truncate() / sum.w.max(1e-9)).as_vec3()
}

/// Multiplies every colour that a material shows.
pub fn tint(material: &mut Material, tint: Vec3) {
    material.color *= tint.extend(1.0);
    material.emission *= tint;
    material.specular *= tint;
}

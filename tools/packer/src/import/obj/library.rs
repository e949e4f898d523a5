//! MTL material libraries. Their colours are taken as display-referred.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};
use image::imageops::{self, FilterType};

use super::statements::{self, first_word, numbers};
use crate::import::{files, images, load_image, warn};
use crate::model::{Alpha, Material, Model, RgbaImage, TextureUse, Wrap};

/// The colour of a face that nothing gives one.
const PLAIN_GREY: f32 = 0.8;
/// MTL's exponents reach 1000, which leaves a highlight smaller than a pixel.
const MAX_SHININESS: f32 = 128.0;
/// The statements that name an image and do not start with `map_`.
const OTHER_MAPS: [&str; 5] = ["bump", "decal", "disp", "norm", "refl"];

/// The materials that a model's libraries define.
#[derive(Default)]
pub struct Library {
    definitions: HashMap<String, Definition>,
    is_incomplete: bool,
    /// By colour file and opacity file: the model's image.
    images: HashMap<[Option<PathBuf>; 2], Option<usize>>,
    /// By the model's image: what its alpha is good for.
    alphas: HashMap<usize, Alpha>,
}

#[derive(Clone, Default)]
struct Definition {
    diffuse: Option<Vec3>,
    specular: Vec3,
    emission: Option<Vec3>,
    shininess: Option<f32>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    illumination: Option<f32>,
    diffuse_map: Option<Map>,
    emission_map: Option<Map>,
    opacity_map: Option<Map>,
}

/// A texture statement.
#[derive(Clone)]
pub struct Map {
    path: PathBuf,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
}

impl Library {
    /// Reads what follows `mtllib`: one name, which may have spaces, or several.
    pub fn add(&mut self, folder: &Path, names: &str, model: &mut Model) {
        let whole = files::locate(folder, names.trim_matches('"'));
        let is_library = |word: &str| word.to_ascii_lowercase().ends_with(".mtl");
        let paths = if !whole.exists() && names.split_whitespace().all(is_library) {
            names
                .split_whitespace()
                .map(|name| files::locate(folder, name))
                .collect()
        } else {
            vec![whole]
        };
        model.sources.extend_from_slice(&paths);
        for path in paths {
            if let Err(error) = self.read(&path, model) {
                self.is_incomplete = true;
                warn(
                    &mut model.warnings,
                    format!("materials are left out: {error:#}"),
                );
            }
        }
    }

    /// The material called `name`, and the map that its texture coordinates go through. Its
    /// images join the model. Where vertices have colours, the default colour is white.
    pub fn material(
        &mut self,
        name: &str,
        has_colors: bool,
        model: &mut Model,
    ) -> (Material, Option<Map>) {
        let found = self.definitions.get(name).cloned();
        if found.is_none() && !name.is_empty() && !self.is_incomplete {
            warn(
                &mut model.warnings,
                format!("the material \"{name}\" is not defined"),
            );
        }
        let source = found.unwrap_or_default();
        let texture = self.texture(name, [&source.diffuse_map, &source.opacity_map], model);
        let emission_texture = self.texture(name, [&source.emission_map, &None], model);

        let plain = if has_colors || texture.is_some() {
            1.0
        } else {
            PLAIN_GREY
        };
        // Some exporters write black beside a texture that is meant to replace it.
        let diffuse = source
            .diffuse
            .filter(|&color| color != Vec3::ZERO || source.diffuse_map.is_none());
        let emission = match (&source.emission_map, emission_texture) {
            (None, _) => source.emission.unwrap_or_default(),
            (Some(_), Some(_)) => source
                .emission
                .filter(|&color| color != Vec3::ZERO)
                .unwrap_or(Vec3::ONE),
            (Some(_), None) => Vec3::ZERO,
        };
        // Some exporters write `Tr 1` for what is solid.
        let transparency = source.transparency.filter(|&clear| clear < 1.0);
        let opacity = (source.dissolve).unwrap_or(1.0 - transparency.unwrap_or(0.0));
        if opacity <= 0.0 {
            let warning = format!("the material \"{name}\" is invisible, since it has `d 0`");
            warn(&mut model.warnings, warning);
        }
        let is_matte =
            source.illumination.is_some_and(|model| model < 2.0) || source.shininess == Some(0.0);
        let material = Material {
            name: name.to_owned(),
            color: diffuse
                .unwrap_or(Vec3::splat(plain))
                .extend(opacity)
                .clamp(glam::Vec4::ZERO, glam::Vec4::ONE),
            texture,
            emission,
            emission_texture,
            specular: if is_matte {
                Vec3::ZERO
            } else {
                source.specular.min(Vec3::ONE)
            },
            shininess: source
                .shininess
                .unwrap_or(Material::default().shininess)
                .clamp(1.0, MAX_SHININESS),
            alpha: match texture {
                _ if opacity < 1.0 => Alpha::Blend,
                Some(TextureUse { image, .. }) => {
                    *(self.alphas.entry(image)).or_insert_with(|| alpha_mode(&model.images[image]))
                }
                None => Alpha::Opaque,
            },
            ..Material::default()
        };
        let map = source
            .diffuse_map
            .or(source.opacity_map)
            .or(source.emission_map);
        (
            material,
            map.filter(|_| texture.or(emission_texture).is_some()),
        )
    }

    fn read(&mut self, path: &Path, model: &mut Model) -> Result<()> {
        files::require(path, ".obj")?;
        let bytes = files::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let folder = path.parent().unwrap_or(path);
        let mut name = String::new();
        statements::for_each(&files::text(&bytes), |keyword, rest| {
            // A map that is not drawn, such as a bump map, is still part of the model.
            if keyword.starts_with("map_") || OTHER_MAPS.contains(&keyword) {
                (model.sources).extend(Map::parse(rest, folder).map(|map| map.path));
            }
            if keyword == "newmtl" {
                name = rest.to_owned();
                self.definitions.insert(name.clone(), Definition::default());
            } else if let Some(definition) = self.definitions.get_mut(&name)
                && let Err(error) = definition.set(keyword, rest, folder)
            {
                warn(
                    &mut model.warnings,
                    format!("{keyword} of the material \"{name}\" is ignored: {error:#}"),
                );
            }
            Ok(())
        })
    }

    /// A texture from a colour map and an opacity map, either of which may be absent.
    fn texture(
        &mut self,
        material: &str,
        maps: [&Option<Map>; 2],
        model: &mut Model,
    ) -> Option<TextureUse> {
        let wrap = maps.into_iter().flatten().next()?.wrap;
        let paths = maps.map(|map| map.as_ref().map(|map| map.path.clone()));
        let image = *self.images.entry(paths).or_insert_with_key(|paths| {
            let [color, opacity] = paths.each_ref().map(|path| {
                let path = path.as_ref()?;
                let found = files::require(path, ".mtl").map_err(anyhow::Error::from);
                let report = |error: &anyhow::Error| {
                    let warning =
                        format!("material \"{material}\" is drawn without a texture: {error:#}");
                    warn(&mut model.warnings, warning);
                };
                found
                    .and_then(|()| load_image(path))
                    .inspect_err(report)
                    .ok()
            });
            let image = match opacity {
                Some(opacity) => with_opacity(color, &opacity),
                None => color?,
            };
            Some(images::keep(&mut model.images, image))
        });
        image.map(|image| TextureUse {
            wrap: [wrap; 2],
            ..TextureUse::new(image)
        })
    }
}

impl Definition {
    fn set(&mut self, keyword: &str, rest: &str, folder: &Path) -> Result<()> {
        let number = || {
            anyhow::Ok(Some(
                numbers(rest.trim_start_matches("-halo"), 1)?[0] as f32,
            ))
        };
        let map = || Map::parse(rest, folder).map(Some);
        match keyword {
            "kd" => self.diffuse = Some(color(rest)?),
            "ks" => self.specular = color(rest)?,
            "ke" => self.emission = Some(color(rest)?),
            "ns" => self.shininess = number()?,
            "d" => self.dissolve = number()?,
            "tr" => self.transparency = number()?,
            "illum" => self.illumination = number()?,
            "map_kd" => self.diffuse_map = map()?,
            "map_ke" => self.emission_map = map()?,
            "map_d" => self.opacity_map = map()?,
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// Scales and moves texture coordinates as the statement's options say.
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        uv * self.scale + self.offset
    }

    /// Options, then a file name that runs to the end of the line.
    fn parse(mut text: &str, folder: &Path) -> Result<Self> {
        let (mut offset, mut scale, mut wrap) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat);
        loop {
            let (option, rest) = first_word(text);
            text = match option {
                "-o" => take_vector(rest, &mut offset),
                "-s" => take_vector(rest, &mut scale),
                "-t" | "-mm" => take_vector(rest, &mut Vec2::default()),
                "-clamp" => {
                    let (state, rest) = first_word(rest);
                    wrap = if state == "on" {
                        Wrap::Clamp
                    } else {
                        Wrap::Repeat
                    };
                    rest
                }
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan"
                | "-texres" | "-type" => first_word(rest).1,
                _ => break,
            };
        }
        let name = Some(text.trim_matches('"')).filter(|name| !name.is_empty());
        let path = files::locate(folder, name.context("it names no file")?);
        Ok(Self {
            path,
            offset,
            scale,
            wrap,
        })
    }
}

/// Takes up to three numbers off the front of `text`; the first two replace `vector`'s.
fn take_vector<'a>(mut text: &'a str, vector: &mut Vec2) -> &'a str {
    for axis in 0..3 {
        let (word, rest) = first_word(text);
        let Some(number) = word.parse().ok().filter(|number: &f32| number.is_finite()) else {
            break;
        };
        if axis < 2 {
            vector[axis] = number;
        }
        text = rest;
    }
    text
}

/// Three numbers, or one for a grey.
fn color(text: &str) -> Result<Vec3> {
    let numbers = numbers(text, 1)?;
    let channel = |index: usize| numbers.get(index).unwrap_or(&numbers[0]).clamp(0.0, 1e3) as f32;
    Ok(Vec3::new(channel(0), channel(1), channel(2)))
}

/// `color`, or white, with its alpha taken from `opacity`: its alpha if it has any, else its grey.
fn with_opacity(color: Option<RgbaImage>, opacity: &RgbaImage) -> RgbaImage {
    let white = || RgbaImage::from_pixel(opacity.width(), opacity.height(), [255; 4].into());
    let mut image = color.unwrap_or_else(white);
    let channel = if opacity.pixels().any(|texel| texel[3] < 255) {
        3
    } else {
        1
    };
    let opacity = imageops::resize(opacity, image.width(), image.height(), FilterType::Triangle);
    for (texel, opacity) in image.pixels_mut().zip(opacity.pixels()) {
        texel[3] = opacity[channel];
    }
    image
}

/// MTL has no alpha modes. A cut-out, whose alpha is in between only along edges, is a mask.
fn alpha_mode(image: &RgbaImage) -> Alpha {
    let count = |range: std::ops::Range<u8>| {
        image
            .pixels()
            .filter(|texel| range.contains(&texel[3]))
            .count()
    };
    match (count(0..16), count(16..240)) {
        (0, 0) => Alpha::Opaque,
        (clear, partial) if partial * 4 < clear => Alpha::Mask(0.5),
        _ => Alpha::Blend,
    }
}

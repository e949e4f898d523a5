//! Images, samplers, and the coordinates that a texture is read with.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{DAffine2, DVec2, Vec4};

use super::document::Document;
use super::schema::{Sampler, TextureInfo, follow};
use crate::import::{images, warn};
use crate::model::{Filter, Model, RgbaImage, TextureUse, Wrap};

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Which `TEXCOORD_n` a texture is read with, and how it is moved first.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mapping {
    pub set: usize,
    pub transform: DAffine2,
}

impl Mapping {
    pub fn new(info: &TextureInfo) -> Self {
        let moved = &info.extensions.transform;
        let scale = moved.scale.map_or(DVec2::ONE, DVec2::from);
        Self {
            set: moved.tex_coord.unwrap_or(info.tex_coord),
            // The angle is counter-clockwise on the image, whose v axis points down.
            transform: DAffine2::from_scale_angle_translation(
                scale,
                -moved.rotation,
                moved.offset.into(),
            ),
        }
    }
}

/// Decodes an image when a material first needs it. One that cannot be read is a warning.
pub struct Textures<'a> {
    document: &'a Document<'a>,
    /// What warnings call the material that is being converted.
    pub material: String,
    /// By the file's image index: the model's.
    kept: HashMap<usize, Option<usize>>,
    /// By the file's image index.
    means: HashMap<usize, Option<Vec4>>,
}

impl<'a> Textures<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            material: String::new(),
            kept: HashMap::new(),
            means: HashMap::new(),
        }
    }

    /// A texture to draw with; its image joins the model.
    pub fn keep(
        &mut self,
        info: Option<&TextureInfo>,
        model: &mut Model,
    ) -> Result<Option<TextureUse>> {
        let Some((source, sampler)) = self.resolve(info)? else {
            return Ok(None);
        };
        let image = *self.kept.entry(source).or_insert_with(|| {
            let image = decode(self.document, source, &self.material, &mut model.warnings)?;
            Some(images::keep(&mut model.images, image))
        });
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let filter = if sampler.mag_filter == NEAREST {
            Filter::Nearest
        } else {
            Filter::Bilinear
        };
        let mipmaps = !matches!(sampler.min_filter, NEAREST | LINEAR);
        Ok(image.map(|image| TextureUse {
            image,
            wrap,
            filter,
            mipmaps,
        }))
    }

    /// The mean of a texture's channels as they are stored; ones if there is no texture.
    pub fn mean(&mut self, info: Option<&TextureInfo>, model: &mut Model) -> Result<Vec4> {
        let Some((source, _)) = self.resolve(info)? else {
            return Ok(Vec4::ONE);
        };
        let mean = self
            .means
            .entry(source)
            .or_insert_with(|| match self.kept.get(&source) {
                Some(kept) => kept.map(|image| mean_texel(&model.images[image])),
                None => decode(self.document, source, &self.material, &mut model.warnings)
                    .as_ref()
                    .map(mean_texel),
            });
        Ok(mean.unwrap_or(Vec4::ONE))
    }

    fn resolve(&self, info: Option<&TextureInfo>) -> Result<Option<(usize, Sampler)>> {
        let Some(info) = info else { return Ok(None) };
        let root = &self.document.root;
        let texture = follow(&root.textures, info.index, "texture")?;
        let sampler = texture
            .sampler
            .map(|index| follow(&root.samplers, index, "sampler"));
        let sampler = sampler.transpose()?.copied().unwrap_or_default();
        let source = texture
            .source
            .or(texture.extensions.webp.as_ref().map(|webp| webp.source));
        Ok(source.map(|source| (source, sampler)))
    }
}

fn decode(
    document: &Document,
    index: usize,
    material: &str,
    warnings: &mut Vec<String>,
) -> Option<RgbaImage> {
    let read = || {
        let image = follow(&document.root.images, index, "image")?;
        match &image.uri {
            Some(uri) if uri.starts_with("data:") => images::decode(&document.fetch(uri)?, None),
            Some(uri) => images::decode(&document.fetch(uri)?, None).with_context(|| uri.clone()),
            None => images::decode(
                document
                    .view(image.buffer_view.context("it has no data")?)?
                    .0,
                None,
            ),
        }
    };
    read()
        .inspect_err(|error| {
            warn(
                warnings,
                format!("{material} is drawn without image {index}: {error:#}"),
            )
        })
        .ok()
}

fn mean_texel(image: &RgbaImage) -> Vec4 {
    let mut sums = [0u64; 4];
    for texel in image.pixels() {
        for (sum, channel) in sums.iter_mut().zip(texel.0) {
            *sum += u64::from(channel);
        }
    }
    Vec4::from(sums.map(|sum| sum as f32)) / (255.0 * image.pixels().len() as f32)
}

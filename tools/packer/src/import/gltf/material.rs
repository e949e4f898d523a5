//! Turns physically based materials into diffuse, specular and emitted colours.
//!
//! There is no environment for a metal to reflect, and a true metal has no diffuse colour, so it
//! would be black. Here it keeps most of its colour and takes a strong, tinted highlight.

use anyhow::Result;
use glam::{Vec3, Vec4};

use super::color::{display, display_with_alpha, leave_room};
use super::schema::{self, AlphaMode, MetallicRoughness, SpecularGlossiness};
use super::textures::{Mapping, Textures};
use crate::import::warn;
use crate::model::{Alpha, Material, Model, TextureUse};

/// The highlight of a polished surface that is not a metal.
const DIELECTRIC_HIGHLIGHT: f32 = 0.8;
/// The share of its diffuse colour that a polished metal loses.
const METAL_DARKENING: f32 = 0.3;
/// Highlights dimmer than this are not worth their cost.
const FAINTEST_HIGHLIGHT: f32 = 0.03;
/// The alpha of perfectly clear glass, which would otherwise vanish.
const GLASS_ALPHA: f32 = 0.3;
/// Linear emission beyond this saturates every HDR ratio.
const BRIGHTEST_EMISSION: f32 = 1e6;

/// What the two workflows have in common.
struct Finish {
    color: Vec4,
    /// The highlight that the surface would have if it were polished.
    highlight: Vec3,
    roughness: f32,
}

/// The material, and the coordinates that its textures are read with.
pub fn convert(
    source: &schema::Material,
    textures: &mut Textures,
    model: &mut Model,
) -> Result<(Material, Option<Mapping>)> {
    let extensions = &source.extensions;
    let unlit = extensions.unlit.is_some();
    let glossy = extensions.specular_glossiness.as_ref().filter(|_| !unlit);
    let base = &source.pbr_metallic_roughness;
    let color_info = glossy
        .map_or(&base.base_color_texture, |it| &it.diffuse_texture)
        .as_ref();
    let texture = textures.keep(color_info, model)?;
    let mut finish = match glossy {
        Some(glossy) => specular_glossiness(glossy, textures, model)?,
        None if unlit => Finish {
            color: factor(base.base_color_factor),
            highlight: Vec3::ZERO,
            roughness: 1.0,
        },
        None => metallic_roughness(base, textures, model)?,
    };

    let strength = extensions.emission.emissive_strength.unwrap_or(1.0);
    let emitted = Vec3::from(source.emissive_factor) * if unlit { 0.0 } else { strength };
    let emitted = emitted.max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST_EMISSION));
    let mut emission = display(emitted);
    let emission_info = source
        .emissive_texture
        .as_ref()
        .filter(|_| emission != Vec3::ZERO);
    let emission_texture = textures.keep(emission_info, model)?;
    if emission_info.is_some() && emission_texture.is_none() {
        // Without the texture that picks the glowing parts, everything would glow.
        emission = Vec3::ZERO;
    }

    if emission_info.is_none() && emission != Vec3::ZERO {
        finish.color = leave_room(finish.color, emitted);
    }

    let mut alpha = match source.alpha_mode {
        AlphaMode::Opaque => Alpha::Opaque,
        AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
        AlphaMode::Blend => Alpha::Blend,
    };
    if alpha == Alpha::Opaque {
        finish.color.w = 1.0;
    }
    let glass = &extensions.transmission;
    let clarity =
        glass.transmission_factor * textures.mean(glass.transmission_texture.as_ref(), model)?.x;
    if clarity > 0.0 && !matches!(alpha, Alpha::Mask(_)) {
        finish.color.w *= 1.0 - clarity.min(1.0) * (1.0 - GLASS_ALPHA);
        alpha = Alpha::Blend;
    }

    let color_mapping = texture.and(color_info).map(Mapping::new);
    let emission_mapping = emission_texture.and(emission_info).map(Mapping::new);
    if color_mapping
        .zip(emission_mapping)
        .is_some_and(|(color, emission)| color != emission)
    {
        let name = &source.name;
        let warning = format!(
            "material \"{name}\" reads its emissive texture with its base colour's coordinates"
        );
        warn(&mut model.warnings, warning);
    }
    let material = Material {
        name: source.name.clone(),
        color: finish.color,
        texture,
        emission,
        emission_texture,
        specular: finish.specular(),
        shininess: finish.shininess(),
        alpha,
        double_sided: source.double_sided,
        unlit,
    };
    Ok((material, color_mapping.or(emission_mapping)))
}

/// Exporters often mark solid materials as blended. Those write no depth, so a model would show
/// through itself.
pub fn drop_needless_blending(model: &mut Model) {
    let mut has_vertex_alpha = vec![false; model.materials.len()];
    for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        has_vertex_alpha[primitive.material] |=
            primitive.colors.iter().flatten().any(|color| color.w < 1.0);
    }
    for (material, has_vertex_alpha) in model.materials.iter_mut().zip(has_vertex_alpha) {
        let is_solid = |texture: TextureUse| {
            model.images[texture.image]
                .pixels()
                .all(|texel| texel[3] == 255)
        };
        if material.alpha == Alpha::Blend
            && material.color.w == 1.0
            && !has_vertex_alpha
            && material.texture.is_none_or(is_solid)
        {
            material.alpha = Alpha::Opaque;
        }
    }
}

fn metallic_roughness(
    source: &MetallicRoughness,
    textures: &mut Textures,
    model: &mut Model,
) -> Result<Finish> {
    let texel = textures.mean(source.metallic_roughness_texture.as_ref(), model)?;
    let metallic = fraction(source.metallic_factor) * texel.z;
    let roughness = fraction(source.roughness_factor) * texel.y;
    let color = factor(source.base_color_factor);
    let tint = (color * textures.mean(source.base_color_texture.as_ref(), model)?).truncate();
    let kept = 1.0 - METAL_DARKENING * metallic * (1.0 - roughness);
    Ok(Finish {
        color: color * Vec3::splat(kept).extend(1.0),
        highlight: Vec3::splat(DIELECTRIC_HIGHLIGHT).lerp(tint + 0.25, metallic),
        roughness,
    })
}

fn specular_glossiness(
    source: &SpecularGlossiness,
    textures: &mut Textures,
    model: &mut Model,
) -> Result<Finish> {
    let texel = textures.mean(source.specular_glossiness_texture.as_ref(), model)?;
    let reflectance = source.specular_factor.map_or(Vec3::ONE, Vec3::from);
    let highlight = display(reflectance).min(Vec3::ONE) * texel.truncate();
    let mut color = factor(source.diffuse_factor);
    // In this workflow a metal is a black surface with a bright specular colour.
    let is_metal = source.diffuse_texture.is_none()
        && color.truncate().max_element() < 0.1
        && highlight.max_element() > 0.5;
    if is_metal {
        color = (highlight * (1.0 - METAL_DARKENING)).extend(color.w);
    }
    Ok(Finish {
        color,
        highlight,
        roughness: 1.0 - fraction(source.glossiness_factor) * texel.w,
    })
}

impl Finish {
    fn specular(&self) -> Vec3 {
        let specular = (self.highlight * (1.0 - self.roughness).powf(1.25)).min(Vec3::ONE);
        if specular.max_element() < FAINTEST_HIGHLIGHT {
            Vec3::ZERO
        } else {
            specular
        }
    }

    /// Roughness is the square root of the facets' slope, and the exponent goes as 1 / slope².
    fn shininess(&self) -> f32 {
        self.roughness.powi(-4).clamp(4.0, 128.0)
    }
}

fn factor(linear: Option<[f32; 4]>) -> Vec4 {
    linear.map_or(Vec4::ONE, |linear| display_with_alpha(linear.into()))
}

fn fraction(value: Option<f32>) -> f32 {
    value.unwrap_or(1.0).clamp(0.0, 1.0)
}

//! A material under the scene's lights: which kernel draws it, and what its vertices carry.

use super::equation::{BRIGHTEST, Received, fraction};
use super::phong::Phong;
use super::{Lighting, Material, Shading, UNIT_BITS};
use crate::image::{Color, Format, Ratio, Xrgb8888};
use crate::lanes::{Lanes, One, three};
use crate::math::{Fx, wide};
use crate::raster::shaders::{General, Meter, Sheer, Smooth, Solid, Veil, can_tile, with_tiles};
use crate::raster::vertex::{ALPHA, FULL, GLOSS, LIGHT, NORMAL, NORMAL_BITS, POSITION, SLOTS};
use crate::raster::{Blend, Brush, Canvas, Depth, Fill};

const LIGHT_BITS: u32 = General::LIGHT_BITS;
const WHOLE: i32 = 1 << LIGHT_BITS;

/// What a kernel wants in a vertex's slots.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Payload {
    /// One channel of light.
    Grey,
    /// The finished colour, and alpha.
    Color,
    /// Light, alpha and highlights.
    Light,
    /// What the lighting equation needs.
    Geometry,
}

/// A point of a mesh, in the space of the lights.
pub struct Sample {
    /// A unit vector.
    pub normal: [i32; 3],
    /// Wanted only if [`Surface::needs_position`].
    pub position: Option<[i32; 3]>,
    pub color: [u8; 4],
}

pub struct Surface<'a> {
    pub(super) lighting: &'a Lighting,
    pub(super) general: General<'a>,
    pub(super) shininess: Option<i32>,
    color: [i32; 3],
    specular: [i32; 3],
    alpha: i32,
    /// What stands in for light on an unlit surface.
    unlit: Option<[i32; 3]>,
    /// The colour that the one-channel solid kernel multiplies by.
    solid: u32,
    payload: Payload,
}

impl<'a> Surface<'a> {
    pub fn new(
        material: &'a Material<'a>,
        lighting: &'a Lighting,
        shading: Shading,
        has_colors: bool,
    ) -> Self {
        let is_lit = shading != Shading::Unlit;
        let emission = fraction(lighting.ratio, material.emission);
        let general = General {
            texture: material.texture.as_ref(),
            emission_texture: material
                .emission_texture
                .as_ref()
                .filter(|_| emission != [0; 3]),
            emission,
            blend: material.blend,
        };
        let specular = fraction(Ratio::ONE, material.specular).map(|channel| channel.min(WHOLE));
        let shininess =
            (is_lit && specular != [0; 3]).then(|| material.shininess.clamp(1, 1024).into());
        let mut color = fraction(Ratio::ONE, material.color);

        let is_opaque = general.blend == Blend::Opaque && general.emission_texture.is_none();
        let is_masked = matches!(general.blend, Blend::Mask { .. });
        let only_reflects = is_opaque && emission == [0; 3] && shininess.is_none();
        let white_peak = if is_lit {
            lighting.white_peak
        } else {
            Some(BRIGHTEST)
        }
        .filter(|_| only_reflects && !has_colors);
        let payload = match (general.texture, white_peak) {
            _ if shading == Shading::Phong => Payload::Geometry,
            (Some(texture), Some(_)) if color == [color[0]; 3] && can_tile(texture) => {
                Payload::Grey
            }
            // Grey light is limited before it meets the colour, so neither may pass the range.
            (None, Some(peak)) if peak <= WHOLE + 2 && color.iter().all(|&c| c <= WHOLE) => {
                color = [WHOLE; 3];
                Payload::Grey
            }
            (None, _) if !is_masked && general.emission_texture.is_none() => Payload::Color,
            _ => Payload::Light,
        };
        Self {
            lighting,
            general,
            shininess,
            color,
            specular,
            alpha: wide::descale(material.alpha.clamp(Fx::ZERO, Fx::ONE).to_bits().into(), 8),
            unlit: (!is_lit).then(|| fraction(lighting.ratio, Color::WHITE)),
            solid: Xrgb8888::from_rgb(Ratio::ONE.encode(material.color)),
            payload,
        }
    }

    /// Lends `draw` the fastest kernel for this surface. `palette` is working memory.
    pub fn with_kernel<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        palette: &mut [u32; 256],
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) {
        // Only a host, which packs for boards, has a use for the meter.
        let Some(mut cycles) = canvas.cycles.filter(|_| cfg!(not(target_os = "none"))) else {
            return self.choose_kernel(canvas, palette, draw);
        };
        self.choose_kernel(canvas, palette, &mut |kernel| {
            draw(&mut Meter {
                kernel,
                cycles: &mut cycles,
            })
        });
        canvas.cycles = Some(cycles);
    }

    fn choose_kernel<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        palette: &mut [u32; 256],
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) {
        let general = self.general;
        let is_matt = general.emission == [0; 3] && self.shininess.is_none();
        let is_plain = is_matt && general.blend == Blend::Opaque;
        match (self.payload, general.texture) {
            (Payload::Geometry, _) => draw(&mut Brush {
                canvas,
                shader: Phong(self),
            }),
            (Payload::Color, _) if !general.blend.writes_depth() => draw(&mut Brush {
                canvas,
                shader: Veil {
                    adds: general.blend == Blend::Add,
                },
            }),
            (Payload::Color, _) => draw(&mut Brush {
                canvas,
                shader: Smooth,
            }),
            (Payload::Grey, None) => draw(&mut Brush {
                canvas,
                shader: Solid::new::<F>(self.solid),
            }),
            (Payload::Grey, Some(texture)) => with_tiles::<F, D, 1>(texture, canvas, palette, draw),
            (Payload::Light, Some(texture)) if is_plain && can_tile(texture) => {
                with_tiles::<F, D, 3>(texture, canvas, palette, draw)
            }
            (Payload::Light, Some(texture))
                if is_matt && let Some(shader) = Sheer::new(texture, general.blend) =>
            {
                draw(&mut Brush { canvas, shader })
            }
            (Payload::Light, _) => draw(&mut Brush {
                canvas,
                shader: general,
            }),
        }
    }

    pub fn needs_position(&self) -> bool {
        self.payload == Payload::Geometry || self.shininess.is_some() || self.lighting.has_lamps
    }

    /// The same surface under other lights of the same colours.
    pub fn under(self, lighting: &'a Lighting) -> Self {
        Self { lighting, ..self }
    }

    /// Fills in every slot that the kernel reads, except texture coordinates and depth.
    #[inline(always)]
    pub fn shade(&self, sample: &Sample, slots: &mut [i32; SLOTS]) {
        if self.payload == Payload::Grey {
            slots[LIGHT] =
                to_steps(((self.receive::<1>(sample).diffuse[0] * self.color[0]) >> LIGHT_BITS).0);
        } else {
            self.shade_in_color(sample.normal, sample.position, sample.color, slots);
        }
    }

    #[inline(never)]
    fn shade_in_color(
        &self,
        normal: [i32; 3],
        position: Option<[i32; 3]>,
        color: [u8; 4],
        slots: &mut [i32; SLOTS],
    ) {
        let sample = &Sample {
            normal,
            position,
            color,
        };
        // From 255ths to 4096ths.
        let tint = sample.color.map(|byte| (i32::from(byte) * 4112 + 128) >> 8);
        slots[ALPHA] = (self.alpha * tint[3] + WHOLE / 2) >> LIGHT_BITS;
        if self.payload == Payload::Geometry {
            let dropped = UNIT_BITS - NORMAL_BITS;
            for i in 0..3 {
                slots[POSITION + i] = position.unwrap_or_default()[i];
                slots[LIGHT + i] = to_steps(tint[i]);
                slots[NORMAL + i] = (One(sample.normal[i]) + (1 << (dropped - 1))).0 >> dropped;
            }
            return;
        }
        let Received { diffuse, highlight } = self.receive::<3>(sample);
        let (light, gloss) = (self.reflect(diffuse), self.gloss(highlight));
        for i in 0..3 {
            let light = (light[i] * tint[i]) >> LIGHT_BITS;
            if self.payload == Payload::Color {
                slots[LIGHT + i] = to_byte(
                    (((light + self.general.emission[i]) * 255) >> (LIGHT_BITS - 8)) + gloss[i],
                );
            } else {
                slots[LIGHT + i] = to_steps(light.0);
                slots[GLOSS + i] = to_byte(gloss[i]);
            }
        }
    }

    #[inline(always)]
    fn receive<const CHANNELS: usize>(&self, sample: &Sample) -> Received<One> {
        match self.unlit {
            Some(light) => Received {
                diffuse: light.map(One),
                highlight: [One(0); 3],
            },
            None => {
                let shininess = if CHANNELS == 1 { None } else { self.shininess };
                self.lighting.receive::<One, CHANNELS>(
                    sample.normal.map(One),
                    sample
                        .position
                        .map(|position| (position.map(One), shininess)),
                )
            }
        }
    }

    /// Diffuse light times the material's colour.
    #[inline(always)]
    pub(super) fn reflect<L: Lanes>(&self, diffuse: [L; 3]) -> [L; 3] {
        three!(|i| ((diffuse[i] * self.color[i] + WHOLE / 2) >> LIGHT_BITS)
            .min(diffuse[i].splat(BRIGHTEST)))
    }

    /// Highlights times the material's specular colour, in 256ths of a byte.
    #[inline(always)]
    pub(super) fn gloss<L: Lanes>(&self, highlight: [L; 3]) -> [L; 3] {
        three!(|i| (((highlight[i] * self.specular[i]) >> LIGHT_BITS) * 255) >> (LIGHT_BITS - 8))
    }
}

#[inline(always)]
fn to_steps(light: i32) -> i32 {
    let dropped = LIGHT_BITS - FULL.ilog2();
    (light.wrapping_add(1 << (dropped - 1)) >> dropped).clamp(0, FULL)
}

#[inline(always)]
fn to_byte(fine: One) -> i32 {
    ((fine + 0x80) >> 8).clamp(0, 255).0
}

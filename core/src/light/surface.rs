//! A material under the scene's lights: which kernel draws it, and what its vertices carry.

use super::equation::{BRIGHTEST, fraction};
use super::kernel::Kernel;
use super::{Lighting, Material, Shading, UNIT_BITS, White};
use crate::image::{Color, Format, Ratio, Texels, Xrgb8888};
use crate::lanes::{Lanes, One, three};
use crate::math::{Fx, wide};
use crate::raster::Blend;
use crate::raster::shaders::{General, can_tile};
use crate::raster::vertex::{ALPHA, FULL, GLOSS, LIGHT, NORMAL, NORMAL_BITS, POSITION, SLOTS};

const LIGHT_BITS: u32 = General::LIGHT_BITS;
const WHOLE: i32 = 1 << LIGHT_BITS;

/// Points of a mesh, in the space of the lights.
pub struct Sample<L> {
    /// Unit vectors.
    pub normal: [L; 3],
    /// Wanted only if [`Surface::needs_position`].
    pub position: Option<[L; 3]>,
}

/// Where the values of a sample's vertices go.
pub trait Slots<L> {
    fn set(&mut self, slot: usize, values: L);
}

impl Slots<One> for [i32; SLOTS] {
    #[inline(always)]
    fn set(&mut self, slot: usize, value: One) {
        self[slot] = value.0;
    }
}

pub struct Surface<'a> {
    /// They may be replaced by others of the same colours.
    pub lighting: &'a Lighting,
    pub(super) kernel: Kernel,
    pub(super) general: General<'a>,
    pub(super) shininess: Option<i32>,
    /// The colour that [`Kernel::Solid`] multiplies by.
    pub(super) solid: u32,
    color: [i32; 3],
    specular: [i32; 3],
    alpha: i32,
    /// What an unlit surface reflects.
    unlit: Option<[i32; 3]>,
    needs_position: bool,
}

impl<'a> Surface<'a> {
    /// Unless it `needs_color`, its vertices may carry one channel of light.
    #[inline(never)]
    pub fn new(
        material: &'a Material<'a>,
        lighting: &'a Lighting,
        shading: Shading,
        needs_color: bool,
    ) -> Self {
        let is_lit = shading != Shading::Unlit;
        let emission = fraction(lighting.ratio, material.emission);
        let glows = emission[0] | emission[1] | emission[2] != 0;
        let general = General {
            texture: material.texture.as_ref(),
            emission_texture: material.emission_texture.as_ref().filter(|_| glows),
            emission,
            blend: material.blend,
        };
        let specular = plain_fraction(material.specular, WHOLE);
        let shines = is_lit && specular[0] | specular[1] | specular[2] != 0;
        let mut color = plain_fraction(material.color, BRIGHTEST);

        let (is_opaque, is_matt) = (general.blend == Blend::Opaque, !glows && !shines);
        let white_peak = if is_lit {
            lighting.white_peak
        } else {
            Some(BRIGHTEST)
        };
        let white_peak = white_peak.filter(|_| is_opaque && is_matt && !needs_color);
        let tile = general.texture.filter(|it| is_matt && can_tile(it));
        let has_palette = tile.is_some_and(|it| matches!(it.texels(), Texels::Paletted { .. }));
        let kernel = match (general.texture, tile, white_peak) {
            _ if shading == Shading::Phong => Kernel::Phong,
            (_, Some(_), Some(_))
                if has_palette && color[0] == color[1] && color[0] == color[2] =>
            {
                Kernel::GreyTile
            }
            (_, Some(_), _) if is_opaque => Kernel::Tile,
            (_, Some(_), _) if has_palette => Kernel::Sheer,
            // Grey light is limited before it meets the colour, so neither may pass the range.
            (None, _, Some(peak)) if peak <= WHOLE + 2 && color.iter().all(|&c| c <= WHOLE) => {
                color = [WHOLE; 3];
                Kernel::Solid
            }
            (None, ..) if general.emission_texture.is_none() => match general.blend {
                Blend::Opaque => Kernel::Smooth,
                Blend::Alpha | Blend::Add => Kernel::Veil,
                Blend::Mask { .. } => Kernel::General,
            },
            _ => Kernel::General,
        };
        let mut surface = Self {
            lighting,
            kernel,
            general,
            shininess: shines.then(|| material.shininess.clamp(1, 1024).into()),
            solid: 0,
            color,
            specular,
            alpha: wide::descale(material.alpha.clamp(Fx::ZERO, Fx::ONE).to_bits().into(), 8),
            unlit: None,
            needs_position: is_lit && (kernel == Kernel::Phong || shines || lighting.has_lamps),
        };
        if !is_lit {
            let white = fraction(lighting.ratio, Color::WHITE);
            surface.unlit = Some(surface.reflect(white.map(One)).map(|it| it.0));
        }
        if kernel == Kernel::Solid {
            surface.solid = Xrgb8888::from_rgb(Ratio::ONE.encode(material.color));
        }
        surface
    }

    #[inline(always)]
    pub fn needs_position(&self) -> bool {
        self.needs_position
    }

    #[inline(always)]
    pub fn is_lit(&self) -> bool {
        self.unlit.is_none()
    }

    /// Whether its kernel reads texture coordinates.
    pub fn is_textured(&self) -> bool {
        !matches!(self.kernel, Kernel::Solid | Kernel::Smooth | Kernel::Veil)
    }

    /// Its light, if one channel is all that its vertices need carry. Not for lamps.
    pub fn white(&self) -> Option<White> {
        matches!(self.kernel, Kernel::Solid | Kernel::GreyTile)
            .then(|| self.lighting.white(self.color[0]))
    }

    /// Fills in every slot that the kernel reads, except texture coordinates and depth. `color`
    /// has the vertices' red in its lowest byte and alpha in its highest.
    #[inline(always)]
    pub fn shade<L: Lanes>(&self, sample: &Sample<L>, color: L, slots: &mut impl Slots<L>) {
        let zero = color.splat(0);
        let (light, gloss) = match (self.unlit, sample.position) {
            (Some(light), _) => (three!(|i| zero.splat(light[i])), [zero; 3]),
            (_, Some(position)) if self.kernel == Kernel::Phong => {
                let dropped = UNIT_BITS - NORMAL_BITS;
                three!(|i| {
                    slots.set(POSITION + i, position[i]);
                    slots.set(
                        NORMAL + i,
                        (sample.normal[i] + (1 << (dropped - 1))) >> dropped,
                    );
                });
                ([zero.splat(WHOLE); 3], [zero; 3])
            }
            (_, position) => {
                let place = position.map(|position| (position, self.shininess));
                let received = self.lighting.receive(sample.normal, place);
                let gloss = match self.shininess {
                    Some(_) => self.gloss(received.highlight),
                    None => [zero; 3],
                };
                (self.reflect(received.diffuse), gloss)
            }
        };
        self.tint(light, gloss, color, slots);
    }

    /// [`Self::shade`] for a white vertex of an unlit surface.
    pub fn shade_unlit(&self, slots: &mut [i32; SLOTS]) {
        let light = self.unlit.unwrap_or_default().map(One);
        self.tint(light, [One(0); 3], One(-1), slots);
    }

    #[inline(always)]
    fn tint<L: Lanes>(&self, light: [L; 3], gloss: [L; 3], color: L, slots: &mut impl Slots<L>) {
        let tinted = three!(|i| light[i] * (color.shr_unsigned(8 * i as u32) & 0xff));
        if matches!(self.kernel, Kernel::Smooth | Kernel::Veil) {
            three!(|i| {
                let sum = tinted[i]
                    + (gloss[i] << (LIGHT_BITS - 8))
                    + (self.general.emission[i] * 255 + WHOLE / 2);
                slots.set(LIGHT + i, (sum >> LIGHT_BITS).clamp(0, 255));
            });
            if self.kernel == Kernel::Smooth {
                return;
            }
        } else {
            three!(|i| slots.set(LIGHT + i, over_255(tinted[i] >> 4).clamp(0, FULL)));
        }
        slots.set(ALPHA, over_255(color.shr_unsigned(24) * self.alpha));
        if self.kernel == Kernel::General {
            three!(|i| slots.set(GLOSS + i, ((gloss[i] + 0x80) >> 8).clamp(0, 255)));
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

/// A colour that multiplies light, limited to `most`.
#[cfg_attr(target_os = "none", inline(never))]
fn plain_fraction(color: Color, most: i32) -> [i32; 3] {
    let dropped = Fx::FRAC_NBITS - LIGHT_BITS;
    let channel =
        |it: Fx| (it.to_bits().max(0).min(most << dropped) + (1 << (dropped - 1))) >> dropped;
    color.to_array().map(channel)
}

#[inline(always)]
fn over_255<L: Lanes>(value: L) -> L {
    (value * 257 + (1 << 15)) >> 16
}

//! Texture sampling.

use glam::{DVec2, DVec4, Vec4};
use halation_core::image::{Filter, Texels, Texture, Wrap};
use halation_packer::model::{RgbaImage, TextureUse};

/// Something with colour and alpha from 0 to 1.
pub trait Sampler: Sync {
    /// The value at `uv`, which moves by at most `footprint` from a pixel to the next. The mip
    /// level is the largest in which that is less than two texels.
    fn sample(&self, uv: DVec2, footprint: DVec2) -> DVec4;
}

impl Sampler for Texture<'_> {
    fn sample(&self, uv: DVec2, footprint: DVec2) -> DVec4 {
        let (mut sides, mut start) = (DVec2::from(self.sides().map(f64::from)), 0.0);
        for _ in 0..level(footprint * sides, self.levels().into()) {
            start += sides.element_product();
            sides = (sides / 2.0).max(DVec2::ONE);
        }
        let texel = |x, y| fetch(self.texels(), (start + y * sides.x + x) as usize);
        filtered(uv, sides, self.filter, self.wrap, texel)
    }
}

/// A model's own image, at its own size. Colours are weighted by alpha while they are filtered.
pub struct Source<'a> {
    image: &'a RgbaImage,
    way: TextureUse,
    has_alpha: bool,
    /// The sides and the texels of each level after the first.
    smaller: Vec<(DVec2, Vec<Vec4>)>,
}

impl<'a> Source<'a> {
    /// Each mip level is the mean, by area, of the one before. Without `has_alpha`, all is opaque.
    pub fn new(image: &'a RgbaImage, way: TextureUse, has_alpha: bool) -> Self {
        let mut source = Self {
            image,
            way,
            has_alpha,
            smaller: Vec::new(),
        };
        while way.mipmaps && source.sides(source.smaller.len()) != DVec2::ONE {
            let last = source.smaller.len();
            let (old, new) = (source.sides(last), (source.sides(last) / 2.0).ceil());
            let covered = |axis: usize, at: f64| {
                let step = old[axis] / new[axis];
                let (from, to) = (at * step, ((at + 1.0) * step).min(old[axis]));
                let texels = (from as u32..to.ceil() as u32).map(f64::from);
                texels.map(move |it| (it, (to.min(it + 1.0) - from.max(it)) / step))
            };
            let mean = |index: u32| {
                let (x, y) = (f64::from(index) % new.x, (f64::from(index) / new.x).floor());
                let row = |y| {
                    covered(0, x)
                        .map(|(x, share)| source.texel(last, x, y) * share)
                        .sum::<DVec4>()
                };
                covered(1, y)
                    .map(|(y, share)| row(y) * share)
                    .sum::<DVec4>()
                    .as_vec4()
            };
            let texels = (0..new.element_product() as u32).map(mean).collect();
            source.smaller.push((new, texels));
        }
        source
    }

    fn sides(&self, level: usize) -> DVec2 {
        match level.checked_sub(1) {
            None => DVec2::new(self.image.width().into(), self.image.height().into()),
            Some(index) => self.smaller[index].0,
        }
    }

    fn texel(&self, level: usize, x: f64, y: f64) -> DVec4 {
        if let Some(index) = level.checked_sub(1) {
            let (sides, texels) = &self.smaller[index];
            return texels[(y * sides.x + x) as usize].as_dvec4();
        }
        let texel = DVec4::from(self.image[(x as u32, y as u32)].0.map(f64::from)) / 255.0;
        texel.with_w(1.0) * if self.has_alpha { texel.w } else { 1.0 }
    }
}

impl Sampler for Source<'_> {
    fn sample(&self, uv: DVec2, footprint: DVec2) -> DVec4 {
        let level = level(footprint * self.sides(0), self.smaller.len() + 1);
        let texel = |x, y| self.texel(level, x, y);
        let sum = filtered(uv, self.sides(level), self.way.filter, self.way.wrap, texel);
        (sum / sum.w.max(f64::MIN_POSITIVE)).with_w(sum.w)
    }
}

fn level(texels_a_pixel: DVec2, levels: usize) -> usize {
    (texels_a_pixel.max_element().log2() as usize).min(levels - 1)
}

fn filtered(
    uv: DVec2,
    sides: DVec2,
    filter: Filter,
    modes: [Wrap; 2],
    texel: impl Fn(f64, f64) -> DVec4,
) -> DVec4 {
    let texel = |place: DVec2| {
        texel(
            wrap(place.x, sides.x, modes[0]),
            wrap(place.y, sides.y, modes[1]),
        )
    };
    match filter {
        Filter::Nearest => texel((uv * sides).floor()),
        Filter::Bilinear => {
            let place = uv * sides - 0.5;
            let (corner, weight) = (place.floor(), place - place.floor());
            let row = |left: DVec2| texel(left).lerp(texel(left + DVec2::X), weight.x);
            row(corner).lerp(row(corner + DVec2::Y), weight.y)
        }
    }
}

fn wrap(texel: f64, side: f64, mode: Wrap) -> f64 {
    let within = texel.rem_euclid(side);
    match mode {
        Wrap::Clamp => texel.clamp(0.0, side - 1.0),
        Wrap::Mirror if texel.div_euclid(side) % 2.0 != 0.0 => side - 1.0 - within,
        Wrap::Mirror | Wrap::Repeat => within,
    }
}

fn fetch(texels: Texels<'_>, index: usize) -> DVec4 {
    let word = match texels {
        Texels::Direct(colors) => colors[index],
        Texels::Paletted { indices, palette } => palette[usize::from(indices[index])],
    };
    let [alpha, red, green, blue] = word.to_be_bytes().map(f64::from);
    DVec4::new(red, green, blue, alpha) / 255.0
}

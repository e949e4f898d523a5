//! Texture sampling.

use glam::{DVec2, DVec4};
use halation_core::image::{Filter, Texels, Texture, Wrap};

/// Colour and alpha from 0 to 1 at `uv`, which moves by at most `footprint` from a pixel to the
/// next. The mip level is the largest in which that is less than two texels.
pub fn sample(texture: &Texture<'_>, uv: DVec2, footprint: DVec2) -> DVec4 {
    let (mut sides, mut start) = (DVec2::from(texture.sides().map(f64::from)), 0.0);
    let mut pace = (footprint * sides).max_element();
    for _ in 1..texture.levels() {
        if pace >= 2.0 {
            start += sides.element_product();
            sides = (sides / 2.0).max(DVec2::ONE);
            pace /= 2.0;
        }
    }
    let texel = |place: DVec2| {
        let [x, y] = [0, 1].map(|axis| wrap(place[axis], sides[axis], texture.wrap[axis]));
        fetch(texture.texels(), (start + y * sides.x + x) as usize)
    };
    match texture.filter {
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

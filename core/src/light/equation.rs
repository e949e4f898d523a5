//! The light that reaches a point, in view space and in 32-bit products.
//!
//! Colours are fractions of the buffer's range with [`General::LIGHT_BITS`] bits.

use super::harmonics::Surround;
use super::line::{Line, STRENGTH_BITS};
use super::unit::{ONE, UNIT_BITS, dot, normalize};
use super::{Light, Lights, White};
use crate::image::{Color, Ratio};
use crate::lanes::{Lanes, One, keep_rolled, three};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, Direction, Factor, wide};
use crate::raster::shaders::General;

/// The most that any colour or sum of light may be: 8 times the buffer's range.
pub const BRIGHTEST: i32 = 8 << General::LIGHT_BITS;

/// [`Lights`] as one camera and one HDR ratio need them.
#[derive(Clone, Debug)]
pub struct Lighting {
    pub ratio: Ratio,
    /// The hemisphere's light on a wall, and how much more a floor gets.
    level: [i32; 3],
    tilt: [i32; 3],
    up: [i32; 3],
    surround: Option<Surround>,
    /// Without perspective, every point is seen along the view axis.
    is_perspective: bool,
    sources: heapless::Vec<Source, { Lights::MAX_SOURCES }>,
    /// The most light that a surface can get, if every light is white and none is a line.
    pub white_peak: Option<i32>,
    pub has_lamps: bool,
    pub sources_left_out: u32,
}

#[derive(Clone, Copy, Debug)]
struct Source {
    color: [i32; 3],
    /// A unit vector, a lamp's position, or a line's first end.
    vector: [i32; 3],
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Distant,
    Lamp(Reach),
    Line(Line),
}

/// A lamp's range, and the shift and the factor that turn it into `ONE`.
#[derive(Clone, Copy, Debug)]
struct Reach {
    range: i32,
    power: i32,
    factor: i32,
}

/// Light on a white surface.
pub struct Received<L> {
    pub diffuse: [L; 3],
    pub highlight: [L; 3],
}

/// A colour as light.
pub fn fraction(ratio: Ratio, color: Color) -> [i32; 3] {
    ratio
        .fractions(color, General::LIGHT_BITS as i32)
        .map(|channel| channel.min(BRIGHTEST))
}

impl Lighting {
    pub fn new(lights: &Lights<'_>, view: &Affine, is_perspective: bool, ratio: Ratio) -> Self {
        let in_view = |direction: Direction| {
            let unit = view.transform_direction(direction.normalized());
            unit.bits().map(|c| {
                wide::descale(c.into(), (Factor::FRAC_NBITS - UNIT_BITS) as i32).clamp(-ONE, ONE)
            })
        };
        let (sky, ground) = (fraction(ratio, lights.sky), fraction(ratio, lights.ground));
        let sources = lights
            .sources
            .iter()
            .take(Lights::MAX_SOURCES)
            .map(|light| match *light {
                Light::Directional { toward, color } => Source {
                    color: fraction(ratio, color),
                    vector: in_view(toward),
                    kind: Kind::Distant,
                },
                Light::Point {
                    position,
                    color,
                    range,
                } => Source {
                    color: fraction(ratio, color),
                    vector: *(*view * position).bits(),
                    kind: Kind::Lamp(Reach::new(range.to_bits())),
                },
                Light::Line {
                    ends,
                    color,
                    reach,
                    dipole,
                } => {
                    let ends = ends.map(|end| *view * end);
                    Source {
                        color: fraction(ratio, color),
                        vector: *ends[0].bits(),
                        kind: Kind::Line(Line::new(ends, reach, dipole)),
                    }
                }
            });
        let sources: heapless::Vec<_, _> = sources.collect();
        let is_white = |[r, g, b]: [i32; 3]| r == g && g == b;
        let all_white = lights.harmonics.is_none()
            && is_white(sky)
            && is_white(ground)
            && (sources.iter()).all(|it| is_white(it.color) && !matches!(it.kind, Kind::Line(_)));
        let peak = sources
            .iter()
            .fold(sky[0].max(ground[0]), |sum, source| sum + source.color[0]);
        Self {
            ratio,
            level: three!(|i| (sky[i] + ground[i]) / 2),
            tilt: three!(|i| (sky[i] - ground[i]) / 2),
            up: in_view(Direction::Y),
            surround: (lights.harmonics)
                .map(|it| Surround::new(it, Affine::IDENTITY.rows.map(in_view), ratio)),
            is_perspective,
            white_peak: all_white.then_some(peak),
            has_lamps: sources
                .iter()
                .any(|source| !matches!(source.kind, Kind::Distant)),
            sources_left_out: (lights.sources.len() - sources.len()) as u32,
            sources,
        }
    }

    /// Makes them the same lights for normals that have yet to be turned by `rotation`. Turning a
    /// few lights back is cheaper than turning every normal. Not for lamps or highlights, which
    /// need places.
    pub fn turn_back(&mut self, rotation: &[[i32; 3]; 3]) {
        let axes = self.surround.iter_mut().flat_map(|it| &mut it.axes);
        let sources = self.sources.iter_mut().map(|it| &mut it.vector);
        for vector in sources.chain(axes).chain([&mut self.up]) {
            let old = vector.map(One);
            *vector = three!(|i| (dot(three!(|j| One(rotation[j][i])), old) >> UNIT_BITS).0);
            keep_rolled();
        }
    }

    /// Their red channel on a surface of `color`, if none needs a position.
    pub fn white(&self, color: i32) -> White {
        let mut white = White::new(self.level[0] - self.tilt[0].abs(), color);
        for source in &self.sources {
            white.add(&source.vector, source.color[0], false);
            keep_rolled();
        }
        white.add(&self.up, self.tilt[0], true);
        white
    }

    /// The light at a point. Lamps need its position, and highlights a shininess too.
    #[inline(always)]
    pub fn receive<L: Lanes>(
        &self,
        normal: [L; 3],
        place: Option<([L; 3], Option<i32>)>,
    ) -> Received<L> {
        let (position, shininess) = place.unwrap_or((normal, None));
        let zero = normal[0].splat(0);
        let mut diffuse = three!(|i| zero.splat(self.level[i]));
        if self.tilt.iter().any(|&tilt| tilt != 0) {
            let upness = dot(normal, three!(|i| zero.splat(self.up[i]))) >> UNIT_BITS;
            diffuse = three!(|i| diffuse[i] + ((upness * self.tilt[i]) >> UNIT_BITS));
        }
        if let Some(surround) = &self.surround {
            let around = surround.receive(normal);
            diffuse = three!(|i| diffuse[i] + around[i]);
        }
        let mut highlight = [zero; 3];
        let mut mirrored = normal;
        if shininess.is_some() {
            let ray = if self.is_perspective {
                normalize(position)
            } else {
                [zero, zero, zero.splat(-ONE)]
            };
            let twice_along = dot(normal, ray) >> (UNIT_BITS - 1);
            mirrored = three!(|i| ray[i] - ((normal[i] * twice_along) >> UNIT_BITS));
        }
        for source in &self.sources {
            keep_rolled();
            let mut toward = three!(|i| zero.splat(source.vector[i]));
            let mut color = three!(|i| zero.splat(source.color[i]));
            if let (Kind::Lamp(reach), Some(_)) = (&source.kind, place) {
                let offset = three!(|i| toward[i] - position[i]);
                let strength = reach.strength(offset);
                if !L::any(zero.less(strength)) {
                    continue;
                }
                toward = normalize(offset);
                color = three!(|i| (color[i] * strength) >> UNIT_BITS);
            } else if let (Kind::Line(line), Some(_)) = (&source.kind, place) {
                let Some((from, strength)) = line.shine(&source.vector, position, normal) else {
                    continue;
                };
                toward = from;
                color =
                    three!(|i| ((color[i] * strength) >> STRENGTH_BITS).min(zero.splat(BRIGHTEST)));
            }
            let facing = (dot(normal, toward) >> UNIT_BITS).max(zero);
            if L::COUNT > 1 && !L::any(zero.less(facing)) {
                continue;
            }
            diffuse = three!(|i| diffuse[i] + ((color[i] * facing) >> UNIT_BITS));
            let Some(shininess) = shininess else { continue };
            if let Some(lobe) = lobe(mirrored, toward, shininess) {
                // Fading in near the terminator keeps a broad highlight from ending in a hard edge.
                let shine = (lobe * (facing << 3).min(zero.splat(ONE))) >> UNIT_BITS;
                highlight = three!(|i| highlight[i] + ((color[i] * shine) >> UNIT_BITS));
            }
        }
        let brightest = zero.splat(BRIGHTEST);
        Received {
            diffuse: three!(|i| diffuse[i].min(brightest)),
            highlight: three!(|i| highlight[i].min(brightest)),
        }
    }
}

impl Reach {
    fn new(range: i32) -> Self {
        let range = range.max(1);
        let power = UNIT_BITS as i32 - range.ilog2() as i32;
        Self {
            range,
            power,
            factor: Reciprocal::fine(range as u32).times(ONE, 15 - power),
        }
    }

    /// `(1 - d²/range²)²`.
    #[inline(always)]
    fn strength<L: Lanes>(&self, offset: [L; 3]) -> L {
        let one = offset[0].splat(ONE);
        let part = three!(|i| (offset[i]
            .clamp(-self.range, self.range)
            .shift_by(one.splat(self.power))
            * self.factor)
            >> 15);
        let left = (one - (dot(part, part) >> UNIT_BITS)).max(one.splat(0));
        (left * left) >> UNIT_BITS
    }
}

/// Phong's `cos^n` as `(1 - n d²/16)^8`, where d is the distance between the two unit vectors.
/// Near the peak d keeps the precision that a cosine has lost, and any n costs three squarings.
/// `None` stands for zero in every lane.
#[inline(always)]
fn lobe<L: Lanes>(mirrored: [L; 3], toward: [L; 3], shininess: i32) -> Option<L> {
    let apart = three!(|i| mirrored[i] - toward[i]);
    let fall = ((dot(apart, apart) >> 10) * shininess) >> 7;
    let base = (fall.splat(1 << 15) - fall).max(fall.splat(0));
    // Below a quarter, the eighth power rounds to nothing.
    if !L::any(base.splat(1 << 13).less(base)) {
        return None;
    }
    let square = (base * base) >> 15;
    let fourth = (square * square) >> 15;
    Some((fourth * fourth) >> (30 - UNIT_BITS))
}

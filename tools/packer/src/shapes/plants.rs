//! Trees, bushes, ferns and grass, standing on y = 0.
//!
//! Foliage is cards for a texture with holes, whose stem is at the bottom, or else solid. A card's
//! normals point out of the whole plant, so that it is lit as one mass.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::cutout::Cutout;
use super::noise::Dice;
use super::{edit, join, land, lofts, outward};
use crate::model::Primitive;

/// The fraction of a turn from one leaf to the next that spreads them most evenly.
const GOLDEN_TURN: f64 = 0.381_966;

pub struct Plant<'a> {
    pub size: DVec3,
    /// How many boughs, clumps, fronds or blades; each kind has its own default.
    pub count: Option<u32>,
    /// The fraction of a tree's height that is bare.
    pub bare: f64,
    /// Of the trunk.
    pub radius: f64,
    /// Around a trunk, and around solid foliage.
    pub segments: u32,
    /// The texture of its cards, if it has any.
    pub cutout: Option<&'a Cutout>,
    pub seed: u32,
}

impl Plant<'_> {
    /// The trunk and the foliage.
    pub fn conifer(&self) -> [Primitive; 2] {
        let dice = &mut Dice::new(self.seed);
        let (height, reach) = (self.size.y, self.size.x / 2.0);
        let count = self
            .count
            .unwrap_or(if self.cutout.is_some() { 64 } else { 4 });
        let part = |index| {
            let mut up = f64::from(index) / f64::from(count);
            if self.cutout.is_some() {
                // Short boughs need to be closer together.
                up *= 1.5 - 0.5 * up;
            }
            let level = height * (self.bare + (1.0 - self.bare) * up);
            let width = reach * (1.0 - 0.78 * up * up.sqrt()) * dice.between(0.8, 1.1);
            if let Some(cutout) = self.cutout {
                let out = outward(f64::from(index) * GOLDEN_TURN + dice.between(0.0, 0.1));
                let droop = dice.between(0.35, 0.8) - 0.3 * up;
                let spine = [(0.0, 0.0), (0.5, -0.25 * droop), (1.0, -droop)];
                let spine = spine
                    .map(|(far, rise)| (out * far + DVec3::Y * rise) * width + DVec3::Y * level);
                let side = out.cross(DVec3::Y) + DVec3::Y * dice.between(-1.0, 1.0);
                // Fewer boughs are broader, so that the crown stays as full.
                let breadth =
                    (2.2 * (height * (1.0 - self.bare) / (reach * f64::from(count))).sqrt() - 0.15)
                        .clamp(0.4, 0.9);
                return cutout.card(
                    &spine,
                    side.normalize() * breadth * width,
                    DVec3::Y * (level - width),
                );
            }
            let top = (level + 1.9 * height * (1.0 - self.bare) / f64::from(count)).min(height);
            let profile = [[0.0, level], [width, level], [0.0, top]].map(DVec2::from);
            let mut tier = lofts::lathe(&profile, self.segments);
            tier.transform(DAffine3::from_rotation_y(dice.between(0.0, 6.0)));
            edit::roughen(&mut tier, 0.18 * width, self.seed.wrapping_add(index));
            edit::crease(&tier, 80.0)
        };
        let foliage = join((0..count).map(part));
        let top = if self.cutout.is_some() {
            0.99
        } else {
            self.bare + 0.1
        };
        [
            self.trunk(top * height, 1.0 - 0.9 * top, 0.0, dice).0,
            foliage,
        ]
    }

    /// The trunk with its limbs, and the foliage.
    pub fn broadleaf(&self) -> [Primitive; 2] {
        let dice = &mut Dice::new(self.seed);
        let half = self.size * DVec3::new(0.5, (1.0 - self.bare) / 2.0, 0.5);
        let centre = DVec3::Y * (self.size.y - half.y);
        let (trunk, fork) = self.trunk(self.size.y * (self.bare + 0.08), 0.65, 1.2, dice);
        let clumps = self.clumps(centre, half, dice);
        let limb = |&(end, _): &(DVec3, f64)| {
            let start = fork - DVec3::Y * self.radius * dice.between(1.0, 3.0);
            let elbow = start.midpoint(end) + dice.in_cube() * 0.12 * start.distance(end);
            let path = lofts::curve(&[start, elbow, end], 2);
            let radii = [0.5, 0.38, 0.27, 0.17, 0.05].map(|it| it * self.radius);
            edit::crease(
                &lofts::tube((self.segments / 2).max(3), &path, &radii),
                180.0,
            )
        };
        let limbs = clumps
            .iter()
            .take(if self.cutout.is_some() { 7 } else { 0 })
            .map(limb);
        let wood = join([trunk].into_iter().chain(limbs));
        [wood, self.foliage(&clumps, centre, dice)]
    }

    pub fn bush(&self) -> Primitive {
        let dice = &mut Dice::new(self.seed);
        let clumps = self.clumps(DVec3::Y * 0.4 * self.size.y, self.size / 2.0, dice);
        self.foliage(&clumps, DVec3::ZERO, dice)
    }

    /// Fronds that arch out from the middle.
    pub fn fern(&self) -> Primitive {
        let dice = &mut Dice::new(self.seed);
        let frond = |index| {
            let out = outward(f64::from(index) * GOLDEN_TURN) * self.size / 2.0;
            let steep = dice.fraction();
            let (out, up) = (
                out * (1.0 - 0.45 * steep),
                DVec3::Y * self.size.y * (0.5 + 0.5 * steep),
            );
            let side = out.cross(DVec3::Y).normalize() + DVec3::Y * dice.between(-0.4, 0.4);
            let spine = [
                DVec3::ZERO,
                0.25 * out + 0.7 * up,
                0.6 * out + up,
                out + 0.8 * up,
            ];
            if let Some(cutout) = self.cutout {
                cutout.card(&spine, side * 0.14 * self.size.x, -up)
            } else {
                blade(
                    0.3 * out + 0.6 * up,
                    side * 0.06 * self.size.x,
                    &[spine[0], spine[3]],
                )
            }
        };
        join((0..self.count.unwrap_or(9)).map(frond))
    }

    /// A tuft of crossed cards or of blades.
    pub fn grass(&self) -> Primitive {
        let dice = &mut Dice::new(self.seed);
        let part = |index| {
            let side = outward(f64::from(index) * GOLDEN_TURN) * self.size / 2.0;
            let up = DVec3::Y * self.size.y * dice.between(0.7, 1.0);
            if let Some(cutout) = self.cutout {
                cutout.card(&[DVec3::ZERO, up + side.cross(DVec3::Y) * 0.4], side, -up)
            } else {
                blade(0.3 * side, side.cross(DVec3::Y) * 0.15, &[side + up])
            }
        };
        join(
            (0..self
                .count
                .unwrap_or(if self.cutout.is_some() { 3 } else { 7 }))
                .map(part),
        )
    }

    /// A trunk that spreads into roots, narrows to `taper` and strays by `stray` radii, and its top.
    fn trunk(&self, height: f64, taper: f64, stray: f64, dice: &mut Dice) -> (Primitive, DVec3) {
        let girth = self.radius.min(height / 12.0);
        let (roots, steps): (&[_], u32) = match self.segments {
            ..=3 => (&[(-2.0, 1.4)], 1),
            4..=5 => (&[(-2.0, 1.9), (1.6, 1.05)], 1),
            _ => (&[(-2.0, 2.3), (0.0, 1.55), (0.9, 1.2), (2.5, 1.02)], 5),
        };
        let mut rings: Vec<_> = roots.iter().map(|it| (it.0 * girth, it.1)).collect();
        for step in 1..=steps {
            let up = (f64::from(step) / f64::from(steps)).powf(1.3);
            rings.push((
                2.5 * girth + (height - 2.5 * girth) * up,
                1.0 + (taper - 1.0) * up,
            ));
        }
        let mut aside = DVec3::ZERO;
        let mut centre = |level: f64| {
            if level > 3.0 * girth {
                aside += dice.in_cube().with_y(0.0) * self.radius * (0.15 + stray / 2.0);
            }
            aside.with_y(level)
        };
        let (path, radii): (Vec<_>, Vec<_>) = rings
            .iter()
            .map(|it| (centre(it.0), it.1 * self.radius))
            .unzip();
        let mut trunk = lofts::tube(self.segments, &path, &radii);
        for position in trunk.positions.iter_mut().filter(|it| it.y < 2.0 * girth) {
            let root = super::noise::smooth(
                (position.xz().normalize_or_zero() * 2.5).extend(0.0),
                self.seed,
            );
            let spread = 1.0 + 0.35 * root * (1.0 - position.y / (2.0 * girth)).min(1.0);
            *position *= DVec3::new(spread, 1.0, spread);
        }
        (edit::crease(&trunk, 180.0), path[path.len() - 1])
    }

    /// The middles and radii of the masses that fill a crown.
    fn clumps(&self, centre: DVec3, half: DVec3, dice: &mut Dice) -> Vec<(DVec3, f64)> {
        let count = self
            .count
            .unwrap_or(if self.cutout.is_some() { 12 } else { 4 });
        let share = (1.15 / f64::from(count).cbrt()).min(1.0);
        let clump = |index| {
            let up = 1.0 - 1.7 * (f64::from(index) + 0.5) / f64::from(count);
            let out = outward(f64::from(index) * GOLDEN_TURN) * (1.0 - up * up).sqrt();
            let offset = (out + DVec3::Y * up + 0.25 * dice.in_cube()) * half * (1.0 - 0.8 * share);
            (
                centre + offset,
                share * half.element_product().cbrt() * dice.between(0.85, 1.15),
            )
        };
        (0..count).map(clump).collect()
    }

    fn foliage(&self, clumps: &[(DVec3, f64)], centre: DVec3, dice: &mut Dice) -> Primitive {
        let mut parts = Vec::new();
        for (&(middle, radius), seed) in clumps.iter().zip(self.seed << 8..) {
            let Some(cutout) = self.cutout else {
                let mut mass = land::rock(DVec3::new(2.2, 1.7, 2.2) * radius, self.segments, seed);
                mass.transform(DAffine3::from_translation(middle));
                parts.push(edit::crease(&mass, 180.0));
                continue;
            };
            for index in 0..4 {
                let out = outward(f64::from(index) * GOLDEN_TURN + dice.between(0.0, 0.2));
                let along = (out + DVec3::Y * dice.between(-0.9, 0.7)).normalize() * radius;
                let side = along
                    .cross(dice.direction() + DVec3::Y * 0.6)
                    .normalize_or(DVec3::X)
                    * radius;
                let spine = [-0.35, 0.42, 1.19].map(|far| middle + far * along);
                parts.push(cutout.card(
                    &spine,
                    0.77 * side,
                    centre.midpoint(middle) - DVec3::Y * radius / 2.0,
                ));
            }
        }
        join(parts)
    }
}

/// A triangle from an edge to each of some tips, seen from both sides and lit from above.
fn blade(middle: DVec3, side: DVec3, tips: &[DVec3]) -> Primitive {
    let positions = [&[middle - side, middle + side], tips].concat();
    Primitive {
        normals: vec![glam::Vec3::Y; positions.len()],
        uvs: Some(positions.iter().map(|it| it.xz().as_vec2()).collect()),
        triangles: (2..positions.len() as u32)
            .flat_map(|tip| [[0, 1, tip], [1, 0, tip]])
            .collect(),
        positions,
        ..Primitive::default()
    }
}

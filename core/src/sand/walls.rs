//! What an element meets that is too heavy to give way: the ground, the body and the box's sides.

use super::body::Body;
use super::elements::{DIAMETER, Element, FASTEST};
use super::field::{Field, upright};
use super::physics::Laws;
use super::tool::Tool;
use super::triple::Triple;
use crate::lanes::One;

/// An element in a wall.
pub(super) struct Overlap {
    /// Toward the element, 4096 long.
    pub normal: Triple,
    pub depth: i32,
}

/// They stand still for a substep.
pub(super) struct Walls<'a> {
    pub laws: &'a Laws,
    pub ground: Field<'a>,
    pub tool: &'a Tool<'a>,
    pub body: Option<&'a Body>,
}

impl Walls<'_> {
    /// From the body's centre to an element's, in 256ths of a cell.
    #[inline(always)]
    pub fn arm(&self, position: Triple) -> Triple {
        let center = self.body.map_or(Triple::ZERO, |it| Triple::of(it.position));
        ((position << self.laws.element_bits) - center) >> 8
    }

    #[inline(always)]
    pub fn on_ground(&self, position: Triple) -> Option<Overlap> {
        let (bits, field) = (self.laws.element_bits, self.ground);
        let Triple([x, y, z]) = position;
        let place = [x >> (8 - bits), z >> (8 - bits)];
        let above = (y - (field.between(place) << (8 - bits))).max(-DIAMETER);
        let overlap = (above < DIAMETER).then(|| {
            let rise = field.rise(place.map(|it| (it + 128) >> 8), 1 << (bits - 1));
            let [along_x, along_z] = rise.map(|it| (it >> bits).clamp(-700, 700));
            let up = upright(One(along_x * along_x + along_z * along_z)).0;
            Overlap {
                normal: Triple([-along_x, 256, -along_z]).times(up, 8),
                depth: DIAMETER / 2 - ((above * up) >> 12),
            }
        });
        overlap.filter(|it| it.depth > 0)
    }

    /// Finds the nearest span among the columns under an element. `arm` is from the body's
    /// centre, in 256ths of a cell.
    #[inline(always)]
    pub fn on_body(&self, arm: Triple) -> Option<Overlap> {
        let (bits, half) = (self.laws.element_bits, self.tool.pose.side / 2);
        let (Triple([x, y, z]), radius) = (arm, 1 << (bits - 1));
        let middle = [x, z].map(|it| half + ((it + 128) >> 8));
        // A column reaches half a cell from its centre.
        let (filled, reach) = (self.tool.spanned(), (radius << 8) + 128);
        let mut nearest = (reach * reach, Triple::ZERO);
        if y > self.tool.pose.lowest - reach && filled.grown(radius).holds(middle) {
            for down in [-radius, 0, radius] {
                for across in [-radius, 0, radius] {
                    let column = [middle[0] + across, middle[1] + down];
                    if !filled.holds(column) {
                        continue;
                    }
                    let Some((_, span)) = self.tool.below(self.tool.index(column), y + reach)
                    else {
                        continue;
                    };
                    // Its faces are exact, so they move in by what the reach adds.
                    let (bottom, top) = (i32::from(span.bottom) + 128, i32::from(span.top) - 128);
                    let closest = Triple([
                        (column[0] - half) << 8,
                        y.min(top).max(bottom),
                        (column[1] - half) << 8,
                    ]);
                    let offset = (arm - closest).within(reach);
                    if offset.dot(offset, 0) < nearest.0 {
                        nearest = (offset.dot(offset, 0), offset);
                    }
                }
            }
        }
        (nearest.0 < reach * reach).then(|| {
            let distance = (nearest.0 as u32).isqrt() as i32;
            // One that has got inside leaves by the shortest way from the pivot.
            let away = if distance > 160 { nearest.1 } else { arm };
            Overlap {
                normal: away.times((1 << 28) / away.size().max(1), 16),
                depth: (reach - distance) << (8 - bits),
            }
        })
    }

    /// Moves an element on by a substep, within the box.
    #[inline(always)]
    pub fn integrate(&self, element: &mut Element) {
        let (
            bits,
            Element {
                position,
                motion,
                travel,
                ..
            },
        ) = (self.laws.element_bits, element);
        motion.velocity.0[1] = motion.velocity.0[1]
            .wrapping_sub(self.laws.gravity >> (bits + 2 * self.laws.substep_bits));
        (motion.velocity, motion.spin) =
            (motion.velocity.within(FASTEST), motion.spin.within(FASTEST));
        *position = *position + motion.velocity;
        *travel = travel.saturating_add(motion.velocity.size() as u16);
        let sides = [
            DIAMETER,
            ((self.ground.grid.side() - 1) << (16 - bits)) - DIAMETER,
        ];
        for axis in [0, 2] {
            if !(sides[0]..=sides[1]).contains(&position.0[axis]) {
                position.0[axis] = position.0[axis].clamp(sides[0], sides[1]);
                motion.velocity.0[axis] = 0;
            }
        }
    }
}

//! The stepped leader: the coarse path of a trunk or a branch.

use super::point::{self, BITS, Point, WHOLE, advance, fraction, length, minus, unit};
use super::{Choice, Field, Form, Shape};
use crate::lanes::{One, three};
use crate::light::UNIT_BITS;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, Random, Vec3, exp2, log2, wide};

const MAX_CANDIDATES: usize = 12;
/// For each candidate that is wanted.
const DRAWS: usize = 4;
/// A trunk that has taken so many joins its target from where it is.
const MAX_STEPS: usize = 64;
/// The most places in a step that are tested for conductors.
const MAX_PROBES: i32 = 32;
/// Either end's largest coordinate, which leaves a bolt room to wander.
const SPAN: i32 = (1 << 14) - 1;

/// Where a step ends.
#[derive(Clone, Copy)]
pub struct Joint {
    pub place: [i16; 3],
    /// The unit vector along which a branch sets out from here, or zero.
    pub fork: [i16; 3],
    /// How far it is along the path.
    pub arc: i32,
}

pub type Path = heapless::Vec<Joint, { MAX_STEPS + 2 }>;

/// Walks in the bolt's own space: from its start, in steps of `2^shift` of a length's last bit.
pub struct Leader<'a> {
    field: &'a Field<'a>,
    shape: &'a Shape,
    pub random: Random,
    pub shift: i32,
    /// The search cone's.
    pub height: i32,
    target: Point,
    /// The length of a cell.
    cell: i32,
    /// The start's place in the grid, and how much of that a unit is: `scale / 2^scale_shift`.
    origin: Point,
    scale: i32,
    scale_shift: u32,
}

impl<'a> Leader<'a> {
    pub fn new(field: &'a Field<'a>, shape: &'a Shape, seed: u32) -> Self {
        let ([start, end], cell) = (field.ends(), field.grid().cell().to_bits());
        let shift = (wide::magnitude_bits(&(end - start).bits().map(i64::from)) - 13).min(16);
        let target = point::from_world(end - start, shift).map(|it| it.clamp(-SPAN, SPAN));
        let height = fraction(shape.cone_height, 1).clamp(WHOLE / 16, WHOLE / 2);
        let scale = Reciprocal::fine(cell as u32).times(1, shift + BITS as i32 + 16);
        // A place has up to 17 bits, which leaves 14.
        let dropped = (scale as u32 | 1).ilog2().saturating_sub(13).min(16);
        Self {
            field,
            shape,
            random: Random::new(seed),
            shift,
            height: (length(target) * height) >> BITS,
            target,
            cell: wide::descale(cell.into(), shift).clamp(2, 1 << 12),
            origin: field.grid().locate(start),
            scale: (scale >> dropped).min(1 << 14),
            scale_shift: 16 - dropped,
        }
    }

    /// Walks from the start to the target or to a conductor, and returns where in the world that is.
    pub fn trunk(&mut self, path: &mut Path) -> Vec3 {
        let [start, target] = self.field.ends();
        let landing = self.walk(path, [0; 3], None, MAX_STEPS);
        let place = |landing| point::from_world(landing - start, self.shift);
        // The cells around a target on a surface conduct too, and must not rob it.
        let is_apart = |&it: &Vec3| length(minus(place(it), self.target)) > self.reach();
        let landing = landing.filter(is_apart);
        extend(path, landing.map_or(self.target, place));
        landing.unwrap_or(target)
    }

    /// Walks at most so many steps, the first of them along `heading`.
    pub fn branch(&mut self, path: &mut Path, from: Point, heading: Point, steps: usize) {
        self.walk(path, from, Some(heading), steps);
    }

    /// Stops short of the target, or of a conductor, whose landing place it then returns.
    fn walk(
        &mut self,
        path: &mut Path,
        mut tip: Point,
        birth: Option<Point>,
        steps: usize,
    ) -> Option<Vec3> {
        path.clear();
        extend(path, tip);
        for step in 0..steps {
            let fixed_axis = birth.filter(|_| self.shape.form == Form::Tree);
            if fixed_axis.is_none() && length(minus(self.target, tip)) <= self.height {
                break;
            }
            let (heading, fork) = match birth {
                Some(heading) if step == 0 => (heading, None),
                _ => self.search(tip, fixed_axis.unwrap_or_else(|| self.aim(tip))),
            };
            if let (Some(fork), Some(joint)) = (fork, path.last_mut()) {
                let spread = fraction(self.shape.spread, 2) << (UNIT_BITS - BITS);
                joint.fork = point::narrow(unit(advance(fork, unit(minus(fork, heading)), spread)));
            }
            let distance = self.step_length();
            if let Some(landing) = self.contact(tip, heading, distance) {
                return Some(landing);
            }
            tip = point::widen(point::narrow(advance(tip, heading, distance)));
            extend(path, tip);
        }
        None
    }

    fn aim(&self, tip: Point) -> Point {
        let [x, y, z] = minus(self.target, tip);
        // An earthed bolt must aim high, or it would run along inside the ground.
        let least = i32::from(self.field.is_earthed()) * WHOLE / 2;
        let arch = fraction(self.shape.arch, 2).max(least);
        unit([x, y + ((length([x, 0, z]) * arch) >> BITS), z])
    }

    /// How far the cone looks: a shorter one would hold too few cells to compare.
    fn reach(&self) -> i32 {
        self.height.max(2 * self.cell)
    }

    /// The unit vector toward the chosen cell, and toward the runner-up if the two tie.
    fn search(&mut self, tip: Point, axis: Point) -> (Point, Option<Point>) {
        let wanted = usize::from(self.shape.candidates).min(MAX_CANDIDATES);
        let (own, across) = (self.cell_of(tip), point::across(axis));
        let floor = self
            .field
            .is_earthed()
            .then_some(self.target[1].min(0) - tip[1]);
        let mut found = heapless::Vec::<(Point, Point), MAX_CANDIDATES>::new();
        for _ in 0..wanted * DRAWS {
            let Some(offset) = self.in_cone(axis, &across) else {
                continue;
            };
            let cell = self.cell_of(three!(|i| tip[i] + offset[i]));
            let is_new = cell != own && found.iter().all(|it| it.0 != cell);
            if is_new && floor.is_none_or(|floor| offset[1] >= floor) {
                found.extend([(cell, offset)]);
            }
            if found.len() == wanted {
                break;
            }
        }
        let mut weights: heapless::Vec<i32, MAX_CANDIDATES> =
            found.iter().map(|it| self.field.at(it.0).into()).collect();
        weigh(&mut weights, self.shape.gamma);
        let toward = |index: usize| unit(found[index].1);
        match choose(&weights, self.shape, &mut self.random) {
            Some((chosen, fork)) => (toward(chosen), fork.map(toward)),
            None => (axis, None),
        }
    }

    /// An offset that is uniform in the cone's volume, or a miss.
    fn in_cone(&mut self, axis: Point, across: &[Point; 2]) -> Option<Point> {
        let (sideways, forward) = (self.random.word() as i32, self.random.word() as i32);
        let [a, b] = [sideways >> 19, sideways << 16 >> 19];
        if a * a + b * b > WHOLE * WHOLE {
            return None;
        }
        // The greatest of three uniform numbers has the density of a cone's sections.
        let deepest = (forward & 1023)
            .max(forward >> 10 & 1023)
            .max(forward >> 20 & 1023);
        let along = (self.reach() * deepest) >> 10;
        let radius = (along * fraction(self.shape.cone_radius, 2)) >> BITS;
        let on_axis = advance([0; 3], axis, along);
        let aside = advance(on_axis, across[0], (radius * a) >> BITS);
        Some(advance(aside, across[1], (radius * b) >> BITS))
    }

    /// Normally distributed, as the sum of twelve uniform numbers is.
    fn step_length(&mut self) -> i32 {
        let bytes = (0..3).flat_map(|_| self.random.word().to_le_bytes());
        let deviation = bytes.map(i32::from).sum::<i32>() - 6 * 255;
        (self.height / 2 + ((self.height * deviation) >> 11)).clamp(self.height / 8, self.height)
    }

    fn contact(&self, tip: Point, heading: Point, distance: i32) -> Option<Vec3> {
        if self.field.is_earthed() {
            return None;
        }
        let probes = (2 * distance / self.cell + 1).min(MAX_PROBES);
        let stride = distance / probes;
        (1..=probes).find_map(|it| {
            self.field
                .landing(self.cell_of(advance(tip, heading, stride * it)))
        })
    }

    fn cell_of(&self, place: Point) -> Point {
        three!(|i| {
            let offset = (One(place[i]) * self.scale) >> self.scale_shift;
            (offset + self.origin[i]).0 >> BITS
        })
    }
}

fn extend(path: &mut Path, place: Point) {
    let arc = |last: &Joint| last.arc + length(minus(place, point::widen(last.place))).max(1);
    let joint = Joint {
        place: point::narrow(place),
        fork: [0; 3],
        arc: path.last().map_or(0, arc),
    };
    path.extend([joint]);
}

/// Turns potentials into `((φ - least) / (most - least))^gamma`. The paper raises φ itself, which
/// ranks the cells backward wherever their sum is negative.
fn weigh(potentials: &mut [i32], gamma: Fx) {
    let least = potentials.iter().copied().min().unwrap_or(0);
    let most = potentials.iter().copied().max().unwrap_or(0);
    let per_range = Reciprocal::coarse((most - least) as u32);
    for potential in potentials {
        let above =
            ((*potential - least) as u32 * per_range.mantissa as u32) >> (per_range.shift - BITS);
        *potential = match above as i32 {
            _ if *potential == most => WHOLE,
            above if above == 0 || gamma == 1 => above,
            above => {
                let ratio = Fx::from_bits(above << (Fx::FRAC_NBITS - BITS));
                fraction(exp2(log2(ratio).saturating_mul(gamma)), 1)
            }
        };
    }
}

/// The candidate to step toward, and the one to branch toward.
fn choose(weights: &[i32], shape: &Shape, random: &mut Random) -> Option<(usize, Option<usize>)> {
    let best_but = |other| {
        (0..weights.len())
            .filter(|&it| Some(it) != other)
            .max_by_key(|&it| weights[it])
    };
    let chosen = match shape.choice {
        Choice::Highest => best_but(None)?,
        Choice::Random => {
            let mut left = i32::from(random.below(weights.iter().sum::<i32>() as u16));
            weights.iter().position(|weight| {
                left -= weight;
                left < 0
            })?
        }
    };
    // Of two candidates, one always weighs nothing.
    let ties = |&it: &usize| {
        weights.len() > 2 && (weights[chosen] - weights[it]).abs() <= fraction(shape.tie, 1)
    };
    Some((chosen, best_but(Some(chosen)).filter(ties)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lightning::Grid;

    fn weights(mut potentials: [i32; 3], gamma: i32) -> [i32; 3] {
        weigh(&mut potentials, Fx::ONE * gamma);
        potentials
    }

    #[test]
    fn the_worked_probabilities_hold() {
        let shape = Shape {
            choice: Choice::Random,
            ..Shape::PAPER
        };
        for (gamma, expected) in [(1, [0, 2500, 7500]), (2, [0, 1000, 9000])] {
            let (weights, mut random) = (weights([-3277, -1638, 1638], gamma), Random::new(1));
            let mut counts = [0_i32; 3];
            for _ in 0..10_000 {
                counts[choose(&weights, &shape, &mut random).unwrap().0] += 1;
            }
            for i in 0..3 {
                let exact = weights[i] * 10_000 / weights.iter().sum::<i32>();
                assert!(exact.abs_diff(expected[i]) <= 4, "{weights:?}");
                assert!(counts[i].abs_diff(expected[i]) < 130, "{counts:?}");
            }
        }
        assert_eq!(weights([-5; 3], 2), [WHOLE; 3]);
    }

    #[test]
    fn a_near_tie_branches() {
        let pick = |it| choose(&weights(it, 1), &Shape::PAPER, &mut Random::new(0));
        assert_eq!(pick([100, 195, 200]), Some((2, Some(1))));
        assert_eq!(pick([100, 190, 200]), Some((2, None)));
    }

    #[test]
    fn steps_are_normally_distributed() {
        let mut memory = [0; Field::words(4)];
        let mut field = Field::new(Grid::new(Vec3::ZERO, Fx::ONE, 4), &mut memory).unwrap();
        field.aim(Vec3::Y, Vec3::ZERO);
        let mut leader = Leader::new(&field, &Shape::PAPER, 3);
        let (mean, deviation) = (leader.height / 2, leader.height as u32 / 8);
        for (deviations, expected) in [(1, 6827_usize), (2, 9545)] {
            let steps = (0..10_000).map(|_| leader.step_length());
            let within = steps
                .filter(|it| it.abs_diff(mean) <= deviations * deviation)
                .count();
            assert!(within.abs_diff(expected) < 150, "{within}");
        }
    }
}

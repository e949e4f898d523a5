//! A rigid body that falls on the sand, is pushed back by it, and topples.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::field::AROUND;
use super::tool::{Shape, nearest};
use super::triple::Triple;
use crate::math::{Affine, Direction, Fx, Quaternion, Vec3, wide};

/// With all of its footprint down, the ground bears so many times a body's weight.
const BEARING: i32 = 14;
/// After falling for so many steps, a body splashes.
const STRIKING: i32 = 8;
/// A column within this of the ground touches it.
const TOUCHING: i32 = 24;
/// So many steps of barely moving put a body to rest.
const CALM_STEPS: u32 = 24;
/// It rests after so many steps on the ground in any case.
const MOST_STEPS: u32 = 480;

/// The tool, when nothing holds it. Its centre of mass is the shape's pivot.
///
/// ```
/// # use halation_core::geometry::{Cluster, Mesh};
/// # use halation_core::math::{Affine, Quaternion, Vec3};
/// # use halation_core::sand::{Body, Capacity, Physics, Sandbox, Shape};
/// const BOX: Capacity = Capacity { side: 32, tool_side: Shape::side(6), elements: 30, grains: 60 };
/// let (mut memory, mut scratch) = ([0; BOX.words()], [0; BOX.scratch_words()]);
/// let mut sandbox = Sandbox::open(&BOX, &Physics::default(), &mut memory, &mut scratch).unwrap();
/// sandbox.fill(0, |_| 8 * 256);
/// # let wedge = Mesh {
/// #     exponent: 2,
/// #     clusters: &[Cluster::whole(3, 1)],
/// #     positions: &[[-30000, 0, -30000], [30000, 0, -30000], [0, 0, 30000]],
/// #     triangles: &[[0, 1, 2]],
/// #     ..Mesh::EMPTY
/// # };
/// # let shape = Shape { parts: &|part| (part == 0).then_some((wedge, Affine::IDENTITY)), radius: 6 };
/// let mut body = Body::new(Vec3::from_ints(16, 30, 16), Quaternion::IDENTITY);
/// while !body.is_at_rest() {
///     sandbox.step_with(&mut body, &shape);
/// }
/// assert!(body.position.y < 16);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    /// In cells.
    pub position: Vec3,
    /// In cells a step, up to 16 along each axis.
    pub velocity: Vec3,
    /// How it is turned.
    pub orientation: Quaternion,
    /// In radians a step, up to 1/4 about each axis.
    pub spin: Vec3,
    /// Over the sand's, from 1/4 to 16.
    pub density: Fx,
    /// In elements.
    mass: i32,
    /// The moment of inertia over the mass, in square cells. It is the same about every axis.
    gyration: i32,
    /// Downward, before the sand last pushed back.
    speed_before: i32,
    steps_down: u32,
    calm_steps: u32,
}

impl Body {
    /// A body that starts to fall, twice as dense as the sand.
    pub fn new(position: Vec3, orientation: Quaternion) -> Self {
        Self {
            position,
            orientation,
            density: Fx::ONE * 2,
            ..Self::default()
        }
    }

    /// Whether it has reached the sand.
    pub const fn has_landed(&self) -> bool {
        self.steps_down > 0
    }

    /// Whether it has stopped for good. Stepping it then costs nothing.
    pub const fn is_at_rest(&self) -> bool {
        self.calm_steps >= CALM_STEPS || self.steps_down >= MOST_STEPS
    }

    /// `arm` is from its centre, in 256ths of a cell.
    pub(super) fn velocity_at(&self, arm: Triple) -> Triple {
        Triple::of(self.velocity) + Triple::of(self.spin).cross(arm, 8)
    }

    /// Adds a change of velocity, and its moment with the arm in cells.
    fn kick(&mut self, push: Triple, moment: Triple) {
        let turn = Triple(moment.0.map(|it| it / self.gyration.max(1)));
        self.velocity = (Triple::of(self.velocity) + push)
            .within(16 << 16)
            .to_vec3();
        self.spin = (Triple::of(self.spin) + turn).within(1 << 14).to_vec3();
    }
}

impl Sandbox<'_> {
    /// [`Self::step`], with a body as the tool. Just before it lands fast, the ground under it
    /// becomes a [bed of elements](Self::lay_bed).
    pub fn step_with(&mut self, body: &mut Body, shape: &Shape<'_>) {
        if body.is_at_rest() {
            return self.step();
        }
        let turn = Affine::rotation(body.orientation);
        if body.mass == 0 || self.has_outgrown_spans(shape, &turn) {
            self.set_spans(shape, &turn);
        }
        self.weigh(body, shape);
        body.kick(Triple([0, -self.laws.gravity, 0]), Triple::ZERO);
        let fall = -body.velocity.y.to_bits();
        // It has slowed since it went as deep as it is now.
        let is_fast = body.speed_before > STRIKING * self.laws.gravity;
        self.state.impact = if is_fast { body.speed_before } else { 0 };
        self.place_tool(body.position);
        (body.position, body.speed_before, self.state.impact) = (self.tool.pose.position, fall, 0);
        self.foresee_landing(body);
        self.bear(body);
        if self.state.elements > 0 {
            self.move_elements_with(Some(body));
            self.thin_elements();
        } else {
            body.position = body.position + body.velocity;
        }
        self.keep_inside(body);
        let half_turn = Quaternion {
            vector: Direction::from_bits((Triple::of(body.spin) << 7).0),
            ..Quaternion::IDENTITY
        };
        body.orientation = (half_turn * body.orientation).normalized();
        let speed = Triple::of(body.velocity).size()
            + Triple::of(body.spin).size() * i32::from(shape.radius.min(Shape::MAX_RADIUS));
        let is_calm =
            body.has_landed() && self.state.elements == 0 && speed < 2 * self.laws.gravity;
        body.calm_steps = if is_calm { body.calm_steps + 1 } else { 0 };
        body.steps_down += u32::from(body.has_landed());
        self.settle();
    }

    /// Whether a shape has turned so far since its spans were made that they are a third of a cell out.
    fn has_outgrown_spans(&self, shape: &Shape<'_>, turn: &Affine) -> bool {
        let pose = &self.tool.pose;
        let change = |i: usize| Triple(*turn.rows[i].bits()) - Triple(*pose.turn.rows[i].bits());
        let most = (0..3).map(|i| change(i).size() >> 16).fold(0, i32::max);
        pose.has_spans == 0 || most * i32::from(shape.radius) > 85
    }

    fn weigh(&self, body: &mut Body, shape: &Shape<'_>) {
        if body.mass > 0 {
            return;
        }
        let (mut volume, mut area, bits) = (0, 0, self.laws.element_bits);
        for column in self.tool.spanned().cells() {
            let spans = self.tool.columns[self.tool.index(column)].iter();
            let height: i32 = spans
                .map(|it| i32::from(it.top) - i32::from(it.bottom))
                .sum();
            (volume, area) = (volume + (height >> 8), area + i32::from(height > 0));
        }
        let density = body.density.to_bits().clamp(1 << 14, 16 << 16);
        let mass = wide::descale(wide::product(volume, density), 16 + 3 * bits as i32);
        // Any lighter, and the elements under it would shake it apart.
        body.mass = mass.max(area >> (2 * bits - 1)).max(4);
        body.gyration = (i32::from(shape.radius.min(Shape::MAX_RADIUS)).pow(2) / 3).max(1);
    }

    /// Each column that holds something: its arm from the pivot, and its height over the ground.
    fn clearances(&self) -> impl Iterator<Item = (Triple, i32)> {
        let (corner, half) = (self.tool.corner(), self.tool.pose.side / 2);
        self.tool.spanned().cells().filter_map(move |[x, z]| {
            let underside = self.tool.underside[self.tool.index([x, z])];
            let ground = self.ground.at([corner[0] + x, corner[1] + z]);
            let arm = Triple([(x - half) << 8, underside.into(), (z - half) << 8]);
            (underside < i16::MAX).then(|| (arm, self.tool.height() + arm.0[1] - ground))
        })
    }

    fn foresee_landing(&mut self, body: &mut Body) {
        let fall = -body.velocity.y.to_bits();
        if !body.has_landed()
            && let Some((arm, clearance)) = self.clearances().min_by_key(|&(_, it)| it)
            && clearance <= (fall >> 8) + (256 << self.laws.element_bits)
        {
            body.steps_down = 1;
            if fall > STRIKING * self.laws.gravity {
                let Triple([x, _, z]) = Triple::of(body.position) + (arm << 7);
                self.lay_bed([nearest(x), nearest(z)]);
            }
        }
    }

    /// The ground pushes at the rim of what touches it, as hard as that area bears and no harder.
    fn bear(&self, body: &mut Body) {
        let mut rim = [(i32::MIN, Triple::ZERO); AROUND.len()];
        let (mut footprint, mut touching) = (0, 0);
        for (arm, clearance) in self.clearances() {
            footprint += 1;
            if clearance <= TOUCHING {
                touching += 1;
                for (farthest, [x, z]) in rim.iter_mut().zip(AROUND) {
                    let reach = arm.0[0] * x + arm.0[2] * z;
                    if reach > farthest.0 {
                        *farthest = (reach, arm);
                    }
                }
            }
        }
        if touching == 0 {
            return;
        }
        let is_on_rock = self.tool.height() + self.tool.pose.lowest <= TOUCHING;
        let share = if is_on_rock {
            1 << 12
        } else {
            (touching << 8) / footprint
        };
        let most = (((self.laws.gravity * BEARING) >> 8) * share) / rim.len() as i32;
        let mut borne = [0; AROUND.len()];
        // Opposite sides take turns, and go round again, so that none of them is favoured.
        for turn in 0..3 * rim.len() {
            let (arm, borne) = (rim[turn % rim.len()].1, &mut borne[turn % rim.len()]);
            let Triple([x, y, z]) = body.velocity_at(arm);
            let Triple([across, up, down]) = arm >> 8;
            let give =
                |squared_arm: i32| (body.gyration << 8) / (body.gyration + squared_arm).max(1);
            let lift = ((-y >> 1) * give(across * across + down * down)) >> 8;
            let lift = lift.clamp(-*borne, most - *borne);
            *borne += lift;
            let grip = Triple([-x, 0, -z]).times(give(across * across + up * up + down * down), 9);
            let grip = grip.within(*borne / 3);
            let push = grip + Triple([0, lift, 0]);
            body.kick(push, (arm >> 6).cross(push, 2));
        }
        // Ploughing takes the rest.
        body.spin = Triple::of(body.spin).times(63, 6).to_vec3();
    }

    /// Applies a substep's force and torque from the elements, and moves on by that substep.
    pub(super) fn push_back(&self, body: &mut Body, force: Triple, torque: Triple) {
        let per_mass = (1 << 24) / body.mass.max(1);
        let shift = 24 - self.laws.speed_bits() as i32;
        let scale =
            |it: Triple| Triple(it.0.map(|it| wide::descale(wide::product(it, per_mass), shift)));
        body.kick(scale(force), scale(torque));
        body.position =
            body.position + (Triple::of(body.velocity) >> self.laws.substep_bits).to_vec3();
    }

    fn keep_inside(&self, body: &mut Body) {
        let (filled, half) = (self.tool.spanned(), self.tool.pose.side / 2);
        let (mut position, mut velocity) = (body.position.to_array(), body.velocity.to_array());
        for (i, axis) in [0, 2].into_iter().enumerate() {
            let least = Fx::ONE * (1 + half - filled.low[i]);
            let most = Fx::ONE * (self.ground.grid.side() - 1 + half - filled.high[i]);
            if !(least..=most).contains(&position[axis]) {
                (position[axis], velocity[axis]) = (position[axis].min(most).max(least), Fx::ZERO);
            }
        }
        (body.position, body.velocity) = (position.into(), velocity.into());
    }
}

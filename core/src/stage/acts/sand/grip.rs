//! How each kind of tool answers a hand. Lengths are in cells.

use bytemuck::{Pod, Zeroable};

use crate::cartridge::sand::ToolRecord;
use crate::math::{Affine, Angle, Direction, Factor, Fx, Quaternion, Vec3};
use crate::sand::{Body, Sandbox, Shape};

const DIGGING: Angle = Angle::from_degrees(84);
const POURING: Angle = Angle::from_degrees(128);
/// What is dropped leans by this much, so that it topples.
const LEAN: Angle = Angle::from_degrees(20);
/// The most that a tool turns, and tips, in a tick.
const FASTEST_TURN: Angle = Angle::from_degrees(7);
const FASTEST_TIP: Angle = Angle::from_degrees(3);
/// A footstep goes down for half of so many ticks, and up for the rest.
const STEP_TICKS: u32 = 14;

/// What the user, or the demonstration, asks for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Hand {
    /// x and z.
    pub target: [Fx; 2],
    pub tip: Angle,
    pub is_down: u32,
    /// In this tick, though it may be up again.
    pub has_pressed: u32,
}

/// The box that a tool works in.
pub struct Site {
    pub side: Fx,
    pub level: Fx,
    pub coarseness: u8,
    /// A board steps the sand only in every other tick, since it shows no more.
    pub is_skipped: bool,
}

/// A tool in the hand. All zeros is one that has just been picked up.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Grip {
    place: [Fx; 2],
    /// Its lowest point, over the sand's level.
    height: Fx,
    heading: Angle,
    tip: Angle,
    /// How far a wheel has turned.
    roll: Angle,
    /// How far a foot has come since its last print, and how far it is to the right.
    stride: Fx,
    sway: Fx,
    step_ticks: u32,
    is_left: u32,
    is_pouring: u32,
    is_loose: u32,
    body: Body,
    /// What the sandbox was last given. The translation holds the coarseness.
    shaped: Affine,
}

/// A tool's measures, whatever its record holds.
struct Build {
    extent: [Fx; 3],
    radius: Fx,
    depth: Fx,
}

impl Site {
    pub fn step(&self, sandbox: &mut Sandbox<'_>) {
        if !self.is_skipped {
            sandbox.step();
        }
    }
}

impl Grip {
    pub const fn has_fallen(&self) -> bool {
        self.is_loose != 0 && self.body.has_landed()
    }

    /// Moves the tool, and steps the sand. Returns its pose, and whether it pressed any.
    pub fn work(
        &mut self,
        hand: &Hand,
        tool: &ToolRecord,
        shape: &Shape<'_>,
        site: &Site,
        sandbox: &mut Sandbox<'_>,
    ) -> (Affine, bool) {
        let radius = Fx::from_num(tool.radius.clamp(1, Shape::MAX_RADIUS)).min(site.side / 2);
        let build = Build {
            extent: tool
                .extent
                .to_array()
                .map(|it| it.clamp(Fx::ONE / 2, radius)),
            radius,
            depth: tool.depth.clamp(Fx::ZERO, site.level),
        };
        let target = hand.target.map(|it| it.clamp(radius, site.side - radius));
        let is_new = self.shaped == Affine::zeroed();
        if is_new {
            (self.place, self.height) = (target, radius * 2);
        }
        let turn = match tool.kind {
            ToolRecord::SCOOP => self.scoop(hand, target, &build, site, sandbox),
            ToolRecord::STAMP => self.stamp(hand, target, &build, site),
            ToolRecord::ROLL => self.wheel(hand, target, &build, site),
            _ => return self.fall(hand, target, tool.density, shape, site, sandbox),
        };
        let shaped = Affine {
            translation: Vec3::X * Fx::from(site.coarseness),
            ..turn
        };
        let is_felt = is_new || !site.is_skipped;
        let has_turned = is_felt && core::mem::replace(&mut self.shaped, shaped) != shaped;
        match tool.kind {
            _ if !has_turned => {}
            ToolRecord::SCOOP => sandbox.set_spans(shape, &turn),
            _ => sandbox.set_underside(shape, &turn, site.coarseness),
        }
        // A wheel's lowest point hops from one tread to the next.
        let below = match tool.kind {
            ToolRecord::ROLL => build.extent[1] * self.tip.cos().abs().to_num::<Fx>(),
            _ => sandbox.tool_reach(),
        };
        let aside = Affine::rotation_y(self.heading)
            * Vec3::new(Fx::ZERO, site.level + self.height + below, self.sway);
        let position = Vec3::new(self.place[0], Fx::ZERO, self.place[1]) + aside;
        let pressed = match tool.kind {
            _ if !is_felt || !has_turned && position == sandbox.tool_position() => 0,
            // What rolls does not slide, and a sweep would wipe its tread.
            ToolRecord::SCOOP | ToolRecord::STAMP if !is_new => sandbox.drag_tool(position),
            _ => sandbox.place_tool(position),
        };
        site.step(sandbox);
        (
            Affine {
                translation: position,
                ..turn
            },
            pressed > 256,
        )
    }

    /// A press digs, or pours if there is something to pour. Tipping it by hand overrides both.
    fn scoop(
        &mut self,
        hand: &Hand,
        target: [Fx; 2],
        build: &Build,
        site: &Site,
        sandbox: &Sandbox<'_>,
    ) -> Affine {
        if hand.has_pressed != 0 {
            let [length, _, width] = build.extent.map(|it| it.ceil().to_num::<u64>());
            let is_full = sandbox.carried() > length * width * 384;
            self.is_pouring = (is_full && hand.tip == Angle::ZERO).into();
        }
        let (tip, height) = match (hand.is_down, self.is_pouring) {
            (0, _) => (Angle::ZERO, build.radius * 3 / 4),
            (_, 0) => (DIGGING, -build.depth),
            _ => (POURING, build.radius * 3 / 2),
        };
        let tip = if hand.tip == Angle::ZERO {
            tip
        } else {
            hand.tip
        };
        // It slows as it pours, and rights itself before it rises.
        let pace = if self.tip > DIGGING && tip > self.tip {
            Angle::from_degrees(1).half()
        } else {
            FASTEST_TIP
        };
        self.tip = self.tip + (tip - self.tip).clamp(-pace, pace);
        if height < self.height || self.tip <= DIGGING.half() || self.tip <= tip {
            self.height = ease(self.height, height, site.side / 200);
        }
        self.approach(target, build, site, height < 0);
        Affine::rotation_y(self.heading) * Affine::rotation_z(-self.tip)
    }

    /// A press makes a print, and so does each stride while it lasts.
    fn stamp(&mut self, hand: &Hand, target: [Fx; 2], build: &Build, site: &Site) -> Affine {
        let [length, _, width] = build.extent;
        let (up, is_due) = (
            length / 2,
            hand.is_down != 0 && self.stride >= length * 5 / 3,
        );
        if self.step_ticks == 0 && (is_due || hand.has_pressed != 0) {
            (self.step_ticks, self.stride) = (STEP_TICKS, Fx::ZERO);
        }
        if self.step_ticks == 0 {
            self.stride = (self.stride + self.approach(target, build, site, true)).min(length * 2);
            self.sway = ease(
                self.sway,
                if self.is_left != 0 { -width } else { width } * 5 / 4,
                width,
            );
            self.height = ease(self.height, up, site.side);
            self.tip = self.tip + (hand.tip - self.tip).clamp(-FASTEST_TIP, FASTEST_TIP);
        } else {
            self.step_ticks -= 1;
            let (goal, left) = match self.step_ticks.checked_sub(STEP_TICKS / 2 + 1) {
                Some(left) => (-build.depth, left),
                None if self.step_ticks > STEP_TICKS / 3 => (-build.depth, 0),
                None => (up, self.step_ticks),
            };
            self.height += (goal - self.height) / (left as i32 + 1);
            self.is_left ^= u32::from(self.step_ticks == 0);
        }
        let foot = Affine::scale(Direction::from_ints(1, 1, 1 - 2 * self.is_left as i32));
        Affine::rotation_y(self.heading) * Affine::rotation_z(-self.tip) * foot
    }

    fn wheel(&mut self, hand: &Hand, target: [Fx; 2], build: &Build, site: &Site) -> Affine {
        let (radius, before) = (build.extent[1], self.place);
        let height = if hand.is_down != 0 {
            -build.depth
        } else {
            radius / 2
        };
        self.height = ease(self.height, height, site.side / 64);
        self.approach(target, build, site, true);
        if self.height < 0 {
            // On the ground it goes only the way that it points.
            let (sin, cos) = self.heading.sin_cos();
            let ahead = [cos, -sin].map(|it| it.to_num::<Fx>());
            let advance: Fx = (0..2).map(|i| (self.place[i] - before[i]) * ahead[i]).sum();
            let advance = advance.clamp(Fx::ZERO, radius / 4);
            self.place =
                [0, 1].map(|i| (before[i] + advance * ahead[i]).clamp(Fx::ZERO, site.side));
            let rolling = (radius - build.depth / 2).max(Fx::ONE);
            self.roll =
                self.roll - Angle::from_turns(Factor::from_num(advance / rolling * Fx::FRAC_1_TAU));
        }
        self.tip = self.tip + (hand.tip.half().half() - self.tip).clamp(-FASTEST_TIP, FASTEST_TIP);
        Affine::rotation_y(self.heading)
            * Affine::rotation_x(self.tip)
            * Affine::rotation_z(self.roll)
    }

    /// A press lets go, and once it has landed another picks it up.
    fn fall(
        &mut self,
        hand: &Hand,
        target: [Fx; 2],
        density: Fx,
        shape: &Shape<'_>,
        site: &Site,
        sandbox: &mut Sandbox<'_>,
    ) -> (Affine, bool) {
        self.shaped = Affine::IDENTITY;
        if hand.has_pressed != 0 && self.has_fallen() {
            let Vec3 { x, y, z } = self.body.position;
            (self.is_loose, self.place, self.height) = (0, [x, z], y - site.level);
            sandbox.remove_tool();
        } else if hand.has_pressed != 0 && self.body.density != 0 {
            self.is_loose = 1;
        }
        if self.is_loose != 0 && !site.is_skipped {
            sandbox.step_with(&mut self.body, shape);
        } else if self.is_loose == 0 {
            self.place = [0, 1].map(|i| ease(self.place[i], target[i], site.side / 32));
            self.height = ease(self.height, site.side * 3 / 8, site.side / 64);
            self.tip = self.tip + (hand.tip - self.tip).clamp(-FASTEST_TIP, FASTEST_TIP);
            let position = Vec3::new(self.place[0], site.level + self.height, self.place[1]);
            self.body = Body::new(position, Quaternion::about(-Direction::Z, LEAN + self.tip));
            self.body.density = density;
            site.step(sandbox);
        }
        let pose = Affine {
            translation: self.body.position,
            ..Affine::rotation(self.body.orientation)
        };
        (
            pose,
            self.has_fallen()
                && sandbox.elements().next().is_some()
                && self.body.velocity.y < -site.side / 1024,
        )
    }

    /// Goes part of the way to a target, perhaps turning to face it. Returns how far it went.
    fn approach(&mut self, target: [Fx; 2], build: &Build, site: &Site, steers: bool) -> Fx {
        let [x, z] = [0, 1].map(|i| target[i] - self.place[i]);
        let distance = x.hypot(z);
        if distance < Fx::ONE / 16 {
            return Fx::ZERO;
        }
        if steers && distance > build.radius / 16 {
            let turns = (Angle::atan2(-z, x) - self.heading).turns;
            let shortest = Angle::from_turns(Factor::from_bits(turns.to_bits() << 8 >> 8));
            self.heading = self.heading + shortest.half().clamp(-FASTEST_TURN, FASTEST_TURN);
        }
        let step = (distance / 4).min(site.side / 48);
        self.place = [
            self.place[0] + x * (step / distance),
            self.place[1] + z * (step / distance),
        ];
        step
    }
}

/// A quarter of the way but no more than `most`, and the last bit at once so that it comes to rest.
fn ease(from: Fx, to: Fx, most: Fx) -> Fx {
    if from.dist(to) < Fx::ONE / 16 {
        to
    } else {
        from + ((to - from) / 4).clamp(-most, most)
    }
}

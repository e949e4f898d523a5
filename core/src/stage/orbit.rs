//! The camera that the user moves.

use super::hands::{Gestures, Touch};
use super::{Buttons, Grip, Pointer, Preset};
use crate::cartridge::{CameraRecord, Cycle};
use crate::geometry::{Camera, Projection};
use crate::math::{Affine, Angle, Fx, Vec3, exp2};

/// For a drag across half the frame.
const DRAG_TURN: Angle = Angle::from_degrees(100);
/// For each tick that an arrow is held.
const BUTTON_TURN: Angle = Angle::from_degrees(2);
const STRAIGHT_DOWN: Angle = Angle::from_degrees(90);

// Zoom is the base-2 logarithm of how much closer the camera is.
const NOTCH_ZOOM: Fx = Fx::lit("0.2");
const BUTTON_ZOOM: Fx = Fx::lit("0.03");
const FARTHEST_ZOOM: Fx = Fx::lit("-3");
const NEAREST_ZOOM: Fx = Fx::lit("7");

/// The periods, in ticks, of an off-axis eye's drift across and up.
const DRIFT_PERIODS: [u32; 2] = [720, 360];

/// The controls that a scene takes from the camera.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Claims {
    pub drag: bool,
    /// A press and release in one place, which otherwise focuses the lens.
    pub click: bool,
    pub wheel: bool,
}

/// Where the user has put the camera. The frame's size has no part in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orbit {
    start: CameraRecord,
    target: Vec3,
    yaw: Angle,
    pitch: Angle,
    zoom: Fx,
    wanted_zoom: Fx,
    /// Whether the user has turned or moved the camera, which then stops turning by itself.
    touched: bool,
    pointer: Option<Pointer>,
    /// An off-axis eye's place, from -1 to 1 of its sway.
    eye: [Fx; 2],
}

impl Orbit {
    pub fn new(start: CameraRecord) -> Self {
        Self {
            start,
            target: start.target,
            yaw: start.yaw,
            pitch: start.pitch,
            zoom: Fx::ZERO,
            wanted_zoom: Fx::ZERO,
            touched: false,
            pointer: None,
            eye: [Fx::ZERO; 2],
        }
    }

    /// Moves the camera's own course, and keeps what the user has added to it.
    pub fn direct(&mut self, position: Vec3, target: Vec3, opening: Fx) {
        let (back, before) = (position - target, self.start);
        let level = Vec3::new(back.x, Fx::ZERO, back.z).length();
        let distance = back.length().max(Fx::DELTA * 256);
        self.start = CameraRecord {
            target,
            distance,
            yaw: Angle::atan2(back.x, back.z),
            pitch: Angle::atan2(back.y, level),
            height: distance.saturating_mul(opening),
            ..before
        };
        self.target = self.target + (target - before.target);
        self.yaw = self.yaw + (self.start.yaw - before.yaw);
        self.pitch =
            (self.pitch + (self.start.pitch - before.pitch)).clamp(-STRAIGHT_DOWN, STRAIGHT_DOWN);
    }

    /// `claims` is what the scene keeps for itself.
    pub fn tick(&mut self, gestures: &Gestures, claims: Claims, tick: u32) {
        if gestures.holds(Buttons::RESET) {
            *self = Self::new(self.start);
            return;
        }
        for touch in &gestures.touches {
            self.follow(touch, claims.drag);
        }
        let axis = |more, less| i32::from(gestures.holds(more)) - i32::from(gestures.holds(less));
        let lean = |i: usize| Fx::from(gestures.stick[i]) / 127;
        let across = Fx::ONE * axis(Buttons::RIGHT, Buttons::LEFT) + lean(0);
        let up = Fx::ONE * axis(Buttons::UP, Buttons::DOWN) + lean(1);
        if across != 0 || up != 0 {
            self.turn(BUTTON_TURN * -across, BUTTON_TURN * up);
        }
        let notches = if claims.wheel {
            Fx::ZERO
        } else {
            gestures.wheel.into()
        };
        let closer = NOTCH_ZOOM * notches + BUTTON_ZOOM * axis(Buttons::ZOOM_IN, Buttons::ZOOM_OUT);
        self.wanted_zoom = (self.wanted_zoom + closer).clamp(FARTHEST_ZOOM, NEAREST_ZOOM);
        self.zoom = ease(self.zoom, self.wanted_zoom);
        let wanted_eye = self.wanted_eye(tick);
        self.eye = [0, 1].map(|i| ease(self.eye[i], wanted_eye[i]));
        if !self.touched {
            self.yaw = self.yaw + self.start.turn;
        }
    }

    fn follow(&mut self, &Touch { from, to, .. }: &Touch, is_claimed: bool) {
        self.pointer = Some(to);
        let from = if from.grip == to.grip { from } else { to };
        let [right, up] = [0, 1].map(|i| to.place()[i] - from.place()[i]);
        match (to.grip, is_claimed) {
            (Grip::Hover, _) | (Grip::Primary, true) => {}
            (Grip::Primary, false) | (Grip::Secondary, true) => {
                self.turn(DRAG_TURN * -right, DRAG_TURN * -up)
            }
            (Grip::Secondary, false) => {
                let [across, upward, _] = self.rotation().rows;
                let half_height = self.zoomed(self.start.height) / 2;
                self.target = self.target - (across.times(right) + upward.times(up)) * half_height;
                self.touched = true;
            }
        }
    }

    fn turn(&mut self, yaw: Angle, pitch: Angle) {
        self.yaw = self.yaw + yaw;
        self.pitch = (self.pitch + pitch).clamp(-STRAIGHT_DOWN, STRAIGHT_DOWN);
        self.touched = true;
    }

    fn wanted_eye(&self, tick: u32) -> [Fx; 2] {
        let drift = |period| {
            let phase = Angle::ZERO;
            Cycle { period, phase }.at(tick).sin().to_num::<Fx>() * 3 / 4
        };
        match self.pointer {
            Some(pointer) => pointer
                .position
                .map(|c| Fx::from(c).clamp(-Fx::ONE, Fx::ONE)),
            None => DRIFT_PERIODS.map(drift),
        }
    }

    fn zoomed(&self, length: Fx) -> Fx {
        length.saturating_mul(exp2(-self.zoom))
    }

    /// From the world's directions to the camera's.
    fn rotation(&self) -> Affine {
        Affine::rotation_z(-self.start.roll)
            * Affine::rotation_x(self.pitch)
            * Affine::rotation_y(-self.yaw)
    }

    /// The picture's width over its height.
    pub fn aspect(&self) -> Fx {
        self.start.aspect
    }

    /// The camera for a frame that is `spare` times as high as the picture.
    pub fn camera(&self, spare: Fx, preset: Preset) -> Camera {
        let start = &self.start;
        let full_height = start.height.saturating_mul(spare);
        let height = self.zoomed(full_height);
        let mut distance = self.zoomed(start.distance);
        let mut near = self.zoomed(start.near[usize::from(preset == Preset::Board)]);
        let (projection, setback) = match start.projection {
            CameraRecord::ORTHOGRAPHIC => {
                // Moving would only cut into the scene, so the lens alone zooms.
                (distance, near) = (start.distance, start.near[0]);
                (Projection::Orthographic { height }, distance)
            }
            CameraRecord::OFF_AXIS => {
                let [x, y] = [0, 1].map(|i| self.zoomed(start.sway[i]).saturating_mul(self.eye[i]));
                let eye = Vec3::new(x, y, distance);
                (Projection::OffAxis { eye, height }, Fx::ZERO)
            }
            _ => {
                let fov = Angle::atan2(full_height / 2, start.distance) * 2;
                (Projection::Perspective { fov }, distance)
            }
        };
        let panned = (self.target - start.target).length();
        let mut far = distance.saturating_add(panned).saturating_add(start.reach);
        // An author's far plane suits the author's view. Any other might lose the subject to it.
        if !self.touched && self.zoom == 0 {
            far = far.min(start.far);
        }
        Camera {
            view: Affine::translation(-Vec3::new(Fx::ZERO, Fx::ZERO, setback))
                * self.rotation()
                * Affine::translation(-self.target),
            projection,
            near: near.max(Fx::DELTA * 16),
            far,
        }
    }
}

/// A quarter of the way, and the last bit at once so that the picture comes to rest.
fn ease(from: Fx, to: Fx) -> Fx {
    let rest = (to - from) * 3 / 4;
    if rest.abs() < Fx::DELTA * 128 {
        to
    } else {
        to - rest
    }
}

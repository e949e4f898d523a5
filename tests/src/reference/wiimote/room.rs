//! A pinhole camera and an accelerometer in front of a screen, in metres. The screen's middle is
//! the origin, x is right, y is up, and the user is along z.

use glam::{DQuat, DVec3};

/// In pixels, for a view 42 degrees wide.
const FOCAL_LENGTH: f64 = 1333.8;
const BAR_WIDTH: f64 = 0.2;

/// Where a remote is, and what shines at it.
#[derive(Clone, Debug)]
pub struct Room {
    /// The remote's place.
    pub position: DVec3,
    /// The point of the screen that it aims at, in halves of the screen's height.
    pub aim: [f64; 2],
    /// Clockwise, in degrees.
    pub roll: f64,
    /// The hand's acceleration, in g.
    pub swing: DVec3,
    /// In metres.
    pub half_height: f64,
    /// The bar's left and right ends, and two places for other lights.
    pub lights: [Option<DVec3>; 4],
}

impl Room {
    /// A remote so far from a screen that spans 370 of its pixels, as a Wii expects.
    pub fn new(distance: f64, bar_is_above: bool) -> Self {
        let pixel = distance / FOCAL_LENGTH;
        let height = pixel * if bar_is_above { 115.0 } else { -85.0 };
        let end = |side: f64| Some(DVec3::new(side * BAR_WIDTH / 2.0, height, 0.0));
        Self {
            position: DVec3::Z * distance,
            aim: [0.0; 2],
            roll: 0.0,
            swing: DVec3::ZERO,
            half_height: 185.0 * pixel,
            lights: [end(-1.0), end(1.0), None, None],
        }
    }

    /// A direction of the room as the remote has it: right, up, and backward.
    fn relative(&self, direction: DVec3) -> DVec3 {
        let ahead = DVec3::new(self.aim[0], self.aim[1], 0.0) * self.half_height - self.position;
        let turn = DQuat::from_rotation_y(f64::atan2(-ahead.x, -ahead.z))
            * DQuat::from_rotation_x((ahead.y / ahead.length()).asin())
            * DQuat::from_rotation_z(-self.roll.to_radians());
        turn.inverse() * direction
    }

    /// Each light in the camera's pixels, before rounding, and even if outside its picture.
    pub fn dots(&self) -> [Option<[f64; 2]>; 4] {
        self.lights.map(|light| {
            let seen = self.relative(light? - self.position);
            let scale = FOCAL_LENGTH / -seen.z;
            (scale > 0.0).then_some([512.0 + seen.x * scale, 384.0 + seen.y * scale])
        })
    }

    /// What the accelerometer feels, in g: to the left, backward, and out of the buttons.
    pub fn acceleration(&self) -> [f64; 3] {
        let felt = self.relative(DVec3::Y + self.swing);
        [-felt.x, felt.z, felt.y]
    }
}

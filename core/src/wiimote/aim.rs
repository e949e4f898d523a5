//! From the camera's dots and gravity to a steady place on the screen.

use super::bar::{Pair, Tracker, level};
use super::{Millis, Sample};
use crate::math::{Angle, Fx, Vec3};

/// The camera's pixels from the middle of the screen to its top.
const HALF_HEIGHT: i32 = 185;
/// The distance to the bar in metres, times its span in pixels.
const METRE_SPAN: Fx = Fx::lit("270");
/// The camera's noise and a hand's tremor, in pixels.
const DOT_PLAY: Fx = Fx::lit("6");
/// The accelerometer's noise, in g.
const GRAVITY_PLAY: Fx = Fx::lit("0.16");
/// Beyond this much from 1 g, the remote is being swung and says nothing of gravity.
const SWING: Fx = Fx::lit("0.2");
/// Tilt takes over once the bar has been out of sight so long.
const TILT_AFTER: Millis = 3000;
/// Half-heights of the screen for a whole turn of roll and of pitch: 24 and 20 degrees each.
const TILT_GAINS: [i32; 2] = [15, 18];

/// Where the sensor bar stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bar {
    /// On top of the screen.
    Above,
    /// Under it.
    #[default]
    Below,
}

impl Bar {
    /// How far above the camera's centre it shows when the remote points at the screen's middle.
    const fn offset(self) -> i32 {
        match self {
            Self::Above => 115,
            Self::Below => -85,
        }
    }
}

/// What an [`Aim`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// Both of the bar's lights.
    Bar,
    /// One of them.
    OneLight,
    /// The bar has just gone out of sight, so the aim stays where it was.
    Held,
    /// There is no bar: rolling moves across, and raising the tip moves up.
    #[default]
    Tilt,
}

/// Where a remote points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aim {
    /// Right and up from the screen's middle. 1 is half its height.
    pub position: [Fx; 2],
    /// Clockwise. It is zero with [`Source::Tilt`], where rolling steers.
    pub roll: Angle,
    /// Metres to the bar, or zero with [`Source::Tilt`].
    pub distance: Fx,
    /// How it is known.
    pub source: Source,
}

/// Works out one remote's [`Aim`].
///
/// ```
/// use halation_core::wiimote::{Aimer, Bar, Sample};
///
/// let dots = [Some([450, 299]), None, Some([574, 299]), None];
/// let aim = Aimer::new(Bar::Below).update(&Sample { dots, ..Sample::default() }, 0);
/// assert_eq!(aim.position, [0, 0]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Aimer {
    bar: Bar,
    tracker: Tracker,
    gravity: Vec3,
    /// The steadied bar, and when it was last seen.
    sighting: Option<(Pair, Millis)>,
}

impl Aimer {
    /// One that has seen nothing yet.
    pub fn new(bar: Bar) -> Self {
        Self {
            bar,
            tracker: Tracker::default(),
            gravity: Vec3::Z,
            sighting: None,
        }
    }

    /// Takes the next sample.
    pub fn update(&mut self, sample: &Sample, now: Millis) -> Aim {
        if sample.acceleration.length().dist(Fx::ONE) < SWING {
            self.gravity = steady(self.gravity, sample.acceleration, GRAVITY_PLAY);
        }
        let roll = Angle::atan2(self.gravity.x, self.gravity.z);
        let Some((pair, lights)) = self.tracker.update(&sample.dots, roll, now) else {
            let is_old = |&mut (_, seen): &mut (Pair, Millis)| now.wrapping_sub(seen) > TILT_AFTER;
            self.sighting.take_if(is_old);
            return match self.sighting {
                Some((pair, _)) => self.by_bar(pair, Source::Held),
                None => self.by_tilt(roll),
            };
        };
        let before = self.sighting.map_or(pair, |(before, _)| before);
        let pair = Pair {
            middle: steady(before.middle, pair.middle, DOT_PLAY),
            span: steady(before.span, pair.span, DOT_PLAY),
        };
        self.sighting = Some((pair, now));
        let source = match lights {
            1 => Source::OneLight,
            _ => Source::Bar,
        };
        self.by_bar(pair, source)
    }

    fn by_bar(&self, pair: Pair, source: Source) -> Aim {
        let roll = pair.roll();
        // The bar moves across the picture against the remote.
        let aim = Vec3::from_ints(0, self.bar.offset(), 0) - level(pair.middle, roll);
        Aim {
            position: [aim.x, aim.y].map(|it| it / HALF_HEIGHT),
            roll,
            distance: METRE_SPAN / pair.span.length().max(Fx::ONE),
            source,
        }
    }

    fn by_tilt(&self, roll: Angle) -> Aim {
        let Vec3 { x, y, z } = self.gravity;
        let pitch = Angle::atan2(-y, Vec3::new(x, Fx::ZERO, z).length());
        Aim {
            position: [0, 1].map(|i| ([roll, pitch][i].turns * TILT_GAINS[i]).to_num()),
            ..Aim::default()
        }
    }
}

/// Ignores the smallest moves, eases after middling ones, and follows any of `play` or more at
/// once. So it never trails by as much as `play`, whatever the speed and the report rate.
fn steady(before: Vec3, now: Vec3, play: Fx) -> Vec3 {
    let dead = play / 6;
    let excess = (now - before).length().clamp(dead, play) - dead;
    let share = excess / (play - dead);
    before.lerp(now, share * share)
}

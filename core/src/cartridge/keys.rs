//! Numbers that change with time, or that the user may turn.

use super::NONE;
use super::container::{Span, record};
use crate::math::{Fx, wide};

record! {
    /// A number at a tick, and the curve from there to the next key.
    Key in b"KEYS" {
        /// Later than the key before.
        tick: u32,
        /// The number.
        value: Fx,
        /// The inner points of a cubic Bézier curve, a third and two thirds of the way.
        handles: [Fx; 2],
    }
}

record! {
    /// Some [`Key`]s. Before the first and after the last, the number holds still.
    Track {
        /// The first.
        first_key: u32,
        /// How many.
        key_count: u32,
        /// It starts again after so many ticks, unless this is 0.
        period: u32,
    }
}

impl Track {
    /// No keys.
    pub const EMPTY: Self = bytemuck::zeroed();

    /// The track of the same length that lies `index` tracks later, as y and z follow x.
    pub const fn sibling(self, index: u32) -> Self {
        Self {
            first_key: (self.first_key).saturating_add(self.key_count.saturating_mul(index)),
            ..self
        }
    }

    /// The number at a tick, unless its part of `keys` is empty.
    pub fn at(&self, keys: &[Key], tick: u32) -> Option<Fx> {
        let keys = keys.get(self.first_key as usize..)?;
        let keys = keys.get(..self.key_count as usize)?;
        let tick = tick.checked_rem(self.period).unwrap_or(tick);
        let (passed, coming) = keys.split_at(keys.partition_point(|key| key.tick <= tick));
        let (Some(from), Some(to)) = (passed.last(), coming.first()) else {
            return passed.last().or(coming.first()).map(|key| key.value);
        };
        let part = i64::from(tick.saturating_sub(from.tick)) << 24;
        let t = (part / i64::from(to.tick.saturating_sub(from.tick).max(1))).min(1 << 24) as i32;
        let mut points = [from.value, from.handles[0], from.handles[1], to.value].map(Fx::to_bits);
        for last in (1..4).rev() {
            for i in 0..last {
                let sum = wide::dot(&[points[i], points[i + 1]], &[(1 << 24) - t, t]);
                points[i] = wide::descale(sum, 24);
            }
        }
        Some(Fx::from_bits(points[0]))
    }
}

record! {
    /// A parameter of another record: a plain number, or a [`DialRecord`].
    Dial {
        /// The number, unless the record has keys or the user has turned it.
        value: Fx,
        /// The record, or [`NONE`].
        record: u32,
    }
}

impl Dial {
    /// A number that never changes.
    pub const fn fixed(value: Fx) -> Self {
        Self {
            value,
            record: NONE,
        }
    }
}

record! {
    /// What moves a [`Dial`].
    DialRecord in b"DIAL" {
        /// Its key in the scene file, in UTF-8, such as `dof.focus`. Empty if it is not the user's
        /// to turn.
        name: Span,
        /// The number while there are no keys.
        value: Fx,
        /// The least and the most that the user may turn it to.
        range: [Fx; 2],
        /// What it is a multiple of, or 0 if it may be anything in the range.
        step: Fx,
        /// What a scene file calls the values 0, 1 and so on, with spaces between. Empty for a number.
        words: Span,
        /// Its keyframes.
        track: Track,
    }
}

record! {
    /// Keyframes for the camera. What the user does is added to them.
    CameraPath in b"PATH" {
        /// Where it stands.
        position: [Dial; 3],
        /// What it looks at.
        target: [Dial; 3],
        /// What the picture shows from top to bottom, over the distance to it.
        opening: Dial,
    }
}

//! A bolt's life: the leader, the return stroke and the afterglow.

use crate::math::{Fx, exp2};

/// The curves of the return stroke and the afterglow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Envelope {
    /// The paper's exponentials, scaled so that they meet at 1 and end at 0.
    Smooth,
    /// Just as the paper prints them. The stroke jumps at its peak, and neither ends at 0.
    Printed,
}

/// What a bolt is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Feeling its way. It has come this much of the way, from 0 to 1.
    Leader(Fx),
    /// Glowing and lighting the scene, with this intensity. The peak is about 1.
    ReturnStroke(Fx),
    /// Fading, with this opacity.
    Afterglow(Fx),
}

/// How long each phase lasts, in seconds.
///
/// ```
/// use halation_core::{lightning::{Phase, Timing}, math::Fx};
///
/// assert!(matches!(Timing::PAPER.at(Fx::lit("0.2775")), Some(Phase::ReturnStroke(it)) if it > 0.99));
/// assert_eq!(Timing::PAPER.at(Fx::ONE), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The stepped leader.
    pub leader: Fx,
    /// The return stroke, which peaks after a quarter of this.
    pub stroke: Fx,
    /// The afterglow.
    pub afterglow: Fx,
    /// The curves.
    pub envelope: Envelope,
}

const PEAK: Fx = Fx::lit("0.25");
/// e^-¼ and e^-1.
const AT_PEAK: Fx = Fx::lit("0.7788008");
const AT_END: Fx = Fx::lit("0.3678794");

impl Timing {
    /// The paper's times.
    pub const PAPER: Self = Self {
        leader: Fx::lit("0.18"),
        stroke: Fx::lit("0.39"),
        afterglow: Fx::lit("0.3"),
        envelope: Envelope::Smooth,
    };

    /// The phase so many seconds after the leader set out, unless it is all over.
    pub fn at(&self, seconds: Fx) -> Option<Phase> {
        let mut left = seconds.max(Fx::ZERO);
        let mut progress = |duration: Fx| {
            let progress = (left < duration).then(|| left / duration);
            left = left.saturating_sub(duration).max(Fx::ZERO);
            progress
        };
        (progress(self.leader).map(Phase::Leader))
            .or_else(|| progress(self.stroke).map(|it| Phase::ReturnStroke(self.intensity(it))))
            .or_else(|| progress(self.afterglow).map(|it| Phase::Afterglow(self.opacity(it))))
    }

    fn intensity(&self, progress: Fx) -> Fx {
        let left = decay(progress);
        match (self.envelope, progress <= PEAK) {
            (Envelope::Smooth, true) => (Fx::ONE - left) / (Fx::ONE - AT_PEAK),
            (Envelope::Smooth, false) => (left - AT_END) / (AT_PEAK - AT_END),
            (Envelope::Printed, true) => (Fx::ONE - left) * 2,
            (Envelope::Printed, false) => left * 2 - Fx::ONE / 2,
        }
    }

    fn opacity(&self, progress: Fx) -> Fx {
        match self.envelope {
            Envelope::Smooth => (decay(progress) - AT_END) / (Fx::ONE - AT_END),
            Envelope::Printed => decay(progress),
        }
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self::PAPER
    }
}

fn decay(progress: Fx) -> Fx {
    exp2(-progress * Fx::LOG2_E)
}

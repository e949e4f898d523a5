//! Keyframes, and cross-fading between clips.

use bytemuck::{Pod, Zeroable};

use super::{Bone, Pose};
use crate::math::{Fx, wide};

/// The whole way from one key to the next.
const ONE: i32 = 1 << 14;

/// The keys of one property of one bone.
///
/// Its part of [`Clip::keys`] is `count` rising times, as `u16`s that reach 65,535 at the clip's
/// end, and then `count` values of three numbers, or four for a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Channel {
    /// Where its part starts.
    pub first: u32,
    /// How many keys it has.
    pub count: u32,
    /// Whose it is.
    pub bone: u8,
    /// [`Self::TRANSLATION`], [`Self::ROTATION`] or [`Self::SCALE`].
    pub property: u8,
    /// [`Self::STEP`], [`Self::LINEAR`] or [`Self::CUBIC`].
    pub curve: u8,
    /// A stored number times `2^shift` gives the bits of the [`Pose`]'s.
    pub shift: u8,
}

impl Channel {
    /// [`Pose::translation`].
    pub const TRANSLATION: u8 = 0;
    /// [`Pose::rotation`].
    pub const ROTATION: u8 = 1;
    /// [`Pose::scale`].
    pub const SCALE: u8 = 2;

    /// Each value holds until the next.
    pub const STEP: u8 = 0;
    /// Straight from value to value.
    pub const LINEAR: u8 = 1;
    /// Each value lies between two more: the handles of the Bézier curves before and after it.
    pub const CUBIC: u8 = 2;

    /// `phase` is a time with 8 fraction bits.
    fn sample(&self, keys: &[i16], phase: u32, pose: &mut Pose) -> Option<()> {
        let out: &mut [i32] = match self.property {
            Self::TRANSLATION => bytemuck::cast_mut::<_, [i32; 3]>(&mut pose.translation),
            Self::ROTATION => bytemuck::cast_mut::<_, [i32; 4]>(&mut pose.rotation),
            _ => bytemuck::cast_mut::<_, [i32; 3]>(&mut pose.scale),
        };
        let own = keys.get(self.first as usize..)?;
        let (times, values) = own.split_at_checked(self.count as usize)?;
        let time = |key: &i16| u32::from(*key as u16);
        let passed = times.partition_point(|key| time(key) <= phase >> 8);
        let key = passed.saturating_sub(1);
        let from = time(times.get(key)?);
        let t = match times.get(passed).map(time) {
            Some(to) if to > from && self.curve != Self::STEP => {
                ((phase.saturating_sub(from << 8) << 6) / (to - from)).min(ONE as u32) as i32
            }
            _ => 0,
        };
        let s = ONE - t;
        let (first, weights) = if self.curve == Self::CUBIC {
            let both = (3 * s * t) >> 14;
            let [b, c, d] = [both * s, both * t, ((t * t) >> 14) * t].map(|it| it >> 14);
            (key.checked_mul(3)? + 1, [ONE - b - c - d, b, c, d])
        } else {
            (key, [s, t, 0, 0])
        };
        let (width, values) = (out.len(), values.get(first.checked_mul(out.len())?..)?);
        for (lane, out) in out.iter_mut().enumerate() {
            let terms = values.iter().skip(lane).step_by(width).zip(weights);
            let sum: i32 = terms.map(|(&it, weight)| i32::from(it) * weight).sum();
            *out = wide::descale(sum.into(), 14 - i32::from(self.shift));
        }
        Some(())
    }
}

/// One animation, read in place from flash.
///
/// ```
/// use halation_core::math::{Fx, Vec3};
/// use halation_core::motion::{Channel, Clip, Pose};
///
/// let (property, curve) = (Channel::TRANSLATION, Channel::LINEAR);
/// let rise = Clip {
///     seconds: Fx::ONE * 2,
///     loops: true,
///     channels: &[Channel { first: 0, count: 2, bone: 0, property, curve, shift: 16 }],
///     keys: &[0, -1, 0, 0, 0, 0, 8, 0],
/// };
/// let mut poses = [Pose::at(Vec3::ZERO)];
/// rise.sample(Fx::lit("2.5"), &mut poses);
/// assert!(poses[0].translation.y.dist(Fx::ONE * 2) < 0.001);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    /// How long it is.
    pub seconds: Fx,
    /// Otherwise it holds its last pose.
    pub loops: bool,
    /// Those that point outside `keys` or the poses are left out.
    pub channels: &'a [Channel],
    /// Times and values.
    pub keys: &'a [i16],
}

impl Clip<'_> {
    /// Sets what it animates, so many seconds in, and leaves the rest of `poses` alone.
    pub fn sample(&self, seconds: Fx, poses: &mut [Pose]) {
        self.sample_at(seconds.to_bits().max(0) as u64, poses);
    }

    fn sample_at(&self, time: u64, poses: &mut [Pose]) {
        let end = self.seconds.to_bits().max(1) as u64;
        let time = if self.loops {
            time % end
        } else {
            time.min(end)
        };
        let phase = (time * (u64::from(u16::MAX) << 8) / end) as u32;
        for channel in self.channels {
            if let Some(pose) = poses.get_mut(usize::from(channel.bone)) {
                channel.sample(self.keys, phase, pose);
            }
        }
    }
}

/// Which clip is playing, and which is fading out. Zeroed, it is at the start of clip 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Mixer {
    /// The one that plays, and the one before it.
    clips: [u32; 2],
    /// In 256ths of a tick.
    times: [u32; 2],
    fade_ticks: u32,
    ticks_left: u32,
}

impl Mixer {
    /// The clip that is playing or fading in.
    pub const fn clip(&self) -> u32 {
        self.clips[0]
    }

    /// Starts a clip, and fades to it over so many ticks of 1/60 s.
    pub const fn play(&mut self, clip: u32, fade_ticks: u16) {
        *self = Self {
            clips: [clip, self.clips[0]],
            times: [0, self.times[0]],
            fade_ticks: fade_ticks as u32,
            ticks_left: fade_ticks as u32,
        };
    }

    /// Moves on by a tick, in which the clips run at so many times their own speed.
    pub fn tick(&mut self, speed: Fx) {
        let step = (speed.to_bits().max(0) as u32 + 128) >> 8;
        self.times = self.times.map(|time| time.wrapping_add(step));
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    /// Fills `poses`, with `spare` as working memory of the same length. A number for which `clips`
    /// has none stands for the bones' rest pose.
    pub fn sample<'a>(
        &self,
        bones: &[Bone],
        clips: &dyn Fn(u32) -> Option<Clip<'a>>,
        poses: &mut [Pose],
        spare: &mut [Pose],
    ) {
        let fill = |which: usize, poses: &mut [Pose]| {
            for (pose, bone) in poses.iter_mut().zip(bones) {
                *pose = bone.rest;
            }
            if let Some(clip) = clips(self.clips[which]) {
                clip.sample_at(u64::from(self.times[which]) * 256 / 60, poses);
            }
        };
        fill(0, poses);
        if self.ticks_left == 0 {
            return;
        }
        fill(1, spare);
        let left = ((self.ticks_left << 16) / self.fade_ticks.max(1)).min(1 << 16);
        let left = Fx::from_bits(left as i32);
        let eased = left * left * (Fx::ONE * 3 - left * 2);
        for (pose, earlier) in poses.iter_mut().zip(spare) {
            if pose != earlier {
                *pose = pose.mix(earlier, eased);
            }
        }
    }
}

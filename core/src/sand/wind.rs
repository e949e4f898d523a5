//! Ripples and dunes, grown by saltation and creep (after Nishimori and Ouchi).

use core::ops::Range;

use super::field::{Cell, Field, Region};
use crate::math::{Angle, Fx};

/// Nothing lands on a cell this high, so no height ever wraps.
const CEILING: i16 = 30_000;
/// The most creep, in 4096ths, that leaves a height between those of its neighbours.
const FULL_CREEP: i32 = 341;

/// How sand answers the wind. With `t = tanh(slope_gain × the rise from the cell upwind)`, a cell
/// sends `lift + lift_per_slope × t` a distance of `hop + hop_per_height × h - hop_per_slope × t`.
///
/// Distances are in 256ths of a cell, and amounts in the field's own units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bedform {
    /// How far sand flies from level ground at height 0.
    pub hop: i16,
    /// How much farther it flies from 256 units higher.
    pub hop_per_height: i16,
    /// How much less far it flies from a steep windward face.
    pub hop_per_slope: i16,
    /// How much leaves level ground in a step.
    pub lift: u8,
    /// How much more leaves a steep windward face.
    pub lift_per_slope: u8,
    /// In 65,536ths for each unit of height.
    pub slope_gain: u16,
    /// The share of a difference that creeps to a diagonal neighbour, in 4096ths, up to 341.
    /// Twice as much creeps across an edge.
    pub creep: u16,
    /// The difference across an edge above which sand avalanches.
    pub repose: u16,
    /// The height of bare rock, from which nothing is lifted.
    pub bedrock: i16,
}

impl Bedform {
    /// Straight ripples 7 or 8 cells apart, about a mean height of 0.
    pub const RIPPLES: Self = Self {
        hop: 1280,
        hop_per_height: 512,
        hop_per_slope: 0,
        lift: 64,
        lift_per_slope: 0,
        slope_gain: 0,
        creep: 171,
        repose: u16::MAX,
        bedrock: -CEILING,
    };
    /// The same at 1.4 times the size, which is smoother from close up.
    pub const WIDE_RIPPLES: Self = Self {
        hop: 1810,
        lift: 90,
        creep: 341,
        ..Self::RIPPLES
    };
    /// Small, rounded crescents, from a mean height of 256.
    pub const BARCHANS: Self = Self {
        hop: 768,
        hop_per_height: 0,
        hop_per_slope: 256,
        lift: 128,
        lift_per_slope: 128,
        slope_gain: 256,
        creep: 128,
        repose: u16::MAX,
        bedrock: 0,
    };
    /// Dunes with a long windward side, a sharp crest and a slip face of 32 degrees. A cell is
    /// `2^`[`Self::DUNE_BITS`] units wide.
    pub const DUNES: Self = Self {
        hop: 128,
        hop_per_height: 32,
        hop_per_slope: 0,
        lift: 51,
        lift_per_slope: 51,
        slope_gain: 512,
        creep: 64,
        repose: 635,
        bedrock: 0,
    };
    /// See [`Self::DUNES`].
    pub const DUNE_BITS: u32 = 10;
}

/// One step of wind over a [`Field`]'s heights. It moves sand, and never makes or loses any.
/// Its ripples' wavelength and its dunes' speed are within 5% of the same model's in floats.
///
/// ```
/// use halation_core::math::{Angle, Random};
/// use halation_core::sand::{Bedform, Wind};
///
/// let mut dice = Random::new(1);
/// let mut heights = [0; 64 * 64].map(|_| dice.below(65) as i16 - 32);
/// let mut scratch = [0; 64 * 64];
/// let wind = Wind::new(Bedform::RIPPLES, Angle::from_degrees(30));
/// for _ in 0..200 {
///     wind.blow(&mut heights, 0..64, &mut scratch);
/// }
/// assert!(heights.iter().any(|&crest| crest > 250));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Wind {
    /// What it makes.
    pub form: Bedform,
    /// Where it blows to, from +x toward +z.
    pub toward: Angle,
    /// The share of a whole step, from 0 to 1.
    pub strength: Fx,
    /// Added, in 256ths, before amounts are rounded down. A weak wind needs a new one each step.
    pub dither: u8,
}

impl Wind {
    /// A whole step, rounded to nearest.
    pub const fn new(form: Bedform, toward: Angle) -> Self {
        Self {
            form,
            toward,
            strength: Fx::ONE,
            dither: 128,
        }
    }

    /// [`Self::saltate`] and then [`Self::creep`]. Taking a few `rows` at a time spreads the work.
    /// Returns the cells that may have changed, for drawing.
    pub fn blow(&self, heights: &mut [i16], rows: Range<u16>, scratch: &mut [i16]) -> Region {
        let reached = self.saltate(heights, rows.clone(), scratch);
        self.creep(heights, rows, scratch);
        reached.grown(1)
    }

    /// Lets sand hop downwind from some rows. Nothing happens unless `heights` is a [`Field`]'s
    /// and `scratch` is as long. Returns the cells that may have changed.
    pub fn saltate(&self, heights: &mut [i16], rows: Range<u16>, scratch: &mut [i16]) -> Region {
        let Some((old, rows)) = remember(heights, rows, scratch) else {
            return Region::default();
        };
        let (form, grid, strength) = (&self.form, old.grid, self.share());
        let (sin, cos) = self.toward.sin_cos();
        let [along_x, along_z] = [cos, sin].map(|it| (it.to_bits() + (1 << 15)) >> 16);
        let part = |amount: i32, share: i32| (amount * share + i32::from(self.dither)) >> 8;
        let bedrock = i32::from(form.bedrock.max(-CEILING));
        let mut longest = 0;
        for z in rows.clone() {
            for x in 0..grid.side() {
                let height = old.at([x, z]);
                let mut lift = i32::from(form.lift);
                let mut hop =
                    i32::from(form.hop) + ((height * i32::from(form.hop_per_height)) >> 8);
                if form.slope_gain != 0 {
                    let rise = (height - old.at([x - along_x.signum(), z])) * along_x.abs()
                        + (height - old.at([x, z - along_z.signum()])) * along_z.abs();
                    let steepness = tanh((rise >> 8).clamp(-30_000, 30_000), form.slope_gain);
                    lift += part(steepness, form.lift_per_slope.into());
                    hop -= (steepness * i32::from(form.hop_per_slope)) >> 8;
                }
                let lift = part(lift, strength).min(height - bedrock);
                if lift <= 0 {
                    continue;
                }
                // A hop ends between four cells. Rounding it to one lets weak patterns die out.
                let hop = hop.clamp(0, 1 << 16);
                longest = longest.max(hop);
                let [across, down] = [(hop * along_x) >> 8, (hop * along_z) >> 8];
                let (far, mut landed) = (part(lift, down & 0xff), 0);
                let mut land = |cell: Cell, amount: i32| {
                    let height = &mut heights[grid.index(cell)];
                    if *height < CEILING {
                        *height += amount as i16;
                        landed += amount as i16;
                    }
                };
                let [to_x, to_z] = [x + (across >> 8), z + (down >> 8)];
                for (to_z, amount) in [(to_z, lift - far), (to_z + 1, far)] {
                    let beyond = part(amount, across & 0xff);
                    land([to_x, to_z], amount - beyond);
                    land([to_x + 1, to_z], beyond);
                }
                heights[grid.index([x, z])] -= landed;
            }
        }
        let farthest = (longest * along_z) >> 16;
        Region {
            low: [0, rows.start + farthest.min(0)],
            high: [grid.side(), rows.end + farthest.max(0) + 1],
        }
    }

    /// Lets sand roll downhill, and avalanche where it is too steep. See [`Self::saltate`].
    pub fn creep(&self, heights: &mut [i16], rows: Range<u16>, scratch: &mut [i16]) {
        let Some((old, rows)) = remember(heights, rows, scratch) else {
            return;
        };
        let (grid, creep) = (old.grid, i32::from(self.form.creep).min(FULL_CREEP));
        let [creep, avalanche] = [creep, FULL_CREEP - creep].map(|it| (it * self.share()) >> 4);
        let (repose, dither) = (i32::from(self.form.repose), i32::from(self.dither) << 8);
        let diagonal_repose = (repose * 181) >> 7;
        for z in rows {
            for x in 0..grid.side() {
                let (height, mut lost) = (old.at([x, z]), 0_i16);
                let mut exchange = |cell: Cell, weight: i32, repose: i32| {
                    let drop = height - old.at(cell);
                    let flow = drop.abs() * creep + (drop.abs() - repose).max(0) * avalanche;
                    let amount = (flow * weight + dither) >> 16;
                    let amount = if drop < 0 { -amount } else { amount } as i16;
                    let other = &mut heights[grid.index(cell)];
                    *other = other.wrapping_add(amount);
                    lost = lost.wrapping_add(amount);
                };
                exchange([x + 1, z], 2, repose);
                exchange([x, z + 1], 2, repose);
                exchange([x + 1, z + 1], 1, diagonal_repose);
                exchange([x - 1, z + 1], 1, diagonal_repose);
                let own = &mut heights[grid.index([x, z])];
                *own = own.wrapping_sub(lost);
            }
        }
    }

    /// The strength in 256ths.
    fn share(&self) -> i32 {
        self.strength.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8
    }
}

/// A field to read some rows and the two beside them from, and those of `rows` that it has.
fn remember<'a>(
    heights: &[i16],
    rows: Range<u16>,
    scratch: &'a mut [i16],
) -> Option<(Field<'a>, Range<i32>)> {
    let (field, old) = (Field::new(heights)?, scratch.get_mut(..heights.len())?);
    let rows: Range<i32> = rows.start.into()..field.side().min(rows.end).into();
    for z in rows.start - 1..=rows.end {
        old[field.grid.index([0, z])..][..field.side().into()].copy_from_slice(field.row(z));
    }
    Some((Field::new(old)?, rows))
}

/// In 256ths, of `value × gain / 65,536`.
#[inline(always)]
fn tanh(value: i32, gain: u16) -> i32 {
    /// At every quarter.
    static TABLE: [u8; 14] = [
        0, 63, 118, 163, 195, 217, 232, 241, 247, 250, 253, 254, 255, 255,
    ];
    let at = ((value.abs() * i32::from(gain)) >> 8).min(12 << 6);
    let [from, to] = [0, 1].map(|i| i32::from(TABLE[(at >> 6) as usize + i]));
    let size = from + (((to - from) * (at & 63)) >> 6);
    if value < 0 { -size } else { size }
}

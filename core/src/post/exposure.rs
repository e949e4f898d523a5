//! Exposure and the three-band curve from bytes to bytes, for RGB565 output.

use super::tone::{Curve, Tone};
use crate::image::{Format, Xrgb8888};
use crate::lanes::{Lanes, One, three};

const GAIN_BITS: u32 = 12;
/// Packing drops low bits, which makes 248 the top step of five. Dither spreads the picture evenly
/// over the steps, so it has to put white there. By whether there is dither, then for red and blue
/// and for green.
const WHITES: [[i32; 2]; 2] = [[255; 2], [248, 252]];

static UNDITHERED: [u8; 1024] = three_bands(WHITES[0][0]);
static DITHERED: [[u8; 1024]; 2] = [three_bands(WHITES[1][0]), three_bands(WHITES[1][1])];

/// What becomes of each exposed byte, up to four times white.
const fn three_bands(white: i32) -> [u8; 1024] {
    let (mut bytes, mut level) = ([white as u8; _], 0);
    while level < 2 * 255 {
        let fifths = match level {
            ..128 => 5 * level,
            128..255 => 255 + 3 * level,
            _ => 3 * 255 + level,
        };
        bytes[level as usize] = ((fifths * white + 5 * 255 / 2) / (5 * 255)) as u8;
        level += 1;
    }
    bytes
}

/// One channel through the curve. `level` is below 1,024.
#[inline(always)]
pub fn bend<L: Lanes>(level: L, channel: usize, dither: bool) -> L {
    let table = if dither {
        &DITHERED[channel % 2]
    } else {
        &UNDITHERED
    };
    level.look_up(table, u32::from)
}

/// What each byte of the HDR buffer shows as.
pub struct Exposure {
    /// For red and blue, and for green. One lane reads these, and several do the sums again.
    tables: [[u8; 256]; 2],
    rule: Rule,
    is_halved: bool,
}

#[derive(Clone, Copy)]
struct Rule {
    gains: [i32; 2],
    whites: [i32; 2],
    is_bent: bool,
    dither: bool,
}

impl Rule {
    #[inline(always)]
    fn expose<L: Lanes>(self, byte: L, channel: usize) -> L {
        let level = (byte * self.gains[channel % 2] + (1 << (GAIN_BITS - 1))) >> GAIN_BITS;
        match self.is_bent {
            true => bend(level.min(level.splat(2 * 255)), channel, self.dither),
            false => level.min(level.splat(self.whites[channel % 2])),
        }
    }
}

impl Exposure {
    pub fn new(tone: Tone, has_glow: bool) -> Self {
        let is_halved = has_glow && tone.curve == Curve::ThreeBand;
        let gain = tone.rounded_gain(8) << (GAIN_BITS - 8);
        let is_bent = tone.curve == Curve::ThreeBand && !is_halved;
        let whites = WHITES[usize::from(tone.dither && !is_halved)];
        let rule = Rule {
            gains: match tone.curve {
                Curve::Clamp => whites.map(|white| (gain * white + 127) / 255),
                Curve::ThreeBand => [gain >> u32::from(is_halved); 2],
            },
            whites,
            is_bent,
            dither: tone.dither,
        };
        let mut tables = whites.map(|white| [white as u8; 256]);
        for (channel, table) in tables.iter_mut().enumerate() {
            for (byte, entry) in (0..).zip(table) {
                let level = rule.expose(One(byte), channel).0;
                if level == whites[channel] {
                    break;
                }
                *entry = level as u8;
            }
        }
        Self {
            tables,
            rule,
            is_halved,
        }
    }

    /// Whether 255 is twice white, and the curve is left until the glow has been added.
    pub const fn is_halved(&self) -> bool {
        self.is_halved
    }

    pub const fn dithers(&self) -> bool {
        self.rule.dither
    }

    /// Whether each byte shows as twice itself, up to white.
    pub fn only_doubles(&self) -> bool {
        let Rule {
            gains,
            is_bent,
            dither,
            ..
        } = self.rule;
        gains[0] == 2 << GAIN_BITS && !is_bent && !dither && !self.is_halved
    }

    /// The channels of the first of some pixels.
    #[inline(always)]
    pub fn apply<L: Lanes>(&self, zero: L, pixels: &[u32]) -> [L; 3] {
        if let (1, [pixel, ..]) = (L::COUNT, pixels) {
            let bytes = super::columns::bytes_of(pixel);
            return three!(|i| zero.splat(self.tables[i % 2][bytes[i]].into()));
        }
        let bytes = Xrgb8888::unpack(zero.load_u32(pixels));
        three!(|i| self.rule.expose(bytes[i], i))
    }
}

//! The light that reaches the air at each hour.
//!
//! Hoffman and Preetham light all of the air with one colour, which makes a brown dusk and no
//! night. Twilight's colours come from ozone, from the Earth's shadow, from light that is
//! scattered many times and from the eye's adapting. This table, chosen by eye, stands for them.

use super::atmosphere::degrees;
use super::curves::{Rgb, mix, percent, ramp};

/// The sun's elevation, the fields of [`Daylight`] in per cent, and its fill.
#[rustfmt::skip]
static HOURS: [(i8, [[u8; 3]; 6], u8); 7] = [
    //      low              middle           high             away             lit              shade
    (-18, [[ 11,  14,  23], [ 16,  15,  23], [ 18,  16,  24], [ 11,  14,  23], [ 27,  32,  46], [  5,   6,  11]], 210),
    (-10, [[ 56,  27,  24], [ 52,  26,  37], [ 42,  27,  41], [ 21,  19,  33], [ 38,  26,  40], [ 10,  10,  20]], 175),
    ( -4, [[135,  52,  16], [162,  52,  47], [ 92,  49,  66], [ 66,  37,  50], [108,  48,  42], [ 26,  18,  35]], 135),
    (  1, [[136,  66,  24], [180,  73,  52], [112,  70,  79], [ 98,  57,  60], [122,  70,  45], [ 42,  29,  42]], 105),
    (  7, [[126,  80,  46], [158,  96,  72], [112,  94,  94], [114,  82,  76], [112,  88,  64], [ 52,  46,  55]],  90),
    ( 16, [[112,  96,  84], [124, 104,  94], [104, 104, 104], [110, 100,  98], [104,  97,  87], [ 58,  60,  70]],  78),
    ( 35, [[102, 102, 110], [104, 106, 104], [ 90, 104, 112], [102, 102, 110], [104, 103, 103], [ 62,  68,  80]],  72),
];

pub struct Daylight {
    /// On the air at the horizon below the sun.
    pub low: Rgb,
    /// About 10 degrees above that.
    pub middle: Rgb,
    /// Overhead.
    pub high: Rgb,
    /// At the horizon opposite the sun.
    pub away: Rgb,
    /// A cloud's side that faces the light.
    pub lit: Rgb,
    /// Its other side.
    pub shade: Rgb,
    /// How much of the sky's colour a surface shows. The eye sees more of it in the dark.
    pub fill: i32,
}

impl Daylight {
    pub fn at(rise: i32) -> Self {
        let passed = HOURS[1..HOURS.len() - 1].iter();
        let index = passed.filter(|it| degrees(it.0.into()) <= rise).count();
        let (from, to) = (&HOURS[index], &HOURS[index + 1]);
        let part = ramp(rise, degrees(from.0.into()), degrees(to.0.into()));
        let between = |from: [u8; 3], to: [u8; 3]| {
            let [from, to] = [from, to].map(|color| color.map(|it| percent(it.into())));
            mix(from, to, part)
        };
        let [low, middle, high, away, lit, shade] =
            core::array::from_fn(|i| between(from.1[i], to.1[i]));
        Self {
            low,
            middle,
            high,
            away,
            lit,
            shade,
            fill: between([from.2; 3], [to.2; 3])[0],
        }
    }
}

//! Smooth functions on 0..1 as 32 cubic pieces, read with 32-bit products only.
//!
//! Each piece passes through its function at 0, ¼, ¾ and 1 of its width, which leaves an error of
//! at most `f⁗ / 1536 / 32⁴`. The floats here are the compiler's: only the tables reach a program.

use core::f64::consts::{FRAC_PI_2, LN_2, TAU};

const PIECE_BITS: u32 = 5;
const PIECES: usize = 1 << PIECE_BITS;

/// Each piece's coefficients in Q30, lowest power first.
pub struct Curve([[i32; 4]; PIECES]);

macro_rules! curve {
    (|$x:ident| $value:expr) => {{
        let (mut pieces, mut index) = ([[0; 4]; PIECES], 0);
        while index < PIECES {
            let (mut samples, mut node) = ([0.0, 0.25, 0.75, 1.0], 0);
            while node < samples.len() {
                let $x = (index as f64 + samples[node]) / PIECES as f64;
                samples[node] = $value;
                node += 1;
            }
            pieces[index] = cubic(samples);
            index += 1;
        }
        Curve(pieces)
    }};
}

/// The sine of `x` quarter turns.
pub static SINE: Curve = curve!(|x| sine(x * FRAC_PI_2));
/// The arctangent of `x`, in turns.
pub static ARCTANGENT: Curve = curve!(|x| arctangent(x) / TAU);
/// `2^x`.
pub static POWER: Curve = curve!(|x| exponential(x * LN_2));
/// `log2(1 + x)`.
pub static LOGARITHM: Curve = curve!(|x| 2.0 * odd_series(x / (2.0 + x), 1.0) / LN_2);
/// `1 / sqrt(1 + x)`, and `1 / sqrt(2 + 2x)`.
pub static INVERSE_ROOTS: [Curve; 2] = [
    curve!(|x| 1.0 / root(1.0 + x)),
    curve!(|x| 1.0 / root(2.0 + 2.0 * x)),
];

impl Curve {
    /// The value in Q30 at a fraction in Q32. It is exact at 0, and elsewhere good to 27 bits.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn at(&self, x: u32) -> i32 {
        let [constant, linear, square, cube] = self.0[(x >> (32 - PIECE_BITS)) as usize];
        let t = x << PIECE_BITS;
        // The cube's coefficient has at most 15 bits.
        let sum = square + ((cube * (t >> 16) as i32) >> 16);
        constant + share(linear + share(sum, t), t)
    }
}

/// `value` times a fraction in Q32, to within 2. The value has at most 30 bits.
#[inline(always)]
pub fn share(value: i32, fraction: u32) -> i32 {
    let (high, low) = (value >> 16, value as u32 & 0xffff);
    let (coarse, fine) = (fraction >> 16, fraction & 0xffff);
    high * coarse as i32 + ((high * fine as i32) >> 16) + ((low * coarse) >> 16) as i32
}

const fn cubic([a, b, c, d]: [f64; 4]) -> [i32; 4] {
    const fn bits(value: f64) -> i32 {
        (value * (1 << 30) as f64 + 0.5_f64.copysign(value)) as i32
    }
    [
        bits(a),
        bits((-19.0 * a + 24.0 * b - 8.0 * c + 3.0 * d) / 3.0),
        bits((32.0 * a - 56.0 * b + 40.0 * c - 16.0 * d) / 3.0),
        bits((-16.0 * a + 32.0 * b - 32.0 * c + 16.0 * d) / 3.0),
    ]
}

/// Enough terms or steps for every series here to reach `f64`'s precision.
const TERMS: u32 = 20;

const fn sine(x: f64) -> f64 {
    let (mut sum, mut n) = (1.0, TERMS);
    while n > 0 {
        sum = 1.0 - sum * x * x / (2 * n * (2 * n + 1)) as f64;
        n -= 1;
    }
    sum * x
}

const fn exponential(x: f64) -> f64 {
    let (mut sum, mut n) = (1.0, TERMS);
    while n > 0 {
        sum = 1.0 + sum * x / n as f64;
        n -= 1;
    }
    sum
}

/// `x + sign x³/3 + x⁵/5 + …`: the arctangent, or with a positive sign its hyperbolic twin.
const fn odd_series(x: f64, sign: f64) -> f64 {
    let (mut sum, mut n) = (0.0, TERMS);
    while n > 0 {
        n -= 1;
        sum = 1.0 / (2 * n + 1) as f64 + sign * sum * x * x;
    }
    sum * x
}

/// By way of half the angle, where the series is quick.
const fn arctangent(x: f64) -> f64 {
    2.0 * odd_series(x / (1.0 + root(1.0 + x * x)), -1.0)
}

const fn root(x: f64) -> f64 {
    let (mut guess, mut n) = (x, TERMS);
    while n > 0 {
        guess = (guess + x / guess) / 2.0;
        n -= 1;
    }
    guess
}

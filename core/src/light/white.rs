//! White light from far away on one colour, boiled down for vertices that carry one channel.

use super::Lights;
use super::equation::BRIGHTEST;
use super::unit::{UNIT_BITS, dot};
use crate::lanes::{One, afresh, keep_rolled};
use crate::raster::shaders::General;
use crate::raster::vertex::{FULL, LIGHT, Vertex};

const DROPPED_BITS: u32 = General::LIGHT_BITS - FULL.ilog2();

/// Adds `normal · vector + offset` where that is positive.
#[derive(Clone, Copy, Default)]
struct Beam {
    vector: [i32; 3],
    offset: i32,
}

pub struct White {
    color: i32,
    level: i32,
    beams: heapless::Vec<Beam, { Lights::MAX_SOURCES + 1 }>,
}

impl White {
    /// Light of `level` from all round, on a surface of `color`.
    pub fn new(level: i32, color: i32) -> Self {
        Self {
            color,
            level: reflect(level, color) + (1 << (DROPPED_BITS - 1)),
            beams: heapless::Vec::new(),
        }
    }

    /// Adds light of `strength` from a direction. A hemisphere's is that strong side on.
    #[inline(never)]
    pub fn add(&mut self, toward: &[i32; 3], strength: i32, is_hemisphere: bool) {
        let size = reflect(strength.abs(), self.color);
        let beam = Beam {
            vector: toward.map(|it| (it * size * strength.signum() + (1 << 13)) >> UNIT_BITS),
            offset: i32::from(is_hemisphere) * (size << UNIT_BITS),
        };
        // There is room for every source and the hemisphere.
        self.beams
            .extend(Some(beam).filter(|_| size > 0 && !self.beams.is_full()));
    }

    /// Lights the wanted vertices, from 0 to [`FULL`].
    #[inline(never)]
    pub fn light(
        &self,
        normals: &[[i16; 3]],
        is_wanted: &[u8],
        is_back: bool,
        vertices: &mut [Vertex],
    ) {
        let sign = if is_back { -1 } else { 1 };
        // Most scenes have one beam, which can then stay in registers.
        let (mut first, rest) = match self.beams.split_first() {
            Some((first, rest)) => (*first, rest),
            None => Default::default(),
        };
        first.vector = first.vector.map(|it| it * sign);
        let level = self.level;
        for ((vertex, normal), &is_wanted) in vertices.iter_mut().zip(normals).zip(is_wanted) {
            keep_rolled();
            if is_wanted == 0 {
                continue;
            }
            let mut light = level + first.on(normal, 1);
            if !rest.is_empty() {
                core::hint::cold_path();
                light += rest
                    .iter()
                    .inspect(|_| keep_rolled())
                    .map(|beam| beam.on(afresh(normal), sign))
                    .sum::<i32>();
            }
            vertex.slots[LIGHT] = light.min(FULL << DROPPED_BITS) >> DROPPED_BITS;
        }
    }
}

impl Beam {
    #[inline(always)]
    fn on(&self, normal: &[i16; 3], sign: i32) -> i32 {
        let facing = dot(normal.map(|it| One(it.into())), self.vector.map(One));
        (facing * sign + self.offset).0.max(0) >> UNIT_BITS
    }
}

fn reflect(light: i32, color: i32) -> i32 {
    ((light * color) >> General::LIGHT_BITS).min(BRIGHTEST)
}

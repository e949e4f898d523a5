//! Adding the pixels of a triangle that show to a batch.

use super::Filtered;
use super::batch::{RUNS, Run, is_full};
use crate::lanes::{Kernel, Lanes};
use crate::raster::Triangle;
use crate::raster::vertex::DEPTH;

pub struct Collect<'a, 'f>(pub &'a mut Filtered<'f>, pub &'a Triangle);

impl Kernel for Collect<'_, '_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(kernel, triangle) = self;
        let (plane, count) = (triangle.planes[DEPTH], L::COUNT as i32);
        let ramp = zero.indices() * plane.dx;
        let (mut pixels, mut runs) = (kernel.batch.pixels, kernel.batch.run_count);
        for span in triangle.spans() {
            let (mut index, end) = (span.start as usize, span.end as usize);
            let mut nearness = ramp + plane.at(span.x, span.y);
            let mut places = zero.indices() + span.x.wrapping_add(span.y << 16);
            while index < end {
                let (depth, batch) = (&*kernel.job.depth, &mut *kernel.batch);
                let mut lanes = (1_u32 << (end - index).min(L::COUNT)) - 1;
                if index + L::COUNT > depth.len() {
                    // At the band's end, the spare lanes go before the span.
                    core::hint::cold_path();
                    let spare = index + L::COUNT - depth.len();
                    (index, lanes) = (index - spare, lanes.unbounded_shl(spare as u32));
                    nearness = nearness - plane.dx.wrapping_mul(spare as i32);
                    places = places - spare as i32;
                }
                lanes &= L::bits(nearness.at_least(zero.load_u32(&depth[index..index + L::COUNT])));
                if lanes != 0 {
                    batch.own.set(pixels, places.compress(zero.mask(lanes)));
                    batch
                        .nearness
                        .set(pixels, nearness.compress(zero.mask(lanes)));
                    batch.runs[runs % RUNS] = Run {
                        index: index as u32,
                        lanes,
                    };
                    (pixels, runs) = (pixels + lanes.count_ones() as usize, runs + 1);
                    if is_full(pixels, runs) {
                        core::hint::cold_path();
                        kernel.admit(triangle, pixels, runs);
                        (pixels, runs) = (0, 0);
                    }
                }
                index += L::COUNT;
                (nearness, places) = (nearness + plane.dx.wrapping_mul(count), places + count);
            }
        }
        if pixels > kernel.batch.pixels {
            kernel.admit(triangle, pixels, runs);
        }
    }
}

//! The kernel for filtered textures on 32-bit colour and depth, which is most of a desktop's scene.
//!
//! Such pixels are costly, spans are shorter than a vector, and many are hidden. So the pixels that
//! pass the depth test are packed into a batch, across triangles, and the batch goes through short
//! loops that have full vectors, no branch that depends on the picture, and many texels in flight.
//! That leaves time to divide for perspective, and to choose the mip level, at every pixel.

mod batch;
mod collect;
mod divide;
mod finish;

use bytemuck::Zeroable;

use self::batch::{Batch, is_full};
use self::collect::Collect;
use self::divide::Divide;
use self::finish::Finish;
use super::shaders::General;
use super::vertex::{ALPHA, DEPTH, GLOSS, UV};
use super::{Blend, Canvas, Depth, Fill, Needs, Triangle};
use crate::image::{Filter, Format, Texture};
use crate::lanes::{MOST, Simd};

/// What is drawn, and on what.
struct Job<'a> {
    color: &'a mut [u32],
    depth: &'a mut [u32],
    texture: &'a Texture<'a>,
    emission: [i32; 3],
    blend: Blend,
    /// The end of the slots that it reads.
    slots: usize,
}

pub struct Filtered<'a> {
    job: Job<'a>,
    simd: Simd,
    batch: &'a mut Batch,
}

impl Filtered<'_> {
    /// Lends `draw` this kernel, if it suits the surface and the canvas. Returns whether it does.
    #[inline(always)]
    pub fn lend<F: Format, D: Depth>(
        (surface, shines): (&General<'_>, bool),
        canvas: &mut Canvas<'_, F, D>,
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) -> bool {
        if const { size_of::<F::Word>() == 4 && D::DROPPED_BITS == 0 }
            && let (Some(texture), None) = (surface.texture, surface.emission_texture)
            && texture.filter == Filter::Bilinear
        {
            let job = Job {
                color: bytemuck::cast_slice_mut(canvas.color.pixels_mut()),
                depth: bytemuck::cast_slice_mut(canvas.depth),
                texture,
                emission: surface.emission,
                blend: surface.blend,
                slots: match surface.blend {
                    _ if shines => DEPTH,
                    Blend::Opaque => ALPHA,
                    _ => GLOSS,
                },
            };
            Self::run(job, canvas.simd, draw);
            return true;
        }
        false
    }

    #[inline(never)]
    fn run(job: Job<'_>, simd: Simd, draw: &mut dyn FnMut(&mut dyn Fill)) {
        let mut kernel = Filtered {
            simd: if job.depth.len() < MOST {
                Simd::SCALAR
            } else {
                simd
            },
            job,
            batch: &mut Batch::zeroed(),
        };
        draw(&mut kernel);
        kernel.finish();
    }

    /// Takes in the pixels of a triangle that bring the batch to these counts, and empties it if
    /// it is then full.
    #[inline(never)]
    fn admit(&mut self, triangle: &Triangle, pixels: usize, runs: usize) {
        let first = core::mem::replace(&mut self.batch.pixels, pixels);
        self.batch.run_count = runs;
        self.simd.run(Divide {
            job: &self.job,
            triangle,
            batch: self.batch,
            first,
        });
        if is_full(pixels, runs) {
            self.finish();
        }
    }

    #[inline(never)]
    fn finish(&mut self) {
        self.simd.run(Finish(&mut self.job, self.batch));
        (self.batch.pixels, self.batch.run_count) = (0, 0);
    }
}

impl Fill for Filtered<'_> {
    fn needs(&self) -> Needs {
        Needs {
            slots: UV..self.job.slots,
            has_mips: false,
            repeats: false,
            has_short_depth: false,
            packs: false,
            divides: true,
        }
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.simd.run(Collect(self, triangle));
    }
}

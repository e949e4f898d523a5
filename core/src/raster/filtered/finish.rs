//! From a batch's texture coordinates and light to the band.

use super::Job;
use super::batch::{Batch, PIXELS};
use crate::image::{Format, Texels, Xrgb8888};
use crate::lanes::{Kernel, Lanes, three};
use crate::raster::Blend;
use crate::raster::sampler::{Neighbours, mix};
use crate::raster::shaders::General;
use crate::raster::vertex::{ALPHA, GLOSS, LIGHT, SMALL_BITS, UV};

pub struct Finish<'a, 'j>(pub &'a mut Job<'j>, pub &'a mut Batch);

impl Kernel for Finish<'_, '_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(job, batch) = self;
        let vectors = batch.pixels.min(PIXELS).div_ceil(L::COUNT);
        let edges = find_texels(zero, job, batch, vectors);
        match job.texture.texels() {
            Texels::Direct(colors) => fetch::<L, _>(batch, &edges[..vectors], colors, |it| it),
            Texels::Paletted { indices, palette } => {
                fetch::<L, _>(batch, &edges[..vectors], indices, |it| {
                    palette[usize::from(it)]
                });
            }
        }
        let look = (job.emission, job.blend, job.slots > GLOSS);
        for vector in 0..vectors {
            shade(zero, look, batch, vector * L::COUNT);
        }
        match job.blend {
            Blend::Opaque => lay::<L, true>(zero, job, batch, 0),
            Blend::Mask { cutoff } => lay::<L, true>(zero, job, batch, cutoff),
            Blend::Alpha | Blend::Add => lay::<L, false>(zero, job, batch, 0),
        }
    }
}

/// Turns coordinates into places in the texture, and leaves the filter's weights in their stead.
/// Returns each vector's lanes whose right texels do not follow their left ones.
#[inline(always)]
fn find_texels<L: Lanes>(
    zero: L,
    job: &Job<'_>,
    batch: &mut Batch,
    vectors: usize,
) -> [u16; PIXELS] {
    let (sides, length) = (job.texture.side_bits(0), job.texture.texels().len() as i32);
    let [wrap_u, wrap_v] = job.texture.wrap;
    let mut edges = [0; PIXELS];
    for (vector, edges) in edges.iter_mut().enumerate().take(vectors) {
        let at = vector * L::COUNT;
        // Lanes past the last pixel hold anything.
        let level = batch.own.get(zero, at) & 15;
        let across = (zero.splat(sides[0] as i32) - level).max(zero);
        let down = (zero.splat(sides[1] as i32) - level).max(zero);
        let x = Neighbours::new(batch.slots[0].get(zero, at), across, wrap_u);
        let y = Neighbours::new(batch.slots[1].get(zero, at), down, wrap_v);
        // As in `Texture::level`.
        let left = (zero.splat(-2).shl_each(across + down) & length) + x.texels[0];
        batch.rows[0].set(at, left + y.texels[0].shl_each(across));
        batch.rows[1].set(at, left + y.texels[1].shl_each(across));
        batch.steps.set(at, x.texels[1] - x.texels[0]);
        batch.slots[0].set(at, x.weight);
        batch.slots[1].set(at, y.weight);
        *edges = L::bits(x.texels[0].at_least(x.texels[1])) as u16;
    }
    edges
}

/// Reads two texels at a time, and then mends those at an edge.
#[inline(always)]
fn fetch<L: Lanes, T: Copy>(
    batch: &mut Batch,
    edges: &[u16],
    texels: &[T],
    color: impl Fn(T) -> u32,
) {
    let pair = |start: u32| texels.get(start as usize..(start as usize).wrapping_add(2));
    let count = (edges.len() * L::COUNT).min(PIXELS);
    for (pairs, row) in batch.pairs.iter_mut().zip(&batch.rows) {
        let vectors = pairs[..count].chunks_exact_mut(L::COUNT);
        for (pairs, starts) in vectors.zip(row.0.chunks_exact(L::COUNT)) {
            for (own, &start) in pairs.iter_mut().zip(starts) {
                if let Some(&[left, right]) = pair(start) {
                    *own = [color(left), color(right)];
                }
                // This keeps the compiler from using gather instructions, which take twice as long.
                core::hint::black_box(());
            }
        }
    }
    for (vector, &(mut lanes)) in edges.iter().enumerate() {
        while lanes != 0 {
            let at = (vector * L::COUNT + lanes.trailing_zeros() as usize) % PIXELS;
            for (pairs, row) in batch.pairs.iter_mut().zip(&batch.rows) {
                let texel = |place: u32| texels.get(place as usize).map_or(0, |&it| color(it));
                pairs[at] = [
                    texel(row.0[at]),
                    texel(row.0[at].wrapping_add(batch.steps.0[at])),
                ];
            }
            lanes &= lanes - 1;
        }
    }
}

/// Leaves `0xAARRGGBB` for a vector of pixels.
#[inline(always)]
fn shade<L: Lanes>(
    zero: L,
    (emission, blend, shines): ([i32; 3], Blend, bool),
    batch: &mut Batch,
    at: usize,
) {
    const BITS: u32 = General::LIGHT_BITS;
    let mut texels = [[zero; 2]; 2];
    for (texels, pairs) in texels.iter_mut().zip(&batch.pairs) {
        let words = pairs[at.min(PIXELS - L::COUNT)..].as_flattened();
        *texels = zero.load_u32(words).deal(zero.load_u32(&words[L::COUNT..]));
    }
    let slots = &batch.slots;
    let [alpha, red, green, blue] = mix(texels, [slots[0].get(zero, at), slots[1].get(zero, at)]);
    let albedo = [red, green, blue];
    let mut color = three!(|i| {
        let light = General::fraction(slots[LIGHT - UV + i].get(zero, at));
        ((albedo[i] * light) >> BITS) + (((255 * emission[i]) >> (BITS - 8)) + 0x80)
    });
    if shines {
        color = three!(|i| color[i] + (slots[GLOSS - UV + i].get(zero, at) >> (SMALL_BITS - 8)));
    }
    let mut word = Xrgb8888::pack(three!(|i| color[i].clamp(0, 0xffff)));
    if blend != Blend::Opaque {
        let alpha = alpha * General::fraction(slots[ALPHA - UV].get(zero, at));
        word = word | ((alpha + (1 << (BITS + 7))) >> (BITS + 8)).clamp(0, 255) << 24;
    }
    batch.own.set(at, word);
}

/// Deals the colours out to their runs. Depth is tested again, for triangles of the same batch.
#[inline(always)]
fn lay<L: Lanes, const IS_SOLID: bool>(zero: L, job: &mut Job<'_>, batch: &Batch, cutoff: u8) {
    let (color, depth, blend, mut at) = (&mut *job.color, &mut *job.depth, job.blend, 0);
    for run in batch.runs.iter().take(batch.run_count) {
        let place = run.index as usize..run.index as usize + L::COUNT;
        let (Some(color), Some(depth)) = (color.get_mut(place.clone()), depth.get_mut(place))
        else {
            return;
        };
        let (is_own, old) = (zero.mask(run.lanes), zero.load_u32(color));
        let word = batch.own.get(zero, at).expand(is_own);
        let alpha = word.shr_unsigned(24);
        if IS_SOLID {
            let nearness = batch.nearness.get(zero, at).expand(is_own);
            let held = zero.load_u32(depth);
            let shows =
                is_own & nearness.at_least(held) & alpha.at_least(zero.splat(cutoff.into()));
            L::select(shows, word & 0xff_ffff, old).store_u32(color);
            L::select(shows, nearness, held).store_u32(depth);
        } else {
            let own = Xrgb8888::unpack(word);
            let own = three!(|i| own[i] << 8 | 0x80);
            let new = blend.mix::<Xrgb8888, L>(own, alpha + (alpha >> 7), old);
            L::select(is_own, new, old).store_u32(color);
        }
        at += run.lanes.count_ones() as usize;
    }
}

//! All the shadows of one light, put into a band a row at a time.

use core::ops::Range;

use super::source::Row;
use super::stencil::{self, Stencil};
use super::{Dapple, Marks, Source, Spot, Volumes};
use crate::image::{BufferError, Format, Rows};
use crate::lanes::{Kernel, Lanes, One};
use crate::math::Fx;
use crate::memory::Arena;
use crate::raster::{Canvas, Depth};

/// What stands between one light and the scene. Where several things do, the darkest counts.
/// All must have been made for the view that the canvas was drawn through.
#[derive(Clone, Copy, Debug)]
pub struct Shade<'a> {
    /// The light.
    pub source: &'a Source,
    /// Hard shadows.
    pub volumes: Option<&'a Volumes<'a>>,
    /// How much of the light they stop, from 0 to 1.
    pub strength: Fx,
    /// Blobs.
    pub spots: &'a [Spot],
    /// Leaves.
    pub foliage: Option<&'a Dapple<'a>>,
    /// Of this band and this light.
    pub marks: Option<&'a Marks<'a>>,
}

impl<'a> Shade<'a> {
    /// Nothing in the light's way, to fill in with `..Shade::new(&source)`.
    pub const fn new(source: &'a Source) -> Self {
        Self {
            source,
            volumes: None,
            strength: Fx::ONE,
            spots: &[],
            foliage: None,
            marks: None,
        }
    }

    /// The working memory for a band of so many columns and rows.
    pub const fn words(width: u16, rows: u16, has_volumes: bool) -> usize {
        let rows = if has_volumes { rows as usize } else { 0 };
        3 * (width as usize).div_ceil(2) + stencil::words(width as usize, rows)
    }

    /// Darkens what is solid in a band. What `memory` holds before and after does not matter.
    ///
    /// # Errors
    /// If there is less memory than [`Self::words`], or the marks are of another size of band.
    /// With foliage in a frame that has a side of 1200 or more, if the band starts at an odd row.
    pub fn draw<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        memory: &mut [u32],
    ) -> Result<(), BufferError> {
        let simd = canvas.simd();
        let (rows, depth) = canvas.color_and_depth();
        let (size, range, depth) = (rows.frame_size(), rows.range(), &*depth);
        let marks = self.marks.map_or(&[][..], |it| it.marks);
        let splits_a_pair = self
            .foliage
            .is_some_and(|it| range.start & (it.rows() - 1) != 0);
        if splits_a_pair || !marks.is_empty() && marks.len() != depth.len() {
            return Err(BufferError);
        }
        let mut memory = Arena(memory);
        let [Some(cover), Some(leaves), Some(arriving)] =
            [(); 3].map(|()| memory.take(size.width().into()))
        else {
            return Err(BufferError);
        };
        cover.fill(0);
        let mut stencil = None;
        if let Some(volumes) = self.volumes.filter(|it| !it.is_empty()) {
            let empty = Stencil::new((size, range.clone(), simd), depth, marks, memory.0);
            let stencil = stencil.insert(empty.ok_or(BufferError)?);
            volumes.faces(&range, &mut |face, owner| stencil.count(face, owner));
        }
        simd.run(Pass {
            shade: self,
            stencil: stencil.as_ref(),
            rows,
            depth,
            marks,
            cover,
            leaves,
            arriving,
        });
        Ok(())
    }
}

/// A strength out of 256.
pub fn level(strength: Fx) -> u16 {
    (strength.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8) as u16
}

struct Pass<'a, 'c, F: Format, D> {
    shade: &'a Shade<'a>,
    stencil: Option<&'a Stencil<'a, D>>,
    rows: &'a mut Rows<'c, F>,
    depth: &'a [D],
    marks: &'a [u16],
    /// One row of each.
    cover: &'a mut [u16],
    leaves: &'a mut [u16],
    arriving: &'a mut [u16],
}

impl<F: Format, D: Depth> Kernel for Pass<'_, '_, F, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self { shade, cover, .. } = self;
        let (source, width, level) = (shade.source, cover.len(), level(shade.strength));
        let rows = self.rows.iter_mut().zip(self.depth.chunks(width));
        for (index, ((y, pixels), depth)) in rows.enumerate() {
            let mut reach = width..0;
            let mut widen = |more: &Range<usize>| {
                reach = reach.start.min(more.start)..reach.end.max(more.end);
            };
            if let Some(foliage) = shade.foliage {
                if y & (foliage.rows() - 1) != 0 {
                    cover.copy_from_slice(self.leaves);
                } else {
                    foliage.cover(zero, y, depth, cover);
                    if foliage.rows() > 1 {
                        self.leaves.copy_from_slice(cover);
                    }
                }
                widen(&(0..width));
            }
            if let Some(stencil) = self.stencil {
                stencil.runs(zero, index, |run| {
                    widen(&run);
                    for cover in &mut cover[run] {
                        *cover = level.max(*cover);
                    }
                });
            }
            let mut locator = source.locator.on_row(y.into());
            for spot in shade.spots {
                if let Some(columns) = spot.columns(y).filter(|it| it.end <= width) {
                    widen(&columns);
                    let depth = depth.get(columns.clone()).unwrap_or_default();
                    spot.cover(
                        &mut locator,
                        depth,
                        cover.get_mut(columns).unwrap_or_default(),
                    );
                }
            }
            if reach.is_empty() {
                continue;
            }
            let marks = self.marks.get(index * width..(index + 1) * width);
            let mut row = Row {
                depth,
                cover,
                marks: marks.unwrap_or_default(),
            };
            if source.is_lamp() {
                source.follow_lamp(&mut locator, reach.clone(), &row, self.arriving);
                row.marks = self.arriving;
            }
            let left_over = source.darken::<F, D, L>(zero, reach.clone(), &row, pixels);
            if L::COUNT > 1 {
                source.darken::<F, D, One>(One(0), left_over, &row, pixels);
            }
            if shade.foliage.is_none() {
                cover[reach].fill(0);
            }
        }
    }
}

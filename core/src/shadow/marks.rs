//! Which caster each pixel shows, and how squarely it faces the light there.

use crate::geometry::{Camera, Mesh, Painter, Precision, Scratch, View};
use crate::image::{BufferError, Color, Format, Ratio};
use crate::light::{Light, Lights, Material};
use crate::math::{Affine, Fx};
use crate::memory::Arena;
use crate::raster::{Canvas, Depth};

/// The bit that a marked pixel has. Its owner is below it, and then a byte of light.
pub const MARKED: u16 = 1 << 15;

/// A band's worth of marks, made by going over meshes a second time.
///
/// A pixel without a mark is shaded as if it were level ground. One with a mark loses just the
/// light that it had. So a caster's far side is not darkened twice, and its proxy's outline, which
/// lies where the light grazes it, does not show.
#[derive(Debug)]
pub struct Marks<'a> {
    view: View,
    pub(super) marks: &'a mut [u16],
}

impl<'a> Marks<'a> {
    /// The greatest [`Caster::owner`](super::Caster::owner).
    pub const MAX_OWNER: u8 = 127;

    /// The memory for a band of so many columns and rows.
    pub const fn words(width: u16, rows: u16) -> usize {
        (width as usize * rows as usize).div_ceil(2)
    }

    /// No marks yet, for a canvas that was drawn with this camera and precision.
    ///
    /// # Errors
    /// If there is less memory than [`Self::words`].
    pub fn new<F: Format, D: Depth>(
        canvas: &mut Canvas<'_, F, D>,
        (camera, precision): (&Camera, Precision),
        light: &Light,
        memory: &'a mut [u32],
    ) -> Result<Self, BufferError> {
        let marks = Arena(memory)
            .take(canvas.depth().len())
            .ok_or(BufferError)?;
        marks.fill(0);
        let mut white = *light;
        if let Light::Directional { color, .. } = &mut white {
            *color = Color::WHITE;
        } else if let Light::Point { color, range, .. } = &mut white {
            (*color, *range) = (Color::WHITE, Fx::MAX);
        }
        let lights = Lights {
            sources: &[white],
            ..Lights::default()
        };
        let size = canvas.color().frame_size();
        Ok(Self {
            view: View::new(camera, &lights, size, Ratio::ONE, precision),
            marks,
        })
    }

    /// Marks where a mesh shows. It is given just as it was to [`Painter::mesh`].
    pub fn add<F: Format, D: Depth>(
        &mut self,
        canvas: &mut Canvas<'_, F, D>,
        scratch: &mut Scratch,
        drawn: (&Mesh<'_>, &Material<'_>, &Affine),
        owner: u8,
    ) {
        let mark = MARKED | u16::from(owner) << 8;
        Painter::new(&self.view, canvas, scratch).tag(drawn, self.marks, mark);
    }

    #[inline(always)]
    pub(super) fn owner(mark: u16) -> u8 {
        (mark >> 8) as u8 & Self::MAX_OWNER
    }
}

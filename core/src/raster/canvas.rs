//! A band of colour and depth to draw into.

use bytemuck::Pod;

use super::{Depth, Window};
use crate::image::{BufferError, Color, Format, Ratio, Rows};
use crate::lanes::Simd;

/// Some rows of a frame with their depth, in the caller's memory.
#[derive(Debug)]
pub struct Canvas<'a, F: Format, D> {
    pub(super) color: Rows<'a, F>,
    pub(super) depth: &'a mut [D],
    pub(super) simd: Simd,
    ratio: Ratio,
    /// While it is set, meshes add what their triangles would cost a Cortex-M0+.
    pub(crate) cycles: Option<u32>,
}

impl<'a, F: Format, D: Depth> Canvas<'a, F, D> {
    /// A canvas whose bytes mean 0 to `ratio`. It holds whatever the buffers held.
    ///
    /// # Errors
    /// If there are fewer depth words than pixels.
    pub fn new(
        color: Rows<'a, F>,
        depth: &'a mut [D],
        ratio: Ratio,
        simd: Simd,
    ) -> Result<Self, BufferError> {
        let depth = depth.get_mut(..color.pixels().len()).ok_or(BufferError)?;
        Ok(Self {
            color,
            depth,
            simd,
            ratio,
            cycles: None,
        })
    }

    /// Fills with a colour and empties the depth.
    pub fn clear(&mut self, color: Color) {
        fill(
            self.color.pixels_mut(),
            F::from_rgb(self.ratio.encode(color)),
        );
        self.clear_depth();
    }

    /// Empties the depth, so that anything can be drawn over what is there.
    pub fn clear_depth(&mut self) {
        fill(self.depth, D::default());
    }

    /// The pixels, for effects and for embedded-graphics.
    pub const fn color(&mut self) -> &mut Rows<'a, F> {
        &mut self.color
    }

    /// A word for each pixel.
    pub const fn depth(&self) -> &[D] {
        self.depth
    }

    /// Both at once, for effects that go by depth.
    pub const fn color_and_depth(&mut self) -> (&mut Rows<'a, F>, &mut [D]) {
        (&mut self.color, self.depth)
    }

    /// What a byte of 255 means.
    pub const fn ratio(&self) -> Ratio {
        self.ratio
    }

    /// The instruction set that it draws with.
    pub const fn simd(&self) -> Simd {
        self.simd
    }

    pub(crate) fn window(&self) -> Window {
        let rows = self.color.range();
        Window {
            width: self.color.frame_size().width().into(),
            top: rows.start.into(),
            bottom: rows.end.into(),
        }
    }
}

/// `slice::fill`, in blocks: a board's own fills store one word or less each time round.
fn fill<W: Pod>(words: &mut [W], value: W) {
    let bytes = bytemuck::bytes_of(&value);
    // A desktop's own is the fastest that it has.
    if cfg!(not(target_os = "none")) && bytes.iter().all(|&byte| byte == 0) {
        return bytemuck::fill_zeroes(words);
    }
    let (head, blocks, tail) = bytemuck::pod_align_to_mut::<W, Block>(words);
    head.fill(value);
    tail.fill(value);
    let mut pattern = [0_u32];
    bytemuck::cast_slice_mut(&mut pattern).fill(value);
    fill_blocks(blocks, pattern[0]);
}

type Block = [u32; 80];

/// The compiler never stores more than two registers at a time. This takes a quarter of its
/// instructions on a Cortex-M0+, and under half on an M4.
#[cfg(all(target_arch = "arm", target_os = "none"))]
#[expect(unsafe_code)]
fn fill_blocks(blocks: &mut [Block], pattern: u32) {
    let range = blocks.as_mut_ptr_range();
    // SAFETY: each round writes the 20 × 4 words of one block, until it has passed the last.
    unsafe {
        core::arch::asm!(
            "b 3f",
            "2:", ".rept 20", "stmia r0!, {{r1-r4}}", ".endr",
            "3:", "cmp r0, r5", "bne 2b",
            inout("r0") range.start => _, in("r5") range.end,
            in("r1") pattern, in("r2") pattern, in("r3") pattern, in("r4") pattern,
            options(nostack),
        );
    }
}

#[cfg(not(all(target_arch = "arm", target_os = "none")))]
fn fill_blocks(blocks: &mut [Block], pattern: u32) {
    // Hidden from the optimiser, which would turn a zero back into that slow fill.
    blocks.fill([core::hint::black_box(pattern); _]);
}

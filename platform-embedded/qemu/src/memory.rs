//! The chip's RAM: statics at the bottom, the stack at the top, and the arena between them.
#![expect(unsafe_code, reason = "only the linker knows where RAM is free")]

use core::sync::atomic::{AtomicBool, Ordering};
use core::{mem, slice};

use bytemuck::Pod;
use halation_workloads::job::Ram;

const STACK_BYTES: usize = 24 * 1024;
/// What unused stack holds.
const PAINT: u32 = 0xcccc_cccc;
/// Left unpainted below a local variable, for the rest of its function's frame.
const FRAME_BYTES: usize = 256;

unsafe extern "C" {
    static mut __sdata: u8;
    static mut __sheap: u8;
    static mut _stack_start: u8;
}

fn stack_top() -> usize {
    (&raw mut _stack_start).expose_provenance()
}

fn statics_end() -> usize {
    (&raw mut __sheap).expose_provenance().next_multiple_of(8)
}

/// The stack's words from its bottom up to an address.
fn stack_words(end: usize) -> impl Iterator<Item = *mut u32> {
    let addresses = (stack_top() - STACK_BYTES..end).step_by(4);
    addresses.map(core::ptr::with_exposed_provenance_mut)
}

/// Lends out the free RAM, and keeps count.
pub struct Arena {
    free: &'static mut [u8],
    lent: usize,
}

impl Arena {
    /// Takes the free RAM, and paints the unused stack so that its high-water mark shows.
    #[inline(never)]
    pub(crate) fn take() -> Self {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        defmt::assert!(!TAKEN.load(Ordering::Relaxed));
        TAKEN.store(true, Ordering::Relaxed);

        let local = 0_u32;
        for word in stack_words((&raw const local).addr() - FRAME_BYTES) {
            // SAFETY: the word is below every live frame, and no interrupt is enabled.
            unsafe { word.write_volatile(PAINT) };
        }
        let length = stack_top() - STACK_BYTES - statics_end();
        let start = core::ptr::with_exposed_provenance_mut(statics_end());
        // SAFETY: the linker puts nothing there, QEMU has zeroed it, and this runs only once.
        let free = unsafe { slice::from_raw_parts_mut(start, length) };
        Self { free, lent: 0 }
    }

    /// Lends `count` zeroed values for good, or stops with a message if the chip is too small.
    pub fn lend<T: Pod>(&mut self, count: usize) -> &'static mut [T] {
        let bytes = count.saturating_mul(size_of::<T>());
        let free = mem::take(&mut self.free);
        if bytes > free.len() {
            defmt::error!(
                "this needs {=usize} bytes of RAM, and the chip has {=usize} free: try a smaller size",
                bytes,
                free.len()
            );
            crate::fail();
        }
        let (lent, rest) = free.split_at_mut(bytes.next_multiple_of(8));
        self.free = rest;
        self.lent += lent.len();
        bytemuck::cast_slice_mut(&mut lent[..bytes])
    }

    /// How much RAM has been used so far.
    pub(crate) fn usage(&self) -> Ram {
        // SAFETY: every word is in RAM. The search stops before it reaches a live frame.
        let is_unused = |word: &*mut u32| unsafe { word.read_volatile() } == PAINT;
        let unused = 4 * stack_words(stack_top()).take_while(is_unused).count();
        defmt::assert!(unused >= FRAME_BYTES, "the stack overflowed");
        let start = (&raw const __sdata).addr();
        Ram {
            statics: (statics_end() - start) as u32,
            buffers: self.lent as u32,
            stack: (STACK_BYTES - unused) as u32,
            chip: (stack_top() - start) as u32,
        }
    }
}

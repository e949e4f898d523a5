//! Uses floats and a heap on purpose, to prove that the check against them can fail.
#![no_std]
#![no_main]
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

extern crate alloc;

use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::hint::black_box;

struct Empty;

// SAFETY: an allocator may always refuse.
unsafe impl GlobalAlloc for Empty {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        black_box(core::ptr::null_mut())
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static HEAP: Empty = Empty;

#[halation_qemu::entry]
fn main() -> ! {
    black_box(black_box(1.5_f32) * black_box(3.0));
    black_box(f64::from(black_box(7)));
    black_box(Vec::new()).push(1);
    halation_qemu::fail()
}

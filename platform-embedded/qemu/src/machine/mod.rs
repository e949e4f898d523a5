//! All that differs between QEMU's machines.
#![expect(unsafe_code, reason = "devices are at fixed addresses")]

#[cfg_attr(target_arch = "arm", path = "mps2.rs")]
#[cfg_attr(target_arch = "riscv32", path = "virt.rs")]
mod selected;

use halation_workloads::job::FLASH_BYTES;
pub use selected::{entry, instructions};

/// The memory that the host loads the job into. It stands for a board's flash.
pub fn job_flash() -> &'static [u8] {
    let start = core::ptr::with_exposed_provenance(selected::JOB_ADDRESS);
    // SAFETY: the machine has memory there, which the linker is not given and nothing writes.
    unsafe { core::slice::from_raw_parts(start, FLASH_BYTES) }
}

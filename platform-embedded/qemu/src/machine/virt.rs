//! QEMU's 32-bit RISC-V `virt`.

pub use halation_workloads::job::RISCV_ADDRESS as JOB_ADDRESS;
use riscv::register::{mcause, mepc, minstret};
pub use riscv_rt::entry;

/// Instructions since reset.
pub fn instructions() -> u64 {
    minstret::read64()
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    let cause = mcause::read().code();
    defmt::panic!("exception {=usize} at {=usize:#x}", cause, mepc::read())
}

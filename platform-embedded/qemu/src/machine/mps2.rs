//! QEMU's `mps2-an386`, which runs both Cortex-M images.

use cortex_m as _;
pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};
pub use halation_workloads::job::ARM_ADDRESS as JOB_ADDRESS;

/// The FPGA's cycle counter. It shares SysTick's clock, but has 32 bits where SysTick has 24.
const COUNTER: *const u32 = 0x4002_8018 as _;
/// The clock runs at 25 MHz, and with `-icount shift=0` an instruction takes a nanosecond.
const INSTRUCTIONS_PER_COUNT: u64 = 40;

/// Instructions since reset.
pub fn instructions() -> u64 {
    // SAFETY: reading this register changes nothing.
    u64::from(unsafe { COUNTER.read_volatile() }) * INSTRUCTIONS_PER_COUNT
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    defmt::panic!("hard fault at {=u32:#x}", frame.pc())
}

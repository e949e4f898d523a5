//! The player on an RP2040 or an RP2350.
//!
//! embassy-rp starts the chip. Its SPI and I2C drivers fix their pins at compile time, and the
//! wiring is known only at run time, so those two are driven through their registers.
#![no_std]
#![no_main]

mod i2c;
mod pico;
mod pins;
mod spi;

use core::panic::PanicInfo;

use cortex_m::peripheral::NVIC;
use defmt_rtt as _;
use embassy_rp::clocks::ClockConfig;
use embassy_rp::config::Config;
use embassy_rp::interrupt;
use halation_board::{Chip, Memory, Setup};
use halation_firmware::{LINE_WORDS, Sender};

use self::pico::Pico;
use self::spi::Spi;

const CHIP: Chip = if cfg!(rp2040) {
    Chip::Rp2040
} else {
    Chip::Rp2350
};
const MEMORY: Memory = CHIP.memory();

static SENDER: Sender<'static, Spi> = Sender::new();

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut POOL: [u32; MEMORY.pool_bytes / 4] = [0; _];
    static mut LINE: [u32; LINE_WORDS] = [0; _];

    embassy_rp::init(Config::new(clocks()));
    let flash = flash();
    let setup = Setup::read(&flash[MEMORY.setup_offset()..]);
    let setup = defmt::unwrap!(setup, "no wiring in flash: use `cargo xtask flash`");
    let (pico, spi) = (Pico::new(&setup.wiring), Spi::new(&setup.wiring, LINE));
    enable_interrupts();
    halation_firmware::run(CHIP, (flash, setup), pico, (spi, &SENDER), POOL)
}

fn clocks() -> ClockConfig {
    let clocks = ClockConfig::system_freq(CHIP.hertz()).ok();
    let clocks = defmt::unwrap!(clocks);
    #[cfg(rp2350)]
    let clocks = spi::with_own_clock(clocks);
    clocks
}

#[expect(unsafe_code, reason = "flash is known by its address")]
fn flash() -> &'static [u8] {
    let start = core::ptr::with_exposed_provenance(MEMORY.flash_address);
    // SAFETY: the boot ROM has mapped flash there, and nothing writes to it.
    unsafe { core::slice::from_raw_parts(start, MEMORY.flash_bytes()) }
}

#[expect(unsafe_code, reason = "cortex-m has no safe way")]
fn enable_interrupts() {
    for interrupt in [interrupt::DMA_IRQ_0, pico::ALARM] {
        // SAFETY: no critical section relies on a masked interrupt.
        unsafe { NVIC::unmask(interrupt) };
    }
}

#[interrupt]
fn DMA_IRQ_0() {
    SENDER.pump();
}

#[defmt::panic_handler]
fn stop() -> ! {
    cortex_m::asm::udf()
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    if let Some(place) = info.location() {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    stop()
}

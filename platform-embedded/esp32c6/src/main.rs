//! The player on an ESP32-C6.
#![no_std]
#![no_main]

mod devkit;
mod spi;

use core::panic::PanicInfo;

use defmt::unwrap;
use defmt_rtt as _;
use esp_hal::clock::CpuClock;
use esp_hal::gpio::AnyPin;
use esp_hal::peripherals::SPI0;
use halation_board::{Chip, Memory, Pin, Setup};
use halation_firmware::Sender;
use static_cell::ConstStaticCell;

use self::devkit::Devkit;
use self::spi::PanelSpi;

const MEMORY: Memory = Chip::Esp32c6.memory();
/// Where the first page of the flash cache's table appears.
const MAPPED_START: usize = 0x4200_0000;
const PAGE_BYTES: usize = 64 << 10;

static POOL: ConstStaticCell<[u32; MEMORY.pool_bytes / 4]> = ConstStaticCell::new([0; _]);
static SENDER: Sender<'static, PanelSpi> = Sender::new();

esp_bootloader_esp_idf::esp_app_desc!();

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::_160MHz));
    let flash = map_flash();
    let setup = Setup::read(&flash[MEMORY.setup_offset()..]);
    let setup = unwrap!(setup, "no wiring in flash: use `cargo xtask flash`");
    let devkit = Devkit::new(chip.I2C0, &setup.wiring);
    let spi = unwrap!(PanelSpi::new(
        chip.SPI2,
        chip.DMA_CH0,
        &setup.wiring,
        line_sent
    ));
    halation_firmware::run(
        Chip::Esp32c6,
        (flash, setup),
        devkit,
        (spi, &SENDER),
        POOL.take(),
    )
}

#[esp_hal::handler]
fn line_sent() {
    SENDER.pump();
}

/// The boot loader maps only the program, and cartridges are read in place.
#[expect(unsafe_code, reason = "esp-hal cannot map flash")]
fn map_flash() -> &'static [u8] {
    let table = SPI0::regs();
    let first = (MEMORY.flash_address - MAPPED_START) / PAGE_BYTES;
    // SAFETY: the program lies in the table's first quarter, so these entries are unused and none
    // of their addresses is in the cache. Nothing writes to flash.
    unsafe {
        for page in 0..MEMORY.flash_bytes() / PAGE_BYTES {
            let entry = (first + page) as u32;
            table
                .mmu_item_index()
                .write(|it| it.mmu_item_index().bits(entry));
            table
                .mmu_item_content()
                .write(|it| it.paddr().bits(page as u16).valid().set_bit());
        }
        let start = core::ptr::with_exposed_provenance(MEMORY.flash_address);
        core::slice::from_raw_parts(start, MEMORY.flash_bytes())
    }
}

#[expect(unsafe_code, reason = "pins are chosen at run time")]
fn take_pin(pin: Pin) -> Option<AnyPin<'static>> {
    // SAFETY: the packer has checked that the wiring names no pin twice.
    pin.number().map(|number| unsafe { AnyPin::steal(number) })
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    if let Some(place) = info.location() {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    loop {
        core::hint::spin_loop();
    }
}

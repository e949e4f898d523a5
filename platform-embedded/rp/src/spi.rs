//! SPI to the panel, fed by DMA.

use core::sync::atomic::{Ordering, compiler_fence};

use embassy_rp::clocks::clk_peri_freq;
use embassy_rp::pac::dma::vals::{DataSize, TreqSel};
use embassy_rp::pac::{self, DMA, SPI0, SPI1};
use halation_board::{Pin, Wiring};
use halation_firmware::{LINE_WORDS, Wire};

use crate::pins::{self, Function};

const CHANNEL: usize = 0;

pub struct Spi {
    bus: pac::spi::Spi,
    request: TreqSel,
    hertz: u32,
    cs: Pin,
    dc: Pin,
    line: &'static mut [u32; LINE_WORDS],
}

/// SPI divides its clock by an even number, which from 150 MHz gives a panel only 37.5. USB is
/// not used, so its PLL can supply 125 MHz, and so 62.5.
#[cfg(rp2350)]
pub fn with_own_clock(
    mut clocks: embassy_rp::clocks::ClockConfig,
) -> embassy_rp::clocks::ClockConfig {
    use embassy_rp::clocks::{PeriClkSrc, PllConfig};

    if let Some(crystal) = &mut clocks.xosc {
        crystal.usb_pll = Some(PllConfig {
            refdiv: 1,
            fbdiv: 125,
            post_div1: 6,
            post_div2: 2,
        });
    }
    (clocks.usb_clk, clocks.adc_clk) = (None, None);
    clocks.peri_clk_src = Some(PeriClkSrc::PllUsb);
    clocks
}

impl Spi {
    pub fn new(wiring: &Wiring, line: &'static mut [u32; LINE_WORDS]) -> Self {
        let buses = [(SPI0, TreqSel::SPI0_TX), (SPI1, TreqSel::SPI1_TX)];
        let (bus, request) = buses[usize::from(wiring.sck.rp_spi())];
        let halved = clk_peri_freq() / 2;
        let divisor = halved.div_ceil(wiring.spi_hertz).clamp(1, 256);
        bus.cpsr().write(|it| it.set_cpsdvsr(2));
        bus.cr0().write(|it| {
            it.set_scr((divisor - 1) as u8);
            it.set_dss(8 - 1);
            // Mode 3 leaves no gap between bytes, and suits panels that have no CS.
            it.set_spo(true);
            it.set_sph(true);
        });
        bus.dmacr().write(|it| it.set_txdmae(true));
        bus.cr1().write(|it| it.set_sse(true));
        pins::make_output(wiring.cs, true);
        pins::make_output(wiring.dc, true);
        pins::connect(wiring.sck, Function::Spi);
        pins::connect(wiring.mosi, Function::Spi);

        let data_register = bus.dr().as_ptr() as u32;
        DMA.ch(CHANNEL).write_addr().write_value(data_register);
        DMA.inte(0).write_value(1 << CHANNEL);
        Self {
            bus,
            request,
            hertz: halved / divisor,
            cs: wiring.cs,
            dc: wiring.dc,
            line,
        }
    }

    /// Returns when the last bit has left. What comes back is left to overflow its queue.
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while !self.bus.sr().read().tnf() {}
            self.bus.dr().write(|it| it.set_data(byte.into()));
        }
        while self.bus.sr().read().bsy() {}
    }
}

impl Wire for Spi {
    fn hertz(&self) -> u32 {
        self.hertz
    }

    fn is_busy(&mut self) -> bool {
        DMA.ints(0).write_value(1 << CHANNEL);
        let is_busy = DMA.ch(CHANNEL).ctrl_trig().read().busy();
        compiler_fence(Ordering::SeqCst);
        is_busy
    }

    fn command(&mut self, command: u8, arguments: &[u8]) {
        self.write(&[]);
        // Raising CS puts a panel that has missed a clock edge back in step.
        pins::set(self.cs, true);
        pins::set(self.dc, false);
        cortex_m::asm::delay(10);
        pins::set(self.cs, false);
        self.write(&[command]);
        pins::set(self.dc, true);
        self.write(arguments);
    }

    fn line(&mut self) -> &mut [u32] {
        self.line
    }

    fn send_line(&mut self, bytes: usize) {
        let channel = DMA.ch(CHANNEL);
        compiler_fence(Ordering::SeqCst);
        channel.read_addr().write_value(self.line.as_ptr() as u32);
        #[cfg(rp2040)]
        channel.trans_count().write_value(bytes as u32);
        #[cfg(rp2350)]
        channel.trans_count().write(|it| it.set_count(bytes as u32));
        channel.ctrl_trig().write(|it| {
            it.set_treq_sel(self.request);
            it.set_data_size(DataSize::SIZE_BYTE);
            it.set_incr_read(true);
            it.set_chain_to(CHANNEL as u8);
            it.set_en(true);
        });
    }
}

//! SPI to the panel, fed by DMA.

use esp_hal::Blocking;
use esp_hal::dma::DmaTxBuf;
use esp_hal::gpio::{Level, Output, OutputConfig};
use esp_hal::interrupt::InterruptHandler;
use esp_hal::peripherals::{DMA_CH0, SPI2};
use esp_hal::spi::Mode;
use esp_hal::spi::master::{Config, Spi, SpiDma, SpiDmaTransfer, SpiInterrupt};
use esp_hal::time::Rate;
use halation_board::Wiring;
use halation_firmware::{LINE_WORDS, Wire};

use crate::take_pin;

/// What SPI's clock is divided down from.
const SOURCE_HERTZ: u32 = 80_000_000;

/// A transfer owns the bus and the line until it ends, so one of `idle` and `busy` is set.
pub struct PanelSpi {
    idle: Option<(SpiDma<'static, Blocking>, DmaTxBuf)>,
    busy: Option<SpiDmaTransfer<'static, Blocking, DmaTxBuf>>,
    hertz: u32,
    cs: Option<Output<'static>>,
    dc: Output<'static>,
}

impl PanelSpi {
    pub fn new(
        bus: SPI2<'static>,
        channel: DMA_CH0<'static>,
        wiring: &Wiring,
        line_sent: InterruptHandler,
    ) -> Option<Self> {
        let hertz = SOURCE_HERTZ / SOURCE_HERTZ.div_ceil(wiring.spi_hertz);
        let config = Config::default().with_frequency(Rate::from_hz(hertz));
        let mut spi = Spi::new(bus, config.with_mode(Mode::_3))
            .ok()?
            .with_sck(take_pin(wiring.sck)?)
            .with_mosi(take_pin(wiring.mosi)?)
            .with_dma(channel);
        spi.set_interrupt_handler(line_sent);
        let line = esp_hal::dma_tx_buffer!(4 * LINE_WORDS).ok()?;
        let output = |pin| {
            Some(Output::new(
                take_pin(pin)?,
                Level::High,
                OutputConfig::default(),
            ))
        };
        Some(Self {
            idle: Some((spi, line)),
            busy: None,
            hertz,
            cs: output(wiring.cs),
            dc: output(wiring.dc)?,
        })
    }

    fn start(&mut self, bytes: usize) {
        if let Some((spi, mut line)) = self.idle.take() {
            line.set_length(bytes);
            match spi.write_buffer(bytes, line) {
                Ok(transfer) => self.busy = Some(transfer),
                Err((_, spi, line)) => self.idle = Some((spi, line)),
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            bytemuck::cast_slice_mut(self.line())[..bytes.len()].copy_from_slice(bytes);
            self.start(bytes.len());
            while self.is_busy() {}
        }
    }

    fn select(&mut self, level: Level) {
        if let Some(cs) = &mut self.cs {
            cs.set_level(level);
        }
    }
}

impl Wire for PanelSpi {
    fn hertz(&self) -> u32 {
        self.hertz
    }

    fn is_busy(&mut self) -> bool {
        if let Some(transfer) = self.busy.take_if(|it| it.is_done()) {
            let (mut spi, line) = transfer.wait();
            spi.unlisten(SpiInterrupt::TransferDone);
            spi.clear_interrupts(SpiInterrupt::TransferDone);
            self.idle = Some((spi, line));
        }
        self.busy.is_some()
    }

    fn command(&mut self, command: u8, arguments: &[u8]) {
        // Raising CS puts a panel that has missed a clock edge back in step.
        self.select(Level::High);
        self.dc.set_low();
        self.select(Level::Low);
        self.write(&[command]);
        self.dc.set_high();
        self.write(arguments);
    }

    fn line(&mut self) -> &mut [u32] {
        let line = self.idle.as_mut().map(|(_, line)| line.as_mut_slice());
        bytemuck::cast_slice_mut(line.unwrap_or_default())
    }

    /// Only lines interrupt: commands are sent before there is a sender to acknowledge them.
    fn send_line(&mut self, bytes: usize) {
        if let Some((spi, _)) = &mut self.idle {
            spi.listen(SpiInterrupt::TransferDone);
        }
        self.start(bytes);
    }
}

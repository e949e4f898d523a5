//! What the player needs from a chip.

use halation_board::{Controller, Pin};

/// The clock of the Nunchuk's bus, as on a Wii Remote.
pub const I2C_HERTZ: u32 = 400_000;
/// The length of a [`Wire`]'s line, which holds the widest row.
pub const LINE_WORDS: usize = Controller::MEMORY[1] as usize / 2;

/// Time, pins and the Nunchuk's bus. No method is given [`Pin::NONE`], and none may hang.
pub trait Hardware {
    /// Microseconds since any moment. It wraps.
    fn micros(&self) -> u32;

    /// Idles with interrupts on.
    fn rest(&mut self, micros: u32);

    /// Makes a pin an output at this level.
    fn drive(&mut self, pin: Pin, high: bool);

    /// Makes a pin an input that is high unless something grounds it.
    fn pull_up(&mut self, pin: Pin);

    /// Whether such an input is grounded.
    fn is_low(&self, pin: Pin) -> bool;

    /// Writes to the Nunchuk's address. `None` if nothing answers, or there is no bus.
    fn i2c_write(&mut self, bytes: &[u8]) -> Option<()>;

    /// Reads up to 16 bytes from it.
    fn i2c_read(&mut self, bytes: &mut [u8]) -> Option<()>;
}

/// SPI to the panel, with its DC and CS pins, and a line of pixels that DMA sends.
pub trait Wire {
    /// SPI's clock.
    fn hertz(&self) -> u32;

    /// Whether DMA still reads the line. It also acknowledges the interrupt, and the other
    /// methods are called only once it has returned false.
    fn is_busy(&mut self) -> bool;

    /// Sends a command and waits for it. The panel is left selected, and expecting data.
    fn command(&mut self, command: u8, arguments: &[u8]);

    /// The line's [`LINE_WORDS`] words.
    fn line(&mut self) -> &mut [u32];

    /// Starts to send so many of the line's bytes. The interrupt comes when they have gone.
    fn send_line(&mut self, bytes: usize);
}

//! The record that makes one firmware fit many boards. It is stored as it lies in memory.

use bytemuck::{Pod, Zeroable};

/// A GPIO's number, or [`Self::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Pin(pub u8);

impl Pin {
    /// Not connected.
    pub const NONE: Self = Self(u8::MAX);

    /// Its number, if it is connected.
    pub fn number(self) -> Option<u8> {
        (self != Self::NONE).then_some(self.0)
    }

    /// Which SPI controller of an RP2040 or RP2350 reaches it.
    pub const fn rp_spi(self) -> u8 {
        self.0 / 8 % 2
    }

    /// Which I2C controller of an RP2040 or RP2350 reaches it.
    pub const fn rp_i2c(self) -> u8 {
        self.0 / 2 % 2
    }
}

/// A button, which joins its pin to ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Acts, or chooses in the menu.
    A,
    /// Beside a d-pad it shifts the d-pad to the camera. Without one it moves left.
    B,
    /// Opens the menu.
    X,
    /// Beside a d-pad it shows the statistics. Without one it moves right.
    Y,
    /// The d-pad's up.
    Up,
    /// The d-pad's down.
    Down,
    /// The d-pad's left.
    Left,
    /// The d-pad's right.
    Right,
}

impl Key {
    /// Each key with its name in a board file, in the order of [`Wiring::keys`].
    pub const NAMED: [(&'static str, Self); 8] = [
        ("a", Self::A),
        ("b", Self::B),
        ("x", Self::X),
        ("y", Self::Y),
        ("up", Self::Up),
        ("down", Self::Down),
        ("left", Self::Left),
        ("right", Self::Right),
    ];
}

/// The chip behind a panel's glass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Controller(u8);

impl Controller {
    /// Sitronix's ST7789.
    pub const ST7789: Self = Self(0);
    /// Ilitek's ILI9341.
    pub const ILI9341: Self = Self(1);
    /// The columns and rows that both have memory for.
    pub const MEMORY: [u16; 2] = [240, 320];
}

/// A board's panel and pins. A flag is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Wiring {
    /// The fastest that SPI may run.
    pub spi_hertz: u32,
    /// The picture's width and height, as it is seen.
    pub size: [u16; 2],
    /// The glass's first column and row in the controller's memory, before any rotation.
    pub offset: [u16; 2],
    /// What drives the glass.
    pub controller: Controller,
    /// Clockwise, from 0 to 3.
    pub quarter_turns: u8,
    /// Whether left and right must be exchanged.
    pub mirrored: u8,
    /// Whether colours must be inverted, as on most IPS panels.
    pub inverted: u8,
    /// Whether blue comes first.
    pub bgr: u8,
    /// SPI's clock.
    pub sck: Pin,
    /// SPI's data.
    pub mosi: Pin,
    /// Low while the panel should listen.
    pub cs: Pin,
    /// Low for a command, and high for data.
    pub dc: Pin,
    /// Low to reset the panel.
    pub reset: Pin,
    /// High to light it.
    pub backlight: Pin,
    /// The Nunchuk's data.
    pub sda: Pin,
    /// The Nunchuk's clock.
    pub scl: Pin,
    /// Each [`Key`]'s pin.
    pub keys: [Pin; Key::NAMED.len()],
    /// Zero.
    pub padding: [u8; 3],
}

impl Wiring {
    /// The glass's columns and rows, before any rotation.
    pub const fn unrotated_size(&self) -> [u16; 2] {
        match (self.quarter_turns % 2, self.size) {
            (0, size) => size,
            (_, [width, height]) => [height, width],
        }
    }
}

/// Some bytes of flash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// Counted from flash's first byte.
    pub offset: u32,
    /// How many there are.
    pub length: u32,
}

impl Region {
    /// Its bytes, or none if it is not inside `flash`.
    pub fn of(self, flash: &[u8]) -> &[u8] {
        let rest = flash.get(self.offset as usize..).unwrap_or_default();
        rest.get(..self.length as usize).unwrap_or_default()
    }
}

/// A built-in scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Shelved {
    /// Its name in UTF-8. It is empty in a place that is not used.
    pub name: Region,
    /// Its cartridge.
    pub cartridge: Region,
}

/// How the player starts. All zeros is the usual way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Start {
    /// Starts whatever is random in a scene.
    pub seed: u32,
    /// How many ticks of the first scene are played before its first frame.
    pub tick: u32,
    /// A recording, which is the first scene's input for as long as it lasts.
    pub recording: Region,
    /// The ticks between frames, or 0 to go as fast as the scene allows.
    pub pace: u16,
    /// Whether the test card comes first.
    pub test_card: u8,
    /// Whether scenes are drawn without background, floor or effects.
    pub plain: u8,
}

/// All that the player is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Setup {
    magic: [u8; 8],
    version: u32,
    /// The board.
    pub wiring: Wiring,
    /// What happens at power-on.
    pub start: Start,
    /// The built-in scenes.
    pub shelf: [Shelved; Setup::MAX_SCENES],
}

impl Setup {
    /// The most built-in scenes.
    pub const MAX_SCENES: usize = 16;
    const MAGIC: [u8; 8] = *b"HALSETUP";
    const VERSION: u32 = 1;

    /// A record with no built-in scenes.
    pub fn new(wiring: Wiring, start: Start) -> Self {
        Self {
            magic: Self::MAGIC,
            version: Self::VERSION,
            wiring,
            start,
            shelf: Default::default(),
        }
    }

    /// The record that `bytes` start with, if it is of this version.
    pub fn read(bytes: &[u8]) -> Option<&Self> {
        let setup: &Self = bytemuck::try_from_bytes(bytes.get(..size_of::<Self>())?).ok()?;
        (setup.magic == Self::MAGIC && setup.version == Self::VERSION).then_some(setup)
    }
}

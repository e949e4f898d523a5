//! The chips, and how the player divides their memory.

const KIB: usize = 1024;
const MIB: usize = KIB * KIB;

/// The unit in which flash is erased.
pub const SECTOR_BYTES: usize = 4 * KIB;

/// A chip that the player is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    /// The Raspberry Pi Pico's.
    Rp2040,
    /// The Raspberry Pi Pico 2's.
    Rp2350,
    /// Espressif's ESP32-C6.
    Esp32c6,
}

/// Flash holds the player, the built-in scenes, the [`Setup`](crate::Setup) and the user's
/// cartridge, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// Where the player sees flash's first byte.
    pub flash_address: usize,
    /// Where in flash the user's cartridge starts.
    pub cartridge_offset: usize,
    /// How long it may be.
    pub cartridge_bytes: usize,
    /// The RAM that the stage's arena and the ring of finished rows share.
    pub pool_bytes: usize,
}

impl Chip {
    /// Every chip.
    pub const ALL: [Self; 3] = [Self::Rp2040, Self::Rp2350, Self::Esp32c6];

    /// Its name in board files and scene files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Rp2040 => "rp2040",
            Self::Rp2350 => "rp2350",
            Self::Esp32c6 => "esp32c6",
        }
    }

    /// The clock that the player runs it at.
    pub const fn hertz(self) -> u32 {
        match self {
            Self::Rp2040 => 200_000_000,
            Self::Rp2350 => 150_000_000,
            Self::Esp32c6 => 160_000_000,
        }
    }

    /// The map for the least flash that its boards have.
    pub const fn memory(self) -> Memory {
        match self {
            Self::Rp2040 => Memory {
                flash_address: 0x1000_0000,
                cartridge_offset: MIB,
                cartridge_bytes: MIB,
                pool_bytes: 185 * KIB + ring_bytes([320, 240]),
            },
            Self::Rp2350 => Memory {
                flash_address: 0x1000_0000,
                cartridge_offset: MIB,
                cartridge_bytes: 3 * MIB,
                pool_bytes: 440 * KIB,
            },
            Self::Esp32c6 => Memory {
                // Above what the boot loader maps.
                flash_address: 0x4280_0000,
                cartridge_offset: 2 * MIB,
                cartridge_bytes: 2 * MIB,
                pool_bytes: 360 * KIB,
            },
        }
    }
}

impl Memory {
    /// Where in flash the [`Setup`](crate::Setup) is. All else of the player's lies below it.
    pub const fn setup_offset(&self) -> usize {
        self.cartridge_offset - SECTOR_BYTES
    }

    /// How much flash the player uses.
    pub const fn flash_bytes(&self) -> usize {
        self.cartridge_offset + self.cartridge_bytes
    }

    /// The stage's arena beside a panel of this width and height.
    pub const fn arena_bytes(&self, panel: [u16; 2]) -> usize {
        self.pool_bytes - ring_bytes(panel)
    }
}

/// The ring of finished rows holds a whole frame at half resolution, which can thus be sent
/// while the next is drawn.
pub const fn ring_bytes([width, height]: [u16; 2]) -> usize {
    (width.div_ceil(2) as usize * height.div_ceil(2) as usize * 2).next_multiple_of(4)
}

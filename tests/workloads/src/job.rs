//! What the host asks an image to do, and what comes back.
//!
//! A job is a [`Request`], a cartridge and a recording, end to end. The answer is the pixels of
//! each frame, then a [`Report`]. Both sides are built from one checkout, and neither is kept.

use bytemuck::{Pod, Zeroable};
use halation_core::cartridge::Cartridge;
use halation_core::image::Size;
use halation_core::stage::{Preset, Settings};

/// Where a job is loaded on QEMU's Cortex-M machine: its external memory.
pub const ARM_ADDRESS: usize = 0x2100_0000;
/// Where a job is loaded on QEMU's RISC-V machine: past what the linker is given.
pub const RISCV_ADDRESS: usize = 0x8100_0000;
/// The longest job: the most flash that an RP2040 can address.
pub const FLASH_BYTES: usize = 16 << 20;
/// The arena of a job that is played as on a panel: what an RP2040's player has.
pub const PANEL_ARENA_BYTES: usize = 185 << 10;
/// The file that an image answers in, in the emulator's working folder.
pub const OUTPUT_FILE: &core::ffi::CStr = c"output";

/// The settings of a job.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Request {
    /// The frame's width and height.
    pub size: [u16; 2],
    /// How many rows are drawn at a time.
    pub band_rows: u16,
    /// Any of the constants of this type.
    pub flags: u16,
    /// For the player, the ticks before the frame. For the benchmark, the workload's number.
    pub subject: u32,
    /// Starts the player's random numbers.
    pub seed: u32,
}

impl Request {
    /// The desktop's quality preset, not the boards'.
    pub const DESKTOP: u16 = 1;
    /// XRGB8888 pixels, not RGB565.
    pub const XRGB: u16 = 2;
    /// As the player's `--plain`.
    pub const PLAIN: u16 = 4;

    /// The size is a panel's. The cartridge chooses the preset, the scale and the effects, and the
    /// bands are the fastest in [`PANEL_ARENA_BYTES`].
    pub const PANEL: u16 = 8;
    /// For the stopwatch: the cartridge is a scene to play, not a workload's mesh.
    pub const SCENE: u16 = 16;

    /// Whether a flag is set.
    pub const fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// The frame's size, if it is a possible one.
    pub const fn size(&self) -> Option<Size> {
        Size::new(self.size[0], self.size[1])
    }

    /// The player's settings, if the size is a possible one and the cartridge fits.
    pub fn settings(&self, cartridge: &Cartridge<'_>) -> Option<Settings> {
        let (plain, seed) = (self.has(Self::PLAIN), self.seed);
        if self.has(Self::PANEL) {
            let settings = Settings {
                plain,
                seed,
                ..Settings::panel(cartridge, self.size()?)
            };
            return settings.within(cartridge, PANEL_ARENA_BYTES).ok();
        }
        Some(Settings {
            preset: if self.has(Self::DESKTOP) {
                Preset::Desktop
            } else {
                Preset::Board
            },
            plain,
            seed,
            band_rows: self.band_rows,
            ..Settings::board(self.size()?)
        })
    }
}

/// A request with its data.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The settings.
    pub request: Request,
    /// The cartridge.
    pub cartridge: &'a [u8],
    /// Each tick's input; empty for none.
    pub recording: &'a [u8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    request: Request,
    cartridge_bytes: u32,
    recording_bytes: u32,
}

impl<'a> Job<'a> {
    /// The job that `bytes` starts with. Its cartridge is 4-aligned if they are.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_at_checked(size_of::<Header>())?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        let (cartridge, rest) = rest.split_at_checked(header.cartridge_bytes as usize)?;
        Some(Self {
            request: header.request,
            cartridge,
            recording: rest.get(..header.recording_bytes as usize)?,
        })
    }

    /// Appends the bytes that [`Self::read`] takes.
    pub fn write(&self, bytes: &mut impl for<'b> Extend<&'b u8>) {
        let header = Header {
            request: self.request,
            cartridge_bytes: self.cartridge.len() as u32,
            recording_bytes: self.recording.len() as u32,
        };
        for part in [bytemuck::bytes_of(&header), self.cartridge, self.recording] {
            bytes.extend(part);
        }
    }
}

/// What a job cost.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    /// Instructions spent on all ticks.
    pub tick_instructions: u64,
    /// Instructions spent on the costliest two ticks in a row.
    pub worst_ticks: u64,
    /// Instructions spent on all frames.
    pub draw_instructions: u64,
    /// Memory.
    pub ram: Ram,
}

/// RAM, in bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ram {
    /// Static variables.
    pub statics: u32,
    /// All that the engine was lent.
    pub buffers: u32,
    /// The stack's high-water mark.
    pub stack: u32,
    /// What the linker was given.
    pub chip: u32,
}

impl Ram {
    /// All that was used.
    pub const fn used(&self) -> u32 {
        self.statics + self.buffers + self.stack
    }
}

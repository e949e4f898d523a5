//! Building the player, and laying out a board's flash.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use halation_board::{Region, Setup, Shelved};
use halation_packer::BUILT_IN;
use halation_packer::board::{Board, Chip, Image};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};
use xtask::command::Run;
use xtask::espflash;
use xtask::firmware::Package;

use super::Content;

/// A linked program.
#[derive(Clone)]
pub struct Program {
    chip: Chip,
    path: PathBuf,
    /// Its ELF file.
    pub elf: Vec<u8>,
}

impl Program {
    /// Builds the player.
    pub fn player(chip: Chip) -> Result<Self> {
        match chip {
            Chip::Rp2040 => Self::build(chip, Package::RP2040, "halation-rp"),
            Chip::Rp2350 => Self::build(chip, Package::RP2350, "halation-rp"),
            Chip::Esp32c6 => Self::build(chip, Package::ESP32C6, "halation-esp32c6"),
        }
    }

    /// Builds any program.
    pub fn build(chip: Chip, package: Package, name: &str) -> Result<Self> {
        let path = package.build(name)?;
        let elf = fs::read(&path)?;
        Ok(Self { chip, path, elf })
    }

    /// The address of the symbol whose name ends like this.
    pub fn address_of(&self, name: &str) -> Option<u32> {
        let file = object::File::parse(&*self.elf).ok()?;
        let is_wanted = |it: &str| format!("{:#}", rustc_demangle::demangle(it)).ends_with(name);
        let symbol = file.symbols().find(|it| it.name().is_ok_and(is_wanted))?;
        // A Thumb function's lowest bit is set.
        Some(symbol.address() as u32 & !1)
    }

    /// Each part that is loaded, with the address that it is stored at.
    pub fn segments(&self) -> Result<Vec<(usize, &[u8])>> {
        let file = ElfFile32::<LittleEndian>::parse(&*self.elf)?;
        let headers = file.elf_program_headers().iter();
        let loaded = headers.filter(|it| it.p_type(LittleEndian) == PT_LOAD);
        let parts = loaded.filter_map(|it| {
            let bytes = it.data(LittleEndian, &*self.elf).ok()?;
            (!bytes.is_empty()).then_some((it.p_paddr(LittleEndian) as usize, bytes))
        });
        Ok(parts.collect())
    }

    /// What flash starts with.
    pub fn flash(&self) -> Result<Vec<u8>> {
        if self.chip == Chip::Esp32c6 {
            return self.with_boot_loader();
        }
        let (memory, mut flash) = (self.chip.memory(), Vec::new());
        for (address, bytes) in self.segments()? {
            let offset = address.wrapping_sub(memory.flash_address);
            ensure!(
                offset < memory.flash_bytes(),
                "{address:#x} is not in flash"
            );
            flash.resize(flash.len().max(offset + bytes.len()), 0xff);
            flash[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(flash)
    }

    fn with_boot_loader(&self) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let merged = folder.path().join("merged.bin");
        let mut command = espflash::command()?;
        command.args([
            "save-image",
            "--chip",
            "esp32c6",
            "--merge",
            "--skip-padding",
        ]);
        command.args(["--skip-update-check", "--flash-size", "4mb"]);
        command.arg(&self.path).arg(&merged).read()?;
        Ok(fs::read(merged)?)
    }
}

/// The player and the built-in scenes, for one board.
#[derive(Clone)]
pub struct Firmware {
    /// The board.
    pub board: Board,
    /// The player.
    pub program: Program,
    /// The built-in scenes that fit the board.
    pub scenes: Vec<(&'static str, Shelved)>,
    player_bytes: usize,
    flash: Vec<u8>,
}

impl Firmware {
    /// Builds the player, and packs the scenes. One that does not suit the board is left out.
    pub fn build(board: &Board) -> Result<Self> {
        let program = Program::player(board.chip)?;
        let mut flash = program.flash()?;
        let (player_bytes, mut scenes) = (flash.len(), Vec::new());
        let room = board.chip.memory().setup_offset();
        for name in BUILT_IN.iter().map(|it| it.name) {
            let shelved = halation_packer::pack(name, board.budget()).and_then(|packed| {
                let (needed, free) = (
                    packed.bytes().len() + name.len() + 8,
                    room.saturating_sub(flash.len()),
                );
                ensure!(
                    needed <= free,
                    "it takes {needed} bytes of flash, and {free} are free"
                );
                Ok(Shelved {
                    name: append(&mut flash, name.as_bytes()),
                    cartridge: append(&mut flash, packed.bytes()),
                })
            });
            match shelved {
                Ok(shelved) => scenes.push((name, shelved)),
                Err(error) => eprintln!("warning: the scene {name} is left out: {error:#}"),
            }
        }
        Ok(Self {
            board: board.clone(),
            program,
            scenes,
            player_bytes,
            flash,
        })
    }

    /// All that a board needs. Without a cartridge, it erases the one that the board had.
    pub fn image(&self, content: &Content) -> Result<Image> {
        let memory = self.board.chip.memory();
        let mut image = match &content.packed {
            Some(packed) => self.board.cartridge_image(packed)?,
            None => {
                let mut image = self.board.image()?;
                image.write(memory.cartridge_offset, &[0xff]);
                image
            }
        };
        image.write(0, &self.flash);

        let mut setup = Setup::new(self.board.wiring, content.start);
        for (place, (_, shelved)) in setup.shelf.iter_mut().zip(&self.scenes) {
            *place = *shelved;
        }
        // At the far end of the cartridge's region, where a later cartridge is least likely to reach.
        let length = content.recording.len();
        let free = memory.cartridge_bytes - content.cartridge().len();
        free.checked_sub(length).with_context(|| {
            format!("the recording takes {length} bytes of flash, and {free} are free")
        })?;
        let offset = memory.flash_bytes() - length;
        image.write(offset, &content.recording);
        setup.start.recording = region(offset, length);
        image.write(memory.setup_offset(), bytemuck::bytes_of(&setup));
        Ok(image)
    }

    /// How much flash each part takes, in a line.
    pub fn sizes(&self, content: &Content) -> String {
        let memory = self.board.chip.memory();
        format!(
            "flash: {} bytes of player and {} of built-in scenes, of {}; {} of cartridge, of {}",
            self.player_bytes,
            self.flash.len() - self.player_bytes,
            memory.setup_offset(),
            content.cartridge().len(),
            memory.cartridge_bytes
        )
    }
}

/// A cartridge must start at a multiple of 4.
fn append(flash: &mut Vec<u8>, bytes: &[u8]) -> Region {
    let offset = flash.len().next_multiple_of(4);
    flash.resize(offset, 0xff);
    flash.extend(bytes);
    region(offset, bytes.len())
}

fn region(offset: usize, length: usize) -> Region {
    Region {
        offset: offset as u32,
        length: length as u32,
    }
}

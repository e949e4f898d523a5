//! The images of every chip, as far as they can be checked without running them.

use std::fs;
use std::ops::Range;

use halation_board::{Chip, Setup};
use halation_core::cartridge::Cartridge;
use halation_lab::flash::{Drive, Firmware, Program};
use halation_lab::rp2040::Flash;
use halation_packer::BUILT_IN;
use halation_packer::board::Board;

use crate::pico::rig::{FIRMWARE, glowing};

const RP2350: u32 = 0xe48b_ff59;

fn word(flash: &[u8], offset: usize) -> u32 {
    bytemuck::pod_read_unaligned(&flash[offset..][..4])
}

/// The stack, the sender and the reciprocal table are in RAM, and the stack has room.
fn assert_in_ram(program: &Program, ram: Range<u32>) {
    let address = |name| program.address_of(name).expect(name);
    for name in ["_stack_end", "Ring<W>::pump", "reciprocal::INVERSES"] {
        assert!(ram.contains(&address(name)), "{name}");
    }
    assert!((address("_stack_end") + (20 << 10)..=ram.end).contains(&address("_stack_start")));
}

/// The set-up record, every built-in scene and the cartridge are where the player looks.
fn assert_laid_out(flash: &[u8], board: &Board) {
    let memory = board.chip.memory();
    let setup = Setup::read(&flash[memory.setup_offset()..]).unwrap();
    assert_eq!(setup.wiring, board.wiring);
    assert!(BUILT_IN.len() <= setup.shelf.len());
    let player = &flash[..memory.setup_offset()];
    for (shelved, scene) in setup.shelf.iter().zip(BUILT_IN) {
        assert_eq!(shelved.name.of(player), scene.name.as_bytes());
        assert!(Cartridge::new(shelved.cartridge.of(player)).is_ok());
    }
    assert!(Cartridge::new(&flash[memory.cartridge_offset..]).is_ok());
}

fn image_of(firmware: &Firmware) -> Vec<u8> {
    firmware.image(&glowing(&firmware.board, 2)).unwrap().file()
}

#[test]
fn the_rp2040s_image_is_one_that_its_rom_would_start() {
    let uf2 = image_of(&FIRMWARE);
    let mut flash = Flash::erased().copy(&uf2, Flash::RP2040).unwrap();
    assert_laid_out(&flash.0, &FIRMWARE.board);
    assert_in_ram(&FIRMWARE.program, 0x2000_0000..0x2004_2000);
    assert!(flash.has_boot2());

    // The checks can fail.
    flash.0[7] ^= 1;
    assert!(!flash.has_boot2());
    assert!(Flash::erased().copy(&uf2, RP2350).is_err());
    let mut gapped = uf2;
    gapped[512 + 13] += 1;
    assert!(Flash::erased().copy(&gapped, Flash::RP2040).is_err());
}

#[test]
fn the_rp2350s_image_is_one_that_its_rom_would_start() {
    let firmware = Firmware::build(&Board::find("pico2-display-2").unwrap()).unwrap();
    let Flash(flash) = Flash::erased().copy(&image_of(&firmware), RP2350).unwrap();
    assert_laid_out(&flash, &firmware.board);
    assert_in_ram(&firmware.program, 0x2000_0000..0x2008_2000);

    assert_eq!(word(&flash, 0), 0x2008_2000);
    assert_eq!(
        Some(word(&flash, 4) - 1),
        firmware.program.address_of("Reset")
    );
    // A block in the first sector says that this is a secure Arm program for the RP2350.
    let block = (0..4096)
        .step_by(4)
        .find(|&at| word(&flash, at) == 0xffff_ded3);
    assert_eq!(word(&flash, block.unwrap() + 4), 0x1021_0142);
}

#[test]
fn the_esp32c6s_player_links_inside_its_memory() {
    let program = Program::player(Chip::Esp32c6).unwrap();
    let (ram, memory) = (0x4080_0000..0x4086_e610, Chip::Esp32c6.memory());
    assert_in_ram(&program, ram.clone());
    for (address, bytes) in program.segments().unwrap() {
        let end = address + bytes.len();
        let is_in_flash = address >= 0x4200_0000 && end < 0x4200_0000 + memory.setup_offset();
        assert!(is_in_flash || ram.contains(&(end as u32)), "{address:#x}");
    }
}

#[test]
#[ignore = "builds espflash, which takes minutes"]
fn the_esp32c6s_image_has_a_boot_loader_and_the_player() {
    let firmware = Firmware::build(&Board::find("esp32c6").unwrap()).unwrap();
    let flash = image_of(&firmware);
    assert_laid_out(&flash, &firmware.board);
    let (boot_loader, partitions, player) = (flash[0], &flash[0x8000..0x8002], flash[0x1_0000]);
    assert_eq!(
        (boot_loader, partitions, player),
        (0xe9, &[0xaa, 0x50][..], 0xe9)
    );
}

#[test]
fn only_the_right_chips_drive_is_written_to() {
    let root = tempfile::tempdir().unwrap();
    let drives = ["RPI-RP2", "RP2350", "SAMD21G18A-Feather-v0"].map(|id| {
        let folder = root.path().join(id);
        fs::create_dir(&folder).unwrap();
        let about = format!("UF2 Bootloader v3.0\r\nBoard-ID: {id}\r\n");
        fs::write(folder.join("INFO_UF2.TXT"), about).unwrap();
        folder
    });
    let drive = Drive::find(Chip::Rp2350, drives.to_vec()).unwrap();
    drive.write(b"blocks").unwrap();
    assert_eq!(fs::read(drives[1].join("halation.uf2")).unwrap(), b"blocks");

    let refusal = |folders| Drive::find(Chip::Rp2040, folders).unwrap_err().to_string();
    assert!(refusal(drives[1..].to_vec()).contains("BOOTSEL"));
    assert!(refusal(vec![drives[0].clone(); 2]).contains("several"));
}

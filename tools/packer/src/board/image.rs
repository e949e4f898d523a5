//! Bytes on their way into flash.

use std::collections::BTreeMap;

use halation_board::{Chip, SECTOR_BYTES};

const ERASED: [u8; SECTOR_BYTES] = [0xff; _];
const UF2_BLOCK_BYTES: usize = 512;
const UF2_PAYLOAD_BYTES: usize = 256;
const UF2_START: [u32; 2] = [0x0a32_4655, 0x9e5d_5157];
const UF2_END: u32 = 0x0ab1_6f30;
const UF2_HAS_FAMILY: u32 = 0x2000;

/// The sectors of flash that are to be replaced.
///
/// It holds whole sectors, because the RP2040's boot ROM can lose parts of a UF2 that does not
/// (erratum RP2040-E14).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    chip: Chip,
    sectors: BTreeMap<usize, [u8; SECTOR_BYTES]>,
}

impl Image {
    pub(super) fn new(chip: Chip) -> Self {
        let sectors = BTreeMap::new();
        Self { chip, sectors }
    }

    /// Puts bytes so far into flash. The rest of each sector that they touch is erased.
    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        for (at, &byte) in (offset..).zip(bytes) {
            let sector = self.sectors.entry(at / SECTOR_BYTES).or_insert(ERASED);
            sector[at % SECTOR_BYTES] = byte;
        }
    }

    /// Where in flash it starts.
    pub fn offset(&self) -> usize {
        self.sectors.keys().next().map_or(0, |it| it * SECTOR_BYTES)
    }

    /// What its file's name ends in: `uf2`, or `bin` for an ESP32.
    pub fn extension(&self) -> &'static str {
        self.family().map_or("bin", |_| "uf2")
    }

    /// A UF2, or for an ESP32 the plain bytes from [`Self::offset`] on.
    pub fn file(&self) -> Vec<u8> {
        match self.family() {
            Some(family) => self.uf2(family),
            None => self.plain(),
        }
    }

    /// How to put a file that holds it on a board, as a sentence.
    pub fn advice(&self, file: &str) -> String {
        match self.family() {
            Some(_) => format!(
                "Hold BOOTSEL while you plug the board in, and copy {file} to the drive that appears."
            ),
            None => format!(
                "Write it with `espflash write-bin {:#x} {file}`.",
                self.offset()
            ),
        }
    }

    /// A boot ROM ignores the blocks of other families.
    fn family(&self) -> Option<u32> {
        match self.chip {
            Chip::Rp2040 => Some(0xe48b_ff56),
            Chip::Rp2350 => Some(0xe48b_ff59),
            Chip::Esp32c6 => None,
        }
    }

    fn plain(&self) -> Vec<u8> {
        let end = self.sectors.keys().last().map_or(0, |last| last + 1);
        let numbers = self.offset() / SECTOR_BYTES..end;
        numbers
            .flat_map(|number| *self.sectors.get(&number).unwrap_or(&ERASED))
            .collect()
    }

    fn uf2(&self, family: u32) -> Vec<u8> {
        let base = self.chip.memory().flash_address;
        let pages = self.sectors.iter().flat_map(|(number, sector)| {
            let addresses = (base + number * SECTOR_BYTES..).step_by(UF2_PAYLOAD_BYTES);
            addresses.zip(sector.chunks(UF2_PAYLOAD_BYTES))
        });
        let count = self.sectors.len() * SECTOR_BYTES / UF2_PAYLOAD_BYTES;
        let mut file = Vec::with_capacity(count * UF2_BLOCK_BYTES);
        for (number, (address, page)) in pages.enumerate() {
            let place = [address, page.len(), number, count].map(|it| it as u32);
            let header = [&UF2_START[..], &[UF2_HAS_FAMILY], &place, &[family]].concat();
            file.extend(header.into_iter().flat_map(u32::to_le_bytes));
            file.extend(page);
            file.resize((number + 1) * UF2_BLOCK_BYTES - size_of_val(&UF2_END), 0);
            file.extend(UF2_END.to_le_bytes());
        }
        file
    }
}

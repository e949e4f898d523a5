//! What a Pico's boot ROM does with a UF2. rp2040js has no ROM, so the checks are made here.

use anyhow::{Context, Result, ensure};
use crc::{CRC_32_MPEG_2, Crc};

const FLASH_ADDRESS: usize = 0x1000_0000;
const FLASH_BYTES: usize = 4 << 20;
const SECTOR_PAGES: usize = 16;
const PAGE_BYTES: usize = 256;
const BLOCK_WORDS: usize = 128;

/// A Pico's flash chip.
#[derive(Clone)]
pub struct Flash(pub Vec<u8>);

impl Flash {
    /// The RP2040's UF2 family.
    pub const RP2040: u32 = 0xe48b_ff56;

    /// As it leaves the factory.
    pub fn erased() -> Self {
        Self(vec![0xff; FLASH_BYTES])
    }

    /// Takes a UF2 of one family, which must be complete and hold only whole sectors.
    pub fn copy(mut self, uf2: &[u8], family: u32) -> Result<Self> {
        let count = uf2.len() / (4 * BLOCK_WORDS);
        let is_whole = count > 0 && uf2.len().is_multiple_of(4 * BLOCK_WORDS * SECTOR_PAGES);
        ensure!(is_whole, "this is not a UF2 of whole sectors");
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(uf2);
        let mut sector = 0;
        for (number, block) in words.chunks(BLOCK_WORDS).enumerate() {
            let marks = [block[0], block[1], block[2], block[BLOCK_WORDS - 1]];
            let is_sound = marks == [0x0a32_4655, 0x9e5d_5157, 0x2000, 0x0ab1_6f30]
                && block[4..7] == [PAGE_BYTES, number, count].map(|it| it as u32);
            ensure!(is_sound, "the UF2's block {number} is damaged");
            ensure!(block[7] == family, "the UF2 is for another chip");

            let offset = (block[3] as usize).wrapping_sub(FLASH_ADDRESS);
            let page = offset / PAGE_BYTES;
            if number % SECTOR_PAGES == 0 {
                sector = page / SECTOR_PAGES;
            }
            let expected = (sector * SECTOR_PAGES + number % SECTOR_PAGES) * PAGE_BYTES;
            ensure!(offset == expected, "the UF2 has a gap in a sector");
            let place = self.0.get_mut(offset..).filter(|it| !it.is_empty());
            let place = place.context("the UF2 reaches outside flash")?;
            place[..PAGE_BYTES].copy_from_slice(&bytemuck::cast_slice(&block[8..])[..PAGE_BYTES]);
        }
        Ok(self)
    }

    /// Whether an RP2040 would start from it: the first page ends with its own checksum.
    pub fn has_boot2(&self) -> bool {
        let (code, checksum) = self.0[..PAGE_BYTES].split_at(PAGE_BYTES - 4);
        Crc::<u32>::new(&CRC_32_MPEG_2).checksum(code).to_le_bytes() == checksum
    }
}

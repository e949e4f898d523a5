//! The USB drive that a Pico's boot ROM pretends to be.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use halation_packer::board::Chip;

/// Where one is mounted.
#[derive(Debug, PartialEq, Eq)]
pub struct Drive(pub PathBuf);

impl Drive {
    /// Every drive's folder.
    pub fn mounted() -> Vec<PathBuf> {
        let nothing_more = sysinfo::DiskRefreshKind::nothing();
        let disks = sysinfo::Disks::new_with_refreshed_list_specifics(nothing_more);
        disks.iter().map(|it| it.mount_point().into()).collect()
    }

    /// The one among these folders that is this chip's. Other makes of board look much the same.
    pub fn find(chip: Chip, mut folders: Vec<PathBuf>) -> Result<Self> {
        let name = match chip {
            Chip::Rp2040 => "RPI-RP2",
            _ => "RP2350",
        };
        folders.retain(|folder| {
            let about = fs::read_to_string(folder.join("INFO_UF2.TXT")).unwrap_or_default();
            about
                .lines()
                .any(|it| it.strip_prefix("Board-ID: ") == Some(name))
        });
        match &folders[..] {
            [folder] => Ok(Self(folder.clone())),
            [] => bail!(
                "no {} is connected: hold BOOTSEL while you plug it in, and mount the {name} drive \
                 that appears; or write a file with -o FILE.uf2",
                chip.name()
            ),
            _ => bail!("several boards are connected, at {folders:?}: unplug all but one"),
        }
    }

    /// The ROM acts on the blocks as they come, so there is no draft to rename.
    pub fn write(&self, uf2: &[u8]) -> Result<()> {
        let path = self.0.join("halation.uf2");
        let failure = || format!("cannot write {}", path.display());
        let mut file = File::create(&path).with_context(failure)?;
        file.write_all(uf2).with_context(failure)?;
        // The drive vanishes with the last block, which some systems report as a failure.
        let _ = file.sync_all();
        Ok(())
    }
}

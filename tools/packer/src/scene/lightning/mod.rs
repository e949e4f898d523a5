//! The `[lightning]` table.

use anyhow::Result;

use super::Builder;
use super::schema::tables;

tables! {
    Lightning {
        unused: bool,
    }
}

impl Builder<'_> {
    pub(super) fn add_lightning(&mut self) -> Result<()> {
        Ok(())
    }
}

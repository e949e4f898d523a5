//! The `[shadows]` table.

use anyhow::Result;

use super::Builder;
use super::schema::tables;

tables! {
    Shadows {
        unused: bool,
    }
}

impl Builder<'_> {
    pub(super) fn add_shadows(&mut self) -> Result<()> {
        Ok(())
    }
}

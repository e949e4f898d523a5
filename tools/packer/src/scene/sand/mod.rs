//! The `[sand]` table.

use anyhow::Result;

use super::Builder;
use super::schema::tables;

tables! {
    Sand {
        unused: bool,
    }
}

impl Builder<'_> {
    pub(super) fn add_sand(&mut self) -> Result<()> {
        Ok(())
    }
}

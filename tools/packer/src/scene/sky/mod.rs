//! The `[sky]` table.

use anyhow::Result;

use super::Builder;
use super::schema::tables;

tables! {
    Sky {
        unused: bool,
    }
    Environment {
        unused: bool,
    }
}

impl Builder<'_> {
    pub(super) fn add_sky(&mut self) -> Result<()> {
        Ok(())
    }
}

//! What the linker put into an image.

use anyhow::Result;
use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::Image;

impl Image {
    /// The bytes of code and constants.
    pub fn flash_bytes(&self) -> Result<u64> {
        let file = File::parse(&*self.elf)?;
        let sections = [".text", ".rodata"].map(|name| file.section_by_name(name));
        Ok(sections.iter().flatten().map(ObjectSection::size).sum())
    }

    /// The name of each function.
    pub fn functions(&self) -> Result<Vec<String>> {
        let file = File::parse(&*self.elf)?;
        let functions = file.symbols().filter(|s| s.kind() == SymbolKind::Text);
        functions.map(|s| Ok(demangled(s.name()?))).collect()
    }
}

pub(super) fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

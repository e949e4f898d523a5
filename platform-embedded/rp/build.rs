//! Picks the chip by the target, and gives the linker its memory map.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use halation_board::Chip;

fn main() -> Result<(), Box<dyn Error>> {
    let (chip, script) = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => (Chip::Rp2040, include_str!("rp2040.x")),
        "thumbv8m.main-none-eabihf" => (Chip::Rp2350, include_str!("rp2350.x")),
        other => return Err(format!("neither chip runs {other}").into()),
    };
    let (out, flash) = (env::var("OUT_DIR")?, chip.memory().setup_offset());
    let script = format!("_flash_bytes = {flash};\n{script}{}", include_str!("ram.x"));
    fs::write(Path::new(&out).join("memory.x"), script)?;
    println!("cargo::rustc-check-cfg=cfg(rp2040, rp2350)");
    println!("cargo::rustc-cfg={}", chip.name());
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-search={}/..", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=--nmagic");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rerun-if-changed=../hot.x");
    Ok(())
}

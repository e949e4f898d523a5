//! Gives the linker the memory map of the chip that each image stands for.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// The benchmark's peers use 300 KiB of buffers, more than the smaller chips have.
const BENCH_RAM_KIB: u32 = 512;

const ARM: &str = "
MEMORY {
    FLASH : ORIGIN = 0, LENGTH = 1M
    RAM : ORIGIN = 0x20000000, LENGTH = _ram_bytes
}";

const RISCV: &str = r#"
MEMORY {
    FLASH : ORIGIN = 0x80000000, LENGTH = 1M
    RAM : ORIGIN = 0x80400000, LENGTH = _ram_bytes
}
REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", RAM);"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (map, chip_ram_kib) = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => (ARM, 264),             // RP2040
        "thumbv7em-none-eabihf" => (ARM, 256),          // nRF52840
        "riscv32imac-unknown-none-elf" => (RISCV, 512), // ESP32-C6
        other => return Err(format!("no QEMU machine is set up for {other}").into()),
    };
    let out = env::var("OUT_DIR")?;
    for (image, kib) in [
        ("player", chip_ram_kib),
        ("mesh-only", chip_ram_kib),
        ("canary", chip_ram_kib),
        ("math", chip_ram_kib),
        ("bench", BENCH_RAM_KIB),
    ] {
        let folder = Path::new(&out).join(image);
        fs::create_dir_all(&folder)?;
        let script = map.replace("_ram_bytes", &format!("{kib}K"));
        fs::write(folder.join("memory.x"), script)?;
        println!("cargo::rustc-link-arg-bin={image}=-L{}", folder.display());
    }
    // cortex-m-rt's link.x includes memory.x, and riscv-rt's expects it to come first.
    if map == RISCV {
        println!("cargo::rustc-link-arg=-Tmemory.x");
    }
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

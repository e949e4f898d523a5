//! What the images link, and how they fail.

use std::time::Duration;

use halation_core::stage::Preset;
use halation_lab::qemu::{Image, Processor};
use halation_workloads::job::Job;

use crate::{player, request};

/// A soft-float routine, by the names of Arm's run-time ABI, of libgcc, and of Rust's libraries.
fn is_float(function: &str) -> bool {
    if let Some(name) = function.strip_prefix("__aeabi_") {
        let starts = ["f", "d", "h", "cf", "cd"]
            .iter()
            .any(|s| name.starts_with(s));
        return starts || name.ends_with("2f") || name.ends_with("2d");
    }
    let ends = ["sf2", "sf3", "df2", "df3", "sfsi", "dfsi", "sisf", "sidf"];
    let parts = ["f32", "f64", "::float::", "libm", "flt2dec", "dec2flt"];
    ends.iter().any(|end| function.ends_with(end)) || parts.iter().any(|p| function.contains(p))
}

fn is_heap(function: &str) -> bool {
    let parts = ["alloc::", "__rust_alloc", "__rust_no_alloc_shim", "malloc"];
    parts.iter().any(|part| function.contains(part))
}

/// The float routines and the allocation routines of a Cortex-M0+ image.
fn forbidden(name: &str) -> [Vec<String>; 2] {
    let image = Image::build(Processor::M0, name).unwrap();
    let functions = image.functions().unwrap();
    assert!(functions.iter().any(|name| name == "Reset"), "no symbols");
    [is_float, is_heap].map(|is| functions.iter().filter(|name| is(name)).cloned().collect())
}

#[test]
fn the_m0_images_link_no_float_routine_and_no_allocator() {
    for name in ["player", "bench", "mesh-only"] {
        let found = forbidden(name).concat();
        assert!(found.is_empty(), "{name} links {found:?}");
    }
}

/// `Fx::lit` outside a `const` parses its text at run time, slowly, and in 16 KiB of code.
#[test]
fn the_player_parses_no_literals() {
    let functions = player(Processor::M0).functions().unwrap();
    assert!(
        !functions
            .iter()
            .any(|name| name.contains("fixed::from_str"))
    );
}

#[test]
fn that_check_finds_both_in_an_image_that_has_them() {
    let [floats, heap] = forbidden("canary");
    for routine in ["__aeabi_fmul", "__aeabi_i2d"] {
        assert!(floats.iter().any(|name| name == routine), "{floats:?}");
    }
    assert!(!heap.is_empty());
}

fn complaint(image: &Image, cartridge: &[u8], size: [u16; 2], ticks: u32) -> String {
    let job = Job {
        request: request(size, ticks, 0),
        cartridge,
        recording: &[],
    };
    format!("{:#}", image.run(&job).err().expect("the run should fail"))
}

#[test]
fn firmware_says_why_it_stopped() {
    let packed = halation_packer::pack("affine", Preset::Board).unwrap();
    for processor in Processor::ALL {
        let too_large = complaint(player(processor), packed.bytes(), [8192; 2], 0);
        assert!(too_large.contains("bytes of RAM"), "{too_large}");
        let foreign = complaint(player(processor), &[1; 256], [64; 2], 0);
        assert!(foreign.contains("Foreign"), "{foreign}");
    }
}

#[test]
fn an_endless_run_is_stopped() {
    let packed = halation_packer::pack("affine", Preset::Board).unwrap();
    let mut image = Image::build(Processor::M0, "player").unwrap();
    image.timeout = Duration::from_millis(200);
    let message = complaint(&image, packed.bytes(), [64; 2], u32::MAX);
    assert!(message.contains("stopped after 200ms"), "{message}");
}

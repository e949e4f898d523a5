//! Tells the crate whether its processor has Arm's DSP instructions, which stable Rust has no `cfg`
//! for. They are optional on Armv8-M, so only Armv7E-M counts: the Cortex-M4 and M7.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(dsp)");
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv7em")) {
        println!("cargo::rustc-cfg=dsp");
    }
}

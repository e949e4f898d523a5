//! Figures that this program does not measure: the peers', the targets, and Mesa's coverage.
//!
//! The peers were measured elsewhere, by the method of docs/performance.md. Arrays are in the
//! order of `Workload::ALL`, and a workload past an array's end has no figure.

use super::target::Target;

/// The most RAM that the small configuration may use in all.
pub const SMALL_RAM: u32 = 48 * 1024;
/// The buffers that the peers use, and so the most that the full configuration may.
pub const FULL_BUFFERS: u32 = 320 * 240 * 4;
/// How much more the small configuration may cost than the target.
pub const SMALL_COST: f64 = 1.3;
/// How much faster two threads should be than one, at 1920x1080.
pub const TWO_THREADS: f64 = 1.7;
/// The most code that a program which only draws meshes should link on the Cortex-M0+.
pub const MESH_ONLY_BYTES: u64 = 32 * 1024;

/// Millions of instructions on an emulated processor; times llvmpipe's speed on the desktop.
pub struct Peers {
    /// TGX 1.1.4.
    pub tgx: &'static [f64],
    /// embedded-3dgfx 0.7.2 on an emulated processor; euc 0.5.3 on the desktop.
    pub rust: &'static [f64],
    /// What this engine aims at.
    pub goal: &'static [f64],
}

pub const fn peers(target: Target) -> Peers {
    match target {
        Target::M0 | Target::Rp2040 => Peers {
            tgx: &[25.9, 46.1, 118.8, 47.7],
            rust: &[54.2, 152.3, 287.5],
            goal: &[2.59, 4.61, 11.88, 4.77, 8.00],
        },
        Target::M4 => Peers {
            tgx: &[2.38, 3.50, 8.62, 4.33],
            rust: &[8.99, 14.73, 29.95],
            goal: &[1.19, 1.75, 4.31, 2.16, 3.50],
        },
        // llvmpipe's milliseconds over the peer's, on the same machine.
        Target::Desktop640 | Target::Commands | Target::Limits => Peers {
            tgx: &[0.96 / 0.34, 1.17 / 0.60, 2.20 / 1.00, 1.08 / 0.94],
            rust: &[0.96 / 1.08, 1.17 / 2.01, 2.20 / 2.23],
            goal: &[5.6, 3.9, 4.4, 2.3],
        },
        Target::Desktop1920 => Peers {
            tgx: &[3.56 / 1.20, 4.54 / 2.59, 6.48 / 2.18, 7.48 / 6.84],
            rust: &[3.56 / 5.35, 4.54 / 8.84, 6.48 / 7.22],
            goal: &[5.9, 3.5, 5.9, 2.2],
        },
    }
}

const TORUS: [usize; 8] = [33382, 30277, 21790, 18890, 19548, 28773, 32594, 32718];
const DENSE: [usize; 8] = [33540, 30403, 21908, 19026, 19633, 28921, 32756, 32869];

/// The pixels that Mesa covered in each 320x240 frame when the peers were measured.
pub const COVERAGE: [[usize; 8]; 4] = [TORUS, TORUS, DENSE, [76800; 8]];

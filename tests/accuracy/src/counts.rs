//! What each maths function costs on an emulated Cortex-M0+.

use std::collections::HashMap;
use std::ffi::CStr;

use anyhow::Result;
use halation_lab::qemu::{Image, Processor};
use halation_tests::accuracy::{Bound, Check};
use halation_workloads::job::{Job, Request};

/// These only shift a float's bits, and err by up to 6% and 12.5%.
const BIT_TRICKS: [&str; 2] = ["F32::sqrt", "F32::inv"];

/// Mean instructions a call, by the function's name.
#[derive(Default)]
pub struct Counts(HashMap<String, u32>);

impl Counts {
    pub fn measure() -> Result<Self> {
        eprintln!("Counting instructions in QEMU; --no-counts leaves this out");
        let job = Job {
            request: Request::default(),
            cartridge: &[],
            recording: &[],
        };
        let answer = Image::build(Processor::M0, "math")?.run(&job)?;
        let count = |record: &[u8; 36]| {
            let (name, count) = record.split_at(32);
            let name = CStr::from_bytes_until_nul(name)?.to_str()?.to_owned();
            Ok((name, u32::from_le_bytes(count.try_into()?)))
        };
        let records = answer.pixels.as_chunks().0.iter();
        records.map(count).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// That each of `checks` is cheaper than its rivals, if they were counted.
    pub fn against_rivals(&self, checks: &[Check]) -> Option<Check> {
        let pairs = checks
            .iter()
            .flat_map(|ours| ours.rivals().iter().map(|it| [&ours.name, it.name]));
        let shares = pairs
            .filter(|[_, rival]| !BIT_TRICKS.contains(rival))
            .map(|names| {
                let [ours, theirs] = names.map(|it| self.of(it).map_or(f64::NAN, f64::from));
                100.0 * ours / theirs
            });
        let check = Check::new(
            "instructions, bit tricks aside",
            "% of micromath's",
            Bound::Worst(100.0),
            shares,
        );
        (check.errors.count > 0 && !self.0.is_empty()).then_some(check)
    }
}

//! Runs seeded cases under a watchdog.
//!
//! `FUZZ_FIRST` and `FUZZ_SECONDS` set a long campaign's first case and its length. With 0 seconds,
//! that one case runs.

use std::fmt::{Display, Write};
use std::ops::RangeFrom;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use halation_tests::monkey::Dice;

/// A case that takes longer hangs. Most take milliseconds.
const PATIENCE: Duration = Duration::from_secs(90);
const MOST_FAILURES: usize = 100;

/// Makes some input and uses it. Returns `None` if it was refused.
pub type Case = fn(&mut Dice, &Bench) -> Option<()>;

/// Declares a quick test of so many cases, and a long one.
macro_rules! campaigns {
    ($case:ident, $quick:literal) => {
        mod $case {
            #[test]
            fn are_safe() {
                $crate::hostile::campaign::quick(stringify!($case), super::$case, $quick);
            }

            #[test]
            #[ignore = "fuzzes for two minutes"]
            fn are_safe_at_length() {
                $crate::hostile::campaign::long(stringify!($case), super::$case);
            }
        }
    };
}

pub(super) use campaigns;

/// A case's folder, and its account of what it did.
pub struct Bench {
    folder: PathBuf,
    notes: Mutex<String>,
}

impl Bench {
    pub fn note(&self, note: impl Display) {
        write!(self.notes.lock().unwrap(), "\n    {note}").unwrap();
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    fn take_notes(&self) -> String {
        std::mem::take(&mut self.notes.lock().unwrap())
    }
}

pub fn quick(name: &str, case: Case, count: usize) {
    let accepted = run(name, case, 0.., |done, _| done < count);
    assert!(
        accepted * 10 > count,
        "only {accepted} of {count} got past the reader"
    );
}

pub fn long(name: &str, case: Case) {
    let setting = |name, usual| env::var(name).map_or(usual, |it| it.parse().unwrap());
    let time = Duration::from_secs(setting("FUZZ_SECONDS", 120).into());
    let first = setting("FUZZ_FIRST", 1_000_000);
    run(name, case, first.., |_, elapsed| elapsed < time);
}

/// Returns how many cases were accepted.
fn run(
    name: &str,
    case: Case,
    seeds: RangeFrom<u32>,
    goes_on: impl Fn(usize, Duration) -> bool,
) -> usize {
    let folder = format!("{name}-{}-{}", process::id(), seeds.start);
    let bench = Arc::new(Bench {
        folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder),
        notes: Mutex::default(),
    });
    fs::create_dir_all(&bench.folder).unwrap();
    let ((orders, work), (results, outcomes)) = (mpsc::channel(), mpsc::channel());
    let shared = Arc::clone(&bench);
    thread::spawn(move || {
        let attempt = |seed| catch_unwind(|| case(&mut Dice::new(seed), &shared));
        work.iter().try_for_each(|seed| results.send(attempt(seed)))
    });

    let (start, mut failed, mut accepted) = (Instant::now(), Vec::new(), 0);
    let mut slowest = (Duration::ZERO, 0, String::new());
    for (seed, done) in seeds.zip(1..) {
        let began = Instant::now();
        orders.send(seed).unwrap();
        let (outcome, notes) = (outcomes.recv_timeout(PATIENCE), bench.take_notes());
        match outcome {
            Ok(Ok(used)) => accepted += usize::from(used.is_some()),
            Ok(Err(_)) => {
                println!("case {seed} panicked:{notes}");
                failed.push(seed);
            }
            Err(RecvTimeoutError::Timeout) => panic!("case {seed} hangs:{notes}"),
            Err(RecvTimeoutError::Disconnected) => unreachable!("panics are caught"),
        }
        slowest = slowest.max((began.elapsed(), seed, notes));
        if failed.len() == MOST_FAILURES || !goes_on(done, start.elapsed()) {
            let (time, seed, notes) = &slowest;
            println!("{name}: {accepted} of {done} accepted; case {seed} took {time:.1?}:{notes}");
            break;
        }
    }
    fs::remove_dir_all(&bench.folder).unwrap();
    assert!(failed.is_empty(), "these cases panicked: {failed:?}");
    accepted
}

//! Wii Remotes through hidapi.
//!
//! Opening a device or writing to one can take seconds. So one thread looks for devices, each
//! device has a thread of its own, and all that a frame touches is a table that none of them
//! holds during I/O.

pub mod advice;
mod buttons;
mod table;
mod threads;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use halation_core::stage::Input;
use halation_core::wiimote::Bar;

pub use self::buttons::{HELP, Holder};
use self::table::Table;
pub use self::table::{Device, News, Reading, Survey};

/// How many remotes can play.
pub const SEATS: usize = Input::PLAYERS - 1;

/// A motor runs this long after it was last asked to: enough to be felt and to bridge a slow
/// frame, and it stops by itself when the scene pauses.
const SHAKE: Duration = Duration::from_millis(80);
/// The longest that leaving waits for the remotes to be switched off.
const FAREWELL: Duration = Duration::from_millis(300);

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Table>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Every remote that is connected now or later.
pub struct Remotes(Shared);

impl Remotes {
    /// Starts looking.
    pub fn start(bar: Bar) -> Result<Self> {
        let shared = Shared::default();
        let theirs = shared.clone();
        thread::Builder::new()
            .spawn(move || threads::scan(&theirs, bar))
            .context("cannot start looking for Wii Remotes")?;
        Ok(Self(shared))
    }

    /// What has happened since the last call, oldest first, each with its seat.
    pub fn take_news(&self) -> Vec<(usize, News)> {
        self.0.lock().news.drain(..).collect()
    }

    /// Every device as it is now.
    pub fn survey(&self) -> Survey {
        self.0.lock().survey.clone()
    }

    /// Whether there is a device that cannot be opened.
    pub fn is_locked_out(&self) -> bool {
        let devices = &self.0.lock().survey.devices;
        devices.values().any(|it| it.refusal.is_some())
    }

    /// Runs the motor of the remote in a seat for a moment.
    pub fn shake(&self, seat: usize) {
        self.0.lock().seats[seat].shake_until = Some(Instant::now() + SHAKE);
    }
}

impl Drop for Remotes {
    fn drop(&mut self) {
        self.0.lock().is_closing = true;
        let start = Instant::now();
        while self.survey().players().next().is_some() && start.elapsed() < FAREWELL {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

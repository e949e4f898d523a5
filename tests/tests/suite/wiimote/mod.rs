//! The Wii Remote, against published captures and a simulated remote.

mod captures;
mod pointing;
mod protocol;

use halation_core::wiimote::{Aim, Aimer, Bar, Millis, Remote, Sample};
use halation_tests::reference::wiimote::{FakeRemote, Make};

/// From one report to the next.
const PERIOD: Millis = 10;

/// The core's side and the simulated remote, joined.
struct Rig {
    fake: FakeRemote,
    remote: Remote,
    aimer: Aimer,
    now: Millis,
    /// Every packet so far.
    sent: Vec<Vec<u8>>,
}

impl Rig {
    fn new(make: Make) -> Self {
        Self {
            fake: FakeRemote::new(make),
            remote: Remote::default(),
            aimer: Aimer::new(Bar::Below),
            // The clock wraps in the middle of setting up.
            now: Millis::MAX - 50,
            sent: Vec::new(),
        }
    }

    /// One whose remote is streaming.
    fn started(make: Make) -> Self {
        let mut rig = Self::new(make);
        assert!(rig.run(3000).is_some(), "{:?}", rig.remote.health());
        rig
    }

    fn step(&mut self) -> Option<(Sample, Aim)> {
        self.now = self.now.wrapping_add(PERIOD);
        while let Some(packet) = self.remote.poll(self.now) {
            self.fake.receive(&packet);
            self.sent.push(packet.to_vec());
        }
        let mut latest = None;
        for report in self.fake.reports() {
            if let Some(sample) = self.remote.receive(&report, self.now) {
                latest = Some((sample, self.aimer.update(&sample, self.now)));
            }
        }
        latest
    }

    /// Lets time pass, and returns what its last report gave.
    fn run(&mut self, time: Millis) -> Option<(Sample, Aim)> {
        (0..time / PERIOD).fold(None, |_, _| self.step())
    }
}

//! The conversation with one remote.
//!
//! Other programs and Linux's own driver talk to the same remote, so an answer may be to someone
//! else's question. An error therefore never fails a request: only its timeout does.

use super::nunchuk::{self, Nunchuk};
use super::script::{self, Agenda, ON, Step, Subject};
use super::{
    Accelerometer, Battery, Body, Dots, Extension, Fault, Health, Keys, Link, Millis, Report,
    Status,
};
use crate::math::Vec3;

/// Buttons, accelerometer, four dots and six bytes of an extension.
const MODE: u8 = 0x37;
/// The mode that a remote starts in: buttons alone.
const IDLE_MODE: u8 = 0x30;

const ANSWER_TIME: Millis = 150;
const TRIES: u8 = 3;
/// The mode is asked for again after this long with no sample, and sooner after another mode's.
const SILENCE: Millis = 100;
const WRONG_MODE_SILENCE: Millis = 20;
/// A remote that says nothing for this long may have been off, and for this long has gone.
const RESTART: Millis = 500;
const LOST: Millis = 1500;
const PROBE_PERIOD: Millis = 1000;
/// Linux resets the mode after every status, so the battery is asked about seldom.
const BATTERY_PERIOD: Millis = 60_000;
/// An extension that gives nothing for this long is set up again, a few times.
const EXTENSION_TIME: Millis = 1000;
const EXTENSION_ROUNDS: u8 = 5;
/// An idle MotionPlus has this in its ID, where an extension has 0xa4. Linux looks for one at an
/// address that replies cannot tell from the extension's.
const IDLE_MOTION_PLUS: u8 = 0xa6;

/// An output report, ID first. Write exactly these bytes.
pub type Packet = heapless::Vec<u8, { Report::MAX_BYTES }>;

/// One reading of everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// The buttons that are down.
    pub keys: Keys,
    /// In g. At rest, x is 1 with the left side up, y with the camera down, z with the buttons up.
    pub acceleration: Vec3,
    /// What the camera sees.
    pub dots: Dots,
    /// The Nunchuk, if one is plugged in and ready.
    pub nunchuk: Option<Nunchuk>,
}

/// The next step of the agenda, while its answer is awaited.
#[derive(Clone, Copy, Debug, Default)]
struct Attempt {
    sent: Millis,
    tries: u8,
    error: Option<u8>,
}

/// Finds a remote, sets it up, and keeps it streaming. [The module](super) has an example.
#[derive(Clone, Debug, Default)]
pub struct Remote {
    health: Health,
    agenda: Agenda,
    attempt: Attempt,
    accelerometer: Accelerometer,
    nunchuk: nunchuk::Calibration,
    /// When it last said anything that an empty slot would not.
    heard: Millis,
    status_asked: Option<Millis>,
    /// The mode is sent `mode_after` milliseconds from `fed`, which each sample moves on.
    fed: Millis,
    mode_after: Millis,
    extension_fed: Millis,
    extension_rounds: u8,
    sees_dots: bool,
    /// What is wanted, and what was last sent.
    lights: [u8; 2],
    rumble: [bool; 2],
}

impl Remote {
    /// How it is doing.
    pub const fn health(&self) -> Health {
        self.health
    }

    /// Sets the four lights from the low bits, the first from bit 0. They blink until one is set.
    pub const fn set_lights(&mut self, lights: u8) {
        self.lights[0] = lights & 15;
    }

    /// Starts or stops the motor.
    pub const fn set_rumble(&mut self, is_on: bool) {
        self.rumble[0] = is_on;
    }

    /// What to send before leaving: it stops the motor, the reports and the camera.
    pub fn farewell() -> [Packet; 3] {
        let [clock, logic] = script::CAMERA_SWITCHES.map(|id| Packet::from_array([id, 0]));
        let idle = Packet::from_array([script::MODE, 0, IDLE_MODE]);
        [idle, clock, logic]
    }

    /// The next packet to send. Call it until there is none, after each report and at least
    /// every 20 ms or so.
    pub fn poll(&mut self, now: Millis) -> Option<Packet> {
        if self.agenda.has_any(Agenda::CAMERA) {
            // Each of these steps has a timeout of its own.
            self.heard = now;
        }
        if self.health.link != Link::Searching && now.wrapping_sub(self.heard) > LOST {
            *self = Self {
                lights: [self.lights[0], 0],
                ..Self::default()
            };
        }
        let mut packet = self.request(now)?;
        // Any report without this bit stops the motor.
        packet[1] |= u8::from(self.rumble[0]);
        self.rumble[1] = self.rumble[0];
        Some(packet)
    }

    fn request(&mut self, now: Millis) -> Option<Packet> {
        let is_there = self.health.link != Link::Searching;
        let period = if is_there {
            BATTERY_PERIOD
        } else {
            PROBE_PERIOD
        };
        if (self.status_asked).is_none_or(|asked| now.wrapping_sub(asked) >= period) {
            self.status_asked = Some(now);
            return Some(Packet::from_array([script::STATUS, 0]));
        }
        if !is_there {
            return None;
        }
        if self.lights[0] != self.lights[1] {
            self.lights[1] = self.lights[0];
            return Some(Packet::from_array([script::LIGHTS, self.lights[0] << 4]));
        }
        self.retry_extension(now);
        self.expire(now);
        if !self.agenda.has_any(Agenda::CAMERA) && now.wrapping_sub(self.fed) >= self.mode_after {
            (self.fed, self.mode_after) = (now, SILENCE);
            return Some(Packet::from_array([script::MODE, ON, MODE]));
        }
        if let Some(step) = self.agenda.next().filter(|_| !self.is_waiting(now)) {
            (self.attempt.sent, self.attempt.tries) = (now, self.attempt.tries + 1);
            return Some(step.packet());
        }
        (self.rumble[0] != self.rumble[1]).then(|| Packet::from_array([script::RUMBLE, 0]))
    }

    fn is_waiting(&self, now: Millis) -> bool {
        self.attempt.tries > 0 && now.wrapping_sub(self.attempt.sent) < ANSWER_TIME
    }

    /// Gives up on a step that has had its tries. Clones often work all the same.
    fn expire(&mut self, now: Millis) {
        let is_spent = self.attempt.tries >= TRIES && !self.is_waiting(now);
        let Some(step) = self.agenda.next().filter(|_| is_spent) else {
            return;
        };
        if self.agenda.has_any(Agenda::CAMERA) {
            let (request, error) = (step.id(), self.attempt.error);
            self.health.fault.get_or_insert(Fault { request, error });
        }
        self.finish_step();
        if let Step::Read(.., Subject::ExtensionId) = step {
            self.agenda.remove(Agenda::EXTENSION);
        }
    }

    fn finish_step(&mut self) {
        self.agenda.finish_next();
        self.attempt = Attempt::default();
    }

    fn retry_extension(&mut self, now: Millis) {
        if self.agenda.has_any(Agenda::EXTENSION) {
            self.extension_fed = now;
        }
        let is_starved = now.wrapping_sub(self.extension_fed) > EXTENSION_TIME;
        if let (Extension::Unready | Extension::Nunchuk, true) = (self.health.extension, is_starved)
        {
            self.health.extension = Extension::Unready;
            if self.extension_rounds < EXTENSION_ROUNDS {
                self.extension_rounds += 1;
                self.agenda.add(Agenda::EXTENSION);
            }
        }
    }

    /// Takes an input report, ID first, and returns its sample if it has one.
    pub fn receive(&mut self, bytes: &[u8], now: Millis) -> Option<Sample> {
        let Report { keys, body } = Report::new(bytes)?;
        let awaited = self.agenda.next().filter(|_| self.attempt.tries > 0);
        match body {
            Body::Status(status) => self.take_status(status),
            _ if self.health.link == Link::Searching => return None,
            Body::Ack { request, error } => match awaited.filter(|it| it.id() == request) {
                Some(_) if error != 0 => self.attempt.error = Some(error),
                Some(Step::SwitchOn(_) | Step::Write(..)) => self.finish_step(),
                _ => {}
            },
            Body::Memory { address, bytes, .. } => {
                if let Some(Step::Read(asked, length, subject)) = awaited
                    && (asked as u16, length.into()) == (address, bytes.len())
                {
                    self.take_memory(subject, bytes);
                }
            }
            Body::Data {
                mode: MODE,
                acceleration: Some(raw),
                dots,
                extension: Some(extension),
            } => {
                if now.wrapping_sub(self.heard) > RESTART {
                    self.status_asked = None;
                }
                (self.heard, self.fed) = (now, now);
                self.health.link = Link::Streaming;
                self.sees_dots = dots != Dots::default();
                return Some(Sample {
                    keys,
                    acceleration: self.accelerometer.in_g(raw),
                    dots,
                    nunchuk: self.read_nunchuk(extension, now),
                });
            }
            Body::Data { .. } => {
                self.mode_after = self.mode_after.min(WRONG_MODE_SILENCE);
                return None;
            }
        }
        self.heard = now;
        None
    }

    fn take_status(&mut self, status: Status) {
        let before = self.agenda.next();
        let is_new = self.health.link == Link::Searching;
        if is_new {
            self.health.link = Link::Starting;
            self.agenda.add(Agenda::CALIBRATION);
        }
        // A remote that was off for a moment has forgotten everything.
        let is_blind = !status.camera && !self.sees_dots && !self.agenda.has_any(Agenda::CAMERA);
        if is_new || is_blind {
            self.agenda.add(Agenda::CAMERA);
            self.health.fault = None;
        }
        if status.extension != (self.health.extension != Extension::None) {
            (self.health.extension, self.extension_rounds) = (Extension::None, 0);
            self.agenda.remove(Agenda::EXTENSION);
            if status.extension {
                self.health.extension = Extension::Unready;
                self.agenda.add(Agenda::EXTENSION);
            }
        }
        if self.agenda.next() != before {
            self.attempt = Attempt::default();
        }
        self.health.battery = Battery::of(status);
        if self.lights[0] != 0 {
            self.lights[1] = status.lights;
        }
        // A status may have stopped the reports.
        self.mode_after = 0;
    }

    fn take_memory(&mut self, subject: Subject, bytes: &[u8]) {
        if subject == Subject::ExtensionId && bytes.get(2) == Some(&IDLE_MOTION_PLUS) {
            return;
        }
        self.finish_step();
        match subject {
            Subject::Calibration => {
                if let Some(accelerometer) = bytes.first_chunk().and_then(Accelerometer::new) {
                    (self.accelerometer, self.health.calibrated) = (accelerometer, true);
                    self.agenda.remove(Agenda::CALIBRATION);
                }
            }
            Subject::ExtensionId if bytes.first_chunk().is_some_and(nunchuk::is_nunchuk) => {
                self.health.extension = Extension::Nunchuk;
                self.nunchuk = nunchuk::Calibration::default();
            }
            Subject::ExtensionId => {
                self.agenda.remove(Agenda::EXTENSION);
                if bytes.iter().any(|&byte| byte != 0xff) {
                    self.health.extension = Extension::Other;
                }
            }
            Subject::ExtensionCalibration => {
                self.nunchuk =
                    (bytes.first_chunk().map(nunchuk::Calibration::new)).unwrap_or_default();
            }
        }
    }

    fn read_nunchuk(&mut self, bytes: &[u8; 6], now: Millis) -> Option<Nunchuk> {
        let is_ready = self.health.extension == Extension::Nunchuk;
        let nunchuk = Nunchuk::decode(bytes, &self.nunchuk).filter(|_| is_ready)?;
        (self.extension_fed, self.extension_rounds) = (now, 0);
        Some(nunchuk)
    }
}

//! What the remotes' threads and the frame loop share.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use halation_core::wiimote::{Aim, Battery, Health, Link, Sample, Source};

use super::SEATS;

/// About a second of four remotes. While nobody reads, the oldest are dropped.
const MAX_NEWS: usize = 1024;

/// A sample, and where it points.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub sample: Sample,
    pub aim: Aim,
}

/// Something that happened in a seat.
#[derive(Clone, Copy)]
pub enum News {
    Joined,
    Read(Reading),
    Left,
}

/// A remote, or a slot of a DolphinBar.
#[derive(Clone, Default)]
pub struct Device {
    /// What it calls itself.
    pub name: String,
    /// Its Bluetooth address, or else its path: what it will be known by if it comes back.
    pub identity: String,
    /// Remotes use Bluetooth, so one on USB is a DolphinBar's slot.
    pub is_usb: bool,
    /// Why it cannot be opened.
    pub refusal: Option<String>,
    pub health: Health,
    /// Its player's number, less one.
    pub seat: Option<usize>,
    pub latest: Reading,
}

impl Device {
    /// Its battery and its calibration, in words.
    pub fn condition(&self) -> String {
        let battery = match self.health.battery {
            Battery::Low => "low",
            Battery::Fair => "fair",
            Battery::Good => "good",
        };
        let calibration = if self.health.calibrated { "" } else { "not " };
        format!("battery {battery}, {calibration}calibrated")
    }

    /// How it points, in words.
    pub fn pointing(&self) -> String {
        let aim = self.latest.aim;
        let how = match aim.source {
            Source::Bar => "by the bar",
            Source::OneLight => "by one end of the bar",
            Source::Held => return "held, with the bar out of sight".into(),
            Source::Tilt => return "by tilt".into(),
        };
        let degrees = (aim.roll.turns.to_num::<f32>() * 360.0).round() as i32;
        format!(
            "{how}, {:.1} m, roll {degrees}°",
            aim.distance.to_num::<f32>()
        )
    }
}

/// Every device, by its path.
#[derive(Clone, Default)]
pub struct Survey {
    pub devices: BTreeMap<String, Device>,
    /// Why devices cannot be listed.
    pub failure: Option<String>,
}

impl Survey {
    /// The devices that have a seat, in the seats' order.
    pub fn players(&self) -> impl Iterator<Item = (usize, &Device)> {
        (0..SEATS).filter_map(|seat| {
            let device = self.devices.values().find(|it| it.seat == Some(seat))?;
            Some((seat, device))
        })
    }
}

#[derive(Default)]
pub struct Seat {
    /// The identity of the last remote in it.
    regular: Option<String>,
    pub shake_until: Option<Instant>,
}

#[derive(Default)]
pub struct Table {
    pub survey: Survey,
    pub seats: [Seat; SEATS],
    pub news: VecDeque<(usize, News)>,
    pub is_closing: bool,
}

impl Table {
    /// Takes in how a device is now, gives it a seat or frees its seat, and returns the seat.
    pub fn update(&mut self, path: &str, health: Health, read: Option<Reading>) -> Option<usize> {
        let device = self.survey.devices.get(path)?;
        let seat = match (device.seat, health.link) {
            (None, Link::Streaming) => self.seat(device.identity.clone()),
            (Some(seat), Link::Searching) => {
                self.tell(seat, News::Left);
                None
            }
            (seat, _) => seat,
        };
        if let (Some(seat), Some(reading)) = (seat, read) {
            self.tell(seat, News::Read(reading));
        }
        let device = self.survey.devices.get_mut(path)?;
        (device.health, device.seat) = (health, seat);
        device.latest = read.unwrap_or(device.latest);
        seat
    }

    pub fn remove(&mut self, path: &str) {
        self.update(path, Health::default(), None);
        self.survey.devices.remove(path);
    }

    /// A remote that comes back gets its old seat, if that is still free.
    fn seat(&mut self, identity: String) -> Option<usize> {
        let is_free = |&seat: &usize| self.survey.players().all(|(taken, _)| taken != seat);
        let is_new = |&seat: &usize| self.seats[seat].regular.as_ref() != Some(&identity);
        let seat = (0..SEATS).filter(is_free).min_by_key(is_new)?;
        self.seats[seat] = Seat {
            regular: Some(identity),
            shake_until: None,
        };
        self.tell(seat, News::Joined);
        Some(seat)
    }

    fn tell(&mut self, seat: usize, news: News) {
        if self.news.len() >= MAX_NEWS {
            let is_reading = |(_, news): &(usize, News)| matches!(news, News::Read(_));
            let oldest = self.news.iter().position(is_reading);
            self.news.remove(oldest.unwrap_or(0));
        }
        self.news.push_back((seat, news));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn connect(table: &mut Table, name: &str) -> Option<usize> {
        let device = Device {
            identity: name.into(),
            ..Device::default()
        };
        table.survey.devices.entry(name.into()).or_insert(device);
        let health = Health {
            link: Link::Streaming,
            ..Health::default()
        };
        table.update(name, health, Some(Reading::default()))
    }

    #[test]
    fn a_fifth_remote_waits_and_one_that_returns_gets_its_own_seat() {
        let table = &mut Table::default();
        let seats = ["a", "b", "c", "d", "e"].map(|name| connect(table, name));
        assert_eq!(seats, [Some(0), Some(1), Some(2), Some(3), None]);
        table.remove("a");
        table.remove("c");
        assert_eq!(connect(table, "c"), Some(2));
        assert_eq!(connect(table, "e"), Some(0));
    }

    #[test]
    fn unread_news_is_bounded_and_keeps_who_came_and_went() {
        let table = &mut Table::default();
        for _ in 0..2 * MAX_NEWS {
            connect(table, "a");
        }
        assert_eq!(table.news.len(), MAX_NEWS);
        assert!(matches!(table.news[0], (0, News::Joined)));
    }
}

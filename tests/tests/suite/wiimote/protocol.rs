//! Setting a remote up, and keeping it going.

use halation_core::math::Vec3;
use halation_core::wiimote::{Aimer, Bar, Battery, Extension, Fault, Key, Link, Remote, Source};
use halation_tests::reference::wiimote::{Accessory, FakeRemote, Make};
use proptest::prelude::*;

use super::{PERIOD, Rig};

impl Rig {
    /// The longest time without a sample in the next so long.
    fn longest_gap(&mut self, time: u32) -> u32 {
        let gaps = (0..time / PERIOD).scan(0, |gap, _| {
            *gap = self.step().map_or(*gap + PERIOD, |_| 0);
            Some(*gap)
        });
        gaps.max().unwrap()
    }
}

#[test]
fn a_remote_is_pointing_and_calibrated_in_a_fifth_of_a_second() {
    let mut rig = Rig::new(Make::Genuine);
    rig.fake.buttons = [0x10, 0x88];
    rig.remote.set_lights(0b0100);
    let (sample, aim) = rig.run(200).unwrap();
    assert_eq!(
        sample.keys,
        [Key::Plus, Key::Home, Key::A].into_iter().collect()
    );
    assert!((sample.acceleration - Vec3::Z).length() < 0.02);
    assert_eq!((aim.source, rig.fake.lights), (Source::Bar, 0b0100));
    let health = rig.remote.health();
    assert_eq!((health.link, health.fault), (Link::Streaming, None));
    assert!(health.calibrated);

    let settled = rig.sent.len();
    rig.run(30_000);
    assert_eq!(rig.sent.len(), settled, "a working remote is left alone");
}

#[test]
fn a_damaged_calibration_falls_back_to_its_copy_and_then_to_typical_figures() {
    for (damaged, is_calibrated) in [(&[0x17][..], true), (&[0x17, 0x25], false)] {
        let mut rig = Rig::new(Make::Genuine);
        damaged.iter().for_each(|&at| rig.fake.eeprom[at] ^= 1);
        let error = (rig.run(500).unwrap().0.acceleration - Vec3::Z).length();
        assert_eq!(rig.remote.health().calibrated, is_calibrated);
        assert_eq!(error < 0.02, is_calibrated);
    }
}

#[test]
fn the_motor_runs_through_other_requests_and_stops_at_the_farewell() {
    let mut rig = Rig::started(Make::Genuine);
    for is_on in [true, false, true] {
        rig.remote.set_rumble(is_on);
        rig.fake.plug(is_on.then_some(Accessory::NUNCHUK));
        for _ in 0..30 {
            rig.step();
            assert_eq!(rig.fake.rumble, is_on);
        }
    }
    Remote::farewell()
        .iter()
        .for_each(|it| rig.fake.receive(it));
    assert!(!rig.fake.rumble && !rig.fake.camera_is_on() && rig.fake.mode.is_none());
}

#[test]
fn a_nunchuk_comes_and_goes_and_the_reports_go_on() {
    for (make, longest) in [
        (Make::Genuine, 10),
        (Make::BesideLinux, 120),
        (Make::Clone, 10),
    ] {
        let mut rig = Rig::started(make);
        for starts_needed in [1, 3] {
            rig.fake.plug(Some(Accessory {
                starts_needed,
                ..Accessory::NUNCHUK
            }));
            assert!(rig.longest_gap(3000) <= longest, "{make:?}");
            let nunchuk = rig.step().unwrap().0.nunchuk.unwrap();
            assert_eq!(
                (nunchuk.stick, nunchuk.z, nunchuk.c),
                ([127, 0], true, false)
            );

            rig.fake.plug(None);
            assert!(rig.longest_gap(500) <= longest, "{make:?}");
            assert_eq!(rig.step().unwrap().0.nunchuk, None);
            assert_eq!(rig.remote.health().extension, Extension::None);
        }
    }
}

#[test]
fn an_extension_that_never_answers_is_given_up_on() {
    let mut rig = Rig::started(Make::Genuine);
    rig.fake.plug(Some(Accessory {
        starts_needed: u32::MAX,
        ..Accessory::NUNCHUK
    }));
    assert!(rig.longest_gap(10_000) <= PERIOD);
    rig.sent.clear();
    rig.run(10_000);
    assert_eq!(rig.remote.health().extension, Extension::Unready);
    assert!(rig.sent.is_empty());
}

#[test]
fn the_battery_is_followed_though_linux_resets_the_mode_each_time() {
    let mut rig = Rig::started(Make::BesideLinux);
    for (level, battery) in [(0x50, Battery::Fair), (0x10, Battery::Low)] {
        rig.fake.battery = level;
        assert!((50..=120).contains(&rig.longest_gap(60_000)));
        assert_eq!(rig.remote.health().battery, battery);
    }
}

#[test]
fn a_clone_points_without_its_acknowledgements_or_calibration() {
    let mut rig = Rig::started(Make::Clone);
    assert_eq!(rig.step().unwrap().1.source, Source::Bar);
    assert!(!rig.remote.health().calibrated);
}

#[test]
fn a_remote_that_refuses_everything_is_reported() {
    let mut rig = Rig::new(Make::Refusing);
    assert_eq!(rig.longest_gap(10_000), 10_000);
    let (request, error) = (0x13, Some(2));
    let health = rig.remote.health();
    assert_eq!(
        (health.link, health.fault),
        (Link::Starting, Some(Fault { request, error }))
    );
}

#[test]
fn a_slot_is_probed_until_a_remote_is_in_it_and_again_after_it_leaves() {
    let mut rig = Rig::new(Make::EmptySlot);
    rig.remote.set_lights(1);
    for _ in 0..2 {
        rig.run(2000);
        rig.sent.clear();
        assert_eq!(rig.longest_gap(5000), 5000);
        assert_eq!(rig.remote.health().link, Link::Searching);
        assert_eq!(rig.sent, [[0x15, 0]; 5]);

        rig.fake = FakeRemote::new(Make::Genuine);
        assert_eq!(rig.run(1200).unwrap().1.source, Source::Bar);
        assert_eq!(rig.fake.lights, 1);
        rig.fake = FakeRemote::new(Make::EmptySlot);
    }
}

#[test]
fn a_remote_that_restarts_too_quickly_to_be_missed_is_set_up_again() {
    let mut rig = Rig::started(Make::Genuine);
    rig.remote.set_lights(2);
    rig.fake = FakeRemote::new(Make::EmptySlot);
    rig.run(1000);
    rig.fake = FakeRemote::new(Make::Genuine);
    rig.run(500);
    assert_eq!(rig.step().unwrap().1.source, Source::Bar);
    assert_eq!(rig.fake.lights, 2);
}

proptest! {
    #[test]
    fn no_bytes_at_any_times_cause_a_panic_or_a_flood(
        reports in prop::collection::vec(
            (
                prop::sample::select(&[0x20, 0x21, 0x22, 0x31, 0x36, 0x37, 0x37, 0x37, 0x3d]),
                prop::collection::vec(any::<u8>(), 15..30),
                prop_oneof![9 => 0..40u32, 1 => any::<u32>()],
            ),
            0..60,
        ),
    ) {
        let (mut remote, mut aimer, mut now) = (Remote::default(), Aimer::new(Bar::Above), 0u32);
        for (id, rest, pause) in reports {
            now = now.wrapping_add(pause);
            prop_assert!(std::iter::from_fn(|| remote.poll(now)).take(9).count() < 5);
            if let Some(sample) = remote.receive(&[&[id], &rest[..]].concat(), now) {
                aimer.update(&sample, now);
            }
        }
    }
}

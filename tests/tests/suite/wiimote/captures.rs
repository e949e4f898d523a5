//! Bytes that people with hardware have published. None of them has a dot in it, so nothing here
//! confirms how the camera's bytes are read.

use halation_core::math::Vec3;
use halation_core::wiimote::nunchuk::{Calibration, Nunchuk, is_nunchuk};
use halation_core::wiimote::{
    Accelerometer, Body, Extension, Key, Keys, Link, Remote, Report, Status,
};
use halation_tests::reference::wiimote::{Accessory, Make};

use super::Rig;

fn bytes(hex: &str) -> Vec<u8> {
    let byte = |pair| u8::from_str_radix(pair, 16).unwrap();
    hex.split(' ').map(byte).collect()
}

fn array<const N: usize>(hex: &str) -> [u8; N] {
    bytes(hex).try_into().unwrap()
}

#[track_caller]
fn check(hex: &str, keys: &[Key], body: Body) {
    let keys: Keys = keys.iter().copied().collect();
    assert_eq!(Report::new(&bytes(hex)), Some(Report { keys, body }));
}

fn status(extension: bool, battery: u8) -> Body<'static> {
    Body::Status(Status {
        low: false,
        extension,
        camera: false,
        lights: 0,
        battery,
    })
}

fn data(mode: u8, acceleration: Option<[u16; 3]>, extension: Option<&[u8; 6]>) -> Body<'_> {
    Body::Data {
        mode,
        acceleration,
        dots: [None; 4],
        extension,
    }
}

fn memory(address: u16, bytes: &[u8]) -> Body<'_> {
    Body::Memory {
        address,
        error: 0,
        bytes,
    }
}

fn ack(request: u8, error: u8) -> Body<'static> {
    Body::Ack { request, error }
}

#[track_caller]
fn check_calibration(hex: &str, zero: [u16; 3], one: [u16; 3]) {
    let accelerometer = Accelerometer::new(&array(hex)).unwrap();
    let g = [zero, one].map(|counts| accelerometer.in_g(counts));
    assert_eq!(g, [Vec3::ZERO, Vec3::from_ints(1, 1, 1)]);
}

fn nunchuk(hex: &str, calibration: &Calibration) -> ([i8; 2], [u16; 3], bool) {
    let it = Nunchuk::decode(&array(hex), calibration).unwrap();
    (it.stick, it.acceleration, it.c || it.z)
}

/// From wiili.org/index.php/Wiimotecomm.
#[test]
fn a_status_and_a_remote_lying_buttons_up() {
    check("20 00 00 02 00 00 9c", &[], status(true, 156));
    for (hex, counts) in [
        ("31 00 00 85 81 98", [532, 516, 608]),
        ("31 40 00 84 81 98", [530, 516, 608]),
        ("31 60 00 83 81 99", [527, 516, 612]),
        ("31 60 60 84 82 9b", [531, 522, 622]),
        ("31 00 20 86 81 9a", [536, 518, 616]),
    ] {
        check(hex, &[], data(0x31, Some(counts), None));
        assert!((Accelerometer::default().in_g(counts) - Vec3::Z).length() < 0.25);
    }
}

/// From konubinix.eu/braindump/posts/connect_to_a_wiimote.
#[test]
fn buttons_and_a_nunchuk_going_in_and_out() {
    check("30 00 03", &[Key::One, Key::Two], data(0x30, None, None));
    check("30 00 08", &[Key::A], data(0x30, None, None));
    check("30 01 00", &[Key::Left], data(0x30, None, None));
    check("20 00 00 02 00 00 63", &[], status(true, 99));
    check("20 00 00 00 00 00 63", &[], status(false, 99));
}

/// From wiibrew.org/wiki/Talk:Wiimote.
#[test]
fn stale_padding_is_ignored() {
    let padded = |hex: &str| format!("{hex}{}", " 00".repeat(11));
    let hex = padded("20 00 00 02 00 00 95 ff ff ff ff");
    check(&hex, &[], status(true, 149));
    let hex = padded("32 00 00 ff ff ff ff ff ff ff ff");
    check(&hex, &[], data(0x32, None, Some(&[0xff; 6])));
    assert_eq!(Nunchuk::decode(&[0xff; 6], &Calibration::default()), None);
    let hex = padded("22 00 00 16 00 ff ff ff ff ff ff");
    check(&hex, &[], ack(0x16, 0));
}

/// From github.com/wiiuse/wiiuse/issues/88.
#[test]
fn a_tr_refuses_a_mode_and_a_read() {
    check("22 00 00 12 02 00", &[], ack(0x12, 2));
    check("22 00 00 17 02 00", &[], ack(0x17, 2));
}

/// From github.com/wiiuse/wiiuse/issues/146.
#[test]
fn a_clone_has_a_blank_calibration() {
    let hex = format!("21 00 00 f0 00 20{}", " ff".repeat(16));
    check(&hex, &[], memory(0x20, &[0xff; 16]));
    assert_eq!(Calibration::new(&[0xff; 16]), Calibration::default());
}

/// From wiibrew.org/wiki/Special:MobileDiff/103741.
#[test]
fn an_eeprom_holds_the_calibration() {
    check_calibration("82 82 82 15 9c 9c 9e 38 40 3e", [521; 3], [627, 626, 632]);
}

/// From windmeadow.com/comment/reply/42/2055.
#[test]
fn a_nunchuk_on_a_logic_analyser() {
    assert!(is_nunchuk(&array("00 00 a4 20 00 00")));
    let stored = Calibration::new(&array("7c 7d 7b 09 af ae ad 13 df 18 81 e3 20 81 eb 40"));
    let at_rest = nunchuk("81 81 ad 7f 7b bf", &stored);
    assert_eq!(at_rest, ([0, 0], [695, 511, 494], false));
    // The stored ends of the stick's travel are where it first reaches 127.
    let stick = |hex: &str| nunchuk(&format!("{hex} 00 00 00 03"), &stored).0;
    assert_eq!(["df e3", "18 20"].map(stick), [[127; 2], [-127; 2]]);
    assert_eq!(["de e2", "19 21"].map(stick), [[125; 2], [-125; 2]]);
}

/// From the tests of github.com/angelopol/WiiChinaHook, whose author marks them as captured.
#[test]
fn a_clone_behind_a_dolphinbar() {
    let block = "80 80 80 00 9a 9a 9a 00 40 e3";
    let hex = format!("21 00 03 90 00 16 {block}");
    check(&hex, &[Key::One, Key::Two], memory(0x16, &bytes(block)));
    check_calibration(block, [512; 3], [616; 3]);
    let hex = "21 00 00 50 00 fa 00 00 a4 20 00 00";
    check(hex, &[], memory(0xfa, &Accessory::NUNCHUK.id));
    let at_rest = nunchuk("7d 86 45 7a 81 ff", &Calibration::default());
    assert_eq!(at_rest, ([0, 0], [279, 491, 519], false));
}

/// From the same tests. The gyroscope is not used; read as a Nunchuk, it would hold Z down.
#[test]
fn a_motion_plus_is_not_taken_for_a_nunchuk() {
    let mut rig = Rig::started(Make::Genuine);
    rig.fake.plug(Some(Accessory {
        id: [0, 0, 0xa4, 0x20, 4, 5],
        data: array("74 3a 0c 73 8a 52"),
        starts_needed: 0,
    }));
    assert_eq!(rig.run(500).unwrap().0.nunchuk, None);
    assert_eq!(rig.remote.health().extension, Extension::Other);
}

/// From the same project, which describes this filler but does not mark it as captured.
#[test]
fn an_empty_slots_filler_is_not_a_remote() {
    let hex = format!("30 00 00 81 7c 9a{}", " ff".repeat(16));
    check(&hex, &[], data(0x30, None, None));
    let mut remote = Remote::default();
    assert_eq!(remote.receive(&bytes(&hex), 0), None);
    assert_eq!(remote.health().link, Link::Searching);
}

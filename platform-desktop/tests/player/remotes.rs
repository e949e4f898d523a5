//! Wii Remotes, from hidapi to the picture and back.

use halation_core::image::Size;
use halation_core::stage::{ArenaSize, Buttons, Grip, Input, Pointer, Preset, Settings, Stage};
use halation_tests::reference::wiimote::{Accessory, FakeRemote, Make, Room};

use crate::folder::{Folder, finished, wait_for};
use crate::hid::{self, BLUETOOTH, BLUETOOTH_TR, DOLPHINBAR_SLOT, Plugged};
use crate::window::recorded;
use crate::xvfb::Window;

const A: [u8; 2] = [0, 0x08];

/// What `halation wiimote` says of these devices, with its lines joined.
fn check(folder: &Folder, devices: &[[&str; 2]], status: i32) -> String {
    let output = hid::command(folder, devices, "wiimote").output();
    let (answer, _) = finished(output.expect("umockdev-run is needed"), status);
    answer.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn says(answer: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(answer.contains(phrase), "{phrase}: {answer}");
    }
}

fn wait_for_lights(remote: &Plugged, lights: u8) {
    wait_for("a player's light", || {
        (remote.lock().fake.lights == lights).then_some(())
    });
}

/// Waits until a player's last sample in the recording is so.
fn wait_for_sample(folder: &Folder, player: u8, is_right: impl Fn(&Pointer) -> bool) -> Pointer {
    wait_for("a remote's sample", || {
        let inputs = recorded(folder);
        let mut samples = inputs.iter().flat_map(Input::pointer);
        samples
            .rfind(|it| it.player == player)
            .copied()
            .filter(&is_right)
    })
}

#[test]
fn the_check_shows_a_working_remote_tries_its_motor_and_switches_it_off() {
    let folder = Folder::new();
    let remote = Plugged::new(&folder, 0, Make::BesideLinux);
    remote.lock().fake.buttons = A;
    remote.lock().fake.plug(Some(Accessory::NUNCHUK));
    let phrases = [
        "Remote 1: Nintendo RVL-CNT-01, battery good, calibrated",
        "(445, 299)",
        "by the bar, 2.0 m, roll 0",
        "Axes +0.00 +0.00 +1.00 g Buttons A",
        "stick [127, 0], buttons Z",
    ];
    says(&check(&folder, &[BLUETOOTH_TR], 0), &phrases);
    assert!(remote.lock().has_rumbled);
    wait_for("the farewell", || {
        let fake = &remote.lock().fake;
        (!fake.rumble && !fake.camera_is_on()).then_some(())
    });
}

#[test]
fn with_no_remote_the_check_says_how_to_pair_and_which_mode_a_dolphinbar_needs() {
    let phrases = ["No Wii Remote", "red SYNC", "bluetoothctl", "light 4"];
    says(&check(&Folder::new(), &[], 1), &phrases);
}

#[test]
fn the_check_names_each_devices_trouble() {
    let folder = Folder::new();
    let makes = [
        Make::EmptySlot,
        Make::EmptySlot,
        Make::Refusing,
        Make::Genuine,
    ];
    let remotes = [0, 1, 2, 3].map(|index| Plugged::new(&folder, index, makes[index]));
    remotes[3].lock().fake.battery = 9;
    remotes[3].lock().fake.room.lights = [None; 4];
    let devices = [
        DOLPHINBAR_SLOT,
        BLUETOOTH,
        BLUETOOTH_TR,
        BLUETOOTH,
        BLUETOOTH,
    ];
    let phrases = [
        "A DolphinBar is in mode 4, but has no remote",
        "is connected, but does not answer",
        "refuses request 0x13 with error 2",
        "Remote 1 has low batteries",
        "Remote 1 sees no sensor bar",
        "Cannot open a remote",
        r#"SUBSYSTEM=="hidraw", KERNELS=="0005:057E:0330.*", TAG+="uaccess""#,
    ];
    says(&check(&folder, &devices, 0), &phrases);
}

#[test]
fn four_remotes_join_a_dolphinbar_in_turn_and_each_is_its_own_player() {
    let folder = Folder::new();
    let slots = [0, 1, 2, 3].map(|index| Plugged::new(&folder, index, Make::EmptySlot));
    let arguments = "pyramid.obj --size 64x32 --plain --sensor-bar above --record take.rec";
    let _window = Window::of(
        &folder,
        hid::command(&folder, &[DOLPHINBAR_SLOT; 4], arguments),
    );
    for (player, slot) in (1..).zip([2, 0, 3, 1]) {
        let (right, roll) = (0.3 * f64::from(player), 22.5 * f64::from(player));
        let mut fake = FakeRemote::new(Make::Genuine);
        fake.room = Room::new(2.0, true);
        (fake.room.aim, fake.room.roll) = ([right, -0.5], roll);
        slots[slot].lock().fake = fake;
        wait_for_lights(&slots[slot], 1 << (player - 1));
        let sample = wait_for_sample(&folder, player, |_| true);
        let [x, y] = sample.position.map(|it| it.to_num::<f64>());
        let half_height = crate::window::half_height(&folder, "pyramid.obj", [64, 32]) / 16.0;
        assert!(
            (x * half_height - right).hypot(y * half_height + 0.5) < 0.05,
            "{sample:?}"
        );
        assert!(sample.twist.abs_diff(16 * player as i8) <= 1, "{sample:?}");
    }
    slots[3].lock().fake.buttons = [0, 0x02];
    slots[1].lock().fake.plug(Some(Accessory::NUNCHUK));
    wait_for("the third player's button, and a Nunchuk", || {
        let last = recorded(&folder).pop()?;
        let seen = (last.remotes[2], last.stick, last.buttons);
        (seen == (Buttons::TOOL, [127, 0], Buttons::ACTION)).then_some(())
    });
}

#[test]
fn a_remote_that_is_cut_off_lets_go_and_comes_back_as_the_same_player() {
    let folder = Folder::new();
    let arguments = "pyramid.obj --size 32x32 --plain --record take.rec";
    let _window = Window::of(&folder, hid::command(&folder, &[BLUETOOTH; 2], arguments));
    let first = Plugged::new(&folder, 0, Make::Genuine);
    wait_for_lights(&first, 1);
    let second = Plugged::new(&folder, 1, Make::Clone);
    wait_for_lights(&second, 2);
    second.lock().fake.buttons = A;
    wait_for_sample(&folder, 2, |it| it.grip == Grip::Primary);
    drop((first, second));
    wait_for_sample(&folder, 2, |it| it.grip == Grip::Hover);
    wait_for_lights(&Plugged::new(&folder, 1, Make::Genuine), 2);
}

#[test]
fn the_checks_window_shows_the_cameras_dots_until_it_is_closed() {
    let folder = Folder::new();
    let remote = Plugged::new(&folder, 0, Make::Genuine);
    remote.lock().fake.plug(Some(Accessory::NUNCHUK));
    let mut window = Window::of(&folder, hid::command(&folder, &[BLUETOOTH; 2], "wiimote"));
    for right in [-1.0, 1.0] {
        remote.lock().fake.room.aim = [right, 0.0];
        // The first card's view of the camera, at an eighth of its size.
        let expected: f64 = 82.0 - right * 185.0 / 8.0;
        wait_for("the dots", || {
            let picture = window.pixels((146, 130));
            let lit = picture
                .enumerate_pixels()
                .filter(|it| it.2.0 == [255, 190, 100]);
            let lit: Vec<_> = lit.map(|it| f64::from(it.0)).collect();
            let mean = lit.iter().sum::<f64>() / lit.len() as f64;
            ((mean - expected).abs() < 3.0).then_some(())
        });
    }
    window.send("key Escape");
    assert_eq!(window.player.exit_code(), Some(0));
}

/// The first tick of each spell in which the first remote should shake.
fn return_strokes(inputs: &[Input]) -> Vec<u32> {
    let packed = halation_packer::pack("storm", Preset::Desktop).unwrap();
    let settings = Settings::desktop(Size::new(8, 8).unwrap());
    let arena = vec![0; ArenaSize::of(&packed.cartridge(), &settings).least / 4 + 1];
    let mut stage = Stage::new(packed.cartridge(), settings, arena).unwrap();
    let starts = inputs.iter().filter_map(|input| {
        let before = stage.rumble()[1];
        stage.tick(input);
        (stage.rumble()[1] && !before).then_some(stage.ticks())
    });
    starts.collect()
}

#[test]
fn a_remote_casts_a_bolt_where_it_points_and_feels_the_return_stroke() {
    const DRAGS: [[[f64; 2]; 2]; 2] = [[[0.1, 0.8], [0.05, -0.8]], [[-1.0, 0.8], [-1.1, -0.6]]];
    let folder = Folder::new();
    let remote = Plugged::new(&folder, 0, Make::BesideLinux);
    let arguments = "storm --size 96x64 --record take.rec";
    let mut window = Window::of(&folder, hid::command(&folder, &[BLUETOOTH], arguments));
    for [sky, ground] in DRAGS {
        for (place, grip) in [
            (sky, Grip::Hover),
            (sky, Grip::Primary),
            (ground, Grip::Primary),
            (ground, Grip::Hover),
        ] {
            assert!(!remote.lock().has_rumbled);
            remote.lock().fake.room.aim = place;
            remote.lock().fake.buttons = if grip == Grip::Primary { A } else { [0; 2] };
            let is_near =
                |it: &Pointer, i: usize| (it.position[i].to_num::<f64>() - place[i]).abs() < 0.06;
            wait_for_sample(&folder, 1, |it| {
                it.grip == grip && is_near(it, 0) && is_near(it, 1)
            });
        }
        wait_for("the motor", || remote.lock().has_rumbled.then_some(()));
        let until = recorded(&folder).len() + 90;
        wait_for("the bolt to fade and the motor to stop", || {
            (recorded(&folder).len() > until && !remote.lock().fake.rumble).then_some(())
        });
        remote.lock().has_rumbled = false;
    }
    window.send("key q");
    assert_eq!(window.player.exit_code(), Some(0));

    let strokes = return_strokes(&recorded(&folder));
    assert_eq!(strokes.len(), DRAGS.len());
    for (tick, [sky, ground]) in strokes.into_iter().zip(DRAGS) {
        let render = |frame| folder.render(&format!("storm --replay take.rec --frame {frame}"));
        let (during, after) = (render(tick + 6), render(tick + 80));
        let is_white = |it: &image::Rgb<u8>| it.0.iter().all(|&it| it > 230);
        let bolt = during
            .enumerate_pixels()
            .filter(|&(x, y, it)| is_white(it) && !is_white(&after[(x, y)]));
        let place = |(x, y, _)| {
            [
                (f64::from(x) - 320.0) / 224.0,
                (224.0 - f64::from(y)) / 224.0,
            ]
        };
        let bolt: Vec<_> = bolt.map(place).collect();
        // A tree or a tower near the target may take the strike.
        for ([x, y], reach) in [(sky, 0.15), (ground, 0.35)] {
            let miss = bolt
                .iter()
                .map(|it| (it[0] - x).hypot(it[1] - y))
                .fold(9.0, f64::min);
            assert!(miss < reach, "the bolt misses {x}, {y} by {miss}");
        }
    }
}

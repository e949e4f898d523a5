//! An hour of random input neither ends the player nor makes it grow.

use std::fs;
use std::panic::catch_unwind;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use halation_core::stage::Recording;
use halation_packer::BUILT_IN;
use halation_tests::monkey::{Dice, Monkey};
use halation_tests::reference::wiimote::{Accessory, Make};

use crate::folder::{Folder, Running, wait_for};
use crate::hid::{self, BLUETOOTH, Plugged};
use crate::xvfb::Window;

const HOUR: usize = 60 * 60 * 60;
const SMALL: &str = "--size 64x48 --preset board --threads 1";
/// The input that a session keeps for a reload, and the allocator's whims.
const SLACK_KIB: u64 = 3 << 10;
/// Every key but those that quit, leave the scene or save a picture. Pausing is undone at once.
const KEYS: &str = "Left Right Up Down equal minus r Return t m z y x d i j k l u o Tab BackSpace \
                    Shift_L 1 2 3 4 5 6 b c f h";
/// Every button but Home, which leaves the scene if B is down.
const REMOTE_BUTTONS: [u8; 2] = [0x1f, 0x1f];

/// The memory that a process has written to, while it runs.
fn memory_kib(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|it| it.starts_with("RssAnon:"))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

/// The most in the last third may not pass the most in the middle third.
fn assert_flat(name: &str, samples: &[u64]) {
    let most = |third: &[u64]| *third.iter().max().unwrap();
    let thirds = samples.chunks(samples.len().div_ceil(3));
    let thirds: Vec<_> = thirds.map(most).collect();
    println!("{name}: at most {thirds:?} KiB in each third");
    assert!(thirds[2] <= thirds[1] + SLACK_KIB, "{name}: {thirds:?}");
}

#[test]
#[ignore = "plays an hour of each scene"]
fn an_hour_of_recorded_noise_in_each_scene_keeps_memory_flat() {
    let folder = Folder::new();
    let ticks = Monkey::new(1).take(HOUR);
    let ticks = ticks.flat_map(|input| Recording::encode(&input));
    let bytes: Vec<_> = Recording::header(0, 0).into_iter().chain(ticks).collect();
    folder.write("noise.rec", bytes);
    for name in BUILT_IN.iter().map(|it| it.name) {
        let film = "--replay noise.rec --frames 3601 --step 60 -o film.png";
        let mut render = folder.command(&format!("render {name} {SMALL} {film}"));
        let mut render = Running::start(render.stdout(Stdio::null()));
        let samples = std::iter::from_fn(|| {
            sleep(Duration::from_millis(20));
            memory_kib(render.0.id())
        });
        let samples: Vec<_> = samples.collect();
        assert_eq!(render.exit_code(), Some(0), "{name}");
        assert_flat(name, &samples);
    }
}

#[test]
#[ignore = "takes an hour of the clock"]
fn an_hour_of_random_keys_mouse_and_remotes_in_the_window_keeps_memory_flat() {
    const ROUNDS: usize = 3;
    let (folder, dice, start) = (Folder::new(), &mut Dice::new(1), Instant::now());
    let mut window = Window::of(&folder, hid::command(&folder, &[BLUETOOTH; 2], SMALL));
    let player = child_of(window.player.0.id());
    let mut remotes = [None, None];
    let (visits, mut samples, mut played) = (ROUNDS * BUILT_IN.len(), Vec::new(), 0);
    for _ in 0..visits {
        let (mut frame, mut most) = (0, 0);
        while frame < HOUR / visits {
            for _ in 0..10 {
                window.send(&gestures(dice));
                wave(&folder, &mut remotes, dice);
                let Some(memory) = memory_kib(player) else {
                    let (status, log) = (window.player.0.wait().unwrap(), log(&folder));
                    panic!("the player has ended ({status}):\n{log}");
                };
                most = most.max(memory);
            }
            frame = current_frame(&folder, &window);
        }
        played += frame;
        samples.push(most);
        println!("{played} ticks in {:.0?}: {most} KiB", start.elapsed());
        window.send("key n sleep 1");
    }
    window.send("key q");
    assert_eq!(window.player.exit_code(), Some(0));
    assert_flat("the tour", &samples);
}

/// umockdev-run starts the player as its only child.
fn child_of(parent: u32) -> u32 {
    let children = fs::read_to_string(format!("/proc/{parent}/task/{parent}/children"));
    children.unwrap().trim().parse().unwrap()
}

/// About half a second of xdotool's commands.
fn gestures(dice: &mut Dice) -> String {
    let keys: Vec<_> = KEYS.split_whitespace().collect();
    let gesture = |_| {
        let (key, button) = (dice.pick(&keys), dice.count(3));
        let [x, y] = [96, 72].map(|side| dice.below(side));
        let command = match dice.below(100) {
            0 => format!("windowsize WINDOW {} {}", x + 1, y + 1),
            1 => "key period period space".into(),
            2..6 => format!("click --delay 0 {}", 4 + dice.below(2)),
            6..16 => format!("mousedown {button}"),
            16..26 => format!("mouseup {button}"),
            26..36 => format!("keydown {key}"),
            36..56 => format!("keyup {key}"),
            _ => format!("mousemove {x} {y}"),
        };
        format!("{command} sleep 0.02")
    };
    Vec::from_iter((0..20).map(gesture)).join(" ")
}

/// Moves the remotes and presses their buttons. Now and then one goes, or comes back.
fn wave(folder: &Folder, remotes: &mut [Option<Plugged>], dice: &mut Dice) {
    for (index, remote) in remotes.iter_mut().enumerate() {
        // On a busy machine a simulator can get a request and its retry at once. It then fails its
        // own check of the protocol, and is unplugged.
        let is_broken = |it: &Plugged| catch_unwind(|| drop(it.lock())).is_err();
        // umockdev aborts the player after some dozens of reconnections, so they are rare.
        if dice.one_in(800) || remote.as_ref().is_some_and(is_broken) {
            *remote = None;
            continue;
        }
        let make = *dice.pick(&[Make::Genuine, Make::Clone, Make::BesideLinux]);
        let remote = remote.get_or_insert_with(|| Plugged::new(folder, index, make));
        let fake = &mut remote.lock().fake;
        let [right, up, roll] = [(); 3].map(|()| f64::from(dice.word() as i8) / 80.0);
        (fake.room.aim, fake.room.roll) = ([right, up], roll);
        fake.buttons = REMOTE_BUTTONS.map(|all| all & (dice.word() & dice.word()) as u8);
        if dice.one_in(20) {
            fake.plug(dice.one_in(2).then_some(Accessory::NUNCHUK));
        }
    }
}

fn log(folder: &Folder) -> String {
    String::from_utf8(folder.read("log")).unwrap()
}

/// A screenshot's message gives its frame.
fn current_frame(folder: &Folder, window: &Window) -> usize {
    let frames = || {
        let log = log(folder);
        let frame = |line: &str| {
            line.strip_suffix(')')?
                .rsplit_once("frame ")?
                .1
                .parse()
                .ok()
        };
        log.lines().filter_map(frame).collect::<Vec<usize>>()
    };
    let before = frames().len();
    window.send("key s");
    wait_for("a screenshot", || frames().get(before).copied())
}

//! Lightning in scene files, and what the players do with it.

use std::path::Path;

use halation_core::cartridge::lightning::{ChargeRecord, LightningRecord, StrikeRecord};
use halation_core::cartridge::{Cartridge, Record};
use halation_core::image::Xrgb8888;
use halation_core::math::{Fx, Random};
use halation_core::stage::{ArenaSize, Buttons, Grip, Input, Pointer, Preset, Settings, Stage};
use halation_packer::Packed;
use halation_tests::scene::size;

const SIDE: usize = 100;
/// A unit is a pixel in the plane z = 0, where the ground is at row 90.
const FIELD: &str = r#"
version = 1
camera = { position = [0, 40, 200], target = [0, 40, 0], fov = 28.07 }
background = { top = 0, middle = 0, bottom = 0 }
ambient = { sky = 0.1, ground = 0.1 }
bloom.strength = 0
material.soil = { color = [0.5, 0.4, 0] }
[[object]]
shape = "plane"
segments = 8
size = 120
material = "soil"
[lightning]
center = [0, 48, 0]
size = 100
arch = 0.7
halo = 0
width = 5
sparks = 0
"#;
const STRIKE: &str = "[[lightning.strike]]\nfrom = [0, 85, 0]\nto = [0, 0, 0]\n";

fn pack(more: &str) -> anyhow::Result<Packed> {
    halation_packer::pack_text(&format!("{FIELD}{more}"), Path::new(""), Preset::Desktop)
}

#[derive(Clone)]
struct Play<'a>(Stage<'a, Vec<u32>>);

impl<'a> Play<'a> {
    fn new(cartridge: Cartridge<'a>) -> Self {
        let settings = Settings::desktop(size(SIDE as u16, SIDE as u16));
        let words = ArenaSize::of(&cartridge, &settings).least / 4;
        Self(Stage::new(cartridge, settings, vec![0xdead_beef; words]).unwrap())
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.0.tick(&Input::default()));
        self
    }

    /// Two ticks.
    fn press(&mut self, buttons: Buttons) -> &mut Self {
        let mut input = Input::default();
        input.buttons = buttons;
        self.0.tick(&input);
        self.wait(1)
    }

    /// One tick, in which each player presses at one pixel and lets go at another.
    fn drag(&mut self, drags: &[(u8, [[i32; 2]; 2])]) -> &mut Self {
        let (mut input, size) = (Input::default(), self.0.settings().size);
        for &(player, [from, to]) in drags {
            for (pixel, grip) in [
                (from, Grip::Primary),
                (to, Grip::Primary),
                (to, Grip::Hover),
            ] {
                let sample = Pointer::at(pixel.map(Fx::from_num), size, Fx::ONE, grip);
                input.push(Pointer { player, ..sample });
            }
        }
        self.0.tick(&input);
        self
    }

    /// Waits for the peak of a player's next return stroke.
    fn peak(&mut self, player: usize) -> &mut Self {
        assert!((0..90).any(|_| self.wait(1).0.rumble()[player]));
        self.wait(6)
    }

    fn pixels(&mut self) -> Vec<u32> {
        let mut pixels = vec![0; SIDE * SIDE];
        self.0.render::<Xrgb8888>(&mut pixels).unwrap();
        pixels
    }

    /// The white pixels above the captions. The ground has no blue.
    fn bolt(&mut self) -> Vec<[i32; 2]> {
        let pixels = self.pixels();
        let white = (0..SIDE * 88).filter(|&it| pixels[it] & 0xff_ffff == 0xff_ffff);
        white
            .map(|it| [it % SIDE, it / SIDE].map(|it| it as i32))
            .collect()
    }

    fn passes(&mut self, [x, y]: [i32; 2]) -> bool {
        self.bolt()
            .iter()
            .any(|it| (it[0] - x).abs().max((it[1] - y).abs()) <= 5)
    }
}

#[test]
fn a_drag_strikes_from_the_press_to_the_release() {
    let packed = pack("").unwrap();
    for (to, end) in [([75, 90], [74, 87]), ([85, 40], [85, 40])] {
        let mut play = Play::new(packed.cartridge());
        let dark = play.pixels();
        play.drag(&[(2, [[20, 15], to])]).peak(2);
        assert!(
            play.passes([26, 19]) && play.passes(end),
            "{:?}",
            play.bolt()
        );
        assert_eq!(play.0.rumble(), [false, false, true, false, false]);
        let ground = 93 * SIDE + 65;
        assert!(
            play.pixels()[ground] >> 16 > 2 * (dark[ground] >> 16),
            "it lights the ground"
        );
        let shaking = (0..300).filter(|_| play.wait(1).0.rumble()[2]).count();
        assert_eq!(1 + 6 + shaking, 24, "0.39 s");
        assert!(play.pixels() == dark);
    }
}

#[test]
fn a_bolt_lights_the_scene_only_in_its_return_stroke() {
    let post =
        "[[object]]\nshape = 'cube'\nsize = [8, 14, 8]\nposition = [-25, 7, 0]\nmaterial = 'soil'";
    // The ground's red, left of the post and far from the bolt's own pixels.
    let ground = |more: &str, ticks: u32| {
        let packed = pack(&format!("branches = 0\n{STRIKE}{post}\n{more}")).unwrap();
        let pixels = Play::new(packed.cartridge()).wait(ticks).pixels();
        let red = |x: usize| pixels[90 * SIDE + x] >> 16 & 0xff;
        (10..19).map(red).sum::<u32>()
    };
    let [before, leader, stroke, afterglow] = [20, 37, 47, 72].map(|ticks| ground("", ticks));
    assert!(before == leader && before == afterglow && 2 * stroke > 3 * before);
    let shaded = ground("[shadows]\nlights = []", 47);
    assert!(10 * shaded < 9 * stroke, "{shaded} of {stroke}");
}

#[test]
fn a_click_calls_a_bolt_down() {
    let packed = pack("branches = 0").unwrap();
    for pixel in [[30, 90], [30, 20]] {
        let mut play = Play::new(packed.cartridge());
        play.drag(&[(0, [pixel; 2])]).peak(0);
        assert!(play.bolt().len() > 30 && play.bolt().iter().all(|it| (it[0] - 30).abs() < 25));
    }
}

#[test]
fn five_players_strike_at_once() {
    let packed = pack("stroke = 2").unwrap();
    let drags = [0, 1, 2, 3, 4].map(|it| (it, [20, 70].map(|y| [10 + 20 * i32::from(it), y])));
    let mut play = Play::new(packed.cartridge());
    play.drag(&drags).peak(4).wait(15);
    assert_eq!(play.0.rumble(), [true; 5]);
    assert!(drags.iter().all(|(_, [_, end])| play.passes(*end)));
}

#[test]
fn the_schedule_runs_until_a_player_takes_over() {
    let packed = pack(&format!("{STRIKE}at = 1\nevery = 2")).unwrap();
    let mut play = Play::new(packed.cartridge());
    let dark = play.pixels();
    assert!(play.wait(60).pixels() == dark && play.wait(3).pixels() != dark);
    assert!(play.wait(14).passes([50, 87]) && play.wait(120).passes([50, 87]));
    assert_eq!(play.0.rumble(), [false; 5]);
    assert!(play.drag(&[(0, [[5, 5], [5, 50]])]).wait(119).pixels() == dark);
    assert!(play.press(Buttons::CLEAR).wait(118).passes([50, 87]));
}

#[test]
fn storm_strikes_within_two_seconds_and_is_never_black() {
    for preset in Preset::ALL {
        let packed = halation_packer::pack("storm", preset).unwrap();
        let mut play = Play::new(packed.cartridge());
        let blue = play.pixels().iter().map(|it| it & 0xff).sum::<u32>();
        assert!(blue > 40 * (SIDE * SIDE) as u32);
        assert!(play.wait(90).bolt().len() > 40);
    }
}

#[test]
fn a_bare_strike_comes_from_above_the_picture_onto_a_subject_of_any_size() {
    for size in [0.2, 2.0, 300.0] {
        let text = format!(
            "version = 1\nbloom.strength = 0\nmaterial.soil.color = [0.5, 0.4, 0]\n\
            object = [{{ shape = 'sphere', size = {size}, material = 'soil' }}]\n\
            [lightning]\nwidth = 5\n[[lightning.strike]]"
        );
        let packed = halation_packer::pack_text(&text, Path::new(""), Preset::Desktop).unwrap();
        let bolt = Play::new(packed.cartridge()).wait(47).bolt();
        let rows = || bolt.iter().map(|it| it[1]);
        let (top, bottom) = (rows().min().unwrap(), rows().max().unwrap());
        assert!(top < 8 && (30..70).contains(&bottom), "{top} to {bottom}");
    }
}

#[test]
fn a_moving_tower_attracts_where_it_is() {
    let tower = r#"
        [[object]]
        name = "mast"
        shape = "cube"
        size = [3, 60, 3]
        material = "soil"
        transform = [{ translate = { keys = [[0, [-45, 30, -45]], [0.2, [4, 30, 0]]], repeat = "once" } }]
    "#;
    let lowest = |keys: &str| {
        let packed = pack(&format!("branches = 0\n{keys}\n{STRIKE}{tower}")).unwrap();
        let bolt = Play::new(packed.cartridge()).wait(47).bolt();
        bolt.iter().map(|it| it[1]).max().unwrap()
    };
    assert!((27..40).contains(&lowest("")));
    assert!(lowest(r#"insulators = ["mast"]"#) > 80);
}

#[test]
fn a_placed_charge_steers_the_next_bolt() {
    let packed = pack(&format!("branches = 0\n{STRIKE}at = 1")).unwrap();
    let middle = |tools: u32, undo: Buttons| {
        let mut play = Play::new(packed.cartridge());
        (0..tools).for_each(|_| _ = play.press(Buttons::TOOL));
        play.drag(&[(0, [[66, 42]; 2])])
            .press(undo)
            .wait(74 - 2 * tools);
        let mut bolt = play.bolt();
        bolt.retain(|it| (45..60).contains(&it[1]));
        bolt.iter().map(|it| it[0]).sum::<i32>() / bolt.len() as i32
    };
    let [attracted, repelled] = [1, 2].map(|tools| middle(tools, Buttons::NONE));
    let alone = middle(1, Buttons::UNDO);
    assert!(
        repelled + 3 < alone && alone + 3 < attracted,
        "{repelled}, {alone}, {attracted}"
    );
}

#[test]
fn a_swipe_turns_a_bolt_into_sparks() {
    let packed = pack(STRIKE).unwrap();
    let mut cut = Play::new(packed.cartridge());
    (0..3).for_each(|_| _ = cut.press(Buttons::TOOL));
    let mut missed = cut.wait(38).clone();
    cut.drag(&[(0, [[10, 50], [90, 45]])]);
    missed.drag(&[(0, [[2, 50], [12, 45]])]);
    let embers = |play: &mut Play<'_>| {
        let is_warm = |it: &&u32| (*it >> 16 & 0xff) > (*it & 0xff) + 30;
        play.wait(25).pixels()[..SIDE * 80]
            .iter()
            .filter(is_warm)
            .count()
    };
    assert!(embers(&mut cut) > 50 && embers(&mut missed) == 0);
}

#[test]
fn a_key_shows_the_potential() {
    let packed = pack("").unwrap();
    let mut play = Play::new(packed.cartridge());
    let dark = play.pixels();
    play.press(Buttons::DEBUG)
        .drag(&[(0, [[20, 20], [80, 30]])])
        .wait(120);
    let pixels = play.pixels();
    let redness = |x: usize, y: usize| {
        let near = (0..25).map(|it| pixels[(y - 2 + it / 5) * SIDE + x - 2 + it % 5]);
        near.map(|it| (it >> 16 & 0xff) as i32 - (it & 0xff) as i32)
            .sum::<i32>()
            / 25
    };
    assert!(redness(20, 20) < -20 && redness(80, 30) > 20 && redness(50, 80) > 40);
    assert!(play.press(Buttons::DEBUG).pixels() == dark);
}

#[test]
fn slips_in_the_table_are_explained() {
    let charges = "[[lightning.charge]]\nposition = [0, 9, 0]\n".repeat(9);
    let cases = [
        ("cells = 65", "from 4 to 64"),
        ("cone_height = 0.01", "from 0.0625 to 0.5"),
        ("envelope = \"loud\"", "`smooth` or `printed`"),
        ("insulators = [\"fog\"]", "no object named \"fog\""),
        ("[[lightning.strike]]\ntoo = [0, 0, 0]", "`from`"),
        (&charges, "8 charges"),
    ];
    for (keys, expected) in cases {
        let message = format!("{:#}", pack(keys).err().unwrap());
        assert!(
            message.contains(expected) && message.contains("line "),
            "{message}"
        );
    }
}

/// Where a section's only record lies in a cartridge, in words.
fn words_of<T: Record>(packed: &Packed) -> std::ops::Range<usize> {
    let record: &T = packed.cartridge().single().unwrap();
    let first = (std::ptr::from_ref(record).addr() - packed.bytes().as_ptr().addr()) / 4;
    first..first + size_of::<T>() / 4
}

#[test]
fn no_record_can_panic() {
    let keys = format!(
        "cells = 6\n{STRIKE}at = 0\nevery = 0.2\n[[lightning.charge]]\nposition = [9, 40, 0]"
    );
    let (packed, mut random) = (pack(&keys).unwrap(), Random::new(2));
    let places = [
        words_of::<LightningRecord>,
        words_of::<StrikeRecord>,
        words_of::<ChargeRecord>,
    ];
    // The word with the counts of cells and sweeps would only make the test slow.
    let counts = places[0](&packed).start + 4;
    let places: Vec<_> = places
        .iter()
        .flat_map(|it| it(&packed))
        .filter(|&it| it != counts)
        .collect();
    for _ in 0..150 {
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(packed.bytes());
        for _ in 0..6 {
            let choices = [
                0,
                1,
                u32::MAX,
                1 << 31,
                u32::MAX >> 1,
                random.word(),
                random.word() >> 10,
            ];
            words[places[usize::from(random.below(places.len() as u16))]] =
                choices[usize::from(random.below(7))];
        }
        let mut play =
            Play::new(Cartridge::without_checksum(bytemuck::cast_slice(&words)).unwrap());
        play.drag(&[(1, [[20, 20], [60, 90]])])
            .press(Buttons::DEBUG | Buttons::TOOL);
        play.drag(&[(0, [[40, 40]; 2])])
            .press(Buttons::TOOL)
            .press(Buttons::TOOL)
            .wait(12)
            .pixels();
        play.drag(&[(0, [[0, 50], [99, 50]])]).wait(9).pixels();
    }
}

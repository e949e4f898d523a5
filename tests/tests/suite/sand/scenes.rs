//! `[sand]` in scene files, and the built-in scenes in play.

use std::path::Path;

use halation_core::cartridge::sand::{BoxRecord, DunesRecord, SandRecord, SoilRecord, ToolRecord};
use halation_core::cartridge::{Cartridge, Record};
use halation_core::image::{Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Random;
use halation_core::stage::{ArenaSize, Buttons, Input, Preset, Settings, Stage};
use halation_packer::{pack, pack_text};

const SIZE: Size = Size::new(101, 75).unwrap();

fn stage(cartridge: Cartridge<'_>, settings: Settings) -> Option<Stage<'_, Vec<u32>>> {
    let words = ArenaSize::of(&cartridge, &settings).least / 4;
    Stage::new(cartridge, settings, vec![!0; words.min(1 << 22)]).ok()
}

fn frame(stage: &mut Stage<'_, Vec<u32>>) -> Vec<u32> {
    let mut pixels = vec![0; SIZE.pixels()];
    stage.render::<Xrgb8888>(&mut pixels).unwrap();
    pixels
}

/// Holds buttons and the stick for some ticks, and says in how many of them the hand felt the sand.
fn hold(stage: &mut Stage<'_, Vec<u32>>, buttons: Buttons, stick: [i8; 2], ticks: u32) -> usize {
    let mut input = Input::default();
    (input.buttons, input.stick) = (buttons, stick);
    let felt = (0..ticks).filter(|_| {
        stage.tick(&input);
        stage.rumble()[0]
    });
    felt.count()
}

fn changed(before: &[u32], after: &[u32]) -> usize {
    before
        .iter()
        .zip(after)
        .filter(|(a, b)| (**a >> 16).abs_diff(**b >> 16) > 12)
        .count()
}

#[test]
fn a_frame_does_not_depend_on_earlier_frames_bands_or_simd() {
    for (name, ticks) in [("sandbox", 1150), ("desert", 40)] {
        let packed = pack(name, Preset::Board).unwrap();
        let fast = Settings {
            simd: Simd::best(),
            band_rows: 64,
            ..Settings::board(SIZE)
        };
        let [mut often, mut seldom] =
            [fast, Settings::board(SIZE)].map(|it| stage(packed.cartridge(), it).unwrap());
        for tick in 1..=ticks {
            [&mut often, &mut seldom]
                .into_iter()
                .for_each(|it| it.tick(&Input::default()));
            if tick % 5 == 0 {
                let pixels = frame(&mut often);
                // A copy has never drawn, so it lights everything afresh.
                assert!(
                    tick % 20 != 0 || pixels == frame(&mut seldom.clone()),
                    "{name} at tick {tick}"
                );
            }
        }
    }
}

#[test]
fn a_stick_and_buttons_reach_every_tool_and_material() {
    let packed = pack("sandbox", Preset::Board).unwrap();
    let mut stage = stage(packed.cartridge(), Settings::board(SIZE)).unwrap();
    for tool in 0..4 {
        hold(&mut stage, Buttons::CLEAR, [-60, 0], 20);
        hold(&mut stage, Buttons::NONE, [0; 2], 130);
        let smooth = frame(&mut stage);
        let felt = hold(&mut stage, Buttons::ACTION, [20, 0], 60);
        hold(&mut stage, Buttons::NONE, [0; 2], 600);
        let worked = frame(&mut stage);
        assert!(
            felt > 0 && changed(&smooth, &worked) > 50,
            "tool {tool} was felt {felt} times"
        );
        // Once touched, it no longer plays by itself.
        assert_eq!(hold(&mut stage, Buttons::NONE, [0; 2], 60), 0);
        assert_eq!(changed(&worked, &frame(&mut stage)), 0, "tool {tool}");
        hold(&mut stage, Buttons::TOOL, [0; 2], 1);
    }
    let sand = frame(&mut stage);
    hold(&mut stage, Buttons::KIND, [0; 2], 1);
    assert!(changed(&sand, &frame(&mut stage)) > SIZE.pixels() / 3);
}

#[test]
fn the_wind_has_rippled_sand_and_snow_but_not_mud() {
    let packed = pack("sandbox", Preset::Board).unwrap();
    let cartridge = packed.cartridge();
    let are_rippled = cartridge.records::<SoilRecord>().iter().map(|soil| {
        let heights: &[i16] = cartridge.array(soil.bed).unwrap();
        let [along_x, along_z] = [1, 64].map(|step| {
            let rises = heights
                .iter()
                .zip(&heights[step..])
                .map(|(a, b)| a.abs_diff(*b));
            rises.map(f64::from).sum::<f64>()
        });
        along_x > 1.3 * along_z
    });
    assert!(are_rippled.eq([true, false, true]));
}

#[test]
fn the_user_can_raise_the_wind_and_still_it() {
    // The built-in desert's camera drifts.
    let text = "version = 1
        camera = { position = [0.6, 3.1, 6.5], target = [0.6, 2.1, 0], fov = 38, near = 0.5 }
        ambient.sky = 0.3
        light = [{ toward = [4.6, 1, -5.5], strength = 1.5 }]
        sand = { kind = 'dunes', heading = 262, wind = 0.15, seed = 3, wavelength = 0.7 }";
    let packed = pack_text(text, Path::new(""), Preset::Board).unwrap();
    let mut stage = stage(packed.cartridge(), Settings::board(SIZE)).unwrap();
    let mut change_after = |presses: u32| {
        for _ in 0..presses {
            hold(&mut stage, Buttons::TOOL, [0; 2], 1);
            hold(&mut stage, Buttons::NONE, [0; 2], 1);
        }
        hold(&mut stage, Buttons::NONE, [0; 2], 130);
        let before = frame(&mut stage);
        hold(&mut stage, Buttons::NONE, [0; 2], 32);
        changed(&before, &frame(&mut stage))
    };
    let [breeze, gale, calm] = [0, 4, 1].map(&mut change_after);
    assert!(
        calm == 0 && breeze > 0 && gale > breeze,
        "{calm}, {breeze}, {gale}"
    );
}

#[test]
fn mistakes_are_named() {
    for (table, message) in [
        ("cells = 100", "32, 64, 128"),
        ("wind = 0.5", "`wind` goes with `kind = \"dunes\"`"),
        (
            "kind = 'dunes', elements = 5",
            "`elements` goes with `kind = \"box\"`",
        ),
        ("depth = 2", "`depth` is at most 0.9"),
        ("kind = 'dunes', reach = 5000", "at most 2048"),
        ("tool = [{ object = 'spade' }]", "no object named \"spade\""),
        ("tool = [{ action = 'roll' }]", "names an `object`"),
        ("tool = [{ object = 'big' }]", "scale it down"),
        ("tool = [{ object = 'child' }]", "no `parent`"),
        (
            "tool = [{ object = 'small' }, { object = 'small' }]",
            "already moves",
        ),
    ] {
        let text = format!(
            "version = 1\nsand = {{ {table} }}\nobject = [{{ name = 'big', shape = 'cube' }}, \
             {{ name = 'child', parent = 'big', shape = 'cube' }}, {{ name = 'small', shape = 'cube', scale = 0.1 }}]"
        );
        let error = format!(
            "{:#}",
            pack_text(&text, Path::new(""), Preset::Desktop).expect_err(table)
        );
        assert!(
            error.contains(message) && error.contains("line "),
            "{error}"
        );
    }
}

#[test]
fn damaged_records_do_not_panic() {
    fn words<T: Record>(cartridge: &Cartridge<'_>) -> std::ops::Range<usize> {
        let records = cartridge.records::<T>();
        let first = records
            .as_ptr()
            .addr()
            .saturating_sub(cartridge.bytes().as_ptr().addr())
            / 4;
        first..first + size_of_val(records) / 4
    }
    let (mut dice, mut played) = (Random::new(5), 0);
    for name in ["sandbox", "desert"] {
        let packed = pack(name, Preset::Board).unwrap();
        let sound = packed.cartridge();
        let kinds = [
            words::<SandRecord>,
            words::<SoilRecord>,
            words::<DunesRecord>,
            words::<BoxRecord>,
            words::<ToolRecord>,
        ];
        for word in kinds.iter().flat_map(|it| it(&sound)) {
            for value in [0, 1 << 31, u32::MAX >> 1, dice.word() >> dice.below(24)] {
                let mut damaged: Vec<u32> = bytemuck::cast_slice(sound.bytes()).to_vec();
                damaged[word] = value;
                let cartridge =
                    Cartridge::without_checksum(bytemuck::cast_slice(&damaged)).unwrap();
                let Some(mut stage) = stage(cartridge, Settings::board(SIZE)) else {
                    continue;
                };
                for _ in 0..4 {
                    hold(&mut stage, Buttons::ACTION, [90, 30], 6);
                    hold(&mut stage, Buttons::TOOL, [0; 2], 1);
                }
                played += frame(&mut stage).len().min(1);
            }
        }
    }
    assert!(played > 500);
}

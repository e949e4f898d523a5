//! A frame depends on the cartridge, the preset, the size and the input, and on nothing else.

use halation_core::image::{Rgb565, Rgb565Swapped, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::stage::{
    ArenaSize, Buttons, Effects, Grip, Input, Output, Preset, Recording, Settings, Stage,
    StageError,
};
use halation_packer::{Packed, pack};

use crate::playing::{drag, frame, size, stage, wait};

fn affine() -> Packed {
    pack("affine", Preset::Desktop).unwrap()
}

/// Both presets, with and without bloom, at a size that no band or SIMD width divides.
fn looks() -> impl Iterator<Item = Settings> {
    let presets = [Settings::desktop, Settings::board].map(|preset| preset(size(131, 97)));
    let both = |settings| {
        [Effects::ALL, Effects::NONE].map(|effects| Settings {
            effects,
            ..settings
        })
    };
    presets.into_iter().flat_map(both)
}

fn every_way_gives_the_same_bytes<F: Output>() {
    let packed = affine();
    let draw = |settings: Settings, hold: bool, stream: bool| {
        let mut stage = stage(&packed, settings);
        if hold {
            let bytes = ArenaSize::of(&packed.cartridge(), &settings).fastest;
            stage.arena_mut().resize(bytes / 4, !0);
        }
        wait(&mut stage, 100);
        if !stream {
            return frame::<F>(&mut stage);
        }
        let mut pixels = Vec::new();
        stage
            .render_bands::<F>(|rows| pixels.extend_from_slice(rows.pixels()))
            .unwrap();
        pixels
    };
    for look in looks() {
        let expected = draw(look, false, false);
        let bands = [0, 5, 24, u16::MAX].map(|band_rows| Settings { band_rows, ..look });
        let threads = [0, 2, 7].map(|threads| Settings {
            threads,
            band_rows: 8,
            ..look
        });
        let levels = Simd::available().map(|simd| Settings { simd, ..look });
        for settings in bands.into_iter().chain(threads).chain(levels) {
            for (hold, stream) in [(false, false), (true, false), (false, true), (true, true)] {
                let same = draw(settings, hold, stream) == expected;
                assert!(same, "{settings:?}, held: {hold}, streamed: {stream}");
            }
        }
    }
}

#[test]
fn bands_arenas_threads_and_simd_change_no_32_bit_pixel() {
    every_way_gives_the_same_bytes::<Xrgb8888>();
}

#[test]
fn bands_arenas_threads_and_simd_change_no_16_bit_pixel() {
    every_way_gives_the_same_bytes::<Rgb565>();
}

#[test]
fn swapped_output_differs_only_in_byte_order() {
    let packed = affine();
    for look in looks() {
        let mut stage = stage(&packed, look);
        let swapped = frame::<Rgb565Swapped>(&mut stage)
            .into_iter()
            .map(u16::swap_bytes);
        assert!(swapped.eq(frame::<Rgb565>(&mut stage)), "{look:?}");
    }
}

#[test]
fn a_large_arena_saves_drawing_twice() {
    let (packed, settings) = (affine(), Settings::desktop(size(64, 128)));
    let mut stage = stage(&packed, settings);
    assert_eq!(stage.render_bands::<Xrgb8888>(|_| {}).unwrap().bands, 4);
    let bytes = ArenaSize::of(&packed.cartridge(), &settings).fastest;
    stage.arena_mut().resize(bytes / 4, 0);
    assert_eq!(stage.render_bands::<Xrgb8888>(|_| {}).unwrap().bands, 2);
}

fn session() -> Vec<Input> {
    let mut held = Input::default();
    (held.buttons, held.zoom) = (Buttons::LEFT | Buttons::UP, 1.into());
    let drags = [
        drag(Grip::Primary, [60, 45]),
        drag(Grip::Secondary, [40, 55]),
        drag(Grip::Hover, [90, 10]),
    ];
    [Input::default(), held]
        .into_iter()
        .chain(drags)
        .cycle()
        .take(15)
        .collect()
}

#[test]
fn a_replay_gives_the_same_frame_whatever_was_drawn_before_and_at_whatever_size() {
    let (packed, settings) = (affine(), Settings::desktop(size(96, 64)));
    let mut live = stage(&packed, settings);
    let mut file = Recording::header(0, packed.cartridge().checksum()).to_vec();
    for (input, side) in session().iter().zip(1..) {
        live.set_settings(Settings::board(size(side * 2, side)))
            .unwrap();
        live.tick(input);
        frame::<Xrgb8888>(&mut live);
        file.extend(Recording::encode(input));
    }
    live.set_settings(settings).unwrap();

    let mut replay = stage(&packed, settings);
    Recording::new(&file)
        .unwrap()
        .inputs()
        .for_each(|input| replay.tick(&input));
    let mut idle = stage(&packed, settings);
    wait(&mut idle, replay.ticks());
    let expected = frame::<Xrgb8888>(&mut live);
    assert!(frame::<Xrgb8888>(&mut replay) == expected);
    assert!(frame::<Xrgb8888>(&mut idle) != expected);
}

#[test]
fn too_little_memory_is_refused_and_changes_nothing() {
    let (packed, settings) = (affine(), Settings::board(size(64, 48)));
    let mut stage = stage(&packed, settings);
    let before = frame::<Rgb565>(&mut stage);
    let short = vec![0; stage.arena_mut().len() - 1];
    assert_eq!(
        Stage::new(packed.cartridge(), settings, short).err(),
        Some(StageError::Arena)
    );
    assert_eq!(
        stage.set_settings(Settings::board(size(640, 480))),
        Err(StageError::Arena)
    );
    assert_eq!(
        stage.render::<Rgb565>(&mut [0; 64 * 48 - 1]),
        Err(StageError::Frame)
    );
    assert!(frame::<Rgb565>(&mut stage) == before);
}

#[test]
fn the_thinnest_frames_are_filled() {
    let packed = affine();
    for (width, height) in [(1, 1), (8192, 1), (1, 8192), (7, 3)] {
        let pixels = frame::<Xrgb8888>(&mut stage(&packed, Settings::desktop(size(width, height))));
        assert!(
            pixels.iter().all(|&pixel| pixel != 0x00_ff01),
            "{width}x{height}"
        );
    }
}

//! The whiteboard in a scene.

use std::path::Path;

use halation_core::image::{Size, Xrgb8888};
use halation_core::math::Fx;
use halation_core::stage::{ArenaSize, Buttons, Grip, Input, Pointer, Preset, Settings, Stage};
use halation_core::whiteboard::Drawing;
use halation_packer::Packed;

const FLAT: &str = "version = 1\nbloom.strength = 0\n[whiteboard]";
const SIZE: Size = Size::new(320, 240).unwrap();

fn pack(text: &str, preset: Preset) -> Packed {
    halation_packer::pack_text(text, Path::new(""), preset).unwrap()
}

fn stage(packed: &Packed) -> Stage<'_, Vec<u32>> {
    let cartridge = packed.cartridge();
    let settings = Settings::panel(&cartridge, SIZE);
    Stage::new(
        cartridge,
        settings,
        vec![7; ArenaSize::of(&cartridge, &settings).least / 4],
    )
    .unwrap()
}

/// A player's whole stroke through some pixels, within one tick.
fn scribble(stage: &mut Stage<'_, Vec<u32>>, player: u8, pixels: &[[i32; 2]]) {
    let mut input = Input::default();
    let grips = pixels.iter().map(|it| (it, Grip::Primary));
    for (pixel, grip) in grips.chain(pixels.last().map(|it| (it, Grip::Hover))) {
        input.push(Pointer {
            player,
            ..Pointer::at(pixel.map(Fx::from_num), SIZE, stage.aspect(), grip)
        });
    }
    stage.tick(&input);
}

fn frame(stage: &mut Stage<'_, Vec<u32>>) -> Vec<u32> {
    let mut pixels = vec![0; SIZE.pixels()];
    stage.render::<Xrgb8888>(&mut pixels).unwrap();
    pixels
}

fn saved(stage: &mut Stage<'_, Vec<u32>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    stage
        .artwork()
        .unwrap()
        .save(|part| bytes.extend_from_slice(part));
    bytes
}

const ZIGZAG: [[i32; 2]; 4] = [[110, 90], [140, 150], [170, 90], [200, 150]];

#[test]
fn ink_lands_under_every_sample_of_a_tick_flat_or_in_the_scene() {
    let turned = "version = 1\ncamera.position = [0.5, 0.3, 4]\nbloom.strength = 0\n\
        [[object]]\nname = 'wall'\ntransform = [{ rotate = -25 }]\n[whiteboard]\nparent = 'wall'";
    for (text, preset) in [FLAT, turned]
        .into_iter()
        .flat_map(|it| Preset::ALL.map(|preset| (it, preset)))
    {
        let packed = pack(&format!("{text}\nwidth = 14"), preset);
        let mut stage = stage(&packed);
        scribble(&mut stage, 0, &ZIGZAG);
        let pixels = frame(&mut stage);
        let green = |[x, y]: [i32; 2]| pixels[(y * 320 + x) as usize] >> 8 & 0xff;
        assert!(
            ZIGZAG.into_iter().all(|it| green(it) < 60),
            "{text} {preset:?}"
        );
        assert!(green([140, 90]) > 230, "{text} {preset:?}");
    }
}

#[test]
fn the_strokes_are_the_same_at_every_preset() {
    let [desktop, board] = Preset::ALL.map(|preset| {
        let packed = pack(FLAT, preset);
        let mut stage = stage(&packed);
        scribble(&mut stage, 0, &ZIGZAG);
        scribble(&mut stage, 3, &[[20, 20], [160, 60], [300, 30]]);
        let bytes = saved(&mut stage);
        let steps = Drawing::new(&bytes).unwrap().steps() as usize;
        assert_eq!(steps, 9);
        // Stamps follow from these samples alone.
        let samples = bytes[bytes.len() - 4 - 8 * steps..bytes.len() - 4].to_vec();
        (Drawing::new(&bytes).unwrap().size(), samples)
    });
    assert_ne!(desktop.0, board.0);
    assert_eq!(desktop.1, board.1);
}

#[test]
fn the_demonstration_gives_way_to_the_user_and_is_never_theirs() {
    let packed = halation_packer::pack("whiteboard", Preset::Board).unwrap();
    let mut stage = stage(&packed);
    let first = frame(&mut stage);
    (0..30).for_each(|_| stage.tick(&Input::default()));
    assert!(frame(&mut stage) != first);
    assert_eq!(stage.artwork().unwrap().changes(), 0);
    scribble(&mut stage, 2, &ZIGZAG);
    assert!(stage.artwork().unwrap().changes() > 0);
    assert_eq!(Drawing::new(&saved(&mut stage)).unwrap().steps(), 5);

    let mut undo = Input::default();
    undo.remotes[0] = Buttons::UNDO;
    stage.tick(&undo);
    assert_eq!(Drawing::new(&saved(&mut stage)).unwrap().steps(), 0);
}

#[test]
fn a_saved_drawing_opens_as_a_scene_under_any_name() {
    let packed = pack(FLAT, Preset::Desktop);
    let mut drawn = stage(&packed);
    scribble(&mut drawn, 0, &ZIGZAG);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("é it's \"mine\"\n[x].STROKES");
    std::fs::write(&path, saved(&mut drawn)).unwrap();

    let reopened = halation_packer::pack(&path, Preset::Desktop).unwrap();
    let mut reopened = stage(&reopened);
    assert_eq!(reopened.artwork().unwrap().changes(), 0);
    assert!(saved(&mut reopened) == saved(&mut drawn));

    std::fs::write(&path, &saved(&mut drawn)[..50]).unwrap();
    let error = halation_packer::pack(&path, Preset::Desktop).unwrap_err();
    assert!(format!("{error:#}").contains("truncated or damaged"));
}

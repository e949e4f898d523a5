//! The pictures and animations that `render` saves.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, DynamicImage, Frames, RgbImage};

use crate::folder::Folder;

const SMALL: &str = "pyramid.obj --size 96x72";

/// Each picture, and how long they last together in milliseconds.
fn unroll(frames: Frames) -> (Vec<RgbImage>, f64) {
    let frames = frames.collect_frames().unwrap();
    let delays = frames.iter().map(|frame| frame.delay().numer_denom_ms());
    let total = delays.map(|(n, d)| f64::from(n) / f64::from(d)).sum();
    let pictures = frames
        .into_iter()
        .map(|frame| DynamicImage::from(frame.into_buffer()));
    (pictures.map(DynamicImage::into_rgb8).collect(), total)
}

fn mean_difference(a: &RgbImage, b: &RgbImage) -> f64 {
    let differences = a
        .iter()
        .zip(b.iter())
        .map(|(a, b)| f64::from(a.abs_diff(*b)));
    differences.sum::<f64>() / a.len() as f64
}

#[test]
fn the_default_picture_shows_the_model_and_plain_shows_it_on_black() {
    let folder = Folder::new();
    let plain = folder.render("pyramid.obj --plain");
    assert_eq!(plain.dimensions(), (640, 448));
    assert_eq!([plain[(0, 0)].0, plain[(639, 447)].0], [[0; 3]; 2]);
    assert_ne!(plain[(320, 240)].0, [0; 3]);
}

#[test]
fn each_option_that_should_change_the_picture_does() {
    let folder = Folder::new();
    let usual = folder.render(SMALL);
    for option in [
        "--frame 90",
        "--plain",
        "--off bloom",
        "--preset board",
        "--rgb565",
    ] {
        assert!(
            folder.render(&format!("{SMALL} {option}")) != usual,
            "{option}"
        );
    }
}

#[test]
fn threads_and_packing_change_nothing() {
    let folder = Folder::new();
    for preset in ["--preset desktop", "--preset board"] {
        folder.run(&format!("pack pyramid.obj {preset} -o a.CART"), 0);
        let options = format!("--size 201x163 --frame 40 {preset}");
        let model = folder.render(&format!("pyramid.obj {options} --threads 1"));
        assert!(folder.render(&format!("a.CART {options} --threads 3")) == model);
    }
}

#[test]
fn a_board_picture_is_the_one_that_firmware_draws() {
    use halation_core::image::{Rgb565, Size};
    use halation_core::stage::{ArenaSize, Input, Preset, Settings, Stage};

    let folder = Folder::new();
    let packed = halation_packer::pack(folder.path("pyramid.obj"), Preset::Board).unwrap();
    let settings = Settings::board(Size::new(96, 72).unwrap());
    let least = ArenaSize::of(&packed.cartridge(), &settings).least;
    let mut stage = Stage::new(packed.cartridge(), settings, vec![0; least.div_ceil(4)]).unwrap();
    (0..25).for_each(|_| stage.tick(&Input::default()));
    let mut panel = Vec::new();
    let sent = stage.render_bands::<Rgb565>(|rows| panel.extend_from_slice(rows.pixels()));
    sent.unwrap();

    let picture = folder.render(&format!("{SMALL} --frame 25 --preset board --rgb565"));
    let words = picture.pixels().map(|pixel| pixel.0.map(u16::from));
    assert!(
        words
            .map(|[r, g, b]| (r >> 3 << 11) | (g >> 2 << 5) | (b >> 3))
            .eq(panel)
    );
}

#[test]
fn scale_makes_squares() {
    let folder = Folder::new();
    let small = folder.render(SMALL);
    let expected = RgbImage::from_fn(288, 216, |x, y| small[(x / 3, y / 3)]);
    assert!(folder.render(&format!("{SMALL} --scale 3")) == expected);
}

#[test]
fn animated_and_numbered_pngs_hold_the_same_frames_as_stills() {
    let folder = Folder::new();
    let stills = [30, 40, 50].map(|frame| folder.render(&format!("{SMALL} --frame {frame}")));
    let run = format!("render {SMALL} --frame 30 --frames 3 --step 10");

    folder.run(&format!("{run} -o n%02d.png"), 0);
    assert!(["n00.png", "n01.png", "n02.png"].map(|name| folder.picture(name)) == stills);

    folder.run(&format!("{run} -o a.png"), 0);
    let decoder = PngDecoder::new(Cursor::new(folder.read("a.png"))).unwrap();
    let (pictures, milliseconds) = unroll(decoder.apng().unwrap().into_frames());
    assert!(pictures == stills);
    assert_eq!(milliseconds.round(), 500.0);
}

#[test]
fn a_gif_keeps_real_time_and_stays_close_to_the_stills() {
    let folder = Folder::new();
    folder.run(&format!("render {SMALL} --frames 30 -o a.GIF"), 0);
    let decoder = GifDecoder::new(Cursor::new(folder.read("a.GIF"))).unwrap();
    let (pictures, milliseconds) = unroll(decoder.into_frames());
    assert_eq!((pictures.len(), milliseconds), (30, 1000.0));
    for number in [0, 29] {
        let still = folder.render(&format!("{SMALL} --frame {}", 2 * number));
        let error = mean_difference(&pictures[number], &still);
        assert!(error < 4.0, "picture {number} is off by {error}");
        assert!(error < mean_difference(&pictures[15], &still));
    }
}

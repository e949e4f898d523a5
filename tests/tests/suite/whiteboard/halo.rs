//! A sheet's pixels, and the glow round its ink.

use glam::{DVec3, dvec2};
use halation_core::image::{Color, Format, Ratio, Xrgb8888};
use halation_core::math::Fx;
use halation_core::whiteboard::{Layout, Lightbox, Nib, Style};

use super::{blank, sample, stroke, texels};

const SIZE: [u16; 2] = [125, 100];
const PAPER: DVec3 = DVec3::new(0.05, 0.0, 0.1);
const INKS: [DVec3; 2] = [DVec3::new(2.0, 1.5, 0.7), DVec3::new(0.4, 1.3, 2.0)];

/// The texels and the pixels of two lines that cross.
fn crossing(halo: f64) -> (Vec<u8>, Vec<DVec3>) {
    let mut board = blank(Layout::new(SIZE[0], SIZE[1], 16).unwrap());
    let lines = [
        [(150.0, 150.0), (400.0, 300.0)],
        [(270.0, 130.0), (250.0, 320.0)],
    ];
    for (ink, ends) in (0..).zip(lines) {
        stroke(
            &mut board,
            Nib::ink(ink),
            ends.map(|(x, y)| sample(dvec2(x, y), 18.0)),
        );
    }
    let color = |it: DVec3| Color::from(it.to_array().map(Fx::from_num));
    let style = Style {
        paper: color(PAPER),
        inks: std::array::from_fn(|ink| color(INKS[ink % 2])),
    };
    let (texels, mut memory) = (texels(&mut board), [7; Lightbox::words(SIZE)]);
    let (sheet, halo) = (board.into_sheet(), Fx::from_num(halo));
    let lightbox = Lightbox::new(sheet, &style, Ratio::ONE, halo, &mut memory).unwrap();
    let mut pixels = vec![0; texels.len()];
    for (y, row) in (0..).zip(pixels.chunks_mut(SIZE[0].into())) {
        lightbox.paint_row(y, row);
    }
    let real = |it| DVec3::from(Xrgb8888::to_rgb(it).map(f64::from));
    (texels, pixels.into_iter().map(real).collect())
}

/// The largest and the root-mean-square error of a channel, against a Gaussian of 9 texels.
fn errors(halo: f64) -> [f64; 2] {
    let ((texels, pixels), columns) = (crossing(halo), usize::from(SIZE[0]));
    let place = |index: usize| dvec2((index % columns) as f64, (index / columns) as f64);
    let read = |texel: u8| (INKS[usize::from(texel >> 5)], f64::from(texel & 31) / 31.0);
    let inked: Vec<_> = (0..texels.len()).filter(|&it| texels[it] != 0).collect();
    let error = |index: usize| {
        let light = |&source: &usize| {
            let (ink, cover) = read(texels[source]);
            let falloff = (-place(source).distance_squared(place(index)) / 162.0).exp();
            (ink - 0.625).max(DVec3::ZERO) * cover * falloff / (162.0 * std::f64::consts::PI)
        };
        let behind = PAPER + halo * inked.iter().map(light).sum::<DVec3>();
        let (ink, cover) = read(texels[index]);
        let expected = behind.min(DVec3::ONE).lerp(ink.min(DVec3::ONE), cover);
        (255.0 * expected - pixels[index]).abs().to_array()
    };
    let all: Vec<_> = (0..texels.len()).flat_map(error).collect();
    let mean_square = all.iter().map(|it| it * it).sum::<f64>() / all.len() as f64;
    [all.into_iter().fold(0.0, f64::max), mean_square.sqrt()]
}

#[test]
fn without_a_halo_ink_mixes_with_paper_by_its_cover() {
    assert!(errors(0.0)[0] < 1.5);
}

#[test]
fn the_halo_is_nearly_a_gaussian() {
    let [worst, rms] = errors(1.0);
    println!("halo: {worst:.1} at worst, {rms:.2} RMS");
    assert!(worst < 16.0 && rms < 3.0);
}

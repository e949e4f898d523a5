//! What the tests share.

use std::path::Path;

use halation_core::image::{Format, Size, Xrgb8888};
use halation_core::math::Fx;
use halation_core::stage::{ArenaSize, Grip, Input, Output, Pointer, Preset, Settings, Stage};
use halation_packer::Packed;

pub type Playing<'a> = Stage<'a, Vec<u32>>;

pub fn size(width: u16, height: u16) -> Size {
    Size::new(width, height).unwrap()
}

pub fn plain(width: u16, height: u16) -> Settings {
    Settings {
        plain: true,
        ..Settings::desktop(size(width, height))
    }
}

/// Packs a scene file, given all but its first line.
pub fn scene(body: &str) -> anyhow::Result<Packed> {
    halation_packer::pack_text(
        &format!("version = 1\n{body}"),
        Path::new(""),
        Preset::Desktop,
    )
}

/// A stage with the smallest arena, full of rubbish.
pub fn stage(packed: &Packed, settings: Settings) -> Playing<'_> {
    let cartridge = packed.cartridge();
    let bytes = ArenaSize::of(&cartridge, &settings).least;
    Stage::new(cartridge, settings, vec![0xdead_beef; bytes / 4]).unwrap()
}

pub fn frame<F: Output>(stage: &mut Playing<'_>) -> Vec<F::Word> {
    let mut pixels = vec![F::from_rgb([0, 255, 1]); stage.settings().size.pixels()];
    stage.render::<F>(&mut pixels).unwrap();
    pixels
}

pub fn wait(stage: &mut Playing<'_>, ticks: u32) {
    (0..ticks).for_each(|_| stage.tick(&Input::default()));
}

/// One tick in which the pointer goes from the centre to a pixel of a 100x100 frame.
pub fn drag(grip: Grip, to: [i32; 2]) -> Input {
    let mut input = Input::default();
    for pixel in [[50, 50], to] {
        input.push(Pointer::at(
            pixel.map(Fx::from_num),
            size(100, 100),
            Fx::ONE,
            grip,
        ));
    }
    input
}

/// A frame to look at.
#[derive(PartialEq)]
pub struct Picture {
    width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn of(stage: &mut Playing<'_>) -> Self {
        let pixels = frame::<Xrgb8888>(stage)
            .into_iter()
            .map(Xrgb8888::to_rgb)
            .collect();
        Self {
            width: stage.settings().size.width().into(),
            pixels,
        }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The left, top, right and bottom of what is not black, inclusive.
    pub fn outline(&self) -> [usize; 4] {
        let lit = (0..self.pixels.len()).filter(|&i| self.pixels[i] != [0; 3]);
        let boxes = lit
            .map(|i| [i % self.width, i / self.width])
            .map(|[x, y]| [x, y, x, y]);
        let union = |a: [usize; 4], b: [usize; 4]| {
            [
                a[0].min(b[0]),
                a[1].min(b[1]),
                a[2].max(b[2]),
                a[3].max(b[3]),
            ]
        };
        boxes.reduce(union).expect("the frame is black")
    }
}

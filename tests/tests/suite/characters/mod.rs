//! Skins against glTF's own definition, the solver against mechanics, and both from scene files.

mod files;
mod skins;
mod solver;
mod stage;

use glam::DVec3;
use halation_core::cartridge::Cartridge;
use halation_core::image::{Size, Xrgb8888};
use halation_core::math::{Fx, Vec3};
use halation_core::stage::{ArenaSize, Effects, Input, Preset, Settings, Stage};
use halation_packer::Packed;
use halation_tests::accuracy::skinning::post;
use halation_tests::reference::characters::Puppet;
use halation_tests::scratch::{self, folder};

const SIDE: u16 = 96;
const CAMERA: &str = "camera = { position = [0, 0.9, 4], target = [0, 0.9, 0], fov = 36 }
    background.top = 0\nambient.sky = 0.8\n";

fn fixed(point: DVec3) -> Vec3 {
    point.to_array().map(Fx::from_num).into()
}

fn float(point: Vec3) -> DVec3 {
    point.to_array().map(|it| it.to_num()).into()
}

fn save(puppet: &Puppet) -> String {
    scratch::save("glb", &puppet.file())
}

/// An object named `it` before the camera, and then `rest`.
fn pack(model: &str, rest: &str, preset: Preset) -> anyhow::Result<Packed> {
    let text = format!("version = 1\n{CAMERA}[[object]]\nname = 'it'\nmodel = '{model}'\n{rest}");
    halation_packer::pack_text(&text, folder(), preset)
}

struct Show<'a>(Stage<'a, Vec<u32>>);

impl<'a> Show<'a> {
    fn new(cartridge: Cartridge<'a>) -> Self {
        let settings = Settings {
            preset: cartridge.preset(),
            effects: Effects::ALL.without(Effects::BLOOM),
            dither: false,
            ..Settings::desktop(Size::new(SIDE, SIDE).unwrap())
        };
        let arena = vec![0xdead_beef; ArenaSize::of(&cartridge, &settings).least / 4];
        Self(Stage::new(cartridge, settings, arena).unwrap())
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.0.tick(&Input::default()));
        self
    }

    fn frame(&mut self) -> Vec<u32> {
        let mut pixels = vec![0; usize::from(SIDE * SIDE)];
        self.0.render::<Xrgb8888>(&mut pixels).unwrap();
        pixels.into_iter().map(|it| it & 0xff_ffff).collect()
    }

    /// The frame with one effect off, which is then on again.
    fn without(&mut self, effect: Effects) -> Vec<u32> {
        let settings = *self.0.settings();
        let effects = settings.effects.without(effect);
        self.0
            .set_settings(Settings {
                effects,
                ..settings
            })
            .unwrap();
        let frame = self.frame();
        self.0.set_settings(settings).unwrap();
        frame
    }
}

/// The column and the row of each pixel that passes a test.
fn places(frame: &[u32], passes: impl Fn(usize) -> bool) -> Vec<[f64; 2]> {
    let place = |index: usize| [index % SIDE as usize, index / SIDE as usize].map(|it| it as f64);
    (0..frame.len())
        .filter(|&it| passes(it))
        .map(place)
        .collect()
}

fn middle(places: &[[f64; 2]]) -> [f64; 2] {
    assert!(!places.is_empty());
    [0, 1].map(|axis| places.iter().map(|it| it[axis]).sum::<f64>() / places.len() as f64)
}

/// The middle column of what is not black.
fn column(frame: &[u32]) -> f64 {
    middle(&places(frame, |it| frame[it] != 0))[0]
}

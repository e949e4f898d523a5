//! Skins against glTF's own definition, the solver against mechanics, and both from scene files.

mod files;
mod skins;
mod solver;
mod stage;

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, DVec4};
use halation_core::cartridge::Cartridge;
use halation_core::image::{Size, Xrgb8888};
use halation_core::math::{Fx, Vec3};
use halation_core::stage::{ArenaSize, Effects, Input, Preset, Settings, Stage};
use halation_packer::Packed;
use halation_tests::reference::characters::{Node, Puppet, Track, Vertex};

const SIDE: u16 = 96;
const CAMERA: &str = "camera = { position = [0, 0.9, 4], target = [0, 0.9, 0], fov = 36 }
    background.top = 0\nambient.sky = 0.8\n";

fn fixed(point: DVec3) -> Vec3 {
    point.to_array().map(Fx::from_num).into()
}

fn float(point: Vec3) -> DVec3 {
    point.to_array().map(|it| it.to_num()).into()
}

/// A square post of four bones, 1.6 high. Its first clip bows it, and its second moves it aside.
fn post() -> Puppet {
    const RINGS: u32 = 16;
    let node = |index: usize| Node {
        parent: index.checked_sub(1),
        rest: [DVec4::Y * 0.4 * f64::from(index > 0), DVec4::W, DVec4::ONE],
        unbind: DMat4::from_translation(DVec3::Y * -0.4 * index as f64),
    };
    let vertex = |(ring, side): (u32, u32)| {
        let height = 1.6 * f64::from(ring) / f64::from(RINGS);
        let place = (height / 0.4 - 0.5).clamp(0.0, 3.0);
        let (sin, cos) = (f64::from(side % 4) * 90.0 + 45.0).to_radians().sin_cos();
        Vertex {
            position: DVec3::new(0.15 * sin, height, 0.15 * cos),
            joints: [place.floor() as usize, place.ceil() as usize, 0, 0],
            weights: [1.0 - place.fract(), place.fract(), 0.0, 0.0],
        }
    };
    let quad = |(ring, side): (u32, u32)| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(up, on)| (ring + up, side + on))
    };
    let quads = (0..RINGS).flat_map(|ring| (0..4).map(move |side| (ring, side)));
    let track = |node, property, values: [DVec4; 2]| Track {
        node,
        property,
        interpolation: "LINEAR",
        times: vec![0.0, 2.0],
        values: values.into(),
    };
    Puppet {
        nodes: (0..4).map(node).collect(),
        vertices: quads.flat_map(quad).map(vertex).collect(),
        clips: vec![
            vec![track(2, 1, [DVec4::W, DQuat::from_rotation_z(-2.0).into()])],
            vec![track(0, 0, [DVec4::X * -0.8; 2])],
        ],
    }
}

fn folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// Writes a file of this test's own, and returns its name.
fn save(puppet: &Puppet) -> String {
    let name = std::thread::current().name().unwrap().replace(':', "-") + ".glb";
    std::fs::write(folder().join(&name), puppet.file()).unwrap();
    name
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

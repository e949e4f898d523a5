//! Shadows from scene files, against ray casting.

mod files;
mod soft;
mod volumes;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3, dvec3};
use halation_core::image::{Size, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Input, Preset, Settings, Stage};
use halation_packer::{Packed, shapes};
use halation_tests::reference::shadows::{Eye, Light, Triangle};

const AMBIENT: f64 = 0.25;
const DIRECT: f64 = 0.7;
const SIZE: [u16; 2] = [150, 100];
const SUN: Light = Light::Sun(dvec3(-1.0, 1.3, 0.4));
const ABOVE: Eye = eye(dvec3(2.0, 4.0, 7.0), dvec3(0.3, 0.5, 0.0));
const GROUND: [Triangle; 2] = {
    let [a, b] = [dvec3(-9.0, 0.0, -9.0), dvec3(9.0, 0.0, 9.0)];
    [[a, dvec3(-9.0, 0.0, 9.0), b], [a, b, dvec3(9.0, 0.0, -9.0)]]
};

const fn eye(position: DVec3, target: DVec3) -> Eye {
    Eye {
        position,
        target,
        fov: 50.0,
        is_parallel: false,
    }
}

fn cube(half: [f64; 3], center: [f64; 3]) -> Vec<Triangle> {
    let place = DAffine3::from_translation(center.into()) * DAffine3::from_scale(half.into());
    let cube = shapes::cube();
    let corner = |vertex: u32| place.transform_point3(cube.positions[vertex as usize]);
    cube.triangles.iter().map(|it| it.map(corner)).collect()
}

fn folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// An object whose triangles share no vertices.
fn object(name: &str, triangles: &[Triangle]) -> String {
    let mut text = String::new();
    for triangle in triangles {
        for DVec3 { x, y, z } in triangle {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        let [a, b, c] = *triangle;
        let DVec3 { x, y, z } = (b - a).cross(c - a).normalize_or(DVec3::Y);
        writeln!(text, "vn {x} {y} {z}\nf -3//-1 -2//-1 -1//-1").unwrap();
    }
    let test = std::thread::current().name().unwrap().replace(':', "-");
    let file = PathBuf::from(format!("{test}-{name}.obj"));
    std::fs::write(folder().join(&file), text).unwrap();
    format!("[[object]]\nname = {name:?}\nmodel = {file:?}\nmaterial = 'white'\n")
}

/// White ground under one light, and then `rest`.
fn pack(eye: Eye, light: Light, rest: &str, preset: Preset) -> anyhow::Result<Packed> {
    let Eye {
        position,
        target,
        fov,
        ..
    } = eye;
    let projection = if eye.is_parallel {
        "orthographic"
    } else {
        "perspective"
    };
    let light = match light {
        Light::Sun(toward) => format!("toward = {toward}"),
        Light::Lamp(position, range) => format!("position = {position}\nrange = {range}"),
    };
    let text = format!(
        "version = 1
        camera = {{ position = {position}, target = {target}, fov = {fov}, near = 0.2, projection = '{projection}' }}
        background.top = 0
        ambient.sky = {AMBIENT}
        material.white = {{ color = 1, double_sided = true, shading = 'phong' }}
        [[light]]\n{light}\ncolor = {DIRECT}
        [[object]]\nshape = 'plane'\nmaterial = 'white'\ntransform = [{{ scale = 9 }}]\n{rest}"
    );
    halation_packer::pack_text(&text, folder(), preset)
}

fn settings(preset: Preset) -> Settings {
    Settings {
        preset,
        effects: Effects::SHADOWS,
        dither: false,
        ..Settings::desktop(Size::new(SIZE[0], SIZE[1]).unwrap())
    }
}

/// Each pixel's green, from 0 to 1.
fn render(packed: &Packed, settings: Settings, ticks: u32) -> Vec<f64> {
    let cartridge = packed.cartridge();
    let arena = vec![0xdead_beef; ArenaSize::of(&cartridge, &settings).least / 4];
    let mut stage = Stage::new(cartridge, settings, arena).unwrap();
    (0..ticks).for_each(|_| stage.tick(&Input::default()));
    let mut pixels = vec![0; settings.size.pixels()];
    stage.render::<Xrgb8888>(&mut pixels).unwrap();
    let green = |word: u32| f64::from(word >> 8 & 0xff) / 255.0;
    pixels.into_iter().map(green).collect()
}

/// The ray through a pixel, so far from its centre.
fn ray(eye: &Eye, index: usize, [dx, dy]: [f64; 2]) -> [DVec3; 2] {
    let width = usize::from(SIZE[0]);
    let [x, y] = [index % width, index / width].map(|it| it as f64 + 0.5);
    eye.ray([x + dx, y + dy], SIZE.map(f64::from))
}

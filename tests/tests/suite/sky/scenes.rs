//! `[sky]` and `[environment]` in scene files.

use std::fs;
use std::path::Path;

use glam::DVec3;
use halation_core::cartridge::sky::EnvironmentRecord;
use halation_core::cartridge::{Ambient, LightRecord};
use halation_core::image::{Format, Size, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Input, Preset, Settings, Stage};
use halation_packer::{Packed, bake, pack_text};
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sky as reference;

use super::assert_near;
use super::lighting::normals;

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const BALL: &str = "camera = { position = [0, 0, 4], target = [0, 0, 0], fov = 40 }
    object = [{ shape = 'sphere', segments = 48 }]\n";
const SIDE: usize = 65;

fn pack(body: &str) -> anyhow::Result<Packed> {
    let text = format!("version = 1\n{BALL}{body}");
    pack_text(&text, Path::new(FOLDER), Preset::Desktop)
}

fn frame(body: &str, effects: Effects, ticks: u32) -> Vec<u32> {
    let (packed, size) = (pack(body).unwrap(), Size::new(SIDE as u16, SIDE as u16));
    let settings = Settings {
        effects,
        dither: false,
        ..Settings::desktop(size.unwrap())
    };
    let arena = vec![!0; ArenaSize::of(&packed.cartridge(), &settings).least / 4];
    let mut stage = Stage::new(packed.cartridge(), settings, arena).unwrap();
    (0..ticks).for_each(|_| stage.tick(&Input::default()));
    let mut pixels = vec![0; SIDE * SIDE];
    stage.render::<Xrgb8888>(&mut pixels).unwrap();
    pixels
}

/// Writes a Radiance file of 64x32 texels, whose channels are below 16, and names it.
fn panorama(name: &str, radiance: impl Fn(DVec3) -> DVec3) -> String {
    let mut bytes = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n".to_vec();
    for index in 0..64 * 32 {
        let [round, down] = [index % 64 - 32, index / 64]
            .map(|it| (f64::from(it) + 0.5) * std::f64::consts::PI / 32.0);
        let toward = DVec3::new(
            round.sin() * down.sin(),
            down.cos(),
            -round.cos() * down.sin(),
        );
        let color = radiance(toward);
        let exponent = color.max_element().log2().floor() + 1.0;
        let mantissas = (color / exponent.exp2() * 256.0).round().to_array();
        bytes.extend(mantissas.map(|it| it as u8));
        bytes.push((128.0 + exponent) as u8);
    }
    fs::write(Path::new(FOLDER).join(name), bytes).unwrap();
    format!("[environment]\nimage = '{name}'\n")
}

fn window(toward: DVec3) -> DVec3 {
    let glow = toward.dot(DVec3::new(0.6, 0.48, 0.64)).max(0.0).powi(2);
    DVec3::new(0.1, 0.15, 0.3) + DVec3::new(2.0, 1.2, 0.3) * glow
}

#[test]
fn switching_scattering_off_leaves_the_lighting() {
    let sky = "sky = { sun_elevation = 5, sun_azimuth = 120, haze_start = 10 }";
    let [on, off] = [Effects::SCATTERING, Effects::NONE].map(|it| frame(sky, it, 0));
    let middle = SIDE * (SIDE / 2) + 20..SIDE * (SIDE / 2) + 45;
    assert_eq!(on[middle.clone()], off[middle]);
    assert_ne!(on[0], off[0]);
}

#[test]
fn a_glow_fades_with_distance_as_the_air_does() {
    let added = |visibility: u32| {
        let sky = format!("sky = {{ visibility = {visibility}, brightness = 0 }}\n");
        let glow = "material.glow = { color = 0.5, blend = 'add' }
            billboard = [{ position = [1.2, 1.2, 0], size = [0.4, 0.4], material = 'glow' }]";
        let pixels = frame(&(sky + glow), Effects::SCATTERING, 0);
        f64::from(Xrgb8888::to_rgb(pixels[5 * SIDE + 59])[0])
    };
    // It is 4 away, and 2% is left at the visibility.
    let left = added(16) / added(30_000);
    assert!((left - 0.02_f64.powf(0.25)).abs() < 0.02, "{left}");
}

#[test]
fn a_keyed_sun_shows_and_lights_in_the_very_frame() {
    let keyed = "sky.sun_elevation = { keys = [[0, 40], [1, -4]], ease = 'step', repeat = 'once' }";
    for (ticks, still) in [(59, 40), (60, -4)] {
        let still = frame(&format!("sky.sun_elevation = {still}"), Effects::ALL, 0);
        assert!(frame(keyed, Effects::ALL, ticks) == still);
    }
}

#[test]
fn a_sky_replaces_the_studio_and_keeps_the_files_own_lights() {
    let counts = |body: &str| {
        let packed = pack(body).unwrap();
        let cartridge = packed.cartridge();
        let lights = cartridge.records::<LightRecord>();
        (cartridge.records::<Ambient>().len(), lights.len())
    };
    assert_eq!(counts("[sky]"), (0, 0));
    assert_eq!(
        counts("ambient.sky = 1\n[sky]\n[[light]]\ntoward = 'y'"),
        (1, 1)
    );
    let full = format!("[sky]\n{}", "[[light]]\ntoward = 'y'\n".repeat(8));
    assert!(pack(&full).unwrap_err().to_string().contains("at most 7"));
}

#[test]
fn an_image_lights_a_surface_as_a_linear_renderer_would() {
    let table = panorama("sky window.HDR", window);
    for rotation in [0.0_f64, 90.0] {
        let packed = pack(&format!("{table}rotation = {rotation}")).unwrap();
        let record: &EnvironmentRecord = packed.cartridge().single().unwrap();
        for normal in normals() {
            let linear = reference::irradiance(normal.rotate_y(rotation.to_radians()), window);
            let found = record.harmonics.on(bake::direction(normal)).real();
            // Nine terms miss a little of the cosine law, and the curve magnifies it in the dark.
            assert_near(found, 1.055 * linear.powf(1.0 / 2.4) - 0.055, 0.05);
        }
    }
}

#[test]
fn harmonics_shade_a_ball_in_world_space() {
    let body = format!("{}strength = 0.75", panorama("sky-ball.hdr", window));
    let packed = pack(&body).unwrap();
    let record: &EnvironmentRecord = packed.cartridge().single().unwrap();
    let pixels = frame(&body, Effects::NONE, 0);
    let shown = |[x, y]: [usize; 2]| {
        let [right, down] = [x, y].map(|it| (it as f64 - 32.0) / 32.5 * 20_f64.to_radians().tan());
        let (eye, ray) = (DVec3::Z * 4.0, DVec3::new(right, -down, -1.0).normalize());
        let along = -eye.dot(ray);
        let normal = eye + ray * (along - (along * along - 15.0).sqrt());
        let light = record.harmonics.on(bake::direction(normal)).real() * 0.75;
        DVec3::from(Xrgb8888::to_rgb(pixels[y * SIDE + x]).map(f64::from)) / 255.0 / light
    };
    let paint = shown([32, 32]);
    assert!(paint.min_element() > 0.7);
    for place in [[16, 32], [48, 32], [32, 16], [32, 48], [44, 20]] {
        assert_near(shown(place), paint, 0.02);
    }
}

#[test]
fn a_byte_image_of_one_grey_gives_that_grey() {
    // A TGA file of one texel.
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0];
    let bytes = [&header[..], &[128; 3]].concat();
    fs::write(Path::new(FOLDER).join("sky-grey.tga"), bytes).unwrap();
    let packed = pack("environment.image = 'sky-grey.tga'").unwrap();
    let record: &EnvironmentRecord = packed.cartridge().single().unwrap();
    for normal in normals() {
        let found = record.harmonics.on(bake::direction(normal)).real();
        assert_near(found, [128.0 / 255.0; 3], 2e-3);
    }
    assert!(packed.warnings[0].contains("twice as wide"));
}

#[test]
fn mistakes_give_their_line_and_cause() {
    fs::write(Path::new(FOLDER).join("sky-cut.hdr"), "#?RADIANCE\n").unwrap();
    for (body, cause) in [
        ("[environment]", "needs `image`"),
        ("environment.image = 'nowhere.hdr'", "nowhere.hdr"),
        ("environment.image = 'sky-cut.hdr'", "cannot read"),
        ("sky.sun_elevation = 120", "from -90 to 90"),
    ] {
        let message = pack(body).unwrap_err().to_string();
        assert!(
            message.contains("line 4") && message.contains(cause),
            "{message}"
        );
    }
}

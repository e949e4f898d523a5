//! The lens on the stage, set up by scene files.

use std::path::Path;

use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::stage::{
    ArenaSize, Effects, Grip, Input, Output, Pointer, Preset, Settings, Stage, Turn,
};
use halation_packer::Packed;

use crate::post::{LITTER, assert_near, size};

type Playing<'a> = Stage<'a, Vec<u32>>;

/// A lamp that stands still, in focus, and a ball far behind it.
const LAMP_AND_BALL: &str = r#"
camera = { position = [0, 0, 1], focal_length = 50 }
background.top = 0.1
material.lamp = { color = 0, emission = 1, strength = 2 }
object = [
  { shape = "sphere", size = 0.06, segments = 8, position = [-0.12, 0, 0], material = "lamp" },
  { shape = "sphere", size = 1, segments = 8, position = [0.6, 0, -4] },
]
"#;
const EVERYTHING: &str = "star = {}\nfilter.vignette = {}\ndof.f_number = 1\nexposure = { auto = true, curve = \"three-band\" }";

fn try_scene(text: &str) -> anyhow::Result<Packed> {
    halation_packer::pack_text(
        &format!("version = 1\n{text}"),
        Path::new(""),
        Preset::Desktop,
    )
}

pub fn scene(keys: &str) -> Packed {
    try_scene(&format!("{keys}\n{LAMP_AND_BALL}")).unwrap()
}

/// A frame of one grey.
fn grey(level: f64, keys: &str) -> Packed {
    try_scene(&format!(
        "{keys}\nbloom.strength = 0\nbackground.top = {level}\ncamera.position = [0, 0, 1]"
    ))
    .unwrap()
}

/// A stage with the smallest arena, full of rubbish.
pub fn stage(packed: &Packed, settings: Settings) -> Playing<'_> {
    let bytes = ArenaSize::of(&packed.cartridge(), &settings).least;
    Stage::new(packed.cartridge(), settings, vec![LITTER; bytes / 4]).unwrap()
}

fn square(side: u16) -> Settings {
    Settings::desktop(size(side, side))
}

pub fn frame<F: Output>(stage: &mut Playing<'_>) -> Vec<F::Word> {
    let mut pixels = vec![F::Word::default(); stage.settings().size.pixels()];
    stage.render::<F>(&mut pixels).unwrap();
    pixels
}

fn picture(stage: &mut Playing<'_>) -> Vec<u32> {
    frame::<Xrgb8888>(stage)
        .iter()
        .map(|it| it & 0xff_ffff)
        .collect()
}

fn mean(stage: &mut Playing<'_>) -> f64 {
    let pixels = picture(stage);
    pixels.iter().map(|it| f64::from(it & 0xff)).sum::<f64>() / pixels.len() as f64 / 255.0
}

fn wait(stage: &mut Playing<'_>, ticks: u32) {
    (0..ticks).for_each(|_| stage.tick(&Input::default()));
}

fn turn(stage: &mut Playing<'_>, name: &str, value: f64) {
    let (mut input, dial) = (
        Input::default(),
        stage.dials().find(|it| it.name == name).unwrap().dial,
    );
    input.turn = Some(Turn {
        dial,
        value: Fx::from_num(value),
    });
    stage.tick(&input);
}

/// On a pixel of a 100x100 frame.
fn click(stage: &mut Playing<'_>, pixel: [i32; 2]) {
    for grip in [Grip::Hover, Grip::Primary, Grip::Hover] {
        let mut input = Input::default();
        input.push(Pointer::at(
            pixel.map(Fx::from_num),
            size(100, 100),
            Fx::ONE,
            grip,
        ));
        stage.tick(&input);
    }
}

fn every_way_gives_the_same_bytes<F: Output>(packed: &Packed, look: Settings) {
    let draw = |settings: Settings, hold: bool, stream: bool| {
        let (mut stage, mut pixels) = (stage(packed, settings), Vec::new());
        if hold {
            let bytes = ArenaSize::of(&packed.cartridge(), &settings).fastest;
            stage.arena_mut().resize(bytes / 4, LITTER);
        }
        wait(&mut stage, 5);
        match stream {
            true => drop(stage.render_bands::<F>(|rows| pixels.extend_from_slice(rows.pixels()))),
            false => pixels = frame::<F>(&mut stage),
        }
        pixels
    };
    let expected = draw(look, false, false);
    for (band_rows, threads, simd) in [
        (1, 1, Simd::best()),
        (24, 3, Simd::SCALAR),
        (u16::MAX, 2, Simd::best()),
    ] {
        for (hold, stream) in [(false, false), (true, false), (false, true), (true, true)] {
            let settings = Settings {
                band_rows,
                threads,
                simd,
                ..look
            };
            assert!(
                draw(settings, hold, stream) == expected,
                "{settings:?}, held: {hold}, streamed: {stream}"
            );
        }
    }
}

#[test]
fn no_effect_shows_the_seams_of_bands_threads_or_memory() {
    let packed =
        scene(&EVERYTHING.replace("dof.f_number = 1", "dof = { f_number = 1, focus = 2 }"));
    for effects in [Effects::ALL, Effects::STAR, Effects::DOF, Effects::NONE] {
        for look in [
            Settings::board(size(131, 121)),
            Settings::desktop(size(67, 203)),
        ] {
            every_way_gives_the_same_bytes::<Xrgb8888>(&packed, Settings { effects, ..look });
            every_way_gives_the_same_bytes::<Rgb565>(&packed, Settings { effects, ..look });
        }
    }
}

#[test]
fn each_effect_switches_by_itself() {
    let (whole, mut seen) = (scene("star = {}\ndof.f_number = 1"), Vec::new());
    for bits in 0..8 {
        let effects = Effects::from_bits(bits);
        let pick = |effect, on, off| if effects.contains(effect) { on } else { off };
        let keys = [
            pick(Effects::BLOOM, "", "bloom.strength = 0"),
            pick(Effects::STAR, "star = {}", ""),
            pick(Effects::DOF, "dof.f_number = 1", ""),
        ];
        let switched = picture(&mut stage(
            &whole,
            Settings {
                effects,
                ..square(100)
            },
        ));
        assert!(
            switched == picture(&mut stage(&scene(&keys.join("\n")), square(100))),
            "{effects:?}"
        );
        assert!(!seen.contains(&switched), "{effects:?}");
        seen.push(switched);
    }
}

#[test]
fn no_effect_lags_a_frame() {
    let keys = |value: &dyn Fn(f64, f64) -> String| {
        let (strength, focus, ev) = (value(0.0, 4.0), value(1.0, 5.0), value(1.0, 0.0));
        format!(
            "star.strength = {strength}\ndof = {{ f_number = 1, focus = {focus} }}\nexposure.ev = {ev}"
        )
    };
    let jumps = scene(&keys(&|from, to| {
        format!(r#"{{ keys = [[0, {from}], [0.1, {to}]], ease = "step", repeat = "once" }}"#)
    }));
    let [before, after] = [
        keys(&|from, _| from.to_string()),
        keys(&|_, to| to.to_string()),
    ]
    .map(|keys| picture(&mut stage(&scene(&keys), square(100))));
    let mut playing = stage(&jumps, square(100));
    for tick in 0..8 {
        assert!(
            &picture(&mut playing) == if tick < 6 { &before } else { &after },
            "tick {tick}"
        );
        wait(&mut playing, 1);
    }
}

#[test]
fn aperture_and_shutter_set_the_exposure() {
    for (keys, gain) in [
        ("exposure.shutter = 125", 0.512),
        ("exposure = { f_number = 4, shutter = 128 }", 2.0),
        (
            "exposure = { f_number = 2, shutter = 32, reference = 7, ev = 1 }",
            0.5,
        ),
    ] {
        assert_near(
            mean(&mut stage(&grey(0.4, keys), square(16))),
            0.4 * gain,
            0.002,
        );
    }
}

#[test]
fn automatic_exposure_starts_settled_and_adapts_in_its_time() {
    let packed = grey(0.36, "exposure.auto = true");
    let mut playing = stage(&packed, square(16));
    assert_near(mean(&mut playing), 0.18, 0.002);
    turn(&mut playing, "exposure.grey", 0.72);
    wait(&mut playing, 29);
    assert_near((mean(&mut playing) / 0.18).log2(), 1.264, 0.02);
    let dark = grey(0.05, "exposure = { auto = true, range = 1 }");
    assert_near(mean(&mut stage(&dark, square(16))), 0.1, 0.002);
}

#[test]
fn metering_follows_the_light_whatever_the_frame_and_the_effects() {
    let light =
        r#"light = [{ toward = "z", strength = { keys = [[0, 0], [0.1, 2]], repeat = "once" } }]"#;
    let packed = scene(&format!("{EVERYTHING}\n{light}\nsky.sun_elevation = -2"));
    let after = |settings: Settings| {
        let mut playing = stage(&packed, settings);
        for _ in 0..4 {
            wait(&mut playing, 11);
            picture(&mut playing);
        }
        playing.arena_mut().resize(1 << 18, LITTER);
        playing.set_settings(square(64)).unwrap();
        picture(&mut playing)
    };
    let expected = after(square(64));
    let (effects, plain) = (Effects::NONE, true);
    for settings in [
        square(1),
        Settings {
            effects,
            ..square(33)
        },
        Settings { plain, ..square(5) },
    ] {
        assert!(after(settings) == expected, "{settings:?}");
    }
    let mut playing = stage(&packed, square(64));
    wait(&mut playing, 7);
    let dazzled = mean(&mut playing);
    wait(&mut playing, 200);
    assert!(mean(&mut playing) < 0.97 * dazzled);
}

/// How far apart two pictures are.
fn distance(a: &[u32], b: &[u32]) -> u32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a & 0xff).abs_diff(b & 0xff))
        .sum()
}

#[test]
fn a_click_pulls_the_focus_there_and_one_on_nothing_gives_it_back() {
    let focused = |focus: f64| {
        picture(&mut stage(
            &scene(&format!("dof = {{ f_number = 1, focus = {focus} }}")),
            square(100),
        ))
    };
    let (packed, near, far) = (scene("dof.f_number = 1"), focused(1.0), focused(4.52));
    let (mut playing, apart) = (stage(&packed, square(100)), distance(&near, &far));
    assert!(apart > 2000 && distance(&picture(&mut playing), &near) < apart / 50);

    click(&mut playing, [76, 50]);
    let mut left = vec![apart];
    for ticks in [5, 15, 200] {
        wait(&mut playing, ticks);
        left.push(distance(&picture(&mut playing), &far));
    }
    assert!(
        left.is_sorted_by(|a, b| a > b) && left[1] > apart / 4 && left[3] < apart / 20,
        "{left:?}"
    );

    click(&mut playing, [5, 5]);
    wait(&mut playing, 200);
    assert!(distance(&picture(&mut playing), &near) < apart / 50);

    click(&mut playing, [76, 50]);
    turn(&mut playing, "dof.focus", 1.0);
    wait(&mut playing, 200);
    assert!(picture(&mut playing) == near);
}

#[test]
fn the_blur_goes_by_the_camera_and_the_unit() {
    let blur = |keys: &str| {
        let (packed, effects) = (scene(keys), Effects::DOF);
        picture(&mut stage(
            &packed,
            Settings {
                effects,
                ..square(200)
            },
        ))
    };
    let (wide, sharp) = (blur("dof.f_number = 2"), blur("dof.f_number = 32"));
    // The focus is 1,000 mm away, and f² / (N (S - f)) stays the same.
    let smaller = blur(&format!(
        "dof = {{ f_number = {}, unit = 0.5 }}",
        2.0 * 950.0 / 450.0
    ));
    assert!(distance(&smaller, &wide) < distance(&sharp, &wide) / 50);
    let shared = blur("dof = {}\nexposure = { f_number = 4, reference = 10 }");
    assert!(shared == blur("dof.f_number = 4"));
}

#[test]
fn every_number_is_a_dial_that_is_safe_at_both_ends() {
    let packed = scene(&EVERYTHING.replace("auto", "shutter = 60, auto"));
    let mut playing = stage(&packed, Settings::board(size(23, 17)));
    let dials: Vec<_> = playing.dials().collect();
    let names: Vec<_> = dials.iter().map(|it| it.name).collect();
    let expected = "exposure.ev exposure.ratio exposure.curve exposure.f_number exposure.shutter \
        exposure.reference exposure.grey exposure.range exposure.adapt bloom.threshold bloom.strength \
        star.threshold star.strength star.rays star.angle star.length dof.f_number dof.focus dof.unit dof.pull \
        filter.vignette.strength filter.vignette.radius";
    assert_eq!(names.join(" "), expected);
    for (value, name) in [-1e4, 1e4]
        .into_iter()
        .flat_map(|it| names.iter().map(move |name| (it, name)))
    {
        turn(&mut playing, name, value);
        picture(&mut playing);
    }
}

#[test]
fn damaged_records_are_safe() {
    let packed = scene(&EVERYTHING.replace("auto", "shutter = 60, auto"));
    let bytes = packed.cartridge().bytes();
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
    let place = |part: &[u8]| {
        let start = (part.as_ptr().addr() - bytes.as_ptr().addr()) / 4;
        start..start + part.len() / 4
    };
    macro_rules! places {
        ($($record:ident),+) => {
            [$(place(bytemuck::cast_slice(packed.cartridge().records::<halation_core::cartridge::lens::$record>()))),+]
        };
    }
    let places = places!(
        Exposure,
        Aperture,
        Metering,
        BloomRecord,
        StarRecord,
        FilterRecord,
        FocusRecord
    );
    let mut random = halation_core::math::Random::new(1);
    for _ in 0..300 {
        for index in places.iter().cloned().flatten() {
            words[index] =
                [0, 1, 1 << 16, 1 << 31, u32::MAX >> 1, u32::MAX][random.below(6) as usize];
        }
        let (cartridge, settings) = (
            Cartridge::without_checksum(bytemuck::cast_slice(&words)).unwrap(),
            square(9),
        );
        let arena = vec![LITTER; ArenaSize::of(&cartridge, &settings).least / 4];
        let mut playing = Stage::new(cartridge, settings, arena).unwrap();
        click(&mut playing, [76, 50]);
        picture(&mut playing);
    }
}

#[test]
fn every_effect_fits_a_pico_beside_the_sky_and_shadows() {
    let packed = scene(&format!("{EVERYTHING}\nsky = {{}}\nshadows = {{}}"));
    let size = |width, height| Settings::board(Size::new(width, height).unwrap());
    for settings in [
        size(120, 120),
        size(160, 120),
        size(240, 240),
        size(320, 240),
    ] {
        let fitted = settings.within(&packed.cartridge(), 185 << 10).unwrap();
        let needs = ArenaSize::of(&packed.cartridge(), &fitted);
        println!(
            "{:?} in bands of {}: {needs:?}",
            fitted.size, fitted.band_rows
        );
        frame::<Rgb565>(&mut stage(&packed, fitted));
    }
    assert!(ArenaSize::of(&packed.cartridge(), &size(120, 120)).fastest <= 185 << 10);
}

#[test]
fn wrong_keys_are_explained() {
    for (keys, message) in [
        ("star.rays = 5", "even number from 2 to 16"),
        ("dof.back = 1.5", "whole number"),
        ("dof.front = 3", "from 0 to 2"),
        ("dof.f_number = 0", "from 0.5 to 32"),
        ("exposure.curve = \"soft\"", "three-band"),
        ("filter.sepia = {}", "expected `vignette`"),
        ("filter.vignette.size = 1", "`strength` or `radius`"),
        ("filter.vignette.strength = 2", "from 0 to 1"),
        ("exposure.grey = 0.3", "`auto = true`"),
    ] {
        let error = format!(
            "{:#}",
            try_scene(&format!("{keys}\n{LAMP_AND_BALL}"))
                .err()
                .unwrap()
        );
        assert!(
            error.contains("line 2:") && error.contains(message),
            "{error}"
        );
    }
}

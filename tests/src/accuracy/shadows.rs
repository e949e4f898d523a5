//! Shadows from scene files, against ray casting.

use glam::{DAffine3, DVec3, dvec3};
use halation_core::cartridge::shadows::FoliageRecord;
use halation_core::image::{Size, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Input, Preset, Settings, Stage};
use halation_packer::{Packed, shapes};

use super::{Bound, Check, Effort, Image};
use crate::reference::shadows::{Eye, Light, Triangle, blob, foliage, hit, received};
use crate::scratch::{self, folder};

/// What is left in a shadow.
pub const AMBIENT: f64 = 0.25;
const DIRECT: f64 = 0.7;
const SIZE: [u16; 2] = [150, 100];
/// The usual light.
pub const SUN: Light = Light::Sun(dvec3(-1.0, 1.3, 0.4));
/// The usual camera.
pub const ABOVE: Eye = eye(dvec3(2.0, 4.0, 7.0), dvec3(0.3, 0.5, 0.0));
const GROUND: [Triangle; 2] = {
    let [a, b] = [dvec3(-9.0, 0.0, -9.0), dvec3(9.0, 0.0, 9.0)];
    [[a, dvec3(-9.0, 0.0, 9.0), b], [a, b, dvec3(9.0, 0.0, -9.0)]]
};
/// What a volume's shade may err by, of white.
const VOLUME_ERROR: f64 = 0.05;

/// A camera with a 50 degree lens.
pub const fn eye(position: DVec3, target: DVec3) -> Eye {
    Eye {
        position,
        target,
        fov: 50.0,
        is_parallel: false,
    }
}

/// A box's triangles.
pub fn cube(half: [f64; 3], center: [f64; 3]) -> Vec<Triangle> {
    let place = DAffine3::from_translation(center.into()) * DAffine3::from_scale(half.into());
    let cube = shapes::cube();
    let corner = |vertex: u32| place.transform_point3(cube.positions[vertex as usize]);
    cube.triangles.iter().map(|it| it.map(corner)).collect()
}

/// An object whose triangles share no vertices.
pub fn object(name: &str, triangles: &[Triangle]) -> String {
    let line = |key: &str, DVec3 { x, y, z }| format!("{key} {x} {y} {z}\n");
    let face = |&[a, b, c]: &Triangle| {
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        [a, b, c].map(|it| line("v", it)).concat()
            + &line("vn", normal)
            + "f -3//-1 -2//-1 -1//-1\n"
    };
    let file = scratch::save(
        "obj",
        triangles.iter().map(face).collect::<String>().as_bytes(),
    );
    format!("[[object]]\nname = {name:?}\nmodel = {file:?}\nmaterial = 'white'\n")
}

/// White ground under one light, and then `rest`.
pub fn pack(eye: Eye, light: Light, rest: &str, preset: Preset) -> anyhow::Result<Packed> {
    let Eye {
        position,
        target,
        fov,
        ..
    } = eye;
    let projection = lens(eye.is_parallel);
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

/// Shadows alone, undithered.
pub fn settings(preset: Preset) -> Settings {
    Settings {
        preset,
        effects: Effects::SHADOWS,
        dither: false,
        ..Settings::desktop(Size::new(SIZE[0], SIZE[1]).unwrap())
    }
}

/// Each pixel's green, from 0 to 1.
pub fn render(packed: &Packed, settings: Settings, ticks: u32) -> Vec<f64> {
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

/// Two posts under a roof.
pub fn gate() -> Vec<Triangle> {
    let posts = [-1.5, 1.5].map(|x| cube([0.3, 1.0, 0.3], [x, 1.0, 0.0]));
    [posts.concat(), cube([2.2, 0.25, 1.2], [0.0, 2.3, 0.0])].concat()
}

/// A picture beside what rays find.
pub struct Verdict {
    shown: Vec<f64>,
    expected: Vec<f64>,
    /// Where the two can be compared.
    errors: Vec<f64>,
    shadowed: usize,
}

impl Verdict {
    /// For hard shadows. Pixels within half a pixel of an edge are not compared.
    pub fn of_volumes(shown: Vec<f64>, eye: Eye, light: Light, things: &[Triangle]) -> Self {
        let all = [things, &GROUND].concat();
        let seen = |[origin, direction]: [DVec3; 2]| {
            let (distance, normal) = hit(&all, [origin, direction]).filter(|it| it.0 > 0.3)?;
            let point = origin + direction * distance;
            // A volume starts about a pixel behind its caster.
            let start = point + light.from(point).0 * 0.15;
            let [lit, lit_past_start] =
                [point, start].map(|it| received(things, light, it, normal));
            let is_shadow = lit < received(&[], light, point, normal);
            (lit > 0.0 || lit_past_start == 0.0).then_some((
                lit,
                is_shadow,
                normal.extend(normal.dot(point)),
            ))
        };
        let (mut expected, mut errors, mut shadowed) = (shown.clone(), Vec::new(), 0);
        for (index, &shown) in shown.iter().enumerate() {
            let Some((lit, is_shadow, plane)) = seen(ray(&eye, index, [0.0; 2])) else {
                continue;
            };
            expected[index] = AMBIENT + DIRECT * lit;
            let is_like = |offset| {
                seen(ray(&eye, index, offset))
                    .is_some_and(|it| it.1 == is_shadow && it.2.abs_diff_eq(plane, 1e-6))
            };
            let (error, corners) = (
                shown - expected[index],
                [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]],
            );
            if error.abs() <= VOLUME_ERROR / 4.0 || corners.into_iter().all(is_like) {
                errors.push(error);
            }
            shadowed += usize::from(is_shadow);
        }
        Self {
            shown,
            expected,
            errors,
            shadowed,
        }
    }

    /// For the ground near the origin, given how much of a light is stopped where.
    fn of_ground(shown: Vec<f64>, eye: Eye, light: Light, stopped: impl Fn(DVec3) -> f64) -> Self {
        let (mut expected, mut errors, mut shadowed) = (shown.clone(), Vec::new(), 0);
        for (index, shown) in shown.iter().enumerate() {
            let [origin, direction] = ray(&eye, index, [0.0; 2]);
            let point = hit(&GROUND, [origin, direction]).map(|it| origin + direction * it.0);
            if let Some(point) = point.filter(|it| it.length() < 4.0) {
                let lit = received(&[], light, point, DVec3::Y) * (1.0 - stopped(point));
                expected[index] = AMBIENT + DIRECT * lit;
                errors.push(shown - expected[index]);
                shadowed += usize::from(stopped(point) > 0.0);
            }
        }
        Self {
            shown,
            expected,
            errors,
            shadowed,
        }
    }

    /// How many pixels are in shadow, and how many are wrong.
    pub fn counts(&self) -> [usize; 2] {
        [
            self.shadowed,
            self.errors
                .iter()
                .filter(|it| it.abs() > VOLUME_ERROR)
                .count(),
        ]
    }

    fn check(self, name: String, most: f64) -> Check {
        assert!(self.shadowed > 50, "{name} has too little shadow to judge");
        let size = settings(Preset::Desktop).size;
        let errors = self.errors.iter().map(|it| 100.0 * it);
        Check::new(name, "% of white", Bound::Worst(100.0 * most), errors).showing(
            Image::grey(size, self.shown),
            Image::grey(size, self.expected),
        )
    }
}

/// Draws the volumes of some triangles.
pub fn cast(eye: Eye, light: Light, things: &[Triangle], preset: Preset) -> Verdict {
    let rest = object("thing", things) + "[shadows]\nsmooth = true\ntriangles = 100";
    let packed = pack(eye, light, &rest, preset).expect("the scene is sound");
    Verdict::of_volumes(render(&packed, settings(preset), 0), eye, light, things)
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    vec![volumes(), blobs(), leaves()]
}

fn volumes() -> Check {
    let inside = |target| eye(dvec3(0.6, 1.0, 0.1), target);
    let parallel = Eye {
        is_parallel: true,
        fov: 20.0,
        ..eye(dvec3(6.0, 12.0, 21.0), DVec3::ZERO)
    };
    let eyes = [
        ("from above", ABOVE),
        ("from inside", inside(dvec3(3.0, 0.0, -1.0))),
        ("from inside, looking back", inside(dvec3(-3.0, 0.3, 1.0))),
        (
            "in the plane of two sides",
            eye(dvec3(0.5, 1.0, 1.2), dvec3(0.5, 1.0, -3.0)),
        ),
        ("orthographic", parallel),
    ];
    let lights = [
        ("sun", SUN),
        ("noon", Light::Sun(DVec3::Y)),
        ("lamp", Light::Lamp(dvec3(-1.0, 5.0, 0.5), 20.0)),
    ];
    let mut cases = Vec::new();
    for (source, light) in lights {
        assert_eq!(received(&gate(), light, eyes[1].1.position, DVec3::Y), 0.0);
        for (place, eye) in eyes {
            cases.extend([Preset::Desktop, Preset::Board].map(|preset| {
                let name = format!("{source}, {place}, {} preset", preset.name());
                cast(eye, light, &gate(), preset).check(name, VOLUME_ERROR)
            }));
        }
    }
    Check::worst_of("volumes", cases)
}

fn lens(is_parallel: bool) -> &'static str {
    if is_parallel {
        "orthographic"
    } else {
        "perspective"
    }
}

/// They land along the light, and combine by the darkest.
fn blobs() -> Check {
    let sun = Light::Sun(dvec3(0.6, 0.8, 0.0));
    let rest = "[[object]]\nname = 'bone'\ntransform = [{ translate = [1, 2, 0] }]
        [[shadows.blob]]
        under = 'bone'\nalong_light = true\nradius = 1.01\npoints = [[0, 0, 0], [0, 0, 2]]";
    let stopped = |point: DVec3| {
        let each = [0.0, 1.0, 2.0].map(|z| blob(dvec3(-0.5, 0.0, z).distance(point), 1.01));
        each.into_iter().fold(0.0, f64::max)
    };
    let cases = [false, true].map(|is_parallel| {
        [Preset::Desktop, Preset::Board].map(|preset| {
            let eye = Eye {
                is_parallel,
                ..ABOVE
            };
            let packed = pack(eye, sun, rest, preset).expect("the scene is sound");
            let name = format!("{}, {} preset", lens(is_parallel), preset.name());
            Verdict::of_ground(render(&packed, settings(preset), 0), eye, sun, stopped)
                .check(name, 0.03)
        })
    });
    Check::worst_of("blobs", cases.into_iter().flatten())
}

/// Every other pixel is interpolated, which cuts the corners between texels.
fn leaves() -> Check {
    let toward = dvec3(-1.0, 1.3, 0.4);
    let cases = [false, true].map(|is_parallel| {
        let eye = Eye {
            is_parallel,
            ..eye(dvec3(0.2, 1.0, 0.5), DVec3::ZERO)
        };
        let rest = "[shadows.foliage]\nsway = 0\nsize = 12";
        let packed =
            pack(eye, Light::Sun(toward), rest, Preset::Desktop).expect("the scene is sound");
        let record: &FoliageRecord = packed.cartridge().single().expect("it has foliage");
        assert!(
            record.mean.abs_diff(140) < 15,
            "leaves stop about half of the light"
        );
        let texels = packed
            .cartridge()
            .array(record.texels)
            .expect("they are stored");
        let shown = render(&packed, settings(Preset::Desktop), 0);
        Verdict::of_ground(shown, eye, Light::Sun(toward), |it| {
            foliage(texels, 12.0, toward, it)
        })
        .check(lens(is_parallel).into(), 0.06)
    });
    Check::worst_of("foliage", cases)
}

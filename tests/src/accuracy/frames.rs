//! Whole frames against the ray caster.

use glam::{DAffine3, DVec3, dvec3};
use halation_core::geometry::Precision;
use halation_core::image::{Color, Ratio};
use halation_core::light::{Light, Material, Shading};
use halation_core::math::Fx;
use halation_packer::{bake, shapes};
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Bound, Check, Effort, Image};
use crate::engine::{BakedScene, Buffers, Method};
use crate::gallery;
use crate::inputs::{cases, magnitude, within};
use crate::reference::caster::cast;
use crate::scene::{Item, Scene, Viewpoint, size};

/// What a frame at the desktop's preset promises.
pub const WHOLE_FRAME: Bound = Bound::Psnr(38.0);
/// The share of a frame's pixels, in per cent, that only one of the two may cover.
pub const COVERAGE: Bound = Bound::Worst(0.1);

const DESKTOP: Method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);

/// `Fast` lets texels slip by a quarter of a pixel, which nearest filtering shows, and five bits a
/// channel cost more again.
const CHEAPER: [(&str, Method, Bound); 3] = [
    (
        "all, with 16-bit depth",
        Method::new(Precision::Fine, Buffers::Xrgb8888Depth16),
        WHOLE_FRAME,
    ),
    (
        "all, at the board preset",
        Method::new(Precision::Fast, Buffers::Xrgb8888Depth16),
        Bound::Psnr(35.0),
    ),
    (
        "all, at the board preset in RGB565",
        Method::new(Precision::Fast, Buffers::Rgb565Depth16),
        Bound::Psnr(33.0),
    ),
];

pub(super) fn measure(effort: Effort) -> Vec<Check> {
    let size = if effort == Effort::Long {
        size(1920, 1080)
    } else {
        size(320, 240)
    };
    let rooms = [
        ("shading models and lights", gallery::lighting(size)),
        ("textures", gallery::texturing(size)),
        ("blending", gallery::blending(size)),
        ("mirrored, sheared and two-sided", gallery::transforms(size)),
        ("lenses and clipping", gallery::cameras(size)),
        ("lines and billboards", gallery::sprites(size)),
    ];
    let (mut checks, mut coverage) = (Vec::new(), Vec::new());
    let mut cheaper = CHEAPER.map(|_| Vec::new());
    for (room, exhibits) in rooms {
        let frames = exhibits.into_iter().map(|(name, scene)| {
            let expected = cast(&scene);
            let covered = expected.covered.iter().filter(|&&it| it).count();
            assert!(
                covered > size.pixels() / 6,
                "{name} shows too little to judge"
            );
            let (baked, reference) = (
                BakedScene::new(&scene).expect("the gallery fits"),
                Image::from(&expected),
            );
            let mut draw = |method| {
                let drawn = baked.drawing().draw(method).picture;
                coverage.push(100.0 * drawn.coverage_error(&expected));
                Image::from(&drawn)
            };
            for ((_, method, bound), cases) in CHEAPER.into_iter().zip(&mut cheaper) {
                cases.push(Check::new(
                    &name,
                    super::LEVELS,
                    bound,
                    draw(method).differences(&reference),
                ));
            }
            Check::pictures(name, WHOLE_FRAME, draw(DESKTOP), reference)
        });
        checks.push(Check::worst_of(room, frames));
    }
    checks.extend(
        CHEAPER
            .iter()
            .zip(cheaper)
            .map(|(it, cases)| Check::worst_of(it.0, cases)),
    );
    checks.push(Check::new(
        "coverage of each frame",
        "% of pixels",
        COVERAGE,
        coverage,
    ));
    checks.extend(lighting());
    checks
}

fn color(most: f32) -> impl Strategy<Value = Color> + Clone {
    let channels = prop_oneof![
        uniform3(0.0..most),
        (0.0..most).prop_map(|level| [level; 3])
    ];
    channels.prop_map(|channels| bake::color(channels.into()))
}

fn light() -> impl Strategy<Value = Light> {
    let lamp =
        (within(3.0), color(1.0), magnitude(2.0, 1000.0)).prop_map(|(place, color, range)| {
            Light::Point {
                position: bake::point(place + DVec3::Z * 4.5).expect("it is near"),
                color,
                range: Fx::from_num(range),
            }
        });
    let sun = (within(1.0), color(1.0)).prop_map(|(toward, color)| Light::Directional {
        toward: bake::direction(toward),
        color,
    });
    prop_oneof![lamp, sun]
}

fn material() -> impl Strategy<Value = Material<'static>> {
    let extra = || prop_oneof![Just(Color::BLACK), color(0.5)];
    let shading = select(&[Shading::Unlit, Shading::Gouraud, Shading::Phong]);
    let parts = (
        color(1.0),
        extra(),
        extra(),
        magnitude(8.0, 1024.0),
        shading,
    );
    parts.prop_map(|(color, specular, emission, shininess, shading)| Material {
        specular,
        emission,
        shininess: shininess as u16,
        shading,
        ..Material::matt(color)
    })
}

/// A ball fills the frame, so that no outline hides the lighting's own error.
fn lighting() -> [Check; 2] {
    let lights = (color(0.4), color(0.4), vec(light(), 0..=3));
    let (mut exact, mut saturated) = (Vec::new(), Vec::new());
    // White light on a matt surface has a path of its own, which chance would seldom take.
    let grey = || (0.0..0.25_f32).prop_map(|level| bake::color([level; 3].into()));
    let sun = (within(1.0), grey()).prop_map(|(toward, color)| Light::Directional {
        toward: bake::direction(toward),
        color,
    });
    let white = (
        (grey(), grey(), vec(sun, 0..=3)),
        color(1.0).prop_map(Material::matt),
    );
    let setting = prop_oneof![7 => (lights, material()), 1 => white];
    for (((sky, ground, sources), material), ratio) in cases((setting, magnitude(1.0, 8.0)), 400) {
        let ball = Item::Mesh(shapes::sphere(32, 16), material, DAffine3::IDENTITY);
        let viewpoint = Viewpoint::new(dvec3(0.2, 0.3, 1.85), DVec3::ZERO);
        let name = format!(
            "{:?}, shininess {}, ratio {ratio:.1}",
            material.shading, material.shininess
        );
        let ratio = Ratio::new(Fx::from_num(ratio));
        let scene = Scene {
            ratio,
            sky,
            ground,
            sources,
            ..Scene::new(size(64, 64), viewpoint, vec![ball])
        };
        let drawn = BakedScene::new(&scene)
            .expect("a ball fits")
            .drawing()
            .draw(DESKTOP);
        let [ours, reference] = [&drawn.picture, &cast(&scene)].map(Image::from);
        // A vertex's terms may be limited to the ratio one by one or as a sum, which differ nearby.
        let is_bright = reference.colors.iter().any(|it| it.max_element() > 230.0);
        if material.shading == Shading::Gouraud && is_bright {
            saturated.push(Check::pictures(name, WHOLE_FRAME, ours, reference));
        } else {
            // Within 8 everywhere would still let the whole ball be too dark.
            let both = [Bound::Worst(8.0), WHOLE_FRAME];
            let [worst, psnr] =
                both.map(|it| Check::pictures(&name, it, ours.clone(), reference.clone()));
            exact.push(if psnr.holds() { worst } else { psnr });
        }
    }
    [
        Check::worst_of("a ball under random lights", exact),
        Check::worst_of("the same where Gouraud light saturates", saturated),
    ]
}

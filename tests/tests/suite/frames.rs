//! Whole frames against the ray caster.

use std::path::Path;

use halation_core::geometry::Precision;
use halation_core::image::Size;
use halation_packer::model::RgbaImage;
use halation_tests::engine::{BakedScene, Buffers, Method};
use halation_tests::gallery::{self, Exhibit};
use halation_tests::picture::Picture;
use halation_tests::reference::caster::cast;
use halation_tests::scene::size;

const LEAST_PSNR: f64 = 38.0;
const MOST_COVERAGE_ERROR: f64 = 0.001;
const BOARD: Size = size(320, 240);

/// Each method with its least PSNR. `Fast` lets texels slip by a quarter of a pixel, which nearest
/// filtering shows, and five bits a channel cost more again.
const METHODS: [(Method, f64); 4] = [
    (
        Method::new(Precision::Fine, Buffers::Xrgb8888Depth32),
        LEAST_PSNR,
    ),
    (
        Method::new(Precision::Fine, Buffers::Xrgb8888Depth16),
        LEAST_PSNR,
    ),
    (Method::new(Precision::Fast, Buffers::Xrgb8888Depth16), 35.0),
    (Method::new(Precision::Fast, Buffers::Rgb565Depth16), 33.0),
];

fn check(exhibits: Vec<Exhibit>) {
    let mut failures = Vec::new();
    for (name, scene) in exhibits {
        let expected = cast(&scene);
        let covered = expected.covered.iter().filter(|&&covered| covered).count();
        assert!(
            covered > scene.size.pixels() / 6,
            "{name} shows too little to judge"
        );
        let baked = BakedScene::new(&scene).unwrap();
        print!("{name:55}");
        for (method, least_psnr) in METHODS {
            let drawn = baked.drawing().draw(method).picture;
            let (psnr, error) = (drawn.psnr(&expected), drawn.coverage_error(&expected));
            print!(" | {psnr:.1} dB {:.3}%", error * 100.0);
            if psnr < least_psnr || error > MOST_COVERAGE_ERROR {
                let title = format!("{name}, {:?}, {:?}", method.precision, method.buffers);
                failures.push(save(&title, &expected, &drawn));
            }
        }
        println!();
    }
    assert!(failures.is_empty(), "see {failures:#?}");
}

/// Writes the reference, the frame and eight times their difference side by side.
fn save(title: &str, expected: &Picture, drawn: &Picture) -> String {
    let (width, height) = (
        u32::from(drawn.size.width()),
        u32::from(drawn.size.height()),
    );
    let sheet = RgbaImage::from_fn(3 * width, height, |x, y| {
        let index = (y * width + x % width) as usize;
        let (a, b) = (expected.colors[index], drawn.colors[index]);
        let difference = [0, 1, 2].map(|i| a[i].abs_diff(b[i]).saturating_mul(8));
        let [red, green, blue] = [a, b, difference][(x / width) as usize];
        [red, green, blue, 255].into()
    });
    let stem = title.replace(|c: char| !c.is_alphanumeric(), "_");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(stem + ".png");
    sheet.save(&path).unwrap();
    path.display().to_string()
}

#[test]
fn lighting_matches_the_ray_caster() {
    check(gallery::lighting(BOARD));
}

#[test]
fn textures_match_the_ray_caster() {
    check(gallery::texturing(BOARD));
}

#[test]
fn blending_matches_the_ray_caster() {
    check(gallery::blending(BOARD));
}

#[test]
fn transformed_meshes_match_the_ray_caster() {
    check(gallery::transforms(BOARD));
}

#[test]
fn lenses_and_clipping_match_the_ray_caster() {
    check(gallery::cameras(BOARD));
}

#[test]
fn lines_and_billboards_match_the_ray_caster() {
    check(gallery::sprites(BOARD));
}

#[test]
#[ignore = "casts 150 million rays"]
fn every_scene_matches_the_ray_caster_at_1920x1080() {
    check(gallery::all(size(1920, 1080)));
}

//! A model that was never meant for a microcontroller.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::fs;

use halation_core::stage::Effects;
use halation_lab::rp2040::time_scene;
use image::RgbImage;

use super::rig::*;

/// A bumpy ring of 70,000 triangles.
fn ring() -> String {
    let (around, across) = (350, 100);
    let mut text = "mtllib ring.mtl\nusemtl paint\ns 1\n".to_owned();
    for (i, j) in (0..=around).flat_map(|i| (0..=across).map(move |j| (i, j))) {
        let (u, v) = (
            f64::from(i) / f64::from(around),
            f64::from(j) / f64::from(across),
        );
        let tube = 0.4 + 0.1 * (5.0 * TAU * u).sin();
        let (reach, y) = (1.0 + tube * (TAU * v).cos(), tube * (TAU * v).sin());
        let (x, z) = (reach * (TAU * u).sin(), reach * (TAU * u).cos());
        writeln!(text, "v {x:.5} {y:.5} {z:.5}\nvt {u:.5} {v:.5}").unwrap();
        if i > 0 && j > 0 {
            let far = across + 2;
            let [a, b, c, d] = [-far - 1, -2, -1, -far].map(|it| format!("{it}/{it}"));
            writeln!(text, "f {a} {b} {c} {d}").unwrap();
        }
    }
    text
}

#[test]
fn a_large_model_arrives_inside_the_frame_budget() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("ring.obj"), ring()).unwrap();
    fs::write(file("ring.mtl"), "newmtl paint\nKd 1 1 1\nmap_Kd paint.png").unwrap();
    let stripes = |x: u32, _| [[230, 40, 30], [30, 60, 230]][(x / 128 % 2) as usize].into();
    RgbImage::from_fn(2048, 2048, stripes)
        .save(file("paint.png"))
        .unwrap();

    let firmware = firmware_for("pico-lcd-1.3");
    let budget = firmware.board.budget();
    let packed = halation_packer::pack(file("ring.obj"), budget).unwrap();
    assert_eq!(packed.summary().source_triangles, 70_000);
    fs::write(file("ring.cart"), packed.bytes()).unwrap();
    let outcome = time_scene(&firmware, &file("ring.cart"), 100, 2).unwrap();
    let [_, worst] = outcome.mean_and_worst(|it| it.busy).unwrap();
    println!("{worst} cycles: {:?}", packed.changes);
    assert!(worst <= u64::from(budget.frame_cycles), "{worst} cycles");

    let shown = &outcome.pictures[0];
    assert!(*shown == untouched(&playing(packed), &firmware.board, 100, Effects::NONE));
    for (stripe, other) in [(0, 2), (2, 0)] {
        let pixels = shown
            .pixels()
            .filter(|it| it[stripe] > 90 && it[other] < it[stripe] / 2);
        assert!(pixels.count() > 2000);
    }
}

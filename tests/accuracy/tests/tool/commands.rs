//! The table, the report, and what is refused.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use crate::{Outcome, run};

const SMALL: [&str; 2] = ["--size", "160x120"];
const PYRAMID: &str = "v 0 1 0\nv -1 0 1\nv 1 0 1\nv 0 0 -1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n";

fn tool() -> Command {
    Command::new(env!("CARGO_BIN_EXE_halation-accuracy"))
}

fn scene(folder: &Path, name: &str, more: &[&str]) -> Outcome {
    run(tool(), folder, &[&[name][..], &SMALL, more].concat())
}

#[test]
fn the_maths_beats_micromath_and_has_its_counts() {
    let folder = tempdir().unwrap();
    let Outcome { code, text, report } = run(tool(), folder.path(), &["--only", "functions"]);
    assert_eq!(code, Some(0), "{text}");
    for words in [
        "micromath F32::atan2",
        "M0+",
        "instructions, bit tricks aside",
        "bounds hold",
    ] {
        assert!(
            text.contains(words) && report.contains(words),
            "{words}: {text}"
        );
    }
    assert!(report.contains("<polyline") && !text.contains("bloom"));
}

#[test]
fn a_model_gets_a_whole_report_in_which_its_name_stays_text() {
    let (folder, name) = (tempdir().unwrap(), "a <b> & \"ü\".obj");
    fs::write(folder.path().join(name), PYRAMID).unwrap();
    let Outcome { code, text, report } = scene(folder.path(), name, &["--frame", "30"]);
    assert_eq!(code, Some(0), "{text}");
    assert!(
        text.contains("against the player's frame") && !text.contains("Not compared"),
        "{text}"
    );
    assert!(report.contains("a &lt;b&gt; &amp; &quot;ü&quot;.obj") && !report.contains("<b>"));
    assert_eq!(report.matches(" src=").count(), 8);
    assert_eq!(report.matches(" src=\"data:image/png").count(), 8);
    assert!(report.ends_with("</html>") && !report.contains("://"));
}

/// Noise of more colours than a board's palette holds.
#[test]
fn the_stage_that_loses_most_is_named() {
    let folder = tempdir().unwrap();
    let noise = image::RgbImage::from_fn(32, 32, |x, y| {
        let [red, green, blue, _] = halation_core::math::Random::hash(x + 32 * y).to_le_bytes();
        [red, green, blue].into()
    });
    noise.save(folder.path().join("noise.png")).unwrap();
    let text = "version = 1
        camera = { position = [0, 0.3, 0.01], target = [0, 0, 0] }
        material.it = { texture = 'noise.png', shading = 'unlit' }
        object = [{ shape = 'plane', material = 'it' }]";
    fs::write(folder.path().join("noise.toml"), text).unwrap();
    let Outcome { code, text, .. } = run(
        tool(),
        folder.path(),
        &["noise.toml", "--board", "pico-lcd-1.3"],
    );
    assert_eq!(code, Some(0), "{text}");
    assert!(
        text.contains("loses most is texture resampling and palette"),
        "{text}"
    );
}

/// The thin lines of a fence, which 1/16 pixel moves across pixel centres.
#[test]
fn a_broken_bound_exits_with_1_and_still_gets_its_report() {
    let folder = tempdir().unwrap();
    let post = |index: u32| {
        let x = f64::from(index) / 97.0;
        format!(
            "v {x} 0 0\nv {0} 0 0\nv {0} 1 0\nv {x} 1 0\nf -4 -3 -2 -1\n",
            x + 0.004
        )
    };
    fs::write(
        folder.path().join("fence.obj"),
        (0..140).map(post).collect::<String>(),
    )
    .unwrap();
    let Outcome { code, text, report } = scene(folder.path(), "fence.obj", &[]);
    assert!(code == Some(1) && text.contains("BROKEN"), "{text}");
    assert!(report.contains("Broken bounds"));
}

#[test]
fn what_a_scene_has_beyond_meshes_is_named() {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("sky.toml"),
        "version = 1\n[[object]]\nshape = 'cube'\n[sky]",
    )
    .unwrap();
    let Outcome { code, text, .. } = scene(folder.path(), "sky.toml", &[]);
    assert!(
        code == Some(0) && text.contains("left out of both pictures: the sky"),
        "{text}"
    );
}

#[test]
fn bad_input_is_named_and_leaves_an_earlier_report() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("report.html"), "earlier").unwrap();
    for (arguments, status, cause) in [
        (&["missing.glb"][..], 1, "missing.glb"),
        (&["packed.cart"], 1, "no floats left"),
        (&["affine", "--size", "8000x8000"], 2, "1920x1200"),
        (&["affine", "--long"], 2, "--long"),
        (&["--frame", "3"], 2, "SCENE"),
        (&["--only", "glow"], 2, "bloom"),
    ] {
        let Outcome { code, text, report } = run(tool(), folder.path(), arguments);
        assert!(code == Some(status) && text.contains(cause), "{text}");
        assert_eq!(report, "earlier");
    }
}

#[test]
fn a_report_never_replaces_its_model() {
    let folder = tempdir().unwrap();
    let model = folder.path().join("it.obj");
    fs::write(&model, PYRAMID).unwrap();
    let output = tool().arg(&model).arg("-o").arg(&model).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(fs::read_to_string(model).unwrap(), PYRAMID);
}

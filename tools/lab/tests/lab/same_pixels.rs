//! The desktop, Cortex-M0+, Cortex-M4F and RISC-V draw the same bytes.

use std::collections::HashSet;

use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::stage::{ArenaSize, Effects, Output, Preset, Recording, Settings, Stage};
use halation_lab::bench::scenes;
use halation_lab::qemu::Processor;
use halation_packer::Packed;
use halation_workloads::job::{Job, Request};

use crate::{gallery, player, request};

const TICKS: u32 = 45;

/// A job's frame as the desktop's player draws it: whole, with SIMD, in bands of its own height.
pub fn on_desktop(job: &Job, effects: Effects) -> Vec<u8> {
    fn render<F: Output>(stage: &mut Stage<Vec<u32>>) -> Vec<u8> {
        let mut pixels = vec![F::Word::default(); stage.settings().size.pixels()];
        stage.render::<F>(&mut pixels).unwrap();
        bytemuck::cast_slice(&pixels).to_vec()
    }
    let cartridge = Cartridge::new(job.cartridge).unwrap();
    let asked = job.request.settings(&cartridge).unwrap();
    let settings = Settings {
        effects: asked.effects.without(Effects::ALL.without(effects)),
        simd: Simd::best(),
        band_rows: 64,
        ..asked
    };
    let arena = vec![0; ArenaSize::of(&cartridge, &settings).fastest / 4];
    let mut stage = Stage::new(cartridge, settings, arena).unwrap();
    let recording = (!job.recording.is_empty()).then(|| Recording::new(job.recording).unwrap());
    let mut inputs = recording.iter().flat_map(Recording::inputs);
    for _ in 0..job.request.subject {
        stage.tick(&inputs.next().unwrap_or_default());
    }
    if job.request.has(Request::XRGB) {
        render::<Xrgb8888>(&mut stage)
    } else {
        render::<Rgb565>(&mut stage)
    }
}

fn assert_same_everywhere(job: &Job) {
    assert_same_as(job, "", 100);
}

fn assert_same_as(job: &Job, name: &str, least_variety: usize) {
    let expected = on_desktop(job, Effects::ALL);
    let variety = expected.chunks(4).collect::<HashSet<_>>().len();
    assert!(
        variety > least_variety,
        "{name} {:?} shows next to nothing",
        job.request
    );
    for processor in Processor::ALL {
        let pixels = player(processor).run(job).unwrap().pixels;
        assert_eq!(pixels.len(), expected.len());
        let first = pixels.iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(
            first, None,
            "{processor:?} differs in {name} {:?}",
            job.request
        );
    }
}

/// Tries both presets and both formats: untouched, with recorded input, and plain at an odd size.
fn assert_same_in_every_setting(pack: fn(Preset) -> Packed, glowing: &[Preset]) {
    for (preset, preset_flag) in [(Preset::Board, 0), (Preset::Desktop, Request::DESKTOP)] {
        let packed = pack(preset);
        let tour = gallery::tour(&packed, TICKS as i32 - 5);
        for flags in [preset_flag, preset_flag | Request::XRGB] {
            let untouched = Job {
                request: request([320, 240], TICKS, flags),
                cartridge: packed.bytes(),
                recording: &[],
            };
            let toured = Job {
                recording: &tour,
                ..untouched
            };
            let plain = Job {
                request: request([237, 181], TICKS, flags | Request::PLAIN),
                ..toured
            };
            [untouched, toured, plain]
                .iter()
                .for_each(assert_same_everywhere);

            let frame = on_desktop(&untouched, Effects::ALL);
            let dull = on_desktop(&untouched, Effects::ALL.without(Effects::BLOOM));
            assert_eq!(frame != dull, glowing.contains(&preset), "whether it glows");
            assert!(
                frame != on_desktop(&toured, Effects::ALL),
                "input is ignored"
            );
        }
    }
}

#[test]
fn affine_is_the_same_on_every_processor() {
    assert_same_in_every_setting(
        |preset| halation_packer::pack("affine", preset).unwrap(),
        &[Preset::Desktop],
    );
}

#[test]
fn every_scene_is_the_same_on_every_processors_panel() {
    for scene in scenes::small().unwrap() {
        let packed = halation_packer::pack(
            &scene,
            scenes::budget(Size::new(320, 240).unwrap()).unwrap(),
        )
        .unwrap();
        let (tour, party) = (gallery::tour(&packed, 40), gallery::party(&packed, 44));
        for (ticks, recording) in [(0, &[][..]), (90, &tour), (60, &party)] {
            let job = Job {
                request: request([320, 240], ticks, Request::PANEL),
                cartridge: packed.bytes(),
                recording,
            };
            assert_same_as(
                &job,
                &scene.to_string_lossy(),
                if ticks > 0 { 20 } else { 0 },
            );
        }
    }
}

#[test]
fn every_shading_and_blend_mode_is_the_same_on_every_processor() {
    assert_same_in_every_setting(gallery::modes, &[Preset::Board, Preset::Desktop]);
}

#[test]
fn every_kind_of_texture_is_the_same_on_every_processor() {
    assert_same_in_every_setting(gallery::textures, &[Preset::Board, Preset::Desktop]);
}

#[test]
#[ignore = "runs QEMU some hundreds of times"]
fn a_long_tour_is_the_same_on_every_processor() {
    let packed = gallery::modes(Preset::Board);
    let recording = gallery::tour(&packed, 60);
    for ticks in 0..120 {
        assert_same_everywhere(&Job {
            request: request([320, 240], ticks, 0),
            cartridge: packed.bytes(),
            recording: &recording,
        });
    }
}

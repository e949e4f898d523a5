//! One file for the desktop and for boards.

use std::path::Path;

use halation_core::cartridge::Quality;
use halation_core::stage::{Effects, Preset};
use halation_packer::board::Board;
use halation_packer::{Packed, Target, pack_text};

use crate::scene_files::assert_refused;

fn packed(body: &str, target: impl Into<Target>) -> Packed {
    pack_text(&format!("version = 1\n{body}"), Path::new(""), target).unwrap()
}

/// On the desktop and on a board.
fn triangles(body: &str) -> [usize; 2] {
    [Preset::Desktop, Preset::Board].map(|preset| packed(body, preset).summary().triangles)
}

#[test]
fn a_board_takes_its_own_keys_and_a_chip_its_own() {
    let body =
        "[[object]]\nshape = 'disc'\nsegments = 30\nboard.segments = 8\nboard.rp2350.segments = 12";
    assert_eq!(triangles(body), [30, 8]);
    let on = |name| {
        packed(body, Board::find(name).unwrap().budget())
            .summary()
            .triangles
    };
    assert_eq!(["pico-display-2", "pico2-display-2"].map(on), [8, 12]);
}

#[test]
fn a_board_changes_one_key_of_an_inner_table() {
    for row in [
        "row = { count = 5, step = [3, 0, 0] }\nboard.row.count = 2",
        "row = { count = 5, board.count = 2, step = [3, 0, 0] }",
    ] {
        assert_eq!(
            triangles(&format!("[[object]]\nshape = 'cube'\n{row}")),
            [60, 24]
        );
    }
}

#[test]
fn only_leaves_out_an_object_with_all_that_it_carries() {
    let body = "object = [
            { name = 'a', only = 'desktop' },
            { name = 'b', parent = 'a', shape = 'cube' },
            { parent = 'b', shape = 'cube' },
            { name = 'c', only = 'desktop' },
            { name = 'c', only = 'board', shape = 'plane' },
            { parent = 'c', shape = 'plane' },
        ]
        light = [{ parent = 'b', toward = 'y' }]";
    assert_eq!(triangles(body), [26, 4]);
}

#[test]
fn only_leaves_out_a_table() {
    let [with, without] = ["floor.only = 'desktop'\n", ""]
        .map(|floor| format!("{floor}object = [{{ shape = 'cube' }}]"));
    let is_same = |preset| packed(&with, preset).bytes() == packed(&without, preset).bytes();
    assert_eq!([Preset::Desktop, Preset::Board].map(is_same), [false, true]);
}

#[test]
fn only_leaves_out_an_inner_table() {
    let body = "[[object]]\nshape = 'cube'\nring = { count = 3, radius = 4, only = 'desktop' }";
    assert_eq!(triangles(body), [36, 12]);
}

#[test]
fn a_material_may_have_any_name() {
    for name in ["board", "only", "material"] {
        let body = format!(
            "material.{name} = {{ pattern = 'stone', board.flatten = true }}
            object = [{{ shape = 'cube', material = '{name}' }}]"
        );
        let textures = |preset| packed(&body, preset).summary().textures;
        assert_eq!([Preset::Desktop, Preset::Board].map(textures), [1, 0]);
    }
}

#[test]
fn quality_is_stored_for_its_preset() {
    let body =
        "quality.board = { scale = 2, off = ['star', 'dof'] }\nobject = [{ shape = 'cube' }]";
    let stored = |preset| {
        let quality: Quality = packed(body, preset).cartridge().records()[0];
        (quality.scale, quality.off)
    };
    assert_eq!(stored(Preset::Desktop), (1, Effects::NONE.bits()));
    assert_eq!(
        stored(Preset::Board),
        (2, (Effects::STAR | Effects::DOF).bits())
    );
}

#[test]
fn a_slip_in_a_boards_keys_shows_on_the_desktop() {
    assert_refused(&[
        (
            "[[object]]\nboard.segmants = 8",
            ["line 3:", "segmants", "`segments`"],
        ),
        (
            "[[object]]\nboard.rp2040.segments = 999",
            ["line 3:", "segments", "from 1 to 256"],
        ),
        (
            "[[object]]\nboard = 8",
            ["line 3:", "`board`", "board.segments"],
        ),
        (
            "[[object]]\nonly = 'pico'",
            ["line 3:", "`only`", "\"desktop\""],
        ),
        (
            "[quality]\nboard.scale = 1.5",
            ["line 3:", "scale", "whole number"],
        ),
        (
            "[[object]]\n[quality]\noff = ['fog']",
            ["line 4:", "`off`", "scattering"],
        ),
    ]);
}

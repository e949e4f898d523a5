//! Keys, the Nunchuk and the menu.

use halation_board::Key::{self, *};
use halation_core::stage::{Effects, Input};
use halation_lab::flash::{Content, Firmware};
use halation_lab::rp2040::Held;

use super::rig::*;

/// Checks that the last frame follows from a lean of the stick in each frame but the first.
fn assert_leans(firmware: &Firmware, script: &[Held], leans: &[[i8; 2]]) {
    let (board, content) = (&firmware.board, glowing(&firmware.board, 2));
    let shown = play(firmware, &content, script).pictures.pop().unwrap();
    let inputs = leans.iter().flat_map(|&stick| {
        let mut input = Input::default();
        input.stick = stick;
        [input.clone(), input]
    });
    let packed = content.packed.as_ref().unwrap();
    assert!(shown == on_desktop(packed, board, (0, inputs), Effects::NONE));
    assert!(shown != untouched(&content, board, 2 * leans.len(), Effects::NONE));
}

#[test]
fn keys_move_the_camera() {
    assert_leans(&FIRMWARE, &holding(&[&[], &[Y], &[Y]]), &[[127, 0]; 2]);
    let script = holding(&[&[], &[Left, Up], &[Left]]);
    let leans = [[-127, 127], [-127, 0]];
    assert_leans(&firmware_for("pico-lcd-1.3"), &script, &leans);
}

#[test]
fn a_nunchuk_moves_the_camera_while_it_is_plugged_in() {
    let pushed_left = Held {
        keys: Vec::new(),
        nunchuk: Some([0, 0x80, 0x80, 0x80, 0xb3, 0b11]),
    };
    let script = [
        vec![Held::default()],
        vec![pushed_left; 7],
        vec![Held::default()],
    ]
    .concat();
    // Setting it up takes five frames.
    let leans = [&[[0, 0]; 5][..], &[[-127, 0]; 2], &[[0, 0]]].concat();
    assert_leans(&FIRMWARE, &script, &leans);
}

/// A frame for each key. One key follows another without a frame between them.
fn pressing(keys: &[Key]) -> Vec<Held> {
    let frames: Vec<_> = keys.chunks(1).collect();
    holding(&frames)
}

#[test]
fn the_menu_switches_an_effect_and_a_key_shows_the_statistics() {
    let firmware = firmware_for("picosystem");
    let (board, content) = (&firmware.board, glowing(&firmware.board, 2));
    // B does nothing here. Effects is the third item, and bloom the first of those.
    let keys = [X, Down, B, Down, A, B, A, X, Y];
    let pictures = play(&firmware, &content, &pressing(&keys)).pictures;
    assert!(pictures[7] == untouched(&content, board, 14, Effects::BLOOM));

    let bare = untouched(&content, board, 16, Effects::BLOOM);
    let differs = |rows: std::ops::Range<usize>| {
        let bytes = rows.start * 240 * 3..rows.end * 240 * 3;
        pictures[8].as_raw()[bytes.clone()] != bare.as_raw()[bytes]
    };
    assert!(differs(0..20) && differs(60..80) && !differs(80..240));
}

#[test]
fn the_menu_leads_from_a_message_to_a_built_in_scene() {
    let firmware = firmware_for("pico-lcd-1.3");
    // The player starts with the first built-in scene, and the first item is the empty cartridge.
    let mut content = Content::default();
    content.start.pace = 2;
    let keys = [X, A, B, A, B, X, A, Down, A, B];
    let outcome = play(&firmware, &content, &pressing(&keys));
    assert!(has_logged(&outcome, "cannot be played: Missing"));
    let first = halation_packer::pack(firmware.scenes[0].0, FIRMWARE.board.budget());
    let expected = untouched(&playing(first.unwrap()), &firmware.board, 2, Effects::NONE);
    assert!(outcome.pictures[9] == expected);
}

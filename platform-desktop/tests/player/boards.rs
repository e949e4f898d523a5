//! `--board`, and the list of boards.

use halation_core::image::{Format, Rgb565};
use halation_core::stage::{Input, Settings, Stage};
use halation_packer::board::Board;
use image::{Rgb, RgbImage};

use crate::folder::Folder;

/// A panel with odd sides, and a scene that is drawn at half its size and starts without bloom.
fn odd_board() -> Folder {
    let folder = Folder::new();
    let board = "version = 1\nextends = \"pico-display-2\"\npanel.size = [135, 91]\n";
    folder.write("my board.toml", board);
    let scene = "version = 1\n[[object]]\nmodel = \"pyramid.obj\"\n\
                 [quality]\nboard.scale = 2\nboard.off = [\"bloom\"]\n";
    folder.write("half.toml", scene);
    folder
}

#[test]
fn a_boards_picture_is_what_a_stage_sends_in_that_boards_memory() {
    let folder = odd_board();
    let board = Board::find(folder.path("my board.toml")).unwrap();
    let packed = halation_packer::pack(folder.path("half.toml"), board.budget()).unwrap();
    let (cartridge, bytes) = (packed.cartridge(), board.budget().arena_bytes);
    let settings = Settings::panel(&cartridge, board.panel()).within(&cartridge, bytes);
    let mut stage = Stage::new(cartridge, settings.unwrap(), vec![0; bytes / 4]).unwrap();
    (0..9).for_each(|_| stage.tick(&Input::default()));
    let mut sent = Vec::new();
    (stage.render_bands::<Rgb565>(|rows| sent.extend(rows.pixels()))).unwrap();
    let pixel = |x, y| Rgb(Rgb565::to_rgb(sent[(y / 2 * 68 + x / 2) as usize]));

    let render = |more| {
        folder.render(&format!(
            "half.toml --board 'my board.toml' --frame 9 {more}"
        ))
    };
    assert!(render("") == RgbImage::from_fn(135, 91, pixel));
    assert!(render("--scale 3") == RgbImage::from_fn(405, 273, |x, y| pixel(x / 3, y / 3)));
    assert!(render("--off bloom") == render("") && render("--on bloom") != render(""));
}

#[test]
fn every_listed_board_has_its_standing_and_its_figures() {
    let folder = Folder::new();
    let (list, _) = folder.run("boards", 0);
    assert_eq!(list.lines().count(), Board::all().count());
    for (line, board) in list.lines().zip(Board::all()) {
        assert!(line.starts_with(&format!("{} ", board.name)) && line.ends_with(&board.verified));
    }
    let (json, _) = folder.run("info pyramid.obj --board picosystem --json", 0);
    let info: serde_json::Value = serde_json::from_str(&json).unwrap();
    let figure = |key| info[key].as_u64().unwrap();
    assert!(figure("ram_bytes") <= figure("board_ram_bytes"));
    assert!(figure("bytes") < figure("board_flash_bytes"));
}

#[test]
fn an_image_holds_the_cartridge_and_pack_says_what_to_do_with_it() {
    let folder = Folder::new();
    let pack = |more| folder.run(&format!("pack pyramid.obj --board {more}"), 0).1;
    let message = pack("pico-display-2 -o a.UF2");
    for words in [
        "Flash ",
        " of 1.00 MiB, RAM ",
        "BOOTSEL",
        "needs the player first",
    ] {
        assert!(message.contains(words), "{message}");
    }
    assert!(!pack("pico-display-2 -o a.cart").contains("player"));
    let blocks = folder.read("a.UF2");
    let payload: Vec<u8> = blocks
        .chunks(512)
        .flat_map(|it| it[32..288].to_vec())
        .collect();
    assert!(payload.starts_with(&folder.read("a.cart")));
    let render = |scene| folder.render(&format!("{scene} --board pico-display-2"));
    assert!(render("a.cart") == render("pyramid.obj"));
    assert!(pack("esp32c6 -o a.bin").contains("espflash"));
}

#[test]
fn what_does_not_go_with_a_board_is_refused() {
    let folder = odd_board();
    folder.run("pack pyramid.obj -o desktop.cart", 0);
    for (arguments, status, words) in [
        ("render affine -o a.png --board pico", 1, "pico-display-2"),
        ("render affine -o a.png --board half.toml", 1, "half.toml"),
        ("info affine --board picosystem --size 9x9", 2, "--size"),
        ("info affine --on dof,star --off star", 2, "both name star"),
        ("pack affine -o a.uf2", 2, "--board"),
        ("pack affine -o a.uf2 --board esp32c6", 2, ".bin"),
        ("pack affine -o a.uf2 --board qemu-m0", 1, "emulate"),
        (
            "pack desktop.cart -o a.uf2 --board picosystem",
            1,
            "desktop preset",
        ),
        (
            "affine --board 'my board.toml' --record 'my board.toml'",
            1,
            "inputs",
        ),
    ] {
        folder.refuses(arguments, status, words);
    }
}

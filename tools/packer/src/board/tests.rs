use halation_board::{Controller, Pin, SECTOR_BYTES};

use super::*;

fn extended(lines: &str) -> Result<Board> {
    let text = format!("version = 1\nextends = \"pico-display-2\"\n{lines}");
    file::parse("mine.toml", &text)
}

#[test]
fn every_built_in_board_is_described_and_has_a_chip_that_scene_files_know() {
    assert_eq!(Board::all().count(), BUILT_IN.len());
    for board in Board::all() {
        assert!(!board.description.is_empty() && board.verified != "not verified");
    }
    assert_eq!(Chip::ALL.map(Chip::name), Budget::CHIPS);
}

#[test]
fn a_short_file_changes_only_what_it_names() {
    let lines = "[panel]\ncontroller = \"ILI9341\"\ninverted = false\n[pins]\ncs = \"none\"";
    let base = Board::find("pico-display-2").unwrap().wiring;
    let expected = Wiring {
        controller: Controller::ILI9341,
        spi_hertz: 40_000_000,
        inverted: 0,
        cs: Pin::NONE,
        ..base
    };
    assert_eq!(extended(lines).unwrap().wiring, expected);
    let faster = extended("[panel]\nspi_mhz = 50\ncontroller = \"ili9341\"");
    assert_eq!(faster.unwrap().wiring.spi_hertz, 50_000_000);
}

#[test]
fn a_file_saved_on_windows_is_the_same_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mein Gerät.TOML");
    let text = format!("\u{feff}{}", BUILT_IN[1].1.replace('\n', "\r\n"));
    std::fs::write(&path, text).unwrap();
    let [read, named] = [Board::find(&path), Board::find(BUILT_IN[1].0)].map(Result::unwrap);
    assert_eq!((read.wiring, read.source), (named.wiring, Some(path)));
}

#[test]
fn errors_give_the_line_the_key_and_what_is_accepted() {
    let cases = [
        (
            "pins.sck = 3",
            "`pins.sck` must be one of 2, 6, 10, 14, 18,",
        ),
        ("pins.sck = 10", "`pins.mosi` must be one of 11, 15, 27 "),
        ("pins.scl = 7", "`pins.scl` must be one of 1, 5, 9,"),
        (
            "pins.dc = 99",
            "`pins.dc` must be a GPIO's number from 0 to 29",
        ),
        ("pins.dc = \"none\"", "`pins.dc` cannot be"),
        ("pins.sda = \"none\"", "`pins.sda` and `pins.scl` must both"),
        ("pins.reset = 12", "`pins.reset` and `buttons.a` are both"),
        ("pins.miso = 0", "`pins.miso` is unknown; there are sck,"),
        (
            "panel.size = [0, 9]",
            "`panel.size` must be two whole numbers",
        ),
        ("panel.rotation = 45", "`panel.rotation` must be 0, 90,"),
        (
            "panel.rotation = 0",
            "`panel.size` plus `panel.offset` is 320x240",
        ),
        (
            "panel.spi_mhz = nan",
            "`panel.spi_mhz` must be from 1 to 80",
        ),
        ("panel.inverted = 1", "`panel.inverted` has invalid type"),
        ("chip = \"z80\"", "`chip` must be \"rp2040\" or"),
    ];
    for (line, expected) in cases {
        let message = extended(line).unwrap_err().to_string();
        let is_right = message.starts_with(&format!("line 3: {expected}"));
        assert!(is_right, "{line}: {message}");
    }
    let refusal = |text| file::parse("", text).unwrap_err().to_string();
    assert!(refusal("version = 2\nnew = 1").contains("newer Halation"));
    assert!(refusal("version = 1\nchip = \"rp2040\"").contains("`panel.size` is missing"));
}

#[test]
fn a_uf2_has_its_chips_family_and_whole_sectors() {
    for (name, family) in [("picosystem", 0xe48b_ff56), ("pico2-lcd-2", 0xe48b_ff59)] {
        let mut image = Board::find(name).unwrap().image().unwrap();
        image.write(SECTOR_BYTES - 1, &[1, 2]);
        image.write(5 * SECTOR_BYTES, &[3]);
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&image.file());
        assert_eq!(words.len(), 48 * 128);
        for (number, block) in (0..).zip(words.chunks(128)) {
            let address = 0x1000_0000 + 256 * if number < 32 { number } else { number + 48 };
            let header = [0x0a32_4655, 0x9e5d_5157, 0x2000, address, 256, number, 48];
            assert_eq!(block[..7], header);
            assert_eq!([block[7], block[127]], [family, 0x0ab1_6f30]);
        }
        assert_eq!(words[16 * 128 + 8], 0xffff_ff02);
    }
}

#[test]
fn an_esp32_gets_plain_bytes_and_their_offset() {
    let board = Board::find("esp32c6").unwrap();
    let packed = crate::pack("affine", board.budget()).unwrap();
    let image = board.cartridge_image(&packed).unwrap();
    assert!(image.file().starts_with(packed.bytes()));
    assert!(image.advice("a.bin").contains("write-bin 0x200000 a.bin"));
}

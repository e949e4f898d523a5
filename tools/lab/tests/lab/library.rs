//! The core's examples and the library's page, used as a newcomer would use them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use halation_core::stage::Preset;
use tempfile::TempDir;
use xtask::command::{Run, root};
use xtask::firmware::Package;

use crate::commands::run;
use crate::install::plain_cargo;

/// Those that are tried in a crate of their own.
const ALONE: [&str; 3] = ["mesh", "bloom", "sand"];

/// What makes an example a program for a bare processor, and a panel that shows nothing.
const BARE_START: &str = "#![no_std]\n#![no_main]\n";
const BARE_END: &str = r#"
#[unsafe(no_mangle)]
extern "C" fn _start() { main().unwrap() }
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }
"#;
const BARE_PANEL: &str = "use embedded_graphics::{pixelcolor::Rgb565, prelude::*};
pub struct Panel;
impl Panel {
    pub fn new() -> Self { Self }
    pub fn save(&self, _: &str) {}
}
impl OriginDimensions for Panel {
    fn size(&self) -> Size { Size::new_equal(240) }
}
impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = core::convert::Infallible;
    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Self::Error>
    where I: IntoIterator<Item = Pixel<Rgb565>> {
        Ok(pixels.into_iter().for_each(|it| _ = core::hint::black_box(it)))
    }
}";

/// A folder with the pictures that these examples make in the checkout.
fn pictures_of(examples: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = examples
        .iter()
        .map(|it| format!("example-{it}.png"))
        .collect();
    run(
        folder.path(),
        &format!("pictures -o . {}", names.join(" ")),
        0,
    );
    folder
}

fn source(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// A crate outside the checkout. In `dependencies`, `../halation` stands for the checkout.
fn new_crate(dependencies: &str, files: impl IntoIterator<Item = (String, String)>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let dependencies = dependencies.replace("../halation", root().to_str().unwrap());
    let manifest = format!("[package]\nname = 'mine'\nedition = '2024'\n{dependencies}");
    for (name, text) in files.into_iter().chain([("Cargo.toml".into(), manifest)]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The first block of code in docs/library.md that starts with this line.
fn from_the_manual(first_line: &str) -> String {
    let page = source("docs/library.md");
    let start = page.find(first_line).expect(first_line);
    page[start..].split("```").next().unwrap().into()
}

fn examples_in_a_crate(more: &str, panel: &str, [start, end]: [&str; 2]) -> TempDir {
    let programs = ALONE.map(|name| {
        let example = source(&format!("core/examples/{name}.rs"));
        (
            format!("src/bin/{name}.rs"),
            [start, &example, end].concat(),
        )
    });
    let panel = ("src/bin/panel/mod.rs".into(), panel.into());
    let core = from_the_manual("[dependencies]");
    let dependencies = format!("{core}embedded-graphics = '0.8'\n{more}");
    new_crate(&dependencies, programs.into_iter().chain([panel]))
}

#[test]
fn every_example_draws_a_picture() {
    let folder = pictures_of(&["mesh", "bloom", "sand", "lightning", "gauge"]);
    let packed = halation_packer::pack("storm", Preset::Board).unwrap();
    let cartridge = tempfile::NamedTempFile::new().unwrap();
    fs::write(&cartridge, packed.bytes()).unwrap();
    let lab = Path::new(env!("CARGO_BIN_EXE_halation-lab"));
    let mut play = Command::new(lab.with_file_name("examples/cartridge"));
    play.arg(cartridge.path())
        .current_dir(&folder)
        .read()
        .unwrap();

    let count = |folder: &Path| fs::read_dir(folder).unwrap().count();
    // The panel is no example.
    assert_eq!(
        count(folder.path()),
        count(&root().join("core/examples")) - 1
    );
    for file in fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()) {
        let picture = image::open(&file).unwrap().into_rgb8();
        let colors: HashSet<_> = picture.pixels().collect();
        assert!(colors.len() > 50, "{file:?} has {} colours", colors.len());
    }
}

#[test]
#[ignore = "compiles the core again"]
fn examples_draw_the_same_pixels_in_a_new_crate() {
    let (panel, expected) = (source("core/examples/panel/mod.rs"), pictures_of(&ALONE));
    let mine = examples_in_a_crate("png = '0.18'", &panel, ["", ""]);
    for name in ALONE {
        let mut cargo = plain_cargo(mine.path());
        cargo.args(["run", "--bin", name]).run().unwrap();
        let [drawn, expected] = [(&mine, ""), (&expected, "example-")]
            .map(|(folder, prefix)| image::open(folder.path().join(format!("{prefix}{name}.png"))));
        assert!(drawn.unwrap() == expected.unwrap(), "{name}");
    }
}

#[test]
#[ignore = "compiles the core again"]
fn examples_link_for_a_pico_in_a_new_crate() {
    let mine = examples_in_a_crate("", BARE_PANEL, [BARE_START, BARE_END]);
    let mut cargo = Package::EXAMPLE.cargo("build").unwrap();
    cargo.current_dir(&mine).run().unwrap();
}

#[test]
#[ignore = "compiles the packer again"]
fn the_manuals_build_script_gives_a_mesh_to_draw() {
    let files = ["build.rs", "src/main.rs"]
        .map(|name| (name.into(), from_the_manual(&format!("// {name}"))));
    let model = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3";
    let files = files.into_iter().chain([("ship.obj".into(), model.into())]);
    let dependencies = ["[dependencies]", "[build-dependencies]"].map(from_the_manual);
    let mine = new_crate(&dependencies.concat(), files);
    let answer = plain_cargo(mine.path()).arg("run").read_text().unwrap();
    assert_eq!(answer, "1 triangles");
}
